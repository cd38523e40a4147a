"""A file gives the right figure, or its sheet is kept from play. Each goes through `tiltyard import`."""

# ruff: noqa: RUF001  (names in other scripts)

import json
import tomllib

import pytest

from tests.files.reading import fields, text
from tests.kit import Game, example, plain
from tiltyard.clients.cli.main import main
from tiltyard.domain.simulation.fights import play_fights, seeds_for
from tiltyard.domain.simulation.summary import summarise

HEADER = "Name,Type,Brawn,Agility,Intellect,Cunning,Willpower,Presence"
FIGHTER = "Name,Will,Perception,Agility,Speed,Power,Forte"
AVERAGE = {"brawn": 2, "agility": 2, "intellect": 2, "cunning": 2, "willpower": 2, "presence": 2}
FOE = """
[[combatants]]
id = "foe"
name = "Foe"
side = "foes"
characteristics = { brawn = 2, agility = 2, intellect = 2, cunning = 2, willpower = 2, presence = 2 }
"""


class Terminal:
    def __init__(self, folder, capsys):
        self.folder, self.capsys = folder, capsys

    def run(self, command, *contents, flags=()):
        """Saves each content as a file, and returns the exit code with what was printed."""
        paths = [self.folder / f"file-{number}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            written = json.dumps(content) if isinstance(content, dict | list) else content
            path.write_bytes(written.encode() if isinstance(written, str) else written)
        status = main([command, *map(str, paths), *flags])
        return status, *self.capsys.readouterr()

    def toml(self, *contents):
        status, printed, self.warnings = self.run("import", *contents)
        assert status == 0, self.warnings
        return printed

    def sheets(self, *contents):
        return tomllib.loads(self.toml(*contents))["combatants"]

    def sheet(self, *contents):
        return self.sheets(*contents)[0]

    def refusal(self, content, command="run"):
        status, _, message = self.run(command, content, flags=("--seed", "1"))
        assert status == 2
        return message

    def plays(self, content):
        return self.run("run", content, flags=("--seed", "1"))[0] == 0


@pytest.fixture
def cli(tmp_path, capsys):
    return Terminal(tmp_path, capsys)


def row(titles, cells, tier="PC"):
    return f"{HEADER},{titles}\nAda,{tier},2,2,2,2,2,2,{cells}\n"


def armed(damage, band="Engaged"):
    return row("Weapon,Skill,Damage,Crit,Range", f"Sword,Melee,{damage},2,{band}")


def table_of(sheet, rules="structured"):
    return Game({"rules": rules, "start": False, "combatants": [sheet]})


def profile_of(sheet):
    return plain(table_of(sheet, "fight").view().game)["profiles"][sheet["id"]]


@pytest.mark.parametrize("command", ["run", "new", "simulate"])
def test_a_plus_that_a_spreadsheet_may_have_dropped_keeps_the_sheet_from_play(cli, command):
    printed = cli.toml(armed("3")) + FOE
    assert "combatants[Ada].weapons[Sword].damage: What is the damage of Sword?" in cli.refusal(printed, command)
    assert cli.plays(printed.replace('"+3 or 3?"', '"+3"'))


@pytest.mark.parametrize(
    ("cell", "band", "damage"),
    [
        ("'+3", "Engaged", "+3"),
        ("Brawn + 3", "Engaged", "+3"),
        ("Br-1", "Engaged", "-1"),
        ("3 flat", "Engaged", 3),
        ("8", "Engaged", 8),
        ("5", "Medium", 5),
    ],
)
def test_damage_that_has_one_meaning_plays_at_once(cli, cell, band, damage):
    assert cli.sheet(armed(cell, band))["weapons"][0]["damage"] == damage
    assert cli.plays(cli.toml(armed(cell, band)) + FOE)


WEAPON = "Weapon,Skill,Damage,Crit,Range,Qualities"


@pytest.mark.parametrize(
    ("titles", "cells", "asked"),
    [
        ("Soak,Threshold", "5,18", {"wound_threshold", "strain_threshold"}),
        ("Soak,Wnd,ST", "5,18,17", {"wound_threshold"}),
        ("Soak,WT,ST,Dodge", "5,18,17,1", {"melee_defense", "ranged_defense"}),
        ("WT,ST,Defense,Protection", "18,17,0/0,5", {"soak"}),
        ("Soak,WT,ST", "3 (5),18,17", {"soak"}),
        ("Soak,Wounds,ST", "3,12-Mar,17", {"wound_threshold", "wounds"}),
        ("Soak,WT,ST,Defense", "3,12,17,01-Jan", {"melee_defense", "ranged_defense"}),
        (WEAPON, "Gun,Ranged,7,,Long,", {"critical"}),
        (WEAPON, "Gun,Ranged,7,3,Long,Pierce", {"qualities"}),
        (f"{WEAPON},Pierce", "Gun,Ranged,7,3,Long,,2", {"qualities"}),
        (WEAPON, "Gun,Ranged,7,-,Long,Knockdown", set()),
        ("XP,Credits,Age", "15,12,30", set()),
        ("Soak,W. Threshold,S. Threshold,MD,RD", "5,18,17,1,0", set()),
    ],
)
def test_a_figure_that_a_row_may_hold_but_does_not_give_is_asked(cli, titles, cells, asked):
    sheet = cli.sheet(row(titles, cells))
    figures = sheet | sheet.get("weapons", [{}])[0]
    assert {name for name, value in figures.items() if value == "?"} == asked
    assert cli.plays(cli.toml(row(titles, cells)) + FOE) == (not asked)


def test_a_fighters_figure_that_cannot_be_read_is_asked(cli):
    sheet = cli.sheet(f"{FIGHTER},Steel,Fate\nHob,B4,#REF!,B4,B4,B4,B4,lots,some\n")
    assert (sheet["stats"]["perception"], sheet["steel"], sheet["artha"]["fate"]) == ("?", "?", "?")


def test_a_bare_plus_in_toml_adds_brawn_and_text_stays_as_it_is(cli):
    weapon = 'weapons = [{ name = "Axe", skill = "melee", damage = +3, range = "engaged" }]'
    sheet = cli.sheet(f'rules = "structured"\n{FOE}notes = "damage = +3" # it\'s so\n{weapon}')
    assert (sheet["weapons"][0]["damage"], sheet["notes"]) == ("+3", "damage = +3")


@pytest.mark.parametrize(
    ("titles", "cells", "wounds", "threshold"),
    [
        ("Wounds,Max Wounds", "3,12", 3, 12),
        ("Wounds (max),Wounds (current)", "12,3", 3, 12),
        ("Wounds,Current Wounds", "12,3", 3, 12),
        ("Wounds", "3/12", 3, 12),
        ("Wounds", "3", "0 or 3?", "3?"),
        ("Wounds,Max Wounds", "12,12", "0 or 12?", 12),
        ("Wounds,Wound Limit", "8,12", None, "8?"),
        ("WT,Wounds left", "12,9", "?", 12),
        ("WT", "", None, "?"),
    ],
)
def test_wounds_taken_are_never_the_threshold(cli, titles, cells, wounds, threshold):
    assert fields(cli.sheet(row(titles, cells)), "wounds", "wound_threshold") == (wounds, threshold)


def test_a_minion_group_with_no_size_and_no_weapon_list_is_listed_and_cannot_play(cli):
    wardens = json.loads(text("adversaries.json"))[:1]
    printed = cli.toml(wardens) + FOE
    message = cli.refusal(printed)
    assert "combatants[Dock wardens].count: How many" in message
    assert "weapons[Service pistol].damage" in message
    assert cli.plays(cli.toml(wardens, text("weapons.json")).replace('count = "?"', "count = 3") + FOE)


def test_an_empty_cell_is_asked_about_and_its_row_is_listed(cli):
    assert cli.sheet(f"{HEADER}\nAda,PC,,2,2,2,2,2")["characteristics"]["brawn"] == "?"
    assert [cli.sheet(armed(cell))["weapons"][0]["damage"] for cell in ("", "n/a", "-")] == ["?", "?", 0]


def test_points_that_a_file_has_lost_are_not_read_as_none(cli):
    status, _, message = cli.run("import", text("charred.json").replace('"mentalPoints": 4', '"mentalPoints": null'))
    assert (status, "mentalPoints is missing" in message) == (2, True)


def test_a_question_mark_in_text_is_no_question(cli):
    assert cli.plays(f'rules = "structured"{FOE.replace("foe", "who").replace("Foe", "?")}{FOE}notes = "?"')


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


def test_skills_read_as_sheets_spell_them(cli):
    listed = '"Ranged: Light (Ag) 2, Brawl (Br) 1, Knowledge: Lore (Int) 1, Stealth (Cun) 1"'
    ada = cli.sheet(row("Skills,Cool (Pr),Skullduggery", f"{listed},3,2"))
    ranks = {"ranged_light": 2, "brawl": 1, "knowledge_lore": 1, "stealth": 1, "cool": 3, "skulduggery": 2}
    assert fields(ada, "skills", "skill_characteristics") == (ranks, {"stealth": "cunning"})


def test_a_skill_that_lacks_its_rank_or_its_characteristic_is_asked_about(cli):
    ada = cli.sheet(row("Skills", '"Cool, Sailing 2"'))
    assert fields(ada, "skills", "skill_characteristics") == ({"cool": "?", "sailing": 2}, {"sailing": "?"})


def test_a_quality_of_the_tables_own_is_not_taken_for_a_known_one(cli):
    ada = cli.sheet(row("Weapon,Skill,Damage,Crit,Range,Qualities", 'Pike,Melee,8,3,Engaged,"Reach 1, Peirce 3"'))
    assert ada["weapons"][0]["qualities"] == ["Reach 1", "Pierce 3"]


def test_names_in_any_script_get_ids_of_their_own_and_latin_ones_keep_theirs(cli):
    names = ["Вера", "Vera", "Νίκος", "さくら", "Aroo'Meh", "Søren Weiß", "Zoë 🗡", "🗡"]
    sheets = cli.sheets(HEADER + "".join(f"\n{name},PC,2,2,2,2,2,2" for name in names))
    ids = ["vera", "vera-2", "nikos", "sakura", "aroomeh", "soren-weiss", "zoe", "combatant"]
    assert [fields(sheet, "id", "name") for sheet in sheets] == list(zip(ids, names, strict=True))


@pytest.mark.parametrize(
    ("encoding", "names", "told"),
    [
        ("cp1250", ["Łukasz", "Jiří Dvořák"], "Windows-1250"),
        ("cp1251", ["Ян", "Вера"], "Windows-1251"),
        ("cp1252", ["Hélène", "Muñoz"], "Windows-1252"),
        ("cp1253", ["Νίκος", "Ελένη"], "Windows-1253"),
        ("cp932", ["さくら", "武蔵"], "Shift JIS"),
    ],
)
def test_a_code_page_is_read_and_the_guess_is_shown(cli, encoding, names, told):
    sheets = cli.sheets((HEADER + "".join(f"\n{name},PC,2,2,2,2,2,2" for name in names)).encode(encoding))
    assert [sheet["name"] for sheet in sheets] == names
    assert told in cli.warnings
    assert repr(names[0]) in cli.warnings


def test_the_guess_is_shown_for_an_encounter_file_too(cli):
    content = f'rules = "structured"{FOE.replace("foe", "oleg").replace("Foe", "Олег Бандит")}{FOE}'
    status, story, warnings = cli.run("run", content.encode("cp1251"), flags=("--seed", "1"))
    assert (status, "Олег Бандит" in story, "read as Windows-1251" in warnings) == (0, True, True)


def genesys_actor(tier="character", defense=0):
    def weapon(name, *qualities):
        figures = {"baseDamage": 1, "damageCharacteristic": "brawn", "critical": 4, "range": "engaged"}
        rated = [{"name": quality, "rating": 1, "isRated": True} for quality in qualities]
        system = figures | {"state": "equipped", "skills": ["Melee"], "qualities": rated}
        return {"_id": name, "name": name, "type": "weapon", "system": system}

    system = {"characteristics": AVERAGE, "wounds": {"max": 12}, "strain": {"max": 12}, "defense": {"melee": defense}}
    items = [weapon("Mace"), weapon("Shield", "defensive", "deflection")]
    return {"name": "Ada", "type": tier, "system": system, "items": items}


def test_all_that_is_equipped_starts_in_hand(cli):
    card = plain(table_of(cli.sheet(genesys_actor())).view().game)["combatants"]["ada"]
    assert fields(card, "held", "melee_defense", "ranged_defense") == (["Mace", "Shield"], 1, 1)


def test_a_total_defense_that_may_hold_the_shield_is_asked_about(cli):
    assert cli.sheet(genesys_actor("nemesis", defense=1))["melee_defense"] == "0 or 1?"


def test_a_weapon_may_do_less_than_brawn(cli):
    weapons = text("oggdude-weapons.xml").replace("<DamageAdd>1<", "<DamageAdd>-1<")
    knife = cli.sheet(text("oggdude.xml"), weapons)["weapons"][-1]
    assert fields(knife, "name", "damage") == ("Boot knife", "-1")


def emporium(**character):
    return {"characters": [{"name": "Ada", "archetype": "AverageHuman", **character}]}


def test_emporiums_built_in_skills_are_kept(cli):
    rolled_with = {"ComputersHacking": "intellect", "ComputersSysops": "intellect", "Runes": "intellect"}
    rolled_with |= {"Verse": "presence", "Aembercraft": "willpower"}
    ada = cli.sheet(emporium(masterSkills={skill: {"rank": 2} for skill in rolled_with}))
    assert ada["skills"] == dict.fromkeys(("computers_hacking", "computers_sysops", "runes", "verse", "aembercraft"), 2)
    assert list(ada["skill_characteristics"].values()) == [rolled_with[skill] for skill in sorted(rolled_with)]


def test_emporiums_nimble_elves_cybernetics_and_injuries_count(cli):
    gear = {name: {"id": name, "carried": True} for name in ("subdermalArmor", "cybereyes")}
    ada = cli.sheet(emporium(archetype="Elf", equipmentGear=gear, critical=[42]))
    assert fields(ada, "soak", "strain_threshold", "melee_defense", "skills") == (2 + 1, 11 - 2, 1, {"perception": 2})
    assert ada["criticals"] == [{"roll": 42}]


def test_emporiums_armor_from_a_book_is_asked_about(cli):
    ada = cli.sheet(emporium(equipmentArmor={"a": {"id": "plate", "equipped": True}}))
    assert fields(ada, "soak", "melee_defense") == ("?", "?")


def test_a_simulation_counts_only_those_who_fall_in_it():
    giant = {"id": "giant", "name": "Giant", "side": "crew", "characteristics": AVERAGE, "soak": 99}
    corpse = {"id": "corpse", "name": "Corpse", "side": "crew", "characteristics": AVERAGE, "dead": True}
    gun = {"name": "Gun", "skill": "ranged_light", "damage": 30, "range": "long"}
    toughs = example("alley")["combatants"][1]
    document = {"rules": "structured", "combatants": [giant | {"weapons": [gun]}, corpse, toughs]}
    summary = summarise(list(play_fights(document, seeds_for(1, 5))))
    assert [side.loses_someone.count for side in summary.sides] == [0, 5]
    assert [one.falls.count for one in summary.combatants] == [0, 0, 5]
