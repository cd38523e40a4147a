"""Pages keep up with a campaign, and its links open what they should."""

from playwright.sync_api import expect

from tests.server.campaigns.kit import bandit
from tests.web.kit import example


def go_on(club, seats, **more):
    club.ask({"type": "join", "token": seats["gm"]}, {"type": "next", "encounter": bandit(), **more})


def title(tab):
    return tab.page.locator(".table[data-seq] h1")


def test_pages_follow_the_party_unless_their_reader_is_busy_and_come_back_with_it(club):
    seats = club.create(example("duel"))
    gm, aldo, bren = club.laptop(seats["gm"]), club.phone(seats["aldo"]), club.phone(seats["bren"])
    for tab in (gm, aldo):
        tab.prompt().or_(tab.page.locator(".board")).first.wait_for()
    bren.tap("Menu")
    go_on(club, seats, sit_out=["aldo"])
    expect(title(gm)).to_have_text("Ambush")
    aldo.sees("Aldo is not in the encounter now.")
    aldo.look("sitting-out-phone")
    bren.close_sheets()
    bren.sees("Paused: the party has left")
    bren.look("left-behind-phone")
    bren.tap("Follow them")
    expect(title(bren)).to_have_text("Ambush")

    gm.tap("Menu", "Take this Next back")
    gm.look("take-next-back-laptop")
    gm.tap("Take it back")
    aldo.sees("The GM has taken this encounter back.")
    for tab in (gm, aldo, bren):
        expect(title(tab)).to_have_text("Duel at the ford")
    aldo.sees("Your move")


def test_the_invitation_knows_a_players_own_character_after_the_party_has_gone_on(club):
    seats = club.create(example("duel"))
    phone = club.phone(seats["invitation"])
    phone.tap("Aldo")
    phone.sees("Your move")
    phone.page.goto("about:blank")
    go_on(club, seats, sit_out=["aldo"])
    phone.page.goto(f"{club.url}#{seats['invitation']}")
    phone.sees("Yours")
    phone.sees("Sits this one out")
    phone.tap("Aldo")
    expect(title(phone)).to_have_text("Ambush")


def test_a_link_to_one_fight_leads_nowhere_else(club):
    seats = club.create(example("duel"))
    gm = club.laptop(seats["gm"])
    gm.tap("Menu", "Share", "Link", "Make a new link")
    friend = club.phone(gm.shared_link())
    gm.look("one-fight-laptop")
    expect(title(friend)).to_have_text("Duel at the ford")
    go_on(club, seats)
    friend.reads("The party goes on to its next encounter.")
    expect(title(friend)).to_have_text("Duel at the ford")
    expect(friend.button("Follow them")).to_have_count(0)
    friend.tap("Menu", "Chronicle")
    expect(friend.page.locator(".chronicle li")).to_have_count(1)
    assert "Ambush" not in "".join(friend.frames)


def test_a_lines_link_opens_on_a_phone_that_has_never_been_in_that_encounter(club):
    seats = club.create(example("duel"))
    go_on(club, seats)
    view = club.state(seats["gm"])
    go_on(club, seats)
    phone = club.phone(seats["aldo"])
    phone.sees("Your move")
    phone.page.goto(f"{club.url}#e={view['view']['encounter']}&at=1&as=gm&c={view['campaign']}")
    expect(phone.page.locator(".replay")).to_have_attribute("data-seq", "1")
