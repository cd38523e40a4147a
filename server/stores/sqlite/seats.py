"""Which seats are at which of the servers that share a SQLite store.

This is kept in a scratch file beside the store, and is never synced. So the store itself is written only for play.
"""

import asyncio
import json
import sqlite3
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from tiltyard.server.stores.base import Unavailable
from tiltyard.server.stores.sqlite.schema import LOCK_WAIT, beside, code_of, connect

# A row gets a new `turn` when its seats change, and keeps it when only its lease is renewed.
_SCHEMA = """
pragma busy_timeout = 0; pragma journal_mode = memory; pragma synchronous = off;
create table if not exists seats (
    turn integer primary key autoincrement, encounter text, node text, seats text, until real, unique (encounter, node)
);
create index if not exists leases on seats (until);
"""


class Seats:
    def __init__(self, store: Path) -> None:
        self._path = beside(store, "-seats")
        self._node = token_hex(8)
        self._db: sqlite3.Connection | None = None
        self._inode = self._last_turn = 0

    async def exchange(self, encounter: str, seats: Collection[str], lease: float) -> set[str]:
        give_up = time.monotonic() + LOCK_WAIT
        while True:
            try:
                return self._exchange(encounter, seats, lease)
            except (sqlite3.Error, OSError) as error:
                code = code_of(error) if isinstance(error, sqlite3.Error) else None
                if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    # A server died while writing it. Every other one writes its seats again within a lease.
                    with suppress(OSError):
                        self._path.unlink()
                elif code != sqlite3.SQLITE_BUSY:
                    give_up = 0
                if time.monotonic() > give_up:
                    raise Unavailable(f"{self._path} cannot be used: {error}") from None
            await asyncio.sleep(0.002)

    def _exchange(self, encounter: str, seats: Collection[str], lease: float) -> set[str]:
        now, ours = time.time(), json.dumps(sorted(set(seats)))
        with self._connection() as db:
            db.execute("begin immediate")
            db.execute("delete from seats where until <= ?", (now,))
            by_node = dict(db.execute("select node, seats from seats where encounter = ?", (encounter,)))
            if by_node.pop(self._node, "[]") != ours:
                query = "insert or replace into seats values (null, ?, ?, ?, ?)"
                db.execute(query, (encounter, self._node, ours, now + lease))
            elif seats:
                query = "update seats set until = ? where encounter = ? and node = ?"
                db.execute(query, (now + lease, encounter, self._node))
        return {seat for theirs in by_node.values() for seat in json.loads(theirs)}

    def changed_elsewhere(self) -> set[str]:
        """The encounters whose seats at another server have changed since the last call."""
        with suppress(sqlite3.Error, OSError):
            if self._path.exists():
                query = "select turn, encounter, node from seats where turn > ? order by turn"
                if rows := self._connection().execute(query, (self._last_turn,)).fetchall():
                    self._last_turn = rows[-1][0]
                return {encounter for _, encounter, node in rows if node != self._node}
        return set()

    def _connection(self) -> sqlite3.Connection:
        if not self._path.exists():
            self._path.touch(mode=0o600)
        inode = self._path.stat().st_ino
        if self._db is None or inode != self._inode:
            self.close()
            self._db, self._inode, self._last_turn = connect(self._path), 0, 0
            self._db.executescript(_SCHEMA)
            self._inode = inode
        return self._db

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None
