"""A test that the GM calls for, with the ability, obstacle and effect that they set."""

from collections.abc import Sequence

from msgspec.structs import replace

from tiltyard.domain.engine.api import Play, Reason, Refusal, title
from tiltyard.domain.wheel import commands as cmd
from tiltyard.domain.wheel import rolling, steel, wounds
from tiltyard.domain.wheel.character import ratings
from tiltyard.domain.wheel.character.abilities import known_ability
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.dice import pools
from tiltyard.domain.wheel.roster import known_fighter
from tiltyard.domain.wheel.state import C, Conflict
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.characters import Modifier


def call(play: Play[C], command: cmd.Improvise) -> None:
    conflict, who = play.game, known_fighter(play.game, command.combatant)
    ability = known_ability(conflict.options, conflict.profiles[who], command.ability)
    helpers = [known_fighter(conflict, helper) for helper in dict.fromkeys(command.helpers) if helper != who]
    dice = [help_asked_of(conflict, helper, ability) for helper in helpers]
    dice += related_dice(conflict, who, ability, command.related)
    dice += [Reason("gm_modifier", command.dice)] if command.dice else []
    label = command.label or title(ability)
    success, failure = (_effect(conflict, who, label, each) for each in (command.success, command.failure))
    play.emit(ev.CheckCalled(who, ability, command.obstacle, label, tuple(dice), command.open_ended, success, failure))


def help_asked_of(conflict: Conflict, helper: str, ability: str) -> Reason:
    die = pools.helping_die(conflict, helper, ability)
    if not die.amount:
        raise Refusal("cannot_help", f"{conflict.name(helper)} has no {title(ability)} dice to help with.")
    return die


def related_dice(conflict: Conflict, who: str, ability: str, related: Sequence[str]) -> list[Reason]:
    always_related = conflict.profiles[who].related.get(ability, ())
    related = [skill for skill in dict.fromkeys(related) if skill not in always_related]
    for skill in related:
        if skill not in conflict.profiles[who].skills or skill == ability:
            raise Refusal("no_such_ability", f"{skill!r} is not another of {conflict.name(who)}'s skills.")
    return [pools.related_die(conflict, who, skill) for skill in related]


def _effect(conflict: Conflict, who: str, label: str, given: cmd.Consequence | None) -> ev.Effect | None:
    if given is None:
        return None
    modifier = Modifier(label, given.dice, given.ob, "test", "gm_modifier") if given.dice or given.ob else None
    damage = ratings.spelled(given.damage) if given.damage else ""
    return ev.Effect(
        known_fighter(conflict, given.target or who), damage, given.down, given.steel, given.lose_action, modifier
    )


def resolve(play: Play[C]) -> list[str]:
    """Rolls the first check that waits. Returns whom it has damaged, for the conflict to count its casualties."""
    conflict, check = play.game, play.game.checks[0]
    who = check.combatant
    pool = pools.pool_of(conflict, who, check.ability, check.dice)
    pool = replace(pool, opens=conflict.options.open_on) if check.open_ended else pool
    ability = title(check.ability)
    subject = ability if check.label == ability else f"{ability} ({check.label})"
    outcome = rolling.test_alone(OpenStep(play, "check"), pool, Reason("improvised", check.obstacle), subject=subject)
    play.emit(ev.CheckResolved(who, check.label, outcome))
    pools.use_up_modifiers(play, who, [check.ability])
    effect = check.success if outcome.passed else check.failure
    if not effect or effect.target not in conflict.fighters:
        return []
    _apply(play, effect, Reason("improvised", note=check.label))
    return [effect.target] if effect.damage else []


def _apply(play: Play[C], effect: ev.Effect, why: Reason) -> None:
    who = effect.target
    if effect.damage:
        wounds.wound(play, who, effect.damage)
    if effect.down:
        wounds.knock_down(play, who, why)
    if effect.steel:
        steel.force(play, who, why)
    if effect.lose_action:
        play.emit(ev.ActionLost(who, why))
    if effect.modifier:
        play.emit(ev.ModifierAdded(who, effect.modifier))
