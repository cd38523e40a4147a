"""Nothing takes a tap that was meant for what stood there before."""

import re

from playwright.sync_api import expect

from tests.web.kit import example
from tests.web.wheel.fight import act, slots


def vex_to_act(club):
    seats = club.create(example("alley"), seed=1)
    club.play([seats["gm"]], lambda view: any(owed["seat"] == "vex" for owed in view["waiting"].values()))
    return seats


def next_commit(tab):
    return tab.page.locator(f".table:not([data-seq='{tab.seq}'])")


def commands_sent(tab):
    """Fills with each command's type, from now on."""
    tab.page.evaluate(
        """() => {
            const send = WebSocket.prototype.send;
            window.sent = [];
            WebSocket.prototype.send = function (frame) {
                const { type, command } = JSON.parse(frame);
                if (type === "command") sent.push(command.type);
                send.call(this, frame);
            };
        }"""
    )
    return lambda: tab.page.evaluate("sent")


def test_a_double_tap_on_attack_neither_spends_nor_ends_the_turn(club):
    vex = club.phone(vex_to_act(club)["vex"])
    vex.sees("Your turn")
    sent = commands_sent(vex)
    vex.double_tap(re.compile("^Attack .* with"), then=next_commit(vex))
    assert sent() == ["attack"]


def test_a_double_tap_on_a_maneuver_takes_it_once(club):
    vex = club.phone(vex_to_act(club)["vex"])
    vex.sees("Your turn")
    sent = commands_sent(vex)
    vex.double_tap(re.compile("^Aim"), then=next_commit(vex))
    assert sent() == ["maneuver"]


def test_a_double_tap_on_the_last_action_leaves_the_script_as_it_is(club):
    seats = club.create(example("duel"), seed=1)
    aldo = club.phone(seats["aldo"])
    act(aldo, "Strike", "Block", "Strike")
    avoid = aldo.button("Avoid", aldo.page.locator(".palette"))
    aldo.double_tap(avoid, then=aldo.page.locator(".slot", has_text="Avoid"))
    assert slots(aldo) == [["Strike", "Block"], ["Strike"], ["Avoid"]]
    assert club.state(seats["aldo"])["prompts"][0]["kind"] == "script"


def test_an_action_can_be_scripted_twice_as_fast_as_one_likes(club):
    seats = club.create(example("duel"), seed=1)
    aldo = club.phone(seats["aldo"])
    avoid = aldo.button("Avoid", aldo.page.locator(".palette"))
    aldo.double_tap(avoid, then=aldo.page.locator(".slot", has_text="Avoid"))
    assert slots(aldo) == [["Avoid", "Avoid"], [], []]


def test_a_double_tap_on_remove_removes_one(club):
    gm = club.host()
    gm.tap("Duel at the ford")
    gm.double_tap("Remove Aldo", then=gm.button("Remove Aldo").or_(gm.button("Undo")).last)
    expect(gm.button("Remove Aldo")).to_have_count(0)
    expect(gm.button("Remove Bren")).to_have_count(1)


def test_a_double_tap_on_the_menu_leaves_it_open(club):
    vex = club.phone(vex_to_act(club)["vex"])
    vex.double_tap("Menu", then=vex.page.locator("dialog[open]"))
    vex.tap("Standing orders")


def test_a_double_tap_that_shrinks_a_sheet_leaves_it_open(club):
    gm = club.laptop(club.create(example("alley"), seed=1)["gm"])
    gm.tap("Rulings", "Change the scene", "Chase")
    was = gm.button("Debate").bounding_box()
    gm.double_tap("Debate", then=gm.top.get_by_role("button", name="Debate", pressed=True))
    expect(gm.top).to_have_accessible_name("Change the scene")
    assert gm.top.bounding_box()["y"] > was["y"] + was["height"] / 2


def test_a_button_that_a_ruling_puts_under_the_finger_takes_no_tap(club):
    seats = vex_to_act(club)
    vex = club.phone(seats["vex"])
    vex.tap(re.compile("^Table"), within=vex.page.locator(".tabs"))
    club.command(seats["gm"], {"type": "adjust", "combatant": "vex", "value": "actions", "to": 0, "text": "Dazed."})
    vex.sees("None left")
    done = vex.button("End the turn")
    done.wait_for()
    sent = commands_sent(vex)
    vex.page.evaluate("echoNext = true")
    done.click()
    assert sent() == []
    done.click()
    assert len(sent()) == 1
