"""Replay beside a table where play goes on: after an opening, on your move, and with the browser's own buttons."""

import pytest
from playwright.sync_api import expect

from tests.live import tiltyard
from tests.web.kit import LAPTOP, PHONE, example

EARLY_NOTE = "The crane is about to fall."
LATE_NOTE = "The foreman has a second key."


def at(tab, seq):
    expect(tab.page.locator(".replay")).to_have_attribute("data-seq", str(seq))


def at_the_table(tab):
    expect(tab.button("Menu")).to_be_visible()
    expect(tab.page.locator(".replay")).to_have_count(0)


@pytest.fixture
def played_on(club):
    """Ended and opened. Then the ending is taken back, a challenge of it is settled, and the other side wins."""
    seats = club.create(example("firefight"), seed=2)

    def gm(kind, **fields):
        return club.command(seats["gm"], {"type": kind, "text": "So be it.", **fields})["seq"]

    sides = club.state(seats["gm"])["view"]["sides"]
    marks = {"early": gm("note", text=EARLY_NOTE), "wrong": gm("end", winner=sides["vex"]), "opened": gm("open")}
    challenge = club.command(seats["vex"], {"type": "challenge", "commit": marks["wrong"], "text": "Too soon."})["seq"]
    gm("reopen")
    gm("verdict", challenge=challenge, verdict="corrected")
    marks["late"] = gm("note", text=LATE_NOTE)
    marks["last"] = gm("end", winner=sides["foreman"], text="The true ending.")
    return seats, marks


def sees_it_all(tab, marks, stand_in):
    replay = tab.page.locator(".replay")
    tab.fill("Moment", marks["early"])
    at(tab, marks["early"])
    expect(replay).to_contain_text(EARLY_NOTE)
    expect(replay.locator(f".entry[data-seq='{marks['wrong']}']")).to_contain_text("Settled")
    expect(replay).not_to_contain_text("still sealed")
    for moment in ("late", "last"):
        tab.fill("Moment", marks[moment])
        at(tab, marks[moment])
        tab.sees(f"Secrets after #{marks['opened']} are still sealed, so this is what {stand_in} saw.")
        expect(replay).not_to_contain_text(LATE_NOTE)
    expect(replay.locator(".moment")).to_contain_text("The true ending.")


def test_borrowed_eyes_reach_the_true_ending_and_later_secrets_are_kept(club, played_on):
    seats, marks = played_on
    vex = club.phone(seats["vex"])
    vex.tap("Replay")
    for eyes, seat in (("Everything", "*"), ("The GM's eyes", "gm")):
        vex.choose("Whose eyes", eyes)
        expect(vex.page.locator(".replay")).to_have_attribute("data-viewer", seat)
        sees_it_all(vex, marks, "you")
    vex.look("replay-sealed-phone")
    assert not [frame for frame in vex.frames if LATE_NOTE in frame]

    gm = club.laptop(f"{seats['gm']}&at={marks['late']}&as=*")
    gm.sees(LATE_NOTE)
    gm.sees("can start here once the GM opens every secret")
    gm.look("replay-sealed-laptop")


def test_the_single_file_reaches_the_true_ending_too(club, played_on, tmp_path):
    seats, marks = played_on
    log, page = tmp_path / "gm.jsonl", tmp_path / "replay.html"
    assert tiltyard("export", f"{club.server.url}#{seats['gm']}", "--out", log).returncode == 0
    assert f"after commit {marks['opened']} are" in tiltyard("replay", log, "--html", page).stdout
    sees_it_all(club.laptop(page.as_uri(), offline=True), marks, "a spectator")


