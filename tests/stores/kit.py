"""Batches made by hand: a store knows nothing of what a commit holds."""

import asyncio
import json
import os
import sqlite3
from contextlib import asynccontextmanager, closing
from pathlib import Path

from tiltyard.events.commit import GENESIS, Record, hash_of
from tiltyard.server.stores import open_store
from tiltyard.server.stores.base import Batch, Listing

RELEASED = Path(__file__).parents[1] / "golden" / "store-1.sql"
"""A SQLite store of version 1."""


def head(seq, by="a"):
    return f"{by}{seq}" if seq else GENESIS


def record(seq, by="a", openings=b"[]"):
    return Record(seq, head(seq, by), b'{"seq":%d,"odd":"\xc3\xa9\r\n\x00"}' % seq, openings)


def batch(first, last=None, encounter="ford", by="a", openings=b"[]", **more):
    last = last or first
    listing = Listing(encounter, "Duel at the {ford}", "fight", "playing", last, head(last, by), 1000 + last)
    return Batch(listing, head(first - 1), [record(seq, by, openings) for seq in range(first, last + 1)], **more)


def chained(encounter, commits, padding=0, **more):
    """A whole log with true hashes, which a copy takes for sound."""
    records, prev = [], GENESIS
    for seq in range(1, commits + 1):
        body = json.dumps({"seq": seq, "seat": "gm", "id": "", "padding": "x" * padding, "prev": prev}).encode()
        records.append(Record(seq, prev := hash_of(body), body, b"[]"))
    return Batch(Listing(encounter, "Long", "fight", "playing", commits, prev, 1000), GENESIS, records, **more)


@asynccontextmanager
async def opened(address):
    store = await open_store(str(address))
    try:
        yield store
    finally:
        await store.close()


async def eventually(condition):
    """Waits until the condition, plain or async, holds."""
    async with asyncio.timeout(60):
        while not (found := await got if asyncio.iscoroutine(got := condition()) else got):
            await asyncio.sleep(0.01)
    return found


def run_sql(path, statement, *values):
    """As another program would."""
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


def held_to_permissions():
    """Words to put before a command, so that it cannot write to a read-only file even if the tests run as root."""
    return ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
