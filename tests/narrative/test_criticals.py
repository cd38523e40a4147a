import pytest

from tests.narrative.structured.kit import Scene, armed, crew, gang
from tiltyard.events.narrative.harm import CriticalSuffered
from tiltyard.events.narrative.structured.turns import ActionTaken

SKILL_OF = {
    "brawn": "athletics",
    "agility": "stealth",
    "intellect": "medicine",
    "cunning": "perception",
    "willpower": "vigilance",
    "presence": "charm",
}


def injured(total, roll=()):
    """Vex is injured in the gang's turn, and all her characteristics are 2."""
    scene = Scene(crew("vex", agility=2), crew("juno"), gang("boss")).turn("boss")
    scene.injure("vex", total, roll)
    return scene


def rows(*bounds):
    return pytest.mark.parametrize("total", bounds)


def pools(scene, turns=2, skill="athletics", **check):
    return [scene.turn("vex").check(skill=skill, **check).pool for _ in range(turns)]


@pytest.mark.parametrize(
    ("vex", "boss", "times", "d100", "total"),
    [
        (armed(), {}, 1, 37, 37),
        (armed(), {"criticals": [{"roll": 3}, {"roll": 12}]}, 1, 37, 57),
        (armed(skills={"ranged_light": 4}), {}, 2, 37, 47),
        (armed("Vicious 3"), {}, 1, 37, 67),
        (armed(), {"durable": 2}, 1, 37, 17),
        (armed(), {"talents": ["Durable 2"]}, 1, 7, 1),
    ],
    ids=["d100", "unhealed", "further trigger", "vicious", "durable", "at least one"],
)
def test_what_a_critical_roll_adds_up_to(vex, boss, times, d100, total):
    scene = Scene(vex, gang("boss", **boss))
    scene.attack(roll="S" + " AA AA AA" * (times - 1) + " AA A" * (2 - times))
    scene.spend("critical", times=times, roll=d100)
    assert [event.injury.roll for event in scene.events(CriticalSuffered)] == [total]


def test_vicious_adds_to_the_critical_for_passing_the_wound_threshold():
    scene = Scene(armed("Vicious 3"), gang("boss", wounds=12))
    scene.attack(roll=["S", 37])
    assert [event.injury.roll for event in scene.events(CriticalSuffered)] == [67]


def test_the_severities():
    edges = {1: "easy", 40: "easy", 41: "average", 90: "average", 91: "hard", 125: "hard", 131: "daunting"}
    for total, severity in {**edges, 150: "daunting", 151: "fatal"}.items():
        assert injured(total).card("vex").injuries["injury-1"].severity == severity


@rows(1, 5)
def test_one_strain(total):
    assert injured(total).card("vex").strain == 1


@rows(6, 10)
def test_only_the_sides_last_slot_next_turn(total):
    scene = injured(total)
    scene.end_turn()
    assert scene.acting == "juno"
    scene.turn("boss").end_turn()
    assert scene.claimants == ["vex", "juno"]


@rows(11, 15)
def test_drops_what_is_held(total):
    assert injured(total).card("vex").held == ()


@pytest.mark.parametrize(("total", "free"), [(16, [0, 1]), (20, [0, 1]), (71, [0, 0]), (75, [0, 0])])
def test_no_free_maneuver_next_turn_or_until_healed(total, free):
    scene = injured(total)
    assert [scene.turn("vex").shown.turn.free_maneuvers for _ in range(2)] == free


@pytest.mark.parametrize(("total", "pool"), [(21, "ggppk"), (25, "ggppk"), (36, "ggppp"), (40, "ggppp")])
def test_a_setback_or_a_difficulty_on_the_next_check(total, pool):
    assert pools(injured(total)) == [pool, "ggpp"]


@rows(26, 30)
def test_a_story_point_changes_sides(total):
    points = injured(total).shown.story_points
    assert (points.players, points.gm) == (1, 2)


@pytest.mark.parametrize(("total", "actions"), [(31, [0, 1]), (35, [0, 1]), (121, [0, 0]), (125, [0, 0])])
def test_staggered_through_the_next_turn_or_until_healed(total, actions):
    scene = injured(total)
    assert [scene.turn("vex").shown.turn.actions for _ in range(2)] == actions


@rows(41, 45)
def test_prone_and_one_strain(total):
    card = injured(total).card("vex")
    assert (card.prone, card.strain) == (True, 1)


@pytest.mark.parametrize(
    ("totals", "harder"),
    [
        ((46, 50), {"intellect", "cunning"}),
        ((51, 55), {"presence", "willpower"}),
        ((56, 60), {"brawn", "agility"}),
        ((86, 90), set(SKILL_OF)),
    ],
)
def test_a_difficulty_on_some_characteristics_or_all(totals, harder):
    for scene in map(injured, totals):
        found = {name: pools(scene, 1, skill)[0] for name, skill in SKILL_OF.items()}
        assert found == {name: "ggppp" if name in harder else "ggpp" for name in SKILL_OF}


