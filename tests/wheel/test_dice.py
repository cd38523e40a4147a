import pytest

from tests.wheel.kit import Bout, check, sheet, won


@pytest.mark.parametrize(("shade", "successes"), [("B", 3), ("G", 4), ("W", 5)])
def test_a_die_succeeds_by_its_shade(shade, successes):
    assert check(Bout({"skills": {"sword": f"{shade}6"}}), [1, 2, 3, 4, 5, 6]).total == successes


@pytest.mark.parametrize(("successes", "passed", "extra"), [(1, False, 0), (2, True, 0), (4, True, 2)])
def test_a_standard_test_passes_at_the_obstacle(successes, passed, extra):
    outcome = check(Bout(), won(successes), obstacle=2)
    assert (outcome.passed, outcome.extra, outcome.odds) == (passed, extra, 69)


def test_a_tie_goes_to_the_defender():
    bout = Bout().play({"aldo": won(2), "bren": won(2)}, aldo="strike", bren="block")
    assert (bout.outcome("aldo").passed, bout.outcome("bren").passed, bout.bren.wounds) == (False, True, ())


def test_a_tie_with_no_defender_does_nothing():
    bout = Bout().play({"aldo": won(2), "bren": won(2)}, aldo="beat", bren="beat")
    assert (bout.outcome("aldo").passed, bout.outcome("bren").passed, bout.advantage()) == (False, False, "")


@pytest.mark.parametrize(("successes", "passed"), [(5, False), (6, True)])
def test_plus_3_ob_against_2_successes_5_ties_and_6_wins(successes, passed):
    bout = Bout({"skills": {"sword": "B6"}}).begin()
    bout.gm("add_modifier", combatant="aldo", name="Smoke", ob=3)
    outcome = bout.play({"aldo": won(successes, 6), "bren": won(2)}, aldo="strike", bren="block").outcome("aldo")
    assert (outcome.total, outcome.obstacle, outcome.passed) == (successes - 3, 2, passed)


def test_unskilled_at_ob_2_with_one_superficial_wound_is_ob_5():
    assert check(Bout({"skills": {}, "wounds": ["superficial"]}), won(4), obstacle=2).obstacle == 5


@pytest.mark.parametrize(
    ("skill", "dice"),
    [
        ("sword", 6),
        ("spear", 6),
        ("knives", 6),
        ("brawling", 3),
        ("axe", 4),
        ("mace", 4),
        ("polearm", 4),
        ("boxing", 4),
    ],
)
def test_unskilled_rolls_the_root(skill, dice):
    assert check(Bout({"skills": {}, "agility": "B6", "power": "B3"}), [], skill).roll.pool.size == dice


def test_unskilled_in_a_versus_test_is_halved_after_penalties():
    bout = Bout({"skills": {}, "agility": "B6", "wounds": ["superficial"]})
    assert bout.play({"aldo": won(6, 6)}, aldo="strike", bren="block").outcome("aldo").total == 2


@pytest.mark.parametrize(
    ("action", "foe", "total"), [("push", "block", 1), ("avoid", "strike", 3), ("push", "push", 3)]
)
def test_a_stat_against_a_skill_is_halved_and_avoid_never_is(action, foe, total):
    assert Bout().play({"aldo": won(3)}, aldo=action, bren=foe).outcome("aldo").total == total


def test_open_ended_sixes_add_dice_again_and_again():
    outcome = check(Bout(), [6, 6, 2, 2, 6, 2, 4], open_ended=True)
    assert (outcome.total, [throw.faces for throw in outcome.roll.more]) == (4, [(6, 2), (4,)])


def test_steel_is_always_open_ended():
    assert check(Bout({"steel": "B1"}), [6, 6, 5], "steel").total == 3


@pytest.mark.parametrize(("rating", "wounds", "dice"), [("B4", [], 1), ("B5", [], 2), ("B5", ["light"], 1)])
def test_help_is_a_die_or_two_from_exponent_5_after_wounds(rating, wounds, dice):
    bout = Bout(others=[sheet("cass", "ford", skills={"sword": rating}, wounds=wounds)]).begin()
    bout.keep("cass", "help")
    bout.open_with(aldo="strike", bren="wait")
    bout.choose("help", "cass", "aldo/strike")
    assert bout.finish().outcome("aldo").roll.pool.size == 4 + dice
    assert check(bout, [], helpers=["cass"]).roll.pool.size == 4 + dice


@pytest.mark.parametrize(("rating", "wounds", "dice"), [("B6", [], 5), ("B7", [], 6), ("B7", ["light"], 4)])
def test_a_related_skill_is_a_die_or_two_from_exponent_7_if_the_gm_allows(rating, wounds, dice):
    aldo = {"skills": {"sword": "B4", "brawling": rating}, "wounds": wounds}
    assert Bout(aldo | {"related": {"sword": ["brawling"]}}).play(aldo="strike").outcome("aldo").roll.pool.size == dice
    assert Bout(aldo).play(aldo="strike").outcome("aldo").roll.pool.size == 4 - len(wounds)


def test_real_dice_are_marked():
    assert Bout().play({"aldo": won(1)}, aldo="strike").outcome("aldo").roll.typed


def test_the_gm_can_add_a_die_while_real_dice_are_awaited():
    bout = Bout().begin()
    bout.loaded = False
    bout.open_with(aldo="strike")
    assert len(bout.prompt("roll", "aldo").detail.dice) == 4
    bout.gm("add_modifier", combatant="aldo", name="High ground", dice=1)
    assert len(bout.prompt("roll", "aldo").detail.dice) == 5
