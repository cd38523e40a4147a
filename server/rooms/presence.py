"""Which seats have a client, at this node or any other. It is never logged, and a crashed node's share lapses."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from tiltyard.events.commit import LogError
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores.base import Store, Unavailable

LEASE = 30.0


class Presence:
    def __init__(self, store: Store, rooms: Mapping[str, Room]) -> None:
        self._store, self._rooms = store, rooms
        self._elsewhere: dict[str, set[str]] = {}
        self._outdated: set[str] = set()
        self._trading: dict[str, asyncio.Task[None]] = {}

    def online(self, room: Room) -> list[str]:
        return sorted({*room.broadcaster.seats, *self._elsewhere.get(room.archive.encounter, ())})

    def anyone_at(self, room: Room) -> bool:
        return bool(room.broadcaster.seats) or room.archive.encounter in self._elsewhere

    def trade(self, encounter: str) -> asyncio.Task[None]:
        """Tells the other nodes who is here, and learns who is there. Trades run in turn, so the last holds."""
        self._outdated.add(encounter)
        if encounter not in self._trading:
            self._trading[encounter] = asyncio.create_task(self._trade(encounter))
        return self._trading[encounter]

    def forget(self, encounter: str) -> None:
        self._elsewhere.pop(encounter, None)

    async def settle(self) -> None:
        await asyncio.gather(*self._trading.values(), return_exceptions=True)

    async def _trade(self, encounter: str) -> None:
        try:
            while encounter in self._outdated:
                self._outdated.remove(encounter)
                room = self._rooms.get(encounter)
                # The next renewal makes up for one that fails.
                with suppress(Unavailable, LogError):
                    self._learn(
                        encounter,
                        await self._store.company(encounter, [*room.broadcaster.seats] if room else [], LEASE),
                    )
        finally:
            del self._trading[encounter]

    def _learn(self, encounter: str, elsewhere: set[str]) -> None:
        if room := self._rooms.get(encounter):
            before = self.online(room)
            self.forget(encounter)
            if elsewhere:
                self._elsewhere[encounter] = elsewhere
            if (online := self.online(room)) != before:
                room.broadcaster.announce(online)
