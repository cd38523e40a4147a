"""A campaign through the page alone. No step here speaks to the server but by a tap."""

import re

from playwright.sync_api import expect

from tests.web.kit import WHO_IS_HERE
from tests.web.wheel.fight import fighter

RULING = "A fallen brazier gives no cover."


def is_at(tab, name):
    expect(tab.page.locator(".table[data-seq]:not(.replay, .chronicle) h1")).to_have_text(name)


def play_an_exchange(gm, player):
    """Everyone takes the first thing that the page suggests."""
    while True:
        seq = gm.seq
        player.reach(seq)
        if gm.page.locator(".outcome").count() or "Exchange 2" in gm.page.locator(".banner").inner_text():
            return
        tab = player if player.prompt().count() else gm
        tab.sees("Your move")
        if tab.button(re.compile("^Lock ")).count():
            tab.tap(re.compile("^(Suggest|Draft the rest)"), re.compile(r"^Lock (the|\d) script"))
        else:
            tab.tap(tab.prompt().locator(".picks .primary"))
        gm.reach(seq + 1)


def end_the_fight(gm):
    if not gm.page.locator(".outcome").count():
        gm.tap("Rulings", "End the encounter")
        gm.finish("End the encounter")


def wounds_of(tab, name):
    return sorted(
        each.get_attribute("aria-label") for each in fighter(tab, name).get_by_role("img", name="wound").all()
    )


def first_evening(club):
    gm = club.host()
    gm.tap("Two on one at the mill", "Create", "Invite")
    invitation = gm.shared_link()
    gm.close_sheets()
    phone = club.phone(invitation)
    phone.tap("Ysolde")
    play_an_exchange(gm, phone)

    phone.open_story()
    phone.tap(re.compile(r"^Why\?"), within=phone.line("against"))
    phone.tap("Challenge")
    phone.fill("What is wrong?", "I was behind the brazier.")
    phone.finish("Send to the GM")
    gm.tap("Uphold the result")
    gm.fill("Reason", RULING)
    gm.finish("Uphold the result")
    phone.reads(RULING)

    end_the_fight(gm)
    gm.tap("Rulings", "Ysolde", "Adjust", "More Light")
    gm.finish("Adjust")
    gm.tap("Back to the party's table")
    phone.sees("The party's table · Ysolde")
    phone.tap("Menu", "My sheet")
    phone.fill("New skill", "Inn-wise")
    phone.tap("Add the skill")
    phone.finish("Save")
    gm.reads("Ysolde gains a skill")
    return gm, phone, invitation


def second_evening(club, gm, old_phone, invitation):
    """The server has been off, and Ysolde's player has a new phone."""
    club.restart()
    gm.page.reload()
    wounds = wounds_of(old_phone, "Ysolde")
    assert any("light wound" in each for each in wounds)
    phone = club.phone(invitation)
    expect(phone.button("Ysolde")).to_be_disabled()
    gm.tap(WHO_IS_HERE, "Seat of Ysolde", "New link", "Make a new link")
    phone.page.goto(gm.shared_link())
    gm.close_sheets()
    old_phone.sees("This link no longer works")

    phone.tap(re.compile("^Inn Wise"))
    phone.finish("Roll Inn Wise")
    gm.reads("Ysolde rolls Inn Wise")
    gm.tap("Start a fight", "Library", "Add Pike", "Close")
    gm.fill("Name of the encounter", "The brigand's return")
    gm.top.get_by_label("Start at once").uncheck()
    gm.tap("Lead them on")
    is_at(phone, "The brigand's return")
    assert wounds_of(phone, "Ysolde") == wounds
    gm.tap(gm.prompt("start").get_by_role("button").first)
    phone.sees(re.compile("Exchange 1|Over"))
    play_an_exchange(gm, phone)
    end_the_fight(gm)
    return phone


def test_a_group_plays_three_evenings_and_finds_a_ruling_of_the_first(club):
    first_laptop, old_phone, invitation = first_evening(club)
    phone = second_evening(club, first_laptop, old_phone, invitation)

    # The GM has another laptop, and only the host's link.
    gm = club.host()
    gm.tap(re.compile("^The brigand's return"), "Take the GM's seat")
    first_laptop.sees("This link no longer works")
    gm.tap("Invite")
    assert gm.shared_link() == invitation
    gm.close_sheets()
    gm.tap("Next encounter", "Library", "Add Maul", "Close")
    gm.fill("Name of the encounter", "The last of them")
    gm.top.get_by_label("Start at once").uncheck()
    gm.tap("Lead them on")
    is_at(phone, "The last of them")
    expect(fighter(phone, "Maul")).to_be_visible()
    phone.page.goto(invitation)
    phone.sees("Yours")
    phone.tap("Ysolde")
    is_at(phone, "The last of them")

    for tab in (gm, phone):
        tab.tap("Menu", "Chronicle")
        expect(tab.page.locator(".chronicle li")).to_have_count(4)
        tab.tap("Rulings")
        tab.fill("Search", "brazier")
        expect(tab.page.locator(".chronicle li")).to_have_count(1)
        tab.tap(re.compile("fallen brazier gives"))
        tab.sees("Two on one at the mill")
        tab.sees(RULING)
