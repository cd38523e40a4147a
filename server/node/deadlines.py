"""Plays the deadlines of encounters that nobody is at. A room in memory is attended by its node, ahead of these."""

import asyncio

from tiltyard.server.clock import now_ms
from tiltyard.server.node.node import SWEEP, Node

TOGETHER = 4
"""Encounters that are loaded for their deadlines at once, so that one long log holds up no other."""
PER_LOOK = 50
"""Encounters that are attended before the store is asked again. It names the freshest deadlines first."""


class Deadlines:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._places = asyncio.Semaphore(TOGETHER)
        self._in_hand: set[str] = set()
        self._attended = 0

    async def run(self) -> None:
        while True:
            before = self._attended
            await self._node.guarded("", self._look)
            is_clearing_backlog = self._attended - before >= PER_LOOK // 2
            await asyncio.sleep(0 if is_clearing_backlog else SWEEP)

    async def _look(self) -> None:
        node = self._node
        due = await node.store.due(now_ms())
        waiting = [each for each in due if not (each in node.rooms or each in self._in_hand or node.is_resting(each))]
        for encounter in waiting[:PER_LOOK]:
            await self._places.acquire()
            self._in_hand.add(encounter)
            node.spawn(node.guarded(encounter, self._attend, encounter))

    async def _attend(self, encounter: str) -> None:
        try:
            room = await self._node.room(encounter)
            if not room.is_due(now_ms()):
                self._attended += 1
                # Unless somebody comes for it, it leaves memory at the next sweep.
                room.used = float("-inf")
        finally:
            self._in_hand.remove(encounter)
            self._places.release()
