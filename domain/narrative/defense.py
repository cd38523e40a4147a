"""Soak and defense, each from the list that `effects_on` gives."""

from collections.abc import Sequence

from tiltyard.domain.engine.api import Reason
from tiltyard.domain.narrative.scene import Ride, Scene
from tiltyard.events.narrative.standing import Combatant, Effect


def soak_of(who: Combatant, effects: Sequence[Effect], more: int = 0) -> int:
    return max(who.profile.soak + more + sum([effect.modifier.soak for effect in effects]), 0)


def shelter_of(who: Combatant, effects: Sequence[Effect], melee: bool) -> Reason | None:
    """The best of armor, cover and stance, which do not add up."""
    armor = who.profile.melee_defense if melee else who.profile.ranged_defense
    best = Reason("defense", armor, "setback", "Defense") if armor else None
    for effect in effects:
        if effect.condition == ("guarded" if melee else "cover"):
            shelter = effect.amount or 1
            if best is None or shelter > best.amount:
                best = Reason(effect.rule, shelter, "setback", effect.modifier.name)
    return best


def defense_of(scene: Scene, who: Combatant, effects: Sequence[Effect], melee: bool) -> list[Reason]:
    """The setback dice on attacks at them: their shelter, plus each "+", up to the cap."""
    shelter = shelter_of(who, effects, melee)
    reasons = [shelter] if shelter else []
    for effect in effects:
        modifier = effect.modifier
        if effect.condition == "no_defense":
            return []
        if amount := modifier.melee_defense if melee else modifier.ranged_defense:
            reasons.append(Reason(effect.rule, amount, "setback", modifier.name))
    return _capped(scene, reasons)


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
