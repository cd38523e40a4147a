"""What a thumb does by accident, and what a short screen must keep in sight."""

from playwright.sync_api import expect

from tests.web.kit import PHONE, example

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
    expect(use).to_be_in_viewport(ratio=1)
    vex.look("real-dice-short-phone")
    for die in dice.all():
        vex.tap(die.get_by_role("button", name="blank"))
        expect(use).to_be_in_viewport(ratio=1)
    vex.look("real-dice-tapped-short-phone")
    vex.tap(use)
    vex.reads("Vex throws real dice.")
