"""Folds a Fight!'s events into its state, on top of the folds that every conflict has."""

from msgspec.structs import replace

from tiltyard.domain.engine.api import Event
from tiltyard.domain.wheel import evolve as shared
from tiltyard.domain.wheel.evolve import Folds, forget, with_fighter, without, without_key
from tiltyard.domain.wheel.fight.state import Fight, Pair, SetAside, SlotStart, Tempo, pair_key
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev

_FOLDS = Folds(shared.FOLDS)


def evolve(fight: Fight, event: Event) -> Fight:
    folded: Fight = _FOLDS[type(event)](fight, event)
    return folded


def _with_pair(fight: Fight, who: str, foe: str, **changes: object) -> Fight:
    key = pair_key(who, foe)
    return replace(fight, pairs={**fight.pairs, key: replace(fight.pairs[key], **changes)})


# Who fights


@_FOLDS.of(wheel_ev.FighterEntered)
def _entered(fight: Fight, event: wheel_ev.FighterEntered) -> Fight:
    return replace(shared.entered(fight, event), tempos={**fight.tempos, event.combatant: Tempo()})


def _unpaired(fight: Fight, who: str) -> Fight:
    return replace(
        fight,
        pairs={key: pair for key, pair in fight.pairs.items() if who not in (pair.combatant, pair.foe)},
        apart=tuple([key for key in fight.apart if who not in key.split("+")]),
        may_forfeit=without(fight.may_forfeit, who),
    )


@_FOLDS.of(wheel_ev.FighterRemoved)
def _removed(fight: Fight, event: wheel_ev.FighterRemoved) -> Fight:
    who = event.combatant
    return replace(
        _unpaired(shared.removed(fight, event), who),
        tempos=without_key(fight.tempos, who),
        acts=without_key(fight.acts, who),
        effects=tuple(effect for effect in fight.effects if who not in (effect.combatant, effect.target)),
    )


@_FOLDS.of(wheel_ev.FighterOut)
def _went_out(fight: Fight, event: wheel_ev.FighterOut) -> Fight:
    return _unpaired(shared.went_out(fight, event), event.combatant)


@_FOLDS.of(ev.EntryChanged)
def _entry_changed(fight: Fight, event: ev.EntryChanged) -> Fight:
    fight = replace(fight, may_forfeit=without(fight.may_forfeit, event.combatant))
    return with_fighter(fight, event.combatant, enters=event.enters)


@_FOLDS.of(ev.FlightDeclared)
def _flight_declared(fight: Fight, event: ev.FlightDeclared) -> Fight:
    return with_fighter(fight, event.combatant, fleeing=event.fleeing)


# The exchange


@_FOLDS.of(wheel_ev.ExchangeBegan)
def _exchange_began(fight: Fight, event: wheel_ev.ExchangeBegan) -> Fight:
    return replace(
        shared.exchange_began(fight, event),
        phase="position",
        slot=0,
        acts={},
        tempos={who: Tempo(strikes=tempo.strikes, begun=tempo.begun) for who, tempo in fight.tempos.items()},
        pairs={key: replace(pair, due=pair.due or "vie") for key, pair in fight.pairs.items()},
    )


@_FOLDS.of(wheel_ev.ScriptsCalled)
def _scripts_called(fight: Fight, event: wheel_ev.ScriptsCalled) -> Fight:
    return replace(shared.scripts_called(fight, event), phase="script")


@_FOLDS.of(wheel_ev.ScriptLocked)
def _script_locked(fight: Fight, event: wheel_ev.ScriptLocked) -> Fight:
    who = event.combatant
    tempo = replace(fight.tempos[who], reflexes=fight.fighters[who].toll.reflexes, turned_from=())
    return replace(shared.script_locked(fight, event), tempos={**fight.tempos, who: tempo})


