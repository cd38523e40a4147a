"""When no node could be reached. That time does not count against a deadline, since nobody could have answered.

While any deadline runs, the nodes keep a heartbeat in the store. A node that starts after it has stopped, or wakes from
its machine's sleep, or gets its store back, records the gap as an outage.
"""

import asyncio

import msgspec
from msgspec import Struct

from tiltyard.domain.engine.core.commands import MAX_DEADLINE
from tiltyard.events.codec import UNREADABLE, encode
from tiltyard.server.clock import now_ms
from tiltyard.server.housekeeping.own_settings import read_or_clear
from tiltyard.server.stores.base import Store
from tiltyard.server.stores.copying.marks import UPTIME

# All in milliseconds.
UPDATE_EVERY = 1000
SLOW_BEAT = 30_000
"""The time between beats, so that a game by post lets the disk rest. With a deadline `NEAR`, each update beats."""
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
        self._last_update = 0
        self._updating = asyncio.Lock()

    async def extension(self, deadline: int, last_commit: int) -> int:
        """The milliseconds by which an encounter's deadlines must move, for outages since its last commit."""
        # After a sleep, a player's command may get here before the node's own regular update.
        if now_ms() - self._last_update >= STALL:
            await self.update()
        lost = sum(end - max(start, last_commit) for start, end in self._outages if end > last_commit)
        now = now_ms()
        if now - (deadline + lost) > UNWATCHED:
            lost = now - last_commit
        return lost if lost >= SHORTEST_OUTAGE else 0

    async def update(self) -> None:
        """Learns of outages, and beats if it is time to. Call it often. Raises `Unavailable`."""
        async with self._updating:
            is_due = abs(now_ms() - self._last_update) >= UPDATE_EVERY
            while is_due:
                is_due = not await self._beat(now_ms(), stopping=False)

    async def sign_off(self) -> None:
        """Makes the outage start at this moment, unless another node beats on."""
        async with self._updating:
            await self._beat(now_ms(), stopping=True)

    async def _beat(self, now: int, *, stopping: bool) -> bool:
        """False if another node beat at the same moment."""
        stored = await read_or_clear(self._store, UPTIME)
        heartbeat = _read(stored)
        outages = heartbeat.outages
        if (deadline := await self._store.next_deadline()) is not None:
            usual_pause = UPDATE_EVERY if deadline - now < NEAR else SLOW_BEAT
            pause = 0 if stopping else usual_pause
            if self._nobody_was_there(heartbeat, now):
                recent = [outage for outage in outages if outage[1] > now - REMEMBERED]
                outages = (*recent, (max(heartbeat.last, self._last_update), now))[-MOST_OUTAGES:]
            keeps_promise = now < heartbeat.next <= now + pause
            if outages != heartbeat.outages or not keeps_promise:
                beat = encode(Heartbeat(now, now + pause, outages)).decode()
                if not await self._store.swap_setting("", UPTIME, stored, beat):
                    return False
        self._outages, self._last_update = outages, now
        return True

    def _nobody_was_there(self, heartbeat: Heartbeat, now: int) -> bool:
        return now - self._last_update >= STALL and now > heartbeat.next + UPDATE_EVERY


def _read(stored: str | None) -> Heartbeat:
    """With no heartbeat that can be read, all the time until now is an outage."""
    try:
        return _decode(stored or "{}")
    except UNREADABLE:
        return Heartbeat()
