"""What is locked and played is what the script's card, the grid and the forfeit's card show."""

import re

from playwright.sync_api import expect

from tests.web.kit import example
from tests.web.wheel.fight import act, answer, duel, lock, row, script, sealed, slots
from tests.wheel.kit import sheet

UNHURTABLE = {"tolerances": ["W50"] * 6}
_IS_IN_SIGHT = """(node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return [2, height - 2].every((down) => node.contains(document.elementFromPoint(x + width / 2, y + down)));
}"""


def two_foes(**aldo):
    encounter = duel(engages=["bren-1", "bren-2"], **UNHURTABLE, **aldo)
    encounter["combatants"][1] |= {"control": "gm", "count": 2, "reflexes": "B4", **UNHURTABLE}
    return encounter


def slot(tab, volley, action, within=None):
    return tab.button(re.compile(f"^Volley {volley}, action {action}"), within)


def key(tab, name):
    return tab.button(name, tab.page.locator(".palette"))


def adjust(club, seats, who, **fields):
    club.command(seats["gm"], {"type": "adjust", "combatant": who, "text": "So it is.", **fields})


def foes_wait(club, seats):
    for _ in range(2):
        script(club, seats["gm"], "wait wait / wait / wait")


def test_unlock_gives_the_script_that_was_locked_on_any_device_and_a_wipe_can_be_undone(club):
    seats = club.create(example("duel"), seed=1)
    phone, laptop = club.phone(seats["aldo"]), club.laptop(seats["aldo"])
    act(phone, "Push", "Push")
    lock(laptop, "Block", "Avoid", "Feint", "Strike")
    phone.tap("Unlock")
    phone.sees("Script 4 actions")
    locked = [["Block", "Avoid"], ["Feint"], ["Strike"]]
    assert slots(phone) == locked

    # The very same script is locked again, over another edit.
    phone.tap(slot(phone, 1, 1))
    act(phone, "Beat")
    lock(laptop)
    phone.tap("Unlock")
    phone.sees("Script 4 actions")
    assert slots(phone) == locked

    for wipe in ("Clear", "Suggest"):
        phone.tap(wipe)
        expect(phone.button("Undo")).to_be_visible()
        assert slots(phone) != locked
        phone.tap("Undo")
        assert slots(phone) == locked


def test_the_lock_is_always_in_sight_and_each_action_has_the_target_and_persona_shown(club):
    seats = club.create(two_foes(artha={"persona": 2}), seed=1)
    aldo = club.phone(seats["aldo"])
    main = aldo.button("Lock the script")
    expect(main).to_contain_text("4 actions to choose, at Bren 1")
    expect(main).to_be_disabled()
    expect(key(aldo, "Block and Strike (barred)")).to_contain_text("Needs a shield")
    assert main.evaluate(_IS_IN_SIGHT)
    act(aldo, "Strike")
    aldo.tap("Persona")
    aldo.choose("Target", "at Bren 2")
    aldo.look("script-two-foes-phone")
    act(aldo, "Block", "Avoid")
    key(aldo, "Feint").evaluate("(node) => node.scrollIntoView({ block: 'center' })")
    before = key(aldo, "Feint").bounding_box()
    act(aldo, "Feint")
    expect(main).to_be_enabled()
    assert abs(key(aldo, "Feint").bounding_box()["y"] - before["y"]) < 1, "nothing moves under the finger"
    assert main.evaluate(_IS_IN_SIGHT)
    expect(main).to_contain_text("at Bren 1 and Bren 2")
    aldo.look("script-whole-phone")
    aldo.tap(slot(aldo, 1, 1))
    act(aldo, "Beat")
    expect(slot(aldo, 1, 1)).to_have_text(re.compile("Beat.*Bren 1$"))
    aldo.tap("Persona", "Persona")
    expect(slot(aldo, 1, 1)).to_contain_text("2 Persona")
    aldo.tap(slot(aldo, 3, 1))
    expect(aldo.button("Persona")).to_contain_text("all in use")
    lock(aldo)
    assert sealed(club, seats["aldo"], "aldo") == [["beat bren-1", "block bren-2"], ["avoid"], ["feint bren-2"]]

    # A wound and a new pairing show on the locked script.
    adjust(club, seats, "aldo", wounds=["light"])
    club.command(seats["gm"], {"type": "pair", "combatant": "aldo", "foes": ["bren-2"]})
    shown = ["BeatBren 2, with 2 Persona", "BlockBren 2", "Avoid", "FeintBren 2Lost to a wound"]
    expect(aldo.page.locator(".locked .slot")).to_have_text(shown)
    aldo.look("script-locked-phone")
    foes_wait(club, seats)
    aldo.reads("Aldo's Beat against Bren 2")
    assert club.state(seats["aldo"])["view"]["game"]["fighters"]["aldo"]["artha"]["persona"] == 0


