"""The effects on a combatant: the one list of them, and how they start and end."""

from collections.abc import Container
from functools import lru_cache
from itertools import count
from typing import Literal

from msgspec.structs import replace

from tiltyard.domain.engine.api import Play
from tiltyard.domain.narrative.character.figures import has
from tiltyard.domain.narrative.gear import qualities_of
from tiltyard.domain.narrative.scene import S, Scene, ride_of
from tiltyard.events.narrative.effects import EffectEnded, EffectStarted
from tiltyard.events.narrative.sheets import Modifier
from tiltyard.events.narrative.standing import Combatant, Condition, Effect, Until

Why = Literal["used", "lapsed", "lost", "removed", "healed"]


_PRONE = Effect("prone", Modifier(name="Target prone", ranged_defense=1))


def effects_on(scene: Scene, who: Combatant) -> list[Effect]:
    """All that changes someone's soak, defense or pools. A new source of such changes is added here alone."""
    effects = list(who.effects.values())
    if scene.rides and (ride := ride_of(scene, who.profile.id)) and ride.vehicle.defense:
        effects.append(Effect("aboard", Modifier(name=ride.vehicle.name), "cover", amount=ride.vehicle.defense))
    for weapon in who.profile.weapons:
        if weapon.qualities and (weapon.name in who.held or weapon.hands == 0):
            effects += _while_held(weapon.name, weapon.qualities)
    if who.prone and scene.options.prone == "source":
        effects.append(_PRONE)
    if scene.environment and not has(who, "ignores_environment"):
        effects += map(_of_the_environment, scene.environment.values())
    return effects


@lru_cache(maxsize=1024)
def _while_held(weapon: str, printed: tuple[str, ...]) -> tuple[Effect, ...]:
    qualities = qualities_of(printed)
    modifiers = {
        "defensive": Modifier(name=weapon, melee_defense=qualities.get("defensive", 0)),
        "deflection": Modifier(name=weapon, ranged_defense=qualities.get("deflection", 0)),
    }
    return tuple(Effect(quality, modifier) for quality, modifier in modifiers.items() if quality in qualities)


@lru_cache(maxsize=1024)
def _of_the_environment(modifier: Modifier) -> Effect:
    return Effect("environment", modifier)


def free_key(taken: Container[str], stem: str) -> str:
    return next(key for n in count(1) if (key := f"{stem}-{n}") not in taken)


def start_effect(play: Play[S], combatant: str, effect: Effect, key: str = "") -> None:
    """With no key, the effect stacks with others of its rule."""
    play.emit(EffectStarted(combatant, key or free_key(play.game.who(combatant).effects, effect.rule), effect))


def end_effect(play: Play[S], combatant: str, key: str, why: Why) -> None:
    if effect := play.game.who(combatant).effects.get(key):
        play.emit(EffectEnded(combatant, key, effect.modifier.name, effect.rule, why))


def lapsing(who: Combatant, until: Until, now: int) -> list[str]:
    return [key for key, effect in who.effects.items() if effect.until == until and effect.ends <= now]


def lapse(play: Play[S], combatant: str, until: Until, now: int = 0) -> None:
    for key in lapsing(play.game.who(combatant), until, now):
        end_effect(play, combatant, key, "lapsed")


def through_next_turn(who: Combatant, rule: str, modifier: Modifier, condition: Condition = "") -> Effect:
    return Effect(rule, modifier, condition, "turn_end", who.turns + 1)


def on_next_check(who: Combatant, rule: str, modifier: Modifier) -> Effect:
    """Help from an ally, which lapses unused after the bearer's next turn."""
    return replace(through_next_turn(who, rule, modifier), once=True)


def afflict(play: Play[S], combatant: str, condition: Condition, turns: int, rule: str, amount: int = 0) -> None:
    """For so many of the bearer's turns. A repeat adds to the duration."""
    who = play.game.who(combatant)
    before = who.effects.get(condition)
    ends = (before.ends if before else who.turns) + turns
    amount = max(amount, before.amount) if before else amount
    name = Modifier(name=condition.capitalize())
    start_effect(play, combatant, Effect(rule, name, condition, "turn_end", ends, amount=amount), condition)


def protects(modifier: Modifier) -> bool:
    """No check of the bearer's uses up such a modifier."""
    return bool(modifier.soak or modifier.melee_defense or modifier.ranged_defense)
