"""Soak and defense, each from the list that `effects_on` gives."""

from collections.abc import Sequence

from tiltyard.domain.engine.api import Reason
from tiltyard.domain.narrative.scene import Ride, Scene
from tiltyard.events.narrative.standing import Combatant, Effect


def soak_of(who: Combatant, effects: Sequence[Effect]) -> int:
    return max(who.profile.soak + sum([effect.modifier.soak for effect in effects]), 0)


def defense_of(scene: Scene, who: Combatant, effects: Sequence[Effect], melee: bool) -> list[Reason]:
    """The setback dice on attacks at them: the best of armor, cover and stance, plus each "+", up to the cap."""
    armor = who.profile.melee_defense if melee else who.profile.ranged_defense
    best = [Reason("defense", armor, "setback", "Defense")] if armor else []
    added = []
    for effect in effects:
        modifier = effect.modifier
        if effect.condition == "no_defense":
            return []
        if effect.condition == ("guarded" if melee else "cover"):
            shelter = effect.amount or 1
            if not best or shelter > best[0].amount:
                best = [Reason(effect.rule, shelter, "setback", modifier.name)]
        if amount := modifier.melee_defense if melee else modifier.ranged_defense:
            added.append(Reason(effect.rule, amount, "setback", modifier.name))
    return _capped(scene, best + added)


def vehicle_defense(scene: Scene, ride: Ride) -> list[Reason]:
    defense = ride.vehicle.defense
    return _capped(scene, [Reason("defense", defense, "setback", "Defense")] if defense else [])


def _capped(scene: Scene, reasons: list[Reason]) -> list[Reason]:
    if not reasons:
        return reasons
    total, cap = sum([reason.amount for reason in reasons]), scene.options.defense_cap
    if (within := min(max(total, 0), cap)) != total:
        reasons.append(Reason("defense", within - total, "setback", f"Defense is 0 to {cap}"))
    return reasons