def test_lost_slots_need_no_filling_and_every_cause_is_in_sight(club):
    encounter = duel(weapons=["Axe"])
    encounter["combatants"][1] |= {"weapons": ["Axe"], **UNHURTABLE}
    seats = club.create(encounter, seed=1)
    club.command(seats["aldo"], {"type": "set_orders", "orders": ["roll", "spend", "forfeit", "position", "artha"]})
    script(club, seats["aldo"], "wait wait / change_stance / strike")
    script(club, seats["bren"], "wait wait / wait / wait")
    adjust(club, seats, "aldo", stance="aggressive")
    aldo = club.phone(seats["aldo"])
    expect(key(aldo, "Strike (barred)")).to_contain_text("Speed 1: 1 Strike just played")
    expect(key(aldo, "Avoid")).to_contain_text("Aggressive stance: you hesitate")
    aldo.look("script-causes-phone")
    act(aldo, "Avoid", "Draw Weapon")
    expect(slot(aldo, 1, 1)).to_contain_text("you hesitate")
    expect(slot(aldo, 1, 2)).to_have_text(re.compile("Axe, 1 of 2In hand already"))
    aldo.look("script-draw-phone")
    aldo.tap("Clear")

    adjust(club, seats, "aldo", hesitating=3)
    expect(aldo.button("Lock the script")).to_contain_text("1 action to choose")
    adjust(club, seats, "aldo", hesitating=5)
    aldo.sees("Every action is lost this exchange")
    expect(aldo.page.locator("button.slot .cause")).to_have_text(["Lost to hesitation"] * 4)
    aldo.look("script-hesitating-phone")
    lock(aldo)
    assert sealed(club, seats["aldo"], "aldo") == [["wait", "wait"], ["wait"], ["wait"]]


def test_a_forfeit_offers_only_what_will_be_played_and_keeps_the_slots_target(club):
    seats = club.create(two_foes(reflexes="B9"), seed=1)
    club.command(seats["aldo"], {"type": "set_orders", "orders": ["roll", "spend", "position"]})
    wait, great = {"action": "wait"}, {"action": "great_strike", "target": "bren-1"}
    volleys = [[wait] * 3, [{"action": "strike", "target": "bren-2"}, great, great], [{"action": "avoid"}, wait, wait]]
    answer(club, seats["aldo"], volleys=volleys)
    foes_wait(club, seats)
    aldo = club.phone(seats["aldo"])
    places = aldo.prompt("forfeit").locator("button.slot")
    aldo.tap(places.nth(5))
    adjust(club, seats, "aldo", wounds=["light"])
    expect(places.nth(5)).to_have_text("WaitLost to a wound")
    expect(places.nth(5)).to_be_disabled()
    aldo.tap(places.nth(4))
    expect(places.nth(1)).to_contain_text("A long move goes whole")
    expect(places.nth(1)).to_be_disabled()
    aldo.tap(places.nth(0))
    act(aldo, "Block and Strike (barred)")
    expect(aldo.button("Script it anyway")).to_be_visible()
    expect(aldo.button("Forfeit and change")).to_be_disabled()
    aldo.look("forfeit-choosing-phone")
    act(aldo, "Feint")
    expect(places.nth(0)).to_have_text("FeintBren 2")
    aldo.look("forfeit-chosen-phone")
    aldo.tap("Forfeit and change")
    aldo.reads("Aldo reveals Feint at Bren 2, then Great Strike at Bren 1 (1 of 2)")


