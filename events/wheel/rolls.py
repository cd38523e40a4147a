"""A test with all its reasons: the pool, the faces, and how they were read."""

from typing import Literal

from tiltyard.events.base import Reason, Value
from tiltyard.events.wheel.options import Shade


class Pool(Value, frozen=True):
    combatant: str
    ability: str
    kind: Literal["skill", "stat", "unskilled", "plain"]
    """A plain pool is never halved."""
    shade: Shade
    needs: int
    """The lowest face that succeeds."""
    size: int
    dice: tuple[Reason, ...]
    penalties: tuple[Reason, ...] = ()
    """Added to the obstacle, or in a versus test taken off the successes."""
    opens: int = 0
    """The lowest face that adds a die, in an open-ended roll."""


class Throw(Value, frozen=True):
    """Dice thrown after the first: for open-ended sixes, Fate or Deeds."""

    rule: str
    faces: tuple[int, ...]


class Roll(Value, frozen=True):
    pool: Pool
    faces: tuple[int, ...]
    successes: int
    more: tuple[Throw, ...] = ()
    failures: int = 0
    """The failed dice that still lie on the table."""
    typed: bool = False


class Outcome(Value, frozen=True):
    roll: Roll
    total: int
    """The successes, in a versus test after penalties and halving."""
    obstacle: int
    """The whole obstacle, or in a versus test the other side's total."""
    passed: bool
    odds: int
    """The chance in percent that it had of passing, before the dice fell."""
    extra: int = 0
    against: Roll | None = None
    reasons: tuple[Reason, ...] = ()
    """Where the obstacle came from, or what else bore on a versus test."""
    divisors: tuple[int, int] = (1, 1)
    """What each side's successes were divided by."""
    needs: int = 0
    """The margin that wins a versus test: 0 for a defender."""
