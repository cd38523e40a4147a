"""Players keep their sheets and hand things over, from a phone."""

import re

from playwright.sync_api import expect

from tests.narrative.structured.kit import KNIFE, PISTOL, crew, gang
from tests.wheel.kit import sheet

WORN_MAIL = {"all": "Light mail", "torso": {"name": "Light mail", "lost": 2}}


def wheel_inn(club):
    aldo = sheet("aldo", "ford", armor=WORN_MAIL, shield="Buckler", gear=["Rope, 50 ft", "Torch"], artha={"fate": 1})
    return club.create({"rules": "fight", "name": "The inn", "combatants": [aldo, sheet("bren", "ford")]})


def cantina(club, *foes):
    vex = crew("vex", weapons=[PISTOL, KNIFE], gear=["Medkit"], soak=3, strain=4, motivations={"fear": "Heights"})
    return club.create({"rules": "structured", "name": "Cantina", "combatants": [vex, crew("kell"), *foes]})


def party(club, seats):
    return club.ask({"type": "join", "token": seats["gm"]}, {"type": "party"})["result"]["combatants"]


def open_character(tab, name):
    tab.tap(tab.page.locator(".play").get_by_role("button", name=re.compile(f"^{name}")).first)


def test_a_burning_wheel_sheet_is_kept_and_what_came_meanwhile_stays(club):
    seats = wheel_inn(club)
    aldo = club.phone(seats["aldo"])
    open_character(aldo, "Aldo")
    aldo.look("sheets-wheel-character")
    aldo.tap("My sheet")
    expect(aldo.button("Save")).to_be_disabled()
    aldo.fill("Sword", "B5")
    aldo.fill("Power", "B5")
    aldo.tap("More Fate")
    aldo.sees("The IMS of Aldo's Arming sword goes from 3/6/9 to 4/7/10.")
    aldo.look("sheets-wheel-phone")
    club.command(seats["gm"], {"type": "adjust", "combatant": "aldo", "wounds": ["light"], "text": "A brawl."})
    club.command(
        seats["aldo"], {"type": "edit_sheet", "combatant": "aldo", "gear": {"add": ["Map"]}, "artha": {"fate": 2}}
    )
    aldo.fill("New skill", "Inn-wise")
    aldo.tap("Add the skill", "Remove Torch", "Add a weapon")
    aldo.choose("Take in hand", "Dagger")
    aldo.field("Trait 1").press_sequentially("Stubborn")
    aldo.sees("Aldo gains a trait: Stubborn.")
    aldo.look("sheets-wheel-phone-below")
    aldo.finish("Save")
    aldo.reads("Aldo's Sword goes from B4 to B5. Aldo gains a skill: Inn Wise B3.")
    kept = party(club, seats)[0]
    assert (kept["gear"], kept["traits"], kept["wounds"]) == (["Rope, 50 ft", "Map"], ["Stubborn"], ["light"])
    assert (kept["artha"]["fate"], kept["armor"]["torso"]["lost"]) == (4, 2)
    assert [weapon["name"] for weapon in kept["weapons"]] == ["Dagger", "Arming sword", "Bare fist"]


def test_armor_is_handed_over_in_three_taps_from_ones_character(club):
    seats = wheel_inn(club)
    aldo = club.phone(seats["aldo"])
    open_character(aldo, "Bren")
    expect(aldo.button("My sheet")).to_have_count(0)
    aldo.close_sheets()
    open_character(aldo, "Aldo")
    aldo.tap("Hand over")
    aldo.sees("In hand")
    aldo.look("sheets-handover-items")
    aldo.tap("Light mail")
    aldo.look("sheets-handover-takers")
    aldo.finish(re.compile("Bren$"))
    aldo.reads("Aldo hands Light mail to Bren.")
    assert party(club, seats)[1]["armor"]["torso"]["lost"] == 2


