"""Free rolls with the narrative dice, from the page alone."""

import json
import re

from playwright.sync_api import expect

from tests.narrative.structured.kit import crew, gang
from tests.web.kit import PHONE

SKILLS = {"stealth": 2, "ranged_light": 1, "streetwise": 1, "perception": 1, "skulduggery": 2}


def test_a_roll_at_the_party_s_table_is_spent_and_can_be_checked(club):
    people = [crew("mara"), crew("vex", skills=SKILLS, strain=3), gang("lurker", hidden=True)]
    seats = club.create({"name": "The cantina", "rules": "structured", "typed_dice": True, "combatants": people})
    gm, phone = club.laptop(seats["gm"]), club.phone(seats["vex"])

    def show(*faces):
        phone.prompt("roll").wait_for()
        [prompt] = club.state(seats["vex"])["prompts"]
        club.command(seats["vex"], {"type": "roll", "faces": faces}, prompt["id"])

    phone.button(re.compile("^Stealth")).wait_for()
    phone.look("narrative-party-phone")
    phone.tap(re.compile("^Stealth"))
    expect(phone.page.locator(".free-pool [data-pool]").first).to_have_attribute("data-pool", "yygpp")
    phone.look("narrative-roll-phone")
    phone.finish("Roll Stealth")
    assert phone.taps == 2
    phone.sees(re.compile(r"Vex tries Stealth and \w+ \(yygpp\)"))

    club.command(seats["vex"], {"type": "set_orders", "orders": []})
    phone.tap(re.compile("^Streetwise"), "1")
    phone.field("Upgrade with a story point").check()
    phone.finish("Roll Streetwise")
    show(10, 7, 1)
    phone.sees("Spend Vex's advantage")
    phone.look("narrative-spend-phone")
    phone.tap("Heal 1 strain (1 advantage)")
    gm.reads("Vex recovers 1 strain from the roll (now 2).")
    phone.tap(phone.top.get_by_text("On a next check, or in words"))
    phone.fill("What happens", "The barman talks.")
    phone.look("narrative-words-phone")
    phone.tap("Spend it")
    gm.reads("The barman talks.")
    phone.tap("Leave the rest")
    expect(phone.page.locator(".open-roll")).to_have_count(0)

    phone.tap("Roll", "Bare pool", "Less Ability")
    phone.look("narrative-bare-phone")
    phone.finish("Roll the pool")
    show(2, 7, 1)
    gm.sees("Spend Vex's threat")
    gm.look("narrative-party-gm")
    gm.tap("1 strain for Vex ×2")
    phone.reads("Vex takes 2 strain from threat (4 of 12).")

    gm.tap("Roll")
    gm.choose("Who rolls", "Lurker (hidden)")
    gm.choose("Another skill", "Stealth")
    gm.choose("Opposed by", "Vex")
    expect(gm.field("Their skill").locator("option:checked")).to_have_text("Vigilance")
    gm.choose("Their skill", "Perception")
    gm.look("narrative-roll-gm")
    gm.finish("Roll Stealth")
    gm.reads("Lurker tries Stealth against Vex's Perception")
    phone.reads("The GM does something behind the screen.")
    assert not [frame for frame in phone.frames if "urker" in frame]

    phone.tap("Menu", "Check this fight")
    phone.tap("Reveal the seed so far")
    phone.sees("The record and the public dice hold.")


def test_the_editor_makes_a_table_with_no_foe_and_a_fight_is_one_tap_away(club, tmp_path):
    party = tmp_path / "party.json"
    party.write_text(json.dumps({"name": "The cantina", "rules": "structured", "combatants": [crew("vex")]}))
    gm = club.host(PHONE)
    gm.upload(party)
    gm.tap("Create")
    gm.sees("The party's table · GM")
    gm.button("Start a fight").wait_for()
    gm.look("narrative-party-gm-phone")
    gm.tap("Start a fight")
    gm.button("Lead them on").wait_for()


def test_strain_is_recovered_at_the_party_s_table_and_the_collapsed_are_told_what_they_can_roll(club):
    people = [crew("mara", strain=4), crew("vex", skills=SKILLS, strain=14)]
    seats = club.create({"name": "The cantina", "rules": "structured", "combatants": people})
    gm, phone = club.laptop(seats["gm"]), club.phone(seats["vex"])
    phone.tap(re.compile("^Ranged Light"))
    phone.sees("Vex is incapacitated by strain, and can roll no skill but Resilience.")
    phone.look("narrative-down-phone")
    phone.page.keyboard.press("Escape")
    phone.look("narrative-rest-phone")
    phone.tap("Recover Vex's strain")
    gm.reads("Vex rolls Cool for recovery")
    expect(phone.button("Recover Vex's strain")).to_have_count(0)
    gm.look("narrative-rest-gm")
    gm.tap("Everyone recovers strain")
    gm.reads("Mara rolls Cool for recovery")
    expect(gm.button("Everyone recovers strain")).to_have_count(0)
    gm.tap("Rulings")
    gm.sees("Environment")
    expect(gm.button(re.compile("^Change the scene"))).to_have_count(0)
