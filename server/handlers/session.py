"""What the server knows of one connection."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from tiltyard.domain.campaign.party import Party
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.events.base import GM
from tiltyard.server.archive.campaign import party_now
from tiltyard.server.limits import TIME_SHARE, TokenBucket
from tiltyard.server.node.campaigns.access import Access, access_of, listings_for
from tiltyard.server.node.campaigns.settling import present_room
from tiltyard.server.node.node import Node
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores.base import Listing
from tiltyard.server.stores.campaigns import Campaign
from tiltyard.server.tokens import token_hash
from tiltyard.server.transport.peer import Peer
from tiltyard.server.transport.transfer import Transfer


class TooFast(Refusal):
    def __init__(self, wait: float, rate: float) -> None:
        super().__init__("rate_limited", f"Slow down: the limit is {rate:g} a second.")
        self.wait = wait


class Download(NamedTuple):
    """A file that is being sent in parts."""

    next_part: int
    pieces: AsyncIterator[bytes]


class Session:
    __slots__ = (
        "authenticated",
        "download",
        "joined",
        "node",
        "peer",
        "rate_limit",
        "seat",
        "time_share",
        "token",
        "transfer",
        "upload",
    )

    def __init__(self, node: Node, peer: Peer) -> None:
        self.node, self.peer = node, peer
        self.joined: Room | None = None
        self.seat = ""
        self.token = ""
        """The token that it joined with."""
        self.authenticated = False
        """It has shown a token or the host key."""
        self.rate_limit = TokenBucket(node.limits.rate)
        """On all messages but commands, which have their seat's limit."""
        self.time_share = TokenBucket(TIME_SHARE if node.limits.rate else 0)
        """On the seconds that its messages take to answer."""
        self.upload = bytearray()
        """The parts of a log that it has sent so far."""
        self.download: Download | None = None
        self.transfer: Transfer | None = None
        """A campaign's file, between two of its parts."""

    @property
    def room(self) -> Room:
        if self.joined is None:
            raise Refusal("not_joined", "Send a join with your token first.")
        return self.joined

    @property
    def is_gm(self) -> bool:
        return self.joined is not None and self.seat == GM

    @property
    def gm_room(self) -> Room:
        if not self.is_gm:
            raise Refusal("gm_only", "Only the GM can do that.")
        return self.room

    @property
    def projection(self) -> Projection:
        """The encounter as its seat sees it now."""
        return self.room.projection(self.seat)

    async def access(self) -> Access:
        """What its link opens now."""
        return await access_of(self.node, self.token)

    async def campaign(self) -> Campaign:
        access = await self.access()
        if access.only:
            raise Refusal("one_fight", "This link opens one encounter, and not its campaign.")
        return access.campaign

    async def encounters(self) -> list[Listing]:
        """Those that its link opens, oldest first."""
        return await listings_for(self.node, await self.access())

    async def party(self) -> Party:
        """The campaign's party as it stands, for the GM."""
        campaign = await self.campaign()
        present = await present_room(self.node, campaign)
        return await party_now(campaign.record.party, present.projection(self.seat), present.log)

    async def require_link(self) -> None:
        """Its link may have been replaced since it joined."""
        await self.room.turn_away_dead_links()
        if self.peer.dismissed:
            raise Refusal("bad_token", "This connection's link no longer works.")

    def spend(self, bucket: TokenBucket) -> None:
        if wait := bucket.take():
            raise TooFast(wait, self.node.limits.rate)

    def enter(self, room: Room, access: Access, token: str) -> None:
        room.add_client(access.viewer, self.peer)
        self.joined, self.seat, self.token = room, access.viewer, token
        self.peer.link, self.peer.token_hash = access.link, token_hash(token)

    def leave(self) -> None:
        if room := self.joined:
            room.remove_client(self.seat, self.peer)
            self.joined = None
            if self.seat not in room.broadcaster.seats:
                self.node.rooms.presence.on_change(room)
