"""Finds what the installed packages offer, by their entry points. Each is imported when it is first used."""

from collections.abc import Collection, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tiltyard.domain.engine.core.ruleset import Rules

RULE_SETS = "tiltyard.rule_sets"


@cache
def installed(group: str) -> Mapping[str, EntryPoint]:
    """The entry points of a group, in the order of their names."""
    return {point.name: point for point in sorted(entry_points(group=group), key=lambda point: point.name)}


def rule_set_names() -> Collection[str]:
    return installed(RULE_SETS).keys()


@cache
def rule_set(name: str) -> "Rules":
    """Raises KeyError for a name that is not in `rule_set_names()`."""
    rules: Rules = installed(RULE_SETS)[name].load()
    return rules
