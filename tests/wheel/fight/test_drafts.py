"""What the referee says of a draft. `_` is a place that is still empty."""

from random import Random

import pytest

from tests.kit import plain
from tests.wheel.kit import Bout, moves
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.codec import encode


def weigh(bout, kind, seat="aldo", **fields):
    command = bout.rules.decode_command(encode({"type": kind, "combatant": "aldo", **fields}))
    return bout.projection(seat).weigh(bout.prompt(kind, "aldo").id, command)


def draft(bout, words, seat="aldo"):
    volleys = [[{"action": ""} if move["action"] == "_" else move for move in volley] for volley in moves(words)]
    return weigh(bout, "script", seat, volleys=volleys)


def codes(bars):
    return [bar and bar.code for bar in bars]


def against(check, action):
    return codes(barred.get(action) for barred in check.barred)


def test_a_charge_is_barred_wherever_it_would_not_open_its_volley():
    assert against(draft(Bout().begin(), "_, _ / _ / _"), "charge") == [None, "charge_first", None, None]


def test_a_strike_is_barred_where_it_would_join_a_run_that_is_too_long():
    bout = Bout({"weapons": ["Spear"]}, {"weapons": ["Spear"]}).begin()
    assert against(draft(bout, "strike, strike / _ / _"), "strike") == [None, None, "weapon_speed", None]
    assert against(draft(bout, "_, strike / strike / _"), "strike") == ["weapon_speed", None, None, "weapon_speed"]


def test_a_weapon_that_the_draft_draws_decides_what_may_follow():
    bout = Bout({"weapons": ["Longsword", "Dagger"]}).begin()
    check = draft(bout, "draw_weapon, draw_weapon / _ / _")
    assert against(check, "lock")[::2] == ["free_hand", None]


def test_the_rest_of_a_move_that_is_written_over_is_not_held_against_the_new_action():
    bout = Bout({"weapons": ["Axe"]}, {"weapons": ["Axe"]}).begin()
    great = [{"action": "great_strike", "cost": 2, "part": part} for part in (1, 2)]
    check = weigh(bout, "script", volleys=[great, [{"action": ""}], [{"action": ""}]])
    assert against(check, "strike")[::2] == [None, "weapon_speed"]


def test_a_bar_says_whether_the_gm_can_waive_it():
    barred = draft(Bout().begin(), "_, _ / _ / _").barred[0]
    assert {action: bar.waivable for action, bar in barred.items()} == {"block_and_strike": True, "command": False}


def test_a_fault_names_its_place_and_a_spread_is_barred_only_for_a_new_one():
    bout = Bout().begin()
    assert bout.prompt("script", "aldo").detail.spreads == ((2, 1, 1), (1, 2, 1), (1, 1, 2))
    assert codes(draft(bout, "_, _ / charge / _").spreads) == [None, "charge_first", None]
    check = draft(bout, "_, charge / _ / _")
    assert (codes(check.faults), codes(check.spreads)) == ([None, "charge_first", None, None], [None] * 3)


def test_a_draft_of_another_length_is_refused():
    bout = Bout().begin()
    assert bout.refusal(draft, bout, "_ / _ / _").code == "action_count"


def test_a_rival_cannot_weigh_the_draft_and_the_gm_learns_nothing_of_an_unlocked_script():
    bout = Bout().begin()
    before = draft(bout, "_, _ / _ / _", "gm")
    bout.script(aldo="strike, strike / strike / avoid")
    bout.do("aldo", "unlock")
    assert draft(bout, "_, _ / _ / _", "gm") == before
    assert bout.refusal(draft, bout, "_, _ / _ / _", "bren").code == "stale_prompt"


def test_a_forfeit_is_weighed_against_the_rest_of_the_script_for_its_owner_alone():
    bout = Bout({"reflexes": "B6"}).begin()
    bout.keep("aldo", "forfeit")
    bout.script(aldo="wait, wait / block, block / wait, wait", bren="wait, wait / wait / wait")
    spots = {"give_up": {"volley": 3, "action": 2}, "change": {"volley": 2, "action": 2}, "to": {"action": ""}}
    check = weigh(bout, "forfeit", **spots)
    assert [against(check, each) for each in ("charge", "get_up", "beat")] == [
        ["charge_first"],
        ["unfinished_move"],
        [None],
    ]
    assert bout.refusal(weigh, bout, "forfeit", "gm", **spots).code == "stale_prompt"


@pytest.mark.parametrize("seed", range(30))
def test_a_whole_draft_has_a_fault_exactly_when_the_referee_refuses_it(seed):
    rng, bout = Random(seed), Bout({"weapons": ["Spear", "Dagger"]}, {"weapons": ["Spear"]}).begin()
    actions = rng.choices(["strike", "strike", "avoid", "avoid", "charge", "lock", "great_strike", "draw_weapon"], k=4)
    words = "{}, {} / {} / {}".format(*actions)
    found = [(bar["code"], bar["message"]) for bar in plain(draft(bout, words).faults) if bar]
    try:
        bout.script(aldo=words)
        refused = []
    except Refusal as refusal:
        refused = [(refusal.code, refusal.message)]
    assert found[:1] == refused
