"""Tells a campaign's latest encounter what has happened in an earlier one since the party left it."""

from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.base import GM, REFEREE
from tiltyard.server.node.campaign import latest_room_of_link
from tiltyard.server.node.node import Node
from tiltyard.server.rooms.room import Room


async def tell_latest_encounter(node: Node, earlier: Room) -> None:
    """The news is the whole of it each time, so telling it twice, or failing to once, does no lasting harm."""
    latest = await latest_room_of_link(node, earlier, GM)
    if latest is earlier:
        return
    async with earlier.creation_lock:
        try:
            news = await earlier.log.news_for_later(earlier.projection(GM))
            await latest.submit(CommandEnvelope(REFEREE, news))
        except Refusal as refusal:
            if refusal.code != "no_change":
                raise
