"""A step's tests from start to end: help and artha before, the roll, and artha after."""

from collections.abc import Callable, Mapping, Sequence

from tiltyard.domain.engine.api import Pick, Reason, listed
from tiltyard.domain.wheel import artha
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.dice import pools, readings
from tiltyard.domain.wheel.dice.readings import Reading
from tiltyard.domain.wheel.dice.throws import label_of, roll_key, roll_pool
from tiltyard.domain.wheel.state import C, Conflict
from tiltyard.events.wheel.rolls import Outcome, Pool

Helpers = Callable[[str], Sequence[str]]
"""Who could help with a roll, by its key."""


def test(
    step: OpenStep[C],
    wanted: dict[str, Pool],
    tests: Sequence[Reading],
    helpers: Helpers | None = None,
    subject: Callable[[str], str] = label_of,
    scripted: Mapping[str, int] | None = None,
) -> list[Outcome]:
    """Rolls each pool once and reads each test. Suspends play until everyone has had their say.

    `subject` says what the roll with a key is for, to someone who throws real dice.
    `scripted` is the Persona that scripts have put on rolls, by key.
    """
    play, rolls, options = step.play, step.rolls, step.play.game.options
    for key in wanted:
        if stored := step.stored_roll(key):
            rolls[key] = stored
    unrolled = {key: pool for key, pool in wanted.items() if key not in rolls}
    if helpers and options.help:
        _ask_for_help(step, unrolled, helpers)
    boosts = artha.ask_before(step, wanted | unrolled, unrolled, tests, scripted or {})
    for key, pool in unrolled.items():
        if boost := boosts.get(key):
            artha.spend(play, pool.combatant, boost)
            pool = artha.boosted(options, pool, boost)
        rolls[key] = roll_pool(play, pool, label_of(key), subject(key) + _to_beat(play.game, key, wanted, tests))
    awaiting: set[str] = set()
    # A changed roll can give its opponent a reason to spend, so the asking starts over.
    while any(artha.ask_after(step, key, tests, awaiting) for key in wanted):
        pass
    step.wait()
    return [readings.read(options, reading, rolls) for reading in tests]


def _to_beat(conflict: Conflict, key: str, wanted: dict[str, Pool], tests: Sequence[Reading]) -> str:
    """The obstacle or the other rolls, as the end of a sentence."""
    own = [each for each in tests if each.key == key]
    others = [each.against for each in own if each.against] + [each.key for each in tests if each.against == key]
    if others:
        names = {other: conflict.name(wanted[other].combatant) for other in others}
        rolls = [
            name if label_of(other) == label_of(key) else f"{name}'s {label_of(other)}" for other, name in names.items()
        ]
        return f" against {listed(rolls)}"
    return f" at Ob {readings.obstacle_of(conflict.options, own[0], wanted[key])[0]}" if own else ""


def test_alone(
    step: OpenStep[C], pool: Pool, obstacle: Reason, worth: Sequence[int] = (), subject: str = ""
) -> Outcome:
    """A standard test that is the step's only one. `worth` is as in `Reading`."""
    key = roll_key(pool.combatant, pool.ability)
    return test(
        step, {key: pool}, [Reading(key, reasons=(obstacle,), worth=worth)], subject=lambda _: subject or label_of(key)
    )[0]


def _ask_for_help(step: OpenStep[C], wanted: dict[str, Pool], helpers: Helpers) -> None:
    """Adds the dice that are given to the pools in `wanted`."""
    conflict = step.play.game
    offers: dict[str, dict[str, Reason]] = {}
    for key, pool in wanted.items():
        for helper in helpers(key):
            if step.wants(helper, "help") and (die := pools.helping_die(conflict, helper, pool.ability)).amount:
                offers.setdefault(helper, {})[key] = die
    for helper, dice in offers.items():
        picks = [
            Pick(key, f"Give {conflict.name(wanted[key].combatant)}'s {label_of(key)} +{die.amount}D")
            for key, die in dice.items()
        ]
        pick = step.choose(helper, "help", helper, f"Does {conflict.name(helper)} help?", [Pick("no", "No"), *picks])
        if pick in dice:
            wanted[pick] = pools.with_dice(wanted[pick], dice[pick])
    step.wait()
