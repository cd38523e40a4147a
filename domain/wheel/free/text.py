"""Free rolls in the story."""

from collections.abc import Callable
from typing import Any

from tiltyard.domain.engine.api import Event, Names, count
from tiltyard.domain.wheel.character.abilities import title
from tiltyard.domain.wheel.text.story import faces_words, score_words
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.rolls import Outcome, Pool, Roll


def rolled_with(pool: Pool) -> str:
    """The ability, or a bare pool as it was written."""
    return (title(pool.ability) or pool.dice[0].note) + " (unskilled)" * (pool.kind == "unskilled")


def _name(roll: Roll, names: Names) -> str:
    return names.get(roll.pool.combatant, "The GM")


def _successes(roll: Roll) -> str:
    return count(roll.successes, "success", "successes")


def _verdict(outcome: Outcome) -> str:
    if outcome.against is None:
        return "passes" if outcome.passed else "fails"
    return "wins" if outcome.passed else "only ties" if outcome.total == outcome.obstacle else "loses"


def _test(event: ev.FreeTestRolled, names: Names) -> str:
    outcome = event.outcome
    roll, other = outcome.roll, outcome.against
    versus = f" against {_name(other, names)}'s {rolled_with(other.pool)}" if other else ""
    return (
        f"{_name(roll, names)} rolls {rolled_with(roll.pool)}{versus} and {_verdict(outcome)}, {score_words(outcome)}."
    )


def _pool(event: ev.FreePoolRolled, names: Names) -> str:
    roll = event.roll
    return f"{_name(roll, names)} rolls {rolled_with(roll.pool)} ({faces_words(roll)}): {_successes(roll)}."


def _mended(event: ev.FreeRollMended, names: Names) -> str:
    roll, now = event.roll, event.now
    line = f"{_name(roll, names)}'s {rolled_with(roll.pool)} now has {_successes(roll)}"
    return f"{line}, and {_name(now.roll, names)} {_verdict(now)}, {score_words(now)}." if now else f"{line}."


LINES: dict[type[Event], Callable[[Any, Names], str | None]] = {
    ev.FreeTestRolled: _test,
    ev.FreePoolRolled: _pool,
    ev.FreeRollMended: _mended,
}
