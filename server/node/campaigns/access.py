"""What a link opens."""

from msgspec import Struct

from tiltyard.domain.engine.core.play import INVITATION, ONE_FIGHT, RESERVED
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.base import SPECTATOR
from tiltyard.server.node.campaigns.finding import campaign_of
from tiltyard.server.node.campaigns.settling import present_room, settle
from tiltyard.server.node.directory import DELETED
from tiltyard.server.node.node import Node
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores import campaigns, records
from tiltyard.server.stores.base import Listing
from tiltyard.server.stores.campaigns import Campaign
from tiltyard.server.tokens import token_hash


class Access(Struct, frozen=True):
    campaign: Campaign
    link: str
    """The seat that the link is stored for."""
    only: str = ""
    """The one encounter that it opens, if it is not a link to the campaign."""

    @property
    def seat(self) -> str:
        return SPECTATOR if self.link == ONE_FIGHT else self.link

    @property
    def viewer(self) -> str:
        """Whose view it gets at the table. An invitation only watches."""
        return SPECTATOR if self.link == INVITATION else self.seat

    def opens(self, present: str) -> list[str]:
        """Oldest first, with the deleted ones. A player's link starts where their character joined."""
        encounters = self.campaign.encounters
        if self.only or self.link in RESERVED:
            return [self.only] if self.only else encounters
        joined_in = self.campaign.record.joined_in.get(self.link, present)
        return encounters[min(encounters.index(joined_in), encounters.index(present)) :]


async def access_of(node: Node, token: str) -> Access:
    """Raises `Refusal` for a link that does not work."""
    store = node.store
    holder, link = await node.holder(token)
    if records.is_record(holder):
        if campaign := await campaigns.read(store, holder):
            return Access(campaign, link)
        raise Refusal("deleted", DELETED)
    campaign = await campaign_of(node, await node.rooms.open(holder))
    is_campaigns = (await campaigns.links_of(store, campaign)).get(link) == token_hash(token)
    return Access(campaign, link, "" if is_campaigns else holder)


async def room_for(node: Node, access: Access, wanted: str = "") -> Room:
    """The present encounter, or the wanted one. Raises `Refusal` if the link does not open that."""
    campaign = access.campaign
    room = await (node.rooms.open(access.only) if access.only else present_room(node, campaign))
    if wanted and wanted != room.encounter:
        if wanted not in access.opens(room.encounter):
            raise Refusal("bad_token", "This link does not open that encounter.")
        if not await campaigns.first_live(node.store, campaign, [wanted]):
            raise Refusal("deleted", DELETED)
        room = await node.rooms.open(wanted)
        await settle(node, campaign, room)
    async with room.reader_queue:
        await room.refresh()
    return room


async def listings_for(node: Node, access: Access) -> list[Listing]:
    """The encounters that the link opens, oldest first."""
    present = await campaigns.present_of(node.store, access.campaign)
    opened = access.opens(present) if present else []
    return await campaigns.live_among(node.store, access.campaign, opened)
