import csv
import io

import pytest

from tests.files.reading import fields, figures, imported, refusal, text, typed, warned

HEADER = "Name,Brawn,Agility,Intellect,Cunning,Willpower,Presence"
FIGHTER, HOB = "Name,Will,Perception,Agility,Speed,Power,Forte", "Hob,B3,B3,B4,B4,B4,B4"


def saved(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def one_row(titles, cells):
    return typed(f"{HEADER},{titles}\nAda,3,2,2,2,2,2,{cells}\n")


def test_a_row_is_a_fighter():
    result = imported("fighters.csv")
    renee, hob = result.combatants
    assert (*fields(renee, "id", "name", "side", "steel"), figures(renee)) == (
        *("renee", "Renée", "ford", "B6"),
        "B4/B3/B5/B4/G4/B4",
    )
    assert renee["skills"] == {"sword": "B5", "brawling": "B3", "knives": "B2"}
    assert hob["weapons"] == [
        {"name": "Iron club", "skill": "mace", "power": 2, "add": 2, "va": 2, "speed": 2, "length": "short"}
    ]
    assert warned(result, "Renée", "Columns left out", "Player")


def test_an_exponent_with_no_shade_is_black_and_says_so():
    result = typed("Name,Wi,Pe,Ag,Sp,Po,Fo,Sword\nHob,3,4,G5,4,4,4,2\n")
    assert (figures(result.combatants[0]), result.combatants[0]["skills"]) == ("B3/B4/G5/B4/B4/B4", {"sword": "B2"})
    assert warned(result, "Hob", "read as black")


@pytest.mark.parametrize("nothing", ["None", "n/a", "-", "—"])
def test_a_fighter_may_have_none_of_a_thing(nothing):
    titles = "Sword,Weapon,Weapons,Armor,Shield,Wounds,Tolerances,Fate"
    result = typed(f"{FIGHTER},{titles}\n{HOB}{f',{nothing}' * 8}\n")
    assert result == typed(f"{FIGHTER}\n{HOB}\n")


def test_a_fighters_gear_and_body_come_from_their_columns():
    titles, cells = "Armor,Shield,Tolerances,Wounds", 'Light mail,No,B3/B5 B7; B8/B9/B10,"light, midi"'
    (hob,) = typed(f"{FIGHTER},{titles}\n{HOB},{cells}\n").combatants
    assert fields(hob, "armor", "shield", "wounds") == ("Light mail", None, ["light", "midi"])
    assert hob["tolerances"] == ["B3", "B5", "B7", "B8", "B9", "B10"]


def test_armor_and_a_shield_may_be_given_as_dice():
    result = typed(f"{FIGHTER},Armor,Shield\n{HOB},3,2\n")
    assert fields(result.combatants[0], "armor", "shield") == ({"all": 3}, 2)
    assert not warned(result, "Mend")


def test_figures_that_come_from_the_rules_and_not_the_file_are_pointed_out():
    result = typed(f"{FIGHTER},Weapon,Weapon Power,VA,Weapons,Armor,Shield\n{HOB},Axe,3,,Dagger,Gambeson,2\n")
    assert warned(result, "Axe lacks these", ": skill, add, va, speed, length.")
    assert warned(result, "only names", ": Dagger, Gambeson.")
    assert not warned(result, "Mend")


def test_a_weapon_that_the_rules_do_not_know_is_kept_and_pointed_out():
    result = typed(f"{FIGHTER},Weapons\n{HOB},Dager\n")
    assert result.combatants[0]["weapons"] == ["Dager"]
    assert warned(result, "Hob: Mend this before play: weapons[0]", "Did you mean 'dagger'?")


def test_a_row_is_a_character_or_a_group_of_minions():
    noel, rowdies = imported("crew.csv").combatants
    assert (figures(noel), noel["skills"]) == ("2/3/2/3/2/2", {"ranged_light": 2, "cool": 1, "vigilance": 2})
    assert fields(noel["weapons"][0], "damage", "qualities") == (6, ["Pierce 1", "Accurate 1"])
    assert fields(rowdies, "tier", "count", "control", "group_skills") == ("minion", 4, "gm", ["melee"])
    assert rowdies["weapons"][0]["damage"] == "+2"


WAYS = {
    "semicolons": lambda rows: saved(rows, delimiter=";"),
    "tabs": lambda rows: saved(rows, delimiter="\t"),
    "excel's hint": lambda rows: "sep=;\n" + saved(rows, delimiter=";"),
    "every cell quoted": lambda rows: saved(rows, quoting=csv.QUOTE_ALL),
    "a title": lambda rows: saved([["Our party, spring"], [""] * 5, *rows]),
    "blank rows": lambda rows: saved([rows[0], [], rows[1], [""] * len(rows[0]), rows[2], []]),
    "blank columns": lambda rows: saved([["", *row, "", ""] for row in rows]),
    "the header again": lambda rows: saved([rows[0], rows[1], rows[0], rows[2]]),
    "a shouted header": lambda rows: saved([[title.upper() for title in rows[0]], *rows[1:]]),
    "padding": lambda rows: saved([[f" {cell}\xa0" for cell in row] for row in rows]),
    "columns reversed": lambda rows: saved([row[::-1] for row in rows]),
    "decimals": lambda rows: saved([[f"{cell},00" if cell.isdigit() else cell for cell in row] for row in rows]),
    "exponents": lambda rows: saved([[f"{int(c):.1E}" if c.isdigit() else c for c in row] for row in rows]),
    "small shades": lambda rows: saved(rows).replace("B4", "b4").replace("G4", "g 4"),
    "a guarded plus": lambda rows: saved(rows).replace("+2", "'+2"),
    "a row of dashes": lambda rows: saved([rows[0], ["", *"-" * 9], *rows[1:]]),
    "wide letters": lambda rows: saved(rows).replace("Medium", "\uff2dedium").replace("long", "\uff4cong"),
    "a row of totals": lambda rows: saved([*rows, ["Total", "", *["8"] * 8]]),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", ["crew.csv", "fighters.csv"])
def test_a_sheet_saved_another_way_reads_the_same(name, way):
    rows = list(csv.reader(io.StringIO(text(name))))
    assert typed(WAYS[way](rows)).combatants == imported(name).combatants


def test_a_weapon_may_be_written_as_the_book_prints_it():
    printed = '"Pistol (Ranged [Light]; Damage 6; Critical 3; Range [Medium]; Pierce 1), Spoon"'
    result = one_row("Weapons", printed)
    (ada,) = result.combatants
    assert [fields(weapon, "skill", "damage", "critical", "range", "qualities") for weapon in ada["weapons"]] == [
        ("ranged_light", 6, 3, "medium", ["Pierce 1"]),
        ("?", "?", "?", "?", "?"),
    ]
    assert warned(result, "Spoon", "no stats")


def test_wounds_is_the_threshold_unless_that_has_its_own_column():
    assert fields(one_row("Wounds", "12").combatants[0], "wound_threshold", "wounds") == (12, None)
    assert fields(one_row("WT,Wounds", "12,3").combatants[0], "wound_threshold", "wounds") == (12, 3)


def test_a_bad_row_is_named_and_the_others_are_kept():
    result = typed(f"{HEADER}\nAda,3,2,2,2,2,2\nBo,#REF!,2,2,2,2,2\nCy,3,2,2,2,2,2,9\n")
    assert [(sheet["name"], sheet["characteristics"]["brawn"]) for sheet in result.combatants] == [
        ("Ada", 3),
        ("Bo", "?"),
    ]
    assert warned(result, "Bo", "brawn", "'#REF!' is not a whole number", "asked for")
    assert warned(result, "Cy", "more cells than the header")


def test_one_bad_weapon_does_not_cost_the_combatant():
    result = one_row("Weapon,Skill,Damage,Crit,Range", "Club,Melee,lots,5,Engaged")
    assert fields(result.combatants[0]["weapons"][0], "damage", "critical") == ("?", 5)
    assert warned(result, "Club", "'lots'", "asked for")


def test_a_quote_left_open_is_refused_and_a_long_note_is_not():
    assert "Row 2 opens a quote" in refusal(typed, f'{HEADER}\n"Ada,3,2,2,2,2,2\nBo,3,2,2,2,2,2\n')
    note = "a, b, c, d, e, f, g, h\ni, j, k, l, m, n, o, p"
    assert one_row("Notes", f'"{note}"').combatants[0]["notes"] == note


def test_a_missing_column_is_named():
    assert "lacks these columns: presence" in refusal(typed, "Name,Brawn,Agility,Intellect,Cunning,Willpower\n")


def test_namesakes_get_ids_of_their_own_and_one_side_has_one_spelling():
    result = typed(f"{HEADER},Side\nGM,3,2,2,2,2,2,Crew\nAda,3,2,2,2,2,2,crew\nAda,3,2,2,2,2,2,CREW\n")
    assert [fields(sheet, "id", "side") for sheet in result.combatants] == [
        ("gm-2", "Crew"),
        ("ada", "Crew"),
        ("ada-2", "Crew"),
    ]
