"""Each event as a line of the story."""

from collections.abc import Callable
from typing import Any

from tiltyard.domain.engine.api import UPKEEP_LINES, Event, Names, count, title
from tiltyard.domain.narrative.grammar import Subject, named
from tiltyard.domain.narrative.wording import effect_does, modifier_does, symbols
from tiltyard.events.base import GM
from tiltyard.events.narrative import checks, effects, harm
from tiltyard.events.narrative.structured import driving, scene, turns

_KINDS = {"combat": "a fight", "driving": "a chase", "debate": "a debate", "plain": "a scene with a turn order"}
GAPS = ("nothing", "short range", "medium range", "long range", "extreme range", "out of sight")
_MANEUVERS = {
    "aim": "takes aim",
    "assist": "assists {target}",
    "guarded_stance": "takes a guarded stance",
    "interact": "deals with {item}",
    "take_cover": "takes cover",
    "reload": "reloads",
    "move": "moves toward {target}",
    "move_away": "moves away from {target}",
    "disengage": "disengages",
    "prepare": "prepares {item}",
    "evade": "weaves to evade",
    "other": "makes a maneuver: {item}",
}
"""Any other maneuver is told by the event that it leads to."""
_TOLD_BY_MANEUVER = ("aim", "called_shot", "assist", "guarded_stance", "cover", "evade")
_TOLD_BY_CAUSE = ("spending", "critical_effect")
_OUT = {
    "wounds": "{:goes} down from wounds.",
    "strain": "{:collapses} from strain.",
    "gave_in": "{:gives} in.",
    "dead": "{:is} dead.",
}
_HEALERS = {"recovery": "by resting", "spending": "from the roll", "ability": "from an ability"}
_CAUSES = {"blast": "a blast", "change_speed": "the change of speed"}
"""For any other, the note of the damage's first reason says it."""
_VEHICLE_OUT = {
    "": "{} runs again.",
    "stalled": "{} stalls, and stops next round.",
    "disabled": "{} is disabled.",
    "destroyed": "{} is destroyed.",
}


def tell(event: Event, names: Names) -> str | None:
    if upkeep := UPKEEP_LINES.get(type(event)):
        return upkeep(event, names)
    line = _LINES.get(type(event))
    combatant = getattr(event, "combatant", "")
    return line(event, Subject("The GM") if combatant == GM else named(names, combatant), names) if line else None


def _healed_words(event: harm.Healed) -> str:
    return harm_words(event.amount, event) if event.amount else f"no {event.track}"


def harm_words(amount: int, event: harm.DamageApplied | harm.StrainSpent | harm.Healed | driving.VehicleDamaged) -> str:
    """So much of the event's track."""
    if event.track == "wounds":
        return count(amount, "wound")
    if isinstance(event, driving.VehicleDamaged):
        return f"{amount} {'hull trauma' if event.track == 'hull' else 'system strain'}"
    return f"{amount} strain"


def price_words(amount: int, symbol: str) -> str:
    return count(amount, symbol.capitalize()) if symbol in ("triumph", "despair") else f"{amount} {symbol}"


def _cause(event: harm.DamageApplied | driving.VehicleDamaged, names: Names) -> str:
    first = next(reason for reason in event.reasons if reason.rule != "into_melee")
    what = "bare hands" if first.note == "Unarmed" else _CAUSES.get(first.rule, first.note)
    return f"{named(names, event.by):'s} {what}" if event.by in names else what


def _joined(event: scene.CombatantJoined, name: Subject, names: Names) -> str:
    profile = event.state.profile
    if profile.tier == "minion":
        name = name._replace(name=f"{name} ({event.state.standing})")
    return f"{name:joins} {profile.side}{', unseen' if event.hidden else ''}."


def _placed(event: scene.Placed, name: Subject, names: Names) -> str | None:
    if event.band == "engaged":
        return None
    if event.band:
        return f"{name:is} now at {event.band} range from {names[event.target]}."
    return f"{name:is} now on the square {event.to[0]} across and {event.to[1]} down."


