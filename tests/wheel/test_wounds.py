import pytest

from tests.wheel.kit import Bout, struck, won
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev


@pytest.mark.parametrize(
    ("power", "forte", "limits"),
    [(4, 4, (3, 5, 7, 8, 9, 10)), (6, 6, (4, 7, 9, 10, 11, 12)), (6, 3, (2, 4, 6, 8, 9, 10))],
)
def test_tolerances(power, forte, limits):
    profile = Bout({"power": f"B{power}", "forte": f"B{forte}"}).view().game.profiles["aldo"]
    assert profile.tolerances == tuple(f"B{limit}" for limit in limits)


def test_damage_takes_the_highest_tolerance_that_it_reaches():
    wounds = [struck(damage).only(wheel_ev.DamageApplied).wound for damage in range(2, 12)]
    assert wounds == [None, *["superficial"] * 2, "light", "light", "midi", "severe", "traumatic", "mortal", "mortal"]


@pytest.mark.parametrize(
    ("wounds", "dice", "ob"),
    [
        *[(["superficial"] * n, dice, ob) for n, dice, ob in [(1, 0, 1), (2, 0, 1), (3, 1, 0), (4, 1, 1), (6, 2, 0)]],
        (["light"], 1, 0),
        (["midi"], 2, 0),
        (["severe"], 3, 0),
        (["traumatic"], 4, 0),
        (["light", "midi", "superficial"], 3, 1),
    ],
)
def test_wound_penalties_add_up(wounds, dice, ob):
    toll = Bout({"wounds": wounds}).aldo.toll
    assert (toll.dice, toll.ob) == (dice, ob)


def test_wound_dice_come_off_stats_skills_steel_and_reflexes_never_health_tolerances_or_ims():
    bout = Bout({"wounds": ["light"], "health": "B4"}).begin()
    for ability in ("power", "sword", "steel", "health"):
        bout.gm("improvise", combatant="aldo", ability=ability, obstacle=1)
    assert [event.outcome.roll.pool.size for event in bout.events(wheel_ev.CheckResolved)] == [3, 3, 5, 4]
    assert bout.prompt("script", "aldo").detail.actions == 3
    bout.play({"aldo": won(1, 3), "bren": won(1)}, aldo="strike", bren="strike")
    assert (bout.only(ev.HitLanded, "aldo").damage, bout.aldo.wounds[-1]) == ("B3", "superficial")


@pytest.mark.parametrize(("damage", "how"), [(9, "incapacitated"), (10, "dying")])
def test_a_stat_at_0_incapacitates_and_a_mortal_wound_is_dying(damage, how):
    bout = struck(damage)
    assert (bout.bren.out, bout.since(wheel_ev.SteelTested), bout.view().ending.winner) == (how, [], "ford")