def test_replay_grows_with_play_and_stays_on_its_moment(club):
    seats = club.create(example("firefight"), seed=2)

    def gm(kind, text="So be it.", **fields):
        return club.command(seats["gm"], {"type": kind, "text": text, **fields})["seq"]

    noted, said = gm("note", EARLY_NOTE), gm("say", "Regrettable words.")
    vex = club.laptop(f"{seats['vex']}&at=1")
    vex.tap("Challenge")
    vex.fill("What is wrong?", "There were only three guards.")
    vex.finish("Send to the GM")
    story = vex.page.locator(".replay .story-lines")
    expect(story).to_contain_text("There were only three guards.")
    gm("verdict", challenge=said + 1, verdict="upheld")
    expect(story.locator(".entry[data-seq='1']")).to_contain_text("Result stands")
    gm("erase", "", commit=said)
    expect(story).not_to_contain_text("Regrettable")
    gm("end")
    last = gm("open")
    vex.sees(f"#1 of {last}")
    vex.choose("Whose eyes", "Everything")
    expect(story.locator(f".entry[data-seq='{noted}']")).to_contain_text(EARLY_NOTE)
    expect(vex.button("What if?")).to_be_visible()


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_your_move_its_deadline_and_a_lost_connection_show_in_replay(club, size, request):
    seats = club.create(example("duel", start=False, deadline=50))
    aldo = club.open(seats["aldo"], size)
    aldo.tap("Menu", "Replay")
    strip = aldo.page.locator(".replay .turn")
    expect(strip).to_contain_text("Now: Waiting for the GM")
    club.command(seats["gm"], {"type": "start"})
    expect(strip).to_contain_text("Your move")
    expect(strip.get_by_text("seconds left")).to_be_in_viewport(ratio=1)
    assert aldo.page.title().startswith("● Your move")
    aldo.look(f"replay-your-move-{request.node.callspec.id}")
    club.server.kill()
    expect(strip).to_contain_text("Connection lost.")
    aldo.look(f"replay-lost-{request.node.callspec.id}")
    club.server.start()
    expect(strip).to_contain_text("Your move")
    aldo.tap("To the table")
    at_the_table(aldo)
    expect(aldo.prompt("script")).to_be_visible()


def test_the_next_encounter_s_form_keeps_the_strip_too(club):
    gm = club.phone(club.create(example("duel", start=False))["gm"])
    gm.tap("Menu", "Next encounter")
    expect(gm.page.locator(".editor .turn")).to_contain_text("Your move")
    gm.page.go_back()
    at_the_table(gm)


def test_back_returns_to_the_table_and_forward_to_replay(club):
    seats = club.create(example("alley"))
    vex = club.phone("")
    vex.fill("Your link", seats["vex"])
    vex.tap("Open", "Menu", "Replay")
    replay = vex.page.locator(".replay")
    expect(replay).to_be_visible()
    vex.page.go_back()
    at_the_table(vex)
    vex.page.go_forward()
    expect(replay).to_be_visible()
    vex.page.reload()
    expect(replay).to_be_visible()

    # Leaving by the page's own button leaves no step behind in the history.
    vex.tap("Back to the table")
    at_the_table(vex)
    vex.page.wait_for_function("() => history.state === null")
    vex.page.go_back()
    vex.sees("A referee for tabletop encounters.")


def test_a_line_s_link_opens_as_the_seat_that_it_names_or_asks_which(club):
    seats = club.create(example("firefight"))
    line = f"{club.url}#e={club.state(seats['gm'])['view']['encounter']}&at=1&as="
    tab = club.phone(seats["vex"])
    tab.sees("· Vex")
    tab.page.goto(f"{club.url}#{seats['gm']}")
    tab.sees("· GM", within=tab.page.locator(".banner"))

    tab.page.goto(f"{line}vex")
    expect(tab.page.locator(".replay")).to_have_attribute("data-viewer", "vex")
    tab.tap("Back to the table")
    tab.sees("· Vex")
    tab.page.wait_for_function("() => history.state === null")

    tab.page.goto(f"{line}juno")
    tab.sees("Choose the seat to see it from.")
    tab.look("line-which-seat-phone")
    tab.tap(tab.page.get_by_role("link", name="As GM"))
    expect(tab.page.locator(".replay[data-seq='1']")).to_have_attribute("data-viewer", "gm")
