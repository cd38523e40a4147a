"""Reads and checks a stored log a page at a time, without any rule set."""

import asyncio
from collections.abc import AsyncIterator

import msgspec
from msgspec import Struct

from tiltyard.events.codec import NO_OPENINGS, UNREADABLE, decode_openings
from tiltyard.events.commit import GENESIS, LogError, Record, hash_of, seal_of
from tiltyard.server.stores.base import Listing, Store

PAGE = 100
END = 2**31


class Heading(Struct):
    """A commit's place in the chain, and the command that made it."""

    seq: int
    seat: str
    id: str
    prev: str


class _Event(Struct):
    type: str
    commit: object = None


class _Events(Struct):
    events: list[_Event]


_read_heading = msgspec.json.Decoder(Heading).decode
_read_events = msgspec.json.Decoder(_Events).decode


async def pages_of(store: Store, encounter: str, after: int = 0, upto: int = END) -> AsyncIterator[list[Record]]:
    while after < upto:
        wanted = min(PAGE, upto - after)
        if page := await store.read(encounter, after, wanted):
            yield page
        if len(page) < wanted:
            return
        after += wanted
        await asyncio.sleep(0)


async def commit_with_hash(store: Store, encounter: str, seq: int, wanted: str) -> Record | None:
    """The encounter's commit `seq`, if it has that hash. Then the whole log up to there is the expected one."""
    found = await store.read(encounter, seq - 1, 1)
    return found[0] if found and found[0].hash == wanted else None


async def same_commit_in(store: Store, encounter: str, record: Record) -> Record | None:
    """That encounter's copy of another's commit, if it has one. Their openings may differ."""
    return await commit_with_hash(store, encounter, record.seq, record.hash)


def erased_by(record: Record) -> list[int]:
    """The earlier commits whose words this one erases."""
    if b'"Erased"' not in record.body:
        return []
    try:
        events = _read_events(record.body).events
    except UNREADABLE:
        raise LogError(f"Commit {record.seq} cannot be read.", record.seq) from None
    return [event.commit for event in events if event.type == "Erased" and isinstance(event.commit, int)]


def require_sealed(record: Record) -> None:
    try:
        openings = () if record.openings == NO_OPENINGS else decode_openings(record.openings)
    except UNREADABLE:
        raise LogError(f"Commit {record.seq}'s secrets cannot be read.", record.seq) from None
    for opening in openings:
        if seal_of(opening.salt, opening.value) != opening.seal:
            raise LogError(f"Commit {record.seq} has a secret that does not match its seal.", record.seq)


def require_intact(record: Record, seq: int) -> None:
    """Raises `LogError` unless this is commit `seq`, and neither it nor its secrets have changed in the store."""
    if record.seq != seq:
        raise LogError(f"Commit {seq} is missing.", seq)
    if hash_of(record.body) != record.hash:
        raise LogError(f"Commit {seq} does not have its hash.", seq)
    require_sealed(record)


class ChainChecker:
    """Takes a log's commits in order. Raises `LogError` at the first that is not as it was written."""

    def __init__(self) -> None:
        self.seq, self.head = 0, GENESIS

    def add(self, record: Record) -> Heading:
        seq = self.seq + 1
        require_intact(record, seq)
        try:
            heading = _read_heading(record.body)
        except UNREADABLE:
            raise LogError(f"Commit {seq} cannot be read.", seq) from None
        if heading.prev != self.head:
            raise LogError(f"Commit {seq} does not follow from the one before it.", seq)
        self.seq, self.head = seq, record.hash
        return heading

    def require_end(self, listing: Listing) -> None:
        if (self.seq, self.head) != (listing.seq, listing.head):
            raise LogError(f"Commit {self.seq + 1} is missing.", self.seq + 1)


async def is_sound(store: Store, encounter: str) -> bool:
    chain = ChainChecker()
    try:
        if not (metadata := await store.metadata(encounter)):
            return False
        async for page in pages_of(store, encounter, upto=metadata.listing.seq):
            for record in page:
                chain.add(record)
        chain.require_end(metadata.listing)
    except LogError:
        return False
    return True
