"""Replaces a seat's link, in the whole campaign at once."""

from contextlib import suppress

from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.base import GM
from tiltyard.server.node.campaigns.finding import campaign_of
from tiltyard.server.node.campaigns.settling import present_room
from tiltyard.server.node.node import Node
from tiltyard.server.protocol.replies import Accepted
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores import campaigns
from tiltyard.server.stores.base import Conflict, Unavailable
from tiltyard.server.stores.campaigns import Campaign
from tiltyard.server.transport.peer import Peer


async def relink(
    node: Node, room: Room, envelope: CommandEnvelope, sender: Peer | None = None, *, token: str = ""
) -> Accepted:
    """Plays a command that changes a link in the present encounter, from whichever one it was sent."""
    campaign = await campaign_of(node, room)
    present = await present_room(node, campaign)
    try:
        accepted = await present.submit(envelope, sender, acknowledge=False, token=token)
    except Refusal as refusal:
        if refusal.code != "carried_on":
            raise
        raise Unavailable("the party went on meanwhile") from None
    # The new link works already. If it cannot move now, it does with the record's next change.
    with suppress(Unavailable):
        await _move_links_to_record(node, present)
        await turn_away_dead_links(node, campaign)
    return accepted


async def turn_away_dead_links(node: Node, campaign: Campaign) -> None:
    """From the encounters at this node. Any other node checks before it next sends or accepts anything."""
    for encounter in campaign.encounters:
        if room := node.rooms.in_memory.get(encounter):
            await room.turn_away_dead_links()


async def _move_links_to_record(node: Node, room: Room) -> None:
    store = node.store
    async with room.lock:
        while (campaign := await campaigns.find(store, room.encounter)).is_stored:
            with suppress(Conflict):
                if links := await campaigns.links_held_by(store, campaign, room.encounter):
                    seats = room.projection(GM).seats_to_carry()
                    relinked = {seat: seats[seat] for seat in links if seat in seats}
                    await campaigns.save(store, campaign.with_record(seats=campaign.record.seats | relinked), links)
                return
