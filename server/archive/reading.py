"""Reads one encounter's log from the store: its commits, and its state at any of them."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from typing import Any, Self

from msgspec import Struct

from tiltyard.domain.engine.core.context import Lookback, Past
from tiltyard.domain.engine.core.evolve import rewinds_to
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.journal import fold, rules_of
from tiltyard.domain.engine.log.writing import AppliedCommit
from tiltyard.domain.engine.rulings.rewind import rolls_of
from tiltyard.events.commit import LogError, Record
from tiltyard.server.archive import snapshots
from tiltyard.server.stores.base import Listing, Store, Unavailable
from tiltyard.server.stores.chain import END, commit_with_hash, pages_of, require_intact

T = Table[Any]


class _Stretch(Struct, frozen=True):
    """Commits to fold: those after the state `start`, as far as commit `end`."""

    start: T
    end: int
    first_page: list[Record]
    """Kept from the search for rewinds. Most stretches start at a snapshot and have no other, so are read once."""


class _RewindTargets:
    """The states that rewinds go back to, each kept from its own commit until the last rewind that needs it."""

    def __init__(self) -> None:
        self._last_needed: dict[int, int] = {}
        self._states: dict[int, T] = {}

    def expect(self, to: int, rewind: int) -> None:
        self._last_needed[to] = max(rewind, self._last_needed.get(to, 0))

    def latest_before(self, seq: int) -> int:
        return max((to for to in self._last_needed if to < seq), default=0)

    def offer(self, table: T) -> None:
        if table.seq in self._last_needed:
            self._states[table.seq] = table

    def take(self, to: int, rewind: int) -> T:
        if to not in self._states:
            raise LogError(f"Commit {rewind} goes back to {to}, which is not an earlier commit.", rewind)
        return self._states.pop(to) if self._last_needed[to] == rewind else self._states[to]


async def _record(store: Store, encounter: str, seq: int) -> Record:
    found = await store.read(encounter, seq - 1, 1)
    if not found:
        raise LogError(f"Commit {seq} is missing.", seq)
    require_intact(found[0], seq)
    return found[0]


class Archive:
    """Every read raises `LogError` for what has changed in the store. Other tables get to play between pages."""

    __slots__ = ("encounter", "rules", "store")

    def __init__(self, store: Store, encounter: str, rules: Rules) -> None:
        self.store, self.encounter, self.rules = store, encounter, rules

    @classmethod
    async def open(cls, store: Store, encounter: str) -> Self:
        return cls(store, encounter, rules_of(await _record(store, encounter, 1)))

    async def records(self, after: int, upto: int = END) -> AsyncIterator[Record]:
        async for page in pages_of(self.store, self.encounter, after, upto):
            for record in page:
                after += 1
                require_intact(record, after)
                yield record

    async def record(self, seq: int) -> Record:
        return await _record(self.store, self.encounter, seq)

    async def past(self, span: Lookback) -> Past:
        start = span.first - 1
        commits = (self.rules.codec.read(record) async for record in self.records(start, span.last))
        if span.needs == "commits":
            return Past([commit async for commit in commits])
        tables = {start: await self.state_at(start)}
        if span.needs == "rolls":
            return Past([found async for commit in commits if (found := rolls_of(commit))], tables)
        applied = [each async for each in self.replay_from(tables[start], span.last)]
        return Past([each.commit for each in applied], tables | {each.table.seq: each.table for each in applied})

    async def state_at(self, seq: int) -> T:
        table = await self._snapshot(seq) or Table(self.rules.blank)
        async for applied in self.replay_from(table, seq):
            table = applied.table
        return table

    async def latest_state(self, listing: Listing) -> T:
        table = await self._fold_to_end()
        if table.seq < listing.seq:
            raise LogError(f"Commit {table.seq + 1} is missing.", table.seq + 1)
        if table.seq == listing.seq and table.head != listing.head:
            raise LogError("Its head in the store is not its last commit.")
        return table

    async def replay_from(self, table: T, upto: int = END) -> AsyncIterator[AppliedCommit]:
        """Each stored commit after `table`, with the state that it leads to.

        A rewind needs the state of an earlier commit. So the rewinds are found first, with the earlier stretches of
        the log that they reach into. Then each stretch is folded once, however many rewinds there are.
        """
        targets = _RewindTargets()
        wanted = await self._find_rewinds(table, upto, targets)
        stretches = [wanted]
        while end := targets.latest_before(stretches[-1].start.seq):
            start = await self._snapshot(end) or Table(self.rules.blank)
            stretches.append(await self._find_rewinds(start, end, targets))
        for stretch in reversed(stretches):
            table = stretch.start
            targets.offer(table)
            async for records in self._pages_of(stretch):
                for applied in self._fold(table, records, targets):
                    table = applied.table
                    if stretch is wanted:
                        yield applied

    def fold_relayed(self, table: T, records: Sequence[Record]) -> list[AppliedCommit]:
        """Folds commits that another node sent. Raises `LogError` unless they follow and hold no rewind."""
        return list(self._fold(table, records, _RewindTargets()))

    async def _fold_to_end(self) -> T:
        """Snapshots that are lacking, as after an upgrade, are made again on the way."""
        table = await self._snapshot(END)
        if table is None and await self.store.snapshot(self.encounter, END) is not None:
            with suppress(Unavailable):
                await self.store.drop_snapshots(self.encounter)
        table, store_has_space = table or Table(self.rules.blank), True
        async for applied in self.replay_from(table):
            if store_has_space and snapshots.is_due(table, applied.table):
                store_has_space = await self._try_saving_snapshot(applied.table)
            table = applied.table
        return table

    async def _find_rewinds(self, start: T, upto: int, targets: _RewindTargets) -> _Stretch:
        end = start.seq
        first_page: list[Record] = []
        async for page in pages_of(self.store, self.encounter, start.seq, upto):
            end += len(page)
            first_page = first_page or page
            for record in page:
                # Searching the bytes spares decoding all the other commits twice.
                if b'"Rewound"' in record.body and (to := rewinds_to(self.rules.codec.read(record))) is not None:
                    targets.expect(to, record.seq)
        return _Stretch(start, end, first_page)

    async def _pages_of(self, stretch: _Stretch) -> AsyncIterator[list[Record]]:
        if stretch.first_page:
            yield stretch.first_page
        async for page in pages_of(
            self.store, self.encounter, stretch.start.seq + len(stretch.first_page), stretch.end
        ):
            yield page

    def _fold(self, table: T, records: Sequence[Record], targets: _RewindTargets) -> Iterator[AppliedCommit]:
        """One at a time: keeping a page of commits and states alive makes the whole fold a third slower."""
        for record in records:
            seq = table.seq + 1
            require_intact(record, seq)
            commit = self.rules.codec.read(record)
            if commit.prev != table.head:
                raise LogError(f"Commit {seq} does not follow from the one before it.", seq)
            to = rewinds_to(commit)
            table = fold(self.rules, table, commit, record.hash, None if to is None else targets.take(to, seq))
            targets.offer(table)
            yield AppliedCommit(record, commit, table)

    async def _snapshot(self, seq: int) -> T | None:
        """The latest saved state of commit `seq` or an earlier one, if it is sound and of this very log."""
        stored = await self.store.snapshot(self.encounter, seq)
        table = snapshots.unpack(self.rules, stored) if stored else None
        if table is None or table.seq > seq:
            return None
        return table if await commit_with_hash(self.store, self.encounter, table.seq, table.head) else None

    async def _try_saving_snapshot(self, table: T) -> bool:
        try:
            await self.store.save_snapshot(self.encounter, table.seq, snapshots.pack(self.rules, table))
        except Unavailable:
            return False
        return True
