"""A whole evening of Fight!, through the page alone. The dice are not seeded, so no step may hang on how they fall."""

import json
import re

from playwright.sync_api import expect

from tests.web.wheel.fight import act, fighter, lock, row

PARTY = """Name,Side,Will,Perception,Agility,Speed,Power,Forte,Steel,Sword,Weapon,Player
Bren,party,B4,B4,B4,B4,B4,B4,B5,B4,Arming sword,yes
Cass,party,B4,B4,B4,B4,B4,B4,B5,B4,Arming sword,yes
Dunn,party,B4,B4,B4,B4,B4,B4,B5,B4,Arming sword,yes
Edda,party,B4,B4,B4,B4,B4,B4,B5,B4,Arming sword,yes
"""
SECRET = "Kick over the brazier"


def order(tab, label, on):
    tab.tap("Menu", "Standing orders")
    before = tab.seq
    tab.top.get_by_role("checkbox", name=label).set_checked(on)
    tab.reach(before + 1)
    tab.close_sheets()


def link_in(gm):
    link = gm.field("Link").input_value()
    gm.close_sheets()
    return link


def play_until(gm, tabs, done):
    """Each takes the default of whatever the dice bring up, until the GM's page shows `done`."""
    while True:
        seq = gm.seq
        if done.count():
            return
        for tab in tabs:
            tab.reach(seq)
            default = tab.page.locator(".prompt .picks .primary:enabled")
            if default.count():
                tab.tap(default.first)
                break
        gm.reach(seq + 1)


def set_up(club, tmp_path):
    gm = club.host()
    gm.tap("Your own")
    gm.fill("Name of the encounter", "The gatehouse")
    gm.tap("Add a character")
    gm.fill("Name", "Aldo")
    gm.fill("Power", "B6")
    gm.fill("Forte", "B6")
    expect(gm.field("Reflexes")).to_have_attribute("placeholder", "B4")
    expect(gm.field("Mortal")).to_have_attribute("placeholder", "B12")
    gm.sees("IMS 4/8/12")
    gm.sees("own examples, not the book's")
    gm.fill("Mortal", "B13")
    expect(gm.field("Light")).to_have_value("B7")
    gm.tap("More Persona", "More Persona", "Add armor")
    gm.look("fight-sheet-laptop")
    gm.finish("Done")

    (tmp_path / "party.csv").write_text(PARTY)
    gm.page.locator("input[type=file]").set_input_files(tmp_path / "party.csv")
    gm.sees("Edda")
    for name, copies in (("Captain", 1), ("Guard", 5)):
        gm.tap("Add opposition")
        gm.fill("Name", name)
        gm.tap(*["More Copies"] * (copies - 1))
        gm.finish("Done")
    gm.top.get_by_label("Players may throw real dice").check()
    gm.top.get_by_label("Start at once").uncheck()
    gm.look("fight-editor-laptop")
    gm.tap("Create")
    return gm


