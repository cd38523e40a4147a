"""Burning Wheel: edits of a sheet, and handovers. Everyone has B4 in all, a sword and IMS 3/6/9, unless it is said."""

import pytest

from tests.kit import Game, plain
from tests.wheel.kit import Bout, sheet
from tiltyard.domain.wheel.sheets.near_misses import in_upkeep

WORN_MAIL = {"all": "Light mail", "torso": {"name": "Light mail", "lost": 2}}


def inn(aldo=None, bren=None):
    """A party with no foe."""
    party = [sheet("aldo", "ford", **aldo or {}), sheet("bren", "ford", **bren or {})]
    return Game({"rules": "fight", "combatants": party})


def edit(game, **changes):
    game.do("aldo", "edit_sheet", **changes)
    return game.story()[-1]


def hand(game, item, **more):
    game.do("aldo", "hand_item", target="bren", item=item, **more)
    return game.story()[-1]


def profile(game, who="aldo"):
    return game.view().game.profiles[who]


def fighter(game, who="aldo"):
    return game.view().game.fighters[who]


def test_a_skill_goes_up_and_the_rest_stays():
    game = inn({"wounds": ["light"], "armor": WORN_MAIL, "artha": {"fate": 2}})
    before = fighter(game)
    assert edit(game, skills={"sword": "5"}) == "Aldo's Sword goes from B4 to B5."
    assert (profile(game).skills, fighter(game)) == ({"sword": "B5", "boxing": "B4"}, before)
    assert game.projection("gm").party()[0]["skills"]["sword"] == "B5"


def test_what_is_worked_out_follows_a_stat():
    game = inn({"wounds": ["light"]})
    assert edit(game, stats={"agility": "B7", "will": "B5"}) == (
        "Aldo's Will goes from B4 to B5. Aldo's Agility goes from B4 to B7. "
        "Aldo's Reflexes goes from B4 to B5. Aldo's Hesitation goes from 6 to 5."
    )
    assert fighter(game).toll.reflexes == 4
    assert "The IMS of Aldo's Arming sword goes from 3/6/9 to 4/8/12." in edit(game, stats={"power": "B6"})
    assert profile(game).tolerances == ("B3", "B5", "B7", "B9", "B10", "B11")


def test_a_stated_figure_moves_as_far_as_a_worked_out_one():
    stated = {"hesitation": 3, "reflexes": "B6", "tolerances": ["B4", "B6", "B8", "B9", "B10", "B12"]}
    game = inn({**stated, "weapons": [{"name": "Arming sword", "ims": [5, 10, 15]}]})
    edit(game, stats={"will": "B5", "speed": "B7", "power": "B6"})
    now = profile(game)
    assert (now.hesitation, now.reflexes, now.weapons["Arming sword"].ims) == (2, "B7", (6, 12, 18))
    assert now.tolerances == ("B4", "B6", "B8", "B10", "B11", "B13")
    assert edit(game, hesitation=None) == "Aldo's Hesitation goes from 2 to 5."


def test_two_devices_lose_nothing_of_each_others():
    game = inn({"gear": ["Rope", "Torch", "Torch"], "artha": {"fate": 1}})
    edit(game, gear={"add": ["Lantern"]}, weapons={"add": ["Dagger"]}, artha={"fate": 2})
    line = edit(game, gear={"remove": ["torch"]}, weapons={"add": ["Axe"]}, artha={"fate": 1}, traits={"add": ["Grim"]})
    assert line == (
        "Aldo's Fate goes from 3 to 4. Aldo gains a weapon: Axe. Aldo gains a trait: Grim. Aldo loses gear: Torch."
    )
    assert profile(game).gear == ("Rope", "Torch", "Lantern")
    assert list(profile(game).weapons) == ["Arming sword", "Dagger", "Axe", "Bare fist"]


def test_naming_the_same_armor_again_does_not_mend_it():
    game = inn({"armor": WORN_MAIL})
    assert game.refusal(edit, game, armor="Light mail").code == "no_change"
    edit(game, armor={"torso": {"name": "Light mail", "quality": "superior"}, "head": 0})
    assert (fighter(game).armor["torso"].left, "head" in fighter(game).armor) == (2, False)
    assert edit(game, armor={"torso": "Heavy mail"}) == (
        "Aldo's armor on the torso goes from Light mail (3D, superior, 2 lost) to Heavy mail (4D)."
    )


