"""Each maneuver of the source text, under both presets where they differ."""

import pytest

from tests.narrative.structured.kit import KNIFE, PISTOL, PUBLISHED, Scene, armed, car, crew, gang
from tiltyard.events.narrative.checks import CheckRolled

BOTH = pytest.mark.parametrize("options", [{}, PUBLISHED], ids=["source", "published"])


def knife_fight(**setup):
    return Scene(crew("vex", weapons=[KNIFE]), gang("boss", weapons=[KNIFE]), range="engaged", **setup)


def three():
    return Scene(crew("vex"), crew("juno"), crew("doc"), gang("boss"))


def test_a_maneuver_needs_no_check_and_may_be_something_that_is_not_listed():
    scene = Scene()
    scene.maneuver("vex", "other", item="swing from the chandelier")
    assert scene.story()[-1] == "Vex makes a maneuver: swing from the chandelier."
    scene.gm("add_modifier", combatant="vex", modifier={"name": "High ground", "boost": 1})
    assert (scene.shown.turn.maneuvers, scene.attack().pool) == (1, "yggbpp")


@BOTH
@pytest.mark.parametrize(("aims", "pool"), [(["free"], "yggbpp"), (["free", "strain"], "yggbbpp")])
def test_aim_adds_a_boost_and_two_aims_add_two(options, aims, pool):
    scene = Scene(options=options)
    for pay in aims:
        scene.maneuver("vex", "aim", pay)
    assert scene.attack().pool == pool
    assert scene.effects("vex") == []


def test_aim_readies_a_swing_too():
    scene = knife_fight()
    scene.maneuver("vex", "aim")
    assert scene.attack().pool == "ggbpp"


@pytest.mark.parametrize(("options", "pool"), [({}, "yggpp"), (PUBLISHED, "yggbpp"), ({"aim": "published"}, "yggbpp")])
def test_aim_ends_at_ones_next_turn_but_a_published_aim_lasts(options, pool):
    scene = Scene(options=options)
    scene.maneuver("vex", "aim")
    assert scene.turn("boss").effects("vex") == ["Aim"]
    assert scene.turn("vex").attack().pool == pool


@BOTH
@pytest.mark.parametrize(
    "other",
    [
        {"kind": "maneuver", "maneuver": "interact", "pay": "strain"},
        {"kind": "check", "skill": "perception"},
        {"kind": "activate", "ability": "Shout"},
    ],
)
def test_aim_ends_with_any_other_action_or_maneuver(options, other):
    scene = Scene(crew("vex", abilities=[{"name": "Shout"}]), gang("boss"), options=options)
    scene.maneuver("vex", "aim")
    scene.do("vex", **other)
    assert scene.effects("vex") == []
    assert not any("b" in check.pool for check in scene.events(CheckRolled))


def test_aim_outlasts_buying_the_action_that_uses_it():
    scene = Scene()
    scene.maneuver("vex", "aim", "action")
    scene.do("vex", "buy_action")
    assert scene.attack().pool == "yggbpp"


@pytest.mark.parametrize(("options", "soak", "kept"), [(PUBLISHED, 6, []), (PUBLISHED, 7, ["Aim"]), ({}, 6, ["Aim"])])
def test_a_published_aim_is_lost_to_damage_past_soak(options, soak, kept):
    scene = Scene(crew("vex", soak=soak), gang("boss"), options=options)
    scene.maneuver("vex", "aim")
    scene.turn("boss").attack("boss", "vex", "S")
    assert scene.effects("vex") == kept


@pytest.mark.parametrize(("aims", "pool"), [(["free"], "yggppkk"), (["free", "strain"], "yggppk")])
def test_aim_at_an_item_or_body_part_suffers_two_setback_or_one_after_two_aims(aims, pool):
    scene = Scene()
    for pay in aims:
        scene.maneuver("vex", "aim", pay, item="his gun hand")
    check = scene.attack()
    assert (check.pool, check.reasons[-1].note) == (pool, "Called shot: his gun hand")


