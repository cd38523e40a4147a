"""Rebuilding state from every stored event, with no snapshot."""

import asyncio
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from bench.figures import Figure, Readings, Scale, side_by_side
from bench.processes import scratch
from bench.recording import RULES, Recorder, encounter_for
from bench.stocking import stock
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.journal import Journal
from tiltyard.events.commit import flatten
from tiltyard.server.archive.reading import Archive
from tiltyard.server.stores import open_store


class Tally(Aggregate):
    def __init__(self) -> None:
        self.total = 0

    @event("Added")
    def add(self, amount: int) -> None:
        self.total += amount


def with_eventsourcing(file: Path, events: int) -> Readings:
    application = Application(env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(file)})
    tally = Tally()
    for _ in range(events - 1):
        tally.add(1)
    application.save(tally)
    began = perf_counter()
    rebuilt = application.repository.get(tally.id)
    took = perf_counter() - began
    assert rebuilt.total == events - 1
    return {"fold": 1e6 * took / events}


async def with_tiltyard(file: Path, journals: list[Journal]) -> Readings:
    """`fold` reads the rows, checks the chain, decodes and folds. `decode` only decodes, from memory."""
    events = sum(1 for journal in journals for commit in journal.commits for _ in flatten(commit.events))
    rules, store = journals[0].rules, await open_store(str(file))
    began = perf_counter()
    for journal in journals:
        async for applied in Archive(store, journal.table.house.encounter, rules).replay_from(Table(rules.blank)):
            table = applied.table
        assert table.head == journal.table.head
    folded = perf_counter()
    for journal in journals:
        for record in journal.records:
            rules.codec.read(record)
    decoded = perf_counter()
    await store.close()
    return {"fold": 1e6 * (folded - began) / events, "decode": 1e6 * (decoded - folded) / events}


def whole_fights(rules: str, commits: int) -> list[Journal]:
    journals: list[Journal] = []
    while sum(journal.table.seq for journal in journals) < commits:
        recorder = Recorder(encounter_for(rules), len(journals))
        while recorder.answer():
            pass
        journals.append(recorder.journal)
    return journals


def measure(scale: Scale) -> Iterator[Figure]:
    with scratch() as folder:
        works = {"eventsourcing": partial(with_eventsourcing, folder / "peer.db", 2 * scale.long_log)}
        for rules in RULES:
            file, journals = folder / f"{rules}.db", whole_fights(rules, scale.long_log // 2)
            stock(file, journals)
            works[rules] = lambda file=file, journals=journals: asyncio.run(with_tiltyard(file, journals))
        found = side_by_side(scale.runs, works)
    for rules in RULES:
        name, fold = f"Rebuild ({rules}), an event", found[rules]["fold"]
        yield Figure(name, fold, found["eventsourcing"]["fold"], "eventsourcing", "µs", 1 / 5)
        yield Figure(name, fold, found[rules]["decode"], "decoding alone", "µs", 5)
