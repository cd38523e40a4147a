"""Puts logs that were played in memory into a SQLite store, as a server would have left them."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from tiltyard.domain.engine.journal import Journal
from tiltyard.server.archive.requests import Request
from tiltyard.server.archive.writing import one_page, store_new_log
from tiltyard.server.protocol.messages import Load
from tiltyard.server.stores import open_store
from tiltyard.server.stores.base import Store


async def _store(store: Store, journal: Journal) -> dict[str, str]:
    request = Request("", Load(""))
    request.encounter = journal.table.house.encounter
    return (await store_new_log(store, request, journal.rules, one_page(journal.applied_commits()))).seats


def stock(file: Path, journals: Sequence[Journal]) -> list[dict[str, str]]:
    """Each encounter's tokens, by seat."""

    async def store_all() -> list[dict[str, str]]:
        store = await open_store(str(file))
        try:
            return [await _store(store, journal) for journal in journals]
        finally:
            await store.close()

    return asyncio.run(store_all())
