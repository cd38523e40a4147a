"""Opens a SQLite store: to write, after whatever a crash or an earlier release has left, or only to read."""

import asyncio
import os
import random
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from tiltyard.server.stores.base import Unavailable
from tiltyard.server.stores.sqlite.guard import file_status
from tiltyard.server.stores.sqlite.schema import (
    LOCK_WAIT,
    SCHEMA_VERSION,
    beside,
    code_of,
    connect,
    migrate,
    read_as_current,
    version_of,
)
from tiltyard.server.stores.sqlite.stamps import UNSTAMPED, log_is_foreign, write_stamp

# Anything less than `full` can lose the last commits with the power, and someone may have heard of them. On macOS
# only `fullfsync` reaches the disk.
_DURABLE = "pragma synchronous = full; pragma fullfsync = on; pragma secure_delete = on;"
_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"


def is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


async def connect_to_write(path: Path) -> sqlite3.Connection:
    if log_is_foreign(path):
        _set_log_aside(path)
    if not path.exists():
        # It holds every secret. SQLite gives its journal files the same mode.
        path.touch(mode=0o600)
    give_up = time.monotonic() + LOCK_WAIT
    # An earlier release must not go on writing to a migrated store, so a migration waits to have the file alone.
    while not _prepare_if_alone(path) and _version(path) < SCHEMA_VERSION:
        if time.monotonic() > give_up:
            raise Unavailable(f"{path} must be upgraded, but is in use. Stop the older Tiltyard that has it open.")
        await asyncio.sleep(random.uniform(0.01, 0.1))
    db = connect(path)
    try:
        db.executescript(f"pragma journal_mode = wal; {_DURABLE} pragma busy_timeout = 0;")
        # Without this, a row that `insert or replace` removes is not counted.
        db.execute("pragma recursive_triggers = on")
        # The first read opens the log.
        version_of(db, path)
    except BaseException:
        db.close()
        raise
    return db


def _set_log_aside(path: Path) -> None:
    """It is kept, since the file that it belongs to may only have been moved."""
    beside(path, "-wal").rename(beside(path, f"-wal.set-aside-{time.strftime('%Y%m%d-%H%M%S')}"))
    beside(path, "-shm").unlink(missing_ok=True)


def _version(path: Path) -> int:
    with closing(connect(path)) as db:
        return version_of(db, path)


def _prepare_if_alone(path: Path) -> bool:
    """False if anything else has the store open. Closing this connection moves what a crash left in the log."""
    with closing(connect(path)) as db:
        try:
            db.executescript(f"pragma busy_timeout = 0; pragma locking_mode = exclusive; {_DURABLE}")
            version = version_of(db, path)
            if version == 0:
                db.executescript("pragma auto_vacuum = incremental; pragma journal_mode = wal;")
            db.execute("begin exclusive")
        except sqlite3.OperationalError as error:
            if code_of(error) == sqlite3.SQLITE_BUSY:
                return False
            raise
        with db:
            if version < SCHEMA_VERSION:
                migrate(db, version)
                write_stamp(db, UNSTAMPED)
        if not db.execute("pragma auto_vacuum").fetchone()[0]:
            # This lets the file shrink. It needs room and sound rows: without them, the next start tries again.
            with suppress(sqlite3.Error):
                db.executescript("pragma auto_vacuum = incremental; vacuum;")
        # Whoever had these seats was at a server that has died.
        beside(path, "-seats").unlink(missing_ok=True)
    return True


def remove_side_files_if_last(path: Path) -> None:
    """SQLite removes the log when the last connection closes."""
    if not beside(path, "-wal").exists():
        for suffix in ("-seats", "-reserve"):
            with suppress(OSError):
                beside(path, suffix).unlink()


def connect_to_read(path: Path) -> tuple[sqlite3.Connection, bool]:
    """Also says whether the connection takes part in locking. If not, it is right only while the file is unchanged."""
    log = file_status(beside(path, "-wal"))
    has_log = log is not None and not log_is_foreign(path)
    # A server that has the store open has both files. SQLite would make any that is missing, which a read-only folder
    # forbids and any other would be left with.
    shared = has_log and beside(path, "-shm").exists()
    reads_log_alone = has_log and not shared and log is not None and log.size > 0
    if shared:
        options = "mode=ro"
    elif reads_log_alone:
        options = f"mode=ro&vfs={_WITHOUT_LOCKS}"
    else:
        options = "immutable=1"
    db = connect(path, options)
    try:
        if reads_log_alone:
            # This keeps the log's index in memory.
            db.execute("pragma locking_mode = exclusive")
        if not (version := version_of(db, path)):
            raise Unavailable(f"{path} is empty, so it is no store. If it was to be a backup, make that again.")
        read_as_current(db, version)
    except BaseException:
        db.close()
        raise
    return db, shared
