"""Skill checks, arguments and recovery."""

from collections.abc import Sequence

from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, Refusal, suggest
from tiltyard.domain.narrative.character.figures import training
from tiltyard.domain.narrative.character.skills import OPPOSED_BY
from tiltyard.domain.narrative.dice.pools import (
    Plan,
    dice_of,
    difficulty,
    open_spending,
    opposing_skill,
    opposition,
    plain_plan,
    plan_check,
    roll_check,
    symbols_of,
)
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.harm import heal, suffer
from tiltyard.domain.narrative.scene import Objection, enforce
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules import driving
from tiltyard.domain.narrative.structured.rules.budget import action_objection, lose_aim, require_kind, take_action
from tiltyard.domain.narrative.structured.state import Game, P, in_sight
from tiltyard.events.narrative.checks import CheckRolled
from tiltyard.events.narrative.harm import RecoveryRenewed
from tiltyard.events.narrative.sheets import Facet, Modifier
from tiltyard.events.narrative.standing import Combatant

CROWDS = ((5, 2), (15, 3), (50, 4))
"""Up to so many listeners, so much difficulty. More are 5."""
DEEP_FACETS: tuple[Facet, ...] = ("desire", "fear")


def plan_skill(game: Game, who: Combatant, command: cmd.Check | cmd.Improvise) -> Plan:
    if command.target:
        against = opposition(in_sight(game, command.target), command.skill, command.against, command.characteristic)
    elif command.against:
        raise Refusal("unknown_target", "`against` is the skill of an opponent: name them in `target`.")
    else:
        against = difficulty(command.difficulty)
    if ride := driving.driven_with(game, who, command.skill):
        against += driving.handling(ride)
    trained = training(who, command.skill, command.characteristic)
    plan = plan_check(
        game, who, "skill" if type(command) is cmd.Check else "improvised", trained, against, command.modifiers
    )
    return replace(plan, against=opposing_skill(command.skill, command.against)) if command.target else plan


def check(play: P, who: Combatant, command: cmd.Check) -> None:
    enforce(play, action_objection(who))
    plan = plan_skill(play.game, who, command)
    if ride := driving.driven_with(play.game, who, command.skill):
        driving.drive(play, ride)
    open_spending(play, symbols_of(_act(play, plan, command.target or "")))


def _act(play: P, plan: Plan, target: str = "") -> CheckRolled:
    take_action(play, plan.combatant)
    lose_aim(play, plan.combatant)
    return roll_check(play, plan, target)


def stunt(play: P, who: Combatant, command: cmd.Stunt) -> None:
    ride = driving.at_the_wheel(play.game, who)
    enforce(play, action_objection(who), driving.standstill(ride))
    driving.drive(play, ride)
    rolled = _act(play, driving.plan_stunt(play.game, who, ride, command.modifiers))
    open_spending(play, symbols_of(rolled))
    driving.land_stunt(play, ride, rolled)


def plan_argument(
    game: Game, who: Combatant, target: Combatant, skill: str, facet: Facet | None, named: Sequence[Modifier] = ()
) -> Plan:
    if (crowd := target.profile.crowd) > 1:
        dice = next((dice for most, dice in CROWDS if crowd <= most), 5)
        against = [Reason("crowd", dice, "difficulty", f"A crowd of {crowd}")]
    else:
        against = list(dice_of(training(target, OPPOSED_BY[skill]), target.profile.name))
    if facet:
        against.append(Reason("play_on_motivation", 2 if facet in DEEP_FACETS else 1, "boost", f"Their {facet}"))
    return plan_check(game, who, "argument", training(who, skill), against, named)


def out_objection(target: Combatant) -> Objection | None:
    return ("target_out", f"{the(target.profile):is} out of it already.") if target.out else None


def audience_of(game: Game, who: Combatant, command: cmd.Argue) -> Combatant:
    if command.skill not in OPPOSED_BY:
        raise Refusal("unknown_skill", f"One cannot argue with {command.skill!r}. {suggest(command.skill, OPPOSED_BY)}")
    if command.target == who.profile.id:
        raise Refusal("own_target", f"{who.profile.name} must argue with someone else.")
    return in_sight(game, command.target)


def argue(play: P, who: Combatant, command: cmd.Argue) -> None:
    require_kind(play, "arguing", "debate")
    target, facet = audience_of(play.game, who, command), command.motivation
    enforce(play, action_objection(who), out_objection(target))
    if facet and target.motivations.get(facet) is None:
        enforce(play, ("not_uncovered", f"Nobody has uncovered {the(target.profile):'s} {facet}."))
    plan = plan_argument(play.game, who, target, command.skill, facet, command.modifiers)
    rolled = _act(play, plan, command.target)
    open_spending(play, replace(symbols_of(rolled), argued=True))
    if rolled.successes > 0:
        reasons = [Reason("argument", 1, note="the argument"), Reason("argument", rolled.successes, note="successes")]
        if plan.bonus:
            reasons.append(Reason("named_modifier", plan.bonus, note="modifiers"))
        suffer(play, command.target, "strain", reasons)
    else:
        cost = Reason("failed_argument", play.game.options.failed_argument_strain, note="a failed argument")
        suffer(play, command.combatant, "strain", [cost])


def may_recover(who: Combatant) -> bool:
    return who.strain > 0 and not who.recovered and who.out != "dead"


def renew_recovery(play: P) -> None:
    """As an encounter begins. There is one check after each, also for someone who never has a turn in it."""
    play.emit(*[RecoveryRenewed(combatant) for combatant, who in play.game.people.items() if who.recovered])


def recover(play: P, who: Combatant, skill: str | None) -> None:
    if not may_recover(who):
        why = "has made their recovery check" if who.recovered else "has no strain to recover"
        raise Refusal("nothing_to_recover", f"{who.profile.name} {'is dead' if who.out == 'dead' else why}.")

    def dice(skill: str) -> list[int]:
        trained = training(who, skill)
        return sorted((trained.rank, trained.rating), reverse=True)

    rolled = roll_check(play, plain_plan(who, "recovery", skill or max(("cool", "discipline"), key=dice)))
    heal(play, who.profile.id, "strain", rolled.successes, "recovery")
