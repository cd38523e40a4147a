"""Logs as the command line reads them: saved by editors, forged, long, and made into a viewer to share."""

import json
import tracemalloc

import pytest

from tests.audit.forging import Forgery
from tests.clients.kit import OPENED, replay_data_in
from tests.duelling import AVOID, Duel
from tests.golden.make import golden
from tests.kit import Game, example, plain
from tiltyard.domain.engine import journal
from tiltyard.domain.engine.projection import project
from tiltyard.server.protocol.changes import patch

ALL_OK = ["chain", "ok", "dice", "ok", "rules", "ok"]
NOTE = "The crane is about to fall."


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


def opened(game):
    if not game.table.scene.ending:
        game.gm("end")
    game.send("gm", {"type": "open"})
    return game.journal.export("gm")


def with_words(words):
    duel = Duel()
    duel.send("aldo", {"type": "say", "text": words})
    return opened(duel).decode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_log_that_passed_through_an_editor_and_a_chat_reads_the_same(cli, log, encoding, ending):
    words = "Привет, Ωμέγα, 剣士\N{NO-BREAK SPACE}e\N{COMBINING ACUTE ACCENT} 🎲 ```"
    log.write_bytes(f"\n```json\n{with_words(words)}\n```\n".replace("\n", ending).encode(encoding))
    assert cli("verify", log).split() == ALL_OK
    assert words in cli("replay", log)


def test_windows_1252_is_read_and_another_code_page_is_named_as_the_cause(cli, log):
    log.write_bytes(with_words("Touché, señor.").encode("cp1252"))
    assert "Touché, señor." in cli("replay", log)
    log.write_bytes(with_words("Да.").encode("cp1251"))
    assert "save it as UTF-8" in cli("replay", log, status=2)


def test_utf_16_that_is_cut_off_is_refused_with_the_cause(cli, log):
    log.write_bytes(OPENED.read_text().encode("utf-16")[:-3])
    assert "cut off" in cli("verify", log, status=2)


def test_words_that_were_cut_out_of_the_file_are_not_told_as_erased(cli, log):
    cut = Forgery(with_words("I yield."))
    cut.commits[1]["openings"] = []
    log.write_text(cut.text)
    assert "Commit 2 lacks a secret" in cli("replay", log, status=2)


def swap_the_winner(forged):
    commit, ending = forged.find("EncounterEnded")
    ending["winner"] = "nobody"
    return commit


def under_rules_999(forged):
    swap_the_winner(forged)["rules"] = 999


def with_a_secret_beside_the_opening(forged):
    commit, _ = forged.find("EncounterOpened")
    ending = {"type": "EncounterEnded", "winner": "nobody", "how": "a lie"}
    commit["events"] += [ending, {"type": "Hidden", "seal": "f" * 64}]


def with_a_secret_after_the_opening(forged):
    events = [{"type": "EncounterEnded", "winner": "nobody", "how": "a lie"}, {"type": "Hidden", "seal": "f" * 64}]
    forged.commits.append(forged.commits[-1] | {"id": "forged", "events": events, "openings": []})


def with_an_event_of_a_later_release(forged):
    commit, ending = forged.find("EncounterEnded")
    ending["type"], commit["rules"] = "EncounterConceded", 999


@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (under_rules_999, "upgrade"),
        (with_an_event_of_a_later_release, "upgrade"),
        (with_a_secret_beside_the_opening, "cannot be decided"),
        (with_a_secret_after_the_opening, "changes the game"),
    ],
)
def test_a_swapped_winner_cannot_hide_from_verify_or_load(cli, server, log, forge, cause):
    forged = Forgery(OPENED.read_text())
    forge(forged)
    log.write_text(forged.rehash().text)
    assert cause in cli("verify", log, status=1)
    assert "fails verification" in cli("load", log, "--server", server.url, status=2)


def test_a_player_s_export_with_a_note_after_the_opening_does_not_fail(cli, log):
    duel = Duel()
    opened(duel)
    duel.gm("note")
    duel.send("aldo", {"type": "say", "text": "Good game."})
    log.write_bytes(duel.journal.export("aldo"))
    assert json.loads(cli("verify", log, "--json"))["first_bad"] is None


@pytest.fixture
def viewer(cli, log, tmp_path):
    """The replay data of the GM's export."""

    def make(game, *flags):
        log.write_bytes(game.journal.export("gm"))
        cli("replay", log, "--html", tmp_path / "page", *flags)
        return replay_data_in(tmp_path / "page")

    return make


def test_the_viewer_of_an_unopened_log_holds_a_spectator_s_eyes_unless_asked(viewer):
    game = Game(example("firefight"))
    game.send("gm", {"type": "note", "text": NOTE})
    shared = viewer(game)
    assert (NOTE in shared, "sniper" in shared, json.loads(shared)["viewers"]) == (False, False, ["spectator"])
    own = viewer(game, "--seat", "gm")
    assert (NOTE in own, "sniper" in own) == (True, True)


