"""Each change to a SQLite store, as statements to run inside a transaction.

One that raises `Conflict` or `Repeated` has changed nothing, so that the others in its transaction can go on.
"""

from collections.abc import Sequence
from sqlite3 import Connection

from tiltyard.events.commit import GENESIS
from tiltyard.server.clock import now_ms
from tiltyard.server.stores.base import Batch, Conflict, Notification, Repeated
from tiltyard.server.stores.sqlite import queries
from tiltyard.server.stores.sqlite.schema import checksum, count_of_parts

_CREATE = f"insert into encounters values (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, {count_of_parts('?1')})"
_MOVE = (
    "update encounters set name = ?2, rules = ?3, status = ?4, seq = ?5, head = ?6, time = ?7, deadline = ?8, "
    "checksum = ?9 where id = ?1 and head = ?10"
)
_MOVE_IF_ORDINARY = (
    f"{_MOVE} and {queries.is_live('?1')} "
    "and not exists (select 1 from commits where encounter = ?1 and seat = ?11 and command = ?12)"
)
PARTS = ("tokens", "settings", "pings", "snapshots", "search_indexes", "commits")
"""The tables that hold an encounter, beside its row in `encounters`. Its notifications are in `pings`."""


def append(db: Connection, batch: Batch) -> None:
    run, encounter = db.execute, batch.listing.encounter
    _move_head(db, batch)
    command_ids = {seq: (seat, command) for seat, command, seq in batch.commands}
    for record in batch.records:
        seat_and_id = command_ids.get(record.seq, (None, None))
        row = (encounter, record.seq, record.hash, record.body, record.openings, *seat_and_id)
        run("insert into commits values (?, ?, ?, ?, ?, ?, ?)", row)
    for seat, token in batch.tokens.items():
        run("insert or replace into tokens values (?, ?, ?, ?)", _with_checksum(token, encounter, seat))
    for seat in batch.unlinked:
        run("delete from tokens where encounter = ? and seat = ?", (encounter, seat))
    for seq, openings in batch.erasures.items():
        run("update commits set openings = ? where encounter = ? and seq = ?", (openings, encounter, seq))
    if batch.erasures:
        run("insert or replace into search_indexes values (?, ?, x'')", (encounter, batch.listing.seq))
    for name, value in batch.settings.items():
        set_setting(db, encounter, name, value)
    if batch.snapshot:
        run("insert or replace into snapshots values (?, ?, ?)", (encounter, batch.listing.seq, batch.snapshot))
    if batch.notification:
        run("insert or replace into pings values (?, ?, ?, 0, 0)", (encounter, batch.listing.seq, batch.notification))


def _with_checksum(*values: object) -> tuple[object, ...]:
    return (*values, checksum(*values))


def _move_head(db: Connection, batch: Batch) -> None:
    listing, encounter = batch.listing, batch.listing.encounter
    row = _with_checksum(
        encounter, listing.name, listing.rules, listing.status, listing.seq, listing.head, listing.time, batch.deadline
    )
    # Nearly every batch has one new command for a live encounter, and a single statement checks all of that.
    if batch.prev != GENESIS:
        _refuse_repeats(db, encounter, batch.commands[1:])
    first_command = batch.commands[0][:2] if batch.commands else (None, None)
    if db.execute(_MOVE_IF_ORDINARY, (*row, batch.prev, *first_command)).rowcount:
        return
    if queries.listing(db, encounter):
        _refuse_repeats(db, encounter, batch.commands)
        raise Conflict
    if batch.prev == GENESIS:
        if queries.is_deleted_or_unfinished(db, encounter):
            _remove(db, encounter)
            db.execute("delete from deletions where encounter = ?", (encounter,))
        db.execute(_CREATE, row)
    else:
        _refuse_repeats(db, encounter, batch.commands)
        is_gone = queries.deletion(db, encounter) or queries.is_being_purged(db, encounter)
        if is_gone or not db.execute(_MOVE, (*row, batch.prev)).rowcount:
            raise Conflict
    if batch.unfinished:
        db.execute("insert or replace into unfinished values (?, ?)", (encounter, now_ms()))
    else:
        db.execute("delete from unfinished where encounter = ?", (encounter,))


def _refuse_repeats(db: Connection, encounter: str, commands: Sequence[tuple[str, str, int]]) -> None:
    for seat, command, _ in commands:
        if queries.find(db, encounter, seat, command) is not None:
            raise Repeated


def save_snapshot(db: Connection, encounter: str, seq: int, snapshot: bytes) -> None:
    db.execute(
        f"insert or replace into snapshots select id, ?, ? from encounters where id = ? and {queries.is_live('id')}",
        (seq, snapshot, encounter),
    )


def drop_snapshots(db: Connection, encounter: str) -> None:
    db.execute("delete from snapshots where encounter = ?", (encounter,))


