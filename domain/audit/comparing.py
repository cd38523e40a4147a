"""Compares a stored commit with what the rules give for its command: today's rules, or those of its own version."""

from msgspec.structs import replace

from tiltyard.domain.audit.findings import OK, Finding, failed
from tiltyard.domain.audit.old_rules import changes_since, decide_before, decide_today
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.versions import Case, Decide, Lost, edited
from tiltyard.events.base import Event, Reveal, Secret
from tiltyard.events.codec import encode
from tiltyard.events.commit import Commit, flatten

_SHOWN = 400


class SeedMissing(Exception):
    """The command rolls dice, and this copy of the log does not hold their seed."""


def judge(case: Case, stored: Commit[Event]) -> Finding:
    """`OK` if today's rules give the commit, or those of its own version do."""
    found = _compare(stored, case, decide_today)
    if found is OK or not (changes := changes_since(case.rules, stored.rules)):
        return found
    decide = decide_before(changes)
    found = _compare(stored, case, decide)
    lost = [change for change in changes if isinstance(change, Lost) and change.bears_on(case)]
    if found is not OK and lost and _differs_only_by(lost, stored, case, decide):
        return Finding("sealed", " and ".join(f"version {change.version} changed {change.rule}" for change in lost))
    return found


def _compare(stored: Commit[Event], case: Case, decide: Decide) -> Finding:
    seq = stored.seq
    try:
        fault = _difference(stored, decide(case))
    except Refusal as refusal:
        if refusal.code == "no_seed":
            raise SeedMissing from None
        return failed(seq, f"The rules refuse commit {seq}'s command: {refusal.message}")
    return failed(seq, f"Commit {seq} is not what the rules give: {fault}.") if fault else OK


def _differs_only_by(lost: list[Lost], stored: Commit[Event], case: Case, decide: Decide) -> bool:
    def others(event: Event) -> list[Event]:
        return [] if any(type(event) in change.may_differ for change in lost) else [event]

    rest = edited(stored, others)
    try:
        return _difference(rest, edited(decide(case), others)) is None
    except Refusal:
        return not list(flatten(rest.events))


def _difference(stored: Commit[Event], fresh: Commit[Event]) -> str | None:
    for logged, decided in zip(stored.events, fresh.events, strict=False):
        if type(logged) is type(decided) and isinstance(logged, Secret):
            # Seals come from random salts, and `chain` has checked them. What is unopened cannot be compared.
            unknown = {} if logged.salt else {logged.field: None}
            decided = replace(decided, seal=logged.seal, salt=logged.salt, **unknown)
        elif type(logged) is type(decided) and isinstance(logged, Reveal):
            decided = replace(decided, proof=logged.proof)
        if encode(logged) != encode(decided):
            return _contrast(encode(logged).decode(), encode(decided).decode())
    if len(stored.events) != len(fresh.events):
        return f"it has {len(stored.events)} events where they give {len(fresh.events)}"
    if _declaration(stored) != _declaration(fresh):
        return "its prompt or command is not the one that its events answer"
    return None


def _declaration(commit: Commit[Event]) -> object:
    return commit.prompt, bytes(commit.command), commit.sealed.to if commit.sealed else None


def _contrast(logged: str, decided: str) -> str:
    """Two events as JSON. Long ones are cut down to the part where they first differ."""
    alike = next((place for place, (a, b) in enumerate(zip(logged, decided, strict=False)) if a != b), 0)
    start = max(alike - _SHOWN // 2, 0)

    def part(text: str) -> str:
        return f"{'...' if start else ''}{text[start : start + _SHOWN]}{'...' if text[start + _SHOWN :] else ''}"

    return f"it has {part(logged)} where they give {part(decided)}"
