"""Each part of a Fight!'s page. The seeds only fix the dice."""

import re

from playwright.sync_api import expect

from tests.live import ROOT, tiltyard
from tests.web.kit import PHONE, example
from tests.web.wheel.fight import act, answer, duel, fighter, lock, row, rule, script, sealed, slots
from tiltyard.domain.wheel.fight.prompts.asks import KINDS


def test_six_taps_and_a_small_load_lead_from_the_invitation_to_a_locked_script(club):
    seats = club.create(example("duel"), seed=1)
    aldo = club.phone(seats["invitation"])
    aldo.tap(aldo.page.get_by_role("button", name="Aldo"), "Strike")
    aldo.look("fight-script-phone")
    aldo.tap("Block", "Feint", "Avoid", "Lock the script")
    aldo.sees("Locked in")
    assert aldo.taps == 6
    sizes = aldo.page.evaluate("performance.getEntries().map((each) => each.encodedBodySize ?? 0)")
    assert 50_000 < sum(sizes) < 150_000
    assert slots(aldo, aldo.page.locator(".locked")) == [["Strike", "Block"], ["Feint"], ["Avoid"]]


def test_a_script_is_written_and_locked_by_keyboard(club):
    seats = club.create(example("duel"), seed=1)
    aldo = club.laptop(seats["aldo"], color_scheme="dark")
    aldo.button("Block").focus()
    aldo.sees("Stop one foe's attack")
    aldo.look("fight-script-dark")
    for key in ("Enter", "Tab", "Enter", "Enter", "Shift+Tab", "Enter"):
        aldo.page.keyboard.press(key)
    expect(aldo.button("Lock the script")).to_be_focused()
    aldo.page.keyboard.press("Enter")
    aldo.sees("Locked in")
    assert sealed(club, seats["aldo"], "aldo") == [["block bren", "avoid"], ["avoid"], ["block bren"]]


def test_what_the_rules_forbid_is_barred_with_its_reason(club):
    aldo = club.phone(club.create(duel(weapons=["Spear"]), seed=1)["aldo"])
    act(aldo, "Strike", "Charge (barred)")
    aldo.sees("A Charge must be the first action of its volley.")
    aldo.look("fight-barred-phone")
    act(aldo, "Lock (barred)")
    aldo.sees("Lock needs a free hand")
    act(aldo, "Strike", "Strike (barred)")
    aldo.sees("Spear has speed 2")
    act(aldo, "Charge")
    aldo.tap("Spread 1·2·1")
    aldo.sees("A Charge must be the first action of its volley.")
    assert slots(aldo) == [["Strike", "Strike"], ["Charge"], []]


def test_a_two_action_move_comes_and_goes_whole_and_is_finished_next_exchange(club):
    seats = club.create(example("duel"), seed=1)
    aldo = club.phone(seats["aldo"])
    aldo.tap("Spread 1·1·2")
    act(aldo, "Great Strike")
    assert slots(aldo) == [["Great Strike"], ["Great Strike"], []]
    aldo.tap(re.compile("^Volley 2, action 1"))
    act(aldo, "Avoid")
    assert slots(aldo) == [["Avoid"], [], []]
    act(aldo, "Change Stance")
    aldo.tap("Aggressive")
    act(aldo, "Wait", "Great Strike")
    aldo.tap("Pierce armor")
    lock(aldo)
    wanted = [["avoid"], ["change_stance aggressive"], ["wait", "great_strike bren va"]]
    assert sealed(club, seats["aldo"], "aldo") == wanted
    script(club, seats["bren"], "wait wait / wait / wait")
    expect(aldo.button(re.compile("^Volley 1, action 1: Great Strike 2 of 2"))).to_be_disabled()
    expect(fighter(aldo, "Aldo").get_by_role("img", name="Aggressive stance")).to_be_visible()


