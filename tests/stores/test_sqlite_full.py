"""A SQLite store with no room left."""

import resource
import sys
from contextlib import contextmanager

import pytest

from tests.live import Venue
from tests.operations.kit import NodeProcess, get, say, standoff
from tests.stores.kit import batch, opened, run_sql
from tiltyard.server.stores import base

LIMIT = 1_000_000
LIMITED = (
    f"import resource, runpy; resource.setrlimit(resource.RLIMIT_FSIZE, ({LIMIT}, {LIMIT})); "
    "runpy.run_module('tiltyard', run_name='__main__')"
)


async def test_the_host_of_a_full_store_deletes_an_encounter_and_play_goes_on(tmp_path):
    with NodeProcess(tmp_path / "log.db", tmp_path, program=[sys.executable, "-c", LIMITED]) as node:
        async with Venue(node.url) as venue:
            wordy, other = await venue.host.create(standoff()), await venue.host.create(standoff())
            talker = await venue.wire(wordy.seats["aldo"])
            while (await talker.command(say("Have at you! " * 150)))["type"] == "accepted":
                pass
            when_full, _ = await get(f"{node.url}healthz")
            await venue.host.delete(wordy.encounter)
            assert (when_full, (await get(f"{node.url}healthz"))[0]) == (503, 200)
            assert (await (await venue.wire(other.seats["aldo"])).command(say()))["type"] == "accepted"


@contextmanager
def files_limited():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10 * LIMIT, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


async def test_a_full_store_says_so_and_a_purge_shrinks_its_file(tmp_path):
    async with opened(path := tmp_path / "log.db") as store:
        seq = 0
        with files_limited():
            for size in (3_000_000, 100_000, 1000):
                with pytest.raises(base.Full):
                    while True:
                        await store.append(batch(seq + 1, openings=b"1" * size))
                        seq += 1
            with pytest.raises(base.Full):
                await store.check()
            assert (await store.listing("ford")).seq == seq
            assert await store.discard("ford", 1, 2)
            await store.purge("ford")
            await store.check()
        assert path.stat().st_size < 100_000


async def test_a_purge_that_was_cut_short_is_finished_by_tidying(tmp_path):
    async with opened(path := tmp_path / "log.db") as store:
        await store.append(batch(1, 3000))
        await store.discard("ford", 1, 2**50)
        run_sql(path, "create trigger cut before delete on commits when old.seq > 2000 begin select missing(); end")
        with pytest.raises(base.Unavailable):
            await store.purge("ford")
        run_sql(path, "drop trigger cut")
        assert not await store.restore("ford")
        await store.tidy(base.ABANDONED_AFTER)
        assert await store.read("ford", 0, 9999) == []