def test_assist_adds_a_boost_for_each_ally():
    scene = three()
    for helper in ("juno", "doc"):
        scene.turn(helper).maneuver(helper, "assist", target="vex")
    assert scene.refused(scene.maneuver, "doc", "assist", "strain", target="vex") == "assisting_already"
    assert scene.turn("vex").check().pool == "ggbbpp"
    assert scene.effects("vex") == []


def test_assist_lapses_after_the_allys_next_turn():
    scene = three().turn("juno")
    scene.maneuver("juno", "assist", target="vex")
    assert scene.turn("vex").effects("vex") == ["Juno's help"]
    scene.end_turn()
    assert scene.effects("vex") == []


def test_assist_is_for_an_ally():
    scene = Scene()
    assert scene.refused(scene.maneuver, "vex", "assist", target="boss") == "not_an_ally"
    assert scene.refused(scene.maneuver, "vex", "assist", target="vex") == "own_target"


def test_guarded_stance_adds_a_setback_to_ones_combat_checks_and_gives_melee_defense():
    scene = knife_fight()
    scene.maneuver("vex", "guarded_stance")
    scene.do("vex", "buy_action")
    assert (scene.attack().pool, scene.check().pool) == ("ggppk", "ggpp")
    assert (scene.card("vex").melee_defense, scene.card("vex").ranged_defense) == (1, 0)
    assert scene.turn("boss").attack("boss", "vex").pool == "ggppk"


def test_guarded_stance_lasts_to_the_end_of_ones_next_turn():
    scene = knife_fight()
    scene.maneuver("vex", "guarded_stance")
    assert scene.turn("vex").attack().pool == "ggppk"
    assert scene.turn("boss").attack("boss", "vex").pool == "ggpp"


@pytest.mark.parametrize("item", ["the door", "a heavy crate"])
def test_interact_with_the_environment_takes_a_maneuver(item):
    scene = Scene()
    scene.maneuver("vex", "interact", item=item)
    assert (scene.shown.turn.maneuvers, scene.story()[-1]) == (1, f"Vex deals with {item}.")


def test_taking_cover_is_ranged_defense_one_until_one_moves():
    scene = Scene()
    scene.maneuver("vex", "take_cover")
    for _ in range(2):
        assert scene.turn("boss").attack("boss", "vex").pool == "yggppk"
    assert scene.card("vex").melee_defense == 0
    scene.turn("vex").maneuver("vex", "move", target="boss")
    assert scene.turn("boss").attack("boss", "vex").pool == "yggp"


def test_manage_gear_draws_a_weapon_fetches_an_item_or_stows_one():
    scene = Scene(crew("vex", weapons=[PISTOL, KNIFE], gear=["Rope"]), gang("boss"))
    scene.maneuver("vex", "draw", item="Knife")
    scene.maneuver("vex", "draw", "action", item="rope")
    assert (scene.card("vex").held, scene.shown.turn.maneuvers) == (("Pistol", "Knife", "Rope"), 0)
    scene.turn("vex").maneuver("vex", "stow", item="Pistol")
    assert scene.card("vex").held == ("Knife", "Rope")


def test_an_attack_needs_its_weapon_in_hand_and_the_first_listed_starts_there():
    scene = Scene(crew("vex", weapons=[KNIFE, PISTOL]), gang("boss"))
    assert scene.refused(scene.attack, weapon="Pistol") == "not_in_hand"
    scene.maneuver("vex", "draw", item="Pistol")
    assert scene.attack(weapon="Pistol").pool == "yggpp"


def test_mount_or_dismount_a_vehicle_or_trained_animal_needs_no_check():
    scene = Scene(vehicles=[car("coupe", speed=0)])
    scene.maneuver("vex", "mount", target="coupe")
    assert scene.shown.vehicles["coupe"].driver == "vex"
    scene.maneuver("vex", "dismount", "action")
    assert (scene.shown.vehicles["coupe"].sheet.aboard, scene.shown.turn.maneuvers) == ((), 0)
    scene.turn("vex").maneuver("vex", "mount", item="the mare")
    assert scene.card("vex").riding == "the mare"
    assert {check.purpose for check in scene.events(CheckRolled)} == {"initiative"}


