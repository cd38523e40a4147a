"""Each check's exact chance of success, for the luck table."""

from collections.abc import Iterator, Sequence

from tiltyard.domain.engine.api import Attempt, Event
from tiltyard.domain.narrative.dice.faces import Pool, assemble
from tiltyard.domain.narrative.dice.odds import odds_of
from tiltyard.events.narrative.checks import AttackWithdrawn, CheckRolled

_NEITHER_PASS_NOR_FAIL = ("initiative", "recovery", "chase")


def attempts_in(events: Sequence[Event]) -> Iterator[Attempt]:
    for event in events:
        if type(event) is AttackWithdrawn:
            # The check that follows reads the same dice again, and they have been counted.
            return
        if type(event) is CheckRolled and _passes_or_fails(event):
            chance = odds_of(Pool(event.pool, assemble(event.reasons).successes)).success
            yield Attempt(event.combatant, chance, event.successes > 0, event.typed)


def _passes_or_fails(check: CheckRolled) -> bool:
    """A bare pool does only if it has a die of difficulty or challenge."""
    is_only_counted = check.purpose in _NEITHER_PASS_NOR_FAIL or not (check.skill or {"p", "r"} & {*check.pool})
    return bool(check.pool) and not is_only_counted
