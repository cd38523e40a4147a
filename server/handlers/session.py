"""What the server knows of one connection."""

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.base import GM
from tiltyard.server.limits import SHARE, Allowance
from tiltyard.server.node.node import Node
from tiltyard.server.rooms.room import Room
from tiltyard.server.transport.peer import Peer


class TooFast(Refusal):
    def __init__(self, wait: float, rate: float) -> None:
        super().__init__("rate_limited", f"Slow down: the limit is {rate:g} a second.")
        self.wait = wait


class Session:
    __slots__ = ("allowance", "joined", "known", "node", "peer", "seat", "time", "token", "upload")

    def __init__(self, node: Node, peer: Peer) -> None:
        self.node, self.peer = node, peer
        self.joined: Room | None = None
        self.seat = ""
        self.token = ""
        """The one that it joined with."""
        self.known = False
        """It has shown a token or the host key."""
        self.allowance = Allowance(node.limits.rate)
        self.time = Allowance(SHARE if node.limits.rate else 0)
        self.upload = bytearray()

    @property
    def room(self) -> Room:
        if self.joined is None:
            raise Refusal("not_joined", "Send a join with your token first.")
        return self.joined

    @property
    def is_gm(self) -> bool:
        return self.joined is not None and self.seat == GM

    async def require_link(self) -> None:
        """Its link may have been replaced since it joined."""
        await self.room.turn_away_dead_links(self.room.table)
        if self.peer.dismissed:
            raise Refusal("bad_token", "This connection's link no longer works.")

    def spend(self, allowance: Allowance) -> None:
        if wait := allowance.wait():
            raise TooFast(wait, self.node.limits.rate)

    def leave(self) -> None:
        if room := self.joined:
            room.broadcaster.remove(self.seat, self.peer)
            self.joined = None
            if self.seat not in room.broadcaster.seats:
                self.node.presence_changed(room)
