"""Checks a whole log: its chain, its dice and its rules. It folds the log twice, a commit at a time."""

from collections.abc import Callable, Sequence
from io import BufferedReader
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.audit import chain
from tiltyard.domain.audit.decisions import RulesCheck
from tiltyard.domain.audit.findings import OK, Finding, Status, failed
from tiltyard.domain.audit.history import History
from tiltyard.domain.audit.rolls import DiceCheck
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.rulings.erasing import erased_by, is_unopened_old_note
from tiltyard.events.codec import NO_OPENINGS, decode_openings, encode
from tiltyard.events.commit import FORMAT, LogError, Record, hash_of
from tiltyard.events.export import Log, read_log, read_log_file

Receipts = Sequence[tuple[int, str]]
"""Each is a commit's number and its hash, or the first digits of it."""

_AFTER_BREAK = Finding("sealed", "Not checked past the break in the chain.")


class Report(Struct, frozen=True):
    chain: Status
    dice: Status
    rules: Status
    first_bad: int | None
    reasons: dict[str, str]
    """Why, for each check that is not "ok"."""


class Verified(Struct, frozen=True):
    """A log that no check fails."""

    history: History
    table: Table[Any]
    """The state after its last commit."""


def verify_text(text: str, receipts: Receipts = ()) -> Report:
    return _verify(lambda: read_log(text), receipts)


def verify_file(file: BufferedReader, receipts: Receipts = ()) -> Report:
    return _verify(lambda: read_log_file(file), receipts)


def _verify(read: Callable[[], Log], receipts: Receipts) -> Report:
    """A line that cannot be read fails the chain. Raises `LogError` only for what is no log of a known format."""
    try:
        return _Audit(read()).report(receipts)
    except LogError as error:
        if error.seq is None:
            raise
        return _report(_failure(error), _AFTER_BREAK, _AFTER_BREAK)


def verified(data: bytes) -> Verified:
    """Raises `LogError`, with the first failure's reason, unless the bytes are a log that no check fails."""
    audit = _Audit(read_log(data))
    report = audit.report(())
    if report.first_bad is not None:
        reason = next(reason for check, reason in report.reasons.items() if getattr(report, check) == "failed")
        raise LogError(f"It fails verification at commit {report.first_bad}. {reason}", report.first_bad)
    return Verified(audit.history, audit.table)


class _Audit:
    def __init__(self, log: Log) -> None:
        first = log.records[0]
        if hash_of(first.body) != first.hash or log.header.format != FORMAT:
            raise LogError("Commit 1 does not have the hash or format claimed for it: one of the two was changed.", 1)
        self.history = History(log)
        self.table: Table[Any] = Table(self.history.rules.blank)
        """The state after the last commit whose chain holds."""
        self._erased: set[int] = set()
        self._proven: dict[int, bytes] = {}
        """By commit, the openings that the file lacks and a later reveal amounts to, as JSON."""

    def report(self, receipts: Receipts) -> Report:
        broken = _failure_of(self._check_chain)
        rewritten = _failure_of(lambda: chain.check_receipts(self.history.records, receipts))
        dice, rules = self._check_play(upto=(broken.seq or 1) - 1 if broken else self.table.seq)
        if broken:
            dice, rules = (found if found.status == "failed" else _AFTER_BREAK for found in (dice, rules))
        return _report(
            min(filter(None, [broken, rewritten]), key=lambda found: found.seq or 0, default=OK), dice, rules
        )

    def _check_chain(self) -> None:
        history, erased = self.history, self._erased
        for step in history.folded(chain.checked_records(history.rules, history.records)):
            for seq, opening in chain.checked_reveals(step):
                known = self._proven.get(seq, NO_OPENINGS)
                if opening.seal.encode() not in known:
                    self._proven[seq] = encode([*decode_openings(known), opening])
            erased.update(erased_by(step.commit))
            self.table = step.after
        chain.check_whole(history, self.table, erased)

    def _check_play(self, upto: int) -> tuple[Finding, Finding]:
        """Checks the dice and rules of the first `upto` commits, knowing every secret that a later one revealed."""
        history, rules = self.history, self.history.rules
        dice = DiceCheck(rules)
        decisions = RulesCheck(
            rules,
            lambda seq: rules.codec.read(self._informed(history.records[seq - 1])),
            self.table.house.opened,
            self._erased,
        )
        bad_dice = bad_decision = None
        try:
            for step in history.folded(map(self._informed, islice(history.records, upto))):
                if not (step.commit.seq in self._erased and is_unopened_old_note(step.commit)):
                    bad_dice = bad_dice or dice.failure(step.commit)
                bad_decision = bad_decision or decisions.failure(step)
        except LogError as error:
            return bad_dice or _AFTER_BREAK, bad_decision or _failure(error)
        return bad_dice or dice.skipped.finding(), bad_decision or decisions.skipped.finding()

    def _informed(self, record: Record) -> Record:
        if record.seq not in self._proven:
            return record
        openings = [*decode_openings(record.openings), *decode_openings(self._proven[record.seq])]
        return replace(record, openings=encode(openings))


def _failure(error: LogError) -> Finding:
    return failed(error.seq or 1, str(error))


def _failure_of(check: Callable[[], None]) -> Finding | None:
    try:
        check()
    except LogError as error:
        return _failure(error)
    return None


def _report(chain: Finding, dice: Finding, rules: Finding) -> Report:
    found = {"chain": chain, "dice": dice, "rules": rules}
    return Report(
        chain.status,
        dice.status,
        rules.status,
        min((finding.seq for finding in found.values() if finding.seq), default=None),
        {name: finding.reason for name, finding in found.items() if finding.reason},
    )
