"""Defense: the best of armor, cover and stance, plus every source that says "+", up to the cap."""

from tiltyard.domain.engine.api import Reason
from tiltyard.domain.narrative.gear import qualities_of
from tiltyard.domain.narrative.structured.state import Game, Ride, ride_of
from tiltyard.events.narrative.standing import Combatant


def defense_of(game: Game, who: Combatant, melee: bool) -> list[Reason]:
    """The setback dice that attacks on them take."""
    profile = who.profile
    best = (profile.melee_defense if melee else profile.ranged_defense, "defense", "Defense")
    added = []
    for effect in who.effects.values():
        if effect.condition == "no_defense":
            return []
        if effect.condition == ("guarded" if melee else "cover") and best[0] < 1:
            best = (1, effect.rule, effect.modifier.name)
        if amount := effect.modifier.melee_defense if melee else effect.modifier.ranged_defense:
            added.append(Reason(effect.rule, amount, "setback", effect.modifier.name))
    if game.rides and not melee and (ride := ride_of(game, profile.id)) and ride.vehicle.defense > best[0]:
        best = (ride.vehicle.defense, "aboard", ride.vehicle.name)
    quality = "defensive" if melee else "deflection"
    for weapon in profile.weapons:
        if weapon.qualities and (amount := qualities_of(weapon.qualities).get(quality, 0)):  # noqa: SIM102
            if weapon.name in who.held or weapon.hands == 0:
                added.append(Reason(quality, amount, "setback", weapon.name))
    if who.prone and not melee and game.options.prone == "source":
        added.append(Reason("prone", 1, "setback", "Target prone"))
    return _capped(game, [Reason(best[1], best[0], "setback", best[2]), *added] if best[0] else added)


def vehicle_defense(game: Game, ride: Ride) -> list[Reason]:
    defense = ride.vehicle.defense
    return _capped(game, [Reason("defense", defense, "setback", "Defense")] if defense else [])


def _capped(game: Game, reasons: list[Reason]) -> list[Reason]:
    if not reasons:
        return reasons
    total, cap = sum([reason.amount for reason in reasons]), game.options.defense_cap
    if (within := min(max(total, 0), cap)) != total:
        reasons.append(Reason("defense", within - total, "setback", f"Defense is 0 to {cap}"))
    return reasons
