"""Values that outlive an encounter, such as a campaign or its library, each changed by compare-and-set.

A record is stored as an encounter is. Its value is a setting, and each write adds one small commit beside it. So the
head of that log is its version, and it can hold links, be deleted, and be copied, in every kind of store.
"""

from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

from tiltyard.events.base import REFEREE
from tiltyard.events.codec import NO_OPENINGS, UNREADABLE
from tiltyard.events.commit import GENESIS, LogError, Record, hash_of
from tiltyard.server.clock import now_ms
from tiltyard.server.stores.base import Batch, Listing, Store

V = TypeVar("V")

VALUE = "value"
"""The setting that holds a record's value."""
_PREFIX = "record-"


class Version(Struct, frozen=True):
    """The default is that of a record that was never written."""

    seq: int = 0
    head: str = GENESIS


class Stored(Struct, Generic[V], frozen=True):
    value: V
    version: Version


def record_id(kind: str, key: str) -> str:
    return f"{_PREFIX}{kind}-{key}"


def is_record(stored_id: str) -> bool:
    """Whether a listing or a deletion with this id is a record's, and so no encounter's."""
    return stored_id.startswith(_PREFIX)


async def read(store: Store, record: str, kind: type[V]) -> Stored[V] | None:
    """None if it was never written, or is deleted."""
    # The version is read first. If a write comes between the two reads, a write after this read then fails.
    listing = await store.listing(record)
    if listing is None:
        return None
    try:
        value = msgspec.json.decode(await store.setting(record, VALUE) or "", type=kind)
    except UNREADABLE:
        raise LogError("Its campaign's record cannot be read.") from None
    return Stored(value, Version(listing.seq, listing.head))


async def write(
    store: Store,
    record: str,
    value: object,
    after: Version,
    *,
    tokens: Mapping[str, str] = {},
    unlinked: Sequence[str] = (),
    settings: Mapping[str, str] = {},
) -> Version:
    """Raises `Conflict` unless `after` is still its version. The keywords are as in a `Batch`."""
    seq, time, encoded = after.seq + 1, now_ms(), msgspec.json.encode(value)
    commit = {"seq": seq, "prev": after.head, "time": time, "seat": REFEREE, "id": "", "value": hash_of(encoded)}
    body = msgspec.json.encode(commit)
    head = hash_of(body)
    await store.append(
        Batch(
            Listing(record, "", "", "record", seq, head, time),
            after.head,
            [Record(seq, head, body, NO_OPENINGS)],
            tokens=tokens,
            unlinked=unlinked,
            settings={**settings, VALUE: encoded.decode()},
        )
    )
    return Version(seq, head)
