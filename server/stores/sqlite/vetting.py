"""Checks a file that came from elsewhere, before any query of the store's runs on it. All of this blocks.

A database brings its own program: a view in a table's place can answer anything, or never.
"""

import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tiltyard.server.stores.base import Unavailable
from tiltyard.server.stores.sqlite.opening import connect_to_read
from tiltyard.server.stores.sqlite.schema import SCHEMA_VERSION, connect, migrate, version_of

MAX_ROW = 32 * 2**20
"""Bytes. The longest rows are a commit that holds a whole encounter file, and a full library."""
_MAGIC = b"SQLite format 3\0"
_DAMAGED = "The file is damaged, or was cut short. Save it again."

Schema = set[tuple[str, str, str]]
"""The kind, name and SQL of each table, index, view and trigger."""


def require_nothing_foreign(path: Path) -> None:
    """Raises `Unavailable` if the store has a view, table or trigger that Tiltyard did not make. It may be in use."""
    with _as_unavailable(), closing(connect_to_read(path)[0]) as db:
        _refuse_foreign({part for part in _schema_of(db) if part[0] != "index"}, version_of(db, path))


def prepare_upload(path: Path) -> None:
    """Raises `Unavailable` unless the file is a whole store, just as Tiltyard lays one out. It takes out the snapshots.

    They could give any state for a log, and are made again from the log when they are needed.
    """
    with path.open("rb") as file:
        if file.read(len(_MAGIC)) != _MAGIC:
            raise Unavailable("That is not a campaign's file, which the host's page or `tiltyard copy --only` saves.")
    with _as_unavailable(), closing(connect(path)) as db:
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_ROW)
        db.executescript("pragma trusted_schema = off; pragma cell_size_check = on; pragma synchronous = off;")
        if not (version := version_of(db, Path("That file"))):
            raise Unavailable("That file is an empty database.")
        schema = _schema_of(db)
        _refuse_foreign(schema, version)
        if schema != _own_schema(version) or db.execute("pragma integrity_check(1)").fetchone() != ("ok",):
            raise Unavailable(_DAMAGED)
        # Reading a value that is over the limit fails here, in a thread, and not later while tables wait.
        for table in (name for kind, name, _ in schema if kind == "table"):
            deque(db.execute(f"select * from {table}"), maxlen=0)
        db.execute("delete from snapshots")


@contextmanager
def _as_unavailable() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        is_too_big = isinstance(error, sqlite3.DataError)
        raise Unavailable(f"The file has a row of over {MAX_ROW // 2**20} MiB." if is_too_big else _DAMAGED) from None


def _refuse_foreign(schema: Schema, version: int) -> None:
    for kind, name, _ in sorted(schema - _own_schema(version)):
        raise Unavailable(f"The file has a {kind[:20]} that Tiltyard did not make, {name[:60]!r}, so it is not read.")


def _schema_of(db: sqlite3.Connection) -> Schema:
    """Without SQLite's own tables of statistics, which only tune its queries."""
    rows = db.execute("select type, name, sql from main.sqlite_master where name not glob 'sqlite_stat[1-4]'")
    return {(str(kind), str(name), "".join(str(sql).split())) for kind, name, sql in rows}


def _own_schema(version: int) -> Schema:
    with closing(sqlite3.connect(":memory:")) as db:
        db.create_function("crc32", 1, bool)
        migrate(db, 0, upto=min(version, SCHEMA_VERSION))
        return _schema_of(db)