def _turn_started(event: turns.TurnStarted, name: Subject, names: Names) -> str:
    if event.second:
        return f"Next up, again: {name}."
    return f"Next up: {name}." if event.slot else f"Next up, unseen: {name}."


def _maneuver(event: turns.ManeuverMade, name: Subject, names: Names) -> str | None:
    words = _MANEUVERS.get(event.maneuver)
    if words is None:
        return None
    if event.maneuver == "aim" and event.item:
        words = "aims for {item}"
    elif event.maneuver.startswith("move") and not event.target:
        words = "moves"
    elif event.maneuver == "other" and not event.item:
        words = "makes a maneuver"
    verb, space, rest = words.partition(" ")
    return f"{name:{verb}}{space}{rest.format(target=names.get(event.target), item=event.item or 'something')}."


def _using(event: checks.CheckRolled) -> str:
    """The modifiers that the roller named for this one check. A free roll's extra dice have no name of their own."""
    in_the_pool = [reason.note for reason in event.reasons if reason.rule == "named_modifier"]
    named_ones = dict.fromkeys([*[modifier.name for modifier in event.modifiers], *in_the_pool])
    return f", using {' and '.join(named_ones)}" if named_ones and event.purpose != "free" else ""


def _check(event: checks.CheckRolled, name: Subject, names: Names) -> str:
    skill, target = title(event.skill), event.vehicle or names.get(event.target, "")
    result = symbols(event.successes, event.advantages, event.triumphs, event.despairs)
    rolled = f"({event.pool or 'no dice'}{_using(event)}): {result}"
    passed = event.successes > 0
    match event.purpose:
        case "initiative" | "recovery":
            return f"{name:rolls} {skill} for {event.purpose} {rolled}."
        case "chase":
            return f"{name:drives} {rolled}."
        case "attack":
            weapon = "bare hands" if event.weapon == "Unarmed" else event.weapon
            weapon += f" and {event.second_weapon}" if event.second_weapon else " on auto-fire" * event.auto_fire
            return f"{name:attacks} {target} with {weapon} and {name.does('hits' if passed else 'misses')} {rolled}."
        case "argument":
            return f"{name:tries} {skill} on {target}, and it {'strikes home' if passed else 'falls flat'} {rolled}."
        case "stunt":
            outcome = f"{name.does('pulls')} it off" if passed else f"{name.does('loses')} control"
            return f"{name:tries} a stunt and {outcome} {rolled}."
    against = f" against {target}" if target else ""
    if event.against:
        against = f" against {named(names, event.target):'s} {title(event.against)}"
    if not event.skill:
        return f"{name:rolls} a pool{against} {rolled}."
    return f"{name:tries} {skill}{against} and {name.does('succeeds' if passed else 'fails')} {rolled}."


def _effect_started(event: effects.EffectStarted, name: Subject, names: Names) -> str | None:
    effect = event.effect
    if effect.rule in _TOLD_BY_MANEUVER or effect.rule in _TOLD_BY_CAUSE:
        return None
    if event.key == effect.condition:
        return f"{name:is} {effect.condition}: {effect_does(effect)}."
    if effect.rule == "story_point":
        return None if effect.modifier.upgrade else f"It upgrades the difficulty of {name:'s} next check."
    does = effect_does(effect)
    return f"{effect.modifier.name} for {name}{f': {does}' if does else ''}."


def _effect_ended(event: effects.EffectEnded, name: Subject, names: Names) -> str | None:
    if event.why in ("used", "healed"):
        return None
    return f"{event.name} {'ends' if event.why == 'lapsed' else f'is {event.why}'} for {name}."


def _damage(event: harm.DamageApplied, name: Subject, names: Names) -> str:
    stray = "The shot goes astray! " if event.reasons[0].rule == "into_melee" else ""
    if not event.amount:
        return f"{stray}{name:shrugs} off {_cause(event, names)}."
    taken = f"{harm_words(event.amount, event)} from {_cause(event, names)}"
    return f"{stray}{name:takes} {taken} ({event.total} of {event.threshold})."


