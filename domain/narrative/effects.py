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
from tiltyard.events.narrative.standing import Combatant, Condition, Effect, Until, UsedBy

Why = Literal["used", "lapsed", "lost", "removed", "healed"]
POOL_FIELDS = (
    "boost",
    "setback",
    "difficulty",
    "upgrade",
    "upgrade_difficulty",
    "downgrade",
    "downgrade_difficulty",
    "remove_setback",
    "success",
    "advantage",
)
"""The fields of a modifier that change its bearer's own pools."""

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


def afflict(
    play: Play[S], combatant: str, condition: Condition, turns: int, rule: str, amount: int = 0, injury: str = ""
) -> None:
    """For so many of the bearer's turns. A repeat adds to the duration."""
    who = play.game.who(combatant)
    fresh = Effect(rule, Modifier(name=condition.capitalize()), condition, "turn_end", who.turns)
    before = who.effects.get(condition, fresh)
    longer = replace(before, rule=rule, ends=before.ends + turns, amount=max(amount, before.amount))
    start_effect(play, combatant, replace(longer, injuries=(*before.injuries, injury)) if injury else longer, condition)


def counts_turns(effect: Effect) -> bool:
    """Whether it goes by its bearer's turns, of which one a round counts. An aim is lost at the very next."""
    is_timed = effect.until in ("turn_start", "turn_end") and effect.rule not in ("aim", "called_shot")
    return is_timed or effect.condition == "bleeding"


def protects(modifier: Modifier) -> bool:
    return bool(modifier.soak or modifier.melee_defense or modifier.ranged_defense)


def for_one_check(effect: Effect) -> Effect:
    """The effect, to be used up by the first check that it bears on."""
    modifier, is_cover = effect.modifier, effect.condition == "cover"
    changes_own_checks = any(getattr(modifier, field) for field in POOL_FIELDS) or (effect.condition and not is_cover)
    bears_on: dict[UsedBy, object] = {
        "own_check": changes_own_checks,
        "own_attack": modifier.damage and not changes_own_checks,
        "melee_attack": modifier.melee_defense,
        "ranged_attack": modifier.ranged_defense or is_cover,
        "hit": modifier.soak,
    }
    used_by = tuple(check for check, bears in bears_on.items() if bears)
    once = replace(effect, once=True)
    return once if used_by in ((), once.used_by) else replace(once, used_by=used_by)


def use_up(play: Play[S], combatant: str, check: UsedBy) -> None:
    for key, effect in play.game.who(combatant).effects.items():
        if effect.once and check in effect.used_by:
            end_effect(play, combatant, key, "used")
