"""Exact odds for pools of six-sided dice, by convolution."""

from functools import lru_cache

from tiltyard.events.wheel.rolls import Pool

Spread = tuple[float, ...]
"""The chance of each number of successes, from none."""

_CHAIN = 40
"""An open-ended die is followed this far. What lies beyond is below a float's precision."""


@lru_cache(maxsize=64)
def _die(needs: int, opens: int) -> Spread:
    fails = (needs - 1) / 6
    if not opens:
        return fails, 1 - fails
    again = (7 - max(opens, needs)) / 6
    stops = 1 - fails - again
    return (fails, *(again ** (n - 1) * (stops + again * fails) for n in range(1, _CHAIN)))


@lru_cache(maxsize=1024)
def successes(dice: int, needs: int = 4, opens: int = 0) -> Spread:
    """`needs` is the lowest face that succeeds, and `opens` the lowest that adds a die, if any does."""
    if dice <= 0:
        return (1.0,)
    rest, die = successes(dice - 1, needs, opens), _die(needs, opens)
    chances = [0.0] * (len(rest) + len(die) - 1)
    for before, p in enumerate(rest):
        for added, q in enumerate(die):
            chances[before + added] += p * q
    return tuple(chances[: 2 * dice + _CHAIN])


def penalty_of(pool: Pool) -> int:
    return sum([reason.amount for reason in pool.penalties]) if pool.penalties else 0


def total_of(count: int, penalty: int, divisor: int) -> int:
    """What so many successes are worth in a versus test."""
    return max(count - penalty, 0) // divisor


def standard(pool: Pool, obstacle: int) -> int:
    """The chance in percent of reaching the obstacle."""
    return _percent(chance_of_reaching(pool, obstacle))


def chance_of_reaching(pool: Pool, obstacle: int) -> float:
    return sum(successes(pool.size, pool.needs, pool.opens)[obstacle:])


def versus(own: Pool, other: Pool, divisors: tuple[int, int], needs: int) -> int:
    """The chance in percent that `own` beats `other` by a margin of `needs` or more."""
    return _percent(chance_of_beating(own, other, divisors, needs))


def chance_of_beating(own: Pool, other: Pool, divisors: tuple[int, int], needs: int) -> float:
    ours = own.size, own.needs, own.opens, penalty_of(own), divisors[0]
    return _versus(ours, (other.size, other.needs, other.opens, penalty_of(other), divisors[1]), needs)


@lru_cache(maxsize=4096)
def _versus(own: tuple[int, ...], other: tuple[int, ...], needs: int) -> float:
    ours = _totals(*own)
    return sum(p * sum(ours[max(total + needs, 0) :]) for total, p in enumerate(_totals(*other)))


def _totals(size: int, needs: int, opens: int, penalty: int, divisor: int) -> list[float]:
    spread = successes(size, needs, opens)
    chances = [0.0] * (total_of(len(spread), penalty, divisor) + 1)
    for count, p in enumerate(spread):
        chances[total_of(count, penalty, divisor)] += p
    return chances


def _percent(chance: float) -> int:
    """Rounding never makes a thing certain or impossible. Logs hold this, so a float's last bits must not sway it."""
    chance = round(chance, 10)
    least, most = 1 if chance > 0 else 0, 100 if chance >= 1 else 99
    return min(max(int(chance * 100 + 0.5 + 1e-9), least), most)
