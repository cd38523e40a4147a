"""Finds what the installed packages offer, by their entry points. Each is imported when it is first used."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TypeVar

from tiltyard.domain.engine.core.refusal import BrokenRule

T = TypeVar("T")


@cache
def installed(group: str) -> Mapping[str, EntryPoint]:
    """The entry points of a group, in the order of their names. No other package can replace one of Tiltyard's own."""
    own_last = sorted(entry_points(group=group), key=lambda point: (point.name, point.module.startswith("tiltyard.")))
    return {point.name: point for point in own_last}


def load(point: EntryPoint, kind: type[T]) -> T:
    """Raises `BrokenRule`, since importing another's package can fail in any way."""
    try:
        found = point.load()
    except Exception as error:
        raise BrokenRule(f"{point.value} cannot be loaded: {error!r}") from error
    if not isinstance(found, kind):
        raise BrokenRule(f"{point.value} is not of the type {kind.__name__}.")
    return found
