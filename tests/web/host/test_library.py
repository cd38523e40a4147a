"""The library holds patterns, follows the GM to any device, and keeps the group's house rules."""

import json

import pytest
from playwright.sync_api import expect

from tests.live import KEY
from tests.web.host.test_hosting import HEADER, begin, file, whole
from tests.web.kit import LAPTOP, PHONE, example

FOES = {
    "structured": f"{HEADER},Hat\nGuard,Rival,3,2,2,2,2,2,12,tall",
    "fight": "Name,Control,Will,Perception,Agility,Speed,Power,Forte,Hat\nGuard,gm,B4,B4,B4,B4,B4,B4,tall",
}
SAMPLES = {"structured": ("alley", "Trouble in the alley"), "fight": ("two-on-one", example("two-on-one")["name"])}
both_rule_sets = pytest.mark.parametrize("rules", ["fight", "structured"])


def sheets(club, gm):
    return {sheet["name"]: sheet for sheet in whole(club, gm)["combatants"]}


def reinforce_from_library(gm, *names):
    gm.tap("Rulings", "Add combatants", "Library", *(f"Add {name}" for name in names), "Close")
    gm.finish("Bring them in")


def stored(club, rules="structured"):
    return club.ask({"type": "library", "key": KEY, "rules": rules})["result"]


def test_the_melee_gets_five_more_guards_twice_and_pike_without_ysolde(club):
    gm = club.host()
    begin(gm, "Melee at the gatehouse", "fight")
    gm.tap("Library", "Add Pike", "Close", "Create")
    reinforce_from_library(gm, "Guard", "Guard", "Pike")
    joined = {name: sheet["side"] for name, sheet in list(sheets(club, gm).items())[6:]}
    assert joined == dict.fromkeys([*(f"Guard {n}" for n in range(1, 16)), "Pike", "Pike 2"], "watch")


def test_a_foe_who_was_on_a_map_joins_a_table_without_one(club):
    mapped = example("alley")
    mapped["combatants"][1] |= {"name": "Wardens", "at": [3, 4]}
    gm = club.laptop(club.create(example("alley"))["gm"])
    gm.tap("Rulings", "Add combatants")
    gm.upload(file("map.json", json.dumps(mapped)))
    gm.tap("Remove Vex 2", "Library", "Add Wardens", "Close")
    gm.finish("Bring them in")
    assert list(sheets(club, gm)) == ["Vex", "Street toughs", "Wardens", "Wardens 2"]


@both_rule_sets
def test_an_import_that_is_edited_and_wounded_comes_again_as_imported_on_a_second_laptop(club, rules):
    first = club.host()
    begin(first, SAMPLES[rules][1], rules)
    first.upload(file("foes.csv", FOES[rules]))
    first.tap("Guard")
    first.top.get_by_text("Wounds, pairing and notes" if rules == "fight" else "Talents, gear and abilities").click()
    first.fill("Notes", "Drunk tonight.")
    first.finish("Done")
    first.tap("Create")
    wound = {"wounds": ["light"]} if rules == "fight" else {"value": "wounds", "to": 4}
    club.command(first.token, {"type": "adjust", "combatant": "guard", **wound, "text": "Ouch."})

    second = club.laptop(first.token)
    second.tap("Rulings", "Add combatants", "Library")
    second.sees("1 warning")
    second.look(f"library-{rules}-laptop")
    second.tap("Add Guard", "Close")
    second.sees("Hat")
    second.finish("Bring them in")
    made = sheets(club, second)
    assert (made["Guard"]["notes"], bool(made["Guard"]["wounds"])) == ("Drunk tonight.", True)
    assert not {"notes", "wounds"} & set(made["Guard 2"])