@_FOLDS.of(ev.ScriptTurned)
def _script_turned(fight: Fight, event: ev.ScriptTurned) -> Fight:
    who, tempo = event.combatant, fight.tempos[event.combatant]
    turned = replace(tempo, turned_from=(*without(tempo.turned_from, event.foe), event.foe))
    return replace(fight, tempos={**fight.tempos, who: turned})


@_FOLDS.of(ev.ForfeitsOffered)
def _forfeits_offered(fight: Fight, event: ev.ForfeitsOffered) -> Fight:
    return replace(fight, phase="forfeit", may_forfeit=event.combatants)


@_FOLDS.of(ev.ScriptKept, ev.ActionForfeited)
def _kept(fight: Fight, event: ev.ScriptKept | ev.ActionForfeited) -> Fight:
    return replace(fight, may_forfeit=without(fight.may_forfeit, event.combatant))


@_FOLDS.of(wheel_ev.VolleyBegan)
def _volley_began(fight: Fight, event: wheel_ev.VolleyBegan) -> Fight:
    tempos = {who: each if each.frozen is None else replace(each, frozen=None) for who, each in fight.tempos.items()}
    return replace(shared.volley_began(fight, event), phase="volley", slot=0, acts={}, tempos=tempos)


@_FOLDS.of(ev.ActionChanged)
def _action_changed(fight: Fight, event: ev.ActionChanged) -> Fight:
    *earlier, volley = fight.progress[event.combatant].revealed
    changed = (*volley[: fight.slot], event.move, *volley[fight.slot + 1 :])
    return shared.with_progress(fight, event.combatant, revealed=(*earlier, changed))


@_FOLDS.of(ev.ActionsMet)
def _actions_met(fight: Fight, event: ev.ActionsMet) -> Fight:
    """The event does not hold the counts that it leaves, so this fold works them out. It must never change."""
    tempos = dict(fight.tempos)
    for who, act in event.acts.items():
        tempo, move, instead = tempos[who], act.move, act.instead
        still_frozen = tempo.frozen is not False and instead in ("hesitation", "flinch")
        tempos[who] = replace(
            tempo,
            used=tempo.used + 1,
            strikes=act.strikes,
            begun=move if move.part < move.cost and not instead else None,
            frozen=tempo.frozen if instead == "wounds" else still_frozen,
        )
        if instead == "hesitation":
            fight = with_fighter(fight, who, hesitation=fight.fighters[who].hesitation - 1)
        elif instead == "lost":
            fight = with_fighter(fight, who, lost_actions=fight.fighters[who].lost_actions - 1)
    return replace(fight, phase="clash", slot=event.slot, acts=event.acts, tempos=tempos)


@_FOLDS.of(ev.ActionResolved)
def _action_resolved(fight: Fight, event: ev.ActionResolved) -> Fight:
    return replace(fight, effects=(*fight.effects, event)) if event.follows else fight


@_FOLDS.of(ev.SlotResolved)
def _slot_resolved(fight: Fight, event: ev.SlotResolved) -> Fight:
    slot_start = SlotStart(fight.fighters, fight.pairs) if fight.effects else None
    return replace(forget(fight, "@slot"), phase="volley", slot_start=slot_start)


@_FOLDS.of(ev.ActionSettled)
def _action_settled(fight: Fight, event: ev.ActionSettled) -> Fight:
    rest = fight.effects[1:]
    return replace(forget(fight, "@effect"), effects=rest, slot_start=fight.slot_start if rest else None)


# Position


@_FOLDS.of(ev.Engaged)
def _engaged(fight: Fight, event: ev.Engaged) -> Fight:
    key = pair_key(event.combatant, event.foe)
    pairs = {**fight.pairs, key: Pair(event.combatant, event.foe, due="engage")}
    return replace(fight, pairs=pairs, apart=without(fight.apart, key))


@_FOLDS.of(ev.Parted)
def _parted(fight: Fight, event: ev.Parted) -> Fight:
    key = pair_key(event.combatant, event.foe)
    return replace(
        fight, pairs=without_key(fight.pairs, key), apart=(*fight.apart, key) if event.out_of_reach else fight.apart
    )


