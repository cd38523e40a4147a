import json
import re

import pytest
from playwright.sync_api import expect

from tests.live import KEY, ROOT, tiltyard
from tests.web.kit import LAPTOP, PHONE, example

FILES = ROOT / "tests/files/samples"
HEADER = "Name,Type,Brawn,Agility,Intellect,Cunning,Willpower,Presence,Wound Threshold"


def begin(tab, choice="Your own", rules="structured"):
    tab.tap(choice, within=tab.page.locator(f".rule-set[data-rules={rules}]"))


def whole(club, tab):
    """The encounter file that the GM's table was made from, as it stands."""
    return club.ask({"type": "join", "token": tab.token}, {"type": "party", "whole": True})["result"]


def file(name, text, encoding="utf-8"):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode(encoding)}


@pytest.mark.parametrize("rules", ["fight", "structured"])
def test_an_encounter_is_typed_into_forms_and_a_guard_is_copied(club, rules):
    gm = club.host()
    begin(gm, rules=rules)
    gm.fill("Name of the encounter", "At the gate")
    for button, name in (("Add a character", "Éowyn"), ("Add opposition", "Guard")):
        gm.tap(button)
        gm.top.get_by_label("Name", exact=True).first.fill(name)
        gm.look(f"sheet-{rules}-laptop")
        gm.finish("Done")
    gm.tap(*["Copy Guard"] * 5, "Remove Guard 3", "Undo", "Remove Guard 6")
    gm.page.reload()
    gm.sees("Guard 5")
    gm.look(f"editor-{rules}-laptop")
    gm.tap("Create")

    view = club.state(gm.token)["view"]
    guards = {f"guard-{number}": f"Guard {number}" for number in (2, 3, 4, 5)}
    assert (view["name"], view["rules"], view["status"]) == ("At the gate", rules, "playing")
    assert view["names"] == {"eowyn": "Éowyn", "guard": "Guard", **guards}
    assert set(view["seats"]) == {"gm", "eowyn"}


def test_a_copy_of_a_numbered_group_takes_none_of_its_ids(club):
    gm = club.host()
    begin(gm, "Melee at the gatehouse", "fight")
    gm.tap("Copy Guard", "Create")
    assert sum(name.startswith("Guard") for name in club.state(gm.token)["view"]["names"].values()) == 10


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_sample_is_weighed_by_simulation(club, size, request):
    gm, name = club.host(size, color_scheme="dark"), request.node.callspec.id
    gm.sees("Start an encounter")
    gm.look(f"home-{name}")
    begin(gm, "Trouble in the alley")
    gm.look(f"editor-{name}")
    gm.tap("Simulate")
    gm.sees("Bots are not players")
    gm.look(f"simulate-{name}")
    summary = next(json.loads(frame)["result"] for frame in gm.frames if '"caveat"' in frame)
    assert summary["fights"] == 100
    for side in summary["sides"]:
        expect(gm.top.locator(".chance").filter(has_text=f"{side['side']} wins").locator("b")).to_have_text(
            f"{side['wins']['count']}%"
        )


def test_a_draft_that_is_refused_says_why_and_is_kept(club):
    gm = club.host()
    begin(gm, "Trouble in the alley")
    gm.tap("Close")
    gm.sees("Start an encounter")
    expect(gm.page.get_by_text("Drafts")).to_have_count(0)

    begin(gm, "Trouble in the alley")
    gm.fill("Name of the encounter", "Second thoughts")
    gm.tap("Vex")
    gm.fill("Side", "")
    gm.close_sheets()
    gm.tap("Create")
    expect(gm.field("Side")).to_be_focused()
    expect(gm.top.get_by_role("alert")).to_contain_text("Side: This cannot be empty.")
    gm.close_sheets()
    gm.tap("Close", "Second thoughts", "Vex")
    gm.fill("Side", "crew")
    gm.finish("Done")
    gm.tap("Create")
    gm.sees("Round 1 · GM")


def test_a_dropped_encounter_file_keeps_its_scene_and_saves_as_one_that_plays(club):
    gm = club.host()
    gm.sees("Open a file")
    saved_by_notepad = (ROOT / "examples/chase.toml").read_text().replace("\n", "\r\n").encode("utf-16")
    dropped = gm.page.evaluate_handle(
        """(bytes) => {
            const dropped = new DataTransfer();
            dropped.items.add(new File([Uint8Array.from(bytes)], "chase.txt"));
            return dropped;
        }""",
        list(saved_by_notepad),
    )
    gm.page.locator("h1").dispatch_event("drop", {"dataTransfer": dropped})
    expect(gm.field("Name of the encounter")).to_have_value("The getaway")
    saved = gm.download("Save as a file")
    assert tiltyard("new", saved, "--server", club.server.url).returncode == 0
    gm.tap("Create")
    made = whole(club, gm)
    assert (made["kind"], made["fleeing"]) == ("driving", "crew")
    assert [vehicle["name"] for vehicle in made["vehicles"]] == ["The coupe", "The cruiser"]


