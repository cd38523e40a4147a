"""Numbers those who would read alike: Guard, Guard 2 and Guard 3."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, Protocol, TypeVar

from msgspec.structs import replace

from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.reading.spelling import as_it_reads

LONGEST_NAME = 80


class _Entrant(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def control(self) -> str: ...


E = TypeVar("E", bound=_Entrant)


def numbered(name: str, number: int) -> str:
    """The name is cut short to leave room for the number."""
    return f"{name[: LONGEST_NAME - 1 - max(len(str(number)), 2)]} {number}"


def unnumbered(name: str) -> str:
    stem, _, number = name.rpartition(" ")
    return stem if stem and number.isdecimal() else name


def numbered_apart(names: Sequence[str], taken: Iterable[str] = ()) -> list[str]:
    """Whoever is first with a name keeps it, unless it is `taken`. The others get the lowest number that is free."""
    used = set(map(as_it_reads, taken))
    apart, namesakes = list(names), []
    for place, name in enumerate(names):
        if as_it_reads(name) in used:
            namesakes.append(place)
        used.add(as_it_reads(name))
    numbers: dict[str, count[int]] = {}
    for place in namesakes:
        stem = unnumbered(names[place])
        tries = (numbered(stem, number) for number in numbers.setdefault(as_it_reads(stem), count(2)))
        apart[place] = next(name for name in tries if as_it_reads(name) not in used)
        used.add(as_it_reads(apart[place]))
    return apart


def _stem_and_number(name: str) -> tuple[str, int]:
    """The first of its name is number 1, whether or not it says so."""
    stem = unnumbered(name)
    return as_it_reads(stem), 1 if stem == name else int(name.rpartition(" ")[2])


def counts_any(name: str, others: Iterable[str]) -> bool:
    """Whether its number comes after that of a namesake among the others."""
    stem, number = _stem_and_number(name)
    return any(other == stem and earlier < number for other, earlier in map(_stem_and_number, others))


def is_a_copy(name: str, hidden: Iterable[str], seen: Iterable[str]) -> bool:
    """Whether it has a namesake in hiding, or one in sight with its number. Otherwise "Unit 7" is just a name."""
    stem, number = _stem_and_number(name)
    has_hidden_namesake = any(other == stem for other, _ in map(_stem_and_number, hidden))
    return has_hidden_namesake or (stem, number) in map(_stem_and_number, seen)


def recounted(name: str, among: Iterable[str]) -> str:
    """With the lowest number that is free among these, whatever number it had."""
    stem, taken = unnumbered(name), set(map(_stem_and_number, among))
    number = next(number for number in count(1) if (as_it_reads(stem), number) not in taken)
    return stem if number == 1 else numbered(stem, number)


def told_apart(play: Play[Any], name: str, taken: Iterable[str]) -> str:
    """A newcomer's name, numbered if it is taken."""
    return name if play.context.names_as_written else numbered_apart([name], taken)[0]


def cast_told_apart(play: Play[Any], entrants: Sequence[E]) -> list[E]:
    """These sheets, with names that differ. A player's character keeps theirs ahead of the GM's combatants."""
    if play.context.names_as_written:
        return list(entrants)
    players_first = sorted(range(len(entrants)), key=lambda place: entrants[place].control != "player")
    names = dict(zip(players_first, numbered_apart([entrants[n].name for n in players_first]), strict=True))
    return [replace(each, name=names[place]) for place, each in enumerate(entrants)]  # type: ignore[type-var]
