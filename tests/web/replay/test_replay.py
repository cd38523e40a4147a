import json
import re

import pytest
from playwright.sync_api import expect

from tests.clients.kit import replay_data_in
from tests.live import ROOT, tiltyard
from tests.web.kit import example

NOTE = "The crane is about to fall."


@pytest.fixture(scope="module", params=["duel", "alley"])
def log(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("replay") / f"{request.param}.jsonl"
    assert tiltyard("run", ROOT / f"examples/{request.param}.toml", "--seed", 1, "--out", path).returncode == 0
    return path


def at(tab, seq):
    expect(tab.page.locator(".replay")).to_have_attribute("data-seq", str(seq))


def ended_with_a_note(club):
    seats = club.create(example("firefight"), seed=2)
    noted = club.command(seats["gm"], {"type": "note", "text": NOTE})["seq"]
    club.command(seats["gm"], {"type": "end", "text": "Time for bed."})
    return seats, noted


def test_the_single_file_replays_offline(club, log, tmp_path):
    page = tmp_path / "replay.html"
    assert tiltyard("replay", log, "--html", page).returncode == 0
    told = json.loads(tiltyard("replay", log, "--json").stdout)
    fetched = []
    tab = club.laptop("about:blank", offline=True)
    tab.page.on("request", lambda request: fetched.append(request.url))
    tab.page.goto(page.as_uri())
    at(tab, 1)
    tab.tap("Step on")
    expect(tab.page.locator(".replay")).not_to_have_attribute("data-seq", "1")
    tab.page.keyboard.press("ArrowLeft")
    at(tab, 1)

    # Every moment is drawn, since a panel that fails logs an error.
    for entry in told["entries"]:
        tab.fill("Moment", entry["seq"])
        at(tab, entry["seq"])
    ended = next(each for each in told["entries"] if any(event["type"] == "EncounterEnded" for event in each["events"]))
    tab.fill("Moment", ended["seq"])
    tab.sees("The winner is", tab.page.locator(".moment"))
    tab.look(f"offline-{log.stem}-laptop")
    tab.tap("Plots")
    expect(tab.page.locator(".strip")).to_have_count(2)
    expect(tab.page.locator(".strip").filter(has_text=re.compile("· out"))).to_have_count(1)
    tab.look(f"plots-{log.stem}-laptop")
    assert [url for url in fetched if not url.startswith("data:")] == [page.as_uri()]

    phone = club.phone(f"{page.as_uri()}#at={ended['seq'] // 2}", offline=True, color_scheme="dark")
    at(phone, ended["seq"] // 2)
    for view in ("Board", "Plots", "Why?", "Story"):
        phone.tap(view)
        phone.look(f"replay-{log.stem}-{view.rstrip('?').lower()}-phone")


def test_the_single_file_holds_only_what_its_eyes_saw(club, tmp_path):
    seats, _ = ended_with_a_note(club)
    log, page = tmp_path / "gm.jsonl", tmp_path / "replay.html"
    assert tiltyard("export", f"{club.server.url}#{seats['gm']}", "--out", log).returncode == 0

    def replay_data(*flags):
        said = tiltyard("replay", log, "--html", page, *flags).stdout
        return said, replay_data_in(page)

    said, text = replay_data()
    assert "only what a spectator saw" in said and NOTE not in text and "sniper" not in text
    at(club.laptop(page.as_uri(), offline=True), 1)
    said, text = replay_data("--seat", "gm")
    assert "holds gm's secrets" in said and NOTE in text and "sniper" in text
    assert tiltyard("replay", log, "--html", page, "--seat", "vex").returncode == 2
    assert tiltyard("replay", log, "--html", log).returncode == 2
    assert tiltyard("verify", log).returncode == 0


def test_other_eyes_are_offered_once_the_gm_opens_it(club):
    seats, noted = ended_with_a_note(club)
    gm, vex = club.laptop(seats["gm"]), club.laptop(seats["vex"])
    vex.tap("Replay")
    expect(vex.field("Whose eyes").locator("option")).to_have_text(["Vex's eyes", "A spectator's eyes"])
    vex.tap("Back to the table")
    gm.tap("Open every secret")
    gm.finish("Open every secret")
    vex.reads(NOTE)

    vex.tap("Replay")
    vex.fill("Moment", noted)
    for eyes, seat, knows in (("Everything", "*", True), ("Juno's eyes", "juno", False), ("The GM's eyes", "gm", True)):
        vex.choose("Whose eyes", eyes)
        expect(vex.page.locator(f".replay[data-seq='{noted}']")).to_have_attribute("data-viewer", seat)
        shown = vex.page.locator(".replay").inner_text()
        assert (NOTE in shown, "The sniper" in shown) == (knows, knows), eyes


def test_play_runs_to_the_end_and_a_plot_seeks(club):
    seats = club.create(example("alley"), seed=1)
    club.play([seats["gm"], seats["vex"]], lambda view: view["round"] == 2 or view["ending"])
    state = club.state(seats["vex"])
    vex = club.laptop("")
    vex.page.clock.install()
    vex.page.goto(f"{club.url}?again#{seats['vex']}&at=1")
    at(vex, 1)
    vex.page.keyboard.press(" ")
    expect(vex.button("Pause")).to_be_visible()
    while vex.button("Pause").count():
        vex.page.clock.run_for(1000)
    at(vex, max(entry["seq"] for entry in state["entries"] if entry["story"]))
    vex.tap("Plots")
    vex.page.locator(".strip > svg:last-child").first.click(position={"x": 1, "y": 5})
    at(vex, 1)


def test_an_opened_log_is_loaded_and_forked_against_bots(club, log):
    gm = club.host()
    saved_on_windows = log.read_text().replace("\n", "\r\n").encode("utf-16")
    gm.upload({"name": "log.txt", "mimeType": "text/plain", "buffer": saved_on_windows})
    gm.sees("every secret is open")
    seat = next(seat for seat in club.state(gm.token)["view"]["seats"] if seat != "gm")
    token = club.command(gm.token, {"type": "reissue", "seat": seat})["token"]
    player = club.phone(f"{token}&at=1&as={seat}")
    player.tap("What if?")
    player.look("fork-phone")
    player.tap(f"Play {seat.title()}")
    player.sees("Your move")
    view = club.state(player.token)["view"]
    assert view["name"].startswith("What if: ") and view["you"]["seat"] == seat
    assert [name for name, each in view["seats"].items() if not each["bot"]] == [seat]
