"""What some events come to, so that two ways of playing the same thing can be compared."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.projection.story import story
from tiltyard.events.base import Event, Reveal, Secret
from tiltyard.events.table import EncounterEnded


class Told(NamedTuple):
    story: tuple[str, ...]
    results: list[object]
    """One for each line that counts in a comparison."""
    result_lines: list[str]
    """Those lines."""


def told(rules: Rules, table: Table[Any], events: Sequence[Event]) -> Told:
    results = [(event, _result_of(rules, event)) for event in events]
    results = [(event, result) for event, result in results if result is not None]
    lines = story(rules, [event for event, _ in results], table.house.cast, game=table.game)
    compared = [line for line in lines if results[line.event][1] != ""]
    return Told(
        tuple(line.text for line in lines),
        [results[line.event][1] for line in compared],
        [line.text for line in compared],
    )


def _result_of(rules: Rules, event: Event) -> object:
    if type(event) is EncounterEnded:
        return event
    if type(event) not in rules.events or isinstance(event, Secret):
        return None
    return rules.result(replace(event, proof=None) if isinstance(event, Reveal) else event)


def reveals_in(events: Sequence[Event]) -> list[Event]:
    return [replace(event, proof=None) for event in events if isinstance(event, Reveal)]


def until_new_reveal(events: list[Event], seen: Sequence[Event]) -> list[Event]:
    """A rehearsal's events, as far as they reveal nothing but what has been `seen`."""
    is_new = (isinstance(event, Reveal) and event not in seen for event in events)
    return events[: next((place for place, new in enumerate(is_new) if new), None)]
