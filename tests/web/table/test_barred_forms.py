"""A form or a button that the referee would refuse says so before it is tapped, also after play has gone on."""

import re

from playwright.sync_api import expect

from tests.web.kit import example
from tests.web.wheel.fight import script

BARRED = re.compile(r"\bbarred\b")


def rule(club, seats, **ruling):
    return club.command(seats["gm"], {"text": "So.", **ruling})


def vet(club, token, **command):
    return club.ask({"type": "join", "token": token}, {"type": "vet", "command": command})["result"]["refusal"]


def test_vetting_gives_the_refusal_and_plays_nothing(club):
    seats = club.create(example("duel"), seed=1)
    seq = club.state(seats["gm"])["seq"]
    adjust = {"type": "adjust", "combatant": "aldo", "text": "So."}
    assert vet(club, seats["gm"], **adjust) == "That changes nothing about Aldo."
    assert vet(club, seats["gm"], **adjust, down=True) == ""
    assert vet(club, seats["gm"], **adjust | {"type": "improvise"}, ability="sword", obstacle=2) == ""
    assert vet(club, seats["aldo"], **adjust, down=True) == "Only the GM can send adjust."
    assert club.state(seats["gm"])["seq"] == seq


def test_vetting_says_nothing_that_could_turn_on_a_secret(club):
    seats = club.create(example("debate"), seed=1)
    assert vet(club, seats["gm"], type="edit_sheet", combatant="vex") == ""
    assert vet(club, seats["gm"], type="move_on", prompt="none") == ""
    assert vet(club, seats["gm"], type="act_for", prompt="none", command={"type": "end_turn", "combatant": "vex"}) == ""


def test_an_open_form_follows_what_the_referee_would_say(club):
    seats = club.create(example("alley"), seed=1)
    rule(club, seats, type="add_modifier", combatant="vex", modifier={"name": "Mud", "setback": 1})
    gm = club.phone(seats["gm"])
    gm.tap("Rule on Vex", "End an effect")
    expect(gm.button("End an effect")).to_be_enabled()
    rule(club, seats, type="remove_modifier", combatant="vex", name="Mud")
    gm.sees("What was picked has ended meanwhile.")
    expect(gm.button("End an effect")).to_be_disabled()
    gm.close_sheets()

    gm.tap("Rulings", "End the encounter")
    rule(club, seats, type="end", winner=None)
    expect(gm.button("End the encounter")).to_have_class(BARRED)
    gm.sees(vet(club, seats["gm"], type="end", winner=None, text="So."))
    gm.look("barred-form")
    rule(club, seats, type="reopen")
    expect(gm.button("End the encounter")).not_to_have_class(BARRED)
    gm.finish("End the encounter")
    assert club.state(seats["gm"])["view"]["ending"]


def test_a_story_point_that_is_spent_already_is_marked(club):
    seats = club.create(example("alley"), seed=1)
    rule(club, seats, type="adjust", value="story_players", to=2)
    vex = club.phone(seats["vex"])
    vex.tap(vex.page.locator("[data-person=vex] .st-name"), "Story point: upgrade the next check")
    expect(vex.button("Story point: upgrade the next check")).to_have_class(BARRED)
    vex.sees("Vex's next check has that story point already.")
    vex.look("barred-story-point")


def test_a_free_roll_and_a_handover_say_that_play_waits_for_dice(club):
    seats = club.create(example("duel", typed_dice=True), seed=1)
    club.command(seats["aldo"], {"type": "set_orders", "orders": ["boost", "artha", "forfeit"]})
    rule(club, seats, type="improvise", combatant="aldo", ability="sword", obstacle=2)
    gm = club.phone(seats["gm"])
    gm.tap("Free roll")
    gm.choose("Who rolls", "Aldo")
    gm.tap(re.compile("^Sword"))
    gm.sees("Play waits for Aldo's dice.")
    gm.close_sheets()
    gm.tap("Menu", "Hand an item over", "Aldo", "Arming sword")
    gm.sees("Play waits for Aldo's dice.")
    club.command(seats["aldo"], {"type": "roll"}, club.state(seats["aldo"])["prompts"][0]["id"])
    expect(gm.top.get_by_text("Play waits")).to_have_count(0)
    gm.finish("Bren")


def test_a_script_that_finishes_an_earlier_move_says_why_it_cannot_stand(club):
    seats = club.create(example("duel"), seed=1)
    script(club, seats["aldo"], "avoid / avoid / avoid great_strike")
    script(club, seats["bren"], "avoid / avoid / avoid avoid")

    def is_scripting_again(view):
        return view["round"] == 2 and any(owed["kind"] == "script" for owed in view["waiting"].values())

    club.play([seats["aldo"], seats["bren"]], is_scripting_again)
    aldo = club.phone(seats["aldo"])
    aldo.tap("Suggest")
    expect(aldo.prompt("script").locator(".slot.empty")).to_have_count(0)
    aldo.tap("More")
    expect(aldo.button("Make this the standing script")).to_contain_text("Great Strike takes 2 actions in a row")


def test_a_long_forms_last_button_stays_in_sight(club):
    seats = club.create(example("duel"), seed=1)
    gm = club.phone(seats["gm"])
    gm.page.set_viewport_size({"width": 360, "height": 320})
    gm.tap("Menu", "Pace and dice")
    expect(gm.button("Save")).to_be_in_viewport(ratio=1)
    assert gm.top.locator(".sheet-body").evaluate("(body) => body.scrollHeight - body.clientHeight") > 60
    gm.look("long-form")
