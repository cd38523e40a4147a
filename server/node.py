"""One server process's encounters: loaded when wanted, kept current, and let go when idle."""

import asyncio
import hmac
import logging
import secrets
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from random import Random
from time import monotonic
from typing import Any, TypeVarTuple

from websockets.frames import CloseCode

from tiltyard.domain.table.journal import rules_of
from tiltyard.domain.table.play import INVITATION
from tiltyard.domain.table.refusal import Refusal
from tiltyard.domain.table.ruleset import Rules
from tiltyard.domain.table.writing import Written
from tiltyard.events.base import SPECTATOR
from tiltyard.events.commit import LogError, Record
from tiltyard.server import presence
from tiltyard.server.archive import SNAPSHOT_EVERY, Archive, batch_of
from tiltyard.server.limits import Limits
from tiltyard.server.metrics import Metrics
from tiltyard.server.peer import Peer
from tiltyard.server.protocol.replies import Created
from tiltyard.server.room import Listener, Lost, Room, now_ms
from tiltyard.server.stores.base import Store, Unavailable
from tiltyard.server.tokens import new_token, token_hash

log = logging.getLogger("tiltyard")

SWEEP = 0.5
REPORT_EVERY = 10.0
"""Seconds before the same trouble is logged again."""
RENEW_TOGETHER = 25

_DELETED = "The host has deleted this encounter."

A = TypeVarTuple("A")


def new_encounter_id() -> str:
    return secrets.token_hex(8)


def damage_in_words(error: LogError) -> str:
    """Never the error's own, which may quote a secret that it could not read."""
    return f"This encounter's log is damaged{f' at commit {error.seq}' if error.seq else ''}. Tell the host."


