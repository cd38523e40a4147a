import pytest

from tests.narrative.structured.kit import Scene, armed, crew, gang, minions
from tiltyard.events.narrative.checks import CheckRolled


@pytest.mark.parametrize(("before", "out", "criticals"), [(7, "", 0), (8, "wounds", 1)])
def test_the_wound_threshold_must_be_exceeded_which_incapacitates_with_one_critical(before, out, criticals):
    scene = Scene(crew("vex"), gang("boss", wounds=before))
    scene.attack(roll="S")
    assert (scene.card("boss").out, len(scene.card("boss").injuries)) == (out, criticals)


@pytest.mark.parametrize(("before", "out"), [(7, ""), (8, "strain")])
def test_the_strain_threshold_must_be_exceeded_which_incapacitates_with_no_critical(before, out):
    scene = Scene(armed("Stun Damage"), gang("boss", strain=before))
    scene.attack(roll="S")
    assert (scene.card("boss").out, scene.card("boss").injuries) == (out, {})


def test_a_minion_falls_each_time_wounds_exceed_another_threshold():
    scene = Scene(crew("vex"), minions("toughs", 3, 5), gang("boss"))
    for wounds, standing in {5: 3, 6: 2, 10: 2, 11: 1, 15: 1, 16: 0, 99: 0, 0: 3}.items():
        scene.adjust("toughs", wounds=wounds)
        assert (scene.card("toughs").standing, bool(scene.card("toughs").out)) == (standing, not standing)


@pytest.mark.parametrize(("wounds", "pool"), [(0, "yyg"), (6, "ygg"), (11, "ggg")])
def test_minions_rank_in_listed_skills_is_one_less_than_stand(wounds, pool):
    scene = Scene(crew("vex"), minions("toughs", 3, 5, wounds=wounds, group_skills=["ranged_light"]))
    assert scene.turn("toughs").attack("toughs", "vex").pool == pool + "pp"
    assert scene.turn("toughs").check("toughs", "stealth").pool == "gggpp"


@pytest.mark.parametrize("boss", [minions("boss", 3, 5), gang("boss", tier="rival")])
def test_minions_and_rivals_take_strain_as_wounds(boss):
    scene = Scene(armed("Stun Damage"), boss)
    scene.attack(roll="S")
    assert (scene.card("boss").wounds, scene.card("boss").strain) == (5, 0)


def test_a_critical_on_minions_adds_one_threshold_in_wounds():
    scene = Scene(crew("vex"), minions("boss", 3, 6))
    scene.attack(roll="S AA A")
    scene.spend("critical")
    assert (scene.card("boss").wounds, scene.card("boss").standing, scene.card("boss").injuries) == (11, 2, {})


def afflicted(condition):
    scene = Scene()
    scene.gm("add_modifier", combatant="vex", modifier={"name": "Gas"}, condition=condition)
    return scene


def test_staggered_allows_no_actions():
    scene = afflicted("staggered")
    assert scene.refused(scene.attack) == scene.refused(scene.do, "vex", "buy_action") == "staggered"
    assert scene.refused(scene.maneuver, "vex", "aim", "action") == "staggered"
    scene.maneuver("vex", "take_cover")


def test_immobilized_allows_no_maneuvers():
    scene = afflicted("immobilized")
    assert {scene.refused(scene.maneuver, "vex", "aim", pay) for pay in ("free", "strain", "action")} == {"immobilized"}
    scene.attack()


def test_disoriented_adds_a_setback():
    assert afflicted("disoriented").check().pool == "ggppk"


def test_a_repeated_condition_adds_to_the_duration():
    scene = Scene(armed("Disorient 2"), gang("boss", soak=9))
    scene.do("vex", "buy_action")
    for _ in range(2):
        scene.attack(roll="S AA")
        scene.spend("disorient")
    assert [scene.turn("boss").check("boss").pool for _ in range(5)] == ["ggppk"] * 4 + ["ggpp"]


def test_a_combat_ends_when_one_side_is_left():
    scene = Scene(crew("vex"), gang("boss"), gang("cop", side="police"))
    scene.adjust("boss", strain=13)
    assert scene.view().status == "playing"
    scene.gm("remove_combatant", combatant="cop")
    assert (scene.winner, scene.open_asks()) == ("crew", [])


@pytest.mark.parametrize(("wounds", "winner"), [(0, "crew"), (13, None)])
def test_a_combat_that_starts_with_one_side_or_none_standing_is_over(wounds, winner):
    assert Scene(crew("vex", wounds=wounds), gang("boss", wounds=13)).winner == winner


def test_a_winner_who_collapses_from_the_last_rolls_threat_still_wins():
    scene = Scene(crew("vex", strain=12), gang("boss", wounds=12))
    scene.attack(roll="S T")
    scene.threat("strain")
    assert (scene.card("vex").out, scene.winner) == ("strain", "crew")


def test_a_combat_ends_when_the_gm_says_so():
    scene = Scene()
    scene.gm("end", winner="gang")
    assert scene.winner == "gang"


@pytest.mark.parametrize("skill", ["cool", "discipline"])
def test_afterwards_cool_or_discipline_heals_a_strain_for_each_success_and_wounds_stay(skill):
    scene = Scene(crew("vex", wounds=4, strain=5, criticals=[{"roll": 50}], skills={skill: 1}), gang("boss"))
    assert scene.refused(scene.do, "vex", "recover") == "under_way"
    scene.gm("end")
    scene.do("vex", "recover", "SS S")
    check, card = scene.events(CheckRolled)[-1], scene.card("vex")
    assert (check.skill, check.pool, card.strain, card.wounds, len(card.injuries)) == (skill, "yg", 2, 4, 1)
    assert scene.refused(scene.do, "vex", "recover") == "nothing_to_recover"


def test_the_gm_can_have_everyone_recover_at_once():
    scene = Scene(crew("vex", strain=1), crew("juno"), gang("boss", strain=4))
    scene.gm("end")
    scene.gm("recover_all", ["SS", "S"])
    assert (scene.card("vex").strain, scene.card("boss").strain) == (0, 3)
