"""What a host gets with no flag: one store, a key that no log or backup holds, and a stop that loses nothing."""

import os
import pty
import re
import shutil
import signal
import subprocess
from argparse import Namespace
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests import seeding
from tests.kit import example
from tests.live import ENVIRONMENT, USER_FOLDERS, Venue, serving, tiltyard
from tests.operations.kit import say
from tiltyard.clients.cli.console import BadInput
from tiltyard.clients.cli.remote import host_at
from tiltyard.clients.client import Refused
from tiltyard.clients.host import Host

NO_KEY = {name: value for name, value in ENVIRONMENT.items() if name != "TILTYARD_HOST_KEY"}
USERS_STORE = Path(USER_FOLDERS["XDG_DATA_HOME"]) / "tiltyard" / "tiltyard.db"
USERS_KEY = Path(USER_FOLDERS["XDG_CONFIG_HOME"]) / "tiltyard" / "host-key"


class Started:
    def __init__(self, process, printed):
        self.process, self.printed = process, printed
        self.url = re.search(r"http://127.0.0.1:\d+/", printed)[0]

    @property
    def key(self):
        return re.search(r"#host=(\w+)", self.printed)[1]

    @property
    def host(self):
        return Host(self.url, self.key)


@contextmanager
def started(folder, *words, terminal=True, environment=NO_KEY):
    """Runs the command until its greeting is over. Afterwards it is stopped as by Ctrl-C."""
    folder.mkdir(exist_ok=True)
    ours, theirs = pty.openpty() if terminal else os.pipe()
    command = [*seeding.command_line(), *map(str, words), "--port", "0"]
    with subprocess.Popen(command, env=environment, cwd=folder, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        try:
            printed = ""
            while "add --host 0.0.0.0" not in printed:
                printed += os.read(ours, 2**16).decode() or pytest.fail(printed)
            yield Started(process, printed)
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(60)
            os.close(ours)


async def test_a_start_from_another_folder_has_the_same_games_and_names_their_place(tmp_path):
    with started(tmp_path / "monday", "serve") as first:
        created = await first.host.create(example("duel"))
    with started(tmp_path / "next-week", "serve") as second:
        async with Venue(second.url) as venue:
            assert (await venue.wire(created.seats["aldo"])).frames[0]["type"] == "state"
    assert f"{USERS_STORE}, which has none so far" in first.printed
    assert f"{USERS_STORE}, which has 1 so far" in second.printed
    assert second.key == first.key


async def test_a_folder_s_own_store_comes_first(tmp_path):
    async with serving(tmp_path / "tiltyard.db") as venue:
        created = await venue.host.create(example("duel"))
    with started(tmp_path, "serve") as server:
        assert [each.encounter for each in await server.host.encounters()] == [created.encounter]
    assert str(tmp_path / "tiltyard.db") in server.printed
    assert not USERS_STORE.exists()


async def test_closing_the_terminal_leaves_one_whole_file(tmp_path):
    with started(tmp_path, "serve", "--store", "game.db") as server:
        created = await server.host.create(example("duel"))
        server.process.send_signal(signal.SIGHUP)
        server.process.wait(60)
    shutil.copy(tmp_path / "game.db", tmp_path / "copy.db")
    async with serving(tmp_path / "copy.db") as venue:
        assert [each.encounter for each in await venue.host.encounters()] == [created.encounter]
    assert server.process.returncode == 0


async def test_the_key_is_in_no_log_store_or_backup_and_the_link_still_opens_a_restored_one(tmp_path):
    with started(tmp_path, "serve", "--store", "game.db", terminal=False) as server:
        assert "#host=" not in server.printed
        link = tiltyard("link", "--server", server.url, env=NO_KEY).stdout.strip()
        await Host(link).create(example("duel"))
        assert "Duel at the ford" in tiltyard("list", "--server", server.url, env=NO_KEY).stdout
        assert tiltyard("copy", "game.db", "backup.db", cwd=tmp_path).returncode == 0
    key = link.partition("#host=")[2]
    assert key.encode() not in b"".join(path.read_bytes() for path in tmp_path.iterdir()) + server.printed.encode()
    assert (USERS_KEY.read_text().strip(), USERS_KEY.stat().st_mode & 0o777) == (key, 0o600)
    another_machine = NO_KEY | {"XDG_CONFIG_HOME": str(tmp_path / "elsewhere")}
    with started(tmp_path, "serve", "--store", "backup.db", environment=another_machine) as server:
        assert server.key != key
        assert len(await Host(server.url, key).encounters()) == len(await server.host.encounters()) == 1


async def test_link_and_list_find_a_server_on_any_port_and_pass_over_one_that_was_killed(tmp_path):
    with started(tmp_path, "serve", "--store", "first.db") as first:
        await first.host.create(example("duel"))
        with started(tmp_path, "serve", "--store", "second.db") as second:
            assert tiltyard("link", env=NO_KEY).stdout == f"{second.url}#host={second.key}\n"
            second.process.kill()
        assert tiltyard("link", env=NO_KEY).stdout == f"{first.url}#host={first.key}\n"
        assert "Duel at the ford" in tiltyard("list", env=NO_KEY).stdout
    assert tiltyard("link", env=NO_KEY).stdout.startswith("http://127.0.0.1:8765/#host=")


async def test_a_key_that_the_store_held_in_the_clear_still_works_and_leaves_the_file(tmp_path):
    async with serving(tmp_path / "game.db") as venue:
        await venue.node.store.set_setting("", "host_key", old := "0123456789abcdef" * 2)
    for _ in range(2):
        with started(tmp_path, "serve", "--store", "game.db") as server:
            assert await Host(server.url, old).encounters() == []
        assert old.encode() not in b"".join(path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.parametrize("how", ["flag", "variable"])
async def test_a_new_host_key_ends_the_old_one(tmp_path, how):
    with started(tmp_path, "serve") as first:
        pass
    flags, environment = (["--new-host-key"], NO_KEY) if how == "flag" else ([], ENVIRONMENT)
    with started(tmp_path, "serve", *flags, environment=environment) as second:
        assert await Host(second.url, environment.get("TILTYARD_HOST_KEY") or second.key).encounters() == []
        with pytest.raises(Refused, match="host key"):
            await Host(second.url, first.key).encounters()


async def test_a_start_that_fails_leaves_the_host_key_as_it_was(tmp_path):
    with started(tmp_path, "serve") as first:
        port = urlsplit(first.url).port
        done = tiltyard("serve", "--new-host-key", "--port", port, env=NO_KEY, cwd=tmp_path, timeout=20)
        assert (done.returncode, "it is in use" in done.stderr) == (2, True)
        assert USERS_KEY.read_text().strip() == first.key
    with started(tmp_path, "serve") as second:
        assert await Host(second.url, first.key).encounters() == []


def test_a_host_key_that_could_be_guessed_is_refused_and_nothing_is_made(tmp_path):
    done = tiltyard("serve", "--port", 0, env=NO_KEY | {"TILTYARD_HOST_KEY": "k" * 15}, cwd=tmp_path, timeout=20)
    assert (done.returncode, "16 random characters" in done.stderr) == (2, True)
    assert not USERS_STORE.exists()


def test_the_kept_key_goes_to_no_other_machine(monkeypatch):
    monkeypatch.delenv("TILTYARD_HOST_KEY", raising=False)
    USERS_KEY.parent.mkdir(parents=True)
    USERS_KEY.write_text("k" * 32)
    assert host_at(Namespace(server="localhost:8765")).key == "k" * 32
    with pytest.raises(BadInput, match="takes the host key"):
        host_at(Namespace(server="https://tiltyard.example"))


@pytest.mark.parametrize("terminal", [True, False])
async def test_the_demo_keeps_what_was_created_or_played_and_clears_the_rest(tmp_path, terminal):
    with started(tmp_path, "demo", terminal=terminal) as demo:
        await demo.host.create(example("duel") | {"name": "My own"})
        played, looked_at = re.findall(r"/#([0-9a-f]{32})", demo.printed)[:2]
        async with Venue(demo.url) as venue:
            await (await venue.wire(played)).command(say())
            await (await venue.wire(looked_at)).command({"type": "add_entropy", "value": "ab" * 16})
    with started(tmp_path / "next-week", "serve") as server:
        assert {each.name for each in await server.host.encounters()} == {"My own", "Duel at the ford"}
    assert (server.key == demo.key) == terminal
    with started(tmp_path, "demo", terminal=terminal) as again:
        assert ("Games from before" in demo.printed, "Games from before: 2." in again.printed) == (False, True)
