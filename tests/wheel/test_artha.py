import pytest

from tests.wheel.kit import UNHURTABLE, Bout
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev


def boosting(**artha):
    bout = Bout({"artha": artha, "two_weapons": True}, UNHURTABLE).begin()
    bout.keep("aldo", "boost")
    return bout


def test_persona_before_the_roll_is_a_die_each_and_3_at_most():
    bout = boosting(persona=5).open_with(aldo="strike")
    assert bout.picks("boost", "aldo") == ["no", *(f"persona-{n}-deeds-0" for n in (1, 2, 3))]
    assert [pick.odds for pick in bout.prompt("boost", "aldo").detail.picks] == [94, 97, 98, 99]
    bout.choose("boost", "aldo", "persona-3-deeds-0")
    assert (bout.finish().outcome("aldo").roll.pool.size, bout.aldo.artha.persona) == (7, 2)


def test_deeds_before_the_roll_doubles_the_exponent_and_cannot_reroll_too():
    bout = boosting(deeds=2).open_with(aldo="strike")
    bout.choose("boost", "aldo", "persona-0-deeds-1")
    assert (bout.outcome("aldo").roll.pool.size, bout.aldo.artha.deeds) == (8, 1)


def test_two_halves_cannot_spend_the_same_point():
    bout = boosting(persona=1).open_with(aldo="block_and_strike", bren="strike")
    bout.play_default()
    bout.choose("boost", "aldo", "persona-1-deeds-0")
    assert [event.outcome.roll.pool.size for event in bout.since(ev.ActionResolved, "aldo")] == [3, 2]


def test_deeds_after_the_roll_rerolls_all_failures():
    bout = Bout({"artha": {"deeds": 1}}, UNHURTABLE).begin(aldo=[4, 2, 2, 2, 5, 5, 1]).open_with(aldo="strike")
    bout.choose("artha", "aldo", "deeds")
    assert (bout.outcome("aldo").total, bout.aldo.artha.deeds) == (3, 0)


@pytest.mark.parametrize("control", ["player", "gm"])
def test_fate_on_three_sixes_is_three_more_dice_and_only_once(control):
    bout = Bout({"artha": {"fate": 2}, "control": control}, UNHURTABLE).begin(aldo=[6, 6, 6, 2, 4, 2, 2])
    bout.open_with(aldo="strike").choose("artha", "aldo", "fate")
    outcome = bout.outcome("aldo")
    assert ([throw.faces for throw in outcome.roll.more], outcome.total, bout.aldo.artha.fate) == ([(4, 2, 2)], 4, 1)


def test_fate_on_an_open_roll_rerolls_one_failure():
    bout = Bout({"artha": {"fate": 1}, "steel": "B2"}).begin(aldo=[4, 2, 6, 5])
    bout.gm("improvise", combatant="aldo", ability="steel", obstacle=3)
    bout.choose("artha", "aldo", "fate")
    assert bout.only(wheel_ev.CheckResolved).outcome.total == 3


@pytest.mark.parametrize(
    ("artha", "action", "faces", "asked"),
    [
        ({"fate": 1}, "strike", [6, 2, 2, 2], True),
        ({"fate": 1}, "strike", [5, 2, 2, 2], False),
        ({"persona": 1}, "strike", [6, 2, 2, 2], False),
        ({"fate": 1}, "beat", [6, 6, 2, 2], False),
        ({"deeds": 1}, "strike", [4, 4, 4, 2], False),
        ({"deeds": 1}, "strike", [4, 4, 2, 2], True),
    ],
)
def test_artha_after_a_roll_is_asked_only_when_held_and_it_could_change_the_result(artha, action, faces, asked):
    bout = Bout({"artha": artha}, UNHURTABLE).begin(aldo=faces).open_with(aldo=action)
    assert (("artha", "aldo") in bout.asked()) == asked


def test_the_foe_can_answer_artha_with_artha():
    lucky = {"artha": {"fate": 1}}
    bout = Bout(lucky, lucky).begin(aldo=[6, 2, 2, 2, 4], bren=[6, 2, 2, 2, 4]).open_with(aldo="beat", bren="avoid")
    bout.choose("artha", "aldo", "fate")
    bout.choose("artha", "bren", "fate")
    assert (bout.outcome("aldo").total, bout.outcome("aldo").obstacle) == (2, 2)


def test_fighters_in_different_contests_are_asked_at_once():
    lucky = {"artha": {"fate": 1}} | UNHURTABLE
    bout = Bout(lucky, lucky).begin(aldo=[6, 2, 2, 2], bren=[6, 2, 2, 2]).open_with(aldo="strike", bren="strike")
    assert bout.asked() == [("artha", "aldo"), ("artha", "bren")]


def test_a_ruling_while_artha_is_being_decided_keeps_the_dice():
    bout = Bout({"artha": {"fate": 1}}).begin(aldo=[6, 2, 2, 2]).open_with(aldo="strike")
    bout.gm("improvise", combatant="bren", ability="speed", obstacle=1)
    bout.choose("artha", "aldo", "no")
    assert bout.outcome("aldo").roll.faces == (6, 2, 2, 2)
