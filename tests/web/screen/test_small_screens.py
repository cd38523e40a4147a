"""What a thumb does by accident, and what a short screen must keep in sight."""

import re

from playwright.sync_api import expect

from tests.narrative.structured.kit import crew, gang
from tests.web.kit import PHONE, example
from tests.web.wheel.fight import script

SHORT_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}


def test_a_tap_outside_closes_a_sheet_unless_it_holds_typed_text(club):
    vex = club.phone(club.create(example("alley"), seed=1)["vex"])
    sheets = vex.page.locator("dialog[open]")
    vex.open_story()
    vex.tap("Why? Line 1", "Challenge")
    vex.fill("What is wrong?", "I was behind the crates.")
    vex.page.touchscreen.tap(180, 5)
    vex.sees("This stays open")
    expect(vex.field("What is wrong?")).to_have_value("I was behind the crates.")
    vex.look("tap-outside-phone")
    vex.fill("What is wrong?", "")
    vex.page.touchscreen.tap(180, 5)
    expect(sheets).to_have_count(1)


def test_real_dice_are_sent_without_scrolling_for_the_button(club):
    seats = club.create(example("alley", typed_dice=True), seed=1)
    club.play([seats["vex"], seats["gm"]], lambda view: any(w["seat"] == "vex" for w in view["waiting"].values()))
    club.command(seats["vex"], {"type": "set_orders", "orders": []})
    [prompt] = club.state(seats["vex"])["prompts"]
    club.command(seats["vex"], prompt["choices"][0]["command"], prompt["id"])
    vex = club.open(seats["vex"], SHORT_PHONE)
    use, dice = vex.button("Use these faces"), vex.prompt("roll").get_by_role("group")
    vex.sees("5 dice still to tap")
    expect(vex.page.locator(".latest")).not_to_contain_text("initiative")
    expect(use).to_be_in_viewport(ratio=1)
    vex.look("real-dice-short-phone")
    for die in dice.all():
        vex.tap(die.get_by_role("button", name="blank"))
        expect(use).to_be_in_viewport(ratio=1)
    vex.look("real-dice-tapped-short-phone")
    vex.tap(use)
    vex.reads("Vex throws real dice.")


def test_what_an_attack_came_to_stays_in_sight_whole_through_the_end_of_the_turn(club):
    seats = club.create(example("alley", typed_dice=True), seed=1)
    club.play([seats["vex"], seats["gm"]], lambda view: any(w["seat"] == "vex" for w in view["waiting"].values()))
    club.command(seats["vex"], {"type": "set_orders", "orders": []})
    [prompt] = club.state(seats["vex"])["prompts"]
    club.command(seats["vex"], prompt["choices"][0]["command"], prompt["id"])
    [prompt] = club.state(seats["vex"])["prompts"]
    dice, faces = prompt["detail"]["dice"], prompt["detail"]["faces"]
    thrown = [faces[die].index(shown) + 1 for die, shown in zip(dice, ["SS", *["blank"] * 4], strict=True)]
    club.command(seats["vex"], {"type": "roll", "faces": thrown}, prompt["id"])
    [prompt] = club.state(seats["vex"])["prompts"]
    club.command(seats["vex"], prompt["default"], prompt["id"])
    club.command(seats["gm"], {"type": "say", "text": "Ouch."})
    vex = club.open(seats["vex"], SHORT_PHONE)
    result = vex.page.locator(".latest strong")
    expect(result).to_have_text(re.compile(r"^Vex attacks Street toughs .* hits .* take 6 wounds .* leaving 2\.$"))
    expect(result).to_be_in_viewport(ratio=1)
    vex.sees("Ouch.", vex.page.locator(".latest"))
    vex.look("own-result-short-phone")


def test_news_leaves_a_script_s_card_in_sight_beside_the_last_blow(club):
    seats = club.create(example("duel"), seed=3)
    aldo = club.open(seats["aldo"], SHORT_PHONE)
    aldo.sees("Script 4 actions")
    aldo.page.goto("about:blank")
    script(club, seats["aldo"], "avoid avoid / avoid / strike")
    script(club, seats["bren"], "wait wait / wait / wait")
    club.play([seats["aldo"], seats["bren"]], lambda view: view["round"] == 2)
    aldo.page.goto(f"{club.url}#{seats['aldo']}")
    aldo.sees("Since you left")
    expect(aldo.page.get_by_label("What just happened")).to_be_in_viewport(ratio=1)
    expect(aldo.page.locator(".latest")).to_be_hidden()
    expect(aldo.prompt("script").locator("h2")).to_be_in_viewport(ratio=1)
    aldo.look("news-short-phone")


def test_a_hit_on_you_takes_the_place_of_your_roll_and_a_d100_is_typed(club):
    sheets = [crew("vex"), crew("kit"), gang("boss")]
    seats = club.create({"name": "Alley", "rules": "structured", "typed_dice": True, "combatants": sheets}, seed=1)
    for seat in ("gm", "vex", "kit"):
        club.command(seats[seat], {"type": "set_orders", "orders": []})

    def answer(seat, command=None):
        prompt = club.state(seats[seat])["prompts"][0]
        club.command(seats[seat], command or prompt["default"], prompt["id"])

    def attack(seat, who, target, first_face):
        """From whichever slot comes, with every other die blank."""
        while (asked := next(iter(club.state(seats["gm"])["view"]["waiting"].values())))["combatant"] != who or asked[
            "kind"
        ] != "turn":
            answer(asked["seat"])
        answer(seat, {"type": "attack", "combatant": who, "target": target})
        detail = club.state(seats[seat])["prompts"][0]["detail"]
        shown = [first_face, *["blank"] * (len(detail["dice"]) - 1)]
        faces = [detail["faces"][die].index(face) + 1 for die, face in zip(detail["dice"], shown, strict=True)]
        answer(seat, {"type": "roll", "faces": faces})

    vex = club.open(seats["vex"], SHORT_PHONE)
    first = vex.page.locator(".latest strong")
    vex.reads("initiative")
    expect(first).to_have_count(0)
    attack("vex", "vex", "boss", "blank")
    expect(first).to_contain_text("Vex attacks Boss")
    attack("gm", "boss", "vex", "SS")
    expect(first).to_have_text(re.compile(r"^Vex takes \d+ wounds?"))
    expect(first).to_be_in_viewport(ratio=1)
    vex.look("hit-short-phone")

    round_of_hit = club.state(seats["gm"])["view"]["round"]
    while club.state(seats["gm"])["view"]["round"] == round_of_hit:
        answer(next(iter(club.state(seats["gm"])["view"]["waiting"].values()))["seat"])
    club.command(seats["gm"], {"type": "adjust", "combatant": "kit", "figures": {"wounds": 11}, "text": "Hurt."})
    attack("gm", "boss", "kit", "SS")
    roller = next(iter(club.state(seats["gm"])["view"]["waiting"].values()))["seat"]
    tab = club.phone(seats[roller])
    die = tab.prompt("roll").get_by_role("spinbutton")
    die.fill("101")
    expect(tab.button("Use these faces")).to_be_disabled()
    die.fill("37")
    tab.look("d100-phone")
    tab.tap("Use these faces")
    tab.reads("37")
