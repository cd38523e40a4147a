"""Looking back at an encounter."""

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.projection.dry_run import DryRun
from tiltyard.domain.engine.projection.explain import Explanation
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.server.handlers.session import Session
from tiltyard.server.protocol import messages, results

TIMELINE_SPAN = 2000


def _reader(session: Session, seat: str | None, upto: int) -> Projection:
    """The session's own projection, or that of the seat as which it asks to read as far as commit `upto`."""
    return session.projection.borrowed_from(seat, upto) if seat else session.projection


async def history(session: Session, message: messages.History) -> results.Entries:
    upto = min(message.after + message.limit, session.room.seq)
    reader = _reader(session, message.seat, upto)
    return results.Entries(await session.room.log.page_of_entries(reader, message.after, upto))


async def replay(session: Session, message: messages.Replay) -> results.Moment:
    session.room.require_commit(message.at)
    viewer = _reader(session, message.seat, message.at).viewer
    then = await session.room.log.projection_at(message.at, viewer)
    return results.Moment(then.seq, then.head, then.view(), session.projection.disputes_of(then.seq))


async def explain(session: Session, message: messages.Explain) -> Explanation:
    session.room.require_commit(message.commit)
    return await session.room.log.explanation(_reader(session, message.seat, message.commit), message.commit)


async def preview(session: Session, message: messages.Preview) -> results.Undoing | DryRun:
    room, now = session.room, session.projection
    if message.commit and not message.to:
        return await room.log.dry_run(now, message.commit, message.correction)
    if message.to is None or message.commit or message.correction:
        raise Refusal("bad_message", "A preview has either `to`, for a rewind, or `commit` and a `correction` to try.")
    room.require_commit(message.to)
    then = await room.log.projection_at(message.to, session.seat)
    undone = await room.log.page_of_entries(now, message.to, now.seq)
    return results.Undoing(now.view_after_rewind(then), undone, now.seq)


async def timeline(session: Session, message: messages.Timeline) -> results.Plot:
    upto = min(message.after + TIMELINE_SPAN, session.room.seq)
    return results.Plot(await session.room.log.timeline(session.seat, message.after, upto), upto)


async def export(session: Session, message: messages.Export) -> results.ExportPage:
    room = session.room
    # An erasure between the state and the read would leave a missing opening that no commit accounts for.
    async with room.reader_queue, room.lock:
        reader = session.projection
        return results.ExportPage(reader.export_header(), await room.log.page_of_export(reader, message.after))