@rows(61, 65, 101, 105)
def test_disoriented_or_a_limb_lost_is_a_setback_on_all(total):
    assert pools(injured(total)) == ["ggppk"] * 2


@rows(66, 70)
def test_no_boost_dice(total):
    assert pools(injured(total), modifiers=[{"name": "Tools", "boost": 2}]) == ["ggpp"] * 2


@rows(76, 80)
def test_the_attacker_may_attack_again_at_once_and_it_counts_toward_nothing(total):
    scene = Scene(crew("vex", agility=1, skills={"ranged_light": 3}), gang("boss"))
    scene.attack(roll="S AA A")
    scene.spend("critical", roll=total)
    assert [ask.kind for ask in scene.open_asks()] == ["free_attack"]
    scene.attack(roll="S")
    assert (scene.card("boss").wounds, scene.card("vex").strain, len(scene.events(ActionTaken))) == (10, 0, 1)


def test_a_free_attack_that_needs_a_second_throw_of_real_dice_is_still_free():
    scene = Scene(crew("vex", agility=1, skills={"ranged_light": 3}), gang("boss", wound_threshold=8))
    scene.attack(roll="S AA A")
    scene.spend("critical", roll=76)
    # Two hits of 5 exceed his threshold, which calls for another critical roll.
    scene.attack(roll=["S", 21])
    assert (scene.card("boss").wounds, len(scene.events(CriticalSuffered))) == (10, 2)
    assert (scene.card("vex").strain, len(scene.events(ActionTaken))) == (0, 1)


@rows(81, 85)
def test_cannot_spend_strain(total):
    scene = injured(total).turn("vex")
    assert scene.refused(scene.do, "vex", "buy_action") == "cannot_spend_strain"
    assert "strain" not in scene.shown.turn.pays


@rows(91, 95)
def test_two_strain_for_each_action(total):
    scene = injured(total)
    pools(scene)
    scene.turn("vex").maneuver("vex", "aim", "action")
    assert scene.card("vex").strain == 6


@rows(96, 100)
def test_a_difficulty_with_one_limb_falls_on_combat_checks(total):
    scene = injured(total)
    assert (scene.turn("vex").attack().pool, pools(scene, 1, "charm")) == ("ygppp", ["ggpp"])


@pytest.mark.parametrize(
    ("d10", "lowered"),
    list(enumerate(["brawn"] * 3 + ["agility"] * 3 + ["intellect", "cunning", "presence", "willpower"], 1)),
)
def test_the_random_characteristic_is_one_stored_d10(d10, lowered):
    scene = injured(106, d10)
    assert scene.card("vex").injuries["injury-1"].characteristic == lowered
    assert pools(scene, 1, SKILL_OF[lowered]) == ["gpp"]


@pytest.mark.parametrize(("total", "healed"), [(106, "ggpp"), (110, "ggpp"), (126, "gpp"), (130, "gpp")])
def test_a_characteristic_is_lower_until_healed_or_for_good(total, healed):
    scene = injured(total, 1)
    assert pools(scene, 1) == ["gpp"]
    scene.gm("heal_critical", combatant="vex", injury="injury-1")
    assert pools(scene, 1) == [healed]


@rows(111, 115)
def test_immobilized_until_healed(total):
    scene = injured(total)
    assert [scene.turn("vex").shown.turn.maneuvers for _ in range(2)] == [0, 0]


@rows(116, 120)
def test_blind_is_two_upgrades_and_three_on_perception_and_vigilance(total):
    scene = injured(total)
    assert [pools(scene, 1, skill)[0] for skill in ("charm", "perception", "vigilance")] == ["ggrr", "ggrrp", "ggrrp"]


@rows(131, 140)
def test_one_wound_and_one_strain_each_turn(total):
    card = injured(total).turn("vex").turn("vex").card("vex")
    assert (card.wounds, card.strain) == (2, 2)


@rows(141, 150)
def test_dies_after_the_next_round_unless_healed(total):
    doomed, saved = injured(total).turn("boss"), injured(total).turn("boss")
    assert doomed.card("vex").out == ""
    saved.gm("heal_critical", combatant="vex", injury="dying")
    assert (doomed.turn("boss").card("vex").out, saved.turn("boss").card("vex").out) == ("dead", "")


@rows(151, 400)
def test_dead(total):
    assert injured(total).card("vex").out == "dead"


@rows(46, 61, 66, 71, 81, 86, 91, 96, 101, 111, 116, 121, 131)
def test_what_lasts_until_healed_comes_with_the_sheet_and_goes_when_healed(total):
    scene = Scene(crew("vex", criticals=[{"roll": total}]), gang("boss"))
    assert scene.card("vex").effects == injured(total).card("vex").effects != {}
    scene.gm("heal_critical", combatant="vex", injury="injury-1")
    assert (scene.effects("vex"), scene.card("vex").injuries) == ([], {})
