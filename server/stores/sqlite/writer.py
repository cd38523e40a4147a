"""Makes changes to a SQLite store durable, and moves them from its write-ahead log into the one file."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct

from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import Conflict, Full, OnChange, Repeated, Unavailable
from tiltyard.server.stores.sqlite.changes import touch
from tiltyard.server.stores.sqlite.guard import FileGuard
from tiltyard.server.stores.sqlite.reserve import Reserve
from tiltyard.server.stores.sqlite.schema import LOCK_WAIT, code_of, store_error
from tiltyard.server.stores.sqlite.stamps import read_stamp, write_stamp

QUIET = 0.2
"""Seconds without a write after which the log is emptied, so that the file holds everything."""

T = TypeVar("T")
log = logging.getLogger("tiltyard")


class _Write(Struct):
    change: Callable[..., Any]
    values: tuple[object, ...]
    scrub: bool
    frees: bool
    done: asyncio.Future[Any]


def _nothing(db: sqlite3.Connection) -> None:
    """A transaction with only this in it looks at the file, and writes nothing."""


class Writer:
    """Writes that arrive together share one transaction and one sync.

    Statements run on the event loop, where they only touch memory. The commit alone, which waits for the disk, runs in
    a thread: a thread that ran every statement would wait for the interpreter's lock after each one.
    """

    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self._db = db
        self._data_version = self._pragma("data_version")
        self._page_size = self._pragma("page_size")
        self._guard = FileGuard(path, db)
        self._reserve = Reserve(path)
        self._reserve.reset()
        self._loop = asyncio.get_running_loop()
        self._disk = ThreadPoolExecutor(1)
        self._waiting: list[_Write] = []
        self._flush_task: asyncio.Task[None] | None = None
        self._last_write = 0.0
        self._quiet_timer: asyncio.TimerHandle | None = None
        self._last_write_failed = False
        self.on_change: OnChange | None = None
        """Called when another process has written."""
        self.stopped = ""
        """Why nothing more is written: the store is closed, or its file is no longer the store."""
        self._empty_log_when_quiet()

    def write(
        self, change: Callable[..., T], *values: object, scrub: bool = False, frees: bool = False
    ) -> asyncio.Future[T]:
        """Runs `change(db, *values)` in a transaction.

        With `scrub`, what it replaced leaves the disk at once, or as soon as no other process is reading the log. One
        that `frees` room may use the reserve.
        """
        done = self._loop.create_future()
        self._waiting.append(_Write(change, values, scrub, frees, done))
        if self._flush_task is None:
            self._flush_task = asyncio.create_task(self._flush())
        return done

    async def check(self) -> None:
        def probe(db: sqlite3.Connection) -> None:
            self._reserve.reserve_for(self._store_size(), self._guard.file_size)
            self._reserve.require_headroom(self._store_size())
            # Only a write shows that a disk which failed works again.
            if self._last_write_failed:
                touch(db)

        await self.write(probe)

    async def poll(self) -> None:
        """Notices what other processes have done to the store."""
        # A flush has the connection, and does this itself.
        if self._flush_task is None and not self.stopped:
            with suppress(sqlite3.Error, OSError, Unavailable, LogError):
                if self._guard.file_looks_changed():
                    await self.write(_nothing)
                else:
                    self._look_for_other_writers()

    async def finish(self) -> None:
        """Writes what is waiting, and leaves it all in the one file."""
        with suppress(Unavailable, LogError):
            await self.write(_nothing, scrub=True)

    def close(self) -> None:
        self.stopped = self.stopped or "The store is closed."
        if self._quiet_timer:
            self._quiet_timer.cancel()
        self._disk.shutdown()
        self._guard.close()
        self._reserve.close()
        self._db.close()

    async def _flush(self) -> None:
        try:
            while self._waiting:
                group, self._waiting = self._waiting, []
                outcomes = await self._attempt(group)
                finished = list(zip(group, outcomes, strict=True))
                if any(write.scrub and not isinstance(outcome, Exception) for write, outcome in finished):
                    await self._empty_log()
                for write, outcome in finished:
                    if write.done.cancelled():
                        continue
                    if isinstance(outcome, Exception):
                        write.done.set_exception(outcome)
                    else:
                        write.done.set_result(outcome)
        finally:
            self._flush_task = None

    async def _attempt(self, group: list[_Write], *, made_room: bool = False) -> list[object]:
        """What each write returned, or the exception that it ends in."""
        try:
            return await self._transact(group)
        except Exception as error:
            with suppress(sqlite3.Error):
                self._db.rollback()
            failure = (
                Unavailable(f"The store cannot be used: {error}") if isinstance(error, OSError) else store_error(error)
            )
        if isinstance(failure, Full) and not made_room:
            self._reserve.release()
            await self._in_disk_thread(self._checkpoint)
            outcomes = await self._attempt(group, made_room=True)
            await self._empty_log()
            return outcomes
        self._last_write_failed |= isinstance(failure, Unavailable)
        if len(group) > 1 and type(failure) is not Unavailable:
            # One write is at fault or too big, and must not take the others down with it.
            return [(await self._attempt([write]))[0] for write in group]
        return [failure for _ in group]

    async def _transact(self, group: list[_Write]) -> list[object]:
        await self._begin()
        outcomes: list[object] = []
        changes_before = self._db.total_changes
        for write in group:
            try:
                outcomes.append(write.change(self._db, *write.values))
            except (Conflict, Repeated) as refused:
                outcomes.append(refused)
        if self._db.total_changes == changes_before:
            self._db.rollback()
            return outcomes
        stamp = write_stamp(self._db, self._guard.latest)
        if not all(write.frees for write in group):
            self._reserve.reserve_for(self._store_size(), self._guard.file_size)
        await self._in_disk_thread(self._db.commit)
        self._guard.latest, self._last_write_failed = stamp, False
        self._empty_log_when_quiet()
        return outcomes

    async def _begin(self) -> None:
        """Takes the write lock, and makes sure that the file is still the store."""
        if self.stopped:
            raise Unavailable(self.stopped)
        try:
            await self._lock()
            self._look_for_other_writers()
        except sqlite3.Error as error:
            if code_of(error) != sqlite3.SQLITE_BUSY:
                await self._stop_after_mishap()
            raise
        await self._stop_after_mishap()

    async def _lock(self) -> None:
        """Waits for another process's write without holding up the loop."""
        give_up = self._loop.time() + LOCK_WAIT
        while True:
            try:
                self._db.execute("begin immediate")
                return
            except sqlite3.OperationalError as error:
                if code_of(error) != sqlite3.SQLITE_BUSY or self._loop.time() > give_up:
                    raise
            await asyncio.sleep(0.002)

    async def _stop_after_mishap(self) -> None:
        if mishap := self._guard.mishap():
            self._db.rollback()
            self.stopped = await self._in_disk_thread(lambda: self._guard.contain(mishap))
            log.error(self.stopped)
            raise Unavailable(self.stopped)

    def _look_for_other_writers(self) -> None:
        # On the writing connection, `data_version` moves only when another process has written.
        if (version := self._pragma("data_version")) != self._data_version:
            self._guard.latest, self._data_version = read_stamp(self._db), version
            # That process may die before it empties the log.
            self._empty_log_when_quiet()
            if self.on_change:
                self.on_change("")

    def _empty_log_when_quiet(self) -> None:
        self._last_write = self._loop.time()
        if self._quiet_timer is None:
            self._quiet_timer = self._loop.call_later(QUIET, self._see_if_quiet)

    def _see_if_quiet(self) -> None:
        self._quiet_timer = None
        if (wait := self._last_write + QUIET - self._loop.time()) > 0:
            self._quiet_timer = self._loop.call_later(wait, self._see_if_quiet)
        elif not self.stopped and not self._guard.log_is_empty():
            # Nobody waits for this, and the next write or check meets the same failure.
            self.write(_nothing, scrub=True).add_done_callback(asyncio.Future.exception)

    async def _empty_log(self) -> None:
        if self.stopped:
            return
        if await self._in_disk_thread(self._checkpoint):
            self._reserve.reset()
        else:
            self._empty_log_when_quiet()

    def _checkpoint(self) -> bool:
        """Moves the log into the file and empties it. False if another process is using the log, or room is lacking."""
        for _ in range(2):
            try:
                busy = self._pragma("wal_checkpoint(truncate)")
            except sqlite3.Error:
                self._reserve.release()
            else:
                if not busy:
                    self._guard.in_file = self._guard.latest
                return not busy
        return False

    def _store_size(self) -> int:
        return self._pragma("page_count") * self._page_size

    def _pragma(self, name: str) -> int:
        return int(self._db.execute(f"pragma {name}").fetchall()[0][0])

    def _in_disk_thread(self, work: Callable[[], T]) -> asyncio.Future[T]:
        return self._loop.run_in_executor(self._disk, work)
