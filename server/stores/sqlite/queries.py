"""Each query of a SQLite store. A row that fails its checksum raises `LogError`."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

from tiltyard.events.commit import LogError, Record
from tiltyard.server.stores.base import ABANDONED_AFTER, MAX_DUE, Deletion, Listing, Metadata, Notification
from tiltyard.server.stores.sqlite.schema import checksum


def is_live(encounter: str) -> str:
    """A condition in SQL, on the column or parameter that holds the encounter's id."""
    return " and ".join(f"{encounter} not in (select encounter from {table})" for table in ("deletions", "unfinished"))


_LIVE = is_live("id")


def is_deleted_or_unfinished(db: Connection, encounter: str) -> bool:
    return not db.execute(f"select {is_live('?1')}", (encounter,)).fetchone()[0]


def is_being_purged(db: Connection, encounter: str) -> bool:
    return bool(_first(db, "select 1 from unfinished where encounter = ? and time = 0", encounter))


def _checked(row: Sequence[Any], what: str) -> Sequence[Any]:
    """The row without its checksum."""
    if checksum(*row[:-1]) != row[-1]:
        raise LogError(f"{what} in the store is damaged.")
    return row[:-1]


def _first(db: Connection, query: str, *values: object) -> Any:
    return next((row[0] for row in db.execute(query, values).fetchall()), None)


def read(db: Connection, encounter: str, after: int, limit: int) -> list[Record]:
    query = (
        "select seq, hash, cast(ifnull(body, '') as blob), cast(ifnull(openings, '') as blob) from commits "
        "where encounter = ? and seq > ? order by seq limit ?"
    )
    return [Record(*row) for row in db.execute(query, (encounter, after, limit))]


def find(db: Connection, encounter: str, seat: str, command_id: str) -> int | None:
    query = "select seq from commits where encounter = ? and seat = ? and command = ?"
    seq: int | None = _first(db, query, encounter, seat, command_id)
    return seq


def snapshot(db: Connection, encounter: str, at: int) -> bytes | None:
    query = "select cast(state as blob) from snapshots where encounter = ? and seq <= ? order by seq desc limit 1"
    state: bytes | None = _first(db, query, encounter, at)
    return state


def search_index(db: Connection, encounter: str) -> bytes:
    return _first(db, "select cast(data as blob) from search_indexes where encounter = ?", encounter) or b""


def holder(db: Connection, token_hash: str) -> tuple[str, str] | None:
    query = f"select * from tokens where hash = ? and {is_live('tokens.encounter')}"
    for row in db.execute(query, (token_hash,)).fetchall():
        _, encounter, seat = _checked(row, "This link")
        return encounter, seat
    return None


def tokens(db: Connection, encounter: str) -> dict[str, str]:
    # Each is looked up again by its hash, as a player's link will be, so that damage to either index shows.
    query = (
        "select by_hash.* from tokens as by_seat left join tokens as by_hash on by_hash.hash = by_seat.hash "
        "where by_seat.encounter = ?"
    )
    rows = [_checked(row, "One of its links") for row in db.execute(query, (encounter,)).fetchall()]
    return {seat: token for token, _, seat in rows}


def setting(db: Connection, encounter: str, name: str) -> str | None:
    rows = db.execute("select * from settings where encounter = ? and name = ?", (encounter, name)).fetchall()
    return next((_checked(row, f"The setting {name}")[2] for row in rows), None)


def metadata(db: Connection, encounter: str) -> Metadata | None:
    """The caller must hold a transaction, for the parts to be of one moment."""
    if not (found := db.execute("select * from encounters where id = ?", (encounter,)).fetchall()):
        return None
    *row, parts = found[0]
    *listed, deadline = _checked(row, "Its listing")
    timed = "select 1 from main.encounters indexed by deadlines where deadline = ? and id = ?"
    if deadline is not None and not _first(db, timed, deadline, encounter):
        raise LogError("Its deadline in the store is damaged.")
    rows = db.execute("select * from settings where encounter = ?", (encounter,)).fetchall()
    settings = {name: value for _, name, value in (_checked(row, "One of its settings") for row in rows)}
    query = "select encounter, seq, text, attempts from pings where encounter = ? order by seq"
    notifications = tuple(Notification(*row) for row in db.execute(query, (encounter,)))
    links = tokens(db, encounter)
    if len(links) + len(settings) != parts:
        raise LogError("One of its links or settings is missing from the store.")
    return Metadata(Listing(*listed), deadline, links, settings, notifications)


def listing(db: Connection, encounter: str) -> Listing | None:
    held = None if is_deleted_or_unfinished(db, encounter) else metadata(db, encounter)
    return held.listing if held else None


def listing_of_known(db: Connection, encounter: str) -> Listing | None:
    """The listing of one of the `live_encounters`, or None if it has been deleted since."""
    if is_deleted_or_unfinished(db, encounter):
        return None
    if held := metadata(db, encounter):
        return held.listing
    raise LogError("Its id in the store is damaged.")


def live_encounters(db: Connection) -> list[str]:
    return [row[0] for row in db.execute(f"select cast(id as text) from encounters where {_LIVE}")]


def family(db: Connection, root: str) -> list[str]:
    query = (
        "select encounter from settings join encounters on id = encounter where settings.name = 'root' and value = ?"
    )
    return [row[0] for row in db.execute(query, (root,))]


def due(db: Connection, now: int) -> list[str]:
    query = f"select id from encounters where deadline <= ? and {_LIVE} order by deadline desc limit {MAX_DUE}"
    return [row[0] for row in db.execute(query, (now,))]


def next_deadline(db: Connection) -> int | None:
    query = f"select deadline from encounters where deadline <= {2**62} and {_LIVE} order by deadline limit 1"
    return next((row[0] for row in db.execute(query)), None)


def ready_notifications(db: Connection, now: int) -> list[Notification]:
    # With `min`, SQLite takes the other columns from the row that has the least value.
    oldest = "select encounter as id, min(seq) as seq, text, attempts, put_off from pings group by encounter"
    query = f"select id, seq, text, attempts from ({oldest}) where put_off <= ? and {_LIVE}"
    return [Notification(*row) for row in db.execute(query, (now,))]


def deletion(db: Connection, encounter: str) -> Deletion | None:
    rows = db.execute("select * from deletions where encounter = ?", (encounter,)).fetchall()
    return Deletion(*rows[0]) if rows else None


def deletions(db: Connection) -> list[Deletion]:
    return [Deletion(*row) for row in db.execute("select * from deletions")]


def expired(db: Connection, now: int) -> list[str]:
    """The encounters that are due to be purged."""
    query = (
        "select encounter from deletions where until between 1 and ? "
        "union select encounter from unfinished where time <= ?"
    )
    return [row[0] for row in db.execute(query, (now, now - ABANDONED_AFTER))]