def test_an_import_shows_every_warning(club):
    expected = json.loads(tiltyard("import", FILES / "oggdude.xml", "--json").stdout)
    assert expected["warnings"]
    gm = club.host(PHONE)
    gm.upload(FILES / "oggdude.xml")
    gm.sees(f"{len(expected['warnings'])} warning")
    expect(gm.page.locator(".warnings li")).to_have_text(expected["warnings"])
    gm.page.locator(".warnings").first.scroll_into_view_if_needed()
    gm.look("import-phone")
    gm.tap("Leave out SNUB", "Leave out BOOTKNIFE", "Create")
    assert list(club.state(gm.token)["view"]["names"].values()) == [expected["combatants"][0]["name"]]


def test_a_file_that_cannot_be_used_is_refused_with_the_reason(club):
    gm = club.host()
    gm.upload(file("notes.txt", "Buy more dice."))
    expect(gm.page.get_by_role("alert")).to_contain_text(re.compile("notes.txt: .*It reads: .*OggDude"))
    gm.upload(file("huge.csv", "x" * 3 * 2**20))
    expect(gm.page.get_by_role("alert")).to_contain_text("2.9 MiB")
    begin(gm, "Trouble in the alley")
    gm.upload(FILES / "fighters.csv")
    expect(gm.page.get_by_role("alert")).to_contain_text("another rule set")
    expect(gm.page.locator("[data-combatant]")).to_have_count(2)


def test_an_imported_list_is_searched_for_opposition_before_and_during_play(club):
    rows = [f"Thug no{number},Rival,3,2,2,2,2,2,12" for number in range(60)]
    rows.append("Légion captain,Nemesis,4,3,2,2,3,3,18")
    gm = club.host()
    begin(gm, "Trouble in the alley")
    gm.upload(file("foes.csv", "\n".join([HEADER, *rows]), "cp1252"))
    gm.sees("The first 40 of")
    gm.look("library-laptop")
    gm.fill("Search", "CAPTAIN legion")
    expect(gm.top.get_by_role("listitem")).to_have_count(1)
    gm.tap("Add Légion captain")
    gm.close_sheets()
    gm.tap("Create")
    gm.sees("Round 1 · GM")

    gm.page.reload()
    gm.tap("Rulings", "Add combatants", "Library")
    gm.fill("Search", "no59")
    gm.tap("Add Thug no59", "Add Thug no59", "Close")
    gm.look("reinforce-laptop")
    gm.finish("Bring them in")
    foes = {each["name"]: (each["side"], each["wound_threshold"]) for each in whole(club, gm)["combatants"][2:]}
    assert foes == {"Légion captain": ("gang", 18), "Thug no59": ("gang", 12), "Thug no59 2": ("gang", 12)}


def test_a_latecomer_watches_and_then_takes_a_new_seat(club):
    seats = club.create(example("alley"))
    gm, late = club.laptop(seats["gm"]), club.phone(seats["spectator"])
    late.sees("Round 1 · Spectator")
    gm.tap("Rulings", "Add combatants", "Add a character")
    gm.top.get_by_label("Name", exact=True).first.fill("Kit")
    gm.tap("Done")
    gm.finish("Bring them in")
    late.page.goto(f"{club.url}#{seats['invitation']}")
    late.tap("Kit")
    late.sees("Round 1 · Kit")


def test_the_host_opens_finds_and_deletes_encounters(club):
    made = [club.create(example("alley", name=f"Skirmish {number}")) for number in range(7)]
    host = club.host()
    host.fill("Find an encounter", "skirmish 0")
    host.look("listing-laptop")
    host.tap("Skirmish 0", "Take the GM's seat")
    assert host.token != made[0]["gm"]
    host.tap("Menu", "Your encounters", "Skirmish 0")
    host.sees("Round 1 · GM")

    vex = club.phone(made[0]["vex"])
    vex.sees("Round 1")
    host.tap("Menu", "Your encounters", "Delete Skirmish 0")
    host.finish("Delete it")
    host.sees("No encounter has that name.")
    vex.sees("This link no longer works")
    left = {each["name"] for each in club.ask({"type": "list", "key": KEY})["result"]["encounters"]}
    assert {name for name in left if "Skirmish" in name} == {f"Skirmish {number}" for number in range(1, 7)}


def test_a_wrong_host_key_shows_nothing(club):
    club.create(example("alley"))
    stranger = club.phone("host=not-the-key")
    stranger.sees("This is not the host's link")
    assert "alley" not in "".join(stranger.frames)
