"""Puts logs that were played in memory into a SQLite store, as a server would have left them."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from random import SystemRandom

from bench.processes import KEY
from tiltyard.domain.table.journal import Journal
from tiltyard.server.limits import Limits
from tiltyard.server.node import Node
from tiltyard.server.stores import open_store


def stock(file: Path, journals: Sequence[Journal]) -> list[dict[str, str]]:
    """Each encounter's tokens, by seat."""

    async def keep() -> list[dict[str, str]]:
        store = await open_store(str(file))
        try:
            node = Node(store, KEY, Limits(), SystemRandom())
            return [(await node.keep(journal.rules, journal.written())).seats for journal in journals]
        finally:
            await store.close()

    return asyncio.run(keep())
