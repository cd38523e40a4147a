"""Whom "What if?" offers to play, and from where."""

import pytest
from playwright.sync_api import expect

from tests.web.kit import example


def rule(club, seats, kind, **fields):
    return club.command(seats["gm"], {"type": kind, "text": "So be it.", **fields})["seq"]


def end_and_open(club, seats):
    rule(club, seats, "end")
    return rule(club, seats, "open")


def what_if(club, token, at):
    tab = club.phone(f"{token}&at={at}&as=spectator")
    tab.tap("What if?")
    return tab


def play(club, tab, name):
    """Gives the fork's view, once it is this player's move."""
    tab.tap(f"Play {name}")
    expect(tab.page.locator(".banner h1")).to_contain_text("What if")
    tab.sees("Your move")
    view = club.state(tab.token)["view"]
    assert view["ending"] is None
    assert [seat for seat, state in view["seats"].items() if not state["bot"]] == [name.lower()]
    assert [who for who, seat in view["control"].items() if seat == name.lower()] == [name.lower()]
    return view


@pytest.mark.parametrize(
    "command",
    [
        {"kind": "seat_bot", "seat": "vex"},
        {"kind": "hand_over", "combatant": "vex", "seat": "gm"},
        {"kind": "hand_over", "combatant": "toughs", "seat": "vex"},
    ],
    ids=["a bot had her", "the GM had her", "she had another"],
)
def test_she_is_the_player_s_whoever_had_her(club, command):
    encounter = example("alley", start=False)
    encounter["combatants"][0]["wound_threshold"] = 90
    seats = club.create(encounter, seed=1)
    at = rule(club, seats, **command)
    end_and_open(club, seats)
    vex = what_if(club, seats["vex"], at)
    assert play(club, vex, "Vex")["name"] == f"What if: Trouble in the alley, from #{at}"
    vex.page.go_back()
    expect(vex.page.locator(".banner h1")).to_have_text("Trouble in the alley")


def test_she_is_not_offered_from_before_she_entered(club):
    seats = club.create(example("alley"), seed=1)
    kit = example("alley")["combatants"][0] | {"id": "kit", "name": "Kit"}
    rule(club, seats, "add_combatant", sheet=kit)
    token = club.command(seats["gm"], {"type": "reissue", "seat": "kit"})["token"]
    end_and_open(club, seats)
    tab = what_if(club, token, 1)
    tab.sees("Kit is not in the encounter at #1")
    expect(tab.button("Play Kit")).to_have_count(0)
    tab.look("what-if-absent-phone")
    tab.tap("Run it as the GM")
    tab.sees("· GM", within=tab.page.locator(".banner"))


@pytest.mark.parametrize(("name", "player"), [("duel", "Aldo"), ("alley", "Vex")])
def test_from_the_last_blow_it_starts_at_the_move_before(club, name, player):
    seats = club.create(example(name), seed=1)
    club.play([seats[seat] for seat in club.state(seats["gm"])["view"]["seats"]], lambda view: view["ending"])
    last_blow = club.state(seats["gm"])["seq"]
    opened = rule(club, seats, "open")

    tab = what_if(club, seats[player.lower()], last_blow)
    tab.sees("It was over by this moment")
    tab.look(f"what-if-last-blow-{name}-phone")
    play(club, tab, player)

    gm = what_if(club, seats["gm"], opened)
    gm.tap("Run it as the GM")
    expect(gm.page.locator(".banner h1")).to_contain_text("What if 2: ")
    view = club.state(gm.token)["view"]
    assert view["ending"] is None and view["waiting"]


def test_a_spectator_is_told_why_there_is_none(club):
    seats = club.create(example("alley"))
    end_and_open(club, seats)
    watcher = club.phone(f"{seats['spectator']}&at=1&as=spectator")
    watcher.sees("Only a player or the GM can start")
    expect(watcher.button("What if?")).to_have_count(0)
    watcher.look("what-if-spectator-phone")
