"""Reads one connection's messages and answers each in turn."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any

import msgspec
from msgspec.structs import replace
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from tiltyard.domain.engine.core.refusal import Refusal, WrongField
from tiltyard.events.codec import UNREADABLE, union_of
from tiltyard.events.commit import LogError
from tiltyard.server.handlers import (
    campaign,
    chronicle,
    hosting,
    joining,
    library,
    moving,
    pings,
    playing,
    preparing,
    reviewing,
    sharing,
)
from tiltyard.server.handlers.session import Session, TooFast
from tiltyard.server.limits import MAX_NESTING, ORDINARY_COMMAND, SMALL_FRAME, too_costly_to_parse, too_deep
from tiltyard.server.node.node import Node
from tiltyard.server.node.supervisor import damage_in_words
from tiltyard.server.protocol import messages
from tiltyard.server.protocol.replies import Answer, Error, Rejected, Reply
from tiltyard.server.stores.base import Unavailable
from tiltyard.server.transport.peer import Peer
from tiltyard.server.transport.sockets import Socket

log = logging.getLogger("tiltyard")

DRAINING = "this node is stopping: join again"


async def _ping(session: Session, message: messages.Ping) -> dict[str, object]:
    return {}


HANDLERS: dict[type[messages.Message], Callable[[Session, Any], Awaitable[object]]] = {
    messages.Ping: _ping,
    messages.Join: joining.join,
    messages.Pick: joining.pick,
    messages.Submit: playing.submit,
    messages.Draft: playing.draft,
    messages.Weigh: playing.weigh,
    messages.Foresee: playing.foresee,
    messages.Vet: playing.vet,
    messages.Share: playing.share,
    messages.History: reviewing.history,
    messages.Replay: reviewing.replay,
    messages.Explain: reviewing.explain,
    messages.Preview: reviewing.preview,
    messages.Timeline: reviewing.timeline,
    messages.Export: reviewing.export,
    messages.Recap: sharing.recap,
    messages.Luck: sharing.luck,
    messages.Viewer: sharing.viewer,
    messages.Chronicle: chronicle.contents,
    messages.Search: chronicle.search,
    messages.Rulings: chronicle.rulings,
    messages.Precedents: chronicle.precedents,
    messages.Arrivals: chronicle.arrivals,
    messages.Party: campaign.party,
    messages.Fork: hosting.fork,
    messages.Rematch: hosting.rematch,
    messages.Create: hosting.create,
    messages.Examples: hosting.examples,
    messages.ListEncounters: hosting.list_encounters,
    messages.GmLink: hosting.gm_link,
    messages.Delete: hosting.delete,
    messages.Undelete: hosting.undelete,
    messages.Load: hosting.load,
    messages.SaveCampaign: moving.save_campaign,
    messages.BringCampaign: moving.bring_campaign,
    messages.ReadLibrary: library.read,
    messages.KeepInLibrary: library.keep,
    messages.RemoveFromLibrary: library.remove,
    messages.NameHouseRules: library.name_house_rules,
    messages.ReadConditions: library.read_conditions,
    messages.SaveCondition: library.save_condition,
    messages.Import: preparing.import_,
    messages.Read: preparing.read,
    messages.FindFault: preparing.find_fault,
    messages.WorkOut: preparing.work_out,
    messages.Form: preparing.form,
    messages.Questions: preparing.questions,
    messages.Spell: preparing.spell,
    messages.Simulate: preparing.simulate,
    messages.Next: campaign.next_encounter,
    messages.PreviewParty: campaign.preview,
    messages.TakeBackNext: campaign.take_back_next,
    messages.Links: campaign.links,
    messages.Webhook: pings.webhook,
    messages.TestPing: pings.test_ping,
}

_CANCELLED_ON_LEAVING = frozenset(
    {messages.History, messages.Replay, messages.Preview, messages.Timeline, messages.Export, messages.Simulate}
    | {messages.Recap, messages.Luck, messages.Viewer}
)
"""Work that may be long and changes nothing. It stops when the asker leaves."""

_FROM_A_SEAT = (messages.SeatMessage, messages.GmMessage)

_decode = msgspec.json.Decoder(union_of(HANDLERS)).decode


class _IdAndKey(msgspec.Struct):
    id: messages.MessageId = ""
    key: messages.Credential = ""


_decode_id_and_key = msgspec.json.Decoder(_IdAndKey).decode


async def serve_connection(node: Node, socket: Socket) -> None:
    session = Session(node, Peer(socket, node.limits.backlog))
    timer = asyncio.get_running_loop().call_later(node.limits.join_within, _close_if_not_joined, session)
    node.connections += 1
    try:
        while session.peer.open:
            frame = await socket.recv(decode=False)
            if node.draining:
                session.peer.close(CloseCode.SERVICE_RESTART, DRAINING)
            elif not session.peer.dismissed:
                await _handle_frame(session, frame)
    except ConnectionClosed:
        pass
    finally:
        node.connections -= 1
        timer.cancel()
        session.leave()
        if session.transfer:
            session.transfer.close()
        if session.peer.fell_behind:
            node.metrics.dropped.inc()
    await session.peer.finish_closing()


async def _handle_frame(session: Session, frame: bytes) -> None:
    node, began = session.node, monotonic()
    node.in_flight += 1
    try:
        message = _read(session, frame)
        reply = message if isinstance(message, Error) else await _answer(session, message)
    finally:
        node.in_flight -= 1
    took = monotonic() - began
    is_accepted_command = reply is None and type(message) is messages.Submit
    if is_accepted_command:
        node.metrics.command_seconds.observe(took)
        if took < ORDINARY_COMMAND:
            return
    if reply:
        if isinstance(reply, Error | Rejected):
            node.metrics.refusals.labels(reply.code).inc()
        session.peer.send(reply)
        await session.peer.drain()
    # It yields even if it need not wait: messages that are buffered already would keep every other table waiting.
    await asyncio.sleep(session.time_share.overdraw(took))


def _close_if_not_joined(session: Session) -> None:
    if not session.authenticated:
        seconds = session.node.limits.join_within
        session.peer.turn_away("join_timeout", f"A connection has {seconds:g} seconds to show a token or the host key.")


def _read(session: Session, frame: bytes) -> messages.Message | Error:
    needs_host_key = len(frame) > SMALL_FRAME and (not session.is_gm or too_costly_to_parse(frame))
    if needs_host_key:
        skimmed = _id_and_key(frame)
        if skimmed.key not in session.node.host_keys:
            words = f"A message may be {SMALL_FRAME // 1024} KiB at most, but for a GM's files or with the host key."
            return Error("bad_key" if skimmed.key else "too_big", words, skimmed.id)
    if too_deep(frame):
        return Error("too_deep", f"A message may nest {MAX_NESTING} levels at most.")
    try:
        message: messages.Message = _decode(frame)
    except UNREADABLE as error:
        return Error("bad_message", f"That is not a valid message: {str(error)[:300]}", _id_and_key(frame).id)
    return message


def _id_and_key(frame: bytes) -> _IdAndKey:
    """What can be had from a frame that will not be read whole, so that its sender is not left waiting."""
    try:
        return _decode_id_and_key(frame)
    except UNREADABLE:
        return _IdAndKey()


async def _answer(session: Session, message: messages.Message) -> Reply | None:
    try:
        _require_permission(session, message)
        # A command's link is checked later, once it has the room's lock.
        if type(message) is not messages.Submit and session.joined and isinstance(message, _FROM_A_SEAT):
            await session.require_link()
        work = HANDLERS[type(message)](session, message)
        result = await (_while_connected(session, work) if type(message) in _CANCELLED_ON_LEAVING else work)
    except Refusal as refusal:
        retry = refusal.wait if isinstance(refusal, TooFast) else 0
        reply = _refuse(message, refusal.code, refusal.message, retry, refusal.waivable)
        return replace(reply, path=refusal.path, problem=refusal.problem) if isinstance(refusal, WrongField) else reply
    except Unavailable as error:
        session.node.supervisor.store_failed(error)
        return _refuse(message, "unavailable", "The server's store is down or full. Send the same again shortly.", 0.5)
    except LogError as error:
        if session.joined:
            session.node.supervisor.found_damage(session.joined.encounter, error)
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


def _require_permission(session: Session, message: messages.Message) -> None:
    if type(message) is messages.Submit:
        return
    session.spend(session.rate_limit)
    if isinstance(message, messages.GmMessage) and session.is_gm:
        return
    if isinstance(message, messages.FormMessage) and session.joined:
        return
    if isinstance(message, messages.HostMessage | messages.GmMessage):
        if message.key not in session.node.host_keys:
            raise Refusal(
                "bad_key",
                "That is not this server's host key. It may have been replaced, or made since the server started.",
            )
        session.authenticated = True
    elif isinstance(message, messages.SeatMessage) and session.joined is None:
        raise Refusal("not_joined", "Send a join with your token first.")


def _refuse(message: messages.Message, code: str, words: str, retry: float = 0, waivable: bool = False) -> Reply:
    if type(message) is messages.Submit and message.id:
        return Rejected(message.id, code, words, retry, waivable)
    return Error(code, words, message.id, retry, waivable=waivable)
