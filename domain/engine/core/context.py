"""What a decision takes from outside the state: a command, the time, randomness, and sometimes the past."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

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
    again: int = 0
    """The commit that the referee repeats with this, in the name of the seat that sent it."""


REACH = 1000
"""How many commits back a correction can reach. All of them are played again at once."""


class Lookback(Struct, frozen=True):
    """The part of the log that a command needs: commits `first` to `last`."""

    first: int
    last: int
    needs: Literal["commits", "rolls", "states"]
    """The commits alone; their rolls and the state before the first; or the commits with every state around them."""


class Past(Struct, frozen=True):
    commits: Sequence[Commit[Event]]
    tables: Mapping[int, Table[Any]] = {}
    """By commit and in order, the state after it."""

    def commit(self, seq: int) -> Commit[Event]:
        """For a past that has every state."""
        return self.commits[seq - 1 - self.start]

    @property
    def start(self) -> int:
        """The commit just before the first."""
        return int(next(iter(self.tables)))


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
    names_as_written: bool = False
    """An audit sets it for version 1, which let two combatants have one name."""
    bots_throw: bool = False
    """An audit sets it for version 1, which asked a bot for real dice if the seat's player had thrown them."""
