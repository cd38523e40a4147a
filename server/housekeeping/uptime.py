"""When no node could be reached. That time does not count against a deadline, since nobody could have answered.

While any deadline runs, the nodes keep a heartbeat in the store. A node that starts after it has stopped, or wakes from
its machine's sleep, or gets its store back, records the gap as an outage.
"""

import asyncio
from typing import Any

import msgspec
from msgspec import Struct

from tiltyard.domain.engine.core.commands import MAX_DEADLINE
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.log.referee import next_deadline
from tiltyard.events.codec import UNREADABLE, encode
from tiltyard.server.clock import now_ms
from tiltyard.server.housekeeping.own_settings import read_or_clear
from tiltyard.server.stores.base import Store
from tiltyard.server.stores.copying.marks import UPTIME

# All in milliseconds.
LOOK_EVERY = 1000
SLOW_BEAT = 30_000
"""The time between beats, so that a game by post lets the disk rest. With a deadline `NEAR`, each look beats."""
NEAR = 120_000
STALL = 5000
"""A running node that has not reached its store for this long was not there."""
SHORTEST_OUTAGE = 1000
UNWATCHED = 60_000
"""A deadline that is this late was not being watched at all, as in an encounter that has just been restored."""
REMEMBERED = 2 * 1000 * MAX_DEADLINE
MOST_OUTAGES = 500


class Heartbeat(Struct, frozen=True):
    last: int = 0
    next: int = 0
    """When the next beat is promised."""
    outages: tuple[tuple[int, int], ...] = ()
    """The start and the end of each."""


_decode = msgspec.json.Decoder(Heartbeat).decode


class Uptime:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._outages: tuple[tuple[int, int], ...] = ()
        self._last_look = 0
        self._looking = asyncio.Lock()

    async def time_owed(self, table: Table[Any]) -> int:
        """The milliseconds by which the table's deadlines must move, for outages since its last commit."""
        deadline = next_deadline(table)
        if deadline is None:
            return 0
        # After a sleep, a player's command may get here before the node's own clockwork.
        if now_ms() - self._last_look >= STALL:
            await self.look()
        owed = sum(end - max(start, table.time) for start, end in self._outages if end > table.time)
        if (now := now_ms()) - (deadline + owed) > UNWATCHED:
            owed = now - table.time
        return owed if owed >= SHORTEST_OUTAGE else 0

    async def look(self) -> None:
        """Learns of outages, and beats if it is time to. Call it often. Raises `Unavailable`."""
        async with self._looking:
            is_due = abs(now_ms() - self._last_look) >= LOOK_EVERY
            while is_due:
                is_due = not await self._beat(now_ms(), stopping=False)

    async def sign_off(self) -> None:
        """Makes the outage start at this moment, unless another node beats on."""
        async with self._looking:
            await self._beat(now_ms(), stopping=True)

    async def _beat(self, now: int, *, stopping: bool) -> bool:
        """False if another node beat at the same moment."""
        stored = await read_or_clear(self._store, UPTIME)
        heartbeat = _read(stored)
        outages = heartbeat.outages
        if (deadline := await self._store.next_deadline()) is not None:
            pause = 0 if stopping else LOOK_EVERY if deadline - now < NEAR else SLOW_BEAT
            if self._nobody_was_there(heartbeat, now):
                recent = [outage for outage in outages if outage[1] > now - REMEMBERED]
                outages = (*recent, (max(heartbeat.last, self._last_look), now))[-MOST_OUTAGES:]
            keeps_promise = now < heartbeat.next <= now + pause
            if outages != heartbeat.outages or not keeps_promise:
                beat = encode(Heartbeat(now, now + pause, outages)).decode()
                if not await self._store.swap_setting("", UPTIME, stored, beat):
                    return False
        self._outages, self._last_look = outages, now
        return True

    def _nobody_was_there(self, heartbeat: Heartbeat, now: int) -> bool:
        return now - self._last_look >= STALL and now > heartbeat.next + LOOK_EVERY


def _read(stored: str | None) -> Heartbeat:
    """With no heartbeat that can be read, all the time until now is an outage."""
    try:
        return _decode(stored or "{}")
    except UNREADABLE:
        return Heartbeat()