def test_the_viewer_holds_no_secret_that_came_after_the_opening(viewer):
    game = Game(example("firefight"))
    opened(game)
    game.send("gm", {"type": "note", "text": NOTE})
    shared = viewer(game)
    assert (NOTE in shared, "sniper" in shared) == (False, True)
    game.gm("reopen")
    shared = viewer(game)
    assert (NOTE in shared, json.loads(shared)["viewers"]) == (False, ["spectator"])
    assert NOTE not in viewer(game, "--seat", "*")
    assert NOTE in viewer(game, "--seat", "gm")


@pytest.mark.parametrize("seat", ["*", "vex"])
def test_borrowed_eyes_go_on_as_a_spectator_s_after_the_opening(cli, log, viewer, seat):
    game = Game(example("firefight"))
    opened(game)
    opening = game.table.seq
    game.gm("reopen")
    game.send("gm", {"type": "note", "text": NOTE})
    game.play_out(rounds=1)
    game.send("gm", {"type": "say", "text": "That is all."})
    replay_data = json.loads(viewer(game, "--seat", seat, "--at", game.table.seq))
    assert replay_data["own_eyes_until"] == {seat: opening}
    assert NOTE not in json.dumps(replay_data)
    view = replay_data["commits"][0][seat]["view"]
    for commit, seen in zip(game.journal.commits, replay_data["commits"], strict=True):
        eyes = seat if commit.seq <= opening else "spectator"
        patch(view, seen[seat]["changes"])
        assert view == plain(project.view(game.rules, game.journal.tables[commit.seq], eyes))
        assert seen[seat]["entry"]["story"] == plain(game.projection(eyes).in_play().entry(commit).story)

    story = cli("replay", log, "--seat", seat)
    assert "That is all." in story and NOTE not in story
    assert "only gm's secrets" in cli("replay", log, "--seat", seat, "--at", game.table.seq, status=2)


@pytest.mark.parametrize("name", ["duel", "firefight"])
def test_the_viewer_shows_each_seat_what_it_saw_at_every_commit(viewer, name):
    game = Game.from_log(opened(Game(example(name)).play_out(rounds=2)).decode())
    replay_data = json.loads(viewer(game))
    for seat in replay_data["viewers"]:
        view = replay_data["commits"][0][seat]["view"]
        for commit, seen in zip(game.journal.commits, replay_data["commits"], strict=True):
            patch(view, seen[seat]["changes"])
            assert view == plain(project.view(game.rules, game.journal.tables[commit.seq], seat))
            assert seen[seat]["entry"] == plain(game.projection(seat).in_play().entry(commit))


def test_the_viewer_of_a_released_log_keeps_the_gm_s_notes_from_the_players_eyes(cli, log, tmp_path):
    released = Forgery(golden("alley"))
    released.find("CombatantJoined", combatant="toughs")[1]["state"]["profile"]["notes"] = NOTE
    log.write_text(released.rehash().text)
    cli("replay", log, "--html", tmp_path / "page")
    first = json.loads(replay_data_in(tmp_path / "page"))["commits"][0]
    assert [seat for seat, seen in first.items() if NOTE in json.dumps(seen)] == ["*", "gm"]


def many_duels(commits):
    duel = Duel()
    start = duel.table.seq
    while duel.table.seq < commits:
        duel.play_out()
        duel.gm("rewind", to=start, reroll=True)
    return opened(duel)


@pytest.fixture(scope="module")
def short_and_long():
    return many_duels(700), many_duels(1400)


@pytest.mark.parametrize("words", ["verify", "replay", "replay --at 9", "replay --html page --force", "explain 9"])
def test_memory_grows_by_less_than_the_log_does(cli, log, short_and_long, monkeypatch, words):
    monkeypatch.chdir(log.parent)
    command, *rest = words.split()
    cli(command, OPENED, *rest)
    peaks = []
    for data in short_and_long:
        log.write_bytes(data)
        tracemalloc.start()
        try:
            cli(command, log, *rest)
            peaks.append(tracemalloc.get_traced_memory()[1])
        finally:
            tracemalloc.stop()
    short, long = short_and_long
    assert peaks[1] - peaks[0] < len(long) - len(short)


def test_a_thousand_take_backs_are_folded_a_few_times_each(cli, log, monkeypatch):
    duel = Duel()
    for _ in range(1000):
        duel.script(aldo=AVOID)
        duel.send("aldo", {"type": "take_back"})
    log.write_bytes(opened(duel))
    folded, apply = [], journal.apply
    monkeypatch.setattr(journal, "apply", lambda *args: folded.append(1) or apply(*args))
    assert cli("verify", log).split() == ALL_OK
    cli("replay", log, "--at", 1999)
    assert 2 * duel.table.seq <= len(folded) <= 4 * duel.table.seq
