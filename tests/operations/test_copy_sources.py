"""Sources that can only be read, that are no store, or whose own making was cut short."""

import asyncio
import signal
import subprocess
import tracemalloc
from contextlib import closing
from sqlite3 import connect

import pytest

from tests.golden import released
from tests.live import ENVIRONMENT, serving, tiltyard
from tests.operations.kit import TILTYARD, say, standoff, stored, verdict_on
from tests.stores.fixtures import on_one_server
from tests.stores.kit import chained, held_to_permissions, opened
from tiltyard.server.stores import open_store
from tiltyard.server.stores.base import Unavailable
from tiltyard.server.stores.copying.store import copy_store
from tiltyard.server.tokens import token_hash


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


async def logs_in(address):
    async with opened(address) as store:
        return {each.encounter: await store.read(each.encounter, 0, 2**31) for each in await store.listings()}


@pytest.mark.parametrize("kind", ["first release", "first release with its log", "current"])
@pytest.mark.parametrize("read_only", [True, False])
async def test_a_source_is_read_whole_and_left_as_it_was(tmp_path, kind, read_only):
    (folder := tmp_path / "shelf").mkdir()
    for path in (folder / "monday.db", tmp_path / "twin.db"):
        released.restore(str(path))
    if kind == "first release":
        with closing(connect(folder / "monday.db")) as db:
            db.execute("pragma wal_checkpoint")
    if kind == "current":
        await logs_in(folder / "monday.db")
    before = files_in(folder)
    for path in (*folder.iterdir(), folder) if read_only else ():
        path.chmod(0o500)
    words = [*held_to_permissions(), *TILTYARD, "copy", folder / "monday.db", tmp_path / "restored.db"]
    done = await asyncio.to_thread(subprocess.run, words, env=ENVIRONMENT, capture_output=True, text=True)
    folder.chmod(0o700)
    assert (done.returncode, done.stderr) == (0, "")
    assert files_in(folder) == before
    assert await logs_in(tmp_path / "restored.db") == await logs_in(tmp_path / "twin.db") != {}


def test_a_file_of_no_bytes_is_refused(tmp_path):
    (tmp_path / "monday.db").touch()
    done = tiltyard("copy", "monday.db", "restored.db", cwd=tmp_path)
    assert (done.returncode, "is empty" in done.stderr) == (2, True)
    assert files_in(tmp_path) == {"monday.db": b""}


def test_one_store_under_two_names_is_refused(tmp_path):
    released.restore(str(tmp_path / "log.db"))
    done = tiltyard("copy", "log.db", tmp_path / "log.db", cwd=tmp_path)
    assert (done.returncode, "the same store" in done.stderr) == (2, True)


@on_one_server
async def test_a_plain_host_key_arrives_only_as_its_hash_and_only_in_a_store_with_no_games(tmp_path, address):
    async with opened(source := tmp_path / "old.db") as store:
        await store.set_setting("", "host_key", "a-plain-key")
        await store.set_setting("", "uptime", "opaque")
    async with serving(busy := tmp_path / "busy.db") as venue:
        await venue.host.create(standoff())
    for target, wanted in ((address, [None, token_hash("a-plain-key"), "opaque"]), (busy, [None] * 3)):
        assert tiltyard("copy", source, target).returncode == 0
        async with opened(target) as store:
            assert [await store.setting("", name) for name in ("host_key", "host_keys", "uptime")] == wanted


async def interrupted(source, target, how):
    """Copies until the target has the start of the encounter `long`, and then sends the signal."""
    process = await asyncio.create_subprocess_exec(
        *TILTYARD, "copy", source, target, env=ENVIRONMENT, stderr=subprocess.PIPE
    )
    while process.returncode is None and not await has_started(target):
        await asyncio.sleep(0.005)
    process.send_signal(how)
    return (await process.communicate())[1].decode()


async def has_started(target):
    try:
        store = await open_store(target, create=False)
    except Unavailable:
        return False
    try:
        return bool(await store.read("long", 0, 1))
    except Unavailable:
        return False
    finally:
        await store.close()


@pytest.fixture
async def long_source(tmp_path):
    async with opened(path := tmp_path / "source.db") as store:
        await store.append(chained("long", 20_000, tokens={"gm": "gms"}))
    return str(path)


@on_one_server
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
async def test_an_unfinished_copy_is_known_as_one_until_it_is_run_again(long_source, address, tmp_path, how):
    said = await interrupted(long_source, address, how)
    restore = tiltyard("copy", address, tmp_path / "restored.db")
    assert (restore.returncode, "never finished" in restore.stderr) == (2, True)
    assert how == signal.SIGKILL or "Run the same command again" in said
    serve = tiltyard("serve", "--port", 0, "--store", address, timeout=30)
    assert (serve.returncode, "never finished" in serve.stderr) == (2, True)
    assert await logs_in(address) == {}
    assert tiltyard("copy", long_source, address).returncode == 0
    assert tiltyard("copy", address, tmp_path / "restored.db").returncode == 0
    assert await logs_in(tmp_path / "restored.db") == await logs_in(long_source)


@on_one_server
async def test_a_live_store_starts_after_an_interrupted_copy_with_no_part_of_a_log(long_source, address):
    async with serving(address):
        pass
    await interrupted(long_source, address, signal.SIGKILL)
    async with serving(address) as venue:
        assert await venue.host.encounters() == []


async def test_a_long_log_is_copied_a_page_at_a_time(tmp_path):
    async with opened(tmp_path / "source.db") as source, opened(tmp_path / "target.db") as target:
        await source.append(chained("long", 5000, padding=2000))
        tracemalloc.start()
        try:
            for outcome in ("copied", "unchanged"):
                assert [each.outcome async for each in copy_store(source, target)] == [outcome]
            assert tracemalloc.get_traced_memory()[1] < 5000 * 2000 / 4
        finally:
            tracemalloc.stop()


async def test_words_erased_after_their_page_was_copied_do_not_stay_in_the_copy(venue, tmp_path, monkeypatch):
    created = await venue.host.create(standoff())
    gm = await venue.wire(created.seats["gm"])
    said = await gm.command(say("a rude word"))
    for _ in range(110):
        await gm.command(say())
    async with opened(tmp_path / "log.db") as source, opened(backup := tmp_path / "backup.db") as target:
        append = target.append

        async def append_and_erase(batch):
            await append(batch)
            await gm.command({"type": "erase", "commit": said["seq"]}, "once")

        monkeypatch.setattr(target, "append", append_and_erase)
        assert [each.outcome async for each in copy_store(source, target)] == ["copied"]
    assert b"a rude word" not in backup.read_bytes()
    assert verdict_on(await stored(backup, created.encounter)).first_bad is None


@on_one_server
async def test_an_unsent_ping_survives_a_move(tmp_path, address):
    async with opened(source := tmp_path / "source.db") as store:
        await store.append(chained("ford", 3, notification="Aldo is to script."))
    assert tiltyard("copy", source, address).returncode == 0
    async with opened(address) as store:
        assert [notification.text for notification in await store.claim_notifications(0, 1)] == ["Aldo is to script."]