def test_a_narrative_sheet_is_kept_from_the_menu_and_says_who_can_read_a_motivation(club):
    seats = cantina(club)
    vex, gm = club.phone(seats["vex"]), club.laptop(seats["gm"])
    vex.tap("Menu", "My sheet", "More Brawn")
    expect(vex.top.get_by_role("group", name="Soak").locator("output")).to_have_text("4")
    vex.look("sheets-narrative-phone")
    vex.fill("Talent 1", "Durabel 1")
    vex.sees("Did you mean 'Durable 1'?")
    vex.fill("Talent 1", "Durable 1")
    vex.fill("Weapon", "Betsy", within=vex.top.get_by_role("group", name="weapon 1"))
    vex.sees("Vex's Pistol is now called Betsy.")
    vex.look("sheets-narrative-phone-below")
    vex.tap(vex.top.locator("summary", has_text="Motivations"))
    vex.sees("The GM can read them")
    expect(vex.field("Fear")).to_have_value("Heights")
    vex.fill("Desire", "A ship of her own")
    vex.finish("Save")
    gm.reads("Vex's Brawn goes from 2 to 3. Vex's Soak goes from 3 to 4.")
    assert not [frame for frame in gm.frames if "A ship of her own" in frame]
    kept = party(club, seats)[0]
    assert (kept["strain"], kept["durable"], kept["weapons"][0]["name"]) == (4, 1, "Betsy")
    assert kept["motivations"] == {"fear": "Heights", "desire": "A ship of her own"}

    gm.tap("Menu", "Edit the sheet", re.compile("Kell$"), "More Wound threshold")
    gm.sees("The GM changes Kell's sheet. Kell's Wound Threshold goes from 12 to 13.")
    gm.look("sheets-narrative-laptop")
    gm.finish("Save")


def test_in_a_fight_the_gm_is_asked(club):
    seats = cantina(club, gang("boss"))
    vex, gm = club.phone(seats["vex"]), club.laptop(seats["gm"])
    vex.tap("Menu", "Hand over", "Medkit", re.compile("Kell$"), "Ask the GM to allow it")
    gm.sees("needs the GM's leave: Vex hands Medkit to Kell.")
    gm.look("sheets-asked")
    vex.look("sheets-asking")
    gm.tap("Allow it once")
    gm.finish("Allow it once")
    vex.tap("The GM allows it: send again")
    expect(vex.page.locator("dialog[open]")).to_have_count(0)
    assert [entry.get("gear", []) for entry in party(club, seats)[:2]] == [[], ["Medkit"]]


def test_the_gm_renames_a_weapon_on_a_laptop(club):
    gm = club.laptop(wheel_inn(club)["gm"])
    open_character(gm, "Aldo")
    gm.tap("Edit the sheet")
    gm.tap(gm.top.get_by_role("group", name="Weapon 1").locator("summary"))
    gm.fill("Weapon's name", "Widow")
    gm.sees("Widow.")
    gm.look("sheets-wheel-laptop")
    gm.finish("Save")
    expect(gm.line("Widow")).not_to_contain_text("gains")
    gm.reads("Aldo's Arming sword is now called Widow.")


def test_an_edit_outlasts_a_reload_and_follows_the_party(club):
    seats = cantina(club)
    vex = club.phone(seats["vex"])
    vex.tap("Menu", "My sheet", "More Brawn")
    vex.fill("Weapon", "Betsy", within=vex.top.get_by_role("group", name="weapon 1"))
    vex.sees("Vex's Pistol is now called Betsy.")
    vex.page.reload()
    vex.sees("Vex's Pistol is now called Betsy.")
    roof = {"type": "next", "encounter": {"name": "The roof"}, "changes": {"vex": {"gear": ["Key"]}}}
    club.ask({"type": "join", "token": seats["gm"]}, roof)
    vex.sees("The party has gone on.")
    vex.look("sheets-left-behind")
    vex.tap("Follow them and save")
    expect(vex.page.locator(".table[data-seq]")).to_contain_text("The roof")
    vex.sees("Saved.")
    kept = party(club, seats)[0]
    assert (kept["characteristics"]["brawn"], kept["weapons"][0]["name"], kept["gear"]) == (3, "Betsy", ["Key"])

    vex.tap("Menu", "My sheet", "More Brawn")
    vex.sees("Vex's Brawn goes from 3 to 4.")
    vex.close_sheets()
    vex.page.reload()
    vex.tap("Menu", "My sheet")
    expect(vex.button("Save")).to_be_disabled()


def test_a_leave_is_for_the_edit_that_was_asked_for(club):
    seats = cantina(club, gang("boss"))
    vex, gm = club.phone(seats["vex"]), club.laptop(seats["gm"])
    vex.tap("Menu", "My sheet", "More Brawn", "Save", "Ask the GM to allow it")
    gm.tap("Allow it once")
    gm.finish("Allow it once")
    expect(vex.button("The GM allows it: send again")).to_be_visible()
    vex.tap("More Agility", "Save")
    expect(vex.button("Ask the GM to allow it")).to_be_visible()
    vex.tap("Less Agility")
    vex.finish("The GM allows it: send again")
    gm.reads("Vex uses the GM's leave to change a sheet.")
