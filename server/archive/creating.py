"""Starts an encounter from an encounter file, or from another server's export."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from tiltyard.domain.audit.verify import verified
from tiltyard.domain.engine.core.commands import EmptySeats, SeatBot
from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.journal import Journal, creation
from tiltyard.domain.engine.log.writing import AppliedCommit, write
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.files.documents import document_of
from tiltyard.domain.files.encounter import read_encounter
from tiltyard.events.base import GM, REFEREE
from tiltyard.events.commit import LogError
from tiltyard.server.archive.requests import Request
from tiltyard.server.archive.writing import Pages, one_page, store_new_log
from tiltyard.server.clock import now_ms
from tiltyard.server.protocol.replies import Created
from tiltyard.server.stores.base import Store
from tiltyard.server.stores.chain import PAGE
from tiltyard.server.stores.records import is_record

Salt = Callable[[], str]


def start_journal(encounter: str, document: object, salt: Salt, seed: int | None = None) -> Journal:
    """The first commits of an encounter. A large one takes a while, so call this in a thread."""
    rules, setup = read_encounter(document)
    journal = Journal(rules)
    journal.play(creation(encounter, setup, seed), now_ms(), salt)
    return journal


async def try_out(document: dict[str, object], salt: Salt) -> Projection:
    """What the GM would see of this encounter before it starts. Nothing is stored."""
    journal = await asyncio.to_thread(start_journal, "trial", {**document, "start": False}, salt)
    return Projection(journal.rules, journal.table, GM)


async def create(
    store: Store, request: Request, file: object, salt: Salt, *, seed: int | None, bots: Sequence[str]
) -> Created:
    """`file` is an encounter document, or its text. The server itself plays the seats in `bots`."""

    def first_commits() -> Journal:
        document = document_of(file.encode()) if isinstance(file, str) else file
        journal = start_journal(request.encounter, document, salt, seed)
        for seat in bots:
            journal.play(CommandEnvelope(GM, SeatBot(seat)), now_ms(), salt)
        return journal

    journal = await asyncio.to_thread(first_commits)
    return await store_new_log(store, request, journal.rules, one_page(journal.applied_commits()))


async def load(store: Store, request: Request, export: bytes, salt: Salt) -> Created:
    """The encounter keeps the id that it has in the export."""
    try:
        log = await asyncio.to_thread(verified, export)
    except LogError as error:
        raise Refusal("bad_log", f"That log cannot be loaded. {error}") from None
    if not log.table.house.open:
        raise Refusal("sealed", "Only an opened encounter can be loaded: this log still has secrets missing.")
    request.encounter = log.table.house.encounter
    if is_record(request.encounter):
        raise Refusal("bad_log", f"That log cannot be loaded. No encounter can have the id {request.encounter!r}.")
    rules = log.history.rules
    commits = chain(log.history.applied_commits(), _arrival(rules, log.table, salt))
    created = await store_new_log(store, request, rules, _in_pages(commits))
    if not created.seats:
        raise Refusal("already_here", "This server has that encounter already.")
    return created


def _arrival(rules: Rules, table: Table[Any], salt: Salt) -> list[AppliedCommit]:
    """The players' links and the rest of the campaign have not come with the log."""
    gm = Projection(rules, table, GM)
    has_players = any(gm.is_taken(seat) for seat in table.house.seats if seat != GM)
    if not (has_players or gm.place.previous or gm.place.next):
        return []
    return [write(rules, table, CommandEnvelope(REFEREE, EmptySeats()), Context(now_ms(), salt))]


async def _in_pages(commits: Iterator[AppliedCommit]) -> Pages:
    while page := await asyncio.to_thread(list, islice(commits, PAGE)):
        yield page
