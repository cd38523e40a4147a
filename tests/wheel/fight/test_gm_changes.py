"""The GM changes when a fighter enters, whose side they are on, whom they face, and their counts."""

import pytest

from tests.wheel.kit import Bout, sheet
from tiltyard.events.wheel import fight as ev

CASS = sheet("cass", "road")


def scripting(bout):
    return sorted(who for kind, who in bout.asked() if kind == "script")


def pairs(bout):
    return sorted(bout.table.game.pairs)


def test_one_who_is_held_back_stays_out_until_the_gm_says():
    bout = Bout().begin()
    bout.gm("add_combatant", sheet=CASS, held_back=True)
    assert "Cass is held back, ready to fight for road: Arming sword, Reflexes B4." in bout.story()
    assert bout.refusal(bout.gm, "pair", combatant="aldo", foes=["cass"]).code == "held_back"
    bout.play().play()
    assert (scripting(bout), bout.view().game.to_enter) == (["aldo", "bren"], {"cass": "held_back"})
    bout.set("cass", enters="next")
    assert "Cass enters in exchange 4." in bout.story()
    assert (scripting(bout), bout.view().game.to_enter) == (["aldo", "bren"], {"cass": "next"})
    bout.set("cass", enters="now")
    assert "Cass enters the fight." in bout.story()
    assert (scripting(bout), pairs(bout)) == (["aldo", "bren", "cass"], ["aldo+bren", "aldo+cass"])
    assert bout.refusal(bout.set, "cass", enters="now").code == "no_change"


def test_nobody_enters_in_the_middle_of_the_volleys():
    bout = Bout(others=[CASS]).set("cass", enters="held_back")
    bout.keep("aldo", "forfeit")
    bout.open_with()
    assert bout.refusal(bout.set, "cass", enters="now").code == "scripts_revealed"
    assert scripting(bout.set("cass", enters="next").finish()) == ["aldo", "bren", "cass"]


def test_a_fighter_who_is_taken_out_between_volleys_is_asked_nothing_and_does_nothing():
    bout = Bout(others=[CASS]).begin()
    bout.keep("cass", "forfeit")
    bout.open_with(cass="/ strike aldo", aldo="/ strike cass").set("cass", enters="held_back").finish()
    assert bout.acts("cass") == ["wait", "wait"]
    assert bout.only(ev.ActionResolved).target == "bren"


def test_the_gm_is_asked_when_the_only_foe_left_is_held_back():
    bout = Bout(others=[CASS]).set("cass", enters="held_back")
    bout.do("bren", "surrender")
    assert (bout.table.scene.ending, bout.asked()) == (None, [("end", "")])
    assert scripting(bout.set("cass", enters="now")) == ["aldo", "cass"]


def test_pairs_scripts_and_the_ending_follow_a_change_of_side():
    bout = Bout(others=[CASS])
    bout.script(bren="strike, wait / wait / wait")
    bout.set("aldo", locks={"bren": 1}).set("bren", side="ford")
    assert (pairs(bout), bout.aldo.locks) == (["aldo+cass", "bren+cass"], {})
    assert scripting(bout) == ["aldo", "bren", "cass"]
    assert bout.set("cass", side="Ford").table.scene.ending.winner == "ford"


def test_between_volleys_a_turncoats_actions_and_those_aimed_at_them_turn():
    bout = Bout(others=[CASS]).begin()
    bout.keep("aldo", "forfeit")
    bout.open_with(aldo="/ strike bren", bren="/ strike aldo", cass="/ command bren / command bren")
    bout.set("bren", side="ford").finish()
    assert [(each.combatant, each.target) for each in bout.since(ev.ActionResolved)] == [
        ("aldo", "cass"),
        ("bren", "cass"),
    ]
    assert bout.acts("cass") == ["wait", "wait", "no_target", "broken"]


@pytest.mark.parametrize(
    ("off", "on"),
    [
        (("pair", {"foes": []}), ("pair", {"foes": ["bren"]})),
        (("adjust", {"enters": "held_back"}), ("adjust", {"enters": "now"})),
    ],
)
def test_a_pair_that_is_parted_and_paired_again_keeps_its_advantage_and_locks(off, on):
    bout = Bout({"weapons": ["Spear"]}).set("aldo", advantage={"bren": "ceded"}, locks={"bren": 2})
    bout.set("bren", locks={"aldo": 1}).gm(off[0], combatant="aldo", **off[1])
    assert (pairs(bout), bout.aldo.locks, bout.bren.locks) == ([], {}, {})
    bout.gm(on[0], combatant="aldo", **on[1])
    assert (bout.advantage(), bout.aldo.locks, bout.bren.locks) == ("bren", {"bren": 2}, {"aldo": 1})
    assert len(bout.events(ev.PositionTested)) == 1
    assert "Aldo faces Bren again, and Bren still has the advantage." in bout.story()


def test_once_play_has_moved_on_a_parted_pair_starts_afresh():
    bout = Bout().set("aldo", advantage={"bren": "held"}, locks={"bren": 2})
    bout.gm("pair", combatant="aldo", foes=[])
    assert (pairs(bout.play()), bout.advantage(), bout.aldo.locks) == (["aldo+bren"], "", {})


def test_counts_move_from_where_they_stand_and_stop_at_nothing():
    worn = {"head": {"dice": 3, "lost": 1}, "torso": {"dice": 3, "lost": 1}}
    bout = Bout({"wounds": ["light", "superficial"], "artha": {"fate": 2, "deeds": 1}, "armor": worn})
    bout.set("aldo", hesitating=1, locks={"bren": 1})
    by = {"wounds": {"superficial": -3, "light": 1}, "artha": {"fate": -1, "persona": -1}, "armor_lost": {"head": 5}}
    aldo = bout.set("aldo", by=by | {"hesitating": 2, "lost_actions": 1, "locks": {"bren": -1}}).aldo
    assert (aldo.wounds, aldo.hesitation, aldo.lost_actions, aldo.locks) == (("light", "light"), 3, 1, {})
    assert (aldo.artha.fate, aldo.artha.persona, aldo.artha.deeds) == (1, 0, 1)
    assert [(piece.lost, piece.left) for piece in aldo.armor.values()] == [(3, 0), (1, 3)]
    assert bout.refusal(bout.set, "aldo", wounds=[], by={"wounds": {"light": 1}}).code == "bad_value"


def test_a_wound_that_is_added_puts_a_fighter_out_and_taking_it_away_brings_them_back():
    bout = Bout(others=[CASS]).set("cass", by={"wounds": {"traumatic": 1}})
    assert bout.cass.out == "incapacitated"
    assert bout.set("cass", by={"wounds": {"traumatic": -1}}).cass.out == ""


@pytest.mark.parametrize(("kind", "fields"), [("recover", {}), ("adjust", {"out": ""})])
def test_one_who_is_brought_back_while_scripts_are_open_engages_a_foe(kind, fields):
    bout = Bout(others=[CASS]).set("cass", wounds=["traumatic"])
    bout.gm(kind, combatant="cass", **fields)
    assert (scripting(bout), pairs(bout)) == (["aldo", "bren", "cass"], ["aldo+bren", "aldo+cass"])
