"""What an imported file does not say is asked beside its combatant, who cannot play until it is answered."""

import json

import pytest
from playwright.sync_api import expect

from tests.web.host.test_hosting import FILES, begin, file, whole
from tests.web.kit import LAPTOP, PHONE, example

HEADER = "Name,Side,Type,Brawn,Agility,Intellect,Cunning,Willpower,Presence,WT"
SIZES = pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])


def sheets(club, gm):
    return {each["name"]: each for each in whole(club, gm)["combatants"]}


@SIZES
def test_a_groups_size_a_weapon_and_a_lost_plus_are_asked_for(club, size, request):
    gm = club.host(size)
    wardens = json.dumps(json.loads((FILES / "adversaries.json").read_text("utf-8"))[:1])
    ada = f"{HEADER},Weapon,Skill,Damage,Crit,Range\nAda,crew,PC,2,2,2,2,2,2,12,Sword,Melee,3,2,Engaged"
    gm.upload(file("party.csv", ada), file("foes.json", wardens))
    gm.sees("First answer what is asked about Ada, Dock wardens.")
    expect(gm.button("Create")).to_be_disabled()
    gm.page.reload()
    gm.sees("Does Sword add Brawn to its damage of 3?")
    gm.look(f"questions-{request.node.callspec.id}")
    gm.tap("Brawn + 3")
    gm.fill("How many minions are in the group?", 4)
    gm.tap("Answer for Dock wardens")
    gm.choose("Which skill does Service pistol use?", "Ranged Light")
    gm.fill("What is the damage of Service pistol?", 6)
    gm.fill("What is the critical rating of Service pistol?", 3)
    gm.choose("What is the range of Service pistol?", "Medium")
    gm.fill("Which qualities has Service pistol?", "Pierce 1")
    gm.look(f"weapon-questions-{request.node.callspec.id}")
    gm.tap("Answer for Service pistol", "Create")
    made = sheets(club, gm)
    pistol = made["Dock wardens"]["weapons"][0]
    assert (made["Ada"]["weapons"][0]["damage"], made["Dock wardens"]["count"]) == ("+3", 4)
    assert [pistol[part] for part in ("skill", "damage", "critical", "range", "qualities")] == [
        *("ranged_light", 6, 3, "medium"),
        ["Pierce 1"],
    ]


@SIZES
def test_a_fighters_weapon_and_gray_tolerances_are_asked_for(club, size, request):
    orm = json.loads((FILES / "foundry-wheel.json").read_text("utf-8"))
    orm["system"] |= {stat: {"shade": "G", "exp": 4} for stat in ("power", "forte")}
    gm = club.host(size)
    gm.upload(file("maud.json", (FILES / "charred.json").read_text("utf-8")), file("orm.json", json.dumps(orm)))
    gm.choose("Which weapon do they carry?", "Axe")
    gm.look(f"fight-questions-{request.node.callspec.id}")
    gm.tap("Answer for Maud", "B3", "B5", "G7", "G8", "G9")
    gm.fill("What is their Steel?", "5")
    gm.tap("Answer for Sergeant Orm", "Create")
    made = sheets(club, gm)
    assert (made["Maud"]["weapons"][0]["name"], made["Sergeant Orm"]["steel"]) == ("Axe", "B5")
    assert made["Sergeant Orm"]["tolerances"] == ["B3", "B5", "G7", "G8", "G9", "G10"]


