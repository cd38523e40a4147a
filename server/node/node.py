"""One server process's encounters: loaded when wanted, kept current, and let go when idle."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from random import Random
from time import monotonic
from typing import Any, TypeVarTuple

from websockets.frames import CloseCode

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.journal import rules_of
from tiltyard.events.commit import LogError, Record
from tiltyard.server.archive.reading import Archive
from tiltyard.server.clock import now_ms
from tiltyard.server.housekeeping.host_keys import HostKeys
from tiltyard.server.housekeeping.simulating import Simulator
from tiltyard.server.housekeeping.trash import Trash
from tiltyard.server.housekeeping.uptime import Uptime
from tiltyard.server.limits import Limits
from tiltyard.server.metrics import Metrics
from tiltyard.server.rooms import presence
from tiltyard.server.rooms.room import Lost, Room
from tiltyard.server.stores.base import Batch, Full, Store, Unavailable
from tiltyard.server.stores.chain import require_intact
from tiltyard.server.tasks import stop_all
from tiltyard.server.tokens import token_hash
from tiltyard.server.transport.peer import Peer

log = logging.getLogger("tiltyard")

SWEEP = 0.5
REPORT_EVERY = 10.0
"""Seconds before the same trouble is logged again."""
RENEW_TOGETHER = 25

_DELETED = "The host has deleted this encounter. Unless that was for good, it can be brought back for 7 days."

A = TypeVarTuple("A")


def damage_in_words(error: LogError) -> str:
    """Never the error's own, which may quote a secret that it could not read."""
    return f"This encounter's log is damaged{f' at commit {error.seq}' if error.seq else ''}. Tell the host."