def test_a_renamed_weapon_stays_in_hand_and_a_skill_takes_its_relations_along():
    game = inn({"related": {"sword": ["boxing"]}})
    old = plain(game.projection("gm").party()[0]["weapons"][0])
    line = edit(game, weapons={"change": {"Arming sword": {**old, "name": "Widow"}}})
    assert (line, fighter(game).weapon) == ("Aldo's Arming sword is now called Widow.", "Widow")
    edit(game, skills={"boxing": None})
    assert (profile(game).related, profile(game).weapons["Bare fist"].skill) == ({}, "brawling")


def test_being_incapacitated_follows_the_stats():
    game = inn({"will": "B2", "wounds": ["midi"]})
    assert edit(game, stats={"will": "B3"}) == "Aldo is no longer incapacitated."
    assert (fighter(game).out, fighter(game).wounds) == ("", ("midi",))
    assert edit(game, stats={"speed": "B2"}) == "Aldo is incapacitated, with no Speed left."


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"wounds": []}, "bad_command"),
        ({"side": "road"}, "bad_command"),
        ({"control": "gm"}, "bad_command"),
        ({"stats": {"will": "B0"}}, "bad_value"),
        ({"artha": {"deeds": -1}}, "bad_value"),
        ({"gear": {"remove": ["Crown"]}}, "no_such_item"),
        ({"gear": {"add": ["Coin"] * 100}}, "bad_value"),
        ({"weapons": {"add": ["Dagger"] * 19}}, "bad_value"),
        ({"weapons": {"change": {"Axe": {"name": "Axe"}}}}, "no_such_item"),
        ({}, "no_change"),
    ],
)
def test_what_an_edit_cannot_do(changes, code):
    game = inn({"gear": ["Rope"]})
    assert game.refusal(edit, game, **changes).code == code


def test_a_misspelled_skill_is_caught_before_it_can_stop_the_next_encounter():
    game = inn()

    def misses(skill):
        command = game.decoded({"type": "edit_sheet", "combatant": "aldo", "skills": {skill: "B3"}})
        return [field for field, _ in in_upkeep(game.table.game, command)]

    assert (misses("knifes"), misses("knives"), misses("cooking")) == (["sheet.skills.knifes"], [], [])


def test_a_weapon_is_handed_over_and_names_stay_apart():
    game = inn({"weapons": [{"name": "Arming sword", "va": 2}, "Dagger"]}, {"power": "B6"})
    seq = game.table.seq
    assert hand(game, "arming sword") == "Aldo hands Arming sword to Bren. It is now called Arming sword 2."
    sword = profile(game, "bren").weapons["Arming sword 2"]
    assert (sword.va, sword.ims, game.table.seq) == (2, (4, 8, 12), seq + 1)
    assert (list(profile(game).weapons), fighter(game).weapon) == (["Dagger", "Bare fist"], "Dagger")
    assert fighter(game, "bren").weapon == "Arming sword"
    assert game.refusal(hand, game, "Arming sword").code == "no_such_item"
    assert game.refusal(hand, game, "Bare fist").code == "no_such_item"


def test_armor_keeps_its_wear_and_pushes_none_off():
    game = inn({"armor": WORN_MAIL, "shield": "Heater"}, {"armor": {"head": "Gambeson"}})
    worn = fighter(game).armor
    refusal = game.refusal(hand, game, "Light mail")
    assert refusal.message == "Bren wears Gambeson on the head, and must part with it first."
    game.do("bren", "edit_sheet", armor={"head": 0})
    hand(game, "Light mail")
    assert (fighter(game).armor, fighter(game, "bren").armor) == ({}, worn)
    assert hand(game, "shield") == "Aldo hands a shield to Bren."
    assert (profile(game).shield, profile(game, "bren").shield) == (0, 3)


def test_notes_on_the_gms_fighter_stay_sealed():
    game = Bout(bren={"control": "gm", "notes": "A spy."})
    game.send("gm", {"type": "edit_sheet", "combatant": "bren", "notes": "The heir.", "stride": 8})
    assert game.story()[-1] == (
        "The GM changes Bren's sheet. Bren's Stride goes from 7 to 8. "
        "A secret on Bren's sheet is rewritten: the GM's notes."
    )
    game.send("gm", {"type": "hand_item", "combatant": "bren", "target": "aldo", "item": "Arming sword"})
    assert game.view("gm").game.profiles["bren"].notes == "The heir."
    game.gm("hand_over", combatant="bren", seat="aldo")
    assert game.refusal(game.do, "bren", "edit_sheet", notes="").code == "gm_only"
    assert b"heir" not in game.journal.export("aldo")
    game.check_log()
