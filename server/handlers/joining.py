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
from tiltyard.domain.engine.projection.shown import View
from tiltyard.events.base import REFEREE
from tiltyard.events.codec import encode
from tiltyard.server.archive.requests import Request
from tiltyard.server.handlers.session import Session
from tiltyard.server.node.campaigns.access import Access, access_of, room_for
from tiltyard.server.node.campaigns.links import relink
from tiltyard.server.protocol import messages, results
from tiltyard.server.protocol.changes import diff
from tiltyard.server.protocol.replies import Lobby, State, Update
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores.base import Unavailable
from tiltyard.server.tokens import token_hash

_NO_PROMPTS = Raw(b"[]")


async def join(session: Session, message: messages.Join) -> Lobby | None:
    node = session.node
    access = await access_of(node, message.token)
    session.authenticated = True
    session.leave()
    room = await room_for(node, access, message.encounter)
    if access.seat == INVITATION and not message.watch:
        projection = room.projection(INVITATION)
        characters = projection.characters(node.rooms.presence.online(room))
        return Lobby(room.encounter, projection.name, characters, access.opens(room.encounter), message.id)
    await _catch_up_and_enter(session, room, access, message)
    return None


async def _catch_up_and_enter(session: Session, room: Room, access: Access, message: messages.Join) -> None:
    """Sends the entries that the client lacks, a frame at a time. The last frame goes out as it enters the room."""
    node, peer, seat = session.node, session.peer, access.viewer
    after, diverged = await _resume_point(room, message)
    campaign = "" if access.only else access.campaign.key
    last_view: View[Any] | None = None
    while peer.open:
        room = await node.rooms.open(room.encounter)
        async with _turn_to_join(room, seat, after):
            # The link may have been replaced while this waited.
            await node.holder(message.token)
            entries = await _entries_after(room, seat, after)
            after += len(entries)
            if node.rooms.in_memory.get(room.encounter) is not room:
                raise Unavailable("the encounter left memory during a join")
            behind = room.seq - after if entries else 0
            is_first_of_seat = seat not in room.broadcaster.seats
            if behind:
                now, prompts = await room.log.projection_at(after, seat), _NO_PROMPTS
            else:
                session.enter(room, access, message.token)
                now = session.projection
                prompts = Raw(now.encoded_prompts())
            view, page = now.view(), Raw(encode(entries))
            if last_view is None:
                peer.send(State(now.seq, now.head, view, prompts, page, behind, diverged, campaign))
            else:
                peer.send(Update(now.seq, now.head, diff(last_view, view), prompts, page, behind))
        if not behind:
            peer.wants_presence = message.presence
            node.rooms.presence.on_arrival(room, peer, is_first_of_seat=is_first_of_seat)
            return
        last_view = view
        await peer.drain()


async def _resume_point(room: Room, message: messages.Join) -> tuple[int, bool]:
    """The commit after which entries start, and whether the client remembers a past that the log does not have."""
    after, before_recent = message.after, max(room.seq - message.recent, 0)
    if after is None:
        return before_recent, False
    if after > room.seq or (after and message.head and await room.log.hash_of(after) != message.head):
        return before_recent, True
    return after, False


@asynccontextmanager
async def _turn_to_join(room: Room, seat: str, after: int) -> AsyncIterator[None]:
    """Holds the room still. The seat's entries are made before that, so that play need not wait for them."""
    async with room.reader_queue:
        # A free lock is taken with no pause, so without this a crowd of joins would never let a command in.
        await asyncio.sleep(0)
        await _entries_after(room, seat, after)
        async with room.lock:
            yield


async def _entries_after(room: Room, seat: str, after: int) -> list[Raw]:
    return await room.log.page_of_entries(
        room.projection(seat), after, room.seq, room.join_entries.setdefault(seat, {})
    )


async def pick(session: Session, message: messages.Pick) -> results.Token:
    node = session.node
    access = await access_of(node, message.token)
    if access.seat != INVITATION or access.only:
        raise Refusal("bad_token", "That is not the invitation's link.")
    session.authenticated = True
    room = await room_for(node, access)
    token = Request.with_shared_credential(message.token, message).token(message.seat)
    was_answered_before = await node.store.holder(token_hash(token)) is not None
    if was_answered_before:
        return results.Token(token)
    if message.seat in await node.rooms.presence.online_now(room):
        raise Refusal("seat_taken", "Someone is playing that character.")
    accepted = await relink(node, room, CommandEnvelope(REFEREE, TakeSeat(message.seat)), token=token)
    return results.Token(accepted.token)
