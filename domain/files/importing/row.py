"""One row of a spreadsheet."""

import re

from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.engine.reading.spelling import squashed
from tiltyard.domain.files.importing.cells import items_in, says_nothing
from tiltyard.domain.files.importing.node import Unreadable
from tiltyard.domain.files.questions import UNKNOWN

EVERY_SHEET = ("id", "side", "control", "count")

_WEAPON_COLUMN = re.compile(r"(?:weapon)?([0-9]?)([a-z]*)([0-9]?)")
_MAX_CELL = 4000


class Row:
    """Cells by column. Each is taken once, so what is left at the end was not used."""

    def __init__(self) -> None:
        self.cells: dict[str, str] = {}
        self.titles: dict[str, str] = {}

    def put(self, column: str, title: str, cell: str) -> None:
        if len(cell) > _MAX_CELL:
            raise Unreadable(f"The cell under {title[:40]!r} is longer than {_MAX_CELL:,} characters.")
        if cell and self.cells.setdefault(column, cell) != cell:
            raise Unreadable(f"The columns {self.titles[column]!r} and {title!r} mean the same, and differ.")
        self.titles.setdefault(column, title)

    def take(self, column: str) -> str:
        return self.cells.pop(squashed(column), "")

    def take_all(self, *columns: str) -> Document:
        return {column: cell for column in columns if not says_nothing(cell := self.take(column))}

    def take_needed(self, *columns: str) -> Document:
        """Takes figures that everyone has. One that is left empty under its title is asked for."""
        asked: Document = {column: UNKNOWN for column in columns if squashed(column) in self.titles}
        return asked | self.take_all(*columns)

    def take_list(self, column: str) -> list[str]:
        return items_in(self.take(column))

    def take_weapons(self, parts: dict[str, str]) -> list[dict[str, str]]:
        """From columns such as Weapon, Damage, Weapon 2 and Weapon 2 Damage. A part with no column has no key.

        `parts` has the part of a weapon that each title means, such as "damage" for "dmg".
        """
        columns = {column: meaning for column in self.titles if (meaning := _weapon_column(column, parts))}
        by_number: dict[str, dict[str, str]] = {number: {} for number, part in columns.values() if part == "name"}
        for column, (number, part) in columns.items():
            if number in by_number:
                by_number[number][part] = self.cells.pop(column, "") or by_number[number].get(part, "")
        weapons = [weapon for _, weapon in sorted(by_number.items()) if not all(map(says_nothing, weapon.values()))]
        return [weapon | {"name": "Weapon"} if says_nothing(weapon["name"]) else weapon for weapon in weapons]

    def titles_left(self) -> list[str]:
        return [self.titles[column] for column in self.cells]


def _weapon_column(column: str, parts: dict[str, str]) -> tuple[str, str] | None:
    """The number of the weapon that this column is about, and which part of it the column holds."""
    match = _WEAPON_COLUMN.fullmatch(column)
    if not match:
        return None
    number_before, word, number_after = match.groups()
    part = "name" if column.startswith("weapon") and word in ("", "name") else parts.get(word)
    return (number_before or number_after or "1", part) if part else None
