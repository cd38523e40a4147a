"""The host's drafts outlast slips, second tabs and faults, and whatever names a combatant follows them."""

from playwright.sync_api import expect

from tests.live import ROOT
from tests.web.forms import Form
from tests.web.host.editing import as_file, draft_in, editor_of, game_in
from tests.web.kit import PHONE, Tab, example


def undone(gm, *taps):
    """Shows that the last tap changes the draft, and that Undo brings it back whole."""
    gm.tap(*taps[:-1])
    before = draft_in(gm)
    gm.tap(taps[-1])
    assert draft_in(gm) != before
    gm.tap("Undo")
    assert draft_in(gm) == before


def drafts(tab):
    return tab.page.locator("section:has(> h2:text-is('Drafts')) strong")


def test_two_tabs_share_their_drafts_and_a_created_one_leaves_the_list(club):
    first = editor_of(club, example("alley", name="Monday"))
    club.tabs.append(second := Tab(first.page.context))
    second.page.goto(first.page.url)
    expect(drafts(second)).to_have_text(["Monday"])
    second.upload(as_file(example("duel", name="Tuesday")))
    second.fill("Name of the encounter", "Wednesday")
    first.fill("Name of the encounter", "Thursday")
    first.tap("Close")
    expect(drafts(first)).to_have_text(["Thursday", "Wednesday"])

    first.tap("Discard Thursday")
    expect(drafts(first)).to_have_text(["Wednesday"])
    first.tap("Undo", "Wednesday", "Copy Bren")
    second.sees("Bren 2")
    second.page.reload()
    second.sees("Bren 2")

    first.tap("Create")
    first.sees("· GM")
    first.page.go_back()
    first.sees("On this server")
    expect(drafts(first)).to_have_text(["Thursday"])
    second.tap("Close")
    expect(drafts(second)).to_have_text(["Thursday"])


def test_whatever_wipes_a_part_of_a_chase_can_be_undone_and_references_follow(club):
    chase = example("chase", options={"aim": "published"})
    chase["combatants"][0] |= {"at": [2, 2], "held": ["Pistol"], "strain": 2, "wound_threshold": 14}
    gm = editor_of(club, chase)
    for button in ("Remove Vex", "Remove The coupe", "As published", gm.page.get_by_label("Play on a map")):
        undone(gm, button)

    undone(gm, "Vex", "Remove Pistol")
    undone(gm, "Remove Driving")
    before = game_in(gm)
    gm.tap("Minion", "Rival", "Character")
    assert game_in(gm) == before
    gm.tap("Minion")
    gm.look("undo-in-a-sheet")
    gm.tap("Undo")
    assert game_in(gm) == before
    gm.tap("Remove Pistol")
    gm.finish("Done")
    expect(gm.button("Undo")).to_have_count(0)

    gm.tap("Remove Vex", "Juno")
    gm.fill("Side", "runners")
    gm.tap("Done", "Sergeant Okoro")
    Form(gm).set("Hidden", True)
    gm.finish("Done")
    game = game_in(gm)
    assert (game["fleeing"], game["grid"]) == ("runners", True)
    assert [ride["vehicle"]["aboard"] for ride in game["rides"].values()] == [["juno"], ["officers"]]
    Form(gm).set("vehicle 2 > Aboard > Juno", True)
    assert [ride["vehicle"]["aboard"] for ride in game_in(gm)["rides"].values()] == [[], ["officers", "juno"]]


