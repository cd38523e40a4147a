import json

import pytest

from tests.wheel.kit import UNHURTABLE, Bout, dealing, struck, won
from tiltyard.clients.cli.main import main
from tiltyard.events.wheel import fight as ev

B8 = {"skills": {"sword": "B8"}}


@pytest.mark.parametrize(
    ("power", "weapon", "ims"),
    [("4", 3, (4, 7, 10)), ("B4", 2, (3, 6, 9)), ("5", 0, (3, 5, 7)), ("G4", 3, (5, 9, 13)), ("W4", 3, (5, 10, 15))],
)
def test_ims(power, weapon, ims, capsys):
    assert main(["ims", power, str(weapon), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == dict(zip(("incidental", "mark", "superb"), ims, strict=True))
    bout = Bout({"power": power, "weapons": [{"name": "Mace", "power": weapon}]} | UNHURTABLE)
    assert bout.view().game.profiles["aldo"].weapons["Mace"].ims == ims


@pytest.mark.parametrize(("add", "levels"), [(2, "IIMMSS"), (1, "IMSSSS")])
def test_add_in_extra_successes_buys_a_mark_and_twice_that_a_superb(add, levels):
    for extra, level in enumerate(levels):
        bout = Bout(B8 | {"weapons": [{"name": "Arming sword", "add": add}]}, UNHURTABLE)
        assert bout.play({"aldo": won(extra + 1, 8)}, aldo="strike").only(ev.HitLanded).level[0].upper() == level


@pytest.mark.parametrize(
    ("shade", "damage", "wound"), [("B", 16, "traumatic"), ("B", 17, "mortal"), ("G", 1, "mortal")]
)
def test_damage_has_the_weapon_s_shade_on_one_scale(shade, damage, wound):
    bout = Bout(dealing(damage, shade=shade), {"tolerances": ["B3", "B5", "B7", "B8", "B9", "G1"]})
    assert bout.play({"aldo": won(1)}, aldo="strike").bren.wounds == (wound,)


def test_the_torso_is_offered_and_an_extra_moves_the_hit_to_a_neighbour():
    bout = Bout(bren={"armor": {"torso": "Full plate"}}).begin(aldo=won(3)).open_with(aldo="strike")
    assert bout.picks("spend", "aldo")[:2] == ["mark-torso", "incidental-head"]
    bout.choose("spend", "aldo", "incidental-head")
    assert (bout.only(ev.HitLanded).location, bout.since(ev.ArmorTested), bout.bren.wounds) == (
        "head",
        [],
        ("superficial",),
    )


@pytest.mark.parametrize(("extra", "places"), [(1, 2), (2, 6)])
def test_the_defender_offers_a_location_and_two_extras_move_the_hit_anywhere(extra, places):
    bout = Bout(bren={"armor": {"head": 6}}).begin(aldo=won(1 + extra))
    bout.keep("bren", "offer")
    bout.open_with(aldo="strike").choose("offer", "bren", "head")
    assert len(bout.picks("spend", "aldo")) == places


@pytest.mark.parametrize(
    ("armor", "dice"),
    [
        ("gambeson", 1),
        ("reinforced leather", 2),
        ("light mail", 3),
        ("heavy mail", 4),
        ("plated mail", 5),
        ("Full Plate", 6),
    ],
)
def test_armor_dice_with_one_more_on_the_torso(armor, dice):
    worn = Bout({"armor": armor}).aldo.armor
    assert (worn["head"].left, worn["left_leg"].left, worn["torso"].left) == (dice, dice, dice + 1)


@pytest.mark.parametrize(("successes", "wounds"), [(2, ("light",)), (1, ("light", "superficial"))])
def test_armor_rolls_against_1_plus_va_and_wounds_do_not_reduce_it(successes, wounds):
    bout = Bout(dealing(3, va=1), {"armor": "Light mail", "wounds": ["light"]})
    assert bout.play({"aldo": won(1), "bren": won(successes)}, aldo="strike").bren.wounds == wounds


@pytest.mark.parametrize(
    ("quality", "faces", "lost"),
    [
        ("poor", [1, 1, 4, 2], 2),
        ("ordinary", [1, 1, 4, 2], 1),
        ("ordinary", [1, 2, 2, 2], 1),
        ("ordinary", [2, 2, 2, 2], 0),
        ("superior", [1, 1, 4, 2, 2], 0),
        ("superior", [1, 1, 4, 2, 1], 1),
    ],
)
def test_ones_wear_armor_pass_or_fail(quality, faces, lost):
    bout = Bout(bren={"armor": {"torso": {"name": "Light mail", "quality": quality}}})
    assert bout.play({"aldo": won(1), "bren": faces}, aldo="strike").bren.armor["torso"].left == 4 - lost


def test_two_armor_rolls_each_with_a_1_lose_2_dice_and_at_0_it_does_not_roll():
    bout = Bout(bren={"armor": "Gambeson"} | UNHURTABLE).play(
        {"aldo": won(1) * 3, "bren": [1, 4, 1]}, aldo="strike, strike / strike"
    )
    assert (bout.bren.armor["torso"].lost, len(bout.since(ev.ArmorTested)), len(bout.since(ev.HitLanded))) == (2, 2, 3)


@pytest.mark.parametrize(("armor", "rolls"), [("B", 0), ("G", 1)])
def test_a_lighter_shade_weapon_ignores_darker_armor(armor, rolls):
    bout = Bout(dealing(3, shade="G"), {"armor": {"all": {"dice": 6, "shade": armor}}} | UNHURTABLE)
    assert len(bout.play({"aldo": won(1)}, aldo="strike").since(ev.ArmorTested)) == rolls


def test_wounds_cut_actions_off_the_end_of_the_script_at_once():
    assert struck(7, hesitation=0).finish().acts("bren") == ["wait", "feint", "wounds", "wounds"]


def test_hesitating_resets_the_stance_and_ends_a_lock_that_one_holds():
    bout = Bout(dealing(5)).set("aldo", locks={"bren": 1}).set("bren", stance="aggressive")
    bout.play({"aldo": won(1, 3)}, aldo="strike")
    assert (bout.aldo.locks, bout.bren.stance) == ({}, "neutral")


@pytest.mark.parametrize(("actions", "holder"), [(1, "bren"), (2, "aldo")])
def test_hesitating_for_a_whole_volley_cedes_the_advantage(actions, holder):
    assert Bout().set("bren", hesitating=actions, advantage={"aldo": "held"}).play().advantage() == holder
