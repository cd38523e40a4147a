from tests.narrative.structured.kit import Scene, crew, gang
from tiltyard.events.narrative.checks import CheckRolled
from tiltyard.events.narrative.structured.turns import SlotSkipped, TurnStarted


def rolled_by(scene):
    return [scene.shown.slots[number].rolled_by for number in scene.shown.order]


def turns(scene, round):
    """Who acts in that round, when everyone passes and the first who may claim does."""
    while scene.view().round <= round:
        scene.play_default()
    return [event.combatant for event in scene.events(TurnStarted) if event.round == round]


def two_a_side():
    """The slots are crew, gang, crew, gang."""
    return Scene(crew("vex"), crew("juno"), gang("boss"), gang("thug"), roll=["SS S", "S", "SS", ""])


def test_initiative_is_cool_if_ready_else_vigilance_with_no_difficulty():
    skills = {"cool": 1, "vigilance": 3}
    scene = Scene(crew("vex", ready=True, skills=skills), gang("boss", skills=skills))
    assert [(check.skill, check.pool) for check in scene.events(CheckRolled)] == [
        ("cool", "yg"),
        ("vigilance", "yyg"),
    ]


def test_order_is_by_successes_then_advantage_then_players_first():
    scene = Scene(
        gang("boss"), gang("thug"), crew("vex"), crew("juno"), gang("rat"), roll=["S", "S A", "S", "AA AA", "SS"]
    )
    assert rolled_by(scene) == ["rat", "thug", "vex", "boss", "juno"]


def test_any_member_who_has_not_acted_may_claim_the_sides_next_slot_each_round():
    scene = two_a_side()
    assert scene.claimants == ["vex", "juno"]
    scene.do("juno", "claim")
    assert turns(scene, 1) == ["juno", "boss", "vex", "thug"]
    assert scene.claimants == ["vex", "juno"]


def test_of_two_who_claim_one_slot_one_gets_it_and_the_other_is_told():
    scene = two_a_side()
    late = scene.prompts("vex")[0]
    scene.do("juno", "claim")
    assert scene.refused(scene.send, "vex", late.default, late.id) == "stale_prompt"
    scene.turn("juno").turn("boss").turn("juno")
    assert scene.refused(scene.send, "vex", late.default, late.id) == "stale_prompt"


def test_a_slot_is_skipped_only_when_its_side_has_nobody_left_to_act():
    scene = two_a_side()
    scene.adjust("vex", strain=13)
    assert turns(scene, 1) == ["juno", "boss", "thug"]
    assert [event.slot for event in scene.events(SlotSkipped)] == [2]


def test_a_fall_or_an_exit_does_not_move_the_current_turn():
    scene = two_a_side().turn("boss")
    budget = scene.shown.turn
    scene.adjust("thug", strain=13)
    scene.gm("remove_combatant", combatant="vex")
    assert scene.shown.turn == budget
    assert turns(scene, 1) == ["vex", "boss", "juno"]


def test_someone_who_falls_in_their_own_turn_ends_it():
    scene = two_a_side().turn("vex")
    scene.adjust("vex", strain=13)
    assert scene.claimants == ["boss", "thug"]


def test_those_held_to_the_last_slot_act_after_all_their_allies():
    scene = Scene(crew("vex"), crew("juno"), crew("doc"), gang("boss"))
    scene.injure("vex", 6)
    scene.injure("juno", 10)
    assert turns(scene, 1) == ["doc", "vex", "juno", "boss"]
    assert scene.claimants == ["vex", "juno", "doc"]


def test_a_newcomer_rolls_and_adds_a_slot_in_play_from_the_next_round():
    scene = Scene()
    scene.gm("add_combatant", sheet=gang("thug"), roll="SS")
    assert (scene.acting, rolled_by(scene)) == ("vex", ["thug", "vex", "boss"])
    assert scene.shown.slots["3"].state == "next_round"
    assert (turns(scene, 1), turns(scene, 2)) == (["vex", "boss"], ["boss", "vex", "thug"])


def test_a_player_who_arrives_brings_a_story_point_and_gets_a_seat():
    scene = Scene()
    scene.gm("add_combatant", sheet=crew("juno"))
    assert (scene.shown.story_points.players, scene.view().control["juno"]) == (2, "juno")


def test_the_gm_may_give_a_nemesis_a_second_slot_which_is_theirs_alone():
    scene = Scene(crew("vex"), gang("boss"), gang("thug", tier="rival"))
    assert scene.refused(scene.gm, "second_slot", combatant="thug") == "no_second_slot"
    scene.gm("second_slot", combatant="boss")
    assert turns(scene, 2) == ["vex", "boss", "thug", "boss"]
    scene.gm("remove_combatant", combatant="boss")
    assert turns(scene, 3) == ["vex", "thug"]
