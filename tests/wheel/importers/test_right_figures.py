"""A file gives the right figure, or its sheet is kept from play. Each goes through `tiltyard import`."""

import json

from tests.files.reading import text
from tests.kit import Game, plain

FIGHTER = "Name,Will,Perception,Agility,Speed,Power,Forte"


def profile_of(sheet):
    return plain(Game({"rules": "fight", "start": False, "combatants": [sheet]}).view().game)["profiles"][sheet["id"]]


def test_a_fighters_figure_that_cannot_be_read_is_asked(cli):
    sheet = cli.sheet(f"{FIGHTER},Steel,Fate\nHob,B4,#REF!,B4,B4,B4,B4,lots,some\n")
    assert (sheet["stats"]["perception"], sheet["steel"], sheet["artha"]["fate"]) == ("?", "?", "?")


def test_points_that_a_file_has_lost_are_not_read_as_none(cli):
    status, _, message = cli.run("import", text("charred.json").replace('"mentalPoints": 4', '"mentalPoints": null'))
    assert (status, "mentalPoints is missing" in message) == (2, True)


def foundry_orm(settings=None, **ratings):
    actor = json.loads(text("foundry-wheel.json"))
    actor["system"] |= {stat: {"shade": rating[0], "exp": int(rating[1])} for stat, rating in ratings.items()}
    actor["system"] |= {"settings": settings or {}, "steel": {"shade": "B", "exp": 4}}
    return actor


def test_gray_power_and_forte_give_a_gray_mortal_wound(cli):
    # (4 + 4) / 2 + 6. The file's track has no shades, and the rules do not place the other five.
    orm = cli.sheet(foundry_orm(power="G4", forte="G4"))
    assert orm["tolerances"] == ["B3 or G3?", "B5 or G5?", "B7 or G7?", "B8 or G8?", "B9 or G9?", "G10"]


def test_mixed_shade_reflexes_round_up_where_the_file_says_so(cli):
    # (4 + 2 for gray + 4 + 4) / 3 is 4.67.
    actor = foundry_orm({"roundUpReflexes": True}, perception="G4", agility="B4", speed="B4")
    assert profile_of(cli.sheet(actor))["reflexes"] == "B5"


def test_an_active_effect_changes_a_fighters_stat(cli):
    actor = foundry_orm(power="B4") | {"effects": [{"changes": [{"key": "system.power.exp", "mode": 4, "value": "6"}]}]}
    assert cli.sheet(actor)["stats"]["power"] == "B6"


def test_a_charred_trolls_mortal_wound_rounds_up(cli):
    troll = json.loads(text("charred.json")) | {"stock": "troll", "gear": []}
    # Power 5 and Forte 6: Mortal is 5.5 rounded up and 6 more. Superficial is 4, and the steps are 3 at most.
    assert profile_of(cli.sheet(troll))["tolerances"] == ["B4", "B7", "B9", "B10", "B11", "B12"]


def test_charred_counts_the_trait_that_a_lifepath_requires(cli):
    beggar = json.loads(text("charred.json")) | {"stock": "man", "lifepaths": [["City Dweller Setting", "Beggar", 0]]}
    assert cli.sheet(beggar)["stride"] == 7 - 1


def test_a_fighters_stated_mortal_wound_holds(cli):
    hob = cli.sheet(f"{FIGHTER},MW\nHob,B4,B4,B4,B4,B5,B4,B11\n")
    assert profile_of(hob)["tolerances"] == ["B3", "B5", "B7", "B9", "B10", "B11"]
