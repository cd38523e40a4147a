"""A whole encounter in memory: for replays, simulations and tests. The server keeps only the latest state."""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import CommandEnvelope, Context, Lookback, Past
from tiltyard.domain.engine.core.evolve import apply, rewinds_to
from tiltyard.domain.engine.core.refusal import BrokenRule
from tiltyard.domain.engine.core.ruleset import Rules, Setup
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.log.decide import past_needed_by
from tiltyard.domain.engine.log.referee import follow_up
from tiltyard.domain.engine.log.writing import AppliedCommit, envelope_of, write
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.registry import rule_set, rule_set_names
from tiltyard.domain.engine.rulings.erasing import erased_by, without_words
from tiltyard.domain.engine.rulings.replay import past_of_replay
from tiltyard.events.base import REFEREE, Event
from tiltyard.events.codec import encode, rules_named_by
from tiltyard.events.commit import Commit, LogError, Record
from tiltyard.events.export import write_log

FOLD_FAULTS = (LookupError, ArithmeticError, TypeError, ValueError, AttributeError, AssertionError, StopIteration)
"""How `evolve` fails on events that no decision could have made."""


def rules_of(first: Record) -> Rules:
    name = rules_named_by(first)
    if name not in rule_set_names():
        raise LogError(f"Commit 1 names the rule set {name!r}, which this Tiltyard does not have.", 1)
    try:
        return rule_set(name)
    except BrokenRule as broken:
        raise LogError(f"Commit 1 names the rule set {name!r}, which is broken here. {broken}", 1) from None


def written_out(setup: Setup) -> cmd.Nested:
    """The setup as a clean encounter document."""
    return msgspec.json.decode(encode(setup), type=cmd.Nested)


def creation(encounter: str, setup: Setup, seed: int | None) -> CommandEnvelope:
    return CommandEnvelope(REFEREE, cmd.Create(encounter, written_out(setup), seed))


def setup_of(rules: Rules, first: Record) -> cmd.Nested:
    """The file that created an encounter, from its first commit as the GM may read it."""
    created = envelope_of(rules, rules.codec.read(first), erased="").command
    assert isinstance(created, cmd.Create)
    return created.setup


def fold(rules: Rules, table: Table[Any], commit: Commit[Event], head: str, past: Table[Any] | None) -> Table[Any]:
    """`apply`, for a commit that comes from a store or a file and may be damaged."""
    try:
        return apply(rules, table, commit, head, past)
    except FOLD_FAULTS as error:
        raise LogError(
            f"Commit {table.seq + 1} does not fit the commits before it: {error!r}", table.seq + 1
        ) from error


class Journal:
    def __init__(self, rules: Rules, records: Iterable[Record] = ()) -> None:
        self.rules = rules
        self.records: list[Record] = []
        self.commits: list[Commit[Event]] = []
        self.tables: list[Table[Any]] = [Table(rules.blank)]
        """`tables[n]` is the state after commit n. They share all that did not change."""
        for record in records:
            self.read(record)

    @property
    def table(self) -> Table[Any]:
        return self.tables[-1]

    def read(self, record: Record) -> None:
        commit = self.rules.codec.read(record)
        to = rewinds_to(commit)
        if to is not None and not 0 < to < len(self.tables):
            raise LogError(f"Commit {record.seq} goes back to {to}, which is not an earlier commit.", record.seq)
        past = None if to is None else self.tables[to]
        self._keep(AppliedCommit(record, commit, fold(self.rules, self.table, commit, record.hash, past)))

    def past(self, span: Lookback) -> Past:
        tables = dict(enumerate(self.tables[span.first - 1 : span.last + 1], span.first - 1))
        return Past(self.commits[span.first - 1 : span.last], tables)

    def play(self, envelope: CommandEnvelope, now: int, salt: Callable[[], str]) -> list[AppliedCommit]:
        """Appends the command's commit and those that follow from it, or raises `Refusal`."""
        return [self.append(envelope, now, salt), *self.tick(now, salt)]

    def append(self, envelope: CommandEnvelope, now: int, salt: Callable[[], str]) -> AppliedCommit:
        """Appends the command's commit alone. Whatever follows from it waits for the next `tick`."""
        span = past_needed_by(self.table, envelope)
        first = write(self.rules, self.table, envelope, Context(now, salt, self.past(span) if span else None))
        self._keep(first)
        for seq in erased_by(first.commit):
            self.records[seq - 1] = without_words(self.rules, self.records[seq - 1])
            self.commits[seq - 1] = self.rules.codec.read(self.records[seq - 1])
        return first

    def tick(self, now: int, salt: Callable[[], str]) -> list[AppliedCommit]:
        """Appends what is due by now."""
        span = past_of_replay(self.table)
        done = follow_up(self.rules, self.table, Context(now, salt, self.past(span) if span else None))
        for applied in done:
            self._keep(applied)
        return done

    def applied_commits(self) -> list[AppliedCommit]:
        return list(map(AppliedCommit, self.records, self.commits, self.tables[1:]))

    def export(self, viewer: str) -> bytes:
        projection = Projection(self.rules, self.table, viewer)
        return write_log(projection.export_header(), map(projection.exported, self.records))

    def _keep(self, applied: AppliedCommit) -> None:
        self.records.append(applied.record)
        self.commits.append(applied.commit)
        self.tables.append(applied.table)