def test_five_players_against_a_captain_and_five_guards(club, tmp_path):
    gm = set_up(club, tmp_path)

    # One link for all. A preview of it uses up nothing.
    gm.tap("Invite")
    invitation = link_in(gm)
    preview = club.phone(invitation)
    preview.sees("Aldo")
    preview.page.close()
    aldo, bren, cass, dunn, edda = players = [club.phone(invitation) for _ in range(5)]
    for tab, name in zip(players, ("Aldo", "Bren", "Cass", "Dunn", "Edda"), strict=True):
        tab.tap(tab.page.get_by_role("button", name=name))
        expect(fighter(tab, name)).to_be_visible()

    # Paired off, with two on Edda.
    gm.tap("Pair them off")
    pairs = {"Aldo": "Guard 1", "Bren": "Guard 2", "Cass": "Guard 3", "Dunn": "Guard 4", "Edda": "Guard 5"}
    for name, foe in [*pairs.items(), ("Edda", "Captain")]:
        gm.tap(foe, within=gm.top.get_by_role("group", name=f"{name} faces"))
        gm.reads(f"{name} engages {foe}.")
    gm.look("fight-pairing-laptop")
    gm.close_sheets()
    gm.tap(gm.prompt("start").locator(".primary"))
    order(aldo, "Boost", False)
    order(bren, "I throw real dice", True)

    # Scripts. A draft outlives a reload, and a locked one can be unlocked.
    act(aldo, "Counterstrike", "Avoid")
    aldo.page.reload()
    expect(aldo.button("Volley 1, action 1: Counterstrike Guard 1")).to_be_visible()
    lock(aldo, "Avoid", "Avoid")
    expect(fighter(bren, "Aldo")).to_contain_text("Ready")
    expect(fighter(bren, "Cass")).to_contain_text("Scripting")
    lock(bren, "Block", "Avoid", "Avoid", "Avoid")
    bren.tap("Unlock", re.compile("Volley 1, action 1: Block"))
    lock(bren, "Strike")
    act(cass, "Avoid", "Avoid", "Physical Action")
    cass.fill("What do you do?", SECRET)
    lock(cass)
    cass.look("fight-locked-phone")

    # Dunn loses his link. The old one dies, and his script stays.
    lock(dunn, "Avoid", "Block", "Block", "Avoid")
    gm.tap("Who is here", "Seat of Dunn", "New link", "Make a new link")
    lost, dunn = dunn, club.phone(link_in(gm))
    lost.sees("This link no longer works")
    expect(dunn.page.locator(".locked .slot b")).to_have_text(["Avoid", "Block", "Block", "Avoid"])

    # Edda leaves a standing script, and goes.
    act(edda, "Block", "Avoid", "Avoid", "Avoid")
    edda.tap("More")
    edda.finish("Make this the standing script")
    edda.page.close()

    # The GM's grid.
    act(gm, "Avoid", "Avoid", "Block", "Block", "Wait", "Avoid", "Block", "Avoid")
    gm.tap("Copy Guard 1 to every Guard")
    gm.tap(re.compile("Volley 1, action 1"), within=row(gm, "Guard 1"))
    act(gm, "Strike")
    gm.look("fight-grid-laptop")
    gm.tap("Lock 6 scripts")
    for tab in (aldo, bren, cass, dunn):
        expect(fighter(tab, "Guard 5")).to_contain_text("Ready")

    others = [aldo, bren, dunn, edda, gm]
    assert any(SECRET in frame for frame in cass.frames)
    assert not any(SECRET in frame for tab in others for frame in tab.frames)
    for tab, own in ((aldo, "aldo"), (bren, "bren"), (cass, "cass"), (dunn, "dunn")):
        entries = [entry for frame in tab.frames for entry in json.loads(frame).get("entries", [])]
        sealed = [event for entry in entries for event in entry["events"] if event["type"] == "VolleyScripted"]
        assert len({event["combatant"] for event in sealed}) == 10
        assert {event["combatant"] for event in sealed if event.get("moves")} == {own}

    # A nudge, and then play goes on with her standing script.
    gm.tap("Nudge")
    gm.reads("The table is waiting for Edda.")
    gm.tap("Seat of Edda")
    gm.finish("Move on")
    gm.reads("The GM moves on without Edda.")
    gm.reads("Edda reveals Block against")
    gm.tap("Rule on Edda", "Hand over")
    gm.choose("Played by", "Cass's player")
    gm.finish("Hand over")

    # The first volley waits for a split, for artha and for real dice.
    aldo.sees("Split Aldo's 4 dice")
    aldo.look("fight-split-phone")
    aldo.tap(re.compile("^4D to defend, 0D to strike"))
    aldo.sees("Spend artha on Aldo's Counterstrike")
    aldo.look("fight-boost-phone")
    aldo.tap(re.compile("^1 Persona: 5D"))
    for place, face in enumerate("6621", 1):
        bren.tap(face, within=bren.top.get_by_role("group", name=f"Die {place}"))
    bren.look("fight-dice-phone")
    bren.tap("Use these faces")
    gm.reads("Bren's Strike against Guard 2, unopposed, hits: 2 against Ob 1.")
    expect(gm.page.locator(".story").get_by_role("img", name="Real dice 6 6 2 1: 2 successes")).to_be_attached()
    order(aldo, "Boost", True)
    order(bren, "I throw real dice", False)
    present = [aldo, bren, cass, dunn, gm]
    play_until(gm, present, gm.prompt("adjudicate"))
    # Power 4 and an arming sword make an Incidental hit B3, which is a superficial wound to Forte 4.
    expect(fighter(dunn, "Guard 2").get_by_role("img", name="1 superficial wound")).to_be_visible()

    # The brazier.
    gm.sees(f"Rule on Cass's Physical Action: {SECRET}")
    gm.look("fight-adjudicate-laptop")
    gm.tap("Call for a test")
    expect(gm.field("What is tried")).to_have_value(SECRET)
    gm.choose("Ability", "Power")
    for outcome in ("On success", "On failure"):
        effect = gm.top.locator("details").filter(has_text=outcome)
        gm.tap(effect.locator("summary"))
        gm.choose("Falls on", "Guard 3", within=effect)
        effect.get_by_label("Knocked down").check()
    gm.look("fight-improvise-laptop")
    gm.finish("Roll it")
    gm.reads("The GM calls for Cass's Power at Ob 2.")

    # A latecomer watches, and is brought in.
    gm.tap("Invite", "Spectators")
    watcher = club.laptop(link_in(gm))
    expect(watcher.page.locator(".clash")).to_contain_text(SECRET)
    watcher.look("fight-spectator-laptop")
    watcher.page.close()
    gm.tap("Rulings", "Add combatants", "Add a character")
    gm.fill("Name", "Finn")
    gm.tap("Done")
    gm.finish("Bring them in")
    finn = club.phone(invitation)
    finn.tap(finn.page.get_by_role("button", name="Finn"))
    expect(fighter(finn, "Finn")).to_contain_text("Enters in exchange 2")

    # They stop mid-exchange, the server restarts, and they go on by post.
    gm.tap("Menu", "Pace and dice", "By post")
    gm.finish("Save")
    club.restart()
    gm.fill("Tell the table", "Coals everywhere.")
    gm.tap("Play on")
    cass.reads("Coals everywhere.")
    play_until(gm, [*present, finn], gm.prompt("script"))
    expect(fighter(cass, "Guard 3")).to_contain_text("Down")
    finn.sees("Script 4 actions")
    cass.sees("Script 2 fighters")
    cass.look("fight-grid-phone")
    gm.tap("Same again")
    expect(row(gm, "Guard 4").locator(".slot b")).to_have_text(["Wait", "Avoid", "Block", "Avoid"])

    # Next day: "my Block should have worked."
    line = dunn.line("Dunn's Block against Guard 4's Avoid has no effect.")
    seq = int(line.get_attribute("data-seq"))
    dunn.tap(re.compile("^Story"), f"Why? Line {seq}")
    dunn.page.evaluate("document.addEventListener('copy', () => (window.copied = String(getSelection())))")
    dunn.tap("Copy link")
    dunn.page.goto(dunn.page.evaluate("window.copied"))
    dunn.sees("The cell for Block against Avoid is —")
    dunn.tap("Board")
    meeting = dunn.page.locator(".clash .meeting").first
    expect(meeting.locator(".slot b")).to_have_text(["Block", "Avoid"])
    expect(meeting).to_contain_text("No effect")
    dunn.look("fight-moment-phone")
    dunn.tap("Back to the table", re.compile("^Story"), f"Why? Line {seq}", "Challenge")
    dunn.fill("What is wrong?", "My Block should have worked.")
    dunn.finish("Send to the GM")
    gm.tap("Rule from here on", "Dunn", "Adjust", "More Light")
    gm.tap(gm.top.get_by_text("Artha", exact=True), "More Fate")
    gm.look("fight-adjust-laptop")
    gm.finish("Adjust")
    expect(dunn.page.locator(f".story .entry[data-seq='{seq}']")).to_contain_text("Corrected")

    # Wounds, worn armor and artha carry into the next fight.
    gm.tap("Rule on Aldo", "Adjust", gm.page.get_by_text("Armor dice lost"), "More Left leg")
    gm.finish("Adjust")
    gm.tap("Rulings", "End the encounter", "Party")
    gm.finish("End the encounter")
    gm.tap("Next encounter", "Add opposition")
    gm.finish("Done")
    gm.tap("Lead them on")
    gm.sees("The next encounter")
    dunn.sees("The next encounter")
    expect(fighter(dunn, "Dunn").get_by_role("img", name="1 light wound")).to_be_visible()
    expect(fighter(dunn, "Dunn")).to_contain_text("1\xa0Fate")
    expect(fighter(dunn, "Aldo")).to_contain_text("1\xa0Persona")
    expect(fighter(dunn, "Aldo").get_by_role("img", name="Left leg 0D, 1 lost")).to_be_visible()
