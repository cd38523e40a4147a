"""Saved states, which spare a load most of its log. They are caches: one that is stale or damaged is ignored."""

import zlib
from functools import cache
from hashlib import sha256
from typing import Any

import msgspec

from tiltyard import __version__
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.events.codec import UNREADABLE, encode

EVERY = 100
"""Commits from one snapshot to the next."""

_CHECKSUM_BYTES = 4


def is_due(before: Table[Any], after: Table[Any]) -> bool:
    """Whether the commits between two states call for a snapshot of the later one.

    Each hundred commits get one at their start, and one at their first rewind. That rewind may be a take-back which
    reaches into the hundred before, and without its own snapshot every later load would have to follow it there.
    """
    start_of_hundred = after.seq - after.seq % EVERY
    is_first_rewind = _last_rewind(before) < start_of_hundred <= _last_rewind(after)
    return before.seq < start_of_hundred or is_first_rewind


def _last_rewind(table: Table[Any]) -> int:
    return table.scene.undone[-1].by if table.scene.undone else 0


def pack(rules: Rules, table: Table[Any]) -> bytes:
    packed = zlib.compress(encode(table), 1)
    return _mark(rules) + _checksum(packed) + packed


def unpack(rules: Rules, snapshot: bytes) -> Table[Any] | None:
    """None for one that another build made, or that has changed since."""
    mark = _mark(rules)
    rest = snapshot[len(mark) :]
    checksum, packed = rest[:_CHECKSUM_BYTES], rest[_CHECKSUM_BYTES:]
    if not snapshot.startswith(mark) or checksum != _checksum(packed):
        return None
    try:
        return _decoder(rules).decode(zlib.decompress(packed))
    except (zlib.error, *UNREADABLE):
        return None


def _checksum(packed: bytes) -> bytes:
    return zlib.crc32(packed).to_bytes(_CHECKSUM_BYTES)


@cache
def _decoder(rules: Rules) -> msgspec.json.Decoder[Table[Any]]:
    game = type(rules.blank)
    return msgspec.json.Decoder(Table[game])  # type: ignore[valid-type]


@cache
def _mark(rules: Rules) -> bytes:
    """Names the build and the shape of its state."""
    shape = msgspec.inspect.type_info(_decoder(rules).type)
    return sha256(f"{__version__} {rules.version} {shape}".encode()).hexdigest()[:16].encode()
