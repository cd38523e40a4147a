"""What only a file can do to a store."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.stores.kit import RELEASED, batch, opened, record
from tiltyard.events.commit import LogError, Record
from tiltyard.server.stores import open_store
from tiltyard.server.stores.base import Listing, Metadata, Unavailable
from tiltyard.server.stores.deleting import delete


def run(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


async def test_only_its_owner_can_read_it(tmp_path):
    async with opened(tmp_path / "log.db") as store:
        await store.append(batch(1))
        assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {0o600}


async def test_what_is_no_store_is_refused_and_left_as_it_was(tmp_path):
    (tmp_path / "duel.toml").write_text('name = "Duel at the ford"\n' * 20)
    run(tmp_path / "theirs.db", "create table recipes (name)")
    async with opened(tmp_path / "newer.db"):
        pass
    run(tmp_path / "newer.db", "pragma user_version = 3")
    causes = {"duel.toml": "not a database", "theirs.db": "another program's", "newer.db": "newer Tiltyard"}
    for name, cause in causes.items():
        before = (tmp_path / name).read_bytes()
        with pytest.raises(Unavailable, match=cause):
            await open_store(str(tmp_path / name))
        assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("address", ["missing/log.db", ".", "postgres://user:s3cret@127.0.0.1/db", "redis:6379"])
async def test_an_address_that_cannot_be_a_store_makes_no_file(tmp_path, monkeypatch, address):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Unavailable) as caught:
        await open_store(address)
    assert "s3cret" not in str(caught.value)
    assert list(tmp_path.iterdir()) == []


REMOVALS = {
    "erased": ({"openings": b'["a rude word"]'}, lambda store: store.append(batch(2, erasures={1: b"[]"}))),
    "purged": (
        {"openings": b'["%s"]' % (b"a rude word" * 9000)},
        lambda store: delete(store, "ford", 1, 2, for_good=True),
    ),
    "unset": ({"settings": {"webhook": "a rude word"}}, lambda store: store.set_setting("ford", "webhook", None)),
    "set": ({"settings": {"webhook": "a rude word"}}, lambda store: store.set_setting("ford", "webhook", "x")),
    "swapped": (
        {"settings": {"webhook": "a rude word"}},
        lambda store: store.swap_setting("ford", "webhook", "a rude word", None),
    ),
    "set by a batch": (
        {"settings": {"webhook": "a rude word"}},
        lambda store: store.append(batch(2, settings={"webhook": "x"})),
    ),
}


@pytest.mark.parametrize(("written", "remove"), REMOVALS.values(), ids=REMOVALS)
async def test_erased_words_leave_the_disk(tmp_path, written, remove):
    def on_disk():
        return any(b"a rude word" in path.read_bytes() for path in tmp_path.iterdir())

    async with opened(tmp_path / "log.db") as store:
        await store.append(batch(1, **written))
        await store.append(batch(1, encounter="road", openings=b"1" * 50_000))
        assert on_disk()
        await remove(store)
        assert not on_disk()


async def test_one_encounters_broken_rows_fail_no_write_that_shares_their_transaction(tmp_path):
    async with opened(path := tmp_path / "log.db") as store:
        await store.append(batch(1))
        run(path, "insert into commits (encounter, seq) values ('ford', 2)")
        both = store.append(batch(2)), store.append(batch(1, encounter="road"))
        broken, sound = await asyncio.gather(*both, return_exceptions=True)
        assert (type(broken), sound) == (LogError, None)
        assert (await store.listing("ford")).seq == 1
        assert await store.read("road", 0, 9) == [record(1)]


async def test_a_store_of_version_1_opens_whole_and_takes_what_is_new(tmp_path):
    run(path := tmp_path / "old.db", RELEASED.read_text())
    with closing(sqlite3.connect(path)) as db, db:
        [(encounter, *_, deadline)] = [row] = db.execute("select * from encounters").fetchall()
        db.execute("insert into settings values (?, 'root', 'größer')", (encounter,))
        records = [Record(*each) for each in db.execute("select seq, hash, body, openings from commits")]
        tokens = dict(db.execute("select seat, hash from tokens"))
    async with opened(path) as store:
        assert await store.metadata(encounter) == Metadata(Listing(*row[:-1]), deadline, tokens, {"root": "größer"})
        assert await store.read(encounter, 0, 9) == records
        assert await store.family("größer") == [encounter]
        assert await store.discard(encounter, 1, 2)
    async with opened(path) as store:
        assert await store.restore(encounter)
        assert await store.holder(tokens["gm"]) == (encounter, "gm")


async def test_a_store_that_an_earlier_release_has_open_is_not_upgraded_under_it(tmp_path, monkeypatch):
    monkeypatch.setattr("tiltyard.server.stores.sqlite.opening.LOCK_WAIT", 0.1)
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as older:
        older.executescript(f"pragma journal_mode = wal; {RELEASED.read_text()}")
        with pytest.raises(Unavailable, match="Stop the older Tiltyard"):
            await open_store(str(path))
        assert older.execute("pragma user_version").fetchall() == [(1,)]


async def test_an_upgraded_store_shrinks_when_it_purges(tmp_path):
    run(path := tmp_path / "old.db", RELEASED.read_text())
    async with opened(path) as store:
        await store.append(batch(1, openings=b"1" * 1_000_000))
        await delete(store, "ford", 1, 2, for_good=True)
        assert path.stat().st_size < 200_000
