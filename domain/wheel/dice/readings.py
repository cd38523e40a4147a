"""Reading a roll: against an obstacle, or against another roll."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from tiltyard.domain.engine.api import Reason
from tiltyard.domain.wheel.dice import odds
from tiltyard.events.wheel.options import Options
from tiltyard.events.wheel.rolls import Outcome, Pool, Roll

EACH_EXTRA = range(1, 40)
EACH_SHORT = range(-40, 0)
"""The `worth` of a test in which every extra success counts, and of one in which every missing success does."""


class Reading(Struct, frozen=True):
    """One test. Rolls are named by key, since one roll can be read several times."""

    key: str
    against: str = ""
    """The other roll of a versus test."""
    reasons: tuple[Reason, ...] = ()
    """In a standard test, they add up to the base obstacle."""
    needs: int = 1
    """The margin that wins a versus test."""
    slack: int = 0
    """The part of the margin that only equals meeting the obstacle."""
    worth: Sequence[int] = ()
    """The numbers of extra successes at which something more is gained. Below 0, of successes short."""


def divisor_of(options: Options, pool: Pool, other: Pool) -> int:
    halved = pool.kind == "unskilled" or (pool.kind == "stat" and other.kind == "skill")
    return options.unskilled_factor if halved else 1


def obstacle_of(options: Options, reading: Reading, pool: Pool) -> tuple[int, tuple[Reason, ...]]:
    base, reasons = sum([reason.amount for reason in reading.reasons]), reading.reasons
    if pool.kind == "unskilled":
        reasons += (Reason("unskilled_ob", base * (options.unskilled_factor - 1)),)
        base *= options.unskilled_factor
    return max(base + odds.penalty_of(pool), 0), reasons


def chance(options: Options, reading: Reading, pools: Mapping[str, Pool]) -> int:
    """The chance of passing, in percent."""
    pool = pools[reading.key]
    if not reading.against:
        return odds.standard(pool, obstacle_of(options, reading, pool)[0])
    other = pools[reading.against]
    return odds.versus(pool, other, (divisor_of(options, pool, other), divisor_of(options, other, pool)), reading.needs)


def read(options: Options, reading: Reading, rolls: Mapping[str, Roll]) -> Outcome:
    roll = rolls[reading.key]
    pool = roll.pool
    if not reading.against:
        obstacle, reasons = obstacle_of(options, reading, pool)
        over = roll.successes - obstacle
        likely = odds.standard(pool, obstacle)
        return Outcome(roll, roll.successes, obstacle, over >= 0, likely, max(over, 0), None, reasons)
    other = rolls[reading.against]
    divisors = divisor_of(options, pool, other.pool), divisor_of(options, other.pool, pool)
    total = odds.total_of(roll.successes, odds.penalty_of(pool), divisors[0])
    theirs = odds.total_of(other.successes, odds.penalty_of(other.pool), divisors[1])
    passed = total - theirs >= reading.needs
    extra = max(total - theirs - reading.slack, 0) if passed else 0
    likely = odds.versus(pool, other.pool, divisors, reading.needs)
    return Outcome(roll, total, theirs, passed, likely, extra, other, reading.reasons, divisors, reading.needs)


def result(options: Options, reading: Reading, rolls: Mapping[str, Roll]) -> tuple[bool, int]:
    """All that matters of a test: two rolls with the same result have the same effect."""
    outcome = read(options, reading, rolls)
    over = outcome.extra if outcome.passed else outcome.total - outcome.obstacle
    return outcome.passed, sum(over >= step for step in reading.worth if outcome.passed or step < 0)
