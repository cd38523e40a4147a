"""Building a pool in which every die names its source, and rolling it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Play, Reason, Scoring, title
from tiltyard.domain.narrative.character.figures import Training, training
from tiltyard.domain.narrative.character.skills import USUALLY_OPPOSED_BY
from tiltyard.domain.narrative.dice.faces import FACES, LETTERS, WORTH, Net, assemble, net_of
from tiltyard.domain.narrative.effects import POOL_FIELDS, effects_on, end_effect
from tiltyard.domain.narrative.scene import S, Scene
from tiltyard.events.narrative.checks import CheckRolled, DiceOwed, Purpose, SpendingOpened
from tiltyard.events.narrative.sheets import Characteristic, Modifier
from tiltyard.events.narrative.standing import Combatant, Effect, Roll

DIFFICULTIES = ("Simple", "Easy", "Average", "Hard", "Daunting", "Formidable")
Manner = Literal["melee", "ranged", "skill"]


class Plan(Struct, frozen=True):
    """A check that is ready to roll."""

    combatant: str
    purpose: Purpose
    skill: str
    reasons: tuple[Reason, ...]
    uses: tuple[str, ...] = ()
    """The keys of the effects that it uses up."""
    bonus: int = 0
    """The damage that modifiers add to each hit."""
    against: str = ""
    """The skill that opposes it."""


@lru_cache(maxsize=1024)
def dice_of(trained: Training, opponent: str = "") -> tuple[Reason, ...]:
    """One's own dice, or with a name the dice with which that opponent resists."""
    upgraded = min(trained.rank, trained.rating)
    plain = max(trained.rank, trained.rating) - upgraded
    note = f"{title(trained.characteristic)} {trained.rating}, {title(trained.skill)} {trained.rank}"
    rule, dice = ("opposed", ("challenge", "difficulty")) if opponent else ("pool", ("proficiency", "ability"))
    note = f"{opponent}: {note}" if opponent else note
    return tuple(Reason(rule, n, die, note) for n, die in zip((upgraded, plain), dice, strict=True) if n)


def difficulty(dice: int) -> list[Reason]:
    return [Reason("difficulty", dice, "difficulty", DIFFICULTIES[min(dice, 5)])] if dice else []


def opposing_skill(skill: str, named: str | None) -> str:
    return named or USUALLY_OPPOSED_BY.get(skill, skill)


def opposition(opponent: Combatant, skill: str, against: str | None, stated: Characteristic | None) -> list[Reason]:
    """The dice with which the opponent resists a check of `skill`. They use `against`, or else the usual answer."""
    theirs = opposing_skill(skill, against)
    return list(dice_of(training(opponent, theirs, stated if theirs == skill else None), opponent.profile.name))


@lru_cache(maxsize=1024)
def reasons_of(rule: str, modifier: Modifier) -> tuple[Reason, ...]:
    return tuple(Reason(rule, n, of, modifier.name) for of in POOL_FIELDS if (n := getattr(modifier, of)))


def _bears_on(modifier: Modifier, trained: Training, manner: Manner) -> bool:
    return (
        (modifier.on in ("any", manner) or (modifier.on == "combat" and manner != "skill"))
        and (not modifier.skills or trained.skill in modifier.skills)
        and (not modifier.characteristics or trained.characteristic in modifier.characteristics)
    )


def _uses_up(effect: Effect, purpose: Purpose, trained: Training, manner: Manner) -> bool:
    """A condition holds for every check, whichever checks its modifier is for."""
    is_in_scope = _bears_on(effect.modifier, trained, manner)
    if "own_check" in effect.used_by:
        return is_in_scope or effect.condition not in ("", "cover")
    return is_in_scope and "own_attack" in effect.used_by and purpose in ("attack", "argument")


