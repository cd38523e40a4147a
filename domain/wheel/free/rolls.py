"""Throwing a free roll, and spending Fate or Deeds on it afterwards."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Command, Pick, Play, Refusal, choose_roller, require_own
from tiltyard.domain.wheel import artha
from tiltyard.domain.wheel.commands import RollDice, SpendArtha
from tiltyard.domain.wheel.dice import pools, readings
from tiltyard.domain.wheel.dice.throws import roll_pool
from tiltyard.domain.wheel.free import plans
from tiltyard.domain.wheel.free.plans import OTHER, OWN
from tiltyard.domain.wheel.free.text import rolled_with
from tiltyard.domain.wheel.state import C, Conflict
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.rolls import Outcome, Pool, Roll


class ArthaOffer(Struct, frozen=True):
    """What artha can still do to a free roll, as a view shows it."""

    number: int
    spender: str
    """Whoever the roll has gone against."""
    roll: Roll
    """The spender's."""
    outcome: Outcome | None
    picks: tuple[Pick, ...]
    """Each id is an `artha` for `spend_artha`."""


def roll_dice(play: Play[C], command: RollDice) -> None:
    before = play.game
    who = choose_roller(play, command.combatant, before.fighters, command.private)
    plan = plans.plan(before, play.seat, who, command)
    if command.persona or command.deeds:
        require_own(play, who, "their artha")
        artha.spend(play, who, plans.boost_of(command))
    own = _throw(play, plan.pool, plan.against, plan.obstacle)
    other = _throw(play, plan.against, plan.pool) if plan.against else None
    rolled = ev.LeftOpen(before.free_rolls_made + 1, before.exchange, own, other, command.ob)
    outcome = _outcome(before, rolled)
    play.emit(ev.FreeTestRolled(who, outcome) if outcome else ev.FreePoolRolled(who, own))
    if play.hidden or who not in before.fighters:
        return
    for pool in filter(None, (plan.pool, plan.against)):
        pools.use_up_modifiers(play, pool.combatant, [pool.ability], spared=plans.waits_for_the_fight)
    _leave(play, who, rolled)
    _ask_again_if_changed(play, before)


def spend_artha(play: Play[C], command: SpendArtha) -> None:
    before = play.game
    who, offer = _offer_meant(play, command)
    require_own(play, offer.spender, "their artha")
    if command.artha == "none":
        play.emit(ev.FreeRollLeft(who, offer.number))
        return
    if command.artha not in [pick.id for pick in offer.picks]:
        raise Refusal("no_such_pick", f"{command.artha.title()} cannot be spent on that roll.")
    mended = artha.spend_after(play, offer.roll, command.artha, _purpose(offer.roll.pool))
    rolled = before.free_rolls[who]
    rolled = replace(rolled, roll=mended) if offer.spender == who else replace(rolled, against=mended)
    play.emit(ev.FreeRollMended(who, mended, _outcome(before, rolled)))
    _leave(play, who, rolled)
    _ask_again_if_changed(play, before)


def offers(conflict: Conflict) -> dict[str, ArthaOffer]:
    """By who made the roll."""
    return {who: offer for who, rolled in conflict.free_rolls.items() if (offer := _offer(conflict, rolled))}


def _throw(play: Play[C], pool: Pool, other: Pool | None, obstacle: int | None = None) -> Roll:
    asked_as = rolled_with(pool)
    if other:
        opponent = play.table.house.names.get(other.combatant, "the GM")
        asked_as += f" against {opponent}'s {rolled_with(other)}"
    elif obstacle is not None:
        asked_as += f" at Ob {obstacle}"
    return roll_pool(play, pool, _purpose(pool), asked_as)


def _purpose(pool: Pool) -> str:
    """It tells the roll from any of the fight's own, so that a replay gives neither the other's faces."""
    return f"{rolled_with(pool)} (free roll)"


def _outcome(conflict: Conflict, rolled: ev.LeftOpen) -> Outcome | None:
    reading = plans.reading_of(rolled.obstacle, rolled.against is not None)
    rolls = {OWN: rolled.roll, OTHER: rolled.against or rolled.roll}
    return readings.read(conflict.options, reading, rolls) if reading else None


def _offer(conflict: Conflict, rolled: ev.LeftOpen) -> ArthaOffer | None:
    """As in a fight, artha is offered only where it could change the result."""
    outcome = _outcome(conflict, rolled)
    has_passed = outcome is not None and outcome.passed
    roll = rolled.against if has_passed else rolled.roll
    if roll is None or rolled.exchange != conflict.exchange or roll.pool.combatant not in conflict.fighters:
        return None

    def could_turn_it(gain: int) -> bool:
        better = replace(roll, successes=roll.successes + gain)
        then = _outcome(conflict, replace(rolled, against=better) if has_passed else replace(rolled, roll=better))
        return then is None or then.passed != has_passed

    ways = artha.ways_after(conflict.options, roll, conflict.fighters[roll.pool.combatant].artha)
    picks = tuple(Pick(kind, label) for kind, (label, gain) in ways.items() if could_turn_it(gain))
    return ArthaOffer(rolled.number, roll.pool.combatant, roll, outcome, picks) if picks else None


def _leave(play: Play[C], who: str, rolled: ev.LeftOpen) -> None:
    offer = _offer(play.game, rolled)
    is_open = offer is not None and play.keeps(offer.spender, "artha")
    play.emit(ev.FreeRollLeft(who, rolled.number, rolled if is_open else None))


def _offer_meant(play: Play[C], command: SpendArtha) -> tuple[str, ArthaOffer]:
    latest_first = sorted(offers(play.game).items(), key=lambda each: -each[1].number)
    for who, offer in latest_first:
        is_own = play.table.seat_of(offer.spender) == play.seat
        if offer.number == command.roll if command.roll else is_own:
            return who, offer
    raise Refusal("roll_stands", "That roll stands: no artha can be spent on it now.")


def _ask_again_if_changed(play: Play[C], before: Conflict) -> None:
    """An open choice may offer artha that is now spent."""
    asked = {each.choice.combatant for each in before.offers.values()} & before.fighters.keys()
    if any(play.game.fighters[who] != before.fighters[who] for who in asked):
        play.emit(ev.ChoicesWithdrawn())


HANDLERS: dict[type[Command], Callable[[Any, Any], None]] = {RollDice: roll_dice, SpendArtha: spend_artha}
