from collections import Counter

import pytest

from tests.kit import Game, example
from tests.wheel.kit import Bout, sheet, won
from tiltyard.events.wheel import fight as ev

LENGTHS = ("shortest", "short", "long", "longer", "longest")
PENALTIES = ("01234", "10012", "21001", "32100", "43210")


def armed(length, **fields):
    return {"weapons": [{"name": "Arming sword", "length": length}], **fields}


def pools(bout):
    outcome = bout.events(ev.PositionTested)[-1].outcome
    return {roll.pool.combatant: roll.pool.size for roll in (outcome.roll, outcome.against)}


def test_an_unpaired_fighter_engages_the_least_engaged_foe_with_ties_by_dice():
    doubled = Counter()
    for seed in range(24):
        bout = Bout(others=[sheet("cass", "road"), sheet("dunn", "road"), sheet("edda", "ford")], seed=seed).begin()
        loads = {who: len(bout.table.game.engaged(who)) for who in bout.table.game.fighters}
        assert sorted(loads.values()) == [1, 1, 1, 1, 2]
        doubled[max(loads, key=loads.get)] += 1
    assert set(doubled) == {"aldo", "edda"}


def test_the_gm_pairs_two_on_one_and_re_pairs():
    bout = Bout({"engages": ["bren", "cass"]}, others=[sheet("cass", "road")]).begin()
    assert bout.table.game.engaged("aldo") == ["bren", "cass"]
    bout.gm("pair", combatant="aldo", foes=["cass"])
    assert bout.table.game.engaged("aldo") == ["cass"]


def test_equal_weapon_lengths_need_no_test():
    bout = Bout().play()
    assert [event.outcome for event in bout.events(ev.PositionTested)] == [None, None]


@pytest.mark.parametrize(("length", "stride", "dice"), [("longer", 7, 5), ("longest", 7, 6), ("longer", 8, 6)])
def test_engaging_favours_the_longer_weapon_and_stride(length, stride, dice):
    assert pools(Bout(armed(length, stride=stride)).begin()) == {"aldo": dice, "bren": 4}


def test_vying_favours_the_holder_and_a_tie_changes_nothing():
    bout = Bout(armed("longer")).begin(aldo=won(0, 5), bren=won(1))
    assert bout.advantage() == "bren"
    bout.play({"aldo": won(2), "bren": won(2, 5)})
    assert (pools(bout), bout.advantage()) == ({"aldo": 4, "bren": 5}, "bren")
    assert bout.play({"aldo": won(3), "bren": won(2, 5)}).advantage() == "aldo"


@pytest.mark.parametrize("holder", range(5))
def test_the_one_without_the_advantage_adds_the_length_obstacle(holder):
    for other, penalty in zip(LENGTHS, PENALTIES[holder], strict=True):
        bout = Bout(armed(other), armed(LENGTHS[holder])).set("aldo", advantage={"bren": "ceded"})
        bout.play(aldo="strike, block", bren="strike, strike")
        strike, block = (event.outcome for event in bout.since(ev.ActionResolved, "aldo"))
        assert (strike.obstacle, block.roll.pool.penalties, bout.outcome("bren").obstacle) == (1 + int(penalty), (), 1)


def test_when_each_takes_the_advantage_in_one_slot_neither_holds_it():
    assert Bout().play({"aldo": won(2), "bren": won(3)}, aldo="beat", bren="push").advantage() == ""


@pytest.mark.parametrize(("successes", "apart", "holder"), [(2, ("aldo+bren",), ""), (1, (), "bren")])
def test_from_exchange_2_a_fighter_may_disengage_in_place_of_vying(successes, apart, holder):
    bout = Bout()
    bout.keep("aldo", "position")
    bout.set("aldo", stance="defensive").open_with()
    bout.load(aldo=won(successes), bren=won(1))
    bout.choose("position", "aldo", "disengage")
    assert (bout.view().round, bout.table.game.apart, bout.advantage(), bout.aldo.stance) == (
        2,
        apart,
        holder,
        "neutral",
    )
    assert ("strike" in bout.prompt("script", "bren").detail.limits.barred) == bool(apart)


@pytest.mark.parametrize(
    ("stance", "action", "dice", "penalty"),
    [
        ("defensive", "avoid", 6, 0),
        ("defensive", "block", 6, 0),
        ("defensive", "counterstrike", 3, 0),
        ("defensive", "strike", 4, 2),
        ("aggressive", "strike", 6, 0),
        ("aggressive", "block", 4, 2),
        ("aggressive", "counterstrike", 2, 2),
    ],
)
def test_stances(stance, action, dice, penalty):
    bout = Bout().play(aldo=f"change_stance stance={stance}, {action}", bren="wait, strike")
    pool = bout.since(ev.ActionResolved, "aldo")[stance == "defensive"].outcome.roll.pool
    assert (pool.size, sum(reason.amount for reason in pool.penalties)) == (dice, penalty)


def test_an_avoid_in_aggressive_stance_is_one_action_of_hesitation():
    bout = Bout().set("aldo", stance="aggressive").play(aldo="avoid, avoid", bren="disarm, strike")
    assert [event.cell for event in bout.since(ev.ActionResolved, "bren")] == ["Ob 1", "vs Spd"]
    assert bout.aldo.stance == "neutral"


@pytest.mark.parametrize("action", ["charge", "disengage"])
def test_charging_or_disengaging_resets_the_stance(action):
    assert Bout().set("aldo", stance="defensive").play(aldo=action).aldo.stance == "neutral"


def test_a_latecomer_enters_at_the_next_exchange():
    bout = Bout().begin()
    bout.gm("add_combatant", sheet=sheet("cass", "Road"))
    assert ("script", "cass") not in bout.asked()
    assert bout.play().asked() == [("script", who) for who in ("aldo", "bren", "cass")]
    assert bout.table.game.engaged("cass") == ["aldo"]


def test_the_fight_ends_by_surrender():
    bout = Bout().begin()
    bout.do("bren", "surrender")
    assert (bout.bren.out, bout.view().ending.winner) == ("surrendered", "ford")


def test_the_fight_ends_by_flight_once_the_runner_breaks_away():
    bout = Bout().begin()
    bout.do("bren", "flee")
    assert bout.play({"bren": won(1), "aldo": won(1)}).view().ending is None
    bout.play({"bren": won(2), "aldo": won(1)})
    assert (bout.bren.out, bout.view().ending.winner) == ("fled", "ford")


@pytest.mark.parametrize(("start", "kinds"), [(True, {"script"}), (False, {"artha"})])
def test_a_fight_that_starts_as_it_is_created_waits_for_nobody_s_artha(start, kinds):
    games = [Game(example("melee") | {"start": start}, seed) for seed in range(5)]
    for game in [] if start else games:
        game.send("gm", {"type": "start"})
    assert kinds <= {ask.kind for game in games for ask in game.open_asks()} <= kinds | {"script"}