def test_the_grid_aims_each_action_undoes_a_wipe_and_forfeits(club):
    encounter = two_foes()
    encounter["combatants"][0]["control"] = "gm"
    encounter["combatants"].append(encounter["combatants"][0] | {"id": "odo", "name": "Odo", "artha": {"persona": 1}})
    encounter["combatants"][1]["control"] = "player"
    seats = club.create(encounter, seed=1)
    club.command(
        seats["gm"], {"type": "set_orders", "orders": ["roll", "spend", "position", "forfeit", "boost", "help"]}
    )
    gm = club.laptop(seats["gm"])
    aldo, odo = row(gm, "Aldo"), row(gm, "Odo")
    gm.tap("More for Aldo")
    gm.finish("Offer me forfeits")
    act(gm, "Avoid", "Block", "Block", "Great Strike", "Push")
    gm.tap(slot(gm, 2, 1, aldo))
    gm.choose("Target", "at Bren 2")
    expect(gm.field("Target of Aldo").locator(":checked")).to_have_text("at 2 foes")
    gm.look("grid-aim-laptop")
    gm.tap("Copy Aldo to all", "Undo")
    assert slots(gm, odo) == [["Push"], [], []]
    gm.tap("Clear", "Undo")
    assert slots(gm, aldo) == [["Avoid", "Block"], ["Block"], ["Great Strike"]]
    act(gm, "Avoid", "Avoid", "Avoid")
    gm.tap("Lock 2 scripts")
    gm.sees("Locked in")
    wanted = [["avoid", "block bren-1"], ["block bren-2"], ["great_strike bren-1 damage"]]
    assert sealed(club, seats["gm"], "aldo") == wanted

    def exchange_begins():
        for who in ("bren-1", "bren-2"):
            prompt = club.state(seats[who])["prompts"][0]
            script(club, seats[who], "/".join("wait " * n for n in prompt["detail"]["spreads"][0]))

    exchange_begins()
    gm.sees("Change any script before volley 2?")
    gm.tap(odo.locator("button.slot").last, odo.locator("button.slot").first)
    act(gm, "Assess")
    gm.tap(odo.locator("button.slot").first)
    act(gm, "Feint")
    gm.look("grid-forfeit-laptop")
    gm.tap("Change 1, keep 1")
    gm.reads("Odo reveals Feint at Bren 1.")
    gm.reads("Aldo reveals Block against Bren 2.")

    # The Great Strike that is carried over stays on its foe when the row is turned.
    gm.sees("Script 2 fighters")
    gm.page.set_viewport_size({"width": 360, "height": 740})
    gm.choose("Target of Aldo", "at Bren 2")
    act(gm, "Beat", "Avoid", "Avoid")
    expect(slot(gm, 1, 1, aldo)).to_contain_text("Bren 1")
    gm.look("grid-carried-phone")
    assert gm.button("Lock 1 script").evaluate(_IS_IN_SIGHT)
    gm.tap("Lock 1 script")
    gm.sees("Locked in")
    assert sealed(club, seats["gm"], "aldo")[0] == ["great_strike bren-1 damage", "beat bren-2"]


def gate():
    """Aldo faces Guard and Guard 2, and Bren faces Guard 3 and the Captain."""
    foes = {"guard": "aldo", "guard-2": "aldo", "guard-3": "bren", "captain": "bren"}
    sheets = [sheet(who, "ford", **UNHURTABLE) for who in ("aldo", "bren")]
    for who, foe in foes.items():
        sheets.append(sheet(who, "road", name=who.replace("-", " ").title(), control="gm", engages=[foe], **UNHURTABLE))
    return {"rules": "fight", "combatants": sheets}


