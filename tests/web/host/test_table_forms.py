"""Every field of the GM's forms that both rule sets share: at the table, in Next, and in Simulate."""

import json
import re

from playwright.sync_api import expect

from tests.narrative.structured.kit import car, crew, gang
from tests.web.forms import Case, Form, Having, check_form
from tests.web.host.test_editor_fields import A_SCENE, THE_TABLE
from tests.web.kit import WHO_IS_HERE, example


def view_of(club, seats, *fields):
    view = club.state(seats["gm"])["view"]
    return {field: view.get(field) for field in fields}


def opens(gm, *taps):
    def start():
        gm.tap(*taps)
        gm.top.locator("form").wait_for()

    return start


def test_pace_and_dice_and_a_seat(club):
    seats = club.create(example("alley"), seed=1)
    gm = club.laptop(seats["gm"])
    pace = [
        Case("Time to answer", 2, {"deadline": 2 * 3600}),
        Case("Unit", "days", {"deadline": 2 * 86400}),
        Case("Pace", "By post", {"slow": True}),
        Case("Time to answer", "", {"deadline": 0}),
        Case("Players may throw real dice", True, {"typed_dice": True}),
    ]

    def read():
        return view_of(club, seats, "slow", "deadline", "typed_dice", "control", "seats")

    check_form(gm, pace, start=opens(gm, "Menu", "Pace and dice"), submit=lambda: gm.finish("Save"), read=read)

    gm.tap("Menu", "Pace and dice", "Live")
    gm.reach(club.command(seats["gm"], {"type": "set_pace", "slow": True, "deadline": 7200})["seq"])
    gm.finish("Save")
    assert view_of(club, seats, "slow", "deadline") == {"slow": False, "deadline": 7200}

    check_form(
        gm,
        [Case("Played by", "The GM", {"control.vex": "gm"}), Case("Played by", "Vex's player", {"control.vex": "vex"})],
        start=opens(gm, WHO_IS_HERE, "Seat of Vex", "Hand over Vex"),
        submit=lambda: gm.finish("Hand over"),
        read=read,
    )
    for item, playing in (("Let a bot play", True), ("Stop the bot", False)):
        gm.tap(WHO_IS_HERE, "Seat of Vex")
        gm.finish(item)
        assert read()["seats"]["vex"]["bot"] is playing


def test_every_reason_is_told_and_a_note_stays_private(club):
    seats = club.create(example("alley"), seed=1)
    club.play([seats["gm"]], lambda view: any(owed["seat"] == "vex" for owed in view["waiting"].values()))
    [prompt] = club.state(seats["vex"])["prompts"]
    shot = club.command(seats["vex"], prompt["choices"][0]["command"], prompt["id"])["seq"]
    gm = club.laptop(seats["gm"])

    def says(label, words, *taps, verb=None, told=True, others=()):
        def read():
            return {seat: words in str(club.state(seats[seat])["entries"]) for seat in ("gm", "spectator")}

        heard = {"gm": True, "spectator": True} if told else {"gm": True}
        check_form(
            gm,
            [Case(label, words, heard)],
            start=opens(gm, *taps),
            submit=lambda: gm.finish(verb or taps[-1]),
            read=read,
            elsewhere=others,
        )

    def challenge():
        gm.reach(club.command(seats["vex"], {"type": "challenge", "commit": shot, "text": "My aim!"})["seq"])

    says("Note", "The fence is a spy", "Rulings", "Private note", verb="Keep the note", told=False)
    says("Reason", "To check her fear", "Rulings", gm.page.locator(".combatants button", has_text="Vex"), "Peek")
    challenge()
    says("Reason", "You never took aim", "Uphold the result")
    challenge()
    says("Reason", "We settled it aloud", "Rule from here on", "Already put right")
    says("Reason", "The police arrive", "Rulings", "End the encounter", others=["Winner"])
    says("Reason", "They were only cadets", "Rulings", "Take the ending back")

    def reopen():
        gm.reach(club.command(seats["gm"], {"type": "reopen", "text": "Once more."})["seq"])

    check_form(
        gm,
        [
            Case("Winner", "Gang", {"ending": Having(winner="gang")}),
            Case("Winner", "Nobody", {"ending": Having(winner=None)}),
        ],
        start=opens(gm, "Rulings", "End the encounter"),
        submit=lambda: gm.finish("End the encounter"),
        read=lambda: view_of(club, seats, "ending"),
        reset=reopen,
        elsewhere=["Reason"],
    )
    says("Reason", "She moved away", WHO_IS_HERE, "Seat of Vex", "Free the seat")


