"""From a `roll_dice` to its pools, before any die is thrown."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, Refusal
from tiltyard.domain.wheel import artha
from tiltyard.domain.wheel.character import ratings
from tiltyard.domain.wheel.character.abilities import known_ability
from tiltyard.domain.wheel.checks import related_dice
from tiltyard.domain.wheel.commands import RollDice
from tiltyard.domain.wheel.dice import pools, readings
from tiltyard.domain.wheel.dice.readings import Reading
from tiltyard.domain.wheel.free import sides
from tiltyard.domain.wheel.free.text import divided_words
from tiltyard.domain.wheel.roster import known_fighter
from tiltyard.domain.wheel.state import Conflict
from tiltyard.events.wheel.characters import Artha, Modifier
from tiltyard.events.wheel.rolls import Pool

OWN, OTHER = "own", "other"
"""The keys of a test's two rolls."""


class Plan(Struct, frozen=True):
    """A free roll that is ready to be thrown. `weigh` gives it."""

    pool: Pool
    against: Pool | None
    obstacle: int | None
    """With the pool's penalties, and doubled if it is unskilled."""
    odds: int | None
    """In percent."""
    notes: tuple[str, ...] = ()
    """What the dice do not show: that a side is down, or that its successes are halved."""


def reading_of(obstacle: int | None, is_versus: bool) -> Reading | None:
    if is_versus:
        return Reading(OWN, OTHER)
    return None if obstacle is None else Reading(OWN, reasons=(Reason("free_roll", obstacle),))


def boost_of(command: RollDice) -> Artha:
    return Artha(persona=command.persona, deeds=int(command.deeds))


def plan(conflict: Conflict, seat: str, who: str, command: RollDice) -> Plan:
    """`who` is a character, or a seat that has none."""
    _check_shape(conflict, who, command)
    sides.check_able(conflict, seat, who, command.ability)
    conflict = _with_modifiers_that_bear(conflict, command.private)
    pool = _own_pool(conflict, who, command)
    _check_artha(conflict, pool, command)
    pool = artha.boosted(conflict.options, pool, boost_of(command))
    other = _opposing_pool(conflict, who, command) if command.target else None
    reading = reading_of(command.ob, other is not None)
    notes = _notes(conflict, pool, other)
    if reading is None:
        return Plan(pool, None, None, None, notes)
    odds = readings.chance(conflict.options, reading, {OWN: pool, OTHER: other or pool})
    obstacle = None if other else readings.obstacle_of(conflict.options, reading, pool)[0]
    return Plan(pool, other, obstacle, odds, notes)


def _notes(conflict: Conflict, pool: Pool, other: Pool | None) -> tuple[str, ...]:
    rollers = [each.combatant for each in (pool, other) if each and each.ability]
    notes = [f"{down}." for who in rollers if (down := sides.down_words(conflict, who))]
    for own, theirs in ((pool, other), (other, pool)) if other else ():
        if (divisor := readings.divisor_of(conflict.options, own, theirs)) > 1:
            notes.append(f"{conflict.name(own.combatant)}'s successes are {divided_words(own, divisor)}.")
    return tuple(notes)


def _check_shape(conflict: Conflict, who: str, command: RollDice) -> None:
    needs_a_sheet = command.ability or command.persona or command.deeds
    problems = (
        ((command.pool is None) == (command.ability is None), 'Give either a `pool`, as "B4", or an `ability`.'),
        (command.target and command.ob is not None, "A versus test has no `ob`: the target's roll is the obstacle."),
        (command.against and not command.target, "`against` is the ability of an opponent: name them in `target`."),
        (
            command.pool and (command.helpers or command.helping or command.related),
            "A bare pool takes its extra dice in `dice`.",
        ),
        (
            command.unskilled and command.ability not in ratings.STATS,
            "An unskilled roll's `ability` is a stat.",
        ),
        (needs_a_sheet and who not in conflict.fighters, "With no character, roll a bare `pool`, with no artha."),
    )
    for found, problem in problems:
        if found:
            raise Refusal("bad_roll", problem)


