"""Reading a cell of the matrix, as an encounter's options have it."""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from tiltyard.domain.wheel.fight.rules import matrix
from tiltyard.events.wheel.options import Options

FORM = re.compile(r"—|Ob [1-9]|(½ |\+?vs\+? )?(Skill|Spd|Pow|For|Agi)")


class Cell(Struct, frozen=True):
    text: str
    rule: str
    kind: Literal["none", "fixed", "half", "whole", "versus"]
    ability: str = ""
    ob: int = 0
    steep: bool = False
    """The one who disarms must win by the other's weapon skill."""


def cell_at(options: Options, row: str, column: str) -> Cell:
    place = row, column
    if options.cells and (text := options.cells.get(f"{row}/{column}")):
        return _parse(text, "matrix_option")
    if options.matrix == "published" and place in matrix.PUBLISHED:
        return _parse(matrix.PUBLISHED[place], "matrix_published")
    return _parse(matrix.CELLS[place], "matrix" if place in matrix.SOURCE else "no_column")


@lru_cache(maxsize=256)
def _parse(text: str, rule: str) -> Cell:
    if text == matrix.NO_EFFECT:
        return Cell(text, rule, "none")
    form, _, last = text.rpartition(" ")
    if form == "Ob":
        return Cell(text, rule, "fixed", ob=int(last))
    if "vs" in form:
        return Cell(text, rule, "versus", matrix.ABILITIES[last], steep=form.startswith("+"))
    return Cell(text, rule, "half" if form else "whole", matrix.ABILITIES[last])
