"""A file gives the right figure, or its sheet is kept from play. Each goes through `tiltyard import`."""

import json

import pytest

from tests.files.reading import fields, text
from tests.files.terminal import FOE, HEADER
from tests.kit import Game, plain

AVERAGE = {"brawn": 2, "agility": 2, "intellect": 2, "cunning": 2, "willpower": 2, "presence": 2}


def row(titles, cells, tier="PC"):
    return f"{HEADER},{titles}\nAda,{tier},2,2,2,2,2,2,{cells}\n"


def armed(damage, band="Engaged"):
    return row("Weapon,Skill,Damage,Crit,Range", f"Sword,Melee,{damage},2,{band}")


def table_of(sheet):
    return Game({"rules": "structured", "start": False, "combatants": [sheet]})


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


def test_a_question_mark_in_text_is_no_question(cli):
    assert cli.plays(f'rules = "structured"{FOE.replace("foe", "who").replace("Foe", "?")}{FOE}notes = "?"')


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