def _check_artha(conflict: Conflict, pool: Pool, command: RollDice) -> None:
    if not (command.persona or command.deeds):
        return
    if command.private:
        raise Refusal("hidden", "Everyone sees artha, so a private roll cannot spend any.")
    name, held = conflict.name(pool.combatant), conflict.fighters[pool.combatant].artha
    if command.persona > conflict.options.persona_limit:
        raise Refusal("too_much_artha", f"A roll takes {conflict.options.persona_limit} Persona at most.")
    if command.persona > held.persona or command.deeds > held.deeds:
        raise Refusal("no_artha", f"{name} holds {held.persona} Persona and {held.deeds} Deeds.")
    if command.deeds and not pools.own_dice(pool):
        raise Refusal("no_change", f"{name} has no dice there for Deeds to double.")


def waits_for_the_fight(modifier: Modifier) -> bool:
    """What a fight's actions have put on the next test is kept for its own tests, so that no free roll sheds it."""
    return modifier.lasts != "lasting" and modifier.rule != "gm_modifier"


def _with_modifiers_that_bear(conflict: Conflict, is_private: bool) -> Conflict:
    """Everyone would see a modifier used up, so a private roll has only those that last."""

    def bearing(modifiers: Collection[Modifier]) -> tuple[Modifier, ...]:
        if is_private:
            return tuple(each for each in modifiers if each.lasts == "lasting")
        return tuple(each for each in modifiers if not waits_for_the_fight(each))

    fighters = {who: replace(each, modifiers=bearing(each.modifiers)) for who, each in conflict.fighters.items()}
    return replace(conflict, fighters=fighters)


def _own_pool(conflict: Conflict, who: str, command: RollDice) -> Pool:
    options, extra = conflict.options, Reason("free_dice", command.dice)
    if command.pool:
        shade, exponent = ratings.read(command.pool)
        own = Reason("exponent", exponent, note=ratings.spelled(command.pool))
        pool = Pool(who, "", "plain", shade, pools.lowest_success(options, shade), exponent, (own,))
        pool = pools.with_dice(pool, extra, *_dice_for_any_test(conflict, who))
        pool = replace(pool, penalties=_penalties_for_any_test(conflict, who))
    else:
        ability = known_ability(options, conflict.profiles[who], command.ability or "")
        given = sides.help_given(conflict, who, ability, command)
        related = related_dice(conflict, who, ability, command.related)
        pool = pools.pool_of(conflict, who, ability, [*given, *related, extra])
        pool = replace(pool, kind="unskilled") if command.unskilled else pool
    return replace(pool, opens=options.open_on) if command.open_ended else pool


def _for_any_next_test(conflict: Conflict, who: str) -> list[Modifier]:
    """A bare pool is rolled as it is written, but for what the GM has put on the next test, as a correction does."""
    modifiers = conflict.fighters[who].modifiers if who in conflict.fighters else ()
    return [each for each in modifiers if each.lasts == "test" and not each.ability]


def _dice_for_any_test(conflict: Conflict, who: str) -> list[Reason]:
    return [Reason(each.rule, each.dice, note=each.name) for each in _for_any_next_test(conflict, who)]


def _penalties_for_any_test(conflict: Conflict, who: str) -> tuple[Reason, ...]:
    return tuple(Reason(each.rule, each.ob, note=each.name) for each in _for_any_next_test(conflict, who) if each.ob)


def _opposing_pool(conflict: Conflict, who: str, command: RollDice) -> Pool:
    target = known_fighter(conflict, command.target or "")
    if target == who:
        raise Refusal("own_target", f"{conflict.name(who)} must roll against someone else.")
    ability = command.against or sides.usual_answer(conflict, who, command.ability, target)
    return pools.pool_of(conflict, target, known_ability(conflict.options, conflict.profiles[target], ability))


def weigh(conflict: Conflict, seat: str, command: RollDice) -> Plan:
    return plan(conflict, seat, known_fighter(conflict, command.combatant) if command.combatant else seat, command)