def plan_check(
    scene: Scene,
    who: Combatant,
    purpose: Purpose,
    trained: Training,
    against: Sequence[Reason],
    named: Sequence[Modifier] = (),
    manner: Manner = "skill",
) -> Plan:
    """The roller's dice, then what the task sets `against` them, then the effects on the roller."""
    effects = effects_on(scene, who)
    if named:
        effects += [Effect("named_modifier", modifier) for modifier in named]
    reasons, bonus, conditions = [*dice_of(trained), *against], 0, []
    for effect in effects:
        conditions.append(effect.condition)
        if _bears_on(effect.modifier, trained, manner):
            reasons += reasons_of(effect.rule, effect.modifier)
            bonus += effect.modifier.damage
    if "disoriented" in conditions:
        reasons.append(Reason("disoriented", 1, "setback", "Disoriented"))
    if "no_boost" in conditions and (boosts := sum(reason.amount for reason in reasons if reason.of == "boost")):
        reasons.append(Reason("critical_effect", boosts, "remove_boost", "Injury: no boost dice"))
    used_up = [key for key, own in who.effects.items() if own.once and _uses_up(own, purpose, trained, manner)]
    return Plan(who.profile.id, purpose, trained.skill, tuple(reasons), tuple(used_up), bonus)


def plain_plan(who: Combatant, purpose: Purpose, skill: str) -> Plan:
    """A check with no difficulty, on which nothing else bears."""
    return Plan(who.profile.id, purpose, skill, dice_of(training(who, skill)))


def _worth_of(die: str, face: int) -> Net:
    return WORTH[FACES[die][face - 1]]


def _kept_faces(letters: str, earlier: CheckRolled) -> list[str]:
    """For each die, the face of an earlier one of its kind, or nothing."""
    thrown = list(zip(earlier.pool, earlier.faces, strict=True))
    faces = {kind: iter([face for die, face in thrown if die == kind]) for kind in LETTERS}
    return [next(faces[letter], "") for letter in letters]


def throw(play: Play[S], plan: Plan, target: str = "", earlier: CheckRolled | None = None) -> CheckRolled:
    """The result is not yet in the log. Only version 1 of the rules passes an `earlier` check, to supply faces."""
    owed = play.game.who(plan.combatant).owed
    if owed:
        plan = replace(plan, reasons=(*plan.reasons, *[Reason("missing_die", 1, die, "A missing die") for die in owed]))
    return throw_as_planned(play, plan, target, earlier)


def throw_as_planned(play: Play[S], plan: Plan, target: str = "", earlier: CheckRolled | None = None) -> CheckRolled:
    """With none of the dice that a correction adds, so the roller need not be a combatant."""
    reasons = plan.reasons
    pool = assemble(reasons)
    kept = _kept_faces(pool.letters, earlier) if earlier else [""] * len(pool.letters)
    dice = [LETTERS[letter] for letter, face in zip(pool.letters, kept, strict=True) if not face]
    what = title(plan.skill) or "a bare pool"
    asked_as = what if plan.purpose == "free" else ""
    rolled = play.roll(plan.combatant, dice, f"{what} ({plan.purpose})", Scoring(_worth_of), asked_as)
    fresh = iter([FACES[die][face - 1] for die, face in zip(dice, rolled.faces, strict=True)])
    faces = tuple([face or next(fresh) for face in kept])
    net, ride = net_of(pool, faces), play.game.rides.get(target)
    return CheckRolled(
        plan.combatant,
        plan.purpose,
        plan.skill,
        pool.letters,
        faces,
        net.successes,
        net.advantages,
        reasons,
        net.triumphs,
        net.despairs,
        target,
        ride.vehicle.name if ride else "",
        typed=rolled.typed or (earlier is not None and earlier.typed),
        against=plan.against,
    )


def record(play: Play[S], plan: Plan, check: CheckRolled) -> CheckRolled:
    play.emit(check)
    if play.game.who(plan.combatant).owed:
        play.emit(DiceOwed(plan.combatant, ()))
    for key in plan.uses:
        end_effect(play, plan.combatant, key, "used")
    return check


def roll_check(play: Play[S], plan: Plan, target: str = "") -> CheckRolled:
    return record(play, plan, throw(play, plan, target))


def symbols_of(check: CheckRolled) -> Roll:
    good, bad = max(check.advantages, 0), max(-check.advantages, 0)
    return Roll(check.combatant, good, check.triumphs, bad, check.despairs, check.successes, check.target)


def open_spending(play: Play[S], roll: Roll) -> None:
    # Everyone sees what is spent, so a hidden roll's symbols are left for the GM to narrate.
    if not play.hidden and (roll.advantage or roll.triumph or roll.threat or roll.despair):
        play.emit(SpendingOpened(roll))
