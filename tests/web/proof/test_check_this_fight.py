"""The sheet "Check this fight", at a table on plain http."""

import json
import re

from playwright.sync_api import expect

from tests.audit.forging import Forgery
from tests.web.kit import example
from tests.web.proof.kit import VERIFIER, Verifier


def verdict_is(tab, verdict):
    expect(tab.top.locator("[data-verdict]")).to_have_attribute("data-verdict", verdict)


def exported(club, token):
    page = club.ask({"type": "join", "token": token, "recent": 0}, {"type": "export"})["result"]
    return Forgery("\n".join([json.dumps(page["header"]), *page["lines"]]))


def through_a_lying_host(club, token, lie):
    """A phone that gets each frame only once `lie(frame, sent)` has changed it. `sent` is what the phone has asked."""
    tab, sent = club.phone("about:blank"), []

    def relay(socket):
        server = socket.connect_to_server()

        def down(text):
            lie(frame := json.loads(text), sent)
            socket.send(json.dumps(frame))

        def up(text):
            sent.append(json.loads(text))
            server.send(text)

        server.on_message(down)
        socket.on_message(up)

    tab.page.route_web_socket(re.compile("/ws"), relay)
    tab.page.goto(f"{club.url}#{token}")
    return tab


def test_a_player_checks_the_dice_mid_fight_on_a_phone(club):
    seats = club.create(example("duel"))
    aldo, fetched = club.phone("about:blank"), []
    aldo.page.on("request", lambda request: fetched.append(request.url))
    aldo.page.goto(f"{club.url}#{seats['aldo']}")
    aldo.reach(2)
    club.command(
        seats["gm"], {"type": "improvise", "combatant": "aldo", "ability": "speed", "obstacle": 1, "text": "Mud."}
    )
    aldo.tap("Menu")
    assert [url for url in fetched if "/proof/" in url] == []
    assert aldo.page.evaluate("isSecureContext") is False

    aldo.tap("Check this fight")
    verdict_is(aldo, "sealed")
    aldo.sees("It matches your receipt")
    aldo.sees("cannot be checked until the seed is revealed")
    aldo.sees("the page came from the host")
    aldo.look("check-sealed-phone")
    aldo.tap("Reveal the seed so far")
    verdict_is(aldo, "ok")
    events = [event for commit in exported(club, seats["aldo"]).commits for event in commit["events"]]
    rolled = sum(len(event["faces"]) for event in events if event["type"] == "DiceRolled")
    aldo.sees(f"All {rolled} public dice follow from a seed")

    said = club.command(seats["gm"], {"type": "say", "text": "Play on."})["seq"]
    aldo.tap("Check again")
    aldo.sees(f"The record is unbroken: {said} commits")


def test_the_ending_s_card_checks_the_public_dice_and_offers_a_check_without_the_host(club, browser, tmp_path):
    seats = club.create(example("alley"))
    club.command(seats["gm"], {"type": "note", "text": "The toughs have friends."})
    club.play([seats["gm"], seats["vex"]], until=lambda view: view["ending"])
    vex, watcher = club.phone(seats["vex"]), club.laptop(seats["spectator"])
    vex.sees("Check this fight")
    vex.look("ending-phone")
    for tab, size in ((vex, "phone"), (watcher, "laptop")):
        tab.tap("Check this fight")
        verdict_is(tab, "sealed")
        tab.sees("The record and the public dice hold. Anything that the GM hid is still sealed.")
        tab.tap(tab.top.get_by_text("What this does not check"))
        tab.sees("tiltyard verify")
        tab.look(f"check-ended-{size}")

    club.command(seats["gm"], {"type": "open"})
    vex.tap("Check again")
    verdict_is(vex, "ok")
    log, saved = vex.download("Save the log"), tmp_path / "saved.html"
    saved.write_bytes(vex.download(vex.top.get_by_role("link", name="Save the verifier")).read_bytes())
    assert saved.read_bytes() == VERIFIER.read_bytes()
    vex.look("check-distrust-phone")
    offline = Verifier(browser, file=saved)
    offline.fill("Your receipt (optional)", vex.top.locator("code.receipt").inner_text())
    offline.upload(log)
    verdict_is(offline, "ok")
    offline.sees("It matches your receipt")
    offline.page.context.close()


def test_a_receipt_from_an_earlier_visit_is_checked_whatever_the_host_says_of_it(club):
    seats = club.create(example("duel"))
    encounter = club.state(seats["gm"])["view"]["encounter"]
    receipt = {"seq": 1, "head": "f" * 64}

    def vouch(frame, sent):
        if "head" in (frame.get("result") or {}):
            frame["result"]["head"] = receipt["head"]

    aldo = through_a_lying_host(club, seats["aldo"], vouch)
    aldo.reach(2)
    aldo.page.goto(club.url)
    aldo.sees("Your link")
    aldo.page.evaluate(
        "(kept) => localStorage.setItem(...kept)", [f"tiltyard:receipt:{encounter}", json.dumps(receipt)]
    )
    aldo.page.goto(f"{club.url}#{seats['aldo']}")
    aldo.tap("Menu", "Check this fight")
    verdict_is(aldo, "failed")
    aldo.sees("Commit 1 is not the one in the receipt")
    expect(aldo.top.locator("code.receipt")).to_have_text(f"1:{receipt['head']}")
    aldo.look("check-failed-phone")


def test_an_opening_between_two_pages_of_the_export_is_no_false_alarm(club):
    seats = club.create(example("duel"))
    club.command(seats["gm"], {"type": "note", "text": "Sealed at first."})
    club.command(seats["gm"], {"type": "end", "text": "Enough."})
    opened = []

    def a_line_at_a_time(frame, sent):
        if "lines" in (frame.get("result") or {}):
            del frame["result"]["lines"][1:]
            if sent[-1].get("after") == 1 and not opened:
                opened.append(club.command(seats["gm"], {"type": "open"}))

    aldo = through_a_lying_host(club, seats["aldo"], a_line_at_a_time)
    aldo.tap("Check this fight")
    verdict_is(aldo, "ok")
    aldo.sees(f"The record is unbroken: {opened[0]['seq']} commits")
