"""Folds a Fight!'s events into its state. No rule lives here."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from tiltyard.domain.engine.api import Event
from tiltyard.domain.wheel.fight.state import Fight, Offer, Pair, SlotStart, Tempo, pair_key
from tiltyard.events.table import NotesSealed
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev

E = TypeVar("E", bound=Event)
V = TypeVar("V")

_FOLDS: dict[type[Event], Callable[[Fight, Any], Fight]] = {}


def evolve(fight: Fight, event: Event) -> Fight:
    return _FOLDS[type(event)](fight, event)


def _folds(kind: type[E]) -> Callable[[Callable[[Fight, E], Fight]], Callable[[Fight, E], Fight]]:
    return lambda fold: _FOLDS.setdefault(kind, fold)


def _fighter(fight: Fight, who: str, **changes: object) -> Fight:
    return replace(fight, fighters={**fight.fighters, who: replace(fight.fighters[who], **changes)})


def _tempo(fight: Fight, who: str, **changes: object) -> Fight:
    return replace(fight, tempos={**fight.tempos, who: replace(fight.tempos[who], **changes)})


def _pair(fight: Fight, who: str, foe: str, **changes: object) -> Fight:
    key = pair_key(who, foe)
    return replace(fight, pairs={**fight.pairs, key: replace(fight.pairs[key], **changes)})


def _less(items: dict[str, V], key: str) -> dict[str, V]:
    return {other: value for other, value in items.items() if other != key}


def _but(ids: tuple[str, ...], who: str) -> tuple[str, ...]:
    return tuple([other for other in ids if other != who])


def _forget(fight: Fight, part: str) -> Fight:
    """Drops the picks and rolls whose path has this part: a step that is finished, or a fighter who has gone."""
    if not (fight.picks or fight.rolls):
        return fight
    return replace(
        fight,
        picks={path: pick for path, pick in fight.picks.items() if part not in path.split("/")},
        rolls={path: roll for path, roll in fight.rolls.items() if part not in path.split("/")},
    )


# Who fights


@_folds(wheel_ev.OptionsSet)
def _options_set(fight: Fight, event: wheel_ev.OptionsSet) -> Fight:
    return replace(fight, options=event.options)


@_folds(wheel_ev.FighterEntered)
def _entered(fight: Fight, event: wheel_ev.FighterEntered) -> Fight:
    return replace(_adjusted(fight, event), tempos={**fight.tempos, event.combatant: Tempo()})


def _adjusted(fight: Fight, event: wheel_ev.FighterEntered | wheel_ev.FighterAdjusted) -> Fight:
    who = event.combatant
    return replace(
        fight, profiles={**fight.profiles, who: event.profile}, fighters={**fight.fighters, who: event.fighter}
    )


_FOLDS[wheel_ev.FighterAdjusted] = _adjusted


@_folds(NotesSealed)
def _notes_sealed(fight: Fight, event: NotesSealed) -> Fight:
    others = _less(fight.notes, event.combatant)
    return replace(fight, notes={**others, event.combatant: event.notes} if event.notes else others)


def _left(fight: Fight, who: str) -> Fight:
    return replace(
        fight,
        pairs={key: pair for key, pair in fight.pairs.items() if who not in (pair.combatant, pair.foe)},
        apart=tuple([key for key in fight.apart if who not in key.split("+")]),
        may_forfeit=_but(fight.may_forfeit, who),
        shaken=_but(fight.shaken, who),
        reacting=_but(fight.reacting, who),
    )


@_folds(wheel_ev.FighterRemoved)
def _removed(fight: Fight, event: wheel_ev.FighterRemoved) -> Fight:
    who = event.combatant
    return replace(
        _forget(_left(fight, who), who),
        profiles=_less(fight.profiles, who),
        fighters=_less(fight.fighters, who),
        tempos=_less(fight.tempos, who),
        acts=_less(fight.acts, who),
        scripts=_less(fight.scripts, who),
        standing=_less(fight.standing, who),
        checks=tuple(check for check in fight.checks if check.combatant != who),
        effects=tuple(effect for effect in fight.effects if who not in (effect.combatant, effect.target)),
    )


@_folds(wheel_ev.FighterOut)
def _out(fight: Fight, event: wheel_ev.FighterOut) -> Fight:
    return _fighter(_left(fight, event.combatant), event.combatant, out=event.how, fleeing=False)


@_folds(ev.FlightDeclared)
def _flight_declared(fight: Fight, event: ev.FlightDeclared) -> Fight:
    return _fighter(fight, event.combatant, fleeing=event.fleeing)


# The exchange


@_folds(wheel_ev.ExchangeBegan)
def _exchange_began(fight: Fight, event: wheel_ev.ExchangeBegan) -> Fight:
    return replace(
        fight,
        phase="position",
        exchange=event.exchange,
        volley=0,
        slot=0,
        acts={},
        scripts={},
        picks={},
        rolls={},
        tempos={who: Tempo(strikes=t.strikes, begun=t.begun, last=t.revealed) for who, t in fight.tempos.items()},
        pairs={key: replace(pair, due=pair.due or "vie") for key, pair in fight.pairs.items()},
    )


@_folds(wheel_ev.ScriptsCalled)
def _scripts_called(fight: Fight, event: wheel_ev.ScriptsCalled) -> Fight:
    return replace(fight, phase="script")


@_folds(wheel_ev.VolleyScripted)
def _volley_scripted(fight: Fight, event: wheel_ev.VolleyScripted) -> Fight:
    who = event.combatant
    return replace(fight, scripts={**fight.scripts, who: {**fight.scripts.get(who, {}), event.volley: event.moves}})


@_folds(wheel_ev.ScriptLocked)
def _locked(fight: Fight, event: wheel_ev.ScriptLocked) -> Fight:
    who = event.combatant
    return _tempo(fight, who, ready=True, reflexes=fight.fighters[who].toll.reflexes)


@_folds(wheel_ev.ScriptUnlocked)
def _unlocked(fight: Fight, event: wheel_ev.ScriptUnlocked) -> Fight:
    return _tempo(fight, event.combatant, ready=False)


@_folds(wheel_ev.StandingScriptSet)
def _standing_set(fight: Fight, event: wheel_ev.StandingScriptSet) -> Fight:
    return replace(fight, standing={**fight.standing, event.combatant: event.volleys})


@_folds(ev.ForfeitsOffered)
def _forfeits_offered(fight: Fight, event: ev.ForfeitsOffered) -> Fight:
    return replace(fight, phase="forfeit", may_forfeit=event.combatants)


def _kept(fight: Fight, event: ev.ScriptKept | ev.ActionForfeited) -> Fight:
    return replace(fight, may_forfeit=_but(fight.may_forfeit, event.combatant))


_FOLDS[ev.ScriptKept] = _FOLDS[ev.ActionForfeited] = _kept


@_folds(wheel_ev.VolleyBegan)
def _volley_began(fight: Fight, event: wheel_ev.VolleyBegan) -> Fight:
    tempos = {who: t if t.frozen is None else replace(t, frozen=None) for who, t in fight.tempos.items()}
    return replace(fight, phase="volley", volley=event.volley, slot=0, acts={}, tempos=tempos)


@_folds(wheel_ev.VolleyRevealed)
def _revealed(fight: Fight, event: wheel_ev.VolleyRevealed) -> Fight:
    who, earlier = event.combatant, fight.tempos[event.combatant].revealed
    sealed = {number: moves for number, moves in fight.scripts[who].items() if number != event.volley}
    missed = ((),) * (event.volley - 1 - len(earlier))
    return _tempo(
        replace(fight, scripts={**fight.scripts, who: sealed}), who, revealed=(*earlier, *missed, event.moves)
    )


@_folds(ev.ActionsMet)
def _actions_met(fight: Fight, event: ev.ActionsMet) -> Fight:
    tempos = dict(fight.tempos)
    for who, act in event.acts.items():
        tempo, move, instead = tempos[who], act.move, act.instead
        froze = tempo.frozen is not False and instead in ("hesitation", "flinch")
        tempos[who] = replace(
            tempo,
            used=tempo.used + 1,
            strikes=act.strikes,
            begun=move if move.part < move.cost and not instead else None,
            frozen=tempo.frozen if instead == "wounds" else froze,
        )
        if instead == "hesitation":
            fight = _fighter(fight, who, hesitation=fight.fighters[who].hesitation - 1)
        elif instead == "lost":
            fight = _fighter(fight, who, lost_actions=fight.fighters[who].lost_actions - 1)
    return replace(fight, phase="clash", slot=event.slot, acts=event.acts, tempos=tempos)


@_folds(ev.ActionResolved)
def _action_resolved(fight: Fight, event: ev.ActionResolved) -> Fight:
    return replace(fight, effects=(*fight.effects, event)) if event.follows else fight


@_folds(ev.SlotResolved)
def _slot_resolved(fight: Fight, event: ev.SlotResolved) -> Fight:
    before = SlotStart(fight.fighters, fight.pairs) if fight.effects else None
    return replace(_forget(fight, "@slot"), phase="volley", before=before)


@_folds(ev.ActionSettled)
def _action_settled(fight: Fight, event: ev.ActionSettled) -> Fight:
    rest = fight.effects[1:]
    return replace(_forget(fight, "@effect"), effects=rest, before=fight.before if rest else None)


# Choices and tests


@_folds(wheel_ev.ChoiceOffered)
def _offered(fight: Fight, event: wheel_ev.ChoiceOffered) -> Fight:
    number = fight.offered + 1
    return replace(fight, offers={**fight.offers, event.about: Offer(number, event)}, offered=number)


@_folds(wheel_ev.ChoiceMade)
def _chosen(fight: Fight, event: wheel_ev.ChoiceMade) -> Fight:
    return replace(fight, offers=_less(fight.offers, event.about), picks={**fight.picks, event.about: event.pick.id})


@_folds(wheel_ev.ChoicesWithdrawn)
def _withdrawn(fight: Fight, event: wheel_ev.ChoicesWithdrawn) -> Fight:
    return replace(fight, offers={})


@_folds(wheel_ev.RollShown)
def _roll_shown(fight: Fight, event: wheel_ev.RollShown) -> Fight:
    return replace(fight, rolls={**fight.rolls, event.key: event.roll})


@_folds(wheel_ev.ArthaSpent)
def _artha_spent(fight: Fight, event: wheel_ev.ArthaSpent) -> Fight:
    return _fighter(fight, event.combatant, artha=event.left)


@_folds(wheel_ev.ModifierAdded)
def _modifier_added(fight: Fight, event: wheel_ev.ModifierAdded) -> Fight:
    return _fighter(fight, event.combatant, modifiers=(*fight.fighters[event.combatant].modifiers, event.modifier))


@_folds(wheel_ev.ModifiersEnded)
def _modifiers_ended(fight: Fight, event: wheel_ev.ModifiersEnded) -> Fight:
    return _fighter(fight, event.combatant, modifiers=event.left)


@_folds(wheel_ev.ActionLost)
def _action_lost(fight: Fight, event: wheel_ev.ActionLost) -> Fight:
    return _fighter(fight, event.combatant, lost_actions=fight.fighters[event.combatant].lost_actions + 1)


@_folds(wheel_ev.CheckCalled)
def _check_called(fight: Fight, event: wheel_ev.CheckCalled) -> Fight:
    return replace(fight, checks=(*fight.checks, event))


@_folds(wheel_ev.CheckResolved)
def _check_resolved(fight: Fight, event: wheel_ev.CheckResolved) -> Fight:
    return replace(_forget(fight, "@check"), checks=fight.checks[1:])


# Position


@_folds(ev.Engaged)
def _engaged(fight: Fight, event: ev.Engaged) -> Fight:
    key = pair_key(event.combatant, event.foe)
    pairs = {**fight.pairs, key: Pair(event.combatant, event.foe, due="engage")}
    return replace(fight, pairs=pairs, apart=_but(fight.apart, key))


@_folds(ev.Parted)
def _parted(fight: Fight, event: ev.Parted) -> Fight:
    key = pair_key(event.combatant, event.foe)
    return replace(
        fight, pairs=_less(fight.pairs, key), apart=(*fight.apart, key) if event.out_of_reach else fight.apart
    )


@_folds(ev.PositionTested)
def _position_tested(fight: Fight, event: ev.PositionTested) -> Fight:
    return _pair(_forget(fight, "@pair"), event.combatant, event.foe, due="")


@_folds(ev.AdvantageTaken)
def _advantage_taken(fight: Fight, event: ev.AdvantageTaken) -> Fight:
    who, foe = event.combatant, event.foe
    if before := fight.before:
        fight = replace(fight, before=replace(before, claims=(*before.claims, (who, foe))))
    return _pair(fight, who, foe, advantage=who if event.held else "")


@_folds(ev.StanceChanged)
def _stance_changed(fight: Fight, event: ev.StanceChanged) -> Fight:
    return _fighter(fight, event.combatant, stance=event.stance)


@_folds(wheel_ev.KnockedDown)
def _knocked_down(fight: Fight, event: wheel_ev.KnockedDown) -> Fight:
    return _fighter(fight, event.combatant, down=True)


@_folds(ev.GotUp)
def _got_up(fight: Fight, event: ev.GotUp) -> Fight:
    return _fighter(fight, event.combatant, down=False)


@_folds(ev.WeaponDropped)
def _dropped(fight: Fight, event: ev.WeaponDropped) -> Fight:
    dropped = (*fight.fighters[event.combatant].dropped, event.weapon)
    return _fighter(fight, event.combatant, weapon=event.now, dropped=dropped)


@_folds(ev.WeaponDrawn)
def _drawn(fight: Fight, event: ev.WeaponDrawn) -> Fight:
    dropped = _but(fight.fighters[event.combatant].dropped, event.weapon)
    return _fighter(fight, event.combatant, weapon=event.weapon, dropped=dropped)


@_folds(ev.LockChanged)
def _lock_changed(fight: Fight, event: ev.LockChanged) -> Fight:
    others = _less(fight.fighters[event.combatant].locks, event.holder)
    return _fighter(fight, event.combatant, locks={**others, event.holder: event.dice} if event.dice else others)


# Harm


@_folds(ev.HitLanded)
def _hit_landed(fight: Fight, event: ev.HitLanded) -> Fight:
    return fight


@_folds(ev.ArmorTested)
def _armor_tested(fight: Fight, event: ev.ArmorTested) -> Fight:
    return _fighter(
        fight, event.combatant, armor={**fight.fighters[event.combatant].armor, event.location: event.armor}
    )


@_folds(wheel_ev.DamageApplied)
def _damage_applied(fight: Fight, event: wheel_ev.DamageApplied) -> Fight:
    if event.wound is None:
        return fight
    wounds = (*fight.fighters[event.combatant].wounds, event.wound)
    return _fighter(fight, event.combatant, wounds=wounds, toll=event.toll)


@_folds(wheel_ev.SteelForced)
def _steel_forced(fight: Fight, event: wheel_ev.SteelForced) -> Fight:
    return replace(fight, shaken=(*_but(fight.shaken, event.combatant), event.combatant))


@_folds(wheel_ev.SteelTested)
def _steel_tested(fight: Fight, event: wheel_ev.SteelTested) -> Fight:
    who = event.combatant
    reacting = fight.reacting if event.outcome.passed else (*_but(fight.reacting, who), who)
    fight = replace(_forget(fight, "@steel"), shaken=_but(fight.shaken, who), reacting=reacting)
    return _fighter(fight, who, hesitation=event.hesitation)


@_folds(wheel_ev.HesitationBegan)
def _hesitation_began(fight: Fight, event: wheel_ev.HesitationBegan) -> Fight:
    fight = replace(_forget(fight, "@hesitate"), reacting=_but(fight.reacting, event.combatant))
    return _fighter(fight, event.combatant, reaction=event.reaction)


@_folds(ev.Rallied)
def _rallied(fight: Fight, event: ev.Rallied) -> Fight:
    return _fighter(fight, event.combatant, hesitation=event.hesitation)
