"""The arithmetic of a test: the pool, its successes, the obstacle or the margin, and the extra successes."""

from collections.abc import Callable, Iterable

from tiltyard.domain.engine.api import MAX_DICE, Figure, Names, Reason, count, signed
from tiltyard.domain.wheel.dice.throws import DIE
from tiltyard.events.wheel.rolls import Outcome, Roll

SourceOf = Callable[[Reason], str]
"""What a reason is called as a term of a sum."""

_THROWS = {"open_ended": "open-ended", "fate_open": "with Fate", "fate_reroll": "with Fate", "deeds": "with Deeds"}


def _sum(reasons: Iterable[Reason], source_of: SourceOf) -> Figure:
    figure = Figure()
    for why in reasons:
        figure.add(why.amount, source_of(why))
    return figure


def _successes(number: int) -> str:
    return count(number, "success", "successes")


def roll_lines(roll: Roll, names: Names, source_of: SourceOf) -> list[str]:
    pool, name = roll.pool, names[roll.pool.combatant]
    counted = Figure().count_from(pool.needs, roll.faces)
    for throw in roll.more:
        counted.count_from(pool.needs, throw.faces, _THROWS.get(throw.rule, ""))
    dice = [(DIE, str(face)) for faces in (roll.faces, *(throw.faces for throw in roll.more)) for face in faces]
    has = f"{name} has {_successes(roll.successes)}{', on real dice' if roll.typed else ''}"
    size = _sum(pool.dice, source_of).at_least(0).at_most(MAX_DICE)
    return [counted.gives(roll.successes, has, dice=dice), size.gives(pool.size, f"{name} rolls {pool.size}D")]


def verdict_line(outcome: Outcome, names: Names) -> str:
    verdict = "passes" if outcome.passed else "fails"
    over = outcome.total - outcome.obstacle
    if outcome.against:
        figure = margin_of(outcome, names)
        needs, says = outcome.needs, f"It {verdict}, with a margin of {signed(over)}"
    else:
        figure = _over_the_obstacle(outcome)
        needs, says = 0, f"It {verdict}, {abs(over)} {'over' if over >= 0 else 'short of'} the obstacle"
    words = f"it needs {signed(needs)} or more" if outcome.against else "meeting the obstacle is enough"
    return figure.look_up([(None, "fails"), (needs, "passes")], words).gives(over, says, verdict)


def _over_the_obstacle(outcome: Outcome) -> Figure:
    return Figure(outcome.total, "successes").take(outcome.obstacle, "the obstacle")


def margin_of(outcome: Outcome, names: Names) -> Figure:
    assert outcome.against is not None
    figure = Figure(outcome.total, names[outcome.roll.pool.combatant])
    return figure.take(outcome.obstacle, names[outcome.against.pool.combatant])


def extra_line(outcome: Outcome, names: Names, subject: str = "It") -> str:
    """Of a test that passed. What the log leaves out of a margin is the part that stood for meeting the obstacle."""
    figure = margin_of(outcome, names) if outcome.against else _over_the_obstacle(outcome)
    if (slack := figure.value - outcome.extra) > 0:
        figure.take(slack, "the point of margin that only meets the obstacle")
    return figure.at_least(0).gives(outcome.extra, f"{subject} has {outcome.extra} extra")


def sides_lines(outcome: Outcome, names: Names, source_of: SourceOf) -> list[str]:
    """Where the two figures that are compared come from."""
    roll, other = outcome.roll, outcome.against
    if other is None:
        obstacle = _sum((*outcome.reasons, *roll.pool.penalties), source_of).at_least(0)
        says = f"The obstacle is {outcome.obstacle}"
        return [*roll_lines(roll, names, source_of), obstacle.gives(outcome.obstacle, says)]
    lines = [line for why in outcome.reasons for line in _margin_needed(outcome, why)]
    for each, divisor, total in zip((roll, other), outcome.divisors, (outcome.total, outcome.obstacle), strict=True):
        lines += [*_total(each, divisor, total, names, source_of), *roll_lines(each, names, source_of)]
    return lines


def _margin_needed(outcome: Outcome, why: Reason) -> list[str]:
    """One side must win by `why`. The other holds at anything less."""
    lines = [Figure(why.amount, why.note).gives(why.amount, f"The attack must win by {why.amount}")]
    if outcome.needs < 1:
        figure = Figure(1, "for the attack to fall short").take(why.amount, why.note)
        lines.append(figure.gives(outcome.needs, f"The defence needs a margin of {signed(outcome.needs)}"))
    return lines


def _total(roll: Roll, divisor: int, total: int, names: Names, source_of: SourceOf) -> list[str]:
    """A line for one side of a versus test, if its successes do not count as they stand."""
    pool = roll.pool
    if not pool.penalties and divisor == 1:
        return []
    figure = Figure(roll.successes, "successes")
    for why in pool.penalties:
        figure.take(why.amount, source_of(why))
    figure.at_least(0)
    if divisor > 1:
        figure.divide_down(divisor, "unskilled" if pool.kind == "unskilled" else "a stat against a skill")
    return [figure.gives(total, f"{names[pool.combatant]} counts {total}")]


def shortfall_lines(outcome: Outcome, hesitation: int) -> list[str]:
    """Of a Steel test that failed. `hesitation` is all that the character now has."""
    short = outcome.obstacle - outcome.total
    figure = Figure(outcome.obstacle, "the obstacle").take(outcome.total, "successes")
    lines = [figure.gives(short, f"It fails, for {count(short, 'action')} of hesitation")]
    if hesitation > short:
        in_all = Figure(hesitation - short, "from before").add(short, "this test")
        lines.append(in_all.gives(hesitation, f"That makes {count(hesitation, 'action')}"))
    return lines
