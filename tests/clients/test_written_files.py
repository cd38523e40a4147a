"""What `--out` and `--html` may replace, and who may read what they write."""

import asyncio
import json
import os
import resource
import shutil
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest

from tests.audit.forging import Forgery
from tests.clients.kit import DUEL, OPENED, new, replay_data_in
from tests.duelling import AVOID, script
from tests.golden.make import HERE
from tests.kit import Game, example
from tests.live import ROOT, free_port, tiltyard
from tiltyard.clients.client import Client

WOUNDED = {"type": "adjust", "combatant": "aldo", "wounds": ["light"], "text": "A fall."}


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def links(cli, server):
    return new(cli, server, "--seed", 1)["links"]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "file"


@pytest.fixture
def writers(links):
    """Each command that writes a file, up to the file's name."""
    return {
        "export": ["export", links["gm"], "--out"],
        "party": ["party", links["gm"], "--out"],
        "run": ["run", DUEL, "--seed", 7, "--out"],
        "replay": ["replay", OPENED, "--html"],
    }


@pytest.fixture
def refused(cli, file):
    """Runs a command that ends in the file's name, and returns why it left the file alone."""

    def run(*words):
        before = file.read_bytes()
        said = cli(*words, file, status=2)
        assert file.read_bytes() == before
        assert "--force" in said
        return said

    return run


def send(link, command):
    async def play():
        async with Client(link) as seat:
            return await seat.send(command, seat.prompts[0].id if command["type"] == "script" else None)

    return asyncio.run(play())


def mode(file):
    return stat.S_IMODE(file.stat().st_mode)


def a_backup(file):
    with closing(sqlite3.connect(file)) as store:
        store.executescript((HERE / "store-1.sql").read_text())


OTHERS = {
    "a backup": a_backup,
    "another game's log": lambda file: shutil.copy(HERE / "duel.jsonl", file),
    "a log that is cut off": lambda file: file.write_bytes(OPENED.read_bytes()[:5000]),
    "an encounter file": lambda file: file.write_text(json.dumps(example("duel"))),
    "a web page": lambda file: file.write_text("<!doctype html><title>Our campaign</title>"),
}
COMMANDS = ["export", "party", "run", "replay"]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_file_that_is_not_ours_is_replaced_only_by_force(cli, writers, refused, file, command):
    for make in OTHERS.values():
        file.unlink(missing_ok=True)
        make(file)
        refused(*writers[command])
    cli(*writers[command], file, "--force")
    assert b"Our campaign" not in file.read_bytes()


def test_the_refusal_comes_before_any_work(refused, file):
    a_backup(file)
    nowhere = f"http://127.0.0.1:{free_port()}/"
    refused("export", f"{nowhere}#token", "--out")
    refused("party", f"{nowhere}#token", "--out")
    refused("run", DUEL, "--server", nowhere, "--out")
    refused("replay", "missing.jsonl", "--html")


@pytest.mark.parametrize("command", COMMANDS)
def test_the_same_command_works_again_and_over_an_empty_file(cli, writers, file, command):
    file.touch()
    for _ in range(2):
        cli(*writers[command], file)
    assert [each.name for each in file.parent.iterdir()] == ["file"]


def test_a_run_and_its_viewer_can_be_made_again_with_no_seed_and_an_edited_encounter(cli, tmp_path):
    encounter, log, page = tmp_path / "duel.toml", tmp_path / "duel.jsonl", tmp_path / "duel.html"
    for name in ("ford", "bridge"):
        encounter.write_text(DUEL.read_text().replace("at the ford", f"at the {name}"))
        cli("run", encounter, "--out", log)
        cli("replay", log, "--html", page)
    assert "Duel at the bridge" in replay_data_in(page)


def test_a_run_does_not_replace_another_run_or_a_copy_that_was_kept(cli, refused, file, tmp_path):
    cli("run", DUEL, "--seed", 7, "--out", file)
    refused("run", DUEL, "--seed", 8, "--out")
    refused("run", ROOT / "examples/alley.toml", "--seed", 7, "--out")
    cli("run", DUEL, "--seed", 7, "--out", tmp_path / "latest")
    shutil.copy(tmp_path / "latest", file)
    refused("run", DUEL, "--seed", 7, "--out")


def test_a_later_export_replaces_an_earlier_one_and_takes_erased_words_with_it(cli, links, file):
    said = send(links["aldo"], {"type": "say", "text": "A thing to regret."})
    cli("export", links["aldo"], "--out", file)
    assert "regret" in file.read_text()
    send(links["aldo"], {"type": "erase", "commit": said.seq})
    cli("export", links["aldo"], "--out", file)
    assert "regret" not in file.read_text()


def test_an_export_never_replaces_one_that_holds_more(cli, links, refused, file):
    cli("export", links["spectator"], "--out", file)
    cli("export", links["gm"], "--out", file)
    assert "holds gm's log" in refused("export", links["aldo"], "--out")
    file.unlink()
    locked = send(links["aldo"], script("aldo", AVOID))
    cli("export", links["aldo"], "--out", file)
    assert f"a secret of commit {locked.seq}" in refused("export", links["gm"], "--out")


