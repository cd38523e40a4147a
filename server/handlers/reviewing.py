"""Looking back at an encounter. Everything here passes the same projection as live play."""

from typing import Any

from msgspec import Raw, Struct

from tiltyard.domain.engine.core.refusal import Refusal, suggest
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.projection import project, timeline
from tiltyard.domain.engine.projection.explain import Explanation, disputes_of, explain_commit
from tiltyard.domain.engine.projection.project import ALL_SEEING, View
from tiltyard.events.base import SPECTATOR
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
    points: list[timeline.Point]
    upto: int


class ExportPage(Struct):
    header: Header
    lines: list[str]


def require_commit(session: Session, seq: int) -> None:
    if seq > (last := session.room.table.seq):
        raise Refusal("no_such_commit", f"The log ends at commit {last}.")


def _eyes(session: Session, seat: str | None, at: int) -> tuple[str, Table[Any]]:
    """Whose eyes to use as far as commit `at`, and the state that says what they may read."""
    table = session.room.table
    if not seat:
        return session.seat, table
    if seat not in (session.seat, SPECTATOR):
        if at > table.house.opened:
            raise Refusal("sealed", "Until the GM opens the encounter, you see it only as you or a spectator did.")
        if seat != ALL_SEEING and seat not in table.house.seats:
            raise Refusal("unknown_seat", f"There is no seat {seat!r}. {suggest(seat, table.house.seats)}")
    return seat, project.before_opening(table)


async def history(session: Session, message: messages.History) -> results.Entries:
    upto = min(message.after + message.limit, session.room.table.seq)
    seat, table = _eyes(session, message.seat, upto)
    return results.Entries(await entries_after(session.room, seat, message.after, upto, table))


async def replay(session: Session, message: messages.Replay) -> Moment:
    require_commit(session, message.at)
    room, (seat, _) = session.room, _eyes(session, message.seat, message.at)
    table = await room.archive.state_at(message.at)
    return Moment(
        table.seq, table.head, project.view(room.archive.rules, table, seat), disputes_of(room.table, table.seq)
    )


async def explain(session: Session, message: messages.Explain) -> Explanation:
    require_commit(session, message.commit)
    archive = session.room.archive
    record = await archive.record(message.commit)
    seat, table = _eyes(session, message.seat, message.commit)
    return explain_commit(archive.rules, table, seat, archive.rules.codec.read(record), record.hash)


async def preview(session: Session, message: messages.Preview) -> Undoing:
    require_commit(session, message.to)
    room = session.room
    then = await room.archive.state_at(message.to)
    undone = await entries_after(room, session.seat, message.to, room.table.seq)
    return Undoing(project.view(room.archive.rules, then, session.seat), undone)


async def plot(session: Session, message: messages.Timeline) -> Plot:
    archive = session.room.archive
    upto = min(message.after + TIMELINE_SPAN, session.room.table.seq)
    points: list[timeline.Point] = []
    async for page in archive.onward(await archive.state_at(min(message.after, upto)), upto):
        for written in page:
            timeline.extend(points, archive.rules, written.table)
    return Plot(points, upto)


async def export(session: Session, message: messages.Export) -> ExportPage:
    archive = session.room.archive
    # An erasure between the state and the read would leave a missing opening that no commit accounts for.
    async with session.room.door, session.room.lock:
        table, lines, size = session.room.table, [], 0
        async for record in archive.records(message.after, table.seq):
            lines.append(line_of(project.record_for(archive.rules, table, session.seat, record)).decode())
            if (size := size + len(lines[-1])) > PAGE_BYTES // 2:
                break
    return ExportPage(Header(encounter=archive.encounter, seat=session.seat, commits=table.seq, head=table.head), lines)
