"""Decides every command again, where the log holds all that deciding it takes."""

from collections.abc import Callable, Sequence
from typing import overload

from msgspec.json import decode
from msgspec.structs import replace

from tiltyard.domain.audit.chain import too_new
from tiltyard.domain.audit.comparing import SeedMissing, judge
from tiltyard.domain.audit.findings import Finding, Skipped, failed
from tiltyard.domain.audit.history import Folded
from tiltyard.domain.engine.core.context import Context, Past
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.versions import Case
from tiltyard.domain.engine.journal import FOLD_FAULTS
from tiltyard.domain.engine.log.decide import past_needed_by
from tiltyard.domain.engine.log.writing import envelope_of
from tiltyard.domain.engine.rulings.erasing import is_unopened_old_note
from tiltyard.events import table as ev
from tiltyard.events.base import Event, Secret
from tiltyard.events.codec import NO_OPENINGS, decode_openings, encode
from tiltyard.events.commit import Commit

_SEED_SEALED = "the seed is not revealed yet"

CommitAt = Callable[[int], Commit[Event]]


class RulesCheck:
    def __init__(self, rules: Rules, commit_at: CommitAt, opened: int, erased: set[int]) -> None:
        """`opened` is the last commit that opens the encounter, or 0."""
        self.skipped = Skipped()
        self._rules, self._commit_at, self._opened = rules, commit_at, opened
        self._erased = erased
        self._version = 1
        self._state_known = True
        self._last_sealed_command = 0

    def failure(self, folded: Folded) -> Finding | None:
        """Takes each commit in turn."""
        seq = folded.commit.seq
        if fault := self._version_fault(folded.commit):
            return failed(seq, fault)
        self._version = folded.commit.rules
        if _has_unknown_field(self._rules, folded):
            return failed(seq, f"Commit {seq} holds a field that version {self._version} of the rules never wrote.")
        if seq in self._erased and is_unopened_old_note(folded.commit):
            # It folds as nothing, so any play that it held would fail a later commit.
            return None
        if reason := self._why_undecidable(folded):
            return self._skip(folded, reason)
        try:
            case = self._case_of(folded)
            if self._reads_a_sealed_command(case):
                return self._skip(folded, "it goes back over a command that is sealed")
            found = judge(case, folded.commit)
        except SeedMissing:
            return self._skip(folded, _SEED_SEALED)
        except FOLD_FAULTS as error:
            return failed(seq, f"Commit {seq}'s command cannot be decided: {error}")
        if found.status == "sealed":
            self.skipped.add(found.reason, seq)
        return found if found.status == "failed" else None

    def _version_fault(self, commit: Commit[Event]) -> str | None:
        claim = f"Commit {commit.seq} claims version {commit.rules} of the rules"
        if commit.rules > self._rules.version:
            return too_new(commit.seq, commit.rules, self._rules)
        if commit.rules < 1:
            return f"{claim}, and there has been none."
        if commit.rules < self._version:
            return f"{claim}, after a commit of version {self._version}."
        return None

    def _why_undecidable(self, folded: Folded) -> str | None:
        """Why the commit cannot be decided from this copy of the log, if it cannot."""
        commit = folded.commit
        unopened = {type(event) for event in commit.events if isinstance(event, Secret) and not event.salt}
        self._state_known = self._state_known and unopened <= {ev.Said, ev.NotesSealed, ev.SeedCommitted}
        if not self._state_known:
            return "the state holds a secret that is not opened"
        if commit.sealed and commit.sealed.seal.encode() not in folded.record.openings:
            self._last_sealed_command = commit.seq
            return "the command is sealed"
        if ev.SeedCommitted in unopened and commit.seq == 1:
            return _SEED_SEALED
        return None

    def _reads_a_sealed_command(self, case: Case) -> bool:
        span = past_needed_by(case.table, case.envelope)
        return span is not None and span.needs == "states" and self._last_sealed_command >= span.first

    def _skip(self, folded: Folded, reason: str) -> Finding | None:
        """A forger could add a secret to a commit so that it goes unchecked. An opened log leaves no room for that."""
        seq, before, after = folded.commit.seq, folded.before, folded.after
        if seq <= self._opened:
            return failed(seq, f"Commit {seq} cannot be decided though the encounter was opened: {reason}.")
        if after.house.open and (after.game, after.scene) != (before.game, before.scene):
            return failed(seq, f"Commit {seq} changes the game while the encounter is over and opened.")
        self.skipped.add(reason, seq)
        return None

    def _case_of(self, folded: Folded) -> Case:
        commit, past = folded.commit, None
        envelope = envelope_of(self._rules, commit, erased="erased")
        if span := past_needed_by(folded.before, envelope):
            # Only the states that the log says it needs were kept. A command that needs another is refused.
            tables = {seq: table for seq, table in folded.earlier.items() if span.first - 1 <= seq <= span.last}
            past = Past(_Commits(self._commit_at, range(span.first, span.last + 1)), tables)
        seeds = {str(e.stream): e.seed for e in commit.events if type(e) is ev.SeedCommitted and e.seed}
        return Case(self._rules, folded.before, envelope, Context(commit.time, lambda: "0" * 32, past, seeds))


class _Commits(Sequence[Commit[Event]]):
    """Each is read when it is asked for, since a rewind may span the whole log."""

    def __init__(self, commit_at: CommitAt, numbers: range) -> None:
        self._commit_at, self._numbers = commit_at, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> Commit[Event]: ...
    @overload
    def __getitem__(self, index: slice) -> "_Commits": ...
    def __getitem__(self, index: int | slice) -> "Commit[Event] | _Commits":
        found = self._numbers[index]
        return _Commits(self._commit_at, found) if isinstance(found, range) else self._commit_at(found)


def _has_unknown_field(rules: Rules, folded: Folded) -> bool:
    """Reading skips an unknown field. Under a version that we know, only a forger writes one."""
    record, commit = folded.record, folded.commit
    if record.openings == NO_OPENINGS:
        return _is_more_than(record.body, commit)
    secrets = {event.seal: getattr(event, event.field) for event in commit.events if isinstance(event, Secret)}
    openings = [opening for opening in decode_openings(record.openings) if opening.seal in secrets]
    public = rules.codec.read(replace(record, openings=NO_OPENINGS))
    return _is_more_than(record.body, public) or any(_is_more_than(bytes(o.value), secrets[o.seal]) for o in openings)


def _is_more_than(stored: bytes, read: object) -> bool:
    known = encode(read)
    return known != stored and not _within(decode(stored), decode(known))


def _within(stored: object, known: object) -> bool:
    if isinstance(stored, dict) and isinstance(known, dict):
        return all(key in known and _within(value, known[key]) for key, value in stored.items())
    if isinstance(stored, list) and isinstance(known, list):
        return len(stored) <= len(known) and all(map(_within, stored, known))
    return True
