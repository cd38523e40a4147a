"""What hosts do to the one file: copy it, delete it, and put a backup in its place."""

import asyncio
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from tests.golden import released
from tests.live import Venue, serving, tiltyard
from tests.operations.kit import NodeProcess, get, say, standoff, stored
from tests.stores.kit import batch, eventually, held_to_permissions, opened, run_sql


@pytest.fixture
def store(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data" / "log.db"


def commits_in_file_alone(path):
    """How many there would be in a copy of just this file."""
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
        try:
            return db.execute("select count(*) from commits").fetchone()[0]
        except sqlite3.DatabaseError:
            return None


async def test_a_quiet_server_has_everything_in_the_one_file(store, tmp_path):
    with NodeProcess(store, tmp_path) as node:
        async with Venue(node.url) as venue:
            created = await venue.host.create(standoff())
            said = await (await venue.wire(created.seats["aldo"])).command(say())
            await eventually(lambda: commits_in_file_alone(store) == said["seq"])
            shutil.copy(store, tmp_path / "copied.db")
    assert len(await stored(tmp_path / "copied.db", created.encounter)) == said["seq"]


async def test_a_start_after_a_crash_makes_the_file_whole_and_a_stop_leaves_no_other(store, tmp_path):
    async with serving(live := tmp_path / "live.db") as venue:
        created = await venue.host.create(standoff())
        said = await (await venue.wire(created.seats["aldo"])).command(say())
        for ending in ("", "-wal"):
            shutil.copy(f"{live}{ending}", f"{store}{ending}")
    async with serving(store) as venue:
        assert commits_in_file_alone(store) == said["seq"]
        await venue.wire(created.seats["aldo"])
    assert list(store.parent.iterdir()) == [store]


async def test_a_lone_quiet_server_leaves_its_file_alone_as_players_come_and_go(store):
    async with serving(store) as venue:
        created = await venue.host.create(standoff())
        await (await venue.wire(created.seats["aldo"])).command(say())
        with closing(sqlite3.connect(store)) as db:
            stamp = db.execute("select * from stamp").fetchall()
            for _ in range(3):
                await (await venue.wire(created.seats["aldo"])).socket.close()
                assert (await get(f"{venue.url}healthz"))[0] == 200
            assert db.execute("select * from stamp").fetchall() == stamp


async def test_the_seats_of_a_server_that_died_alone_are_free_at_the_next_start(store, tmp_path):
    with NodeProcess(store, tmp_path) as node:
        async with Venue(node.url) as venue:
            created = await venue.host.create(standoff())
            await (await venue.wire(created.seats["aldo"])).command(say())
            async with opened(store) as other:
                assert await eventually(lambda: other.exchange_presence(created.encounter, [], 1)) == {"aldo"}
            node.kill()
    async with opened(store) as restarted:
        assert await restarted.exchange_presence(created.encounter, [], 1) == set()


MISHAPS = {
    "deleted": lambda backup, store: store.unlink(),
    "replaced": lambda backup, store: shutil.move(shutil.copy(backup, backup.with_suffix(".tmp")), store),
    "written over": shutil.copyfile,
}


@pytest.mark.parametrize("stop", ["terminate", "kill"])
@pytest.mark.parametrize("mishap", MISHAPS)
async def test_a_file_that_is_taken_from_under_a_server_is_noticed_and_the_backup_stays_whole(
    store, tmp_path, mishap, stop
):
    backup = tmp_path / "monday.db"
    with NodeProcess(store, tmp_path) as node:
        async with Venue(node.url) as venue:
            created = await venue.host.create(standoff())
            assert tiltyard("copy", store, backup).returncode == 0
            aldo = await venue.wire(created.seats["aldo"])
            for _ in range(30):
                last = await aldo.command(say("Have at you! " * 100))
            MISHAPS[mishap](backup, store)
            assert (await aldo.command(say())).get("code") == "unavailable"
            assert (await get(f"{node.url}healthz"))[0] == 503
        getattr(node.process, stop)()
        node.process.wait()
    [told] = [line["message"] for line in node.errors]
    assert f"{store} was {mishap}" in told
    assert not store.with_name("log.db-wal").exists()
    assert not store.exists() if mishap == "deleted" else store.read_bytes() == backup.read_bytes()
    if mishap != "written over":
        [rescued] = store.parent.glob("log-rescued-*.db")
        assert str(rescued) in told
        assert rescued.stat().st_mode & 0o777 == 0o600
        assert len(await stored(rescued, created.encounter)) == last["seq"]


async def test_an_earlier_copy_of_the_very_file_is_noticed_too(store, tmp_path):
    with NodeProcess(store, tmp_path) as node:
        async with Venue(node.url) as venue:
            created = await venue.host.create(standoff())
            aldo = await venue.wire(created.seats["aldo"])
            for name in ("earlier.db", "later.db"):
                seq = (await aldo.command(say()))["seq"]
                await eventually(lambda seq=seq: commits_in_file_alone(store) == seq)
                shutil.copyfile(store, tmp_path / name)
            shutil.copyfile(tmp_path / "earlier.db", store)
            assert (await aldo.command(say())).get("code") == "unavailable"


async def test_a_log_that_is_deleted_from_under_a_server_loses_nothing(store, tmp_path):
    with NodeProcess(store, tmp_path) as node:
        async with Venue(node.url) as venue:
            created = await venue.host.create(standoff())
            aldo = await venue.wire(created.seats["aldo"])
            said = await aldo.command(say())
            store.with_name("log.db-wal").unlink()
            assert (await aldo.command(say())).get("code") == "unavailable"
    assert len(await stored(store, created.encounter)) == said["seq"]


@pytest.mark.parametrize("mishap", ["replaced", "written over"])
async def test_the_log_of_a_killed_server_is_not_applied_to_a_backup(store, tmp_path, mishap):
    backup = tmp_path / "monday.db"
    with NodeProcess(store, tmp_path) as node:
        async with Venue(node.url) as venue:
            created = await venue.host.create(standoff())
            assert tiltyard("copy", store, backup).returncode == 0
            aldo = await venue.wire(created.seats["aldo"])
            # A reader keeps the log from being emptied before the kill.
            with closing(sqlite3.connect(f"{store.as_uri()}?mode=ro", uri=True)) as reader:
                reader.executescript("begin; select * from commits")
                for _ in range(30):
                    await aldo.command(say("Have at you! " * 100))
                node.kill()
    assert store.with_name("log.db-wal").stat().st_size
    MISHAPS[mishap](backup, store)
    assert tiltyard("copy", store, tmp_path / "read.db").returncode == 0
    records = await stored(backup, created.encounter)
    assert await stored(tmp_path / "read.db", created.encounter) == await stored(store, created.encounter) == records
    assert run_sql(store, "pragma integrity_check") == [("ok",)]


async def test_the_log_that_the_first_release_left_is_not_applied_to_a_newer_backup(store, tmp_path):
    released.restore(str(store))
    async with opened(backup := tmp_path / "monday.db") as newer:
        await newer.append(batch(1))
    backup.replace(store)
    assert [each.seq for each in await stored(store, "ford")] == [1]
    assert len(list(store.parent.glob("log.db-wal.set-aside-*"))) == 1


async def test_checkpoints_by_two_busy_nodes_are_never_taken_for_a_mishap(store):
    async def play(node, name):
        for seq in range(1, 120):
            await node.append(
                batch(seq, encounter=name, openings=b"1" * 60_000, erasures={} if seq % 50 else {1: b"[]"})
            )

    async with opened(store) as one, opened(store) as two:
        await asyncio.gather(play(one, "ford"), play(two, "road"))
        assert [each.seq for each in await one.listings()] == [119, 119]


@pytest.mark.parametrize("what", ["file", "folder"])
async def test_a_read_only_store_is_not_healthy_from_the_first_call(store, tmp_path, what):
    async with serving(store) as venue:
        created = await venue.host.create(standoff())
    (store if what == "file" else store.parent).chmod(0o500)
    with NodeProcess(store, tmp_path, program=[*held_to_permissions(), sys.executable, "-m", "tiltyard"]) as node:
        assert (await get(f"{node.url}healthz"))[0] == 503
        async with Venue(node.url) as venue:
            assert (await (await venue.wire(created.seats["aldo"])).command(say()))["code"] == "unavailable"
    assert list(store.parent.iterdir()) == [store]
    store.parent.chmod(0o700)


@pytest.mark.parametrize(
    "address", ["127.0.0.1:6379", "localhost:6379/0", "[::1]:6379", ":s3cret@localhost:6379", "me:s3cret@localhost"]
)
def test_a_host_and_port_with_no_scheme_is_refused(store, address):
    for words in (("serve", "--port", 0, "--store", address), ("copy", address, "backup.db")):
        done = tiltyard(*words, cwd=store.parent, timeout=30)
        assert done.returncode == 2
        assert "write redis:// before it" in done.stderr
        assert "s3cret" not in done.stderr
    assert list(store.parent.iterdir()) == []


@pytest.mark.parametrize(
    "name", [r"C:\games\log.db", "./localhost:6379", "at 12:30.db", "me@home.db", "100% #1?.db", "бой"]
)
async def test_ordinary_file_names_are_files(store, monkeypatch, name):
    monkeypatch.chdir(store.parent)
    async with opened(name) as opened_store:
        await opened_store.append(batch(1))
    assert [path.name for path in store.parent.iterdir()] == [name.removeprefix("./")]
