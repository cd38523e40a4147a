"""The hash chain, the seals and the reveals. Each check raises `LogError` at the first commit that fails it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from tiltyard.domain.audit.history import Folded, History
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Sealed, Table
from tiltyard.domain.engine.log.writing import sealed_for
from tiltyard.domain.engine.projection.secrecy import readable_seals
from tiltyard.domain.engine.rulings.erasing import erased_by, seals_of_words
from tiltyard.events.base import SPECTATOR, Event, Reveal, Secret
from tiltyard.events.codec import NO_OPENINGS, UNREADABLE, decode_openings, mask
from tiltyard.events.commit import GENESIS, Commit, LogError, Opening, Record, hash_of, seal_of
from tiltyard.events.table import EncounterOpened, SeedCommitted


class _Unparsed(Struct):
    events: tuple[dict[str, Raw], ...]


class _Versioned(Struct):
    rules: int


_unparsed = msgspec.json.Decoder(_Unparsed).decode


def latest_state(history: History) -> Table[Any]:
    """The state after the last commit, once the hashes and seals hold and no secret is found missing."""
    erased: set[int] = set()
    for folded in history.folded(checked_records(history.rules, history.records)):
        erased.update(erased_by(folded.commit))
    check_whole(history, folded.after, erased)
    return folded.after


def checked_records(rules: Rules, records: Iterable[Record]) -> Iterator[Record]:
    """Each record, once its hash, its link to the last and its openings have been checked."""
    head = GENESIS
    for record in records:
        seq = record.seq
        if hash_of(record.body) != record.hash:
            raise LogError(f"Commit {seq} does not have the hash that it claims: one of the two was changed.", seq)
        public = _public(rules, record)
        if public.prev != head:
            raise LogError(f"Commit {seq} does not follow from the commit before it.", seq)
        _check_openings(record, public)
        head = record.hash
        yield record


def _public(rules: Rules, record: Record) -> Commit[Event]:
    try:
        return rules.codec.read(replace(record, openings=NO_OPENINGS))
    except LogError:
        with suppress(*UNREADABLE):
            if (version := msgspec.json.decode(record.body, type=_Versioned).rules) > rules.version:
                raise LogError(too_new(record.seq, version, rules), record.seq) from None
        raise


def too_new(seq: int, version: int, rules: Rules) -> str:
    return (
        f"Commit {seq} claims version {version} of the rules, and this Tiltyard knows none after {rules.version}. "
        "If a later release wrote the log, upgrade to check it."
    )


def _check_openings(record: Record, public: Commit[Event]) -> None:
    seq = record.seq
    secrets = [event for event in public.events if isinstance(event, Secret)]
    if any(mask(secret) != secret or not secret.seal for secret in secrets):
        raise LogError(f"Commit {seq} holds a secret that is not sealed.", seq)
    unopened = {secret.seal for secret in secrets} | ({public.sealed.seal} if public.sealed else set())
    try:
        openings = decode_openings(record.openings)
    except UNREADABLE as error:
        raise LogError(f"Commit {seq}'s openings cannot be read: {error}", seq) from None
    for opening in openings:
        if opening.seal not in unopened or not _matches_its_seal(opening):
            raise LogError(f"Commit {seq} has a secret that does not match its seal.", seq)
        unopened.remove(opening.seal)


def _matches_its_seal(opening: Opening) -> bool:
    # With a salt of any length, the start of the value could be passed off as the end of the salt.
    return len(opening.salt) == 32 and seal_of(opening.salt, opening.value) == opening.seal


def checked_reveals(folded: Folded) -> Iterator[tuple[int, Opening]]:
    """Checks each reveal against its seal. For a secret that was not open, gives its commit and what now opens it."""
    commit = folded.commit
    fresh: dict[str, Sealed] = {}
    for place, event in enumerate(commit.events):
        if isinstance(event, Secret):
            fresh[event.topic()] = Sealed(commit.seq, event.seal, event.salt)
        elif isinstance(event, Reveal):
            sealed = fresh.get(event.topic()) or sealed_for(folded.before, event) or Sealed(0, "", "")
            if not sealed.seal and event.proof is None:
                continue
            value = _unparsed(folded.record.body).events[place].get(event.field, Raw(b"null"))
            opening = Opening(sealed.seal, event.proof.salt if event.proof else "", value)
            if event.proof is None or event.proof.seq != sealed.seq or not _matches_its_seal(opening):
                raise LogError(f"Commit {commit.seq} reveals something other than what was sealed.", commit.seq)
            if not sealed.salt:
                yield sealed.seq, opening


def check_whole(history: History, table: Table[Any], erased: set[int]) -> None:
    """The header is this log's, and the file has just the secrets that its seat may read, less erased words."""
    header = history.header
    if header.head != table.head or header.encounter != table.house.encounter:
        raise LogError(f"The header names another head or encounter than commit {table.seq} does.", table.seq)
    if header.seat != SPECTATOR and header.seat not in table.house.seats:
        raise LogError(f"The header names a seat, {header.seat!r}, that the encounter does not have.", 1)
    for record in history.records:
        commit = history.rules.codec.read(record)
        readable = set(readable_seals(table, header.seat, commit))
        held = {opening.seal for opening in decode_openings(record.openings)}
        excused = seals_of_words(commit) if commit.seq in erased else set()
        if any(type(event) is EncounterOpened for event in commit.events):
            # These seeds roll no die, and a log that was loaded into another server went there without them.
            excused |= {event.seal for event in commit.events if type(event) is SeedCommitted}
        if readable - held - excused:
            raise LogError(f"Commit {commit.seq} lacks a secret that {header.seat} may read.", commit.seq)
        if held - readable:
            raise LogError(f"Commit {commit.seq} has a secret that {header.seat} may not read.", commit.seq)


def check_receipts(records: Sequence[Record], receipts: Iterable[tuple[int, str]]) -> None:
    for seq, head in sorted(receipts):
        if seq > len(records):
            message = f"A receipt is for commit {seq}, and the log ends at {len(records)}: it was cut short."
            raise LogError(message, len(records) + 1)
        if not records[seq - 1].hash.startswith(head):
            raise LogError(f"Commit {seq} is not the one in the receipt: it, or one before it, was rewritten.", seq)
