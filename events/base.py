"""The three shapes of event: plain, holding a secret, and revealing one.

A class's name is its stored tag and a default is left out of the stored bytes, so neither may change once released.

Events and states are trees, which reference counts free. `gc=False` keeps the cycle collector from walking a whole log
of them again and again.
"""

from inspect import get_annotations
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

GM = "gm"
SPECTATOR = "spectator"
REFEREE = "referee"
"""The seat of the commits that the server makes by itself."""
EVERYONE = "*"

Time = Annotated[int, Meta(ge=0, lt=253_402_300_800_000)]
"""Milliseconds since 1970. Stores and calendars cannot hold one past the year 9999."""


class Value(Struct, frozen=True, omit_defaults=True, gc=False):
    """A part of an event."""


class Event(Struct, frozen=True, omit_defaults=True, tag_field="type", tag=True, gc=False):
    """Something that happened at the table, with its outcome."""


class TableEvent(Event, frozen=True):
    """An event that the table folds itself. A rule set's `evolve` never sees one."""


class Secret(Event, frozen=True, kw_only=True):
    """An event with one field that the hashed bytes hold only as a salted digest.

    That `field` is the last unless it is named. It defaults to None, which is what it reads as for anyone who may not
    open it. The rules fill in the field alone; `seal`, `to` and `salt` are added when the commit is written.
    """

    field: ClassVar[str]
    shown_to: ClassVar[Literal["owner", "seat_and_gm", "gm", "everyone", "nobody"]] = "owner"

    seal: str = ""
    to: tuple[str, ...] = ()
    salt: str = ""

    def __init_subclass__(cls) -> None:
        _name_last_field(cls)

    def owner(self) -> str:
        """The combatant whose seat may read an "owner" secret, or the seat of a "seat_and_gm" one."""
        return getattr(self, "combatant", "")

    def topic(self) -> str:
        """The name by which a `Reveal` finds this secret. A later secret with the same topic takes its place."""
        return f"{self.field}:{self.owner()}" if self.shown_to == "owner" else ""


class Proof(Value, frozen=True):
    """Where a secret was sealed, and the salt that opens it."""

    seq: int
    salt: str


class Reveal(Event, frozen=True, kw_only=True):
    """An event whose `field` repeats, byte for byte, the latest secret sealed under its topic."""

    field: ClassVar[str]

    proof: Proof | None = None

    def __init_subclass__(cls) -> None:
        _name_last_field(cls)

    def topic(self) -> str:
        return f"{self.field}:{getattr(self, 'combatant', '')}"


def _name_last_field(kind: type[Secret | Reveal]) -> None:
    if not hasattr(kind, "field"):
        kind.field = list(get_annotations(kind))[-1]


class Reason(Value, frozen=True):
    """One rule's part in a result: so many dice, so much obstacle, and where they came from."""

    rule: str
    """An id in the rule set's book. An id keeps its meaning for good: a corrected rule gets a new one."""
    amount: int = 0
    of: str = ""
    """What `amount` counts, where the place of the reason does not say: "boost", "upgrade"."""
    note: str = ""
    """The particular: a skill, a weapon, a modifier's name."""
