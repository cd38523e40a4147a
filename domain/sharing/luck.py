"""Whose dice ran hot: the rolls that each combatant passed, against what their pools would lead one to expect."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct

from tiltyard.domain.engine.core.rolls import Attempt
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.core.words import count
from tiltyard.domain.sharing.markdown import as_text
from tiltyard.domain.sharing.public import spectator_in_play
from tiltyard.domain.sharing.spread import Spread
from tiltyard.events.base import GM, Event
from tiltyard.events.commit import Commit

TAIL = 0.025
"""The most chance that the usual range leaves out on each side."""
_THE_GM = "The GM"


class Roll(Struct, frozen=True):
    attempt: Attempt
    name: str
    by_player: bool


class Luck(Struct, frozen=True):
    """One combatant's. The field names are public."""

    name: str
    rolls: int
    expected: float
    actual: int
    low: int
    high: int
    """Fair dice pass from `low` to `high` of these rolls at least 95 times in 100."""
    at_most: float
    at_least: float
    """The chances that fair dice pass no more than `actual`, and no fewer."""
    verdict: Literal["unlucky", "usual", "lucky"]
    typed: int
    """How many of the rolls were real dice."""
    turned: int
    """How many had their result changed afterwards, as by Fate. `actual` counts them as they first fell."""


class LuckTable(Struct, frozen=True):
    combatants: dict[str, Luck]
    """The luckiest first."""
    notes: list[str]
    """What the table shows, and what it does not."""
    markdown: str


class RollFinder:
    """Finds the rolls of one encounter that count: those that a spectator saw, in play that has not been undone."""

    def __init__(self, rules: Rules, latest: Table[Any]) -> None:
        self._rules, self._latest, self._reader = rules, latest, spectator_in_play(rules, latest)

    def rolls_in(self, commit: Commit[Event]) -> Iterator[Roll]:
        house = self._latest.house
        if self._latest.scene.undoing_of(commit.seq):
            return
        for attempt in self._rules.luck(self._reader.commit(commit).events):
            who = attempt.combatant
            if who == GM:
                yield Roll(attempt, _THE_GM, by_player=False)
            elif who in house.names:
                yield Roll(attempt, house.names[who], by_player=who in house.seats)


class _Score:
    """One combatant's rolls so far."""

    def __init__(self) -> None:
        self._name, self._spread, self._expected = "", Spread(), 0.0
        self._rolls = self._actual = self._typed = self._turned = 0

    def add(self, roll: Roll) -> None:
        attempt = roll.attempt
        self._name = roll.name
        self._spread.add(attempt.chance)
        self._expected += attempt.chance
        self._rolls += 1
        self._actual += attempt.passed
        self._typed += attempt.typed
        self._turned += attempt.turned

    def luck(self) -> Luck:
        actual, (low, high) = self._actual, self._spread.middle(TAIL)
        return Luck(
            name=self._name,
            rolls=self._rolls,
            expected=round(self._expected, 10),
            actual=actual,
            low=low,
            high=high,
            at_most=round(self._spread.at_most(actual), 10),
            at_least=round(self._spread.at_least(actual), 10),
            verdict="unlucky" if actual < low else "lucky" if actual > high else "usual",
            typed=self._typed,
            turned=self._turned,
        )


class LuckCounter:
    """Takes one roll at a time, so that a server can do other work in between.

    A combatant is known by their id, and has the name of their last roll.
    """

    def __init__(self) -> None:
        self._scores: defaultdict[str, _Score] = defaultdict(_Score)

    def add(self, roll: Roll) -> None:
        self._scores[roll.attempt.combatant].add(roll)

    def table(self, unread: Sequence[str] = ()) -> LuckTable:
        """`unread` names the encounters that were too damaged to count."""
        found = [(who, score.luck()) for who, score in self._scores.items()]
        luckiest_first = dict(sorted(found, key=lambda each: each[1].at_least - each[1].at_most))
        rows = list(luckiest_first.values())
        notes = [*(f"“{name}” is left out: its log cannot be read." for name in unread), *_notes(rows)]
        return LuckTable(luckiest_first, notes, _markdown(rows, notes))


def luck_table(rolls: Iterable[Roll]) -> LuckTable:
    counter = LuckCounter()
    for roll in rolls:
        counter.add(roll)
    return counter.table()


def with_the_gm_as_one(roll: Roll) -> Roll:
    """Over a campaign, foes come and go, and two with one id need not be the same person."""
    return roll if roll.by_player else Roll(roll.attempt._replace(combatant=GM), _THE_GM, by_player=False)


def _notes(rows: list[Luck]) -> list[str]:
    if not rows:
        return ["There is nothing to count: no roll that passes or fails has been made in the open."]
    notes = [
        "With the same pools, fair dice land in the usual range at least 19 times in 20. "
        "So about one combatant in 20 may fall outside it by chance alone.",
        "It counts passes, and not their margins or what hung on them. It says nothing of the next roll, "
        "and cannot prove that dice are fair or loaded.",
    ]
    if turned := sum(row.turned for row in rows):
        notes.append(
            f"Dice count as they first fell. Points spent afterwards changed at least {count(turned, 'result')}."
        )
    if typed := [f"{row.name} ({row.typed})" for row in rows if row.typed]:
        notes.append(f"Rolls of real dice count as they were typed in: {', '.join(typed)}.")
    return notes


def _markdown(rows: list[Luck], notes: list[str]) -> str:
    table = [
        "| Combatant | Rolls | Passed | Expected | Usual range |",
        "|---|--:|--:|--:|---|",
        *(f"| {as_text(row.name)} | {row.rolls} | {row.actual} | {row.expected:.1f} | {usual(row)} |" for row in rows),
    ]
    return "\n\n".join(["\n".join(table), *(as_text(note, most=2000) for note in notes)]) + "\n"


def usual(luck: Luck) -> str:
    """The usual range, and on which side of it the combatant is, if they are outside."""
    return f"{luck.low} to {luck.high}" + ("" if luck.verdict == "usual" else f": {luck.verdict}")
