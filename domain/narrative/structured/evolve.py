"""Folds the structured events into the game. Released logs depend on every fold here, so none may change."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from tiltyard.domain.engine.api import UPKEEP_EVENTS, Event
from tiltyard.domain.narrative.scene import Ride
from tiltyard.domain.narrative.structured.state import Chase, Game, LatestAttack
from tiltyard.events.narrative import checks, effects, harm
from tiltyard.events.narrative.sheets import Characteristics, Profile
from tiltyard.events.narrative.standing import Combatant, Turn
from tiltyard.events.narrative.structured import driving, scene, turns
from tiltyard.events.narrative.upkeep import CombatantUpdated
from tiltyard.events.table import NotesSealed

E = TypeVar("E", bound=Event)
K = TypeVar("K")
V = TypeVar("V")


def evolve(game: Game, event: Event) -> Game:
    return _FOLDS[type(event)](game, event)


def _without(items: Mapping[K, V], key: K) -> dict[K, V]:
    return {name: value for name, value in items.items() if name != key}


def _except(items: tuple[str, ...], item: str) -> tuple[str, ...]:
    return tuple([other for other in items if other != item])


def _person(game: Game, combatant: str, **changes: object) -> Game:
    if who := game.people.get(combatant):
        return replace(game, people={**game.people, combatant: replace(who, **changes)})
    return replace(game, hidden={**game.hidden, combatant: replace(game.hidden[combatant], **changes)})


def _turn(game: Game, combatant: str, **steps: int) -> Game:
    turn = game.who(combatant).turn
    assert turn is not None
    return _person(game, combatant, turn=replace(turn, **{name: getattr(turn, name) + n for name, n in steps.items()}))


def _ride(game: Game, vehicle: str, /, **changes: object) -> Game:
    return replace(game, rides={**game.rides, vehicle: replace(game.rides[vehicle], **changes)})


def _vehicle(game: Game, vehicle: str, **changes: object) -> Game:
    return _ride(game, vehicle, vehicle=replace(game.rides[vehicle].vehicle, **changes))


def _chase(game: Game, **changes: object) -> Game:
    assert game.chase is not None
    return replace(game, chase=replace(game.chase, **changes))


def _unchanged(game: Game, event: Event) -> Game:
    return game


_FOLDS: dict[type[Event], Callable[[Game, Any], Game]] = {
    scene.SceneSet: lambda g, e: replace(
        g, kind=e.kind, options=e.options, grid=e.grid, range=e.range, fleeing=e.fleeing
    ),
    scene.KindChanged: lambda g, e: replace(
        g, kind=e.kind, range=e.range, fleeing=e.fleeing, chase=None, round_over=True, may_be_over=False, passed={}
    ),
    scene.SceneModifierAdded: lambda g, e: replace(g, environment={**g.environment, e.modifier.name: e.modifier}),
    scene.SceneModifierRemoved: lambda g, e: replace(g, environment=_without(g.environment, e.name)),
    scene.FieldHeld: lambda g, e: replace(g, may_be_over=False),
    checks.StoryPointsSet: lambda g, e: replace(
        g, story_players=e.players, story_gm=e.gm, brought_points=g.brought_points + e.brought_by
    ),
    turns.RoundStarted: lambda g, e: replace(g, round=e.round, round_over=False, claims={}),
    turns.SlotSkipped: lambda g, e: replace(g, claims={**g.claims, e.slot: ""}),
    harm.StrainSpent: lambda g, e: _person(g, e.combatant, **{e.track: e.total}),
    turns.ActionGained: lambda g, e: _turn(g, e.combatant, actions=1),
    turns.ActionTaken: lambda g, e: _turn(g, e.combatant, actions_used=1),
    turns.ActionExchanged: lambda g, e: _turn(g, e.combatant, actions_used=1),
    turns.ManeuverGained: lambda g, e: _turn(g, e.combatant, free_maneuvers=1),
    checks.ChanceGiven: lambda g, e: replace(g, chances=(*g.chances, e)),
    checks.ChanceClosed: lambda g, e: replace(g, chances=g.chances[1:]),
    checks.DiceOwed: lambda g, e: _person(g, e.combatant, owed=e.dice),
    checks.AttackSettled: lambda g, e: replace(g, attack=None),
    scene.Moved: lambda g, e: _person(g, e.combatant, at=e.to),
    scene.Placed: lambda g, e: _person(g, e.combatant, at=e.to),
    scene.NameChanged: lambda g, e: _person(g, e.combatant, profile=replace(g.who(e.combatant).profile, name=e.name)),
    effects.FellProne: lambda g, e: _person(g, e.combatant, prone=True),
    effects.StoodUp: lambda g, e: _person(g, e.combatant, prone=False),
    effects.ItemDrawn: lambda g, e: _person(g, e.combatant, held=(*g.who(e.combatant).held, e.item)),
    effects.ItemReleased: lambda g, e: _person(g, e.combatant, held=_except(g.who(e.combatant).held, e.item)),
    effects.EffectStarted: lambda g, e: _person(
        g, e.combatant, effects={**g.who(e.combatant).effects, e.key: e.effect}
    ),
    effects.EffectEnded: lambda g, e: _person(g, e.combatant, effects=_without(g.who(e.combatant).effects, e.key)),
    effects.BoostPassed: lambda g, e: replace(
        g, passed={**g.passed, e.combatant: g.passed.get(e.combatant, 0) + e.amount}
    ),
    effects.BoostsCollected: lambda g, e: replace(g, passed={c: n for c, n in g.passed.items() if c not in e.givers}),
    checks.SpendingOpened: lambda g, e: replace(g, roll=e.roll, rolls=g.rolls + 1, bought=(), wounding_hits=0),
    checks.FreeSymbolsLeft: lambda g, e: replace(g, free_rolls={**g.free_rolls, e.roll.combatant: e}),
    checks.FreeSymbolsSpent: _unchanged,
    harm.Healed: lambda g, e: _person(g, e.combatant, **{e.track: e.total}),
    harm.MinionsCounted: lambda g, e: _person(g, e.combatant, standing=e.standing),
    harm.RecoveryRenewed: lambda g, e: _person(g, e.combatant, recovered=False),
    harm.CameTo: lambda g, e: _person(g, e.combatant, out=""),
    harm.CriticalSuffered: lambda g, e: _person(
        g, e.combatant, injuries={**g.who(e.combatant).injuries, e.key: e.injury}
    ),
    harm.CriticalHealed: lambda g, e: _person(g, e.combatant, injuries=_without(g.who(e.combatant).injuries, e.key)),
    harm.CharacteristicLost: lambda g, e: _figure(g, e.combatant, e.characteristic, e.total),
    harm.ResolveShifted: lambda g, e: _person(g, e.combatant, compromising=e.compromising),
    driving.SpeedChanged: lambda g, e: _vehicle(g, e.vehicle, speed=e.speed),
    driving.VehicleDriven: lambda g, e: _ride(g, e.vehicle, driven=g.round),
    driving.VehicleCrippled: lambda g, e: _vehicle(g, e.vehicle, criticals=g.rides[e.vehicle].vehicle.criticals + 1),
    driving.VehicleStateChanged: lambda g, e: _ride(g, e.vehicle, out=e.out),
    driving.ChaseBegun: lambda g, e: replace(g, chase=Chase(e.fleeing, e.gap)),
    driving.GapShifted: lambda g, e: _chase(g, gap=e.gap, round=g.round),
    driving.ChaseEnded: lambda g, e: replace(_chase(g, over=True), may_be_over=False),
    driving.ChaseResumed: lambda g, e: _chase(g, over=False, gap=e.gap),
    **dict.fromkeys((turns.IncidentalMade, turns.AbilityActivated, checks.DieAdded), _unchanged),
    **dict.fromkeys(UPKEEP_EVENTS, _unchanged),
}


def _fold_of(kind: type[E]) -> Callable[[Callable[[Game, E], Game]], Callable[[Game, E], Game]]:
    return lambda fold: _FOLDS.setdefault(kind, fold)


def _arrive(game: Game, combatant: str, state: Combatant) -> Game:
    people, unrolled = {**game.people, combatant: state}, (*game.unrolled, combatant)
    return replace(game, people=people, unrolled=unrolled, may_be_over=game.may_be_over or bool(state.out))


@_fold_of(scene.CombatantJoined)
def _joined(game: Game, event: scene.CombatantJoined) -> Game:
    if event.hidden:
        return replace(game, hidden={**game.hidden, event.combatant: event.state})
    return _arrive(game, event.combatant, event.state)


@_fold_of(scene.CombatantRevealed)
def _revealed(game: Game, event: scene.CombatantRevealed) -> Game:
    return _arrive(replace(game, hidden=_without(game.hidden, event.combatant)), event.combatant, event.state)


@_fold_of(NotesSealed)
def _notes_sealed(game: Game, event: NotesSealed) -> Game:
    others = _without(game.notes, event.combatant)
    return replace(game, notes={**others, event.combatant: event.notes} if event.notes else others)


@_fold_of(scene.CombatantLeft)
def _left(game: Game, event: scene.CombatantLeft) -> Game:
    gone = event.combatant
    game = replace(game, secrets=_without(game.secrets, gone))
    if gone in game.hidden:
        return replace(game, hidden=_without(game.hidden, gone))
    return replace(
        game,
        people=_without(game.people, gone),
        unrolled=_except(game.unrolled, gone),
        entering_now=_except(game.entering_now, gone),
        slots=tuple([slot for slot in game.slots if not (slot.second and slot.rolled_by == gone)]),
        passed=_without(game.passed, gone),
        chances=tuple([chance for chance in game.chances if chance.combatant != gone]),
        may_be_over=True,
        fell_last="",
    )


def _figure(game: Game, combatant: str, value: str, total: int) -> Game:
    who = game.who(combatant)
    profile = who.profile
    if value in ("wounds", "strain"):
        return _person(game, combatant, **{value: total})
    if value in ("actions", "maneuvers") and who.turn:
        left = {"actions": who.turn.actions_used + total} if value == "actions" else {"free_maneuvers": total}
        return _person(game, combatant, turn=replace(who.turn, **left))
    if value in Characteristics.__struct_fields__:
        profile = replace(profile, characteristics=replace(profile.characteristics, **{value: total}))
    elif value in Profile.__struct_fields__:
        profile = replace(profile, **{value: total})
    else:
        profile = replace(profile, skills={**profile.skills, value: total})
    return _person(game, combatant, profile=profile)


@_fold_of(scene.ValueAdjusted)
def _adjusted(game: Game, event: scene.ValueAdjusted) -> Game:
    if event.subject in game.rides:
        return _vehicle(game, event.subject, **{event.value: event.total})
    if event.subject:
        return _figure(game, event.subject, event.value, event.total)
    if event.value == "gap":
        return _chase(game, gap=event.total)
    return replace(game, **{event.value: event.total})


@_fold_of(CombatantUpdated)
def _updated(game: Game, event: CombatantUpdated) -> Game:
    who = event.combatant
    if who in game.secrets:
        kept = {facet: words for facet, words in game.secrets[who].items() if facet in event.motivations}
        game = replace(game, secrets={**game.secrets, who: kept})
    return _person(game, who, profile=event.profile, held=event.held, uses=event.uses, motivations=event.motivations)


@_fold_of(turns.SlotAdded)
def _slot_added(game: Game, event: turns.SlotAdded) -> Game:
    slot, slots = event.slot, game.slots
    game = replace(game, slots=(*slots[: event.place], slot, *slots[event.place :]))
    if slot.second:
        return _person(game, slot.rolled_by, second_slot=True)
    unrolled, entering_now = _except(game.unrolled, slot.rolled_by), _except(game.entering_now, slot.rolled_by)
    game = replace(game, unrolled=unrolled, entering_now=entering_now)
    return _person(game, slot.rolled_by, acted=slot.first_round - 1)


def _slots(game: Game, numbers: tuple[int, ...], **changes: object) -> Game:
    slots = [replace(slot, **changes) if slot.number in numbers else slot for slot in game.slots]
    return replace(game, slots=tuple(slots))


@_fold_of(turns.EntrySet)
def _entry_set(game: Game, event: turns.EntrySet) -> Game:
    who, first_round = event.combatant, game.round + (not event.now)
    if who in game.unrolled:
        game = replace(game, entering_now=_except(game.entering_now, who) + (who,) * event.now)
    return _person(_slots(game, event.slots, first_round=first_round), who, acted=first_round - 1)


@_fold_of(scene.SideChanged)
def _side_changed(game: Game, event: scene.SideChanged) -> Game:
    game = _person(game, event.combatant, profile=replace(game.who(event.combatant).profile, side=event.side))
    if event.combatant in game.hidden:
        return game
    if event.flees:
        game = replace(_chase(game, fleeing=event.side) if game.chase else game, fleeing=event.side)
    return replace(_slots(game, event.slots, side=event.side), may_be_over=True, fell_last="")


@_fold_of(turns.TurnStarted)
def _turn_started(game: Game, event: turns.TurnStarted) -> Game:
    who = game.who(event.combatant)
    if event.slot is not None:
        game = replace(game, acting=event.combatant, claims={**game.claims, event.slot: event.combatant})
    turn, acted = Turn(event.round, event.free_maneuvers), who.acted if event.second else event.round
    return _person(game, event.combatant, turn=turn, turns=who.turns + 1, acted=acted, recovered=False)


@_fold_of(effects.EffectsProlonged)
def _effects_prolonged(game: Game, event: effects.EffectsProlonged) -> Game:
    borne = {
        key: replace(effect, ends=effect.ends + (key in event.keys), prolonged=key in event.keys)
        for key, effect in game.who(event.combatant).effects.items()
    }
    return _person(game, event.combatant, effects=borne)


@_fold_of(turns.TurnEnded)
def _turn_ended(game: Game, event: turns.TurnEnded) -> Game:
    game = _person(game, event.combatant, turn=None)
    return replace(game, acting="") if game.acting == event.combatant else game


@_fold_of(turns.ManeuverMade)
def _maneuver_made(game: Game, event: turns.ManeuverMade) -> Game:
    if event.pay is None:
        return game
    return _turn(game, event.combatant, maneuvers=1, free_maneuvers=-(event.pay == "free"))


@_fold_of(scene.Engaged)
def _engaged(game: Game, event: scene.Engaged) -> Game:
    for one, other in ((event.combatant, event.target), (event.target, event.combatant)):
        game = _person(game, one, engaged=(*game.who(one).engaged, other))
    return game


@_fold_of(scene.Disengaged)
def _disengaged(game: Game, event: scene.Disengaged) -> Game:
    for other in game.who(event.combatant).engaged:
        game = _person(game, other, engaged=_except(game.who(other).engaged, event.combatant))
    return _person(game, event.combatant, engaged=())


@_fold_of(effects.UseMarked)
def _use_marked(game: Game, event: effects.UseMarked) -> Game:
    if ride := game.rides.get(event.owner):
        return _ride(game, event.owner, uses={**ride.uses, event.item: event.use})
    return _person(game, event.owner, uses={**game.who(event.owner).uses, event.item: event.use})


@_fold_of(checks.CheckRolled)
def _check_rolled(game: Game, event: checks.CheckRolled) -> Game:
    if event.purpose == "attack":
        return replace(game, attack=LatestAttack(event, replace(game, attack=None)))
    return _person(game, event.combatant, recovered=True) if event.purpose == "recovery" else game


@_fold_of(checks.AttackWithdrawn)
def _attack_withdrawn(game: Game, event: checks.AttackWithdrawn) -> Game:
    assert game.attack is not None
    return replace(game.attack.before, hidden=game.hidden, secrets=game.secrets, notes=game.notes, rolls=game.rolls)


def _symbols(game: Game, **left: int) -> Game:
    assert game.roll is not None
    roll = replace(game.roll, **left)
    return replace(game, roll=roll if roll.advantage or roll.triumph or roll.threat or roll.despair else None)


@_fold_of(checks.SymbolsSpent)
def _symbols_spent(game: Game, event: checks.SymbolsSpent) -> Game:
    game = replace(game, bought=game.bought + (event.option,) * event.times)
    return _symbols(game, **{event.symbol: getattr(game.roll, event.symbol) - event.amount})


@_fold_of(checks.SpendingClosed)
def _spending_closed(game: Game, event: checks.SpendingClosed) -> Game:
    if event.half == "advantage":
        return _symbols(game, advantage=0, triumph=0)
    return _symbols(game, threat=0, despair=0)


def _count_hit(game: Game, event: harm.DamageApplied | driving.VehicleDamaged) -> Game:
    return replace(game, wounding_hits=game.wounding_hits + 1) if event.by and event.amount else game


@_fold_of(harm.DamageApplied)
def _damage_applied(game: Game, event: harm.DamageApplied) -> Game:
    return _count_hit(_person(game, event.combatant, **{event.track: event.total}), event)


@_fold_of(driving.VehicleDamaged)
def _vehicle_damaged(game: Game, event: driving.VehicleDamaged) -> Game:
    return _count_hit(_vehicle(game, event.vehicle, **{event.track: event.total}), event)


@_fold_of(harm.Incapacitated)
def _incapacitated(game: Game, event: harm.Incapacitated) -> Game:
    game = _person(game, event.combatant, out=event.why)
    who = game.people.get(event.combatant)
    return replace(game, may_be_over=True, fell_last=who.profile.side) if who else game


@_fold_of(harm.MotivationSealed)
def _motivation_sealed(game: Game, event: harm.MotivationSealed) -> Game:
    if event.words is None:
        return game
    known = {**game.secrets.get(event.combatant, {}), event.facet: event.words}
    return replace(game, secrets={**game.secrets, event.combatant: known})


@_fold_of(harm.MotivationUncovered)
def _motivation_uncovered(game: Game, event: harm.MotivationUncovered) -> Game:
    return _person(
        game, event.combatant, motivations={**game.who(event.combatant).motivations, event.facet: event.words}
    )


@_fold_of(driving.VehicleAdded)
def _vehicle_added(game: Game, event: driving.VehicleAdded) -> Game:
    vehicle = event.vehicle
    ride = Ride(vehicle, next(iter(vehicle.aboard), ""), event.out, party=event.party)
    return replace(game, rides={**game.rides, vehicle.id: ride})


@_fold_of(driving.Mounted)
def _mounted(game: Game, event: driving.Mounted) -> Game:
    if not event.vehicle:
        return _person(game, event.combatant, riding=event.name)
    others = _except(game.rides[event.vehicle].vehicle.aboard, event.combatant)
    if event.drives:
        game = _ride(game, event.vehicle, driver=event.combatant)
    return _vehicle(
        game, event.vehicle, aboard=(event.combatant, *others) if event.drives else (*others, event.combatant)
    )


@_fold_of(driving.Dismounted)
def _dismounted(game: Game, event: driving.Dismounted) -> Game:
    for vehicle, ride in game.rides.items():
        if event.combatant in ride.vehicle.aboard:
            game = _ride(game, vehicle, driver="" if ride.driver == event.combatant else ride.driver)
            game = _vehicle(game, vehicle, aboard=_except(ride.vehicle.aboard, event.combatant))
    return _person(game, event.combatant, riding="")


EVENTS = tuple(kind for kind in _FOLDS if kind is not NotesSealed)
"""The rule set's own events. `NotesSealed` is the table's."""
