"""What a decision takes from outside the state: a command, the time, randomness, and sometimes the past."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from tiltyard.domain.engine.core.commands import Command
from tiltyard.domain.engine.core.state import Table
from tiltyard.events.base import Event
from tiltyard.events.commit import Commit


class CommandEnvelope(Struct, frozen=True):
    seat: str
    command: Command
    prompt: str = ""
    id: str = ""
    """Empty for what the server plays by itself."""
    bot: bool = False


class Lookback(Struct, frozen=True):
    """The part of the log that a command needs: commits `first` to `last`, and perhaps the state just before them."""

    first: int
    last: int
    state: bool


class Past(Struct, frozen=True):
    commits: Sequence[Commit[Event]]
    table: Table[Any] | None = None


class Context(Struct, frozen=True):
    now: int
    """Milliseconds since 1970."""
    salt: Callable[[], str]
    """128 fresh random bits in hex."""
    past: Past | None = None
    seeds: Mapping[str, str] = {}
    """By stream, the seeds to commit to in place of fresh ones: an audit passes those that the log revealed."""
    handler: Callable[[Any, Any], None] | None = None
    """An audit passes an earlier version's handler of the command, which takes it just as it was sent."""
