"""Who may open which seal, and a commit with the other secrets taken out."""

from typing import Any

from msgspec import Raw
from msgspec.structs import replace

from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.events.base import EVERYONE, GM, Event, Secret
from tiltyard.events.codec import mask
from tiltyard.events.commit import Commit, is_hidden
from tiltyard.events.table import Hidden, Said

T = Table[Any]

ALL_SEEING = "*"
"""The viewer who sees all that a state or commit holds. Only for opened encounters, and for logs already in hand."""


def may_open(table: T, viewer: str, seq: int, seal: str, to: tuple[str, ...]) -> bool:
    """Whether, as things stand in `table`, the viewer may read a secret sealed in commit `seq`."""
    house = table.house
    return (
        EVERYONE in to
        or viewer in to
        or viewer == ALL_SEEING
        or seq < house.opened
        or seal in house.shown.get(viewer, ())
    )


def is_public(commit: Commit[Event]) -> bool:
    """Whether every viewer's entry is the whole of its events."""
    return not [event for event in commit.events if isinstance(event, Secret) and EVERYONE not in event.to]


def readable_seals(table: T, viewer: str, commit: Commit[Event]) -> tuple[str, ...]:
    """The commit's seals that the viewer may open. Viewers with the same answer read the same entry."""
    sealed = [(event.seal, event.to) for event in commit.events if isinstance(event, Secret)]
    if commit.sealed:
        sealed.append((commit.sealed.seal, commit.sealed.to))
    return tuple([seal for seal, to in sealed if may_open(table, viewer, commit.seq, seal, to)])


def masked(commit: Commit[Event], readable: tuple[str, ...]) -> Commit[Event]:
    """The commit with every secret taken out but the readable ones."""
    events = [mask(e) if isinstance(e, Secret) and e.seal not in readable else e for e in commit.events]
    command = Raw(b"null") if commit.sealed and commit.sealed.seal not in readable else commit.command
    if is_hidden(commit):
        # The seal of its words is there whether or not it has any. Only words that the viewer can read are a line.
        opened = any(type(event) is Hidden and event.inside is not None for event in events)
        events = [event for event in events if type(event) is not Said or (opened and event.text != "")]
    return replace(commit, events=tuple(events), command=command)


def seen_by(rules: Rules, table: T, viewer: str, commit: Commit[Event]) -> Commit[Event]:
    """Any commit of the log, as the viewer may read it."""
    seen = masked(commit, readable_seals(table, viewer, commit))
    notes_are_unsealed = commit.rules == 1
    if notes_are_unsealed and not may_open(table, viewer, commit.seq, seal="", to=(GM,)):
        return rules.without_notes(seen)
    return seen