@both_rule_sets
def test_foes_join_the_opposition_past_an_ally_and_a_side_is_typed_as_it_is_printed(club, rules):
    encounter = example(SAMPLES[rules][0])
    hero, *foes = encounter["combatants"]
    foes = [foe | {"side": "city_watch"} for foe in foes]
    ally = hero | {"id": "ally", "name": "Ally", "control": "gm"}
    gm = club.laptop(club.create(encounter | {"combatants": [hero, *foes, ally]})["gm"])
    gm.tap("Rulings", "Add combatants")
    gm.upload(file("foes.csv", f"{FOES[rules]}\n{FOES[rules].splitlines()[1]}"))
    gm.sees("Guard 2")
    gm.tap("Add opposition")
    gm.fill("Side", "City watch")
    gm.tap("Done")
    gm.finish("Bring them in")
    made = sheets(club, gm)
    assert [made[name]["side"] for name in ("Guard", "Guard 2", "Foe")] == ["city_watch"] * 3


@both_rule_sets
def test_a_character_keeps_his_id_through_remove_a_reload_undo_and_a_new_name(club, rules):
    encounter = example(SAMPLES[rules][0])
    tom = encounter["combatants"][0] | {"id": "old_tom", "name": "Old Tom"}
    gm = club.host()
    gm.upload(file("tom.json", json.dumps(encounter | {"combatants": [*encounter["combatants"], tom]})))
    gm.tap("Remove Old Tom", "Add a character")
    gm.top.get_by_label("Name", exact=True).first.fill("old_tom")
    gm.finish("Done")
    gm.page.reload()
    gm.tap("Put back", "Old Tom")
    gm.top.get_by_label("Name", exact=True).first.fill("Sir Thomas")
    gm.finish("Done")
    gm.tap("Create")
    made = sheets(club, gm)
    assert (made["Sir Thomas"]["id"], made["old_tom"]["id"]) == ("old_tom", "old_tom-2")


@both_rule_sets
def test_a_character_who_sits_out_comes_back_as_she_stands_and_no_newcomer_takes_her_id(club, rules):
    encounter = example(SAMPLES[rules][0])
    wounds = ["light"] if rules == "fight" else 4
    kit = encounter["combatants"][0] | {"id": "kit", "name": "Kit", "wounds": wounds}
    seats = club.create(encounter | {"combatants": [*encounter["combatants"], kit]})
    club.command(seats["gm"], {"type": "end", "text": "Dusk."})
    club.ask({"type": "join", "token": seats["gm"]}, {"type": "next", "encounter": encounter, "party": False})
    gm, player = club.phone(seats["gm"]), club.phone(seats["kit"])
    gm.tap("Rulings", "Add combatants", "Add a character")
    gm.top.get_by_label("Name", exact=True).first.fill("Kit")
    gm.tap("Done")
    expect(gm.button("Bring them in")).to_be_in_viewport(ratio=1)
    gm.look(f"sitting-out-{rules}-phone")
    gm.tap("Bring back Kit")
    gm.sees("Back in Kit's seat")
    gm.finish("Bring them in")
    made = sheets(club, gm)
    assert (made["Kit"]["id"], made["Kit"]["wounds"]) == ("kit", wounds)
    assert (made["Kit 2"]["id"], "wounds" in made["Kit 2"]) == ("kit-2", False)
    player.reads("Kit 2")
    assert club.state(seats["kit"])["view"]["control"]["kit"] == "kit"


def test_a_drafted_newcomer_joins_though_another_device_has_used_its_id(club):
    seats = club.create(example("alley"))
    gm = club.laptop(seats["gm"])
    gm.tap("Rulings", "Add combatants", "Add opposition", "Done")
    sheet = example("alley")["combatants"][1] | {"id": "foe", "name": "Foe"}
    club.command(seats["gm"], {"type": "add_combatant", "sheet": sheet, "text": "From the phone."})
    gm.finish("Bring them in")
    assert list(sheets(club, gm))[2:] == ["Foe", "Foe 2"]


def test_an_item_is_saved_removed_put_back_and_the_library_emptied(club):
    gm = club.host(PHONE)
    begin(gm)
    gm.upload(file("foes.csv", FOES["structured"]))
    gm.tap("Guard")
    gm.top.get_by_label("Name", exact=True).first.fill("Veteran")
    gm.tap("Save to the library")
    gm.sees("Veteran is saved to the library.")
    gm.tap("Done", "Library", "Remove Guard from the library")
    gm.sees("Guard is removed from the library.")
    gm.look("library-phone")
    assert [item["name"] for item in stored(club)["items"]] == ["Veteran"]
    gm.tap("Undo")
    gm.sees("1 warning")
    assert [item["name"] for item in stored(club)["items"]] == ["Guard", "Veteran"]
    gm.tap("Empty the library", "Empty it")
    expect(gm.page.get_by_role("button", name="Add Guard")).to_have_count(0)
    assert stored(club)["items"] == []


