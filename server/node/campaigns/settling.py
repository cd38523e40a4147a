"""Brings a campaign's logs in line with its record.

It follows each change to the record, and runs again at each join. So a node may die at any point after that write.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from tiltyard.domain.engine.core.commands import CarrySeats, Command, LinkEncounters, SetNeighbours
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.base import GM, REFEREE
from tiltyard.events.commit import LogError
from tiltyard.server.archive.writing import finish_log
from tiltyard.server.node.campaigns.finding import campaign_of
from tiltyard.server.node.directory import DELETED
from tiltyard.server.node.node import Node
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores import campaigns
from tiltyard.server.stores.base import Unavailable
from tiltyard.server.stores.campaigns import Campaign

Submit = Callable[[CommandEnvelope], Awaitable[object]]


async def present_room(node: Node, campaign: Campaign) -> Room:
    """The encounter that the party is in, once it and the one before it know that."""
    store = node.store
    if campaign.is_stored:
        await finish_log(store, campaign.encounters[-1])
    present = await campaigns.present_of(store, campaign)
    if not present:
        raise Refusal("deleted", DELETED)
    room = await node.rooms.open(present)
    await settle(node, campaign, room)
    if previous := room.place.previous:
        # Trouble with an earlier encounter must not keep anyone from the present one.
        with suppress(LogError, Refusal):
            await settle(node, campaign, await node.rooms.open(previous))
    return room


async def settle(node: Node, campaign: Campaign, room: Room) -> None:
    """Tells one log what it lacks. A store that takes no writes leaves that for later."""
    if not campaign.is_stored or room.encounter not in campaign.encounters:
        return
    with suppress(Unavailable):
        async with room.lock:
            await room.catch_up()
            # Whoever changes the record holds the present room's lock, so this reading is no older than the log.
            campaign = await campaigns.find(node.store, room.encounter)
            was_left, had_seats = bool(room.place.next), room.place.seats_mark == campaign.record.seats_mark
            await tell_place(node, campaign, room)
        if room.place.next and not was_left:
            await tell_present_of(node, room)
        elif not room.place.next and not had_seats:
            await _repeat_news(node, campaign)


async def tell_place(node: Node, campaign: Campaign, room: Room) -> None:
    """The caller holds the room's lock."""
    record = campaign.record
    previous, following = await campaigns.neighbours_of(node.store, campaign, room.encounter)
    if following and not room.place.next:
        member = record.members[campaign.encounters.index(following)]
        left_at = member.left_origin_at if member.origin == room.encounter else 0
        # This comes first, so that a node which dies here leaves a ping too many and not one too few.
        await _move_pings(node, room, following)
        await _tell(room.submit_holding_lock, LinkEncounters(next=following, left_at=left_at))
    if not following and room.place.seats_mark != record.seats_mark:
        await _tell(room.submit_holding_lock, CarrySeats(record.seats, record.seats_mark))
    if (room.place.previous, room.place.next) != (previous, following):
        await _tell(room.submit_holding_lock, SetNeighbours(previous, following))


async def _move_pings(node: Node, left: Room, following: str) -> None:
    """The decisions of an encounter that is left unfinished wait no longer, and those of the one that follows may."""
    if left.projection(GM).status == "playing" and (stored := await node.store.metadata(left.encounter)):
        for unsent in stored.notifications:
            await node.store.drop_notification(unsent)
    with suppress(LogError):
        await (await node.rooms.open(following)).announce()


async def tell_present_of(node: Node, earlier: Room) -> None:
    """Tells the present encounter what has happened in an earlier one since the party left it.

    The news is the whole of it each time, so telling it twice, or failing to once, does no lasting harm.
    """
    present = await campaigns.present_of(node.store, await campaign_of(node, earlier))
    if earlier.place.next and present not in ("", earlier.encounter):
        async with earlier.creation_lock:
            news = await earlier.log.news_for_later(earlier.projection(GM))
            await _tell((await node.rooms.open(present)).submit, news)


async def _repeat_news(node: Node, campaign: Campaign) -> None:
    """An encounter that is the present one again has missed what was told to the one after it."""
    for listing in await campaigns.live_among(node.store, campaign, campaign.record.disputed):
        with suppress(LogError):
            await tell_present_of(node, await node.rooms.open(listing.encounter))


async def _tell(submit: Submit, command: Command) -> None:
    """Another node may have got there first."""
    try:
        await submit(CommandEnvelope(REFEREE, command))
    except Refusal as refusal:
        if refusal.code != "no_change":
            raise
