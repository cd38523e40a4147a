"""The rooms in one node's memory: loaded when wanted, kept up with the store, and unloaded when idle."""

import asyncio
import logging
from collections.abc import Sequence
from time import monotonic

from websockets.frames import CloseCode

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.commit import LogError, Record
from tiltyard.server.clock import now_ms
from tiltyard.server.node.supervisor import Supervisor
from tiltyard.server.rooms import presence
from tiltyard.server.rooms.room import HeadLost, Room, Services
from tiltyard.server.stores.base import Full, Store
from tiltyard.server.stores.records import is_record
from tiltyard.server.transport.peer import Peer

log = logging.getLogger("tiltyard")

SWEEP = 0.5
"""Seconds between looks for deadlines that have come and for rooms that are idle."""
RENEW_TOGETHER = 25

DELETED = "The host has deleted this encounter. Unless that was for good, it can be brought back for 7 days."


class Directory:
    def __init__(self, store: Store, supervisor: Supervisor, services: Services, *, unload_after: float) -> None:
        self._store, self._supervisor, self._services = store, supervisor, services
        self._unload_after = unload_after
        self.in_memory: dict[str, Room] = {}
        self.presence = presence.PresenceTracker(store, self.in_memory)
        self._loading: dict[str, asyncio.Task[Room]] = {}
        self._awaiting_refresh: set[str] = set()
        self._playing_due: set[str] = set()

    def start(self) -> None:
        self._supervisor.spawn(self._store.watch(self._on_change, self._on_presence, self._on_commits))
        self._supervisor.spawn(self._sweep())
        self._supervisor.spawn(self._renew())

    async def open(self, encounter: str) -> Room:
        """From memory, or else from the store. Those who ask at the same time share one load."""
        if encounter not in self._loading:
            if room := self.in_memory.get(encounter):
                room.last_used = monotonic()
                return room
            self._loading[encounter] = self._supervisor.spawn(self._load(encounter))
        return await asyncio.shield(self._loading[encounter])

    def close(self, encounter: str, code: str, message: str) -> None:
        """Unloads the room, and turns its clients away."""
        for peer in self._unload(encounter):
            peer.turn_away(code, message)

    async def _load(self, encounter: str) -> Room:
        try:
            listing = await self._store.listing(encounter)
            if listing is None or is_record(encounter):
                raise Refusal("unknown_encounter", f"There is no encounter {encounter!r} here.")
            room = self.in_memory[encounter] = await Room.load(self._store, listing, self._services)
            # The store reports changes from here on. `play_due` finds those that came during the load.
            self._store.follow(encounter, True)
            await asyncio.shield(self.presence.exchange(encounter))
            try:
                await room.play_due()
            except Full as error:
                # It can still be read and exported. The sweep plays what is due once the store has space.
                self._supervisor.store_failed(error)
            return room
        except LogError as error:
            if not await self._store.listing(encounter):
                raise Refusal("deleted", DELETED) from None
            self._supervisor.found_damage(encounter, error)
            raise
        finally:
            del self._loading[encounter]

    def _unload(self, encounter: str) -> list[Peer]:
        """Returns the clients who were still in the room."""
        room = self.in_memory.pop(encounter, None)
        self._store.follow(encounter, False)
        self.presence.forget(encounter)
        return room.broadcaster.peers() if room else []

    # What other nodes have done

    def _on_presence(self, encounter: str) -> None:
        if encounter in self.in_memory:
            self.presence.exchange(encounter)

    def _on_change(self, encounter: str) -> None:
        """An empty id stands for every encounter."""
        for each in [encounter] if encounter else list(self.in_memory):
            if each in self.in_memory and each not in self._awaiting_refresh:
                self._awaiting_refresh.add(each)
                self._supervisor.spawn_guarded(each, self._refresh, each)

    def _on_commits(self, encounter: str, records: Sequence[Record]) -> None:
        self._supervisor.spawn_guarded(encounter, self._refresh, encounter, records)

    async def _refresh(self, encounter: str, relayed: Sequence[Record] = ()) -> None:
        if not relayed:
            self._awaiting_refresh.discard(encounter)
        if room := self.in_memory.get(encounter):
            try:
                await room.refresh(relayed)
            except HeadLost:
                await self._abandon(room)

    async def _abandon(self, room: Room) -> None:
        """For a room whose last commit is no longer in the store."""
        stored = await self._store.listing(room.encounter)
        if self.in_memory.get(room.encounter) is not room:
            return
        if stored is None:
            self.close(room.encounter, "deleted", DELETED)
            return
        log.error("the store has lost accepted commits", extra={"encounter": room.encounter, "had": room.seq})
        # Each client joins again with its last receipt, and is told that the past has changed.
        for peer in self._unload(room.encounter):
            peer.close(CloseCode.SERVICE_RESTART, "the store has gone back: join again")

    # Regular work

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(SWEEP)
            for encounter, room in list(self.in_memory.items()):
                if encounter not in self._loading:
                    self._sweep_room(room)

    def _sweep_room(self, room: Room) -> None:
        encounter = room.encounter
        if not room.reader_queue.locked():
            room.join_entries = {}
        if room.is_due(now_ms()) and not (encounter in self._playing_due or self._supervisor.failed_lately(encounter)):
            self._playing_due.add(encounter)
            self._supervisor.spawn_guarded(encounter, self._play_due, room)
        elif room.lock.locked() or room.reader_queue.locked():
            return
        elif not room.broadcaster.seats and room.last_used < monotonic() - self._unload_after:
            self._unload(encounter)
        elif room.stale:
            self._on_change(encounter)

    async def _play_due(self, room: Room) -> None:
        try:
            await room.play_due()
        except HeadLost:
            await self._abandon(room)
        finally:
            self._playing_due.remove(room.encounter)

    async def _renew(self) -> None:
        """Keeps this node's presence from lapsing, and makes up for any change that the store failed to report."""
        while True:
            await asyncio.sleep(presence.LEASE / 3)
            rooms = [room for room in self.in_memory.values() if self.presence.anyone_at(room)]
            for start in range(0, len(rooms), RENEW_TOGETHER):
                some = rooms[start : start + RENEW_TOGETHER]
                await asyncio.gather(*(self._supervisor.guarded(one.encounter, self._renew_room, one) for one in some))

    async def _renew_room(self, room: Room) -> None:
        self.presence.exchange(room.encounter)
        await room.turn_away_dead_links()
        stored = await self._store.listing(room.encounter)
        if stored is None or stored.head != room.head:
            self._on_change(room.encounter)