def test_the_grid_follows_a_swap_copies_to_the_group_and_drafts_only_what_is_empty(club):
    seats = club.create(gate(), seed=1)
    gm = club.laptop(seats["gm"])
    act(gm, "Strike")
    gm.tap("Copy Guard to every Guard")
    expect(slot(gm, 1, 1, row(gm, "Guard 3"))).to_contain_text("Strike")
    assert slots(gm, row(gm, "Captain")) == [[], [], []]

    club.command(seats["gm"], {"type": "pair", "combatant": "aldo", "foes": ["guard", "guard-3", "captain"]})
    aims = {"Guard 2": "at Bren (not engaged)", "Guard 3": "at Bren", "Captain": "at Bren"}
    for name, aim in aims.items():
        expect(gm.field(f"Target of {name}").locator(":checked")).to_have_text(aim)

    third = row(gm, "Guard 3")
    gm.tap(slot(gm, 3, 1, third))
    act(gm, "Intimidate")
    gm.tap("Draft the rest")
    expect(gm.button("Lock 4 scripts")).to_be_enabled()
    drafted = slots(gm, third)
    assert (drafted[0][0], drafted[2]) == ("Strike", ["Intimidate"])
    gm.tap("Lock 4 scripts")
    gm.sees("Locked in")
    assert sealed(club, seats["gm"], "guard-2")[0][0] == "strike bren"

    # One who faces nobody still finds their own card first.
    club.command(seats["gm"], {"type": "pair", "combatant": "bren", "foes": []})
    expect(club.phone(seats["bren"]).page.locator(".fighter").first).to_have_attribute("data-fighter", "bren")


def test_a_forfeit_fits_a_phone_same_again_fills_what_is_left_and_an_allowed_action_says_so(club):
    seats = club.create(two_foes(artha={"persona": 2}), seed=1)
    club.command(seats["aldo"], {"type": "set_orders", "orders": ["roll", "spend", "position", "artha", "boost"]})
    script(club, seats["aldo"], "avoid wait / wait / avoid")
    foes_wait(club, seats)
    aldo = club.phone(seats["aldo"])
    places = aldo.prompt("forfeit").locator("button.slot")
    aldo.tap(places.nth(0), places.nth(1))
    act(aldo, "Great Strike")
    aldo.look("forfeit-particulars-phone")
    assert aldo.prompt("forfeit").get_by_text("More damage").bounding_box()["height"] < 50
    assert aldo.field("Target").bounding_box()["width"] > 150
    aldo.tap(places.nth(1))
    act(aldo, "Feint")
    aldo.tap("Forfeit and change")

    aldo.tap("Same again")
    assert slots(aldo) == [["Avoid", "Wait"], [], ["Feint"]]
    act(aldo, "Block and Strike (barred)")
    aldo.tap("Script it anyway")
    main = aldo.button("Lock the script")
    expect(main).to_contain_text("The GM must allow")
    club.command(seats["gm"], {"type": "allow", "seat": "aldo", "code": "shield_needed", "text": "This once."})
    expect(main).to_contain_text("The GM has allowed it")
    expect(slot(aldo, 2, 1)).to_contain_text("The GM allows it")
    expect(aldo.page.locator(".slot.lost, .barred-why")).to_have_count(0)
    aldo.look("script-allowed-phone")
    lock(aldo)


def test_a_phone_leaves_the_title_and_the_palette_room(club):
    aldo = club.phone(club.create(duel() | {"deadline": 86400}, seed=1)["aldo"])
    card = aldo.prompt("script")
    assert card.locator("h2").first.bounding_box()["width"] > 240
    aldo.look("script-deadline-phone")
    key(aldo, "Feint").evaluate("(node) => node.scrollIntoView({ block: 'end' })")
    aldo.look("script-scrolled-phone")
    assert slot(aldo, 1, 1).evaluate(_IS_IN_SIGHT)
    assert not card.locator(".segmented").evaluate(_IS_IN_SIGHT)
