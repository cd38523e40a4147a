"""Puts logs that were played in memory into a SQLite store, as a server would have left them."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from tiltyard.domain.engine.journal import Journal
from tiltyard.server.archive.writing import Request, at_hand, keep
from tiltyard.server.protocol.messages import Load
from tiltyard.server.stores import open_store
from tiltyard.server.stores.base import Store


async def _keep(store: Store, journal: Journal) -> dict[str, str]:
    request = Request("", Load(""))
    request.encounter = journal.table.house.encounter
    return (await keep(store, request, journal.rules, at_hand(journal.applied_commits()))).seats


def stock(file: Path, journals: Sequence[Journal]) -> list[dict[str, str]]:
    """Each encounter's tokens, by seat."""

    async def keep_all() -> list[dict[str, str]]:
        store = await open_store(str(file))
        try:
            return [await _keep(store, journal) for journal in journals]
        finally:
            await store.close()

    return asyncio.run(keep_all())