def test_a_draft_turns_on_the_new_foe_when_the_gm_pairs_anew(club):
    encounter = duel(engages=["bren-1"])
    encounter["combatants"][1] |= {"control": "gm", "count": 2}
    seats = club.create(encounter, seed=1)
    aldo = club.phone(seats["aldo"])
    act(aldo, "Strike")
    expect(aldo.button("Volley 1, action 1: Strike Bren 1")).to_be_visible()
    club.command(seats["gm"], {"type": "pair", "combatant": "aldo", "foes": ["bren-2"]})
    expect(aldo.button("Volley 1, action 1: Strike Bren 2")).to_be_visible()
    aldo.choose("Target", "at Bren 1 (not engaged)")
    lock(aldo, "Push", "Avoid", "Avoid")
    assert sealed(club, seats["aldo"], "aldo")[0] == ["strike bren-2", "push bren-1"]


def test_a_draft_stops_aiming_at_a_foe_who_changes_sides(club):
    encounter = duel(side="Ours")
    encounter["combatants"][1] |= {"control": "gm", "count": 2}
    seats = club.create(encounter, seed=1)
    club.command(seats["gm"], {"type": "pair", "combatant": "aldo", "foes": ["bren-1"]})
    aldo = club.phone(seats["aldo"])
    aldo.choose("Target", "at Bren 2 (not engaged)")
    club.command(seats["gm"], {"type": "adjust", "combatant": "bren-2", "side": "Ours", "text": "Bribed."})
    aldo.reach(club.state(seats["aldo"])["seq"])
    act(aldo, "Strike")
    expect(aldo.button(re.compile("^Volley 1, action 1: Strike"))).not_to_have_accessible_name(re.compile("Bren 2"))
    lock(aldo, "Avoid", "Avoid", "Avoid")
    assert sealed(club, seats["aldo"], "aldo")[0] == ["strike bren-1", "avoid"]


def test_the_gm_can_allow_what_is_barred(club):
    seats = club.create(example("duel"), seed=1)
    aldo, gm = club.phone(seats["aldo"]), club.laptop(seats["gm"])
    act(aldo, "Avoid", "Charge (barred)")
    aldo.tap("Script it anyway", "Avoid", "Avoid", "Lock the script", "Ask the GM to allow it")
    assert slots(aldo) == [["Avoid", "Charge"], ["Avoid"], ["Avoid"]]
    gm.tap("Allow it once")
    gm.finish("Allow it once")
    aldo.tap("The GM allows it: send again")
    aldo.sees("Locked in")


def test_the_hint_gives_an_actions_row_of_the_matrix(club):
    aldo = club.phone(club.create(example("duel"), seed=1)["aldo"])
    aldo.tap("Feint", "Against what?")
    expect(aldo.top.get_by_role("listitem").filter(has_text="Ob 1")).to_contain_text("Block, Counterstrike")
    aldo.look("fight-guide-phone")


def test_volleys_turn_over_one_at_a_time_with_the_cell_and_both_pools(club):
    seats = club.create(duel(armor="Full plate", shield="Heater"), seed=1)
    club.command(seats["aldo"], {"type": "set_orders", "orders": ["roll", "offer", "spend", "forfeit", "position"]})
    script(club, seats["aldo"], "block avoid / avoid / avoid")
    bren = club.laptop(seats["bren"], dwell=True)
    bren.page.clock.install()
    act(bren, "Strike", "Avoid", "Avoid", "Block")
    bren.page.clock.pause_at(bren.page.evaluate("Date.now() / 1000 + 5"))
    bren.tap("Lock the script")
    clash = bren.page.locator(".clash")
    expect(clash.locator(".slot b")).to_have_text(["Block", "Strike"])
    expect(clash.locator(".d6")).to_have_count(0)
    expect(fighter(bren, "Aldo").locator(".sealed")).to_have_count(2)
    bren.page.clock.run_for(1500)
    expect(clash.locator(".reading .cell")).to_have_text(["vs Skill", "vs Skill"])
    # Sword B4 and a heater's 3 dice, against Sword B5.
    assert [each.locator(".d6").count() for each in clash.locator(".corner").all()] == [7, 5]
    expect(bren.prompt()).to_have_count(0)
    bren.page.clock.resume()
    bren.look("fight-clash-laptop")


