"""A store in one SQLite file."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable, Collection
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from tiltyard.events.commit import GENESIS, LogError, Record
from tiltyard.server.stores.base import (
    Batch,
    Deletion,
    Full,
    Listing,
    Metadata,
    Notification,
    OnChange,
    OnCommits,
    Store,
    Unavailable,
    damaged_listing,
)
from tiltyard.server.stores.sqlite import changes, queries
from tiltyard.server.stores.sqlite.guard import FileStatus, file_status
from tiltyard.server.stores.sqlite.opening import (
    connect_to_read,
    connect_to_write,
    is_writable,
    remove_side_files_if_last,
)
from tiltyard.server.stores.sqlite.schema import READ_ONLY, store_error
from tiltyard.server.stores.sqlite.seats import Seats
from tiltyard.server.stores.sqlite.writer import Writer

POLL = 0.05
PURGE_STEP = 1024
"""The most rows or pages that one transaction of a purge takes, so that play goes on between them."""

T = TypeVar("T")


class SqliteStore(Store):
    """A store without a writer is only read: it is the source of a copy, or its file is read-only."""

    def __init__(
        self, path: Path, reader: sqlite3.Connection, writer: Writer | None, expected_file: FileStatus | None
    ) -> None:
        self._path, self._reader, self._writer = path, reader, writer
        self._expected_file = expected_file
        """A file that is read without locks must keep this status."""
        self._seats = Seats(path)

    @classmethod
    async def open(cls, path: Path, *, create: bool) -> Self:
        try:
            # SQLite keeps its own files beside the real one, not beside a link to it.
            real = path.resolve()
            with ExitStack() as undo:
                writer = None
                if create and (not real.exists() or is_writable(real)):
                    db = await connect_to_write(real)
                    undo.callback(db.close)
                    writer = Writer(real, db)
                    undo.callback(writer.close)
                before = file_status(real)
                reader, shared = connect_to_read(real)
                undo.pop_all()
        except (OSError, sqlite3.Error) as error:
            raise Unavailable(f"{path} cannot be opened as a store: {error}") from None
        return cls(real, reader, writer, None if shared else before)

    async def append(self, batch: Batch) -> None:
        replaces_settings = bool(batch.settings) and batch.prev != GENESIS
        await self._change(changes.append, batch, scrub=bool(batch.erasures) or replaces_settings)

    async def read(self, encounter: str, after: int, limit: int) -> list[Record]:
        return self._query(queries.read, encounter, after, limit)

    async def find(self, encounter: str, seat: str, command_id: str) -> int | None:
        return self._query(queries.find, encounter, seat, command_id)

    async def snapshot(self, encounter: str, at: int) -> bytes | None:
        return self._query(queries.snapshot, encounter, at)

    async def save_snapshot(self, encounter: str, seq: int, snapshot: bytes) -> None:
        await self._change(changes.save_snapshot, encounter, seq, snapshot)

    async def drop_snapshots(self, encounter: str) -> None:
        await self._change(changes.drop_snapshots, encounter, scrub=True)

    async def search_index(self, encounter: str) -> bytes:
        return self._query(queries.search_index, encounter)

    async def save_search_index(self, encounter: str, seq: int, index: bytes) -> bool:
        return await self._change(changes.save_search_index, encounter, seq, index)

    async def holder(self, token_hash: str) -> tuple[str, str] | None:
        return self._query(queries.holder, token_hash)

    async def tokens(self, encounter: str) -> dict[str, str]:
        return self._query(queries.tokens, encounter)

    async def metadata(self, encounter: str) -> Metadata | None:
        return self._query(queries.metadata, encounter)

    async def listing(self, encounter: str) -> Listing | None:
        return self._query(queries.listing, encounter)

    async def listings(self) -> list[Listing]:
        listings = []
        for count, encounter in enumerate(self._query(queries.live_encounters), 1):
            try:
                if listing := self._query(queries.listing_of_known, encounter):
                    listings.append(listing)
            except LogError:
                listings.append(damaged_listing(encounter))
            if count % 100 == 0:
                await asyncio.sleep(0)
        return listings

    async def family(self, root: str) -> list[str]:
        return self._query(queries.family, root)

    async def due(self, now: int) -> list[str]:
        return await self._query_deadlines(queries.due, now)

    async def next_deadline(self) -> int | None:
        return await self._query_deadlines(queries.next_deadline)

    async def claim_notifications(self, now: int, until: int) -> list[Notification]:
        if not self._query(queries.ready_notifications, now):
            return []
        return await self._change(changes.claim_notifications, now, until)

    async def postpone_notification(self, notification: Notification, until: int) -> None:
        await self._change(changes.postpone_notification, notification, until)

    async def drop_notification(self, notification: Notification) -> None:
        await self._change(changes.drop_notification, notification)

    async def discard(self, encounter: str, time: int, until: int) -> bool:
        return await self._change(changes.discard, encounter, time, until, frees=True)

    async def restore(self, encounter: str) -> bool:
        return await self._change(changes.restore, encounter)

    async def purge(self, encounter: str) -> None:
        if not await self._change(changes.start_purge, encounter, frees=True):
            return
        try:
            self._query(queries.metadata, encounter)
        except LogError:
            # A broken index may hide some of its rows.
            for table in ("tokens", "settings"):
                with suppress(LogError):
                    await self._change(changes.rebuild_indexes, table, frees=True)
        # A row that is too broken to delete stays out of reach, and must not keep the rest on the disk.
        for table in ("encounters", *changes.PARTS):
            with suppress(LogError):
                await self._retry_with_new_indexes(table, partial(self._in_steps, changes.purge_rows, encounter, table))
        with suppress(LogError):
            await self._in_steps(changes.shrink)
        await self._change(changes.end_purge, encounter, scrub=True, frees=True)

    async def _in_steps(self, change: Callable[..., bool], *values: object) -> None:
        """Repeats a change that frees room until it finds no more to do, in steps as big as there is room for."""
        more, amount = True, PURGE_STEP
        while more:
            try:
                more = await self._change(change, *values, amount, frees=True)
                amount = min(amount * 2, PURGE_STEP)
            except Full:
                if amount == 1:
                    raise
                amount = max(amount // 4, 1)

    async def _retry_with_new_indexes(self, table: str, work: Callable[[], Awaitable[T]]) -> T:
        """If the work meets damage, it is tried again with the table's indexes made anew."""
        try:
            return await work()
        except LogError:
            await self._change(changes.rebuild_indexes, table, frees=True)
            return await work()

    async def _query_deadlines(self, query: Callable[..., T], *values: object) -> T:
        """One broken entry in their index must not stop every table's clock."""

        async def attempt() -> T:
            return self._query(query, *values)

        return await self._retry_with_new_indexes("encounters", attempt)

    async def deletions(self) -> list[Deletion]:
        return self._query(queries.deletions)

    async def tidy(self, now: int) -> None:
        for encounter in self._query(queries.expired, now):
            await self.purge(encounter)

    async def setting(self, encounter: str, name: str) -> str | None:
        return self._query(queries.setting, encounter, name)

    async def set_setting(self, encounter: str, name: str, value: str | None) -> None:
        await self._change(changes.set_setting, encounter, name, value, scrub=True)

    async def swap_setting(self, encounter: str, name: str, old: str | None, new: str | None) -> bool:
        # The server's own are swapped as often as each second, and hold no secret.
        return await self._change(changes.swap_setting, encounter, name, old, new, scrub=bool(encounter and old))

    async def watch(self, on_change: OnChange, on_presence: OnChange, on_commits: OnCommits) -> None:
        # The writer may have noticed another process's write before now, when there was no callback to tell.
        on_change("")
        if not self._writer:
            return await asyncio.Future()
        self._writer.on_change = on_change
        try:
            while True:
                await asyncio.sleep(POLL)
                await self._writer.poll()
                for encounter in self._seats.changed_elsewhere():
                    on_presence(encounter)
        finally:
            self._writer.on_change = None

    async def exchange_presence(self, encounter: str, seats: Collection[str], lease: float) -> set[str]:
        return await self._seats.exchange(encounter, seats, lease) if self._writer else set()

    async def check(self) -> None:
        if self._writer:
            await self._writer.check()
        if not self._writer or not is_writable(self._path):
            raise Unavailable(READ_ONLY)

    async def close(self) -> None:
        if not self._writer:
            self._reader.close()
            return
        await self._writer.finish()
        self._seats.close()
        # The last connection to close applies the log to the file, unless it can only read. A file that is no longer
        # the store must be spared that.
        first, last = (self._writer, self._reader) if self._writer.stopped else (self._reader, self._writer)
        first.close()
        last.close()
        remove_side_files_if_last(self._path)

    def _query(self, query: Callable[..., T], *values: object) -> T:
        if self._writer and self._writer.stopped:
            raise Unavailable(self._writer.stopped)
        try:
            with self._reader:
                self._reader.execute("begin")
                return query(self._reader, *values)
        except sqlite3.Error as error:
            raise store_error(error) from error
        finally:
            if self._expected_file and file_status(self._path) != self._expected_file:
                raise Unavailable(f"{self._path} was changed while it was being read.")

    def _change(
        self, change: Callable[..., T], *values: object, scrub: bool = False, frees: bool = False
    ) -> asyncio.Future[T]:
        if not self._writer:
            raise Unavailable(READ_ONLY)
        return self._writer.write(change, *values, scrub=scrub, frees=frees)