def test_reinforcements_from_the_library_are_asked_about_in_mid_fight(club):
    gm = club.laptop(club.create(example("alley"))["gm"])
    gm.tap("Rulings", "Add combatants")
    rows = [f"Squad no{number},raiders,Minion,2,2,2,2,2,2,5" for number in range(9)]
    gm.upload(file("squads.csv", "\n".join([HEADER, *rows])))
    gm.tap("Add Squad no1")
    gm.fill("How many minions are in the group?", 3)
    gm.look("library-question-laptop")
    gm.tap("Answer for Squad no1", "Add Squad no2")
    gm.sees("How many minions")
    gm.tap("Close")
    gm.sees("Empty the library")
    gm.tap("Close")
    expect(gm.button("Bring them in")).to_be_disabled()
    gm.fill("How many minions are in the group?", 5)
    gm.look("reinforce-question-laptop")
    gm.tap("Answer for Squad no2")
    gm.finish("Bring them in")
    made = sheets(club, gm)
    assert [(made[name]["count"], made[name]["side"]) for name in ("Squad no1", "Squad no2")] == [
        (3, "raiders"),
        (5, "raiders"),
    ]


def test_stated_sides_hold_beside_a_row_and_a_file_that_have_none(club):
    rows = ["Ada,,PC", "Bo,crew,PC", "Cy,gang,Rival", "Di,police,Rival"]
    sided = "\n".join([HEADER, *(f"{row},2,2,2,2,2,2,12" for row in rows)])
    gm = club.host()
    begin(gm)
    gm.upload(file("cast.csv", sided), file("more.csv", HEADER.replace("Side,", "") + "\nEd,PC,2,2,2,2,2,2,12"))
    gm.tap("Create")
    sides = {name: each["side"] for name, each in sheets(club, gm).items()}
    assert sides == {"Ada": "crew", "Bo": "crew", "Cy": "gang", "Di": "police", "Ed": "crew"}


def test_a_group_that_the_first_release_shelved_as_one_unarmed_minion_is_asked_about(club):
    toughs = {key: value for key, value in example("alley")["combatants"][1].items() if key not in ("count", "weapons")}
    warnings = [
        "Wardens: The weapon Pistol has no stats in the file, and is only listed as gear. Give weapons.json beside it.",
        "Wardens: The file gives no size for the group, so it is one minion. Set `count`.",
    ]
    shelved = json.dumps([{"sheet": toughs | {"name": "Wardens"}, "warnings": warnings}])
    gm = club.host()
    gm.page.evaluate("(shelved) => localStorage.setItem('tiltyard:library:structured', shelved)", shelved)
    begin(gm)
    gm.tap("Library", "Add Wardens")
    gm.sees("How many minions are in the group?")
    gm.sees("What is the damage of Pistol?")


def test_a_stored_sheets_weapon_is_left_out_and_the_next_one_is_still_asked_about(club):
    sword = {"name": "Sword", "skill": "melee", "damage": "+3", "critical": "?", "range": "engaged"}
    bow = {"name": "Bow", "skill": "ranged", "damage": 7, "critical": 3, "range": "?"}
    sheet = example("alley")["combatants"][0] | {"name": "Ada", "weapons": [sword, bow], "held": ["Sword"]}
    gm = club.host()
    shelved = json.dumps([{"sheet": sheet, "warnings": []}])
    gm.page.evaluate("(shelved) => localStorage.setItem('tiltyard:library:structured', shelved)", shelved)
    begin(gm)
    gm.tap("Library")
    gm.sees("Will ask")
    gm.tap("Add Ada")
    gm.sees("What is the critical rating of Sword?")
    gm.tap("Leave out Sword")
    gm.choose("What is the range of Bow?", "Long")
    gm.tap("Answer for Bow")
    expect(gm.page.get_by_role("dialog", name="Ada")).to_have_count(0)
    gm.close_sheets()
    gm.tap("Create")
    assert [(each["name"], each["range"]) for each in sheets(club, gm)["Ada"]["weapons"]] == [("Bow", "long")]


def test_a_guessed_code_page_is_shown_for_an_encounter_file(club):
    gm = club.host()
    gm.upload(file("alley.json", json.dumps(example("alley", name="Драка ночью"), ensure_ascii=False), "cp1251"))
    expect(gm.field("Name of the encounter")).to_have_value("Драка ночью")
    gm.sees("read as Windows-1251")
