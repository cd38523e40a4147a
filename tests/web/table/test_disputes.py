import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.live import tiltyard
from tests.web.kit import example


@pytest.fixture
def shot(club):
    """Vex has just fired. Gives the tokens, and the commit of the attack."""
    seats = club.create(example("alley"), seed=1)
    club.play([seats["gm"]], lambda view: any(owed["seat"] == "vex" for owed in view["waiting"].values()))
    [prompt] = club.state(seats["vex"])["prompts"]
    return seats, club.command(seats["vex"], prompt["choices"][0]["command"], prompt["id"])["seq"]


def challenge(vex, seq):
    vex.open_story()
    vex.tap(f"Why? Line {seq}", "Challenge")
    vex.fill("What is wrong?", "You forgot my aim.")
    vex.finish("Send to the GM")


def test_a_challenge_is_upheld_and_the_verdict_stays_on_its_line(club, shot):
    seats, seq = shot
    gm, vex = club.laptop(seats["gm"]), club.phone(seats["vex"])
    challenge(vex, seq)
    line = vex.page.locator(f".story .entry[data-seq='{seq}']")
    vex.sees("Challenged", line)
    gm.sees("Vex asks for a verdict")
    gm.sees("You forgot my aim.", gm.page.locator(".play"))
    gm.look("challenge-laptop")
    gm.tap("Uphold the result")
    gm.fill("Reason", "You never took aim.")
    gm.finish("Uphold the result")
    vex.reads("You never took aim.")
    vex.page.reload()
    vex.open_story()
    vex.sees("Result stands", line)
    vex.look("story-phone")
    vex.tap(f"Why? Line {seq}")
    vex.sees(re.compile("Challenged by Vex in .*the result stands"))
    vex.sees("The pool has")
    vex.look("why-phone")


def test_a_declaration_that_waits_for_real_dice_can_be_rewound_by_itself(club):
    seats = club.create(example("alley", typed_dice=True), seed=1)
    club.play([seats["gm"]], lambda view: any(owed["seat"] == "vex" for owed in view["waiting"].values()))
    club.command(seats["vex"], {"type": "set_orders", "orders": []})
    [turn] = club.state(seats["vex"])["prompts"]
    seq = club.command(seats["vex"], turn["choices"][0]["command"], turn["id"])["seq"]
    gm, vex = club.laptop(seats["gm"]), club.phone(seats["vex"])
    expect(vex.prompt("roll")).to_be_visible()
    gm.tap("Rulings", "Rewind", re.compile("Vex declares, and play waits for real dice"))
    gm.finish(f"Rewind to #{seq - 1}")
    expect(vex.prompt("turn")).to_be_visible()


def test_a_challenge_is_rewound_after_a_preview(club, shot):
    seats, seq = shot
    before = club.ask({"type": "join", "token": seats["vex"]}, {"type": "replay", "at": seq - 1})["result"]["view"]
    gm, vex = club.laptop(seats["gm"]), club.phone(seats["vex"])
    challenge(vex, seq)
    gm.tap("Rewind")
    expect(gm.top.get_by_label("What is undone").locator(f"[data-seq='{seq}']")).to_be_visible()
    gm.look("rewind-laptop")
    assert club.state(seats["vex"])["view"]["game"] != before["game"]
    gm.finish(f"Rewind to #{seq - 1}")
    for mark in ("Undone", "Rewound"):
        vex.sees(mark, vex.page.locator(f".story .entry[data-seq='{seq}']"))
    assert club.state(seats["vex"])["view"]["game"] == before["game"]


def test_a_rewind_whose_preview_play_has_overtaken_is_refused_until_the_gm_looks_again(club, shot):
    seats, seq = shot
    gm = club.laptop(seats["gm"])
    gm.tap(f"Why? Line {seq}", "Rewind to before")
    gm.sees("This is undone: 1 line")
    club.play([seats["vex"], seats["gm"]], lambda view: view["game"]["turn"]["combatant"] != "vex")
    gm.sees("Play has moved on since this preview.")
    gm.tap(f"Rewind to #{seq - 1}")
    gm.sees("Look at it again.")
    gm.tap("Look again")
    gm.sees(re.compile(r"This is undone: \d+ lines"))
    gm.finish(f"Rewind to #{seq - 1}")


