"""The page leaves the rules of a script to the referee, and its forms send only what was changed."""

import re

from playwright.sync_api import expect

from tests.web.kit import example
from tests.web.wheel.fight import act, answer, duel, lock, row, rule, script, sealed, slots

# While `window.held` is a list, the questions about a draft wait in it.
_HOLD_CHECKS = """() => {
    const send = WebSocket.prototype.send;
    window.held = [];
    WebSocket.prototype.send = function (frame) {
        if (window.held && frame.includes('"weigh"')) window.held.push(() => send.call(this, frame));
        else send.call(this, frame);
    };
}"""
_RELEASE_CHECKS = "() => { const { held } = window; window.held = null; held.forEach((send) => send()); }"


def test_a_lock_is_free_once_the_script_has_drawn_a_one_handed_weapon(club):
    seats = club.create(duel(weapons=["Longsword", "Dagger"]), seed=1)
    aldo = club.phone(seats["aldo"])
    expect(aldo.button("Lock (barred)")).to_be_visible()
    lock(aldo, "Draw Weapon", "Lock", "Avoid")
    assert sealed(club, seats["aldo"], "aldo")[1] == ["lock bren"]


def test_only_what_the_gm_can_waive_may_be_scripted_anyway(club):
    aldo = club.phone(club.create(example("duel"), seed=1)["aldo"])
    act(aldo, "Command (barred)")
    aldo.sees("Command needs an ally, and there is none.")
    expect(aldo.button("Script it anyway")).to_have_count(0)
    act(aldo, "Block and Strike (barred)")
    expect(aldo.button("Script it anyway")).to_be_visible()


def test_a_tap_does_not_wait_for_the_referee_and_a_late_bar_takes_it_back(club):
    aldo = club.phone(club.create(duel(weapons=["Spear"]), seed=1)["aldo"])
    aldo.sees("Script 4 actions")
    aldo.page.evaluate(_HOLD_CHECKS)
    act(aldo, "Strike", "Strike", "Strike")
    assert slots(aldo) == [["Strike", "Strike"], ["Strike"], []]
    aldo.page.evaluate(_RELEASE_CHECKS)
    expect(aldo.button("Script it anyway")).to_be_visible()
    assert slots(aldo) == [["Strike", "Strike"], [], []]


def test_a_script_written_with_no_connection_is_kept_whole_and_checked_afterwards(club):
    aldo = club.phone(club.create(example("duel"), seed=1)["aldo"])
    aldo.sees("Script 4 actions")
    club.server.kill()
    aldo.sees("Connection lost")
    act(aldo, "Strike", "Strike", "Strike", "Strike")
    aldo.sees("The referee will check this script when the connection is back.")
    aldo.look("fight-unchecked-phone")
    club.server.start()
    expect(aldo.button(re.compile("^Volley 3, action 1: Strike barred"))).to_be_visible()
    aldo.sees("Arming sword has speed 3")


def test_a_ruling_that_spoils_a_draft_is_shown_on_its_slot(club):
    seats = club.create(example("duel"), seed=1)
    aldo = club.phone(seats["aldo"])
    act(aldo, "Strike", "Strike")
    ruling = {"type": "adjust", "combatant": "aldo", "weapons": ["Axe"], "text": "It was an axe."}
    club.command(seats["gm"], ruling)
    aldo.sees("Axe has speed 1")
    expect(aldo.button(re.compile("^Volley 1, action 2: Strike barred"))).to_be_visible()
    aldo.look("fight-spoiled-phone")


def test_a_copied_script_loses_what_the_other_fighter_cannot_do(club):
    encounter = duel(control="gm")
    encounter["combatants"][1] |= {"control": "gm", "weapons": ["Axe"], "reflexes": "B4"}
    gm = club.laptop(club.create(encounter, seed=1)["gm"])
    act(gm, "Strike", "Strike", "Avoid", "Strike")
    gm.tap("Copy Aldo to all")
    expect(row(gm, "Bren").locator(".slot b")).to_have_count(3)
    assert slots(gm, row(gm, "Bren")) == [["Strike"], ["Avoid"], ["Strike"]]


def test_artha_after_a_roll_is_asked_with_the_dice_in_sight(club):
    seats = club.create(duel(artha={"deeds": 1}) | {"typed_dice": True}, seed=1)
    club.command(seats["aldo"], {"type": "set_orders", "orders": ["boost"]})
    club.command(
        seats["gm"], {"type": "improvise", "combatant": "aldo", "ability": "sword", "obstacle": 3, "text": "Try."}
    )
    answer(club, seats["aldo"], faces=[5, 1, 2, 3])
    aldo = club.phone(seats["aldo"])
    expect(aldo.prompt("artha").get_by_role("img", name="Real dice 5 1 2 3: 1 success")).to_be_visible()
    aldo.look("fight-artha-phone")


def test_a_forfeit_bars_what_the_rest_of_the_script_forbids(club):
    seats = club.create(duel(reflexes="B6"), seed=1)
    club.command(seats["aldo"], {"type": "set_orders", "orders": ["roll"]})
    script(club, seats["aldo"], "wait wait / avoid block / avoid feint")
    script(club, seats["bren"], "wait wait / wait / wait")
    aldo = club.phone(seats["aldo"])
    aldo.tap("Feint", "Block")
    act(aldo, "Charge (barred)")
    aldo.sees("A Charge must be the first action of its volley.")


def test_a_ruling_leaves_alone_what_changed_while_its_form_was_open(club):
    seats = club.create(duel(armor={"head": "Gambeson", "torso": "Light mail"}, artha={"fate": 2}), seed=1)
    gm = club.laptop(seats["gm"])

    def meanwhile(**fields):
        club.command(seats["gm"], {"type": "adjust", "combatant": "aldo", "text": "Meanwhile.", **fields})
        gm.reach(club.state(seats["gm"])["seq"])

    with rule(gm, "Change the sheet"):
        gm.fill("Power", "B6")
        meanwhile(stats={"will": "B7"}, skills={"sword": "B8"})
    with rule(gm, "Adjust"):
        gm.tap("More Superficial", gm.top.get_by_text("Artha", exact=True), "More Deeds")
        meanwhile(wounds=["light"], artha={"fate": 1})
    with rule(gm, "Change the gear"):
        gm.tap("Remove piece 1")
        meanwhile(armor={"torso": {"name": "Light mail", "lost": 2}})
    game = club.state(seats["gm"])["view"]["game"]
    profile, aldo = game["profiles"]["aldo"], game["fighters"]["aldo"]
    assert (profile["stats"]["power"], profile["stats"]["will"], profile["skills"]["sword"]) == ("B6", "B7", "B8")
    assert (aldo["wounds"], aldo["artha"]) == (["light", "superficial"], {"fate": 1, "persona": 0, "deeds": 1})
    assert (aldo["armor"]["head"]["left"], aldo["armor"]["torso"]["lost"]) == (0, 2)
