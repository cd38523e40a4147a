"""Looking back at an encounter. Everything here passes the same projection as live play."""

from typing import Any

from msgspec import Raw, Struct

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.projection import project
from tiltyard.domain.engine.projection.explain import Explanation, disputes_of
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.projection.shown import Point, View
from tiltyard.events.export import Header, line_of
from tiltyard.server.handlers.joining import PAGE_BYTES, entries_after
from tiltyard.server.handlers.session import Session
from tiltyard.server.protocol import messages, results

TIMELINE_SPAN = 2000


class Moment(Struct):
    at: int
    head: str
    view: View[Any]
    disputes: list[str]


class Undoing(Struct):
    view: View[Any]
    undone: list[Raw]


class Plot(Struct):
    points: list[Point]
    upto: int


class ExportPage(Struct):
    header: Header
    lines: list[str]


def require_commit(session: Session, seq: int) -> None:
    if seq > (last := session.room.table.seq):
        raise Refusal("no_such_commit", f"The log ends at commit {last}.")


def _reader(session: Session, seat: str | None, upto: int) -> Projection:
    """The session's own projection, or that of the seat as which it asks to read as far as commit `upto`."""
    own = session.room.projection(session.seat)
    return own.borrowed_from(seat, upto) if seat else own


async def history(session: Session, message: messages.History) -> results.Entries:
    upto = min(message.after + message.limit, session.room.table.seq)
    reader = _reader(session, message.seat, upto)
    return results.Entries(await entries_after(session.room, reader.viewer, message.after, upto, reader))


async def replay(session: Session, message: messages.Replay) -> Moment:
    require_commit(session, message.at)
    room, seat = session.room, _reader(session, message.seat, message.at).viewer
    table = await room.archive.state_at(message.at)
    return Moment(
        table.seq, table.head, project.view(room.archive.rules, table, seat), disputes_of(room.table, table.seq)
    )


async def explain(session: Session, message: messages.Explain) -> Explanation:
    require_commit(session, message.commit)
    archive = session.room.archive
    record = await archive.record(message.commit)
    reader = _reader(session, message.seat, message.commit)
    return reader.explanation(archive.rules.codec.read(record), record.hash)


async def preview(session: Session, message: messages.Preview) -> Undoing:
    require_commit(session, message.to)
    room = session.room
    then = await room.archive.state_at(message.to)
    undone = await entries_after(room, session.seat, message.to, room.table.seq)
    return Undoing(project.view(room.archive.rules, then, session.seat), undone)


async def plot(session: Session, message: messages.Timeline) -> Plot:
    archive = session.room.archive
    upto = min(message.after + TIMELINE_SPAN, session.room.table.seq)
    points: list[Point] = []
    async for page in archive.onward(await archive.state_at(min(message.after, upto)), upto):
        for written in page:
            Projection(archive.rules, written.table, session.seat).extend_timeline(points)
    return Plot(points, upto)


async def export(session: Session, message: messages.Export) -> ExportPage:
    archive = session.room.archive
    # An erasure between the state and the read would leave a missing opening that no commit accounts for.
    async with session.room.door, session.room.lock:
        table, lines, size = session.room.table, [], 0
        async for record in archive.records(message.after, table.seq):
            lines.append(line_of(session.room.projection(session.seat).exported(record)).decode())
            if (size := size + len(lines[-1])) > PAGE_BYTES // 2:
                break
    return ExportPage(Header(encounter=archive.encounter, seat=session.seat, commits=table.seq, head=table.head), lines)
