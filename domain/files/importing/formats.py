"""What a rule set offers `tiltyard import`, and what its importers hand back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from tiltyard.domain.engine.core.refusal import BrokenRule
from tiltyard.domain.engine.packages import installed, load
from tiltyard.domain.files.importing.draft import Draft
from tiltyard.domain.files.importing.node import Node
from tiltyard.domain.files.importing.row import Row

Armory = Mapping[str, Any]
"""The weapons of every list that was given, by `squashed` name or key. Only the game system looks inside one."""


@dataclass(frozen=True)
class Entry:
    """One combatant of a file, not read yet: a weapon list may come in a later file, and a search may pass it by."""

    name: str
    read: Callable[[Armory], Draft]
    """Raises `Unreadable`."""


@dataclass(frozen=True)
class Contents:
    """What one file holds."""

    entries: list[Entry] = field(default_factory=list)
    weapons: Armory = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def entries_of(nodes: Iterable[Node], read: Callable[[Node, Armory], Draft]) -> list[Entry]:
    return [Entry(node.name, partial(read, node)) for node in nodes]


Formats = Mapping[str, Callable[[Node], Contents | None]]
"""Readers, by the words in which users are told of their format. Each gives None for a file of another format."""


@dataclass(frozen=True, kw_only=True)
class Columns:
    """How a spreadsheet holds a combatant. A column is known by its `squashed` title."""

    stats: tuple[str, ...]
    """The columns that every sheet has. They tell which game it is for."""
    other_titles: Mapping[str, str] = field(default_factory=dict)
    """For a column, the other titles that it may have, with spaces between."""
    read: Callable[[Row, Armory], Draft]


@dataclass(frozen=True, kw_only=True)
class Importers:
    """Named by an entry point in the group `tiltyard.importers`, under its rule set's name. Every part is optional."""

    json: Formats = field(default_factory=dict)
    xml: Formats = field(default_factory=dict)
    columns: Columns | None = None

    # What becomes of a value that the rule set's sheet does not take. In any other field, it costs the combatant.
    figures: tuple[str, ...] = ()
    """Fields that hold one figure, which is then asked for."""
    tables: tuple[str, ...] = ()
    """Fields that hold figures by name, which are then asked for."""
    lists: tuple[str, ...] = ()
    """Fields with entries. A bad figure of an entry is asked for, and any other fault leaves the entry out."""


def installed_importers() -> tuple[dict[str, Importers], list[str]]:
    """By the name of their rule set, with a warning for each package whose importers are broken."""
    found, warnings = {}, []
    for name, point in installed("tiltyard.importers").items():
        try:
            found[name] = load(point, Importers)
        except BrokenRule as broken:
            warnings.append(f"The importers for {name} were left out. {broken}")
    return found, warnings