def test_a_rewind_keeps_the_dice_unless_they_are_to_be_rolled_afresh(club):
    seats = club.create(example("alley"), seed=1)
    club.play([seats["gm"]], lambda view: any(owed["seat"] == "vex" for owed in view["waiting"].values()))
    gm = club.laptop(seats["gm"])

    def shoot():
        """Gives the commit, and how its dice came to be."""
        [prompt] = club.state(seats["vex"])["prompts"]
        seq = club.command(seats["vex"], prompt["choices"][0]["command"], prompt["id"])["seq"]
        gm.reach(seq)
        events = club.state(seats["gm"])["entries"][-1]["events"]
        return seq, {event["type"] for event in events if event["type"].startswith("Dice")}

    seq, _ = shoot()
    for afresh, dice in ((False, "DiceReused"), (True, "DiceRolled")):
        gm.tap("Rulings", "Rewind", re.compile(f"^#{seq}(?![0-9])"))
        gm.sees("This is undone")
        assert list(Form(gm).fields()) == ["Roll the dice afresh", "Reason"]
        Form(gm).fill({"Roll the dice afresh": afresh, "Reason": f"A slip at line {seq}."})
        gm.finish(re.compile("^Rewind to"))
        gm.reads(f"A slip at line {seq}.")
        seq, came = shoot()
        assert came == {dice}


def test_a_simulation_plays_as_many_as_are_asked_and_a_fight_has_no_strain(club):
    gm = club.laptop(club.create(example("duel"))["gm"])
    gm.tap("Menu", "Simulate")
    gm.sees("From 100 fights")
    expect(gm.top.get_by_role("columnheader")).to_have_text(["Combatant", "Falls", "Wounds"])
    assert list(Form(gm).fields()) == ["Play it again, this many times"]
    Form(gm).set("Play it again, this many times", "500")
    gm.sees(re.compile("of 500 fights played|From 500 fights"))


def test_every_field_that_next_adds_to_the_editor(club):
    van = car("van", "vex", name="The van")
    seats = club.create(
        {"name": "First", "rules": "structured", "combatants": [crew("vex"), gang("thug")], "vehicles": [van]}
    )
    club.command(seats["gm"], {"type": "adjust", "value": "story_gm", "to": 3, "text": "A hard night."})
    club.command(seats["gm"], {"type": "end", "winner": None, "text": "Enough."})
    gm = club.laptop(seats["gm"])

    gm.tap("Menu", "Next encounter")
    gm.sees("The van comes along")

    def file():
        saved = json.loads(gm.download("Save as a file").read_text())
        return {"gm_points": saved.get("story_points", {}).get("gm"), "vehicles": len(saved["vehicles"])}

    cases = [
        Case("New session", True, {"gm_points": None}),
        Case("The van comes along", False, {"vehicles": 0}),
    ]
    as_in_any_editor = ["vehicle 1 > *", *(case.label for case in (*THE_TABLE, *A_SCENE))]
    check_form(gm, cases, read=file, elsewhere=as_in_any_editor)
    gm.tap("Add opposition", "Done", "Lead them on")
    gm.sees("The next encounter")
    gm.sees("Round 1 · GM")
    game = club.state(gm.token)["view"]["game"]
    assert (game["story_points"], game["vehicles"]) == ({"players": 1, "gm": 1}, {})
