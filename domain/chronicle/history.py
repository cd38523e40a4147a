"""What changed for a character between two encounters. No event tells of that, so it is found by comparing."""

from collections.abc import Iterable, Iterator

from tiltyard.domain.chronicle.chapter import Standing, Stay
from tiltyard.domain.chronicle.found import Arrival, Difference


def arrivals(stays: Iterable[tuple[str, Stay]]) -> Iterator[Arrival]:
    """`stays` are one character's, each with its encounter, oldest first."""
    since, before = "", None
    for encounter, stay in stays:
        # A whole sheet would bury what else they first came with.
        at_first = {"sheet": stay.came_with.get("sheet", {})}
        if differences := list(_differences(at_first if before is None else before, stay.came_with)):
            yield Arrival(encounter, stay.commit, stay.time, "" if before is None else since, differences)
        since, before = encounter, stay.left_with


def _differences(before: Standing, after: Standing) -> Iterator[Difference]:
    for kind in before | after:
        was, now = before.get(kind, {}), after.get(kind, {})
        for what in was | now:
            if was.get(what) != now.get(what):
                yield Difference(kind, what, was.get(what, ""), now.get(what, ""))
