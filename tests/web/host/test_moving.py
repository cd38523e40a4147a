import pytest
from playwright.sync_api import expect

from tests.duelling import AVOID, script
from tests.live import ServerProcess
from tests.web.kit import LAPTOP, PHONE, Club, example


@pytest.fixture
def new_club(browser, tmp_path):
    with ServerProcess(tmp_path / "new.db") as server:
        club = Club(browser, server)
        yield club
        assert club.close() == []


def campaign_of_three(club):
    tokens = club.create(example("duel", name="At the ford"))
    for name in ("On the bridge", "Under the old watchtower"):
        club.ask({"type": "join", "token": tokens["gm"]}, {"type": "next", "encounter": example("duel", name=name)})
    return tokens


@pytest.mark.parametrize(("size", "screen"), [(PHONE, "phone"), (LAPTOP, "laptop")], ids=["phone", "laptop"])
def test_a_campaign_moves_from_one_host_s_page_to_another_s(club, new_club, size, screen, tmp_path):
    tokens = campaign_of_three(club)
    club.create(example("alley"))
    club.command(tokens["aldo"], script("aldo", AVOID), club.state(tokens["aldo"])["prompts"][0]["id"])
    host = club.host(size)
    expect(host.page.locator("li.campaign")).to_have_count(2)
    host.tap(host.page.get_by_text("2 earlier encounters"))
    host.sees("At the ford")
    host.look(f"moving-list-{screen}")
    host.tap("Move Under the old watchtower to another server")
    file = host.download("Save the file")
    host.sees("Saved.")
    host.look(f"moving-saved-{screen}")

    new_host = new_club.host(size)
    (cut_short := tmp_path / "cut-short.db").write_bytes(file.read_bytes()[:20_000])
    new_host.upload(cut_short)
    new_host.sees("The file is damaged, or was cut short.")
    new_host.close_sheets()
    new_host.upload(file)
    new_host.sees("The campaign is here: 3 encounters, and the party is at Under the old watchtower.")
    new_host.look(f"moving-brought-{screen}")
    new_host.fill("Your link from the other server", f"{club.url}#{tokens['gm']}")
    new_host.tap("Open it here")
    new_club.command(tokens["bren"], script("bren", AVOID), new_club.state(tokens["bren"])["prompts"][0]["id"])
    new_host.reads("Exchange 2")
    new_club.phone(tokens["aldo"]).sees("Under the old watchtower")

    new_host.tap("Menu", "Your encounters")
    new_host.upload(file)
    new_host.sees("The file is older than what the server has")


def test_deleting_says_what_becomes_of_the_campaign(club):
    tokens, host = campaign_of_three(club), club.host(PHONE)
    host.tap(host.page.get_by_text("2 earlier encounters"), "Delete On the bridge")
    host.sees("The campaign closes over the gap.")
    host.finish("Delete it")
    host.tap("Delete Under the old watchtower")
    host.sees("The party goes back to At the ford.")
    host.look("deleting-a-campaign-phone")
    host.finish("Delete the whole campaign")
    expect(host.page.locator("li.campaign")).to_have_count(0)
    host.tap(host.page.get_by_text("Deleted (2)"), "Bring back At the ford and 1 more")
    host.sees("1 earlier encounter")
    assert club.state(tokens["aldo"])["view"]["name"] == "Under the old watchtower"
