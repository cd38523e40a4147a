"""What is played is what the screen shows: drafts, refusals, and commands that wait for a connection."""

import json
import re

from playwright.sync_api import expect

from tests.web.kit import Tab, example
from tests.web.wheel.fight import act, duel, sealed, slots

SEND_AGAIN = "The GM allows it: send again"
# The page's next sockets ask the test's server for a path that it does not have.
CUT_OFF = """() => {
    window.isCutOff = true;
    window.WebSocket = class extends WebSocket { constructor(url) { super(isCutOff ? `${url}-gone` : url); } };
}"""


def rule(club, seats, **ruling):
    return club.command(seats["gm"], {"text": "So.", **ruling})["seq"]


def drafts_of(tab):
    kept = tab.page.evaluate("Object.entries(localStorage)")
    return [name for key, value in kept if key.startswith("tiltyard:drafts:") for name, *_ in json.loads(value)]


def change(tab, slot, action):
    tab.tap(tab.prompt("script").locator(".slot").nth(slot))
    act(tab, action)


def test_a_pool_that_shrinks_while_its_dice_are_asked_for_is_a_new_question(club):
    seats = club.create(duel(artha={}) | {"typed_dice": True}, seed=1)
    club.command(seats["aldo"], {"type": "set_orders", "orders": ["boost", "artha", "forfeit"]})
    rule(club, seats, type="improvise", combatant="aldo", ability="sword", obstacle=2)
    aldo = club.phone(seats["aldo"])
    dice = aldo.prompt("roll").get_by_role("group")
    expect(dice).to_have_count(4)
    aldo.tap(dice.first.get_by_role("button", name="6"))
    [asked] = drafts_of(aldo)
    rule(club, seats, type="add_modifier", combatant="aldo", name="Mud", dice=-2)
    aldo.sees("2 dice still to tap")
    aldo.page.reload()
    aldo.sees("2 dice still to tap")
    aldo.look("real-dice-phone")
    aldo.tap(dice.first.get_by_role("button", name="5"), dice.last.get_by_role("button", name="4"))
    aldo.page.reload()
    aldo.sees("Use these faces")
    [prompt] = club.state(seats["aldo"])["prompts"]
    assert prompt["id"] == asked
    # It is answered on another device, so only its going can drop the draft.
    club.command(seats["aldo"], {"type": "roll", "faces": [5, 4]}, asked)
    aldo.reach(rule(club, seats, type="end"))
    assert asked not in drafts_of(aldo)


def test_two_tabs_keep_each_other_s_drafts(club):
    aldo = club.laptop(club.create(example("duel"), seed=1)["aldo"])
    other = Tab(aldo.page.context)
    other.page.goto(aldo.page.url)
    other.sees("Script 4 actions")
    act(aldo, "Block", "Feint")
    other.fill("Say something", "Half a thought")
    aldo.page.reload()
    expect(aldo.field("Say something")).to_have_value("Half a thought")
    assert slots(aldo)[0] == ["Block", "Feint"]


def test_a_refusal_goes_when_its_draft_changes_and_stays_through_chat(club):
    seats = club.create(example("duel"), seed=1)
    aldo = club.laptop(seats["aldo"])
    act(aldo, "Strike", "Strike", "Strike", "Strike (barred)")
    aldo.tap("Script it anyway", "Lock the script", "Ask the GM to allow it")
    aldo.sees("The GM has been asked.")
    aldo.fill("Say something", "Please?")
    rule(club, seats, type="verdict", challenge=aldo.seq, verdict="allowed")
    expect(aldo.button(SEND_AGAIN)).to_be_visible()
    change(aldo, 0, "Block")
    expect(aldo.button(SEND_AGAIN)).to_have_count(0)
    aldo.tap("Lock the script")
    aldo.sees("Locked in")
    assert sealed(club, seats["aldo"], "aldo")[0] == ["block bren", "strike bren"]