@_FOLDS.of(ev.PairSetAside)
def _set_aside(fight: Fight, event: ev.PairSetAside) -> Fight:
    key = pair_key(event.combatant, event.foe)
    return replace(fight, set_aside={**fight.set_aside, key: SetAside(fight.moment, event)})


@_FOLDS.of(ev.PairRestored)
def _restored(fight: Fight, event: ev.PairRestored) -> Fight:
    key = pair_key(event.combatant, event.foe)
    pairs = {**fight.pairs, key: Pair(event.combatant, event.foe, event.advantage, event.due)}
    return replace(fight, pairs=pairs, set_aside=without_key(fight.set_aside, key))


@_FOLDS.of(ev.PositionTested)
def _position_tested(fight: Fight, event: ev.PositionTested) -> Fight:
    return _with_pair(forget(fight, "@pair"), event.combatant, event.foe, due="")


@_FOLDS.of(ev.AdvantageTaken)
def _advantage_taken(fight: Fight, event: ev.AdvantageTaken) -> Fight:
    who, foe = event.combatant, event.foe
    if slot_start := fight.slot_start:
        fight = replace(fight, slot_start=replace(slot_start, claims=(*slot_start.claims, (who, foe))))
    return _with_pair(fight, who, foe, advantage=who if event.held else "")


@_FOLDS.of(ev.StanceChanged)
def _stance_changed(fight: Fight, event: ev.StanceChanged) -> Fight:
    return with_fighter(fight, event.combatant, stance=event.stance)


# Effects


@_FOLDS.of(wheel_ev.ActionLost)
def _action_lost(fight: Fight, event: wheel_ev.ActionLost) -> Fight:
    return replace(shared.action_lost(fight, event), lost_to={**fight.lost_to, event.combatant: event.why.rule})


@_FOLDS.of(wheel_ev.FighterAdjusted)
def _adjusted(fight: Fight, event: wheel_ev.FighterAdjusted) -> Fight:
    if event.fighter.lost_actions > fight.fighters[event.combatant].lost_actions:
        fight = replace(fight, lost_to=without_key(fight.lost_to, event.combatant))
    return shared.adjusted(fight, event)


@_FOLDS.of(ev.GotUp)
def _got_up(fight: Fight, event: ev.GotUp) -> Fight:
    return with_fighter(fight, event.combatant, down=False)


@_FOLDS.of(ev.WeaponDropped)
def _dropped(fight: Fight, event: ev.WeaponDropped) -> Fight:
    dropped = (*fight.fighters[event.combatant].dropped, event.weapon)
    return with_fighter(fight, event.combatant, weapon=event.now, dropped=dropped)


@_FOLDS.of(ev.WeaponDrawn)
def _drawn(fight: Fight, event: ev.WeaponDrawn) -> Fight:
    dropped = without(fight.fighters[event.combatant].dropped, event.weapon)
    return with_fighter(fight, event.combatant, weapon=event.weapon, dropped=dropped)


@_FOLDS.of(ev.LockChanged)
def _lock_changed(fight: Fight, event: ev.LockChanged) -> Fight:
    others = without_key(fight.fighters[event.combatant].locks, event.holder)
    return with_fighter(fight, event.combatant, locks={**others, event.holder: event.dice} if event.dice else others)


@_FOLDS.of(ev.HitLanded)
def _hit_landed(fight: Fight, event: ev.HitLanded) -> Fight:
    return fight


@_FOLDS.of(ev.ArmorTested)
def _armor_tested(fight: Fight, event: ev.ArmorTested) -> Fight:
    armor = {**fight.fighters[event.combatant].armor, event.location: event.armor}
    return with_fighter(fight, event.combatant, armor=armor)


@_FOLDS.of(ev.Rallied)
def _rallied(fight: Fight, event: ev.Rallied) -> Fight:
    return with_fighter(fight, event.combatant, hesitation=event.hesitation)