def _minions(event: harm.MinionsCounted, name: Subject, names: Names) -> str | None:
    if event.standing > event.was:
        return f"{name}: {event.standing} now stand."
    fallen = event.was - event.standing
    return f"{name}: {fallen} {'falls' if fallen == 1 else 'fall'}, leaving {event.standing or 'none'}."


def _spent(event: checks.SymbolsSpent, name: Subject, names: Names) -> str:
    price = price_words(event.amount, event.symbol)
    spender = name if event.symbol in ("advantage", "triumph") else Subject("The GM")
    if event.option == "words":
        return f"{spender:spends} {price} to add to the story."
    return f"{spender:spends} {price}: {event.label}{f' (×{event.times})' if event.times > 1 else ''}."


def _story_points(event: checks.StoryPointsSet, name: Subject, names: Names) -> str:
    pools = f"players {event.players}, GM {event.gm}"
    return f"{name:spends} a story point ({pools})." if event.rule == "story_point" else f"Story points: {pools}."


def _vehicle_damage(event: driving.VehicleDamaged, name: Subject, names: Names) -> str:
    if not event.amount:
        return f"{event.name} is only scratched by {_cause(event, names)}."
    taken = f"{harm_words(event.amount, event)} from {_cause(event, names)}"
    return f"{event.name} takes {taken} ({event.total} of {event.threshold})."


def _gap(event: driving.GapShifted, name: Subject, names: Names) -> str:
    shift = "holds at" if event.gap == event.was else "opens to" if event.gap > event.was else "closes to"
    first, *more = event.reasons
    rest = "".join(f", {'but' if reason.rule == 'chase_start' else 'and was'} {reason.note}" for reason in more)
    return f"The gap {shift} {GAPS[event.gap]}: {first.note}{rest}."