def save_search_index(db: Connection, encounter: str, seq: int, index: bytes) -> bool:
    query = (
        f"insert or replace into search_indexes select id, ?2, ?3 from encounters where id = ?1 "
        f"and {queries.is_live('id')} "
        "and not exists (select 1 from search_indexes as kept where kept.encounter = ?1 and kept.seq > ?2)"
    )
    return bool(db.execute(query, (encounter, seq, index)).rowcount)


def claim_notifications(db: Connection, now: int, until: int) -> list[Notification]:
    notifications = queries.ready_notifications(db, now)
    for each in notifications:
        db.execute("update pings set put_off = ? where encounter = ? and seq = ?", (until, each.encounter, each.seq))
    return notifications


def postpone_notification(db: Connection, notification: Notification, until: int) -> None:
    db.execute(
        "update pings set put_off = ?, attempts = attempts + 1 where encounter = ? and seq = ?",
        (until, notification.encounter, notification.seq),
    )


def drop_notification(db: Connection, notification: Notification) -> None:
    db.execute("delete from pings where encounter = ? and seq = ?", (notification.encounter, notification.seq))


def discard(db: Connection, encounter: str, time: int, until: int) -> bool:
    query = f"select cast(ifnull(name, '') as text) from encounters where id = ? and {queries.is_live('id')}"
    found = db.execute(query, (encounter,)).fetchone()
    row = (encounter, time, until, found[0]) if found else (encounter, time, 0, "")
    db.execute("insert or ignore into deletions values (?, ?, ?, ?)", row)
    return found is not None


def restore(db: Connection, encounter: str) -> bool:
    return bool(db.execute("delete from deletions where encounter = ? and until > 0", (encounter,)).rowcount)


def start_purge(db: Connection, encounter: str) -> bool:
    """Puts it beyond restoring. False if it is live, or nothing of it is left.

    Until the purge ends, it counts as unfinished and long abandoned, so that `tidy` takes over after a crash.
    """
    query = (
        "update deletions set until = 0, name = '' "
        "where encounter = ?1 and (until or ?1 in (select id from encounters))"
    )
    was_deleted = db.execute(query, (encounter,)).rowcount
    if not (was_deleted or db.execute("select 1 from unfinished where encounter = ?", (encounter,)).fetchall()):
        return False
    db.execute("insert or replace into unfinished values (?, 0)", (encounter,))
    return True


def purge_rows(db: Connection, encounter: str, table: str, amount: int) -> bool:
    """Removes up to `amount` of its rows. False if there were none."""
    if not queries.is_being_purged(db, encounter):
        return False
    if table == "encounters":
        return bool(db.execute("delete from encounters where id = ?", (encounter,)).rowcount)
    # Zeroing a long row takes as much room in the log as the row had. Shrinking overwrites or cuts off its pages too.
    db.execute(f"pragma secure_delete = {'fast' if _can_shrink(db) else 'on'}")
    try:
        query = f"delete from {table} where rowid in (select rowid from {table} where encounter = ? limit ?)"
        return bool(db.execute(query, (encounter, amount)).rowcount)
    finally:
        db.execute("pragma secure_delete = on")


def _can_shrink(db: Connection) -> bool:
    return bool(db.execute("pragma auto_vacuum").fetchone()[0])


def shrink(db: Connection, amount: int) -> bool:
    """Gives up to `amount` free pages back to the disk. False if there were none."""
    if not _can_shrink(db) or not (free_pages := db.execute("pragma freelist_count").fetchone()[0]):
        return False
    for _ in range(min(amount, free_pages)):
        db.execute("pragma incremental_vacuum(1)").fetchall()
    touch(db)
    return True


def end_purge(db: Connection, encounter: str) -> None:
    db.execute("delete from unfinished where encounter = ? and time = 0", (encounter,))


def rebuild_indexes(db: Connection, table: str) -> None:
    """SQLite will not delete a row that differs from its entry in an index, as a flipped bit in either leaves it."""
    db.execute(f"reindex {table}")
    touch(db)


def touch(db: Connection) -> None:
    """Has the transaction committed, though it changes no other row."""
    db.execute("update stamp set stamp = stamp")


def _remove(db: Connection, encounter: str) -> None:
    db.execute("delete from encounters where id = ?", (encounter,))
    for table in (*PARTS, "unfinished"):
        db.execute(f"delete from {table} where encounter = ?", (encounter,))


def set_setting(db: Connection, encounter: str, name: str, value: str | None) -> None:
    if value is None:
        db.execute("delete from settings where encounter = ? and name = ?", (encounter, name))
    else:
        db.execute("insert or replace into settings values (?, ?, ?, ?)", _with_checksum(encounter, name, value))


def swap_setting(db: Connection, encounter: str, name: str, old: str | None, new: str | None) -> bool:
    if queries.setting(db, encounter, name) != old:
        return False
    set_setting(db, encounter, name, new)
    return True