def test_an_export_never_replaces_a_longer_or_a_different_history(cli, links, refused, file):
    send(links["gm"], {"type": "say", "text": "Hello."})
    cli("export", links["gm"], "--out", file)
    log = Forgery(file.read_text())
    log.commits.append(dict(log.commits[-1]))
    file.write_text(log.rehash().text)
    assert "the server has only" in refused("export", links["gm"], "--out")
    for text in ("One.", "Two."):
        send(links["gm"], {"type": "say", "text": text})
    assert f"at commit {len(log.commits)}" in refused("export", links["gm"], "--out")


def test_a_party_is_saved_again_when_its_wounds_have_changed_even_in_a_later_encounter(cli, links, file, tmp_path):
    cli("party", links["gm"], "--out", file)
    shutil.copy(file, tmp_path / "unhurt.json")
    send(links["gm"], WOUNDED)
    cli("party", links["gm"], "--out", file)
    assert json.loads(file.read_text())["combatants"][0]["wounds"] == ["light"]
    cli("next", links["gm"], file)
    cli("party", links["gm"], "--out", tmp_path / "unhurt.json")
    assert json.loads((tmp_path / "unhurt.json").read_text())["combatants"][0]["wounds"] == ["light"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda party: party["combatants"][0]["skills"].update(axe="B3"),
        lambda party: party["combatants"].pop(),
        lambda party: party.update(name="The next fight"),
    ],
    ids=["a skill", "one fewer", "a name"],
)
def test_an_edited_party_is_not_replaced(cli, links, refused, file, edit):
    cli("party", links["gm"], "--out", file)
    party = json.loads(file.read_text())
    edit(party)
    file.write_text(json.dumps(party, indent=2))
    assert "edited" in refused("party", links["gm"], "--out")


def test_a_viewer_is_replaced_only_from_a_log_that_could_make_it_again(cli, refused, file, tmp_path):
    game = Game(example("firefight"))

    def export(name, seat):
        (tmp_path / name).write_bytes(game.journal.export(seat))
        return tmp_path / name

    early = export("early", "gm")
    cli("replay", early, "--html", file)
    game.gm("note")
    cli("replay", export("late", "gm"), "--seat", "gm", "--html", file)
    assert "this log lacks" in refused("replay", early, "--html")
    assert "gm's secrets" in refused("replay", export("player", "vex"), "--html")
    assert "another encounter" in refused("replay", OPENED, "--html")
    cli("replay", tmp_path / "late", "--html", file)


def test_a_write_protected_file_is_not_replaced(cli, links, refused, file):
    cli("export", links["gm"], "--out", file)
    file.chmod(0o400)
    assert "write-protected" in refused("export", links["gm"], "--out")


@pytest.mark.parametrize("command", ["export", "party", "run"])
def test_a_file_with_secrets_is_its_owner_s_alone_even_if_the_last_one_was_not(cli, writers, file, command):
    cli(*writers[command], file)
    assert mode(file) == 0o600
    file.chmod(0o644)
    cli(*writers[command], file)
    assert mode(file) == 0o600


def test_what_is_made_for_sharing_can_be_shared(cli, links, file, tmp_path):
    cli("export", links["spectator"], "--out", file)
    assert mode(file) == 0o644
    cli("export", links["aldo"], "--out", file)
    cli("replay", file, "--html", tmp_path / "page")
    assert (mode(file), mode(tmp_path / "page")) == (0o600, 0o644)
    cli("replay", file, "--html", tmp_path / "page", "--seat", "aldo")
    assert mode(tmp_path / "page") == 0o600


@pytest.mark.parametrize("command", ["export", "party", "replay"])
def test_a_write_that_fails_leaves_the_last_file_whole(cli, writers, file, command):
    cli(*writers[command], file)
    before = file.read_bytes()
    failed = tiltyard(*writers[command], file, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert (failed.returncode, "cannot be written" in failed.stderr) == (2, True)
    assert file.read_bytes() == before
    assert [each.name for each in file.parent.iterdir()] == ["file"]


def test_a_symbolic_link_is_written_through(cli, links, file, tmp_path):
    (tmp_path / "link").symlink_to(file)
    cli("export", links["gm"], "--out", tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert "chain  ok" in cli("verify", file)


def test_standard_output_gets_the_file_and_nothing_else(cli, writers, file):
    piped = tiltyard(*writers["run"], "/dev/stdout")
    assert tiltyard("verify", "-", input=piped.stdout).stdout.split()[1::2] == ["ok", "ok", "ok"]
    with file.open("w") as redirected:
        tiltyard(*writers["export"], "/dev/stdout", capture_output=False, stdout=redirected, stderr=subprocess.PIPE)
    assert "chain  ok" in cli("verify", file)
    assert "Wrote" in cli(*writers["party"], "/dev/null")