def with_old_library(club, items):
    kept = [{"name": "tiltyard:library:structured", "value": json.dumps(items)}]
    origins = [{"origin": club.url.rstrip("/"), "localStorage": kept}]
    return club.host(storage_state={"cookies": [], "origins": origins})


def old_items(count):
    toughs = example("alley")["combatants"][1]
    return [{"sheet": toughs | {"name": f"Thug no{n}"}, "warnings": [f"Thug no{n}: No hat."]} for n in range(count)]


def test_a_browser_s_full_library_moves_in_whole_and_only_once(club):
    items = old_items(2500)
    gm = with_old_library(club, items)
    begin(gm, "Trouble in the alley")
    moved = []
    while len(moved) < len(items):
        page = club.ask({"type": "library", "key": KEY, "rules": "structured", "after": len(moved)})["result"]
        assert page["total"] == len(items)
        moved += [{"sheet": item["sheet"], "warnings": item["warnings"]} for item in page["items"]]
    assert moved == items
    gm.tap("Library", "Remove Thug no0 from the library")
    gm.sees("Thug no0 is removed")
    gm.page.reload()
    gm.tap("Create", "Rulings", "Add combatants", "Library")
    # Vex and the toughs have been played.
    gm.sees("The first 40 of 2501")
    gm.fill("Search", "thug no0")
    gm.sees("0 of 2501")


def test_a_browser_s_library_that_finds_no_room_is_still_there_and_moves_in_later(club):
    crowd = [{"sheet": {"name": f"Extra {n}"}} for n in range(5000)]
    club.ask({"type": "library_keep", "key": KEY, "rules": "structured", "items": crowd})
    gm = with_old_library(club, old_items(2))
    begin(gm)
    gm.tap("Library")
    gm.sees("2 combatants here could not be saved on the server. A library holds 5,000")
    gm.look("library-full-laptop")
    gm.tap("Add Thug no1", "Empty the library", "Empty it")
    gm.sees("Search")
    gm.page.reload()
    gm.sees("Thug no1")
    assert [item["name"] for item in stored(club)["items"]] == ["Thug no0", "Thug no1"]


@pytest.mark.parametrize(
    ("rules", "size", "switch", "option"),
    [("fight", LAPTOP, "Forfeits", "forfeits"), ("structured", PHONE, "Strain buys more actions", "extra_actions")],
)
def test_house_rules_are_named_start_the_next_new_encounter_and_can_be_switched(club, rules, size, switch, option):
    def is_off(gm):
        return whole(club, gm).get("options", {}).get(option) is False

    gm = club.host(size)
    begin(gm, SAMPLES[rules][1], rules)
    if rules == "structured":
        gm.top.get_by_text("Each rule").click()
    gm.top.get_by_label(switch).uncheck()
    gm.tap("Name these rules")
    gm.fill("Name", "Thursdays")
    gm.look(f"name-rules-{rules}")
    gm.finish("Save")
    gm.tap("Create")
    assert is_off(gm)

    other = club.host(size)
    begin(other, SAMPLES[rules][1], rules)
    other.sees("This starts with the house rules that you last used: Thursdays.")
    other.look(f"last-rules-{rules}")
    other.field("Play by").scroll_into_view_if_needed()
    other.look(f"play-by-{rules}")
    other.tap("Create")
    assert is_off(other)

    for name, expected in (("The standard rules", False), ("Thursdays", True)):
        before = club.state(other.token)["view"]["encounter"]
        club.command(other.token, {"type": "end", "text": "Dusk."})
        other.tap("Next encounter")
        other.choose("Play by", name)
        other.tap("Lead them on")
        expect(other.page.locator(".editor")).to_have_count(0)
        assert club.state(other.token)["view"]["encounter"] != before
        assert is_off(other) == expected
