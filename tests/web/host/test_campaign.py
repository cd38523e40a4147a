import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue

import pytest
from playwright.sync_api import expect

from tests.live import ROOT, ServerProcess, tiltyard
from tests.web.kit import PATIENCE, example


class Channel(BaseHTTPRequestHandler):
    """Answers as Discord does."""

    def do_POST(self):
        self.server.pings.put(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["content"])
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def channel():
    with ThreadingHTTPServer(("127.0.0.1", 0), Channel) as channel:
        channel.pings, channel.url = Queue(), f"http://127.0.0.1:{channel.server_port}/hooks/"
        threading.Thread(target=channel.serve_forever, daemon=True).start()
        yield channel
        channel.shutdown()


@pytest.fixture
def server(tmp_path_factory, channel):
    with ServerProcess(tmp_path_factory.mktemp("web") / "log.db", "--allow-webhook", channel.url) as server:
        yield server


def party(club, token):
    sheets = club.ask({"type": "join", "token": token}, {"type": "party"})["result"]["combatants"]
    return {sheet["name"]: sheet for sheet in sheets}


def test_an_imported_party_finishes_by_post_and_carries_its_wounds_on(club, channel):
    gm = club.host()
    gm.upload(ROOT / "tests/files/samples/fighters.csv")
    gm.sees("Renée")
    gm.fill("Name of the encounter", "By post")
    gm.tap("Create", "Invite")
    invitation = gm.shared_link()
    gm.close_sheets()
    renee = club.phone(invitation)
    renee.tap("Renée")
    link = f"{club.url}#{renee.token}"
    hob = club.ask({"type": "pick", "token": invitation.partition("#")[2], "seat": "hob"})["result"]["token"]
    wound = {"type": "adjust", "combatant": "renee", "wounds": ["light"], "text": "An old cut reopens."}
    club.command(gm.token, wound)

    # Hob has scripted and Renée has not, when the evening ends.
    [prompt] = club.state(hob)["prompts"]
    club.command(hob, prompt["default"], prompt["id"])
    renee.reach(club.state(hob)["seq"])
    renee.page.goto("about:blank")
    gm.tap("Menu", "Pace and dice", "By post")
    gm.fill("Time to answer", 1)
    gm.fill("Webhook address", "http://127.0.0.1:9/elsewhere")
    gm.tap("Save")
    expect(gm.top.get_by_role("alert")).to_contain_text("The host allows pings only to")
    gm.fill("Webhook address", f"{channel.url}1/key")
    gm.look("pace-laptop")
    gm.finish("Save")
    assert channel.pings.get(timeout=PATIENCE / 1000) == "By post: over to Renée, within 1 hour."

    gm.tap("Menu", "Pace and dice")
    gm.fill("Time to answer", 2)
    gm.choose("Unit", "seconds")
    gm.finish("Save")
    club.restart()
    gm.reads("The deadline passes for Renée")
    gm.reads("Exchange 2")
    assert re.fullmatch(r"By post: over to .+, within 2 seconds\.", channel.pings.get(timeout=PATIENCE / 1000))
    gm.tap("Rulings", "End the encounter")
    gm.finish("End the encounter")

    renee.page.goto(link)
    renee.sees("The deadline passes for Renée", renee.page.locator(".recap"))
    renee.look("recap-phone")
    before = party(club, gm.token)
    assert before["Renée"]["wounds"]

    gm.tap("Next encounter")
    gm.fill("Name of the encounter", "The morning after")
    gm.top.get_by_label("Start at once").uncheck()
    gm.look("next-laptop")
    gm.tap("Lead them on")
    gm.sees("Not started · GM")
    assert party(club, gm.token) == before
    renee.sees("The morning after")
    renee.tap("Menu", "Previous encounter")
    renee.reads("The deadline passes for Renée")
    club.command(gm.token, {"type": "reissue", "seat": before["Renée"]["id"]})
    renee.sees("This link no longer works")


def test_the_next_encounter_keeps_the_house_rules_and_a_shared_screen_follows(club):
    seats = club.create(example("alley", options={"preset": "published"}), seed=1)
    club.command(seats["gm"], {"type": "adjust", "combatant": "vex", "value": "wounds", "to": 5, "text": "A fall."})
    gm, screen = club.laptop(seats["gm"]), club.laptop(seats["spectator"])
    screen.reads("A fall.")
    gm.tap("Menu")
    exported = json.loads(tiltyard("import", gm.download("Export the party"), "--json").stdout)
    assert [(each["name"], each["wounds"]) for each in exported["combatants"]] == [("Vex", 5)]

    gm.tap("Next encounter", "Library", "Add Street toughs", "Close", "Lead them on")
    screen.sees("The next encounter")
    made = club.ask({"type": "join", "token": gm.token}, {"type": "party", "whole": True})["result"]
    assert made["options"]["preset"] == "published"
    assert [(each["id"], each.get("wounds", 0)) for each in made["combatants"]] == [("vex", 5), ("toughs", 0)]