class Node:
    def __init__(self, store: Store, host_keys: HostKeys, limits: Limits, randomness: Random) -> None:
        self.store = store
        self.limits = limits
        self.randomness = randomness
        self.rooms: dict[str, Room] = {}
        self.metrics = Metrics()
        self.metrics.encounters.set_function(lambda: len(self.rooms))
        self.host_keys = host_keys
        self.uptime = Uptime(store)
        self.trash = Trash(store)
        self.simulator = Simulator()
        self.ping_stored = asyncio.Event()
        self.addresses: list[str] = []
        """Where other devices can reach this server."""
        self.webhooks: tuple[str, ...] = ()
        """What a webhook's address must start with."""
        self.draining = False
        """It is about to stop, and takes no new message."""
        self.answering = 0
        """Messages that it has taken and not yet answered."""
        self._presence = presence.Presence(store, self.rooms)
        self._damaged: dict[str, float] = {}
        self._quiet_until = 0.0
        self._loading: dict[str, asyncio.Task[Room]] = {}
        self._refreshing: set[str] = set()
        self._attending: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    def salt(self) -> str:
        return self.randomness.randbytes(16).hex()

    def wrote(self, batch: Batch) -> None:
        self.metrics.commits.inc(len(batch.records))
        if batch.ping:
            self.ping_stored.set()

    async def holder(self, token: str) -> tuple[str, str]:
        """The encounter and seat that a token opens."""
        if found := await self.store.holder(token_hash(token)):
            return found
        raise Refusal("bad_token", "This link opens no encounter here. It may have been replaced: ask the GM.")

    async def room(self, encounter: str) -> Room:
        if encounter not in self._loading:
            if room := self.rooms.get(encounter):
                room.used = monotonic()
                return room
            self._loading[encounter] = asyncio.create_task(self._load(encounter))
        return await asyncio.shield(self._loading[encounter])

    async def delete(self, encounter: str, *, for_good: bool, words: str = _DELETED) -> int:
        """Returns the time until which it can be restored, or 0. Raises `Refusal` if there is no such encounter."""
        until = await self.trash.delete(encounter, for_good=for_good)
        self._close(encounter, "deleted", words)
        return until

    def online(self, room: Room) -> list[str]:
        return self._presence.online(room)

    async def online_now(self, room: Room) -> list[str]:
        """`online`, once the other nodes have been asked afresh."""
        await asyncio.shield(self._presence.trade(room.archive.encounter))
        return self.online(room)

    def presence_changed(self, room: Room) -> None:
        room.used = monotonic()
        room.broadcaster.announce(self.online(room))
        self._presence.trade(room.archive.encounter)

    def store_failed(self, error: Unavailable) -> None:
        if isinstance(error, Full):
            self.spawn(self.trash.make_room())
        if monotonic() >= self._quiet_until:
            self._quiet_until = monotonic() + REPORT_EVERY
            log.warning("the store is unavailable", extra={"cause": str(error)})

    def found_damage(self, encounter: str, error: LogError) -> None:
        if monotonic() >= self._damaged.get(encounter, 0):
            self._damaged[encounter] = monotonic() + REPORT_EVERY
            self.metrics.damaged.inc()
            log.error("an encounter is damaged", extra={"encounter": encounter, "commit": error.seq})

    def is_resting(self, encounter: str) -> bool:
        """Whether work on it has failed so lately that it is not tried again yet."""
        return encounter in self._damaged

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def start(self) -> None:
        self.spawn(self.store.watch(self._changed, self._came_or_went, self._heard))
        self.spawn(self._sweep())
        self.spawn(self._renew())
        self.spawn(self._look_after_store())

    async def stop(self) -> None:
        await stop_all([*self._tasks, *self._loading.values()])
        # One that met a full store as it stopped has spawned another.
        await stop_all(self._tasks)
        await self._presence.settle()
        with suppress(Unavailable, LogError):
            await self.uptime.sign_off()

    async def _load(self, encounter: str) -> Room:
        try:
            listing = await self.store.listing(encounter)
            if listing is None:
                raise Refusal("unknown_encounter", f"There is no encounter {encounter!r} here.")
            first = await self.store.read(encounter, 0, 1)
            if not first:
                raise LogError("Commit 1 is missing.", 1)
            require_intact(first[0], 1)
            archive = Archive(self.store, encounter, rules_of(first[0]))
            table = await archive.load()
            if table.seq < listing.seq:
                raise LogError(f"Commit {table.seq + 1} is missing.", table.seq + 1)
            if table.seq == listing.seq and table.head != listing.head:
                raise LogError("Its head in the store is not its last commit.")
            # Notices count from here. What was written or deleted during the load, `attend` finds.
            room = self.rooms[encounter] = Room(archive, table, self)
            self.store.follow(encounter, True)
            await asyncio.shield(self._presence.trade(encounter))
            try:
                await room.attend()
            except Full as error:
                # It can still be read and exported. The sweep plays what is due once there is room.
                self.store_failed(error)
            return room
        except LogError as error:
            if not await self.store.listing(encounter):
                raise Refusal("deleted", _DELETED) from None
            self.found_damage(encounter, error)
            raise
        finally:
            del self._loading[encounter]

    def _came_or_went(self, encounter: str) -> None:
        if encounter in self.rooms:
            self._presence.trade(encounter)

    def _changed(self, encounter: str) -> None:
        for name in [encounter] if encounter else list(self.rooms):
            if name in self.rooms and name not in self._refreshing:
                self._refreshing.add(name)
                self.spawn(self.guarded(name, self._refresh, name))

    def _heard(self, encounter: str, records: Sequence[Record]) -> None:
        self.spawn(self.guarded(encounter, self._refresh, encounter, records))

    async def _refresh(self, encounter: str, heard: Sequence[Record] = ()) -> None:
        if not heard:
            self._refreshing.discard(encounter)
        if room := self.rooms.get(encounter):
            try:
                await room.refresh(heard)
            except Lost:
                await self._start_over(room)

    async def _start_over(self, room: Room) -> None:
        encounter = room.archive.encounter
        stored = await self.store.listing(encounter)
        if self.rooms.get(encounter) is not room:
            return
        if stored is None:
            self._close(encounter, "deleted", _DELETED)
            return
        log.error("the store has lost accepted commits", extra={"encounter": encounter, "had": room.table.seq})
        # Each client joins again with its last receipt, and is told that the past has changed.
        for peer in self._let_go(encounter):
            peer.close(CloseCode.SERVICE_RESTART, "the store has gone back: join again")

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(SWEEP)
            now = monotonic()
            self._damaged = {encounter: until for encounter, until in self._damaged.items() if until > now}
            for encounter, room in list(self.rooms.items()):
                if encounter in self._loading:
                    continue
                if not room.door.locked():
                    room.told_on_joining = {}
                if room.is_due(now_ms()) and encounter not in self._attending and not self.is_resting(encounter):
                    self._attending.add(encounter)
                    self.spawn(self.guarded(encounter, self._attend, room))
                elif room.lock.locked() or room.door.locked():
                    continue
                elif room.used < now - self.limits.idle and not room.broadcaster.seats:
                    self._let_go(encounter)
                elif room.stale:
                    self._changed(encounter)

    async def _attend(self, room: Room) -> None:
        try:
            await room.attend()
        except Lost:
            await self._start_over(room)
        finally:
            self._attending.remove(room.archive.encounter)

    async def _look_after_store(self) -> None:
        """Its trouble is logged even when nobody is playing."""
        next_check = 0.0
        while True:
            await self.guarded("", self.uptime.look)
            await self.guarded("", self.host_keys.refresh)
            if monotonic() >= next_check:
                next_check = monotonic() + REPORT_EVERY
                await self.guarded("", self.store.tidy, now_ms())
                await self.guarded("", self.store.check)
            await asyncio.sleep(SWEEP)

    async def _renew(self) -> None:
        """Keeps this node's presence from lapsing, and makes up for any notice that was lost without a sign."""
        while True:
            await asyncio.sleep(presence.LEASE / 3)
            rooms = [room for room in self.rooms.values() if self._presence.anyone_at(room)]
            for start in range(0, len(rooms), RENEW_TOGETHER):
                some = rooms[start : start + RENEW_TOGETHER]
                await asyncio.gather(*(self.guarded(room.archive.encounter, self._look_in, room) for room in some))

    async def _look_in(self, room: Room) -> None:
        encounter = room.archive.encounter
        self._presence.trade(encounter)
        await room.turn_away_dead_links(room.table)
        stored = await self.store.listing(encounter)
        if stored is None or stored.head != room.table.head:
            self._changed(encounter)

    async def guarded(self, encounter: str, work: Callable[[*A], Awaitable[None]], *arguments: *A) -> None:
        """Background work on one encounter must not stop that on the others."""
        try:
            await work(*arguments)
        except (Refusal, Lost):
            pass
        except Unavailable as error:
            self.store_failed(error)
        except LogError as error:
            self.found_damage(encounter, error)
            self._close(encounter, "damaged", damage_in_words(error))
        except Exception:
            self._damaged[encounter] = monotonic() + REPORT_EVERY
            log.exception("work on an encounter failed", extra={"encounter": encounter})

    def _close(self, encounter: str, code: str, message: str) -> None:
        for peer in self._let_go(encounter):
            peer.turn_away(code, message)

    def _let_go(self, encounter: str) -> list[Peer]:
        """Takes a room out of memory, and returns whoever was still in it."""
        room = self.rooms.pop(encounter, None)
        self.store.follow(encounter, False)
        self._presence.forget(encounter)
        return room.broadcaster.peers() if room else []
