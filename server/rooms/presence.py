"""Which seats have a client, at this node or any other. It is never logged, and a crashed node's share lapses."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic

from tiltyard.events.commit import LogError
from tiltyard.server.protocol.replies import Presence
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores.base import Store, Unavailable
from tiltyard.server.transport.peer import Peer

LEASE = 30.0
"""Seconds for which the store believes what a node said of its seats."""


class PresenceTracker:
    def __init__(self, store: Store, rooms: Mapping[str, Room]) -> None:
        self._store, self._rooms = store, rooms
        self._elsewhere: dict[str, set[str]] = {}
        self._outdated: set[str] = set()
        self._exchanging: dict[str, asyncio.Task[None]] = {}

    def online(self, room: Room) -> list[str]:
        return sorted({*room.broadcaster.seats, *self._elsewhere.get(room.encounter, ())})

    async def online_now(self, room: Room) -> list[str]:
        """`online`, once the other nodes have been asked afresh."""
        await asyncio.shield(self.exchange(room.encounter))
        return self.online(room)

    def on_arrival(self, room: Room, peer: Peer, *, is_first_of_seat: bool) -> None:
        if is_first_of_seat:
            self.on_change(room)
        elif peer.wants_presence:
            peer.send(Presence(self.online(room)))

    def on_change(self, room: Room) -> None:
        """A seat has got its first client at this node, or lost its last."""
        room.last_used = monotonic()
        room.broadcaster.send_presence(self.online(room))
        self.exchange(room.encounter)

    def anyone_at(self, room: Room) -> bool:
        return bool(room.broadcaster.seats) or room.encounter in self._elsewhere

    def exchange(self, encounter: str) -> asyncio.Task[None]:
        """Tells the other nodes who is here, and learns who is there. Exchanges run in turn, so the last holds."""
        self._outdated.add(encounter)
        if encounter not in self._exchanging:
            self._exchanging[encounter] = asyncio.create_task(self._exchange(encounter))
        return self._exchanging[encounter]

    def forget(self, encounter: str) -> None:
        self._elsewhere.pop(encounter, None)

    async def finish(self) -> None:
        await asyncio.gather(*self._exchanging.values(), return_exceptions=True)

    async def _exchange(self, encounter: str) -> None:
        try:
            while encounter in self._outdated:
                self._outdated.remove(encounter)
                room = self._rooms.get(encounter)
                here = [*room.broadcaster.seats] if room else []
                # The next renewal makes up for one that fails.
                with suppress(Unavailable, LogError):
                    self._learn(encounter, await self._store.exchange_presence(encounter, here, LEASE))
        finally:
            del self._exchanging[encounter]

    def _learn(self, encounter: str, elsewhere: set[str]) -> None:
        if room := self._rooms.get(encounter):
            before = self.online(room)
            self.forget(encounter)
            if elsewhere:
                self._elsewhere[encounter] = elsewhere
            if (online := self.online(room)) != before:
                room.broadcaster.send_presence(online)
