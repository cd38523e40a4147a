"""An evening of Burning Wheel between fights, from the page alone."""

import re

from playwright.sync_api import expect

from tests.web.kit import example
from tests.wheel.kit import sheet

SKILLS = {"sword": "B4", "persuasion": "B5", "inconspicuous": "B3", "field_dressing": "B2", "haggling": "B3"}


def test_players_roll_from_their_sheets_and_the_gm_in_private(club):
    aldo = sheet("aldo", "party", skills=SKILLS, wounds=["light"], artha={"fate": 1, "persona": 1})
    inn = {"name": "The inn", "rules": "fight", "typed_dice": True, "combatants": [sheet("bren", "party"), aldo]}
    seats = club.create(inn)
    gm, phone = club.laptop(seats["gm"]), club.phone(seats["aldo"])
    phone.sees("The party's table · Aldo")
    phone.sees("Nobody has a turn")
    phone.button("Persuasion B5").wait_for()
    phone.look("wheel-party-phone")

    phone.tap("Persuasion B5", "3")
    # B5 less a light wound is four dice, which reach three successes 5 times in 16.
    phone.sees("4D at Ob 3: 31%")
    phone.look("wheel-roll-phone")
    phone.finish("Roll Persuasion")
    assert phone.taps == 3
    phone.sees(re.compile(r"Aldo rolls Persuasion and (passes|fails), \d against Ob 3\."))

    club.command(seats["aldo"], {"type": "set_orders", "orders": []})
    phone.tap("Roll")
    phone.button("Will B4").wait_for()
    phone.look("wheel-pick-phone")
    phone.tap("Will B4")
    phone.choose("Versus", "Bren")
    phone.tap("More Persona")
    phone.sees("4D against 4D")
    phone.tap(phone.top.get_by_text("More", exact=True))
    phone.look("wheel-versus-phone")
    phone.choose("Versus", "Nobody")
    phone.finish("Roll Will")
    [prompt] = club.state(seats["aldo"])["prompts"]
    club.command(seats["aldo"], {"type": "roll", "faces": [6, 1, 1, 1]}, prompt["id"])
    phone.sees("Aldo's Will has failed. Spend artha?")
    expect(phone.button("Let it stand")).to_be_in_viewport()
    phone.look("wheel-fate-phone")

    gm.tap("Roll")
    gm.choose("Who rolls", "Bren")
    gm.field("In private").check()
    gm.tap("Perception B4")
    gm.sees("4D at Ob 2: 69%")
    gm.look("wheel-roll-gm")
    gm.finish("Roll Perception")
    gm.reads("Bren rolls Perception")
    phone.reads("The GM does something behind the screen.")
    assert not [frame for frame in phone.frames if "Perception B4" in frame]
    gm.look("wheel-party-gm")
    gm.page.locator(".entry", has_text="Bren rolls Perception").last.get_by_role("button", name="Why?").click()
    gm.button("Copy link").wait_for()
    expect(gm.button("Try a correction")).to_have_count(0)
    expect(gm.top).not_to_contain_text("True")
    gm.page.keyboard.press("Escape")

    phone.tap(re.compile("^Fate: open-end"))
    phone.prompt("roll").wait_for()
    [prompt] = club.state(seats["aldo"])["prompts"]
    club.command(seats["aldo"], {"type": "roll", "faces": [4]}, prompt["id"])
    phone.sees("Aldo's Will now has 2 successes, and Aldo passes, 2 against Ob 2.")
    expect(phone.page.locator(".open-roll")).to_have_count(0)


