"""A test that the GM calls for, with the ability, obstacle and effect that they set."""

from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, Refusal, suggest
from tiltyard.domain.wheel import rolling
from tiltyard.domain.wheel.character import gear, ratings
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.dice import pools
from tiltyard.domain.wheel.dice.readings import Reading
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.rules import harm, position
from tiltyard.domain.wheel.fight.rules.actions import title
from tiltyard.domain.wheel.fight.rules.roster import known_fighter
from tiltyard.domain.wheel.fight.state import Fight, P
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel.characters import Modifier


def abilities(fight: Fight, who: str) -> list[str]:
    profile = fight.profiles[who]
    weapon_skills = [weapon.skill for weapon in profile.weapons.values()]
    return list(
        dict.fromkeys([*profile.stats, "steel", *["health"] * bool(profile.health), *profile.skills, *weapon_skills])
    )


def known_ability(fight: Fight, who: str, ability: str) -> str:
    """One on the sheet, or a skill with known roots, which can be tried unskilled."""
    if ability not in (known := abilities(fight, who)) and not gear.roots_of(fight.options, ability):
        raise Refusal("no_such_ability", f"{fight.name(who)} has no {ability!r} to roll. {suggest(ability, known)}")
    return ability


def call(play: P, command: cmd.Improvise) -> None:
    fight, who = play.game, known_fighter(play.game, command.combatant)
    ability = known_ability(fight, who, command.ability)
    helpers = [known_fighter(fight, helper) for helper in dict.fromkeys(command.helpers) if helper != who]
    related = [
        skill for skill in dict.fromkeys(command.related) if skill not in fight.profiles[who].related.get(ability, ())
    ]
    dice = [pools.helping_die(fight, helper, ability) for helper in helpers]
    for die in dice:
        if not die.amount:
            raise Refusal("cannot_help", f"{die.note} has no {title(ability)} dice to help with.")
    for skill in related:
        if skill not in fight.profiles[who].skills or skill == ability:
            raise Refusal("no_such_ability", f"{skill!r} is not another of {fight.name(who)}'s skills.")
        dice.append(pools.related_die(fight, who, skill))
    dice += [Reason("gm_modifier", command.dice)] if command.dice else []
    label = command.label or title(ability)
    success, failure = (_effect(fight, who, label, each) for each in (command.success, command.failure))
    play.emit(
        wheel_ev.CheckCalled(who, ability, command.obstacle, label, tuple(dice), command.open_ended, success, failure)
    )
    while play.game.checks and not play.table.under_way:
        resolve(play)


def _effect(fight: Fight, who: str, label: str, given: cmd.Consequence | None) -> wheel_ev.Effect | None:
    if given is None:
        return None
    modifier = Modifier(label, given.dice, given.ob, "test", "gm_modifier") if given.dice or given.ob else None
    damage = ratings.spelled(given.damage) if given.damage else ""
    return wheel_ev.Effect(
        known_fighter(fight, given.target or who), damage, given.down, given.steel, given.lose_action, modifier
    )


def resolve(play: P) -> None:
    fight, check = play.game, play.game.checks[0]
    who, key = check.combatant, rolling.key_of(check.combatant, check.ability)
    pool = pools.pool_of(fight, who, check.ability, check.dice)
    pool = replace(pool, opens=fight.options.open_on) if check.open_ended else pool
    (outcome,) = rolling.test(
        OpenStep(play, "check"), {key: pool}, [Reading(key, reasons=(Reason("improvised", check.obstacle),))]
    )
    play.emit(wheel_ev.CheckResolved(who, check.label, outcome))
    pools.use_up_modifiers(play, who, [check.ability])
    effect = check.success if outcome.passed else check.failure
    if effect and effect.target in fight.fighters:
        _apply(play, effect, Reason("improvised", note=check.label))


def _apply(play: P, effect: wheel_ev.Effect, why: Reason) -> None:
    who = effect.target
    if effect.damage:
        harm.wound(play, who, effect.damage)
    if effect.down:
        position.knock_down(play, who, why)
    if effect.steel:
        harm.shake(play, who, why)
    if effect.lose_action:
        play.emit(wheel_ev.ActionLost(who, why))
    if effect.modifier:
        play.emit(wheel_ev.ModifierAdded(who, effect.modifier))
    if effect.damage:
        harm.count_casualties(play, [who])
