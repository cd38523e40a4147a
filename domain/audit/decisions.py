"""Decides every command again, and compares the result with what the log says happened."""

from collections import defaultdict

from msgspec.json import decode
from msgspec.structs import replace

from tiltyard.domain.audit.findings import OK, Finding, failed, unchecked
from tiltyard.domain.audit.old_rules import changes_since, decide_before, decide_today
from tiltyard.domain.table.given import Given
from tiltyard.domain.table.journal import FOLD_FAULTS, Journal
from tiltyard.domain.table.refusal import Refusal
from tiltyard.domain.table.versions import Case, Decide, Lost, edited
from tiltyard.domain.table.writing import sent_in
from tiltyard.events import table as ev
from tiltyard.events.base import Event, Reveal, Secret
from tiltyard.events.codec import NO_OPENINGS, encode
from tiltyard.events.commit import Commit, Record, flatten

_SEED_SEALED = "the seed is not revealed yet"
_SHOWN = 400


def check_rules(journal: Journal) -> Finding:
    skipped: dict[str, list[int]] = defaultdict(list)
    state_known, version = True, 1
    for commit, record in zip(journal.commits, journal.records, strict=True):
        seq = commit.seq
        unopened = {type(e) for e in commit.events if isinstance(e, Secret) and not e.salt}
        state_known = state_known and unopened <= {ev.Said, ev.SeedCommitted}
        if fault := _version_fault(commit.rules, version, journal.rules.version):
            return failed(seq, f"Commit {seq} claims version {commit.rules} of the rules, {fault}.")
        version = commit.rules
        if _holds_more(journal, record):
            return failed(seq, f"Commit {seq} holds a field that version {version} of the rules never wrote.")
        if not state_known:
            skipped["the state holds a secret that is not opened"].append(seq)
        elif commit.sealed and commit.sealed.seal.encode() not in record.openings:
            skipped["the command is sealed"].append(seq)
        elif ev.SeedCommitted in unopened and seq == 1:
            skipped[_SEED_SEALED].append(seq)
        else:
            try:
                found = _judge(_case_of(journal, commit), commit)
            except FOLD_FAULTS as error:
                return failed(seq, f"Commit {seq}'s command cannot be decided: {error}")
            if found.status == "failed":
                return found
            if found.status == "sealed":
                skipped[found.reason].append(seq)
    return unchecked(skipped)


def _version_fault(claimed: int, earlier: int, ours: int) -> str | None:
    if claimed > ours:
        return f"and this Tiltyard knows none after {ours}. If a later release wrote the log, upgrade to check it"
    if claimed < 1:
        return "and there has been none"
    if claimed < earlier:
        return f"after a commit of version {earlier}"
    return None


def _judge(case: Case, stored: Commit[Event]) -> Finding:
    """`OK` if today's rules give the commit, or those of its own version do."""
    found = _compare(stored, case, decide_today)
    if found.status != "failed" or not (changes := changes_since(case.rules, stored.rules)):
        return found
    decide = decide_before(changes)
    found = _compare(stored, case, decide)
    lost = [change for change in changes if isinstance(change, Lost) and change.bears_on(case)]
    if found.status == "failed" and lost and _differs_only_by(lost, stored, case, decide):
        return Finding("sealed", " and ".join(f"version {change.version} changed {change.rule}" for change in lost))
    return found


def _compare(stored: Commit[Event], case: Case, decide: Decide) -> Finding:
    seq = stored.seq
    try:
        fault = _difference(stored, decide(case))
    except Refusal as refusal:
        if refusal.code == "no_seed":
            return Finding("sealed", _SEED_SEALED)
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


def _holds_more(journal: Journal, record: Record) -> bool:
    """Reading skips an unknown field. Under a version that we know, only a forger writes one."""
    known = encode(journal.rules.codec.read(replace(record, openings=NO_OPENINGS)))
    return known != record.body and not _within(decode(record.body), decode(known))


def _within(stored: object, known: object) -> bool:
    if isinstance(stored, dict) and isinstance(known, dict):
        return all(key in known and _within(value, known[key]) for key, value in stored.items())
    if isinstance(stored, list) and isinstance(known, list):
        return len(stored) <= len(known) and all(map(_within, stored, known))
    return True


def _case_of(journal: Journal, commit: Commit[Event]) -> Case:
    sent = sent_in(journal.rules, commit, erased="erased")
    seeds = {str(e.stream): e.seed for e in commit.events if type(e) is ev.SeedCommitted and e.seed}
    given = Given(commit.time, lambda: "0" * 32, journal.past_for(sent.command, commit.seq - 1), seeds)
    return Case(journal.rules, journal.tables[commit.seq - 1], sent, given)


def _difference(stored: Commit[Event], fresh: Commit[Event]) -> str | None:
    for said, due in zip(stored.events, fresh.events, strict=False):
        if type(said) is type(due) and isinstance(said, Secret):
            # Seals come from random salts, and `chain` has checked them. What is unopened cannot be compared.
            unknown = {} if said.salt else {said.field: None}
            due = replace(due, seal=said.seal, salt=said.salt, **unknown)
        elif type(said) is type(due) and isinstance(said, Reveal):
            due = replace(due, proof=said.proof)
        if encode(said) != encode(due):
            return _contrast(encode(said).decode(), encode(due).decode())
    if len(stored.events) != len(fresh.events):
        return f"it has {len(stored.events)} events where they give {len(fresh.events)}"
    if _declaration(stored) != _declaration(fresh):
        return "its prompt or command is not the one that its events answer"
    return None


def _declaration(commit: Commit[Event]) -> object:
    return commit.prompt, bytes(commit.command), commit.sealed.to if commit.sealed else None


def _contrast(said: str, due: str) -> str:
    """Two events as JSON. Long ones are cut down to the part where they first differ."""
    alike = next((place for place, (a, b) in enumerate(zip(said, due, strict=False)) if a != b), 0)
    start = max(alike - _SHOWN // 2, 0)

    def part(text: str) -> str:
        return f"{'...' if start else ''}{text[start : start + _SHOWN]}{'...' if text[start + _SHOWN :] else ''}"

    return f"it has {part(said)} where they give {part(due)}"
