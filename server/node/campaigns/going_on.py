"""Takes the party on to its next encounter.

The new log is stored first, where nobody can reach it. One write to the record then decides that the party has gone
on, so it happens once, whoever asks and whichever node dies.
"""

from collections.abc import Mapping

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.base import GM
from tiltyard.server.archive.campaign import store_next
from tiltyard.server.archive.chronicle import index_ahead
from tiltyard.server.archive.requests import Request
from tiltyard.server.archive.writing import finish_log
from tiltyard.server.node.campaigns.finding import campaign_of
from tiltyard.server.node.campaigns.links import turn_away_dead_links
from tiltyard.server.node.campaigns.settling import present_room, tell_place, tell_present_of
from tiltyard.server.node.node import Node
from tiltyard.server.protocol.messages import Next
from tiltyard.server.protocol.replies import Created
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores import campaigns
from tiltyard.server.stores.base import Conflict, Unavailable
from tiltyard.server.stores.campaigns import Campaign
from tiltyard.server.tokens import token_hash

ATTEMPTS = 10


async def go_on(node: Node, room: Room, request: Request, message: Next) -> Created:
    for _ in range(ATTEMPTS):
        campaign = await campaign_of(node, room)
        present = await present_room(node, campaign)
        if request.encounter in campaign.encounters:
            return _reply(request, await campaigns.links_of(node.store, campaign))
        if present.encounter != room.encounter:
            await node.store.purge(request.encounter)
            raise Refusal("carried_on", "The party has gone on from this encounter already. Start from the latest one.")
        try:
            # Nobody plays here between the reading of the party and the commit that says it has left.
            async with room.lock:
                campaign = await _leave(node, campaign, room, request, message)
        except Conflict:
            continue
        await tell_present_of(node, room)
        await turn_away_dead_links(node, campaign)
        node.supervisor.spawn_guarded("", index_ahead, node.store, room.encounter)
        return _reply(request, await campaigns.links_of(node.store, campaign))
    raise Unavailable("the campaign keeps changing")


async def _leave(node: Node, campaign: Campaign, room: Room, request: Request, message: Next) -> Campaign:
    store = node.store
    await room.catch_up()
    if (await campaigns.find(store, room.encounter)).version != campaign.version:
        raise Conflict
    links = await campaigns.links_of(store, campaign)
    if (await campaigns.links_held_by(store, campaign, room.encounter)).keys() & message.retire:
        # The record can end only the links that it holds.
        campaign = await campaigns.save(store, campaign, links)
    campaign = await store_next(store, campaign, request, message, node.salt, gm=room.projection(GM), log=room.log)
    # A retired character's id may have gone to a newcomer, who gets a link of their own.
    newcomers = [seat for seat in campaign.record.seats if seat not in links or seat in message.retire]
    links |= {seat: token_hash(request.token(seat)) for seat in newcomers}
    retired = [seat for seat in message.retire if seat not in newcomers]
    campaign = await campaigns.save(store, campaign, links, unlinked=retired)
    await finish_log(store, request.encounter)
    await tell_place(node, campaign, room)
    return campaign


def _reply(request: Request, links: Mapping[str, str]) -> Created:
    """With the links that this request made, as far as they still work."""
    return request.reply([seat for seat, link in links.items() if link == token_hash(request.token(seat))])
