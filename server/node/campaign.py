"""Follows a seat's link along its campaign. The link moves on with the party, and still opens what it came through.

A log names its neighbours, but a loaded log could name any encounter. So the store must agree with each step.
"""

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.server.node.node import Node
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores.base import PREVIOUS


async def latest_room_of_link(node: Node, room: Room, seat: str) -> Room:
    """The encounter that the seat's link has moved on to. Only there can it be replaced."""
    while (following := room.next_encounter) and await node.store.listing(following):
        if await node.store.setting(following, PREVIOUS) != room.encounter:
            break
        later = await node.rooms.open(following)
        if not later.was_carried_in(seat):
            break
        room = later
    return room


async def earlier_room_of_link(node: Node, latest: str, seat: str, wanted: str) -> Room:
    """Goes back from the link's latest encounter to the wanted one. Raises `Refusal` if it never came through there."""
    encounter = latest
    while True:
        room = await node.rooms.open(encounter)
        async with room.reader_queue:
            await room.refresh()
        if encounter == wanted:
            return room
        encounter = await node.store.setting(encounter, PREVIOUS) or ""
        if not encounter or not room.was_carried_in(seat):
            raise Refusal("bad_token", "This link does not open that encounter.")