def test_each_of_two_blows_on_one_fighter_is_shown_with_its_own_armor_roll(club):
    encounter = duel(armor={"all": 20}, reflexes="B1")
    bren = encounter["combatants"][1]
    bren |= {"skills": {"sword": "B20"}, "reflexes": "B1", "control": "gm", "count": 2}
    seats = club.create(encounter, seed=1)
    club.command(seats["gm"], {"type": "set_orders", "orders": ["roll", "spend", "help", "offer"]})
    script(club, seats["aldo"], "wait / /")
    for _ in range(2):
        script(club, seats["gm"], "strike / /")
    gm = club.laptop(seats["gm"])
    gm.tap(gm.line("lands a").get_by_role("button"), "See the moment")
    turned = "Aldo's armor on the head turns the blow(?!.*armor)"
    blows = [re.compile(f"^Bren {n}'s Arming sword lands[^.]+\\.{turned}") for n in "12"]
    expect(gm.page.locator(".aftermath")).to_have_text(blows)


def test_the_page_explains_each_standing_order_as_the_referee_does(club):
    aldo = club.phone(club.create(example("duel"), seed=1)["aldo"])
    aldo.tap("Menu", "Standing orders")
    for does in KINDS.values():
        aldo.sees(does)


def test_an_action_is_forfeited_to_change_another(club):
    seats = club.create(example("duel"), seed=1)
    aldo = club.phone(seats["aldo"])
    aldo.tap("More")
    aldo.finish("Offer me forfeits")
    lock(aldo, "Avoid", "Avoid", "Block", "Wait")
    script(club, seats["bren"], "wait wait / wait / wait")
    aldo.sees("Tap an action to give it up.")
    aldo.tap("Wait", "Block")
    act(aldo, "Beat")
    aldo.look("fight-forfeit-phone")
    aldo.tap("Forfeit and change")
    aldo.reads("Aldo reveals Beat at Bren.")


def test_a_fighter_flees_thinks_better_of_it_and_surrenders(club):
    aldo = club.phone(club.create(example("duel"), seed=1)["aldo"])
    aldo.tap("More")
    aldo.look("fight-more-phone")
    aldo.finish("Flee")
    expect(fighter(aldo, "Aldo")).to_contain_text("Fleeing")
    aldo.tap("More")
    aldo.finish("Stop fleeing")
    aldo.tap("More", "Surrender")
    aldo.finish("Surrender")
    aldo.sees("Victory: Bren")
    expect(fighter(aldo, "Bren")).not_to_contain_text("Scripting")


def test_the_grid_copies_to_the_group_each_at_its_own_foe_and_a_bot_drafts_the_rest(club):
    seats = club.create(example("melee"), seed=3, bots=["bren", "cass", "dunn", "edda"])
    gm = club.laptop(seats["gm"])
    gm.tap(re.compile("^Volley 1, action 1"), within=row(gm, "Guard 1"))
    act(gm, "Strike", "Block", "Push", "Avoid")
    gm.tap("Next spread for Guard 1", "Copy Guard 1 to every Guard")
    assert slots(gm, row(gm, "Guard 5")) == [["Strike"], ["Block", "Push"], ["Avoid"]]
    assert slots(gm, row(gm, "Captain Orrin")) == [[], [], []]
    gm.field("Target of Guard 5").select_option(index=1)
    foes = [gm.field(f"Target of Guard {n}").locator(":checked").inner_text().split()[1] for n in range(1, 6)]
    assert len(set(foes)) > 2
    gm.tap("Draft the rest", "Lock 6 scripts")
    gm.tap("Unlock Guard 5")
    gm.sees("Script 4 actions")
    assert slots(gm) == [["Strike"], ["Block", "Push"], ["Avoid"]]
    expect(gm.field("Target").locator(":checked")).to_contain_text(foes[4])
    gm.look("fight-unlocked-laptop")
    gm.tap("Lock the script")
    answer(club, seats["aldo"])
    for n, foe in enumerate(foes, 1):
        gm.reads(f"Guard {n} reveals Strike at {foe}.")


