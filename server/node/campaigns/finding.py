"""Finds an encounter's campaign. One that the first release stored as a chain gets its record on the way."""

from contextlib import suppress

from tiltyard.events.base import GM
from tiltyard.events.commit import LogError
from tiltyard.server.archive.campaign import brought_up_to_date
from tiltyard.server.node.node import Node
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores import campaigns
from tiltyard.server.stores.base import Conflict, Unavailable
from tiltyard.server.stores.campaigns import Campaign, CampaignRecord, Member
from tiltyard.server.stores.chains import chain_of


async def campaign_of(node: Node, room: Room) -> Campaign:
    campaign, place = await campaigns.find(node.store, room.encounter), room.place
    if campaign.is_stored or not (place.previous or place.next):
        return campaign
    migrated = await _from_chain(node, await chain_of(node.store, room.encounter))
    try:
        return await campaigns.save(node.store, migrated, await campaigns.links_of(node.store, migrated))
    except Conflict:
        return await campaigns.find(node.store, room.encounter)
    except Unavailable:
        # A store that is full or read-only can still be read, a little more slowly.
        return migrated


async def _from_chain(node: Node, chain: list[str]) -> Campaign:
    """The record that the campaign would have had all along. So whoever sat an encounter out is in it."""
    store = node.store
    campaign = Campaign(chain[0], CampaignRecord(tuple(map(Member, chain))))
    for listing in await campaigns.live_among(store, campaign, chain):
        with suppress(LogError):
            room = await Room.load(store, listing, node)
            # A seat whose link did not come with it had a new one, which did not open the earlier encounters.
            new_seats = set(room.projection(GM).seats_to_carry()) - set(room.place.carried)
            joined_in = {seat: first for seat, first in campaign.record.joined_in.items() if seat not in new_seats}
            campaign = campaign.with_record(joined_in=joined_in)
            campaign = await brought_up_to_date(campaign, room.projection(GM), room.log, mark=node.salt())
            if campaign.record.seats.keys() <= room.projection(GM).seats_to_carry().keys():
                # Nobody sits out, so this log needs no word of it.
                campaign = campaign.with_record(seats_mark=room.place.seats_mark)
    held = [pair for each in chain for pair in (await campaigns.links_held_by(store, campaign, each)).items()]
    working = dict(held)
    return campaign.with_record(superseded={link: working[seat] for seat, link in held if link != working[seat]})
