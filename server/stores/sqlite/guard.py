"""Notices that an open store's file was deleted, replaced or written over, and keeps the harm from spreading."""

import os
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from tiltyard.server.stores.sqlite.schema import beside, connect
from tiltyard.server.stores.sqlite.stamps import log_holds, read_stamp, stamp_in_file

GONE = "was deleted or moved"
REPLACED = "was replaced by another file"
OVERWRITTEN = "was written over"
LOG_GONE = "lost its -wal file"

_CLOCK_TICK = 10_000_000
"""Nanoseconds within which two writes may leave a file with the same time."""


class FileStatus(NamedTuple):
    inode: int
    size: int
    written: int


def file_status(path: Path) -> FileStatus | None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    return FileStatus(found.st_ino, found.st_size, found.st_mtime_ns)


class FileGuard:
    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self._path, self._db = path, db
        self._inode = path.stat().st_ino
        self._log = beside(path, "-wal").open("rb", buffering=0)
        self._log_inode = os.fstat(self._log.fileno()).st_ino
        self._trusted: FileStatus | None = None
        """How the file looked when it was last found to be the store."""
        self._trusted_until: int | None = None
        """When that trust ends, if the file was so fresh that another write could have left it looking the same."""
        self.latest = read_stamp(db)
        """The stamp of the last transaction. The writer keeps it up to date."""
        self.in_file = stamp_in_file(path)
        """The stamp that the file was last known to have. It lags while the log holds anything."""
        self.file_size = 0

    def log_is_empty(self) -> bool:
        return not os.fstat(self._log.fileno()).st_size

    def file_looks_changed(self) -> bool:
        return not self._trusts(file_status(self._path))

    def _trusts(self, now: FileStatus | None) -> bool:
        has_lapsed = self._trusted_until is not None and time.monotonic_ns() > self._trusted_until
        return now is not None and now == self._trusted and not has_lapsed

    def mishap(self) -> str | None:
        """What has happened to the file, if anything. The caller must hold the write lock, so that the log is still."""
        if (now := file_status(self._path)) is None:
            return GONE
        inode, self.file_size, written = now
        if inode != self._inode:
            return REPLACED
        if not self._trusts(now):
            # Checkpoints change the file too. A second look rules out having read in the middle of another process's.
            if not self._has_our_stamp() and not self._has_our_stamp():
                return OVERWRITTEN
            is_fresh = abs(time.time_ns() - written) <= _CLOCK_TICK
            self._trusted = now
            self._trusted_until = time.monotonic_ns() + _CLOCK_TICK if is_fresh else None
        return None if os.fstat(self._log.fileno()).st_nlink else LOG_GONE

    def _has_our_stamp(self) -> bool:
        stamp = stamp_in_file(self._path)
        if stamp is None or (stamp not in (self.in_file, self.latest) and not log_holds(self._log, stamp)):
            return False
        self.in_file = stamp
        return True

    def contain(self, mishap: str) -> str:
        """Takes the log away from whatever now has the store's name, and saves what it can. Returns advice."""
        with suppress(OSError):
            if beside(self._path, "-wal").stat().st_ino == self._log_inode:
                beside(self._path, "-wal").unlink()
                beside(self._path, "-shm").unlink()
        summary = f"The store {self._path} {mishap} while in use, so nothing more is accepted."
        if mishap == OVERWRITTEN:
            return f"{summary} What it held is lost. Restart the server to use the file that is there now."
        # The connection still has the old file, wherever that is now.
        with suppress(sqlite3.Error):
            self._db.execute("pragma wal_checkpoint(truncate)")
        if not (rescued := self._rescue()):
            return (
                f"{summary} No copy of it could be saved beside it. Put it or a backup there, and restart the server."
            )
        return (
            f"{summary} All that was accepted is saved in {rescued}. Stop the server, move that file to the store's "
            "place unless you want what is there now, and start the server again."
        )

    def _rescue(self) -> Path | None:
        rescued = None
        try:
            handle, name = tempfile.mkstemp(".db", f"{self._path.stem}-rescued-", self._path.parent)
            os.close(handle)
            with closing(connect(rescued := Path(name))) as copy:
                self._db.backup(copy)
        except (OSError, sqlite3.Error):
            if rescued:
                rescued.unlink(missing_ok=True)
            return None
        return rescued

    def close(self) -> None:
        self._log.close()
