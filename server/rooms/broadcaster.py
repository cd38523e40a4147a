"""Everyone who is looking at one encounter, and what each has been shown.

Views, changes and entries are worked out once for each audience that may see something different, not once a client.
"""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.projection.caches import EntryCache, ViewCache, looks_the_same
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.projection.shown import View
from tiltyard.events.base import Event
from tiltyard.events.codec import encode
from tiltyard.events.commit import Commit
from tiltyard.server.protocol.changes import Change, diff
from tiltyard.server.protocol.replies import Presence, encoded_update
from tiltyard.server.transport.peer import Peer, framed

T = Table[Any]

_NOTHING = b"[]"


class Audience:
    """The clients of one seat."""

    __slots__ = ("peers", "prompts", "shared", "you")

    def __init__(self, projection: Projection) -> None:
        self.peers: list[Peer] = []
        self.shared, self.you, self.prompts = (
            projection.shared_view(),
            projection.own_view(),
            projection.encoded_prompts(),
        )

    @property
    def view(self) -> View[Any]:
        return replace(self.shared, you=self.you)


class Broadcaster:
    __slots__ = ("_rules", "_views", "seats")

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._views: ViewCache | None = None
        self.seats: dict[str, Audience] = {}

    def admit(self, table: T, seat: str, peer: Peer) -> Audience:
        if seat not in self.seats:
            self._views = self._views or ViewCache(self._rules, table)
            self.seats[seat] = Audience(Projection(self._rules, table, seat, self._views))
        self.seats[seat].peers.append(peer)
        return self.seats[seat]

    def remove(self, seat: str, peer: Peer) -> None:
        audience = self.seats.get(seat)
        if audience and peer in audience.peers:
            audience.peers.remove(peer)
            if not audience.peers:
                del self.seats[seat]
        if not self.seats:
            self._views = None

    def peers(self, seat: str | None = None) -> list[Peer]:
        return [peer for name, audience in self.seats.items() if seat in (None, name) for peer in audience.peers]

    def announce(self, online: list[str]) -> None:
        frame = framed(encode(Presence(online)))
        for peer in self.peers():
            if peer.wants_presence:
                peer.write(frame)

    def show(self, old: T, new: T, commits: Sequence[Commit[Event]], sender: Peer | None, receipt: bytes) -> None:
        """Sends everyone the update. The sender's `receipt` goes out in the same write."""
        if not self.seats:
            return
        changes = {} if looks_the_same(old, new) else self._move_on(new)
        entries = EntryCache(self._rules, new, commits)
        frames: dict[tuple[bytes, bytes, bytes], bytes] = {}
        for seat, audience in self.seats.items():
            parts = changes.get(seat, _NOTHING), audience.prompts, entries.encoded_entries(seat)
            if (frame := frames.get(parts)) is None:
                frame = frames[parts] = framed(encoded_update(new.seq, new.head, *parts))
            for peer in audience.peers:
                peer.write(frame + receipt if peer is sender else frame)

    def _move_on(self, table: T) -> dict[str, bytes]:
        """Brings each audience to this state, and returns by seat what changed in its view."""
        views = self._views = ViewCache(self._rules, table, self._views)
        common: dict[tuple[int, int], tuple[list[Change], bytes]] = {}
        changes = {}
        for seat, audience in self.seats.items():
            projection = Projection(self._rules, table, seat, views)
            shared, you = projection.shared_view(), projection.own_view()
            if (step := (id(audience.shared), id(shared))) not in common:
                found = diff(audience.shared, shared)
                common[step] = found, encode(found)
            found, changes[seat] = common[step]
            if you != audience.you:
                changes[seat] = encode(found + diff(audience.you, you, ("you",)))
            audience.shared, audience.you, audience.prompts = shared, you, projection.encoded_prompts()
        return changes
