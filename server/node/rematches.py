"""Begins the rematch of an ended encounter, and gives each of its seats a link there."""

from contextlib import suppress

from tiltyard.domain.engine.core.commands import BeginRematch, Leave, Reissue, Resume, TakeSeat
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.base import GM, REFEREE, SPECTATOR
from tiltyard.server.archive.rematches import RematchRequest, token_in
from tiltyard.server.node.campaigns.links import relink
from tiltyard.server.node.node import Node
from tiltyard.server.protocol.messages import Rematch
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores import kept_links
from tiltyard.server.stores.campaigns import holder_of
from tiltyard.server.tokens import token_hash


async def begin_or_follow(node: Node, room: Room, seat: str, token: str, message: Rematch) -> str:
    """The seat's token in the rematch. It is the same however often, and from whichever device, the seat asks."""
    async with room.creation_lock:
        await room.refresh()
        if rematch := await room.rematches.standing():
            await _return_if_left(node, room, seat, rematch)
        else:
            rematch = await _begin(node, room, seat, token, message)
    return await _follow(node, rematch, seat, token_in(rematch, token))


async def leave_all(node: Node, room: Room) -> None:
    """The party has gone on, so the pages in this encounter's rematch, and in any of that, are sent after it."""
    seen = {room.encounter}
    while (rematch := await room.rematches.standing()) and rematch not in seen:
        seen.add(rematch)
        room = await node.rooms.open(rematch)
        with suppress(Refusal):
            await room.submit(CommandEnvelope(GM, Leave()))


async def _return_if_left(node: Node, room: Room, seat: str, rematch: str) -> None:
    """Whoever may begin a rematch takes the group back into one that it has left."""
    there = await node.rooms.open(rematch)
    await there.refresh()
    if there.projection(SPECTATOR).shared_view().paused != "left":
        return
    if not _leads(room, seat):
        raise Refusal("gm_only", "The group has left the rematch. Only the GM can take it back there.")
    # Another of the GM's devices may have done either.
    with suppress(Refusal):
        await there.submit(CommandEnvelope(GM, Resume()))
        await room.submit(CommandEnvelope(REFEREE, BeginRematch(rematch, instead_of=rematch)))


def _leads(room: Room, seat: str) -> bool:
    seats = room.projection(seat).shared_view().seats
    return seat in seats and (seat == GM or seats[GM].bot)


async def _begin(node: Node, room: Room, seat: str, token: str, message: Rematch) -> str:
    view = room.projection(seat).shared_view()
    if not _leads(room, seat):
        raise Refusal("gm_only", "Only the GM can begin a rematch.")
    if not view.ending:
        raise Refusal("not_ended", "There can be a rematch once the encounter has ended.")
    handed_out = await kept_links.recall(node.store, room.encounter, "gm", token) if seat == GM else {}
    watchers = {SPECTATOR: handed_out[SPECTATOR]} if SPECTATOR in handed_out else {}
    request = RematchRequest(token, message, {seat: token, **watchers})
    await room.rematches.create(request, seat, node.salt)
    try:
        await room.submit(CommandEnvelope(REFEREE, BeginRematch(request.encounter, instead_of=view.rematch)))
    except Refusal:
        # Meanwhile the ending was taken back, or another node began one.
        standing = await room.rematches.standing()
        if standing != request.encounter:
            await node.store.purge(request.encounter)
        if not standing:
            raise
        return standing
    return request.encounter


async def _follow(node: Node, rematch: str, seat: str, token: str) -> str:
    """The store notes each seat's link as it is handed out, so that one which is replaced there never works again."""
    link, setting = token_hash(token), f"followed:{seat}"
    handed_out = await node.store.setting(rematch, setting)
    if not await holder_of(node.store, link):
        if handed_out == link:
            raise Refusal("link_withdrawn", "This seat's link to the rematch has been replaced. Ask for the new one.")
        await _take_seat(node, rematch, seat, token)
    if handed_out != link:
        await node.store.swap_setting(rematch, setting, handed_out, link)
    return token


async def _take_seat(node: Node, rematch: str, seat: str, token: str) -> None:
    if seat == SPECTATOR:
        raise Refusal("spectator", "This link does not lead to the rematch. Ask its GM for a spectator's link.")
    taking = CommandEnvelope(GM, Reissue(GM)) if seat == GM else CommandEnvelope(REFEREE, TakeSeat(seat, follows=True))
    try:
        await relink(node, await node.rooms.open(rematch), taking, token=token)
    except Refusal:
        # Two devices of one seat follow at the same moment.
        if not await holder_of(node.store, token_hash(token)):
            raise