def test_a_script_that_waits_for_the_connection_is_frozen_until_it_is_cancelled(club):
    seats = club.create(example("duel"), seed=1)
    aldo, bren = club.phone(seats["aldo"]), club.laptop(seats["bren"])
    for tab in (aldo, bren):
        act(tab, "Avoid", "Avoid", "Avoid", "Avoid")
    club.server.kill()
    for tab in (aldo, bren):
        expect(tab.page.locator(".turn.down")).to_be_visible()
        tab.tap("Lock the script")
        expect(tab.button("Cancel")).to_be_in_viewport(ratio=1)
    aldo.look("waiting-phone")
    bren.look("waiting-laptop")
    slot = bren.prompt("script").locator(".slot").first.bounding_box()
    bren.page.mouse.click(slot["x"] + 5, slot["y"] + 5)
    expect(bren.page.locator(".slot[aria-pressed=true]")).to_have_count(0)
    aldo.tap("Cancel")
    change(aldo, 0, "Block")
    club.server.start()
    bren.sees("Locked in")
    aldo.reach(bren.seq)
    aldo.sees("Lock the script")
    assert [prompt["kind"] for prompt in club.state(seats["aldo"])["prompts"]] == ["script"]
    assert slots(aldo)[0] == ["Block", "Avoid"]


def test_a_script_that_waits_for_the_connection_is_not_sent_once_a_ruling_has_changed_the_question(club):
    seats = club.create(example("duel"), seed=1)
    aldo = club.phone(seats["aldo"])
    act(aldo, "Avoid", "Avoid", "Avoid", "Avoid")
    aldo.page.evaluate(CUT_OFF)
    club.restart()
    expect(aldo.page.locator(".turn.down")).to_be_visible()
    aldo.tap("Lock the script")
    aldo.sees("This is sent when the connection is back.")
    rule(club, seats, type="adjust", combatant="aldo", stats={"perception": "B5", "agility": "B5", "speed": "B5"})
    aldo.page.evaluate("isCutOff = false")
    aldo.sees("your move was not sent")
    aldo.sees("Script 5 actions")
    assert [prompt["kind"] for prompt in club.state(seats["aldo"])["prompts"]] == ["script"]


def test_a_form_s_refusal_has_the_label_of_its_field_and_goes_when_that_is_mended(club):
    seats = club.create(example("duel"), seed=1)
    gm, aldo = club.laptop(seats["gm"]), club.phone(seats["aldo"])
    gm.tap("Rulings", "Change the sheet")
    gm.fill("New skill", "?!")
    gm.tap("Change the sheet")
    refusal = gm.top.locator(".notice.bad")
    expect(refusal).to_contain_text("New skill: '?!' is not written")
    gm.look("form-refusal-laptop")
    gm.fill("New skill", "Climbing")
    expect(refusal).to_have_count(0)
    gm.finish("Change the sheet")
    aldo.tap("Menu", "My sheet")
    aldo.fill("Will", "BAN")
    expect(aldo.top.locator(".notice.bad")).to_have_text(re.compile("^Will: 'BAN' is not written .* like 'B4'"))


def test_undo_of_a_ruling_shows_what_else_would_go_once_someone_has_played(club):
    seats = club.create(example("duel"), seed=1)
    rule(club, seats, type="add_modifier", combatant="aldo", name="Smoke", ob=1, lasting=True)
    gm = club.laptop(seats["gm"])
    gm.tap("Rulings", re.compile("Aldo$"), re.compile("^Lift"))
    gm.tap(gm.top.locator("button[type=submit]"))
    gm.sees("Smoke is lifted from Aldo.")
    lifted = club.state(seats["gm"])["seq"]
    [prompt] = club.state(seats["bren"])["prompts"]
    gm.reach(club.command(seats["bren"], prompt["default"], prompt["id"])["seq"])
    gm.tap("Undo")
    gm.sees(f"Rewind to #{lifted - 1}")
    gm.sees("This is undone: 2 lines")
