"""Follows docs/first-game.md, from the host link to the checked log."""

import re

from playwright.sync_api import expect

from tests.live import ROOT, tiltyard
from tests.web.kit import example

PAGE = (ROOT / "docs/first-game.md").read_text("utf-8")


class Reader:
    """Takes the page's steps, and keeps track of the names in bold that no step has used yet."""

    def __init__(self):
        self.unused = set(re.findall(r"\*\*(.+?)\*\*", PAGE))

    def named(self, name):
        assert f"**{name}**" in PAGE
        self.unused.discard(name)
        return name

    def tap(self, tab, *names, within=None):
        tab.tap(*map(self.named, names), within=within)

    def button_starting(self, name, within):
        return within.get_by_role("button", name=re.compile(f"^{re.escape(self.named(name))}")).first

    def script(self, tab, *actions):
        assert f"**{'**, **'.join(actions[:-1])}** and **{actions[-1]}**" in PAGE
        self.tap(tab, *actions, within=tab.page.locator(".palette"))
        self.tap(tab, "Lock the script")


def fight_to_the_end(reader, gm, friend):
    while True:
        seq = gm.seq
        friend.reach(seq)
        if gm.page.locator(".outcome").count():
            return
        tab = gm if gm.prompt().count() else friend
        tab.sees("Your move")
        if tab.prompt("script").count():
            reader.tap(tab, "Suggest", "Lock the script")
        else:
            tab.tap(tab.prompt().locator(".picks .primary"))
        gm.reach(seq + 1)


def test_the_first_game_goes_as_the_page_says(club):
    reader = Reader()

    demo = club.create(example("duel"), bots=["gm", "bren"])["aldo"]
    alone = club.laptop(demo)
    reader.tap(alone, "Skip tips", "Menu", "Help", "Dice key", "Close", "Show tips")
    alone.sees("Everyone scripts their actions in secret")
    club.play([demo], until=lambda view: view["ending"])
    reader.tap(alone, "Rematch")
    alone.sees("Rematch: Duel at the ford")
    alone.sees("Your move")

    gm = club.host()
    gm.tap(gm.button(reader.named("Duel at the ford")).last)
    gm.tap(reader.button_starting("Bren", gm.top))
    reader.tap(gm, "The GM", "Done", "Create")

    reader.tap(gm, "Invite")
    friend = club.phone(gm.shared_link())
    reader.tap(friend, "Aldo")
    reader.tap(gm, "Close")

    reader.script(friend, "Strike", "Block", "Strike", "Avoid")
    aldo = gm.page.get_by_role("article", name="Aldo", exact=True)
    expect(aldo).to_contain_text("Ready")
    expect(aldo).not_to_contain_text("Strike")
    reader.tap(gm, "Rulings")
    gm.sees("End the encounter")
    gm.close_sheets()
    reader.script(gm, "Block", "Strike", "Avoid", "Strike")
    gm.reads("Aldo's Strike against Bren's Block")
    fight_to_the_end(reader, gm, friend)

    friend.tap(reader.button_starting("Story", friend.page.locator(".tabs")))
    line = friend.page.locator(".story .entry").filter(has_text="Aldo's Strike against Bren's Block").first
    friend.tap(reader.button_starting("Why?", line))
    for reason in re.findall(r"^  (\w.+?):", PAGE, re.MULTILINE):
        friend.sees(reason)
    expect(friend.button(reader.named("Challenge"))).to_be_visible()

    reader.tap(gm, "Open every secret")
    gm.finish("Open every secret")
    reader.tap(gm, "Replay")
    gm.sees("Why? #1")
    gm.page.keyboard.press("ArrowRight")
    expect(gm.field("Moment")).not_to_have_value("1")
    gm.choose("Whose eyes", reader.named("Aldo's eyes"))
    reader.tap(gm, "Back to the table", "Menu")
    log = gm.download(reader.named("Export the log"))

    assert f"duel-at-the-ford.jsonl\n{tiltyard('verify', log).stdout}```" in PAGE
    assert reader.unused == set()
