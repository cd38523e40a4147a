"""A store in one SQLite file."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from tiltyard.events.commit import LogError, Record
from tiltyard.server.stores import sqlite_changes as changes
from tiltyard.server.stores import sqlite_queries as queries
from tiltyard.server.stores.base import (
    Batch,
    Conflict,
    Deletion,
    Heard,
    Holdings,
    Listing,
    Notice,
    Ping,
    Repeated,
    Store,
    Unavailable,
    damaged_listing,
)
from tiltyard.server.stores.sqlite_schema import LOCK_WAIT, SCHEMA_VERSION, connect, migrate, trouble, version_of

POLL = 0.05

T = TypeVar("T")
Write = Callable[[], Any]


class SqliteStore(Store):
    """Writes that arrive together share one transaction and one sync.

    Statements run on the event loop, where they only touch memory. The commit alone, which waits for the disk, runs in
    a thread: a thread that ran every statement would wait for the interpreter's lock after each one.
    """

    def __init__(self, path: Path) -> None:
        try:
            # It holds every secret. SQLite gives its journal files the same mode.
            if not path.exists():
                path.touch(mode=0o600)
            self._writer = connect(path)
            self._prepare(path)
            self._reader = connect(path)
        except (OSError, sqlite3.Error) as error:
            raise Unavailable(f"{path} cannot be opened as a store: {error}") from None
        self._disk = ThreadPoolExecutor(1)
        self._waiting: list[tuple[Write, asyncio.Future[Any]]] = []
        self._flusher: asyncio.Task[None] | None = None
        self._changed: Notice | None = None
        self._data_version = 0
        self._refusing = False
        self._unscrubbed = False
        """The write-ahead log may still hold words that were erased."""

    def _prepare(self, path: Path) -> None:
        db = self._writer
        version = version_of(db, path)
        # NORMAL can lose the last commits with the power, and someone may have heard of them.
        db.executescript("pragma journal_mode = wal; pragma synchronous = full; pragma secure_delete = on;")
        if version < SCHEMA_VERSION:
            migrate(db, path)
        db.execute("pragma busy_timeout = 0")

    async def append(self, batch: Batch) -> None:
        await self._change(changes.append, batch, scrub=bool(batch.erasures))

    async def read(self, encounter: str, after: int, limit: int) -> list[Record]:
        return self._ask(queries.read, encounter, after, limit)

    async def find(self, encounter: str, seat: str, command_id: str) -> int | None:
        return self._ask(queries.find, encounter, seat, command_id)

    async def snapshot(self, encounter: str, at: int) -> bytes | None:
        return self._ask(queries.snapshot, encounter, at)

    async def keep_snapshot(self, encounter: str, seq: int, snapshot: bytes) -> None:
        await self._change(changes.keep_snapshot, encounter, seq, snapshot)

    async def drop_snapshots(self, encounter: str) -> None:
        await self._change(changes.drop_snapshots, encounter, scrub=True)

    async def holder(self, token_hash: str) -> tuple[str, str] | None:
        return self._ask(queries.holder, token_hash)

    async def tokens(self, encounter: str) -> dict[str, str]:
        return self._ask(queries.tokens, encounter)

    async def holdings(self, encounter: str) -> Holdings | None:
        return self._ask(queries.holdings, encounter)

    async def listing(self, encounter: str) -> Listing | None:
        return self._ask(queries.listing, encounter)

    async def listings(self) -> list[Listing]:
        listings = []
        for count, encounter in enumerate(self._ask(queries.live_encounters), 1):
            try:
                if listing := self._ask(queries.listing, encounter):
                    listings.append(listing)
            except LogError:
                listings.append(damaged_listing(encounter))
            if count % 100 == 0:
                await asyncio.sleep(0)
        return listings

    async def family(self, root: str) -> list[str]:
        return self._ask(queries.family, root)

    async def due(self, now: int) -> list[str]:
        return self._ask(queries.due, now)

    async def next_deadline(self) -> int | None:
        return self._ask(queries.next_deadline)

    async def claim_pings(self, now: int, until: int) -> list[Ping]:
        return await self._change(changes.claim_pings, now, until) if self._ask(queries.ready_pings, now) else []

    async def postpone_ping(self, ping: Ping, until: int) -> None:
        await self._change(changes.postpone_ping, ping, until)

    async def drop_ping(self, ping: Ping) -> None:
        await self._change(changes.drop_ping, ping)

    async def delete(self, encounter: str) -> bool:
        found = await self.discard(encounter, 0, 0)
        await self.purge(encounter)
        return found

    async def discard(self, encounter: str, time: int, until: int) -> bool:
        return await self._change(changes.discard, encounter, time, until)

    async def restore(self, encounter: str) -> bool:
        return await self._change(changes.restore, encounter)

    async def purge(self, encounter: str) -> None:
        await self._change(changes.purge, encounter, scrub=True)

    async def deletions(self) -> list[Deletion]:
        return self._ask(queries.deletions)

    async def tidy(self, now: int) -> None:
        for encounter in self._ask(queries.expired, now):
            await self.purge(encounter)

    async def setting(self, encounter: str, name: str) -> str | None:
        return self._ask(queries.setting, encounter, name)

    async def set_setting(self, encounter: str, name: str, value: str | None, *, replace: bool = True) -> None:
        if replace:
            await self._change(changes.set_setting, encounter, name, value, scrub=True)
        else:
            await self.swap_setting(encounter, name, None, value)

    async def swap_setting(self, encounter: str, name: str, old: str | None, new: str | None) -> bool:
        return await self._change(changes.swap_setting, encounter, name, old, new, scrub=old is not None)

    async def watch(self, changed: Notice, came_or_went: Notice, heard: Heard) -> None:
        self._changed = changed
        # What another process wrote before now may have been seen with nobody to tell.
        changed("")
        try:
            while True:
                await asyncio.sleep(POLL)
                # A flush has the writing connection, and does both of these itself.
                if self._flusher is None:
                    with suppress(sqlite3.Error):
                        self._look_for_other_writers()
                    if self._unscrubbed:
                        self._flusher = asyncio.create_task(self._flush())
        finally:
            self._changed = None

    def _look_for_other_writers(self) -> None:
        # On the writing connection, `data_version` moves only when another process has written.
        seen, self._data_version = self._data_version, self._writer.execute("pragma data_version").fetchone()[0]
        if self._changed and seen != self._data_version:
            self._changed("")

    async def check(self) -> None:
        await self.setting("", "host_key")
        # Only a write shows that a full disk has room again.
        if self._refusing:
            await self._write(lambda: self._writer.execute(f"pragma user_version = {SCHEMA_VERSION}"))

    async def close(self) -> None:
        if self._flusher:
            await self._flusher
        self._disk.shutdown()
        self._reader.close()
        self._writer.close()

    def _ask(self, query: Callable[..., T], *values: object) -> T:
        try:
            with self._reader:
                self._reader.execute("begin")
                return query(self._reader, *values)
        except sqlite3.Error as error:
            raise trouble(error) from error

    async def _change(self, change: Callable[..., T], *values: object, scrub: bool = False) -> T:
        def write() -> T:
            self._unscrubbed |= scrub
            return change(self._writer, *values)

        outcome: T = await self._write(write)
        return outcome

    def _write(self, write: Write) -> asyncio.Future[Any]:
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((write, done))
        if self._flusher is None:
            self._flusher = asyncio.create_task(self._flush())
        return done

    async def _flush(self) -> None:
        try:
            while True:
                group, self._waiting = self._waiting, []
                outcomes = await self._transact([write for write, _ in group]) if group else []
                if self._unscrubbed:
                    await asyncio.get_running_loop().run_in_executor(self._disk, self._scrub)
                for (_, done), outcome in zip(group, outcomes, strict=True):
                    if done.cancelled():
                        continue
                    if isinstance(outcome, Exception):
                        done.set_exception(outcome)
                    else:
                        done.set_result(outcome)
                if not self._waiting:
                    return
        finally:
            self._flusher = None

    async def _transact(self, writes: list[Write]) -> list[object]:
        outcomes: list[object] = []
        try:
            await self._begin()
            self._look_for_other_writers()
            for write in writes:
                try:
                    outcomes.append(write())
                except (Conflict, Repeated) as refused:
                    outcomes.append(refused)
            await asyncio.get_running_loop().run_in_executor(self._disk, self._writer.commit)
        except Exception as error:
            with suppress(sqlite3.Error):
                self._writer.rollback()
            if isinstance(failure := trouble(error), Unavailable):
                self._refusing = True
            elif len(writes) > 1:
                # One encounter is at fault, and must not take the others' writes down with its own.
                return [(await self._transact([write]))[0] for write in writes]
            return [failure for _ in writes]
        self._refusing = False
        return outcomes

    def _scrub(self) -> None:
        """Empties the write-ahead log. While another process is reading it, that is left for a later try."""
        with suppress(sqlite3.Error):
            self._unscrubbed = bool(self._writer.execute("pragma wal_checkpoint(truncate)").fetchone()[0])

    async def _begin(self) -> None:
        """Waits for another process's write without holding up the loop."""
        give_up = asyncio.get_running_loop().time() + LOCK_WAIT
        while True:
            try:
                self._writer.execute("begin immediate")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or asyncio.get_running_loop().time() > give_up:
                    raise
            await asyncio.sleep(0.002)
