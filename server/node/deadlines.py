"""Loads encounters whose deadline has come, which plays it. The directory does that for rooms already in memory."""

import asyncio

from tiltyard.server.clock import now_ms
from tiltyard.server.node.directory import SWEEP
from tiltyard.server.node.node import Node

TOGETHER = 4
"""Encounters that are loaded at once, so that one long log holds up no other."""
PER_QUERY = 50
"""Encounters that are loaded before the store is asked again. It names the freshest deadlines first."""


class Deadlines:
    def __init__(self, node: Node) -> None:
        self._store, self._rooms, self._supervisor = node.store, node.rooms, node.supervisor
        self._slots = asyncio.Semaphore(TOGETHER)
        self._loading: set[str] = set()
        self._played = 0

    async def run(self) -> None:
        while True:
            played_before = self._played
            await self._supervisor.guarded("", self._load_due)
            is_clearing_backlog = self._played - played_before >= PER_QUERY // 2
            await asyncio.sleep(0 if is_clearing_backlog else SWEEP)

    async def _load_due(self) -> None:
        waiting = [encounter for encounter in await self._store.due(now_ms()) if self._needs_loading(encounter)]
        for encounter in waiting[:PER_QUERY]:
            await self._slots.acquire()
            self._loading.add(encounter)
            self._supervisor.spawn_guarded(encounter, self._load, encounter)

    def _needs_loading(self, encounter: str) -> bool:
        is_here = encounter in self._rooms.in_memory or encounter in self._loading
        return not is_here and not self._supervisor.failed_lately(encounter)

    async def _load(self, encounter: str) -> None:
        try:
            room = await self._rooms.open(encounter)
            if not room.is_due(now_ms()):
                self._played += 1
                # Unless somebody comes for it, it leaves memory at the next sweep.
                room.last_used = float("-inf")
        finally:
            self._loading.remove(encounter)
            self._slots.release()