def test_a_fight_leads_back_to_a_table_where_rivals_and_the_fallen_sit_together(club):
    seats = club.create(example("duel"))
    gm, phone = club.laptop(seats["gm"]), club.phone(seats["aldo"])
    phone.tap("Free roll", "Bare pool")
    phone.look("wheel-bare-phone")
    phone.finish("Roll the pool")
    gm.reads("Aldo rolls B4")
    phone.prompt("script").wait_for()
    phone.look("wheel-fight-phone")

    club.command(seats["gm"], {"type": "adjust", "combatant": "bren", "wounds": ["mortal"], "text": "A fall."})
    gm.button("Back to the party's table").wait_for()
    gm.look("wheel-outcome-gm")
    gm.tap("Back to the party's table")
    gm.sees("The party's table · GM")
    view = club.state(seats["bren"])["view"]
    assert (view["party_table"], view["waiting"], view["game"]["fighters"]["bren"]["out"]) == (True, {}, "dying")
    gm.tap("Start a fight")
    gm.button("Lead them on").wait_for()

    host = club.host()
    host.sees("The party's table")


def test_a_versus_roll_says_what_is_halved_and_keeps_its_words_through_a_correction(club):
    people = [
        sheet("aldo", "party", skills={"inn_wise": "B4"}),
        sheet("bren", "party", artha={"fate": 1}),
        sheet("cara", "party", skills={"falsehood": "B3"}),
        sheet("dara", "party", wounds=["traumatic"]),
    ]
    seats = club.create({"name": "The inn", "rules": "fight", "typed_dice": True, "combatants": people})
    gm, aldo, bren = club.laptop(seats["gm"]), club.phone(seats["aldo"]), club.phone(seats["bren"])

    def show(phone, who, *faces):
        phone.prompt("roll").wait_for()
        [prompt] = club.state(seats[who])["prompts"]
        club.command(seats[who], {"type": "roll", "faces": faces}, prompt["id"])

    for who in ("aldo", "bren"):
        club.command(seats[who], {"type": "set_orders", "orders": []})
    aldo.tap("Inn Wise B4")
    aldo.choose("Versus", "Bren")
    aldo.sees("Bren's successes are halved, for a stat against a skill.")
    expect(aldo.field("They roll").locator("option:checked")).to_have_text("Will")
    aldo.look("wheel-halved-phone")
    aldo.tap(aldo.top.get_by_text("More", exact=True))
    expect(aldo.field("Dara helps with")).to_have_count(0)
    aldo.choose("Cara helps with", "Falsehood")
    aldo.fill("What for", "The best room")
    aldo.sees("5D against 4D")
    aldo.look("wheel-help-phone")
    aldo.finish("Roll Inn Wise")
    aldo.sees("Roll for Inn Wise against Bren's Will.")
    show(aldo, "aldo", 4, 4, 1, 1, 1)
    show(bren, "bren", 6, 4, 4, 1)
    gm.reads("wins, 2 against 1. Bren's 3 successes count as 1: halved")
    expect(bren.page.locator(".open-roll")).to_contain_text(
        re.compile("Bren's Will: 3 successes, counted as 1.*Aldo's Inn Wise: 2 successes")
    )
    bren.look("wheel-defender-phone")

    rolled = gm.page.locator(".entry", has_text="Aldo rolls Inn Wise").last.get_attribute("data-seq")
    lucky = {"type": "add_modifier", "combatant": "cara", "name": "Lucky", "dice": 1}
    club.command(seats["gm"], {"type": "play_again", "commit": int(rolled), "correction": lucky, "text": "Forgot."})
    repeat = gm.page.locator(".entry:not(.undone)", has_text="Repeats #").last
    expect(repeat).to_contain_text("Aldo: The best room")
    gm.look("wheel-repeat-gm")
    repeat.get_by_role("button", name=re.compile("^Why")).click()
    gm.tap("Erase the words")
    gm.finish("Erase")
    expect(repeat).to_contain_text("Aldo: erased")

    expect(gm.button("Pair them off")).to_have_count(0)
    gm.page.keyboard.press("Escape")
    gm.tap("Rulings")
    gm.sees("Add a modifier")
    expect(gm.button(re.compile("^(Pair off|Call for a test)"))).to_have_count(0)
