"""How many of some independent rolls pass, when each has a chance of its own: the Poisson-binomial distribution."""

from collections.abc import Iterable
from itertools import accumulate
from math import fsum

_NEGLIGIBLE = 1e-18
"""Counts that are less likely than this are dropped, so that n rolls cost n√n and not n²."""
_ROUNDING = 1e-12


class Spread:
    def __init__(self, chances: Iterable[float] = ()) -> None:
        self._fewest = 0
        self._counts = [1.0]
        """The chance of each number of passes, from the fewest."""
        for chance in chances:
            self.add(chance)

    def add(self, chance: float) -> None:
        failing, before = 1 - chance, self._counts
        counts = [same * failing + fewer * chance for same, fewer in zip([*before, 0], [0, *before], strict=True)]
        while counts[-1] < _NEGLIGIBLE:
            counts.pop()
        while counts[0] < _NEGLIGIBLE:
            del counts[0]
            self._fewest += 1
        self._counts = counts

    def at_most(self, passes: int) -> float:
        return min(fsum(self._counts[: max(passes - self._fewest + 1, 0)]), 1)

    def at_least(self, passes: int) -> float:
        return min(fsum(self._counts[max(passes - self._fewest, 0) :]), 1)

    def middle(self, tail: float) -> tuple[int, int]:
        """The narrowest range that leaves a chance of no more than `tail` on each side of it."""
        below = sum(total <= tail + _ROUNDING for total in accumulate(self._counts))
        above = sum(total <= tail + _ROUNDING for total in accumulate(reversed(self._counts)))
        return self._fewest + below, self._fewest + len(self._counts) - 1 - above