@pytest.mark.parametrize(("roll", "riding"), [("S", "a wild ox"), ("S F", "")])
def test_mounting_an_untrained_animal_needs_an_average_survival_check(roll, riding):
    scene = Scene()
    scene.maneuver("vex", "mount", item="a wild ox", untrained=True, roll=roll)
    check = scene.events(CheckRolled)[-1]
    assert (check.skill, check.pool, scene.card("vex").riding) == ("survival", "ggpp", riding)
    assert (scene.shown.turn.actions, scene.shown.turn.maneuvers) == (1, 1)


@pytest.mark.parametrize(("start", "end"), [("extreme", "medium"), ("long", "short"), ("medium", "short")])
def test_move_covers_two_range_bands(start, end):
    scene = Scene(range=start)
    scene.maneuver("vex", "move", target="boss")
    assert scene.band() == end


@pytest.mark.parametrize(("options", "squares"), [({}, 6), (PUBLISHED, 3), ({"movement": "published"}, 3)])
def test_move_covers_six_squares_or_three_as_published(options, squares):
    scene = Scene(crew("vex", at=[0, 0]), gang("boss", at=[20, 0]), options=options)
    assert scene.refused(scene.maneuver, "vex", "move", to=[0, squares + 1]) == "too_far"
    scene.maneuver("vex", "move", to=[squares, -squares])
    assert scene.card("vex").at == (squares, -squares)


def test_engage_is_a_maneuver_of_its_own_against_someone_at_short_range():
    scene = Scene()
    assert scene.refused(scene.maneuver, "vex", "engage", target="boss") == "out_of_reach"
    scene.maneuver("vex", "move", target="boss")
    assert scene.band() == "short"
    scene.maneuver("vex", "engage", "strain", target="boss")
    assert (scene.band(), scene.band("boss", "vex"), scene.shown.turn.maneuvers) == ("engaged", "engaged", 0)


def test_drop_prone_and_stand_from_prone_each_take_a_maneuver():
    scene = Scene()
    scene.maneuver("vex", "drop_prone")
    assert scene.card("vex").prone
    scene.maneuver("vex", "stand", "strain")
    assert (scene.card("vex").prone, scene.shown.turn.maneuvers) == (False, 0)


@pytest.mark.parametrize(
    ("options", "defense", "setback"), [({}, 0, 1), ({}, 4, 4), (PUBLISHED, 0, 1), ({"prone": "published"}, 4, 5)]
)
def test_prone_gives_ranged_defense_or_as_published_a_setback_outside_the_cap(options, defense, setback):
    scene = Scene(crew("vex", ranged_defense=defense), gang("boss"), options=options)
    scene.maneuver("vex", "drop_prone")
    assert scene.turn("boss").attack("boss", "vex").pool == "yggpp" + "k" * setback


@pytest.mark.parametrize(("options", "own"), [({}, "ggpp"), (PUBLISHED, "ggppk")])
def test_prone_gives_melee_checks_against_one_a_boost(options, own):
    scene = knife_fight(options=options)
    scene.maneuver("vex", "drop_prone")
    assert scene.attack().pool == own
    assert scene.turn("boss").attack("boss", "vex").pool == "ggbpp"


def test_preparation_counts_toward_an_ability_that_asks_for_it():
    scene = Scene(crew("vex", abilities=[{"name": "Ritual", "prepare": 2}]), gang("boss"))
    for _ in range(2):
        assert scene.refused(scene.do, "vex", "activate", ability="Ritual") == "not_prepared"
        scene.maneuver("vex", "prepare", item="Ritual")
        scene.turn("vex")
    scene.do("vex", "activate", ability="Ritual")
    assert scene.turn("vex").refused(scene.do, "vex", "activate", ability="Ritual") == "not_prepared"


def test_preparation_counts_toward_a_weapon_that_asks_for_it():
    scene = Scene(armed("Prepare 1"), gang("boss"))
    assert scene.refused(scene.attack) == "not_prepared"
    scene.maneuver("vex", "prepare")
    scene.attack()
    assert scene.turn("vex").refused(scene.attack) == "not_prepared"
