"""A newcomer's tips, Help, the rematch, and what a seat is told while it waits."""

import re

import pytest
from playwright.sync_api import expect

from tests.server.kit import END
from tests.web.kit import LAPTOP, PHONE, example

SIZES = pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
_IS_UNCOVERED = """(node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def name_of(size):
    return "phone" if size is PHONE else "laptop"


def tip(tab):
    return tab.page.get_by_role("complementary", name="Tip")


def teaches(tab, words, shot=""):
    """The whole tip is in sight, and so is any main button."""
    expect(tip(tab)).to_contain_text(words)
    assert tip(tab).locator("p").evaluate("(node) => node.scrollHeight <= node.clientHeight + 1"), words
    for main in tab.page.locator(".main-bar .primary").all()[:1]:
        assert main.evaluate(_IS_UNCOVERED), words
    if shot:
        tab.look(shot)


def fetched(tab):
    return tab.page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name).join(' ')")


@SIZES
def test_the_first_duel_teaches_each_thing_as_it_comes_and_costs_no_tap(club, size):
    tokens = club.create(example("duel"), seed=1, bots=["gm", "bren"])
    aldo, at = club.open(tokens["aldo"], size, dwell=True), name_of(size)
    palette = aldo.page.locator(".palette")
    teaches(aldo, "in secret, and the scripts play out at the same time", f"tip-secret-{at}")
    column = aldo.page.locator(".play").bounding_box()
    aldo.tap("Strike", within=palette)
    teaches(aldo, "three volleys. Your spread, 2·1·1,", f"tip-spread-{at}")
    aldo.tap("Block", within=palette)
    teaches(aldo, "in the same place of your foe's script")
    aldo.tap("Strike", within=palette)
    teaches(aldo, "A skill of B4 rolls 4 dice", f"tip-notation-{at}")
    aldo.tap("Avoid", within=palette)
    teaches(aldo, "Now lock it", f"tip-lock-{at}")
    assert aldo.page.locator(".play").bounding_box() == column

    # Results are shown for some seconds each, so the page itself keeps what it showed.
    aldo.page.evaluate("""() => {
        const line = document.querySelector(".tip p");
        window.taught = [];
        const note = () => taught.push([line.textContent, line.scrollHeight <= line.clientHeight + 1]);
        new MutationObserver(note).observe(line, { characterData: true, subtree: true });
    }""")
    aldo.tap("Lock the script")
    assert aldo.taps == 5
    expect(tip(aldo)).to_contain_text("cell of the matrix")
    aldo.look(f"tip-cell-{at}")
    while True:
        aldo.page.locator(".prompt, .outcome").first.wait_for(timeout=120_000)
        if aldo.prompt("script").count() or aldo.page.locator(".outcome").count():
            break
        seq = aldo.seq
        aldo.tap(aldo.prompt().locator(".primary").first)
        aldo.reach(seq + 1)
    teaches(aldo, "Why?", f"tip-why-{at}")
    taught = dict(aldo.page.evaluate("taught"))
    for words in ("The reveal", "cell of the matrix", "Filled dice are successes: 4 or more", "A wound."):
        assert any(words in text for text in taught), taught
    assert all(taught.values()), taught


def test_tips_stay_skipped_until_help_turns_them_on_and_never_come_to_a_group(club):
    alone, group = club.create(example("duel"), bots=["gm", "bren"]), club.create(example("duel"), bots=["gm"])
    aldo = club.phone(group["aldo"])
    aldo.sees("Your move")
    expect(tip(aldo)).to_have_count(0)
    assert re.findall(r"help/(?!loading)\S+", fetched(aldo)) == []

    aldo.page.goto(f"{club.url}#{alone['aldo']}")
    aldo.tap("Skip tips")
    expect(tip(aldo)).to_have_count(0)
    aldo.page.goto(f"{club.url}#{club.create(example('alley'), bots=['gm'])['vex']}")
    aldo.page.reload()
    aldo.sees("Trouble in the alley")
    expect(tip(aldo)).to_have_count(0)

    aldo.page.goto(f"{club.url}#{group['aldo']}")
    aldo.sees("Duel at the ford")
    aldo.tap("Menu", "Help", "Show tips")
    teaches(aldo, "in secret")
    club.play([group["aldo"], group["bren"]], until=lambda view: view["round"] > 2 or view["ending"])
    if not club.state(group["gm"])["view"]["ending"]:
        club.command(group["gm"], END)
    aldo.tap("Rematch")
    aldo.sees("Rematch: Duel at the ford")
    expect(tip(aldo)).to_have_count(0)


@SIZES
def test_a_first_structured_turn_has_its_tips_and_a_key_with_the_servers_faces(club, size):
    tokens = club.create(example("alley"), seed=1, bots=["gm"])
    vex, at = club.open(tokens["vex"], size), name_of(size)
    teaches(vex, "one action and a free maneuver", f"tip-turn-{at}")
    seq = vex.seq
    vex.tap(re.compile("^Attack .*Pistol"))
    vex.reach(seq + 1)
    teaches(vex, "Failures cancel successes", f"tip-rolled-{at}")
    club.play([tokens["vex"]], until=lambda view: view["round"] > 1 or view["ending"])
    teaches(vex, "Why?")

    vex.tap("Menu", "Help")
    vex.tap(vex.top.get_by_text("How a turn goes"), vex.top.get_by_text("The marks on the board"))
    vex.sees("Taken off the damage of each hit.")
    expect(vex.top).not_to_contain_text("Running")
    vex.look(f"help-structured-{at}")
    vex.tap("Dice key")
    vex.sees("Cancels one success.")
    vex.look(f"key-narrative-{at}")
    shown = [each.locator("svg").count() for each in vex.top.locator("[data-pool]").all()]
    assert shown == [12, 8, 6, 12, 8, 6]
    boost = vex.top.locator("[data-pool=bbbbbb] svg").evaluate_all("(all) => all.map((die) => die.ariaLabel)")
    faces = ["blank", "blank", "success", "success and advantage", "advantage and advantage", "advantage"]
    assert boost == [f"boost: {face}" for face in faces]
    vex.top.locator("[data-pool=kkkkkk]").scroll_into_view_if_needed()
    vex.look(f"key-narrative-faces-{at}")


def test_help_suits_the_seat_the_key_follows_house_rules_and_a_bot_gm_is_asked_nothing(club):
    tokens = club.create(example("duel", options={"success_on": [5, 4, 3], "open_on": 5}), seed=1, bots=["gm", "bren"])
    club.play([tokens["aldo"]], until=lambda view: view["round"] > 1 or view["ending"])
    aldo = club.phone(tokens["aldo"])
    aldo.tap("Menu", "Help")
    aldo.tap(aldo.top.get_by_text("If a result looks wrong"))
    aldo.sees("A bot is the GM here.")
    aldo.tap(aldo.top.get_by_text("How an exchange goes"))
    aldo.look("help-fight-phone")
    aldo.close_sheets()

    aldo.open_story()
    aldo.tap(re.compile("^Why"), within=aldo.page.locator(".story .entry:has(.test)").last)
    aldo.tap("Dice key")
    needs = aldo.top.get_by_role("img", name="or more succeeds")
    assert [each.locator(".won").count() for each in needs.all()] == [2, 3, 4]
    aldo.sees("Each 5 or 6 adds a die")
    aldo.look("key-wheel-phone")
    aldo.tap("Close")
    expect(aldo.button("Try a correction")).to_be_visible()
    expect(aldo.button("Challenge")).to_have_count(0)

    gm = club.laptop(tokens["gm"])
    expect(aldo.button("Challenge")).to_be_visible()
    expect(tip(gm)).to_have_count(0)
    gm.tap("Menu", "Help")
    for title in ("Running a Fight!", "The marks on the board", "The matrix's cells", "Running the table"):
        gm.tap(gm.top.get_by_text(title))
    gm.sees("A versus test against the foe's weapon skill.")
    gm.top.get_by_text("The marks on the board").evaluate("(node) => node.scrollIntoView()")
    gm.look("help-gm-laptop")


def test_a_refusal_offers_no_appeal_to_a_bot(club):
    tokens = club.create(example("duel"), bots=["gm", "bren"])
    aldo = club.laptop(tokens["aldo"])
    aldo.tap(re.compile("^Block and Strike"), within=aldo.page.locator(".palette"))
    aldo.sees("needs a shield")
    expect(aldo.button(re.compile("anyway|Ask the GM"))).to_have_count(0)


def test_one_tap_takes_every_page_to_a_rematch_and_one_leads_back(club):
    tokens = club.create(example("duel"), bots=["bren"])
    gm, aldo, watcher = club.laptop(tokens["gm"]), club.phone(tokens["aldo"]), club.laptop(tokens["spectator"])
    for tab in (gm, aldo, watcher):
        tab.sees("Exchange 1")
    club.command(tokens["gm"], END)
    aldo.sees("No winner")
    expect(aldo.button("Rematch")).to_have_count(0)
    gm.look("ending-gm")
    gm.tap("Rematch")
    for tab in (gm, aldo, watcher):
        expect(tab.page.locator("h1")).to_have_text("Rematch: Duel at the ford")
    aldo.sees("Your move")
    aldo.reads("A bot plays for Bren.")

    club.command(gm.token, END)
    gm.sees("No winner")
    expect(gm.button("Next encounter")).to_have_count(0)
    aldo.sees("No winner")
    aldo.look("ending-rematch-phone")
    aldo.tap("Back to the original")
    expect(aldo.page.locator("h1")).to_have_text("Duel at the ford")
    aldo.tap("Go to the rematch")
    expect(aldo.page.locator("h1")).to_have_text("Rematch: Duel at the ford")


def test_pages_follow_the_gm_out_of_a_rematch_and_on_with_the_party(club):
    tokens = club.create(example("duel"), bots=["bren"])
    gm, aldo = club.laptop(tokens["gm"]), club.phone(tokens["aldo"])

    def both_are_at(name):
        for tab in (gm, aldo):
            expect(tab.page.locator("h1")).to_have_text(name)

    aldo.sees("Script 4 actions")
    aldo.page.locator(".play").evaluate("(column) => (column.scrollTop = column.scrollHeight)")
    club.command(tokens["gm"], END)
    expect(aldo.page.get_by_role("heading", name="No winner")).to_be_in_viewport(ratio=1)
    gm.tap("Rematch")
    gm.sees("Everyone is at the rematch.")
    aldo.sees("Your move")
    gm.tap("Undo")
    both_are_at("Duel at the ford")
    aldo.tap("Go to the rematch")
    aldo.sees("Only the GM can take it back there.")

    gm.tap("Go to the rematch")
    both_are_at("Rematch: Duel at the ford")
    aldo.sees("Your move")
    in_rematch = aldo.page.url
    aldo.page.goto("about:blank")
    going_on = {"type": "next", "encounter": {"name": "Camp", "party_table": True, "combatants": []}}
    club.ask({"type": "join", "token": tokens["gm"]}, going_on)
    aldo.page.goto(in_rematch)
    expect(aldo.page.locator("h1")).to_have_text("Camp")


def test_an_invitation_watches_for_as_long_as_it_works(club):
    tokens = club.create(example("duel"))
    for seat in ("aldo", "bren"):
        club.ask({"type": "pick", "token": tokens["invitation"], "seat": seat})
    watching = club.ask({"type": "join", "token": tokens["invitation"], "watch": True})
    assert watching["view"] == club.state(tokens["spectator"])["view"]
    friend = club.phone(tokens["invitation"])
    friend.sees("Taken")
    friend.look("lobby-full-phone")
    friend.tap("Watch")
    friend.sees("Exchange 1")
    going_on = {"type": "next", "encounter": {"name": "Camp", "party_table": True, "combatants": []}}
    club.ask({"type": "join", "token": tokens["gm"]}, going_on)
    expect(friend.page.locator(".table h1")).to_have_text("Camp")
    club.command(tokens["gm"], {"type": "reissue", "seat": "invitation"})
    friend.sees("This link no longer works")


@pytest.mark.parametrize(("name", "when"), [("duel", "exchange 2"), ("alley", "round 2")])
def test_an_open_lobby_shows_a_latecomer_who_is_told_when_they_enter(club, name, when):
    file = example(name)
    tokens = club.create(file, seed=1)
    first = file["combatants"][0]
    cade = club.phone(tokens["invitation"])
    expect(cade.button(first["name"])).to_be_enabled()
    club.ask({"type": "pick", "token": tokens["invitation"], "seat": first["id"]})
    sheet = first | {"id": "cade", "name": "Cade"}
    club.command(tokens["gm"], {"type": "add_combatant", "sheet": sheet, "text": "Late."})
    expect(cade.button(first["name"])).to_be_disabled()
    cade.tap("Cade")
    cade.sees(f"Cade enters in {when}.")
    cade.look(f"enters-{name}")
    club.command(tokens["gm"], {"type": "remove_combatant", "combatant": "cade", "text": "Gone."})
    cade.sees("Cade is not in the encounter now.")

    cade.page.goto(f"{club.url}#{tokens['invitation']}")
    cade.sees("Pick your character.")
    club.command(tokens["gm"], {"type": "reissue", "seat": "invitation"})
    cade.sees("This link no longer works here")


def test_the_gm_resumes_a_fight_that_the_party_left(club):
    tokens = club.create(example("duel"))
    left = club.state(tokens["gm"])["view"]["encounter"]
    club.ask({"type": "join", "token": tokens["gm"]}, {"type": "next", "encounter": {"name": "Inn", "combatants": []}})
    gm, aldo = club.laptop(f"{tokens['gm']}&e={left}"), club.phone(f"{tokens['aldo']}&e={left}")
    aldo.sees("Paused: the party has left")
    expect(aldo.button("Resume it")).to_have_count(0)
    gm.look("left-gm")
    gm.tap("Resume it")
    expect(aldo.prompt("script")).to_be_visible()
