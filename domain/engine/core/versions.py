"""How a version of the rules says what it changed, so that `verify` can still check the commits of earlier ones.

A forger can mark any commit as old, so each change should excuse as little as it can. Prefer `Added` and `Replaced`,
which excuse nothing: the old commit is still checked exactly. `Lost` is for an old rule that is not worth keeping.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.state import Table
from tiltyard.events.base import Event
from tiltyard.events.commit import Commit
from tiltyard.events.table import Hidden

if TYPE_CHECKING:
    from tiltyard.domain.engine.core.ruleset import Rules

TABLE_VERSION = 2
"""The latest version that changed a rule of the table's. No rule set's version is below it."""


class Case(Struct, frozen=True):
    """A logged command, with all that deciding it takes. Its stored events are not here, since they may be forged."""

    rules: "Rules"
    table: Table[Any]
    """The state just before the command."""
    envelope: CommandEnvelope
    context: Context


Decide = Callable[[Case], Commit[Event]]
"""Gives the commit with its secrets open, or raises `Refusal`."""


@dataclass(frozen=True, kw_only=True)
class Change:
    version: int
    """The first version that has the change."""
    rule: str
    """What changed, as a phrase for `verify` to print: "who may read a combatant's notes"."""


@dataclass(frozen=True, kw_only=True)
class Added(Change):
    """Events, and fields of events or of their parts, that earlier versions did not write."""

    events: tuple[type[Event], ...] = ()
    fields: Mapping[type[Struct], tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Replaced(Change):
    """A rule whose old outcome can still be worked out."""

    bears_on: Callable[[Case], bool]
    formerly: Callable[[Case, Decide], Commit[Event]]
    """The commit as it was before this change. It is given the way to decide with the change, and may use it."""


@dataclass(frozen=True, kw_only=True)
class Lost(Change):
    """A rule whose old outcome cannot be worked out. An old commit that differs by it reads `sealed`."""

    bears_on: Callable[[Case], bool]
    may_differ: tuple[type[Event], ...]
    """All of the commit's other events must be today's. If today's rules refuse the command, it may have no others."""


def edited(commit: Commit[Event], edit: Callable[[Event], Iterable[Event]]) -> Commit[Event]:
    """The commit with each event, hidden ones too, giving way to those that `edit` returns for it."""
    return replace(commit, events=_edited(commit.events, edit))


def _edited(events: tuple[Event, ...], edit: Callable[[Event], Iterable[Event]]) -> tuple[Event, ...]:
    done: list[Event] = []
    for event in events:
        if type(event) is Hidden and event.inside is not None:
            event = replace(event, inside=replace(event.inside, events=_edited(event.inside.events, edit)))
        done += edit(event)
    return tuple(done)