def test_the_gm_changes_gear_and_tolerances_in_mid_fight(club):
    seats = club.create(duel(armor={"arms": "Light mail", "head": "Gambeson"}), seed=1)
    gm = club.laptop(seats["gm"])
    with rule(gm, "Change the gear"):
        gm.choose("In hand", "Spear")
        gm.tap("Add a weapon", "Remove piece 1", "Add armor")
        gm.choose("Covers", "Legs", within=gm.top.get_by_role("group", name="Piece 2"))
        gm.look("fight-rearm-laptop")
    with rule(gm, "Change the sheet"):
        gm.tap(gm.top.get_by_text("Tolerances", exact=True))
        gm.fill("Mortal", "B13")
    game = club.state(seats["gm"])["view"]["game"]
    aldo = game["fighters"]["aldo"]
    assert aldo["weapon"] == "Spear"
    assert len(game["profiles"]["aldo"]["weapons"]) == 3, "the spear, the new one and the fist"
    assert game["profiles"]["aldo"]["tolerances"][-1] == "B13"
    worn = {place: piece["name"] for place, piece in aldo["armor"].items() if piece["left"]}
    assert worn == {
        "right_arm": "Light mail",
        "left_arm": "Light mail",
        "right_leg": "Gambeson",
        "left_leg": "Gambeson",
    }


def test_each_ruling_is_two_taps_away_and_is_drawn_for_the_players(club):
    encounter = duel(armor="Light mail", weapons=["Arming sword", "Dagger"])
    encounter["combatants"].append(encounter["combatants"][1] | {"id": "odo", "name": "<b>Odo</b>", "control": "gm"})
    seats = club.create(encounter, seed=1)
    gm, aldo = club.laptop(seats["gm"]), club.phone(seats["aldo"], color_scheme="dark")
    drawn = fighter(aldo, "Aldo")

    with rule(gm, "Adjust"):
        gm.tap("More Light", "More Superficial", "Defensive")
        gm.tap("Held", within=gm.top.get_by_role("group", name="Advantage against Bren"))
        gm.choose("In hand", "Dagger")
        gm.tap(gm.top.get_by_text("Hesitation and Locks"), "More Locked by Bren")
        gm.tap(gm.top.get_by_text("Armor dice lost"), "More Torso")
    for name in ("1 superficial wound, 1 light wound", "Defensive stance", "Torso 3D, 1 lost"):
        expect(drawn.get_by_role("img", name=name)).to_be_visible()
    expect(drawn).to_contain_text(re.compile("Dagger.*Reflexes 3.*−1D \\+1 Ob.*−1D by Bren"))
    expect(aldo.page.get_by_role("img", name="Aldo has the advantage over Bren")).to_be_visible()
    aldo.sees("Script 3 actions")

    with rule(gm, "Add a modifier"):
        gm.fill("Name", "<i>Mud</i>")
        gm.tap("More Obstacle", "Until lifted")
    expect(drawn).to_contain_text("+1 Ob <i>Mud</i>")
    drawn.scroll_into_view_if_needed()
    aldo.look("fight-board-phone")
    with rule(gm, "Lift a modifier"):
        pass
    expect(drawn).not_to_contain_text("Mud")

    with rule(gm, "Change the sheet"):
        gm.fill("Power", "b6")
        gm.fill("New skill", "Two-Fisted Fighting")
        gm.look("fight-restat-laptop")
    aldo.tap("Aldo", within=drawn)
    aldo.sees("Two fisted fighting")
    aldo.sees("IMS B4/B8/B12")
    aldo.look("fight-fighter-phone")
    aldo.close_sheets()

    with rule(gm, "Recover"):
        gm.tap("More Award Deeds")
    gm.reads("Aldo earns 1 Deeds, and has 1.")
    expect(gm.line("Aldo earns 1 Deeds")).not_to_contain_text(re.compile("recovers|mended"))
    with rule(gm, "Recover"):
        gm.field("Heal every wound").check()
        gm.field("Mend all armor").check()
        gm.tap("Less Heal light")
    expect(drawn.get_by_role("img", name="1 light wound", exact=True)).to_be_visible()
    expect(drawn.get_by_role("img", name="Torso 4D;")).to_be_visible()
    expect(drawn).to_contain_text("1\xa0Deeds")

    with rule(gm, "Pair off"):
        gm.tap("<b>Odo</b>")
    gm.reads("Aldo no longer faces <b>Odo</b>.")
    with rule(gm, "Remove"):
        gm.choose("Fighter", "<b>Odo</b>")
    expect(aldo.page.get_by_role("article")).to_have_count(2)


