"""One command's place in the log: as it is hashed, as it is stored, and as it reads with its secrets opened."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Generic, TypeVar

from msgspec import Raw, Struct

from tiltyard.events.base import Event, Time, Value
from tiltyard.events.table import Hidden

FORMAT = 1
GENESIS = "0" * 64
"""What the first commit has for a previous hash."""

HIDDEN_COMMAND = Raw(b'{"type":"hidden"}')
"""What a hidden commit shows for its command."""

E = TypeVar("E", bound=Event, covariant=True)


class LogError(ValueError):
    """A stored log cannot be read. `seq` is the commit at fault, where one is."""

    def __init__(self, message: str, seq: int | None = None) -> None:
        super().__init__(message)
        self.seq = seq


class CommandSeal(Value, frozen=True):
    seal: str
    to: tuple[str, ...]


class Commit(Struct, Generic[E], frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """Stored with its secrets left out, these are the public bytes that every viewer hashes alike."""

    seq: int
    time: Time
    seat: str
    id: str
    bot: bool = False
    prompt: str = ""
    command: Raw
    """Without its free text, which is the commit's `Said`. While it is `sealed`, only its type."""
    sealed: CommandSeal | None = None
    events: tuple[E, ...]
    rules: int
    prev: str


class Opening(Value, frozen=True):
    """A secret, kept beside its commit and outside the hash."""

    seal: str
    salt: str
    value: Raw


class Record(Struct, frozen=True, gc=False):
    """A commit as a store holds it."""

    seq: int
    hash: str
    body: bytes
    openings: bytes
    """A JSON array of `Opening`."""


def hash_of(body: bytes) -> str:
    return sha256(body).hexdigest()


def seal_of(salt: str, value: bytes | Raw) -> str:
    return sha256(salt.encode() + value).hexdigest()


def is_hidden(commit: Commit[Event]) -> bool:
    """Whether the whole commit is behind the GM's screen, and not just a part of it."""
    return commit.command == HIDDEN_COMMAND


def flatten(events: tuple[Event, ...]) -> Iterator[Event]:
    """The events in order, with each opened `Hidden` giving way to those that it holds."""
    for event in events:
        if type(event) is Hidden and event.inside is not None:
            yield from event.inside.events
        else:
            yield event


def declared(commit: Commit[Event]) -> tuple[str, Raw]:
    """The commit's prompt and command, from behind the screen if they are hidden and opened."""
    first = commit.events[0] if commit.events else None
    if type(first) is Hidden and first.inside is not None and is_hidden(commit):
        return first.inside.prompt, first.inside.command
    return commit.prompt, commit.command
