import pytest

from tests.files.reading import fields, figures, imported, typed, warned

FIGHTER, HOB = "Name,Will,Perception,Agility,Speed,Power,Forte", "Hob,B3,B3,B4,B4,B4,B4"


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
