"""Folds the events that every conflict has. A conflict's own `evolve` starts from `FOLDS`, and adds to it."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from tiltyard.domain.engine.api import UPKEEP_EVENTS, Event
from tiltyard.domain.wheel.state import C, OpenChoice, Progress
from tiltyard.events.table import NotesSealed
from tiltyard.events.wheel import events as ev

Fold = TypeVar("Fold", bound=Callable[..., Any])
V = TypeVar("V")


class Folds(dict[type[Event], Callable[[Any, Any], Any]]):
    """The function that folds each kind of event."""

    def of(self, *kinds: type[Event]) -> Callable[[Fold], Fold]:
        def register(fold: Fold) -> Fold:
            self.update(dict.fromkeys(kinds, fold))
            return fold

        return register


FOLDS = Folds()


def with_fighter(conflict: C, who: str, **changes: object) -> C:
    return replace(conflict, fighters={**conflict.fighters, who: replace(conflict.fighters[who], **changes)})


def with_progress(conflict: C, who: str, **changes: object) -> C:
    return replace(conflict, progress={**conflict.progress, who: replace(conflict.progress[who], **changes)})


def without_key(items: dict[str, V], key: str) -> dict[str, V]:
    return {other: value for other, value in items.items() if other != key}


def without(ids: tuple[str, ...], one: str) -> tuple[str, ...]:
    return tuple([other for other in ids if other != one])


def forget(conflict: C, part: str) -> C:
    """Drops the picks and rolls whose path has this part: a step that is finished, or a fighter who has gone."""
    if not (conflict.picks or conflict.rolls):
        return conflict
    return replace(
        conflict,
        picks={path: pick for path, pick in conflict.picks.items() if part not in path.split("/")},
        rolls={path: roll for path, roll in conflict.rolls.items() if part not in path.split("/")},
    )


# Who takes part


@FOLDS.of(ev.OptionsSet)
def _options_set(conflict: C, event: ev.OptionsSet) -> C:
    return replace(conflict, options=event.options)


@FOLDS.of(*UPKEEP_EVENTS)
def _only_told(conflict: C, event: Event) -> C:
    return conflict


@FOLDS.of(ev.FighterAdjusted, ev.CharacterUpdated)
def adjusted(conflict: C, event: ev.FighterEntered | ev.FighterAdjusted | ev.CharacterUpdated) -> C:
    who = event.combatant
    profiles, fighters = {**conflict.profiles, who: event.profile}, {**conflict.fighters, who: event.fighter}
    return replace(conflict, profiles=profiles, fighters=fighters)


@FOLDS.of(ev.FighterEntered)
def entered(conflict: C, event: ev.FighterEntered) -> C:
    return replace(adjusted(conflict, event), progress={**conflict.progress, event.combatant: Progress()})


@FOLDS.of(NotesSealed)
def _notes_sealed(conflict: C, event: NotesSealed) -> C:
    others = without_key(conflict.notes, event.combatant)
    return replace(conflict, notes={**others, event.combatant: event.notes} if event.notes else others)


def _excused_from_steel(conflict: C, who: str) -> C:
    return replace(conflict, shaken=without(conflict.shaken, who), reacting=without(conflict.reacting, who))


@FOLDS.of(ev.FighterRemoved)
def removed(conflict: C, event: ev.FighterRemoved) -> C:
    who = event.combatant
    return replace(
        forget(_excused_from_steel(conflict, who), who),
        profiles=without_key(conflict.profiles, who),
        fighters=without_key(conflict.fighters, who),
        progress=without_key(conflict.progress, who),
        scripts=without_key(conflict.scripts, who),
        standing=without_key(conflict.standing, who),
        checks=tuple(check for check in conflict.checks if check.combatant != who),
    )


@FOLDS.of(ev.FighterOut)
def went_out(conflict: C, event: ev.FighterOut) -> C:
    return with_fighter(_excused_from_steel(conflict, event.combatant), event.combatant, out=event.how, fleeing=False)


@FOLDS.of(ev.FighterCameTo)
def _came_to(conflict: C, event: ev.FighterCameTo) -> C:
    return with_fighter(conflict, event.combatant, out="", enters=event.enters)


# Scripts


@FOLDS.of(ev.ExchangeBegan)
def exchange_began(conflict: C, event: ev.ExchangeBegan) -> C:
    progress = {who: Progress(last=each.revealed) for who, each in conflict.progress.items()}
    return replace(conflict, exchange=event.exchange, volley=0, progress=progress, scripts={}, picks={}, rolls={})


@FOLDS.of(ev.ScriptsCalled)
def scripts_called(conflict: C, event: ev.ScriptsCalled) -> C:
    return replace(conflict, scripting=True)


@FOLDS.of(ev.VolleyScripted)
def _volley_scripted(conflict: C, event: ev.VolleyScripted) -> C:
    volleys = {**conflict.scripts.get(event.combatant, {}), event.volley: event.moves}
    return replace(conflict, scripts={**conflict.scripts, event.combatant: volleys})


@FOLDS.of(ev.ScriptLocked)
def script_locked(conflict: C, event: ev.ScriptLocked) -> C:
    return with_progress(conflict, event.combatant, ready=True)


@FOLDS.of(ev.ScriptUnlocked)
def _script_unlocked(conflict: C, event: ev.ScriptUnlocked) -> C:
    return with_progress(conflict, event.combatant, ready=False)


@FOLDS.of(ev.StandingScriptSet)
def _standing_set(conflict: C, event: ev.StandingScriptSet) -> C:
    return replace(conflict, standing={**conflict.standing, event.combatant: event.volleys})


@FOLDS.of(ev.VolleyBegan)
def volley_began(conflict: C, event: ev.VolleyBegan) -> C:
    return replace(conflict, volley=event.volley, scripting=False)


@FOLDS.of(ev.VolleyRevealed)
def _revealed(conflict: C, event: ev.VolleyRevealed) -> C:
    who, earlier = event.combatant, conflict.progress[event.combatant].revealed
    sealed = {number: moves for number, moves in conflict.scripts[who].items() if number != event.volley}
    missed = ((),) * (event.volley - 1 - len(earlier))
    conflict = replace(conflict, scripts={**conflict.scripts, who: sealed})
    return with_progress(conflict, who, revealed=(*earlier, *missed, event.moves))


# Choices and tests


@FOLDS.of(ev.ChoiceOffered)
def _offered(conflict: C, event: ev.ChoiceOffered) -> C:
    number = conflict.choices_offered + 1
    return replace(conflict, offers={**conflict.offers, event.about: OpenChoice(number, event)}, choices_offered=number)


@FOLDS.of(ev.ChoiceMade)
def _chosen(conflict: C, event: ev.ChoiceMade) -> C:
    picks = {**conflict.picks, event.about: event.pick.id}
    return replace(conflict, offers=without_key(conflict.offers, event.about), picks=picks)


@FOLDS.of(ev.ChoicesWithdrawn)
def _withdrawn(conflict: C, event: ev.ChoicesWithdrawn) -> C:
    return replace(conflict, offers={})


@FOLDS.of(ev.RollShown)
def _roll_shown(conflict: C, event: ev.RollShown) -> C:
    return replace(conflict, rolls={**conflict.rolls, event.key: event.roll})


@FOLDS.of(ev.ArthaSpent)
def _artha_spent(conflict: C, event: ev.ArthaSpent) -> C:
    return with_fighter(conflict, event.combatant, artha=event.left)


@FOLDS.of(ev.ModifierAdded)
def _modifier_added(conflict: C, event: ev.ModifierAdded) -> C:
    modifiers = (*conflict.fighters[event.combatant].modifiers, event.modifier)
    return with_fighter(conflict, event.combatant, modifiers=modifiers)


@FOLDS.of(ev.ModifiersEnded)
def _modifiers_ended(conflict: C, event: ev.ModifiersEnded) -> C:
    return with_fighter(conflict, event.combatant, modifiers=event.left)


@FOLDS.of(ev.CheckCalled)
def _check_called(conflict: C, event: ev.CheckCalled) -> C:
    return replace(conflict, checks=(*conflict.checks, event))


@FOLDS.of(ev.CheckResolved)
def _check_resolved(conflict: C, event: ev.CheckResolved) -> C:
    return replace(forget(conflict, "@check"), checks=conflict.checks[1:])


@FOLDS.of(ev.FreeRollLeft)
def _free_roll_left(conflict: C, event: ev.FreeRollLeft) -> C:
    others = without_key(conflict.free_rolls, event.combatant)
    rolls = {**others, event.combatant: event.left} if event.left else others
    return replace(conflict, free_rolls=rolls, free_rolls_made=max(conflict.free_rolls_made, event.number))


FOLDS.of(ev.FreeTestRolled, ev.FreePoolRolled, ev.FreeRollMended)(_only_told)


# Harm


@FOLDS.of(ev.ActionLost)
def action_lost(conflict: C, event: ev.ActionLost) -> C:
    lost = conflict.fighters[event.combatant].lost_actions + 1
    return with_fighter(conflict, event.combatant, lost_actions=lost)


@FOLDS.of(ev.KnockedDown)
def _knocked_down(conflict: C, event: ev.KnockedDown) -> C:
    return with_fighter(conflict, event.combatant, down=True)


@FOLDS.of(ev.DamageApplied)
def _damage_applied(conflict: C, event: ev.DamageApplied) -> C:
    if event.wound is None:
        return conflict
    wounds = (*conflict.fighters[event.combatant].wounds, event.wound)
    return with_fighter(conflict, event.combatant, wounds=wounds, toll=event.toll)


@FOLDS.of(ev.SteelForced)
def _steel_forced(conflict: C, event: ev.SteelForced) -> C:
    return replace(conflict, shaken=(*without(conflict.shaken, event.combatant), event.combatant))


@FOLDS.of(ev.SteelTested)
def _steel_tested(conflict: C, event: ev.SteelTested) -> C:
    who = event.combatant
    reacting = conflict.reacting if event.outcome.passed else (*without(conflict.reacting, who), who)
    conflict = replace(forget(conflict, "@steel"), shaken=without(conflict.shaken, who), reacting=reacting)
    return with_fighter(conflict, who, hesitation=event.hesitation)


@FOLDS.of(ev.HesitationBegan)
def _hesitation_began(conflict: C, event: ev.HesitationBegan) -> C:
    conflict = replace(forget(conflict, "@hesitate"), reacting=without(conflict.reacting, event.combatant))
    return with_fighter(conflict, event.combatant, reaction=event.reaction)
