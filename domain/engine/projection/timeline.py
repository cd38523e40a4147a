"""How everyone fared over the encounter, for plots."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from tiltyard.domain.engine.core.ruleset import Rules, Tally
from tiltyard.domain.engine.core.state import Table


class Point(Struct, frozen=True):
    seq: int
    round: int
    tally: Mapping[str, Tally]


def extend(points: list[Point], rules: Rules, table: Table[Any]) -> None:
    """Adds the state's point, unless it is the same as the last."""
    point = Point(table.seq, rules.round(table.game), rules.tally(table.game))
    if not points or (points[-1].round, points[-1].tally) != (point.round, point.tally):
        points.append(point)