_LINES: dict[type[Event], Callable[[Any, Subject, Names], str | None]] = {
    scene.SceneSet: lambda e, name, _: f"It is {_KINDS[e.kind]}.",
    scene.KindChanged: lambda e, name, _: f"It turns into {_KINDS[e.kind]}.",
    scene.SceneModifierAdded: lambda e, name, _: (
        f"{e.modifier.name}: {modifier_does(e.modifier) or 'no effect on dice'}."
    ),
    scene.SceneModifierRemoved: lambda e, name, _: f"{e.name} clears.",
    scene.CombatantJoined: _joined,
    scene.CombatantRevealed: lambda e, name, _: f"{name:comes} out of hiding, on the side of {e.state.profile.side}!",
    scene.CombatantLeft: lambda e, name, _: f"{name:leaves}.",
    scene.SideChanged: lambda e, name, _: f"{name:goes} over from {e.was} to {e.side}.",
    scene.Placed: _placed,
    turns.EntrySet: lambda e, name, _: (
        f"{name:has} a turn in this round." if e.now else f"{name:waits} for the next round."
    ),
    checks.StoryPointsSet: _story_points,
    scene.ValueAdjusted: lambda e, name, _: f"{e.name}: {e.value.replace('_', ' ')} goes from {e.was} to {e.total}.",
    turns.SlotAdded: lambda e, _, names: f"{names[e.slot.rolled_by]} has a second slot." if e.slot.second else None,
    turns.RoundStarted: lambda e, name, _: f"Round {e.round}.",
    turns.TurnStarted: _turn_started,
    harm.StrainSpent: lambda e, name, _: f"{name:pays} {harm_words(e.amount, e)} for {e.reason.note}.",
    turns.ActionGained: lambda e, name, _: None if e.reason.rule == "extra_action" else f"{name:gains} an action.",
    turns.ActionExchanged: lambda e, name, _: f"{name:trades} an action for a maneuver.",
    turns.ManeuverMade: _maneuver,
    turns.IncidentalMade: lambda e, name, _: f"{name:makes} an incidental.",
    turns.AbilityActivated: lambda e, name, names: (
        f"{name:uses} {e.ability}{'' if e.target == e.combatant else f' on {names[e.target]}'}."
    ),
    checks.ChanceGiven: lambda e, name, _: f"{name} may attack again at once." if e.chance == "free_attack" else None,
    checks.ChanceClosed: lambda e, name, _: None if e.taken else f"{name:lets} the chance go.",
    scene.Engaged: lambda e, name, names: f"{name:engages} {names[e.target]}.",
    effects.FellProne: lambda e, name, _: f"{name:hits} the ground.",
    effects.StoodUp: lambda e, name, _: f"{name:stands} up.",
    effects.ItemDrawn: lambda e, name, _: f"{name:draws} {e.item}.",
    effects.ItemReleased: lambda e, name, _: f"{name:{'drops' if e.dropped else 'stows'}} {e.item}.",
    effects.UseMarked: lambda e, name, _: f"{e.item} is empty." if e.use.empty else None,
    effects.EffectStarted: _effect_started,
    effects.EffectEnded: _effect_ended,
    effects.BoostsCollected: lambda e, name, names: (
        f"{name:gets} a boost from {' and '.join(names[g] for g in e.givers)}."
    ),
    checks.CheckRolled: _check,
    checks.AttackWithdrawn: lambda e, name, _: (
        f"{name:'s} attack is undone, and goes to another target with the same dice."
    ),
    checks.DieAdded: lambda e, name, _: (
        f"The missing {e.die} die of {name:'s} check{f' in #{e.commit}' if e.commit else ''} shows {e.face}."
    ),
    checks.DiceOwed: lambda e, name, _: f"{name:'s} check gets its missing {e.dice[-1]} die." if e.dice else None,
    checks.SymbolsSpent: _spent,
    checks.FreeSymbolsSpent: _spent,
    harm.DamageApplied: _damage,
    harm.Healed: lambda e, name, _: f"{name:recovers} {_healed_words(e)} {_HEALERS[e.rule]} (now {e.total}).",
    harm.MinionsCounted: _minions,
    harm.Incapacitated: lambda e, name, _: _OUT[e.why].format(name),
    harm.CameTo: lambda e, name, _: f"{name:is} back in it.",
    harm.CriticalSuffered: lambda e, name, _: (
        f"{name:suffers} a critical injury, {e.injury.name} ({e.injury.roll}): {e.effect}."
    ),
    harm.CriticalHealed: lambda e, name, _: f"{name:'s} injury is healed: {e.name}.",
    harm.CharacteristicLost: lambda e, name, _: f"{name:'s} {title(e.characteristic)} is now {e.total}.",
    harm.MotivationUncovered: lambda e, name, _: f"{name:'s} {e.facet} is uncovered: {e.words}",
    harm.ResolveShifted: lambda e, name, _: (
        f"{name:is} ready to compromise." if e.compromising else f"{name:stands} firm."
    ),
    driving.VehicleAdded: lambda e, _, names: (
        f"{e.vehicle.name}, at speed {e.vehicle.speed}: {', '.join(names[c] for c in e.vehicle.aboard) or 'empty'}."
    ),
    driving.Mounted: lambda e, name, _: (
        f"{name:takes} the wheel of {e.name}."
        if e.drives
        else f"{name:{'boards' if e.vehicle else 'mounts'}} {e.name}."
    ),
    driving.Dismounted: lambda e, name, _: f"{name:dismounts}.",
    driving.SpeedChanged: lambda e, name, _: f"{e.name} goes to speed {e.speed}." if e.speed else f"{e.name} stops.",
    driving.VehicleDamaged: _vehicle_damage,
    driving.VehicleCrippled: lambda e, name, _: (
        f"{e.name} {'crashes' if e.collision else 'takes a critical hit'} ({e.roll}): {e.severity.capitalize()}."
    ),
    driving.VehicleStateChanged: lambda e, name, _: _VEHICLE_OUT[e.out].format(e.name),
    driving.ChaseBegun: lambda e, name, _: f"The chase is on, at {GAPS[e.gap]}, with {e.fleeing} in front.",
    driving.ChaseResumed: lambda e, name, _: f"The chase goes on, at {GAPS[e.gap]}.",
    driving.GapShifted: _gap,
}