class Node:
    def __init__(self, store: Store, host_key: str, limits: Limits, randomness: Random) -> None:
        self.store = store
        self.limits = limits
        self.randomness = randomness
        self.rooms: dict[str, Room] = {}
        self.metrics = Metrics()
        self.metrics.encounters.set_function(lambda: len(self.rooms))
        self.listeners: list[Listener] = [lambda room, before, written: self.metrics.commits.inc(len(written))]
        self.addresses: list[str] = []
        """Where other devices can reach this server."""
        self.webhooks: tuple[str, ...] = ()
        """What a webhook's address must start with."""
        self.simulating = False
        self.draining = False
        """It is about to stop, and takes no new message."""
        self.answering = 0
        """Messages that it has taken and not yet answered."""
        self._presence = presence.Presence(store, self.rooms)
        self._damaged: dict[str, float] = {}
        self._quiet_until = 0.0
        self._host_key = token_hash(host_key)
        self._loading: dict[str, asyncio.Task[Room]] = {}
        self._refreshing: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    def salt(self) -> str:
        return self.randomness.randbytes(16).hex()

    def is_host(self, key: str) -> bool:
        return hmac.compare_digest(token_hash(key), self._host_key)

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

    async def keep(self, rules: Rules, written: Sequence[Written], carried: Mapping[str, str] = {}) -> Created:
        """Stores a new encounter's whole log. Its tokens go in last, so that nobody joins a part of it.

        `carried` are the hashes, by seat, of tokens that move here from another encounter.
        """
        table = written[-1].table
        encounter = table.house.encounter
        tokens = {seat: new_token() for seat in (*table.house.seats, SPECTATOR, INVITATION) if seat not in carried}
        hashes = {**carried, **{seat: token_hash(token) for seat, token in tokens.items()}}
        for start in range(0, len(written), SNAPSHOT_EVERY):
            part = written[start : start + SNAPSHOT_EVERY]
            await self.store.append(batch_of(rules, part, hashes if part[-1] is written[-1] else {}, {}, encounter))
        log.info("an encounter was created", extra={"encounter": encounter, "rules": rules.name})
        invitation = tokens.pop(INVITATION, "")
        return Created(encounter, tokens, invitation)

    async def delete(self, encounter: str) -> bool:
        found = await self.store.delete(encounter)
        self._close(encounter, "deleted", _DELETED)
        if found:
            log.info("an encounter was deleted", extra={"encounter": encounter})
        return found

    def online(self, room: Room) -> list[str]:
        return self._presence.online(room)

    def presence_changed(self, room: Room) -> None:
        room.used = monotonic()
        room.gallery.announce(self.online(room))
        self._presence.trade(room.archive.encounter)

    def store_failed(self, error: Unavailable) -> None:
        if monotonic() >= self._quiet_until:
            self._quiet_until = monotonic() + REPORT_EVERY
            log.warning("the store is unavailable", extra={"cause": str(error)})

    def found_damage(self, encounter: str, error: LogError) -> None:
        if monotonic() >= self._damaged.get(encounter, 0):
            self._damaged[encounter] = monotonic() + REPORT_EVERY
            self.metrics.damaged.inc()
            log.error("an encounter is damaged", extra={"encounter": encounter, "commit": error.seq})

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def start(self) -> None:
        self.spawn(self.store.watch(self._changed, self._came_or_went, self._heard))
        self.spawn(self._sweep())
        self.spawn(self._renew())

    async def stop(self) -> None:
        tasks = [*self._tasks, *self._loading.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._presence.settle()

    async def _load(self, encounter: str) -> Room:
        try:
            listing = await self.store.listing(encounter)
            if listing is None:
                raise Refusal("unknown_encounter", f"There is no encounter {encounter!r} here.")
            first = await self.store.read(encounter, 0, 1)
            if not first or first[0].seq != 1:
                raise LogError("Commit 1 is missing.", 1)
            archive = Archive(self.store, encounter, rules_of(first[0]))
            table = await archive.state_at()
            if table.seq < listing.seq:
                raise LogError(f"Commit {table.seq + 1} is missing.", table.seq + 1)
            # Notices count from here. What was written or deleted during the load, `attend` finds.
            room = self.rooms[encounter] = Room(archive, table, self.listeners, self.salt)
            self.store.follow(encounter, True)
            await asyncio.shield(self._presence.trade(encounter))
            await room.attend()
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
                self.spawn(self._guarded(name, self._refresh, name))

    def _heard(self, encounter: str, records: Sequence[Record]) -> None:
        self.spawn(self._guarded(encounter, self._refresh, encounter, records))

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
            for encounter, room in list(self.rooms.items()):
                if room.lock.locked() or encounter in self._loading:
                    continue
                if room.used < now - self.limits.idle and not room.gallery.seats:
                    self._let_go(encounter)
                elif room.stale:
                    self._changed(encounter)
            self._damaged = {encounter: until for encounter, until in self._damaged.items() if until > now}
            await self._guarded("", self._fire_deadlines)

    async def _fire_deadlines(self) -> None:
        for encounter in await self.store.due(now_ms()):
            if encounter not in self._damaged:
                await self._guarded(encounter, self._attend, encounter)

    async def _attend(self, encounter: str) -> None:
        await (await self.room(encounter)).attend()

    async def _renew(self) -> None:
        """Keeps this node's presence from lapsing, and makes up for any notice that was lost without a sign."""
        while True:
            await asyncio.sleep(presence.LEASE / 3)
            rooms = [room for room in self.rooms.values() if self._presence.anyone_at(room)]
            for start in range(0, len(rooms), RENEW_TOGETHER):
                some = rooms[start : start + RENEW_TOGETHER]
                await asyncio.gather(*(self._guarded(room.archive.encounter, self._look_in, room) for room in some))

    async def _look_in(self, room: Room) -> None:
        encounter = room.archive.encounter
        self._presence.trade(encounter)
        stored = await self.store.listing(encounter)
        if stored is None or stored.head != room.table.head:
            self._changed(encounter)

    async def _guarded(self, encounter: str, work: Callable[[*A], Awaitable[None]], *arguments: *A) -> None:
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
        return room.gallery.peers() if room else []
