"""Browsers that used the first release come back to its store, under this release's page and server."""

import json

import pytest
from playwright.sync_api import expect

from tests.golden.released import kept, restore, tables_of
from tests.live import ServerProcess
from tests.web.kit import Club
from tests.web.wheel.fight import lock, slots


@pytest.fixture
def club(browser, tmp_path):
    restore(str(tmp_path / "tiltyard.db"))
    with ServerProcess(tmp_path / "tiltyard.db", key="") as server:
        yield (club := Club(browser, server))
        assert club.close() == []


def returning(club, who, **changed):
    """At the server's bare address, with what that person's browser had kept."""
    items = [{"name": name, "value": value} for name, value in (kept("browsers")[who] | changed).items()]
    origin = {"origin": club.url.rstrip("/"), "localStorage": items}
    return club.laptop(club.url, storage_state={"cookies": [], "origins": [origin]})


def follow(tab, words):
    tab.tap(tab.page.get_by_role("link").filter(has_text=words))


def test_a_player_finds_their_seats_and_finishes_a_drafted_script_and_line(club):
    bren = returning(club, "bren")
    follow(bren, "The hall")
    for name in ("The yard", "The gate"):
        bren.tap("Menu", "Previous encounter")
        bren.sees(name)
    bren.reads("He is furious.")
    bren.tap("Follow them")
    expect(bren.field("Say something")).to_have_value("Half a thought")
    assert slots(bren)[0] == ["Block", "Feint"]
    lock(bren, "Avoid", "Avoid")
    bren.tap("Send")
    bren.reads("Bren: Half a thought")
    hall = tables_of(kept("sqlite"), club.server.url)["campaign-3"]
    hall.play(until=lambda view: view["round"] > 1)
    bren.reach(hall.ask("bren")["seq"])
    expect(bren.page.get_by_text("The past has changed")).to_have_count(0)


def test_a_kept_receipt_is_still_checked(club):
    name = f"tiltyard:receipt:{kept('sqlite')['encounters']['campaign-3']['encounter']}"
    other_past = json.loads(kept("browsers")["bren"][name]) | {"head": "0" * 64}
    bren = returning(club, "bren", **{name: json.dumps(other_past)})
    follow(bren, "The hall")
    bren.sees("The past has changed")


def test_the_host_finds_their_encounters_their_draft_and_their_library(club):
    host = returning(club, "host")
    follow(host, "Your encounters")
    host.sees("On this server")
    host.tap("Next week", "Library", "Add Rowdies")
    host.close_sheets()
    host.tap("Create")
    party = club.ask({"type": "join", "token": host.token}, {"type": "party", "whole": True})["result"]
    assert party["name"] == "Next week"
    found = [(each["name"], each["weapons"][0]["name"]) for each in party["combatants"]]
    assert found == [("Noël", "Pistol"), ("Rowdies", "Pipe"), ("Rowdies 2", "Pipe")]


def test_the_gm_shows_the_same_invitation_again(club):
    gm = returning(club, "host")
    follow(gm, "Duel at the ford")
    gm.tap("Invite")
    invitation = kept("sqlite")["encounters"]["from-the-page"]["tokens"]["invitation"]
    expect(gm.field("Link").first).to_have_value(f"{club.url}#{invitation}")
    another = club.laptop(gm.token)
    another.tap("Invite")
    expect(another.field("Link").first).to_have_value(f"{club.url}#{invitation}")
