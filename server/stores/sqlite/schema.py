"""The tables of a SQLite store, the checksums of their rows, and the way up from each earlier version."""

import sqlite3
from functools import partial
from pathlib import Path
from zlib import crc32

from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import Full, Unavailable

APPLICATION_ID = int.from_bytes(b"Tilt", "big")
SCHEMA_VERSION = 2
LOCK_WAIT = 5.0
FULL = "The store is full. Make room on its disk, or delete encounters."
READ_ONLY = "The store is read-only. Let the server write to its file and its folder, then restart the server."

_VERSION_1 = f"""
create table encounters (
    id text primary key, name text, rules text, status text, seq integer, head text, time integer, deadline integer
) without rowid;
create index deadlines on encounters (deadline) where deadline is not null;
create table commits (
    encounter text, seq integer, hash text, body blob, openings blob, seat text, command text, unique (encounter, seq)
);
create unique index commands on commits (encounter, seat, command) where command is not null;
create table snapshots (encounter text, seq integer, state blob, primary key (encounter, seq));
create table tokens (hash text primary key, encounter text, seat text, unique (encounter, seat));
create table settings (encounter text, name text, value text, primary key (encounter, name));
pragma application_id = {APPLICATION_ID}
"""

# Being deleted or unfinished takes a row, not a flag, so that no flipped bit can have a live encounter purged.
_NEW_TABLES = (
    "deletions (encounter text primary key, time integer, until integer, name text) without rowid",
    "unfinished (encounter text primary key, time integer) without rowid",
    "pings (encounter text, seq integer, text text, attempts integer, put_off integer, primary key (encounter, seq))",
    "stamp (stamp blob)",
    "search_indexes (encounter text primary key, seq integer, data blob)",
)
_COUNTED = ("tokens", "settings")


def count_of_parts(encounter: str) -> str:
    """In SQL, how many links and settings an encounter has. Its row keeps count, so that none can go missing unseen."""
    return " + ".join(f"(select count(*) from main.{table} where encounter = {encounter})" for table in _COUNTED)


def beside(path: Path, suffix: str) -> Path:
    """A file that goes with the store while it is open, such as `-wal`."""
    return path.with_name(path.name + suffix)


def checksum(*values: object) -> int:
    """Of a row's other columns, in order. Commits need none: they have their hashes."""
    return crc32("|".join(map(str, values)).encode())


def _checksum_in_sql(*columns: str) -> str:
    joined = " || '|' || ".join(f"ifnull({column}, 'None')" for column in columns)
    return f"crc32(cast({joined} as blob))"


_HEAD_IS_LAST = "(seq, head) = (select seq, hash from main.commits where encounter = id order by seq desc limit 1)"
_FIRST_CHECKSUMS = {
    # A head that was damaged before there were checksums gets none, and so stays known as damaged.
    "encounters": f"case when {_HEAD_IS_LAST} then "
    f"{_checksum_in_sql('id', 'name', 'rules', 'status', 'seq', 'head', 'time', 'deadline')} end",
    "tokens": _checksum_in_sql("hash", "encounter", "seat"),
    "settings": _checksum_in_sql("encounter", "name", "value"),
}


def connect(path: Path, options: str = "mode=rw") -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?{options}"
    db = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False, timeout=LOCK_WAIT)
    # Damaged text then fails its own row's checksum, and not the whole query.
    db.text_factory = partial(str, encoding="utf-8", errors="replace")
    db.create_function("crc32", 1, crc32, deterministic=True)
    return db


def version_of(db: sqlite3.Connection, path: Path) -> int:
    """0 for an empty file. Refuses one that this release must not touch."""
    owner, version, tables = db.execute(
        "select application_id, user_version, (select count(*) from sqlite_master) "
        "from pragma_application_id, pragma_user_version"
    ).fetchone()
    if not tables:
        return 0
    if owner != APPLICATION_ID:
        raise Unavailable(f"{path} is another program's database.")
    if version > SCHEMA_VERSION:
        raise Unavailable(f"{path} was written by a newer Tiltyard (store version {version}). Upgrade to open it.")
    return int(version)


def migrate(db: sqlite3.Connection, version: int, upto: int = SCHEMA_VERSION) -> None:
    """Brings an empty or earlier store up to date. The caller must hold a transaction."""
    if version < 1:
        for statement in _VERSION_1.split(";"):
            db.execute(statement)
    if version < 2 <= upto:
        for table in _NEW_TABLES:
            db.execute(f"create table {table}")
        for table, first_checksum in _FIRST_CHECKSUMS.items():
            db.execute(f"alter table {table} add column checksum integer")
            db.execute(f"update {table} set checksum = {first_checksum}")
        db.execute("alter table encounters add column parts integer")
        db.execute(f"update encounters set parts = {count_of_parts('id')}")
        for table in _COUNTED:
            for change, row, step in (("insert", "new", 1), ("delete", "old", -1)):
                db.execute(
                    f"create trigger count_{table}_{change} after {change} on {table} begin "
                    f"update encounters set parts = parts + {step} where id = {row}.encounter; end"
                )
        db.execute("create index families on settings (value) where name = 'root'")
    db.execute(f"pragma user_version = {upto}")


def read_as_current(db: sqlite3.Connection, version: int) -> None:
    """Lets this connection read an earlier store as if it were migrated. The file is not touched."""
    if version < 2:
        db.execute("pragma temp_store = memory")
        for table in _NEW_TABLES:
            db.execute(f"create temp table {table}")
        for table, first_checksum in _FIRST_CHECKSUMS.items():
            added = f"{first_checksum}, {count_of_parts('id')}" if table == "encounters" else first_checksum
            db.execute(f"create temp view {table} as select *, {added} from main.{table}")


def code_of(error: sqlite3.Error) -> int:
    """SQLite's primary result code."""
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF


def store_error(error: Exception) -> Exception:
    """Tells a fault in some rows, which is one encounter's, from a fault of the whole store."""
    if not isinstance(error, sqlite3.Error):
        return error
    code = code_of(error)
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_CONSTRAINT):
        return LogError(f"Its rows in the store are broken: {error.__class__.__name__}.")
    # SQLite reports a quota, or a limit on a file's size, as a write that failed.
    if error.sqlite_errorcode in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE):
        return Full(FULL)
    return Unavailable(READ_ONLY if code == sqlite3.SQLITE_READONLY else str(error))
