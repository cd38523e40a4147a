"""Reads one connection's messages and answers each in turn."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any

import msgspec
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.codec import UNREADABLE, union_of
from tiltyard.events.commit import LogError
from tiltyard.server.handlers import campaign, hosting, joining, playing, reviewing
from tiltyard.server.handlers.session import Session, TooFast
from tiltyard.server.limits import MAX_NESTING, ORDINARY, SMALL_FRAME, too_deep, too_intricate
from tiltyard.server.node.node import Node, damage_in_words
from tiltyard.server.protocol import messages as m
from tiltyard.server.protocol.replies import Answer, Error, Rejected, Reply
from tiltyard.server.stores.base import Unavailable
from tiltyard.server.transport.peer import Peer

log = logging.getLogger("tiltyard")

DRAINING = "this node is stopping: join again"


async def _ping(session: Session, message: m.Ping) -> dict[str, object]:
    return {}


HANDLERS: dict[type[m.Message], Callable[[Session, Any], Awaitable[object]]] = {
    m.Ping: _ping,
    m.Join: joining.join,
    m.Pick: joining.pick,
    m.Submit: playing.submit,
    m.Draft: playing.draft,
    m.Weigh: playing.weigh,
    m.Share: playing.share,
    m.History: reviewing.history,
    m.Replay: reviewing.replay,
    m.Explain: reviewing.explain,
    m.Preview: reviewing.preview,
    m.Timeline: reviewing.plot,
    m.Export: reviewing.export,
    m.Party: campaign.party,
    m.Fork: hosting.fork,
    m.Create: hosting.create,
    m.Examples: hosting.examples,
    m.ListEncounters: hosting.list_encounters,
    m.GmLink: hosting.gm_link,
    m.Delete: hosting.delete,
    m.Undelete: hosting.undelete,
    m.Load: hosting.load,
    m.Import: campaign.import_,
    m.Read: campaign.read,
    m.WorkOut: campaign.work_out,
    m.Simulate: campaign.simulate,
    m.Next: campaign.next_encounter,
    m.Webhook: campaign.webhook,
}

_ONLY_FOR_THE_ASKER = frozenset({m.History, m.Replay, m.Preview, m.Timeline, m.Export, m.Simulate})
"""Work that may be long and changes nothing. It stops when the asker leaves."""

_decode = msgspec.json.Decoder(union_of(HANDLERS)).decode


class _Keyed(msgspec.Struct):
    id: m.MessageId = ""
    key: m.Credential = ""


_skim = msgspec.json.Decoder(_Keyed).decode


async def attend(node: Node, socket: ServerConnection) -> None:
    session = Session(node, Peer(socket, node.limits.backlog))
    timer = asyncio.get_running_loop().call_later(node.limits.join_within, close_if_not_joined, session)
    try:
        while session.peer.open:
            frame = await socket.recv(decode=False)
            if node.draining:
                session.peer.close(CloseCode.SERVICE_RESTART, DRAINING)
            elif not session.peer.dismissed:
                await _take_turn(session, frame)
    except ConnectionClosed:
        pass
    finally:
        timer.cancel()
        session.leave()
        if session.peer.fell_behind:
            node.metrics.dropped.inc()
    await session.peer.gone()


async def _take_turn(session: Session, frame: bytes) -> None:
    node, began = session.node, monotonic()
    node.answering += 1
    try:
        message = _read(session, frame)
        reply = message if isinstance(message, Error) else await _answer(session, message)
    finally:
        node.answering -= 1
    took = monotonic() - began
    if reply is None and type(message) is m.Submit:
        node.metrics.command_seconds.observe(took)
        if took < ORDINARY:
            return
    if reply:
        if isinstance(reply, Error | Rejected):
            node.metrics.refusals.labels(reply.code).inc()
        session.peer.send(reply)
        await session.peer.drain()
    # Even with nothing owed: messages that are already buffered would otherwise keep every other table waiting.
    await asyncio.sleep(session.time.overdraw(took))


def close_if_not_joined(session: Session) -> None:
    if not session.known:
        seconds = session.node.limits.join_within
        session.peer.turn_away("join_timeout", f"A connection has {seconds:g} seconds to show a token or the host key.")


def _read(session: Session, frame: bytes) -> m.Message | Error:
    if len(frame) > SMALL_FRAME and (not session.is_gm or too_intricate(frame)):
        keyed = _keyed(frame)
        if keyed.key not in session.node.host_keys:
            words = f"A message may be {SMALL_FRAME // 1024} KiB at most, but for a GM's files or with the host key."
            return Error("bad_key" if keyed.key else "too_big", words, keyed.id)
    if too_deep(frame):
        return Error("too_deep", f"A message may nest {MAX_NESTING} levels at most.")
    try:
        message: m.Message = _decode(frame)
    except UNREADABLE as error:
        return Error("bad_message", f"That is not a valid message: {str(error)[:300]}", _keyed(frame).id)
    return message


def _keyed(frame: bytes) -> _Keyed:
    """What can be had from a frame that will not be read whole, so that its sender is not left waiting."""
    try:
        return _skim(frame)
    except UNREADABLE:
        return _Keyed()


async def _answer(session: Session, message: m.Message) -> Reply | None:
    try:
        _admit(session, message)
        # A command's link is checked when its turn comes.
        if session.joined and type(message) is not m.Submit and isinstance(message, m.SeatMessage | m.GmMessage):
            await session.require_link()
        work = HANDLERS[type(message)](session, message)
        result = await (_while_connected(session, work) if type(message) in _ONLY_FOR_THE_ASKER else work)
    except Refusal as refusal:
        retry = refusal.wait if isinstance(refusal, TooFast) else 0
        return _refuse(message, refusal.code, refusal.message, retry, refusal.waivable)
    except Unavailable as error:
        session.node.store_failed(error)
        return _refuse(message, "unavailable", "The server's store is down or full. Send the same again shortly.", 0.5)
    except LogError as error:
        if session.joined:
            session.node.found_damage(session.joined.archive.encounter, error)
        return _refuse(message, "damaged", damage_in_words(error))
    except Exception:
        log.exception("a %s failed", type(message).__name__)
        return _refuse(message, "server_fault", "The server failed on that. Its log has the details.")
    return result if result is None or isinstance(result, Reply) else Answer(message.id, result)


async def _while_connected(session: Session, work: Awaitable[object]) -> object:
    working, leaving = asyncio.ensure_future(work), asyncio.create_task(session.peer.socket.wait_closed())
    try:
        await asyncio.wait((working, leaving), return_when=asyncio.FIRST_COMPLETED)
        return working.result() if working.done() else None
    finally:
        working.cancel()
        leaving.cancel()


def _admit(session: Session, message: m.Message) -> None:
    if type(message) is m.Submit:
        return
    session.spend(session.allowance)
    if isinstance(message, m.HostMessage) or (isinstance(message, m.GmMessage) and not session.is_gm):
        if message.key not in session.node.host_keys:
            raise Refusal(
                "bad_key",
                "That is not this server's host key. It may have been replaced, or made since the server started.",
            )
        session.known = True
    elif isinstance(message, m.SeatMessage) and session.joined is None:
        raise Refusal("not_joined", "Send a join with your token first.")


def _refuse(message: m.Message, code: str, words: str, retry: float = 0, waivable: bool = False) -> Reply:
    if type(message) is m.Submit and message.id:
        return Rejected(message.id, code, words, retry, waivable)
    return Error(code, words, message.id, retry)
