"""Free rolls in the story."""

from collections.abc import Callable
from typing import Any

from tiltyard.domain.engine.api import Event, Names, count, title
from tiltyard.domain.wheel.dice.odds import penalty_of
from tiltyard.domain.wheel.text.story import faces_words, score_words
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.rolls import Outcome, Pool, Roll


def rolled_with(pool: Pool) -> str:
    """The ability, or a bare pool as it was written."""
    return (title(pool.ability) or pool.dice[0].note) + " (unskilled)" * (pool.kind == "unskilled")


def divided_words(pool: Pool, divisor: int) -> str:
    """What a versus test does to the successes of this pool, and why."""
    how = "halved" if divisor == 2 else f"divided by {divisor}"
    return f"{how}, for {'an unskilled roll' if pool.kind == 'unskilled' else 'a stat against a skill'}"


def _counting(outcome: Outcome, names: Names) -> str:
    """A sentence for each side of a versus test whose total is not what its dice show."""
    if outcome.against is None:
        return ""
    sentences = []
    sides = zip((outcome.roll, outcome.against), (outcome.total, outcome.obstacle), outcome.divisors, strict=True)
    for roll, total, divisor in sides:
        if total == roll.successes:
            continue
        penalty = penalty_of(roll.pool)
        steps = [f"{'less' if penalty > 0 else 'plus'} {abs(penalty)} for {penalty:+} Ob"] if penalty else []
        steps += [divided_words(roll.pool, divisor)] if divisor > 1 else []
        counts = "counts" if roll.successes == 1 else "count"
        sentences.append(f" {_name(roll, names)}'s {_successes(roll)} {counts} as {total}: {', then '.join(steps)}.")
    return "".join(sentences)


def _name(roll: Roll, names: Names) -> str:
    return names.get(roll.pool.combatant, "The GM")


def _successes(roll: Roll) -> str:
    return count(roll.successes, "success", "successes")


def verdict_on(outcome: Outcome) -> str:
    if outcome.against is None:
        return "passes" if outcome.passed else "fails"
    return "wins" if outcome.passed else "only ties" if outcome.total == outcome.obstacle else "loses"


def _result(outcome: Outcome, names: Names) -> str:
    return f"{verdict_on(outcome)}, {score_words(outcome)}.{_counting(outcome, names)}"


def _test(event: ev.FreeTestRolled, names: Names) -> str:
    outcome = event.outcome
    roll, other = outcome.roll, outcome.against
    versus = f" against {_name(other, names)}'s {rolled_with(other.pool)}" if other else ""
    return f"{_name(roll, names)} rolls {rolled_with(roll.pool)}{versus} and {_result(outcome, names)}"


def _pool(event: ev.FreePoolRolled, names: Names) -> str:
    roll = event.roll
    return f"{_name(roll, names)} rolls {rolled_with(roll.pool)} ({faces_words(roll)}): {_successes(roll)}."


def _mended(event: ev.FreeRollMended, names: Names) -> str:
    roll, now = event.roll, event.now
    line = f"{_name(roll, names)}'s {rolled_with(roll.pool)} now has {_successes(roll)}"
    return f"{line}, and {_name(now.roll, names)} {_result(now, names)}" if now else f"{line}."


LINES: dict[type[Event], Callable[[Any, Names], str | None]] = {
    ev.FreeTestRolled: _test,
    ev.FreePoolRolled: _pool,
    ev.FreeRollMended: _mended,
}
