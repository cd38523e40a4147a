"""An exported log, folded one commit at a time. Of its past states, only those that a later rewind needs are kept."""

from collections import ChainMap, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from msgspec import Struct

from tiltyard.domain.engine.core.evolve import rewinds_to
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.journal import fold, rules_of
from tiltyard.domain.engine.log.writing import AppliedCommit
from tiltyard.domain.engine.rulings.correction import within_reach
from tiltyard.domain.engine.rulings.replay import past_of_replay
from tiltyard.events.base import Event
from tiltyard.events.commit import Commit, LogError, Record
from tiltyard.events.export import Log


class Folded(Struct, frozen=True):
    record: Record
    commit: Commit[Event]
    before: Table[Any]
    after: Table[Any]
    earlier: Mapping[int, Table[Any]]
    """By commit, the states that deciding this one may need. They are gone once the next is folded."""


class History:
    """Nothing is checked here: see `chain.py`."""

    def __init__(self, log: Log) -> None:
        self.header, self.records = log.header, log.records
        self.rules = rules_of(log.records[0])
        self._last_rewinds, self._reads_acts = _find_rewinds(self.rules, log.records)

    def commits(self) -> Iterator[Commit[Event]]:
        return map(self.rules.codec.read, self.records)

    def commit(self, seq: int) -> Commit[Event]:
        return self.rules.codec.read(self.records[seq - 1])

    def applied_commits(self) -> Iterator[AppliedCommit]:
        return (AppliedCommit(each.record, each.commit, each.after) for each in self.folded(self.records))

    def state_at(self, seq: int) -> Table[Any]:
        return deque(islice(self.folded(self.records), seq), maxlen=1)[0].after

    def folded(self, records: Iterable[Record]) -> Iterator[Folded]:
        """`records` are this log's from the first, perhaps checked on the way or with more of their openings."""
        table: Table[Any] = Table(self.rules.blank)
        kept: dict[int, Table[Any]] = {}
        recent: dict[int, Table[Any]] = {}
        for record in records:
            commit, restored = self.rules.codec.read(record), None
            if (to := rewinds_to(commit)) is not None:
                if to not in kept:
                    raise LogError(f"Commit {record.seq} goes back to {to}, which is no earlier commit.", record.seq)
                restored = kept.pop(to) if self._last_rewinds[to] == record.seq else kept[to]
            before, table = table, fold(self.rules, table, commit, record.hash, restored)
            if record.seq in self._last_rewinds:
                kept[record.seq] = table
            yield Folded(record, commit, before, table, ChainMap({to: restored} if to and restored else {}, recent))
            if self._reads_acts:
                _keep_within_reach(recent, table)


def _keep_within_reach(recent: dict[int, Table[Any]], table: Table[Any]) -> None:
    """A correction needs every state that it can reach, and then its replay needs those that it repeats."""
    recent[table.seq] = table
    replay = past_of_replay(table)
    oldest = min(within_reach(table).first, replay.first if replay else table.seq) - 1
    while (first := next(iter(recent))) < oldest:
        del recent[first]


def _find_rewinds(rules: Rules, records: Iterable[Record]) -> tuple[Mapping[int, int], bool]:
    """For each commit that play goes back to, the last commit that does so. And whether any looks for an act."""
    found, reads_acts = {}, False
    for record in records:
        if b'"Rewound"' in record.body:
            try:
                to = rewinds_to(rules.codec.read(record))
            except LogError:
                break  # The fold stops here too, and says why.
            if to is not None:
                found[to] = record.seq
            reads_acts |= b'"ReplayBegan"' in record.body or b'"VerdictGiven"' in record.body
    return found, reads_acts
