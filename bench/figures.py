"""How much to measure, and what came of it."""

from collections.abc import Callable, Mapping
from statistics import median

from msgspec import Struct

Readings = Mapping[str, float]


class Scale(Struct, frozen=True):
    runs: int = 3
    tables: int = 100
    seconds: float = 5
    short_log: int = 100
    long_log: int = 10_000
    crowd: int = 1000
    """Tables in the memory run."""
    crowd_seconds: float = 600
    encounters: int = 200
    """In the chronicle's campaign."""
    commits_each: int = 500


QUICK = Scale(
    runs=1, tables=3, seconds=0.3, short_log=30, long_log=600, crowd=10, crowd_seconds=3, encounters=3, commits_each=200
)


class Figure(Struct, frozen=True):
    """`ours` is to be at most `target` times `base`."""

    name: str
    ours: float
    base: float
    against: str
    unit: str
    target: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours / self.base

    @property
    def missed(self) -> bool:
        return self.target is not None and self.ratio > self.target

    def __str__(self) -> str:
        verdict = "" if self.target is None else f"target {self.target:.3g}, {'MISSED' if self.missed else 'met'}"
        measured = f"{self.ours:,.1f} / {self.base:,.1f} {self.unit}"
        return f"{self.name:<44} {self.ratio:>6.2f} x {self.against:<22} {measured:<28} {verdict}".rstrip()


def side_by_side(runs: int, works: Mapping[str, Callable[[], Readings]]) -> dict[str, Readings]:
    """The median of each reading. The works take turns, so that a slow spell of the machine falls on them all."""
    rounds = [{name: work() for name, work in works.items()} for _ in range(runs)]
    return {name: {key: median(each[name][key] for each in rounds) for key in rounds[0][name]} for name in works}
