"""What the page keeps, and what it keeps from whom."""

import json
import re

from playwright.sync_api import expect

from tests.duelling import AVOID, script
from tests.live import KEY, ServerProcess
from tests.narrative.structured.kit import crew, gang
from tests.web.kit import WHO_IS_HERE, Club, example
from tests.web.wheel.fight import act


def kept_by(tab):
    return tab.page.evaluate("({ ...localStorage })")


def test_a_page_keeps_its_seat_while_the_server_runs_on_another_store(browser, tmp_path):
    right, wrong = ServerProcess(tmp_path / "right.db"), ServerProcess(tmp_path / "wrong.db")
    wrong.port, wrong.url, wrong.words[2] = right.port, right.url, right.port
    club = Club(browser, right)
    with right:
        aldo = club.phone(club.create(example("duel"), seed=1)["aldo"])
        aldo.open_story()
        aldo.fill("Say something", "Half a thought")
        aldo.page.wait_for_function("Object.values(localStorage).join().includes('Half a thought')")
        before = kept_by(aldo)
    with wrong:
        aldo.sees("This link no longer works")
        assert kept_by(aldo) == before
        aldo.sees("another store")
        aldo.look("unknown-link-phone")
    with right:
        aldo.tap("Try again")
        aldo.open_story()
        expect(aldo.field("Say something")).to_have_value("Half a thought")
    assert club.close() == []


def test_the_seat_of_a_deleted_encounter_is_kept_until_its_player_forgets_it(club):
    token = club.create(example("duel"), seed=1)["aldo"]
    aldo = club.phone(token)
    aldo.reach(1)
    club.ask({"type": "delete", "key": KEY, "encounter": club.state(token)["view"]["encounter"]})
    aldo.sees("This link no longer works")
    assert token in kept_by(aldo)["tiltyard:seats"]
    aldo.sees("it can be brought back")
    aldo.tap("Forget this seat")
    aldo.sees("Your link")
    assert token not in json.dumps(kept_by(aldo))


def test_the_gm_frees_a_seat_and_is_told_what_goes_with_it(club):
    seats = club.create(example("duel"), seed=1)
    club.command(seats["aldo"], script("aldo", AVOID), club.state(seats["aldo"])["prompts"][0]["id"])
    aldo, gm = club.phone(seats["aldo"]), club.laptop(seats["gm"])
    aldo.sees("Locked in")
    aldo.page.goto(club.url)
    gm.tap(WHO_IS_HERE, "Seat of Aldo", "Free the seat")
    gm.sees("plays Aldo, and reads all of its secrets")
    gm.look("free-seat-laptop")
    gm.finish("Free the seat")
    gm.reads("The GM frees the seat of Aldo")
    # This browser still holds the dead link, and that must not keep it from picking the seat.
    aldo.page.goto(f"{club.url}#{seats['invitation']}")
    aldo.tap("Aldo")
    aldo.sees("Locked in")


def test_only_the_gm_reads_the_rule_that_a_script_breaks_and_their_own_notes(club):
    encounter = example("duel")
    encounter["combatants"][1] |= {"control": "gm", "notes": "Bren fears water."}
    seats = club.create(encounter, seed=1)
    aldo, gm, guest = club.phone(seats["aldo"]), club.laptop(seats["gm"]), club.laptop(seats["spectator"])
    act(aldo, "Avoid", "Charge (barred)")
    aldo.tap("Script it anyway", "Avoid", "Avoid", "Lock the script", "Ask the GM to allow it")
    aldo.sees("The GM has been asked.")
    gm.sees("in secret: charge first")
    gm.look("secret-challenge-laptop")
    gm.tap("Allow it once")
    gm.finish("Allow it once")
    aldo.tap("The GM allows it: send again")
    guest.reads("Aldo locks a script.")
    assert not re.search("charge.first|fears water", "".join(map(str, guest.frames)))
    gm.tap(gm.page.locator("[data-fighter=bren] header button").first)
    gm.sees("Bren fears water.")
    gm.look("gm-notes-laptop")


def test_allow_it_once_on_a_hidden_turn_works_and_is_hidden(club):
    sheets = [crew("vex"), gang("boss"), gang("sniper", hidden=True)]
    seats = club.create({"rules": "structured", "combatants": sheets}, seed=1)
    gm, vex = club.laptop(seats["gm"]), club.phone(seats["vex"])
    for pay in ("free", "strain"):
        [turn] = [prompt["id"] for prompt in club.state(seats["gm"])["prompts"] if prompt.get("hidden")]
        seq = club.command(
            seats["gm"], {"type": "maneuver", "combatant": "sniper", "maneuver": "aim", "pay": pay}, turn
        )["seq"]
    gm.reach(seq)
    gm.tap("Sniper: a hidden turn")
    gm.tap("Maneuver anyway…", within=gm.prompt("hidden_turn"))
    gm.tap("Drop prone", "Allow it once")
    gm.reads("Sniper hits the ground.")
    vex.reach(gm.seq)
    assert not re.search("sniper|Allowed|RuleWaived", "".join(map(str, vex.frames)))
