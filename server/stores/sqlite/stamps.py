"""Ties a write-ahead log to its own file.

SQLite applies any `-wal` to whichever file has the name, which ruins a backup that was put in a store's place. So each
transaction writes a random stamp, beside the stamp that it replaces. A log belongs to a file if it has that file's.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

from tiltyard.server.stores.sqlite.schema import beside, code_of, connect

_MARK = b"\xffstamp\xff"
"""It starts each stamp. No text can imitate it, since it is not UTF-8."""
_RANDOM_BYTES = 12
UNSTAMPED = _MARK + bytes(_RANDOM_BYTES)
"""The stamp of an empty file, or of a store of version 1."""
_LENGTH = len(UNSTAMPED)
_VERSION_1_HEADER = b"\0\0\0\1\0\0\0\0Tilt"
"""Bytes 60 to 72 of a store of version 1: the version, no vacuuming, and the application's id."""


def write_stamp(db: sqlite3.Connection, previous: bytes) -> bytes:
    stamp = _MARK + os.urandom(_RANDOM_BYTES)
    db.execute("insert or replace into stamp (rowid, stamp) values (1, ?)", (stamp + previous,))
    return stamp


def read_stamp(db: sqlite3.Connection) -> bytes:
    if not db.execute("select 1 from sqlite_master where name = 'stamp'").fetchall():
        return UNSTAMPED
    rows = db.execute("select cast(ifnull(stamp, '') as blob) from stamp where rowid = 1").fetchall()
    return bytes(rows[0][0][:_LENGTH]) if rows else UNSTAMPED


def stamp_in_file(path: Path) -> bytes | None:
    """The stamp in the file itself, whatever its log holds. None if the file is no database."""
    # Through SQLite, because closing the file in any other way would drop this process's locks on it.
    try:
        with closing(connect(path, "immutable=1")) as db:
            # A checkpoint that was cut short leaves the file shorter than its header says. This lets that pass.
            db.execute("pragma writable_schema = on")
            return read_stamp(db)
    except sqlite3.DatabaseError as error:
        if code_of(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return None
        raise


def log_holds(log: BinaryIO, wanted: bytes) -> bool:
    return any(wanted in piece for piece in _overlapping_pieces(log))


def _overlapping_pieces(log: BinaryIO) -> Iterator[bytes]:
    log.seek(0)
    piece = b""
    while more := log.read(65_536):
        piece = piece[-_LENGTH:] + more
        yield piece


def log_is_foreign(path: Path) -> bool:
    """Whether the log beside the file is known to be another file's."""
    with suppress(FileNotFoundError), beside(path, "-wal").open("rb", buffering=0) as log:
        before = os.fstat(log.fileno())
        stamp = stamp_in_file(path) if path.exists() else UNSTAMPED
        if stamp is None or log_holds(log, stamp):
            return False
        # A log with no stamp is the first release's or another program's, and may well be this file's.
        # The exception is a log of version 1 beside a file that has been migrated.
        predates_file = stamp != UNSTAMPED and log_holds(log, _VERSION_1_HEADER)
        if not log_holds(log, _MARK) and not predates_file:
            return False
        # A log that changed meanwhile is being written by a server, which checks it for itself.
        after = os.fstat(log.fileno())
        return (before.st_size, before.st_mtime_ns) == (after.st_size, after.st_mtime_ns)
    return False