def test_the_forms_make_a_fighter_and_house_rules_on_a_phone(club):
    gm = club.host(PHONE)
    gm.tap("Your own", "Add a character")
    gm.fill("Perception", "G4")
    expect(gm.field("Reflexes")).to_have_attribute("placeholder", "B4")
    gm.look("fight-sheet-phone")
    gm.fill("Will", "B0")
    gm.sees("Will: B0 cannot fight.")
    gm.fill("Will", "B7")
    expect(gm.field("Hesitation")).to_have_attribute("placeholder", "3")
    gm.fill("Reflexes", "5")
    gm.fill("New skill", "Flail")
    gm.tap("Add the skill", gm.top.get_by_text("In hand ·"))
    gm.fill("Weapon's name", "War flail")
    gm.choose("Skill", "Flail")
    gm.fill("Weapon power", 5)
    gm.sees("IMS 5/9/13")
    gm.tap("Add armor", "Add armor")
    gm.choose("Armor", "Full plate", within=gm.top.get_by_role("group", name="Piece 2"))
    gm.choose("Shield", "Buckler, 1D")
    gm.look("fight-gear-phone")
    gm.finish("Done")
    gm.tap("Add opposition")
    gm.finish("Done")

    gm.top.get_by_role("checkbox", name="Forfeits").uncheck()
    gm.tap(gm.top.get_by_text("House rules"), "Change this cell")
    gm.fill("Strike against Block", "easy")
    gm.sees("Strike against Block: 'easy' is not a cell")
    gm.fill("Strike against Block", "Ob 3")
    gm.choose("Change a number", "Torso dice")
    gm.fill("Torso dice", 2)
    gm.choose("Change an action's cost", "Get Up")
    gm.choose("Cost of Get Up", "1")
    gm.look("fight-options-phone")
    gm.tap("Create")
    expect(fighter(gm, "Hero").get_by_role("img", name="Head 1D; Torso 8D")).to_be_visible()
    expect(fighter(gm, "Hero")).to_contain_text(re.compile("War flail.*Reflexes 5"))
    reference = club.state(gm.page.url.partition("#")[2])["view"]["game"]["reference"]
    assert reference["matrix"]["strike"]["block"] == "Ob 3"
    assert (reference["actions"]["get_up"]["cost"], reference["options"]["forfeits"]) == (1, False)


def test_the_single_file_replay_has_the_styles_that_the_fights_sheet_imports(club, tmp_path):
    page = tmp_path / "replay.html"
    assert tiltyard("replay", ROOT / "tests/golden/duel.jsonl", "--html", page).returncode == 0
    tab = club.laptop(page.as_uri(), offline=True)
    expect(fighter(tab, "Aldo")).to_have_css("display", "grid")
