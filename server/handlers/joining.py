"""Taking a seat, and catching up with its encounter."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from msgspec import Raw

from tiltyard.domain.engine.core.commands import TakeSeat
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.play import INVITATION
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.projection import project
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.projection.shown import View
from tiltyard.events.base import REFEREE
from tiltyard.events.codec import encode
from tiltyard.server.archive.writing import Request
from tiltyard.server.handlers.session import Session
from tiltyard.server.node.node import Node
from tiltyard.server.protocol import messages, results
from tiltyard.server.protocol.changes import diff
from tiltyard.server.protocol.replies import Lobby, Presence, State, Update
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores.base import PREVIOUS, Unavailable
from tiltyard.server.tokens import token_hash

PAGE_BYTES = 768 * 1024
"""Keeps a frame under the 1 MiB that many websocket libraries accept by default."""

_NO_PROMPTS = Raw(b"[]")


async def entries_after(
    room: Room, seat: str, after: int, upto: int, reader: Projection | None = None, told: dict[int, Raw] | None = None
) -> list[Raw]:
    """As many of the seat's entries as fit in one frame. `reader`, by default the latest, says what it may read.

    `told` holds entries that are made already, by commit, and gains those that are made here.
    """
    rules, reader, told = room.archive.rules, reader or room.projection(seat), {} if told is None else told
    entries: list[Raw] = []
    size = 0
    while after < upto and after + 1 in told and size <= PAGE_BYTES:
        entries.append(told[after := after + 1])
        size += len(entries[-1])
    if size <= PAGE_BYTES:
        async for record in room.archive.records(after, upto):
            told[record.seq] = Raw(encode(reader.entry(rules.codec.read(record))))
            entries.append(told[record.seq])
            if (size := size + len(entries[-1])) > PAGE_BYTES:
                break
    return entries


async def _entries_for_joining(room: Room, seat: str, after: int) -> list[Raw]:
    return await entries_after(room, seat, after, room.table.seq, told=room.told_on_joining.setdefault(seat, {}))


@asynccontextmanager
async def _turn_to_join(room: Room, seat: str, after: int) -> AsyncIterator[None]:
    """Holds the table still. The seat's entries are made before that, so that play need not wait for them."""
    async with room.door:
        # A lock that is free is taken with no pause, and a crowd at the door would never let a command in.
        await asyncio.sleep(0)
        await _entries_for_joining(room, seat, after)
        async with room.lock:
            yield


async def join(session: Session, message: messages.Join) -> Lobby | None:
    node, peer = session.node, session.peer
    latest, seat = await node.holder(message.token)
    session.known = True
    session.leave()
    room = await _room_in_campaign(node, latest, seat, message.encounter or latest)
    encounter = room.archive.encounter
    if seat == INVITATION:
        return _lobby(session, room)
    after, diverged = await _resume_point(room, message)
    shown: View[Any] | None = None
    while peer.open:
        room = await node.room(encounter)
        async with _turn_to_join(room, seat, after):
            # The link may have been replaced while this waited.
            await node.holder(message.token)
            table = room.table
            entries = await _entries_for_joining(room, seat, after)
            after += len(entries)
            if node.rooms.get(encounter) is not room:
                raise Unavailable("the encounter left memory during a join")
            if behind := table.seq - after if entries else 0:
                table = await room.archive.state_at(after)
                view, prompts = project.view(room.archive.rules, table, seat), _NO_PROMPTS
            else:
                arrived = seat not in room.broadcaster.seats
                audience = room.broadcaster.admit(table, seat, peer)
                view, prompts = audience.view, Raw(audience.prompts)
                session.joined, session.seat, session.token = room, seat, message.token
                peer.link = token_hash(message.token)
            if shown is None:
                peer.send(State(table.seq, table.head, view, prompts, Raw(encode(entries)), behind, diverged))
            else:
                peer.send(Update(table.seq, table.head, diff(shown, view), prompts, Raw(encode(entries)), behind))
        if not behind:
            peer.wants_presence = message.presence
            if arrived:
                node.presence_changed(room)
            elif message.presence:
                peer.send(Presence(node.online(room)))
            break
        shown = view
        await peer.drain()
    return None


async def _room_in_campaign(node: Node, latest: str, seat: str, wanted: str) -> Room:
    """A link moves on with its campaign, and still opens the encounters that it came through."""
    encounter = latest
    while True:
        room = await node.room(encounter)
        async with room.door:
            await room.refresh()
        if encounter == wanted:
            return room
        # The log says where the seat came from, but a loaded log could say anything: the store must agree.
        encounter = await node.store.setting(encounter, PREVIOUS) or ""
        if not encounter or seat not in room.table.house.carried:
            raise Refusal("bad_token", "This link does not open that encounter.")


async def _resume_point(room: Room, message: messages.Join) -> tuple[int, bool]:
    """The commit after which entries start, and whether the client remembers a past that the log does not have."""
    after, fresh = message.after, max(room.table.seq - message.recent, 0)
    if after is None:
        return fresh, False
    if after > room.table.seq or (after and message.head and (await room.archive.record(after)).hash != message.head):
        return fresh, True
    return after, False


def _lobby(session: Session, room: Room) -> Lobby:
    projection = room.projection(INVITATION)
    return Lobby(room.archive.encounter, projection.name, projection.characters(session.node.online(room)))


async def pick(session: Session, message: messages.Pick) -> results.Token:
    encounter, holder = await session.node.holder(message.token)
    if holder != INVITATION:
        raise Refusal("bad_token", "That is not the invitation's link.")
    session.known = True
    room = await session.node.room(encounter)
    token = Request.under_shared(message.token, message).token(message.seat)
    was_answered_before = await session.node.store.holder(token_hash(token)) is not None
    if was_answered_before:
        return results.Token(token)
    if message.seat in await session.node.online_now(room):
        raise Refusal("seat_taken", "Someone is playing that character.")
    return results.Token((await room.submit(CommandEnvelope(REFEREE, TakeSeat(message.seat)), token=token)).token)