def test_a_fighter_s_form_loses_nothing_and_lists_only_the_armor_that_is_worn(club):
    duel = example("duel")
    places = ("head", "torso", "arms", "legs")
    duel["combatants"][0] |= {"armor": {"all": "Gambeson", **dict.fromkeys(places, "Light mail")}, "reflexes": "B6"}
    duel["combatants"][1] |= {"engages": ["aldo"], "weapons": ["Flail"], "name": "T’landa", "control": "gm"}
    gm = editor_of(club, duel)
    gm.sees("T’landa, Weapon 1: 'Flail' is no known weapon")
    gm.tap("Show me")
    assert "Undefined" not in Form(gm).fields()["Weapon 1 > Skill"]["options"]
    Form(gm).set("In hand", "Axe")
    gm.tap("Save to the library")
    gm.field("New skill").fill("Haggling")
    gm.close_sheets()

    gm.tap("Aldo")
    expect(gm.field("New skill")).to_have_value("")
    assert [Form(gm).value(f"Piece {n} > Covers").lower() for n in (1, 2, 3, 4)] == list(places)
    expect(gm.field("Covers")).to_have_count(4)
    for button in ("Remove Arming sword", "Remove piece 1", "Remove Sword", "Work them out again"):
        undone(gm, button)
    gm.field("New skill").fill("Ёлка")
    gm.fill("Side", "road")
    gm.sees("Elka")
    gm.finish("Done")
    game = game_in(gm)
    assert [list(each["skills"]) for each in game["profiles"].values()] == [["sword", "elka"], ["sword", "haggling"]]
    assert game["pairs"] == {}

    gm.tap("Library")
    gm.fill("Search", "t'landa")
    expect(gm.top.get_by_role("listitem")).to_have_count(1)


def test_a_file_that_was_saved_unfinished_opens_with_each_fault_marked_in_turn(club):
    gm = editor_of(club, example("alley"), size=PHONE)
    gm.tap("Vex")
    Form(gm).fill({"Name": "", "weapon 1 > Damage": "lots"})
    gm.close_sheets()
    Form(gm).fill({"Name of the encounter": "", "Medium, in squares": 2})
    saved = gm.download("Save as a file").read_text()
    gm.tap("Close")
    gm.upload(as_file(saved))

    def mend(told, label, value, opener="Show me"):
        expect(gm.top.get_by_role("alert")).to_contain_text(told)
        gm.look(f"fault-{label.split(',')[0].lower().replace(' ', '-')}-phone")
        gm.tap(opener)
        expect(gm.field(label)).to_be_focused()
        expect(gm.field(label)).to_be_in_viewport()
        expect(gm.field(label)).to_have_attribute("aria-invalid", "true")
        gm.fill(label, value)

    expect(gm.button("Create")).to_be_in_viewport(ratio=1)
    mend("Unnamed, Name: This cannot be empty.", "Name", "Vex", opener="Create")
    mend("Weapon 1, Damage: 'lots' is not", "Damage", "7")
    expect(gm.page.get_by_text("The library has not kept")).to_have_count(0)
    expect(gm.button("Done")).to_be_in_viewport(ratio=1)
    gm.finish("Done")
    mend("Name of the encounter: This cannot be empty.", "Name of the encounter", "Mended")
    mend("Medium, in squares: Short, medium and long", "Medium, in squares", "", opener="Simulate")
    gm.tap("Create")
    gm.sees("Round 1 · GM")


def test_an_import_over_a_party_member_s_edits_can_be_undone(club):
    seats = club.create(example("alley"))
    gm = club.laptop(seats["gm"])
    gm.tap("Menu", "Next encounter", gm.page.locator(".editor [data-combatant=vex] .menu-item"))
    gm.fill("Soak", 5)
    gm.finish("Done")
    vex = example("alley")["combatants"][0] | {"soak": 7}
    gm.upload(as_file({"rules": "structured", "combatants": [vex]}))
    gm.sees("Updated from the file: Vex.")
    gm.tap("Undo", "Vex")
    expect(gm.field("Soak")).to_have_value("5")


def test_a_refused_file_is_told_in_sight_below_a_long_list(club):
    for number in range(8):
        club.create(example("alley", name=f"Skirmish {number}"))
    gm = club.host(PHONE)
    gm.sees("Skirmish 7")
    log = next((ROOT / "tests/golden").rglob("*.jsonl")).read_text()
    gm.upload(as_file(log, "one.jsonl"), as_file(log, "two.jsonl"))
    expect(gm.page.get_by_role("alert")).to_contain_text("Open one log at a time")
    expect(gm.page.get_by_role("alert")).to_be_in_viewport(ratio=1)