def test_a_challenge_that_is_settled_with_no_ruling_does_not_say_corrected(club, shot):
    seats, seq = shot
    gm, vex = club.phone(seats["gm"]), club.phone(seats["vex"])
    challenge(vex, seq)
    gm.tap("Rule from here on")
    gm.look("correct-phone")
    gm.tap("Already put right")
    gm.finish("Already put right")
    vex.sees("Settled", vex.page.locator(f".story .entry[data-seq='{seq}']"))


def test_a_lines_link_holds_no_token_and_opens_that_moment(club, shot):
    seats, seq = shot
    vex, gm = club.laptop(seats["vex"]), club.phone(seats["gm"])
    vex.tap(f"Why? Line {seq}", "Copy link")
    vex.close_sheets()
    vex.field("Say something").press("ControlOrMeta+v")
    link = vex.field("Say something").input_value()
    assert link == f"{club.url}#e={club.state(seats['vex'])['view']['encounter']}&at={seq}&as=vex"

    vex.page.goto(link)
    expect(vex.page.locator(f".replay[data-seq='{seq}'][data-viewer=vex]")).to_be_visible()
    vex.sees("The pool has")
    vex.look("moment-laptop")
    gm.reach(seq)
    gm.page.goto(link)
    gm.sees("This is the moment as you saw it")
    gm.look("moment-phone")

    stranger = club.phone(link)
    stranger.fill("Your link", f"{club.url}#{seats['spectator']}")
    stranger.tap("Open")
    stranger.sees(f"Why? #{seq}")


def test_an_ending_by_misclick_is_taken_back(club, shot):
    seats, _ = shot
    gm, vex = club.laptop(seats["gm"]), club.phone(seats["vex"])
    gm.tap("Rulings", "End the encounter", "Crew")
    gm.finish("End the encounter")
    vex.sees("Victory: Vex")
    vex.look("ending-phone")
    gm.look("ending-laptop")
    gm.tap("Take the ending back")
    gm.finish("Take the ending back")
    vex.sees("Round 1 · Vex")


def test_erased_words_leave_every_screen_and_the_export_verifies(club, shot):
    seats, _ = shot
    said = club.command(seats["vex"], {"type": "say", "text": "My address is 12 Elm Row."})["seq"]
    gm, vex = club.laptop(seats["gm"]), club.laptop(seats["vex"])
    vex.reads("Elm Row")
    gm.tap(f"Why? Line {said}", "Erase the words")
    gm.finish("Erase")
    vex.reads("Vex: erased")
    vex.tap("Menu")
    log = vex.download("Export the log")
    assert "Elm Row" not in log.read_text()
    vex.tap("Check this fight")
    receipt = vex.top.locator("code.receipt").inner_text()
    assert tiltyard("verify", log, "--receipt", receipt).returncode == 0


def test_a_receipt_warns_when_the_past_has_changed(club, shot, tmp_path):
    seats, _ = shot
    store = club.server.words[club.server.words.index("--store") + 1]

    def copy(source, target):
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)

    copy(store, tmp_path / "backup.db")
    said = club.command(seats["gm"], {"type": "say", "text": "You find fifty gold."})["seq"]
    receipt = f"{said}:{club.state(seats['vex'])['head']}"
    stays, leaves = club.phone(seats["vex"]), club.phone(seats["vex"])
    for tab in (stays, leaves):
        tab.reads("fifty gold")
    leaves.page.goto("about:blank")

    club.server.kill()
    copy(tmp_path / "backup.db", store)
    club.server.start()
    club.command(seats["gm"], {"type": "say", "text": "You find nothing."})
    leaves.page.goto(f"{club.url}#{seats['vex']}")
    for tab in (stays, leaves):
        expect(tab.page.get_by_role("alert")).to_contain_text(re.compile(f"The past has changed.*{receipt}"))
        tab.reads("You find nothing.")
        expect(tab.page.locator(".story")).not_to_contain_text("fifty gold")
    stays.look("receipt-phone")
