"""Starting and ending what lies on a combatant, and the figures that it changes."""

from collections.abc import Container
from itertools import count
from typing import Literal

from msgspec.structs import replace

from tiltyard.domain.narrative.structured.state import P
from tiltyard.events.narrative.effects import EffectEnded, EffectStarted
from tiltyard.events.narrative.sheets import Characteristic, Modifier
from tiltyard.events.narrative.standing import Combatant, Condition, Effect, Until

Why = Literal["used", "lapsed", "lost", "removed", "healed"]


def has(who: Combatant, condition: Condition) -> bool:
    # A plain loop, as this runs many times for every prompt.
    for effect in who.effects.values():  # noqa: SIM110
        if effect.condition == condition:
            return True
    return False


def rating(who: Combatant, characteristic: Characteristic) -> int:
    """A characteristic, less what injuries take from it. They leave 1."""
    value: int = getattr(who.profile.characteristics, characteristic)
    for effect in who.effects.values():
        if effect.condition == "weakened" and characteristic in effect.modifier.characteristics and value > 1:
            value -= 1
    return value


def soak_of(who: Combatant) -> int:
    return max(who.profile.soak + sum([effect.modifier.soak for effect in who.effects.values()]), 0)


def free_key(taken: Container[str], stem: str) -> str:
    return next(key for n in count(1) if (key := f"{stem}-{n}") not in taken)


def lay(play: P, combatant: str, effect: Effect, key: str = "") -> None:
    """With no key, the effect stacks with others of its rule."""
    play.emit(EffectStarted(combatant, key or free_key(play.game.who(combatant).effects, effect.rule), effect))


def lift(play: P, combatant: str, key: str, why: Why) -> None:
    if effect := play.game.who(combatant).effects.get(key):
        play.emit(EffectEnded(combatant, key, effect.modifier.name, effect.rule, why))


def lapsing(who: Combatant, until: Until, now: int) -> list[str]:
    return [key for key, effect in who.effects.items() if effect.until == until and effect.ends <= now]


def lapse(play: P, combatant: str, until: Until, now: int = 0) -> None:
    for key in lapsing(play.game.who(combatant), until, now):
        lift(play, combatant, key, "lapsed")


def through_next_turn(who: Combatant, rule: str, modifier: Modifier, condition: Condition = "") -> Effect:
    return Effect(rule, modifier, condition, "turn_end", who.turns + 1)


def on_next_check(who: Combatant, rule: str, modifier: Modifier) -> Effect:
    """Help from an ally, which lapses unused after the bearer's next turn."""
    return replace(through_next_turn(who, rule, modifier), once=True)


def afflict(play: P, combatant: str, condition: Condition, turns: int, rule: str, amount: int = 0) -> None:
    """For so many of the bearer's turns. A repeat adds to the duration."""
    who = play.game.who(combatant)
    before = who.effects.get(condition)
    ends = (before.ends if before else who.turns) + turns
    amount = max(amount, before.amount) if before else amount
    name = Modifier(name=condition.capitalize())
    lay(play, combatant, Effect(rule, name, condition, "turn_end", ends, amount=amount), condition)


def protects(modifier: Modifier) -> bool:
    """No check of the bearer's uses up such a modifier."""
    return bool(modifier.soak or modifier.melee_defense or modifier.ranged_defense)
