"""The clients of one encounter, and what each has been shown.

Views, changes and entries are worked out once for each audience that may see something different, not once a client.
"""

from collections.abc import Callable

from tiltyard.domain.engine.projection.caches import EntryCache
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.events.codec import encode
from tiltyard.server.protocol.changes import Change, diff
from tiltyard.server.protocol.replies import Presence, encoded_update
from tiltyard.server.transport.peer import Peer
from tiltyard.server.transport.sockets import framed

_NO_CHANGES = b"[]"


class Audience:
    """The clients of one seat, and the parts of the last view and prompts that they were sent."""

    __slots__ = ("peers", "projection", "prompts", "shared", "you")

    def __init__(self, projection: Projection) -> None:
        self.peers: list[Peer] = []
        self.projection = projection
        """It is replaced only when the views change, so that a chat line costs none."""
        self.shared = projection.shared_view()
        self.you = projection.own_view()
        self.prompts = projection.encoded_prompts()


class Broadcaster:
    __slots__ = ("seats",)

    def __init__(self) -> None:
        self.seats: dict[str, Audience] = {}

    def add(self, projection: Projection, peer: Peer) -> None:
        if projection.viewer not in self.seats:
            self.seats[projection.viewer] = Audience(projection)
        self.seats[projection.viewer].peers.append(peer)

    def remove(self, seat: str, peer: Peer) -> None:
        audience = self.seats.get(seat)
        if audience and peer in audience.peers:
            audience.peers.remove(peer)
            if not audience.peers:
                del self.seats[seat]

    def peers(self, seat: str | None = None) -> list[Peer]:
        return [peer for name, audience in self.seats.items() if seat in (None, name) for peer in audience.peers]

    def send_presence(self, online: list[str]) -> None:
        frame = framed(encode(Presence(online)))
        for peer in self.peers():
            if peer.wants_presence:
                peer.write(frame)

    def update_views(self, projection_for: Callable[[str], Projection]) -> dict[str, bytes]:
        """Brings each audience up to a new state, and returns by seat what changed in its view."""
        # Audiences that share a view hold the same object, so each pair of views is compared once.
        diffs: dict[tuple[int, int], tuple[list[Change], bytes]] = {}
        changes = {}
        for seat, audience in self.seats.items():
            projection = audience.projection = projection_for(seat)
            shared, you = projection.shared_view(), projection.own_view()
            pair = id(audience.shared), id(shared)
            if pair not in diffs:
                shared_changes = diff(audience.shared, shared)
                diffs[pair] = shared_changes, encode(shared_changes)
            shared_changes, changes[seat] = diffs[pair]
            if you != audience.you:
                changes[seat] = encode(shared_changes + diff(audience.you, you, ("you",)))
            audience.shared, audience.you, audience.prompts = shared, you, projection.encoded_prompts()
        return changes

    def send_update(
        self, seq: int, head: str, changes: dict[str, bytes], entries: EntryCache, sender: Peer | None, receipt: bytes
    ) -> None:
        """`changes` come from `update_views`. The sender's `receipt` goes out in the same write as its update."""
        frames: dict[tuple[bytes, bytes, bytes], bytes] = {}
        for seat, audience in self.seats.items():
            parts = changes.get(seat, _NO_CHANGES), audience.prompts, audience.projection.encoded_entries(entries)
            if (frame := frames.get(parts)) is None:
                frame = frames[parts] = framed(encoded_update(seq, head, *parts))
            for peer in audience.peers:
                peer.write(frame + receipt if peer is sender else frame)
