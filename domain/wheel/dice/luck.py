"""Each roll's exact chance, and whether it passed as it first fell.

Fate and Deeds are spent on rolls that have gone badly, so counting what they mend would make everyone look lucky.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from tiltyard.domain.engine.api import Attempt, Event
from tiltyard.domain.wheel.dice import odds
from tiltyard.events.wheel.rolls import Outcome, Roll


def attempts_in(events: Sequence[Event]) -> Iterator[Attempt]:
    """For events whose `outcome` is a test with rolls of its own. In a versus test, a tie is a pass for neither."""
    for event in events:
        if isinstance(outcome := getattr(event, "outcome", None), Outcome):
            yield from attempt_of(outcome)
            yield from attempt_against(outcome, needs=1)


def attempt_of(outcome: Outcome) -> list[Attempt]:
    """Nothing, if the pool had no dice."""
    roll = outcome.roll
    if outcome.against:
        margin = outcome.total - outcome.obstacle
        return _versus(roll, outcome.against, outcome.divisors, outcome.needs, margin)
    chance = odds.chance_of_reaching(roll.pool, outcome.obstacle)
    return _attempt(roll, chance, _first_successes(roll) >= outcome.obstacle, outcome.passed)


def attempt_against(outcome: Outcome, needs: int) -> list[Attempt]:
    """The other side's, in a versus test that it wins by a margin of `needs`."""
    if outcome.against is None:
        return []
    ours, theirs = outcome.divisors
    return _versus(outcome.against, outcome.roll, (theirs, ours), needs, outcome.obstacle - outcome.total)


def _versus(own: Roll, other: Roll, divisors: tuple[int, int], needs: int, margin_in_the_end: int) -> list[Attempt]:
    ours, theirs = (
        odds.total_of(_first_successes(roll), odds.penalty_of(roll.pool), divisor)
        for roll, divisor in zip((own, other), divisors, strict=True)
    )
    chance = odds.chance_of_beating(own.pool, other.pool, divisors, needs)
    return _attempt(own, chance, ours - theirs >= needs, margin_in_the_end >= needs)


def _attempt(roll: Roll, chance: float, passed: bool, passed_in_the_end: bool) -> list[Attempt]:
    attempt = Attempt(roll.pool.combatant, min(chance, 1), passed, roll.typed, passed != passed_in_the_end)
    return [attempt] if roll.pool.size else []


def _first_successes(roll: Roll) -> int:
    """With the dice that an open-ended pool added by itself."""
    unbought = takewhile(lambda throw: throw.rule == "open_ended", roll.more)
    faces = [*roll.faces, *(face for throw in unbought for face in throw.faces)]
    return sum(face >= roll.pool.needs for face in faces)
