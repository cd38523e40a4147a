"""Building a pool in which every die names its source, and rolling it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from tiltyard.domain.engine.api import Reason, Refusal, suggest
from tiltyard.domain.narrative.character.skills import SKILLS, characteristic_of, title
from tiltyard.domain.narrative.dice.faces import FACES, LETTERS, assemble, net_of
from tiltyard.domain.narrative.effects import has, lift, rating
from tiltyard.domain.narrative.structured.state import Game, P
from tiltyard.events.narrative.checks import CheckRolled, Purpose
from tiltyard.events.narrative.sheets import Characteristic, Modifier
from tiltyard.events.narrative.standing import Combatant

MOST_MINION_RANKS = 5
POOL_FIELDS = (
    "boost",
    "setback",
    "difficulty",
    "upgrade",
    "upgrade_difficulty",
    "downgrade",
    "downgrade_difficulty",
    "remove_setback",
    "success",
    "advantage",
)
Manner = Literal["melee", "ranged", "skill"]


class Training(NamedTuple):
    skill: str
    rank: int
    characteristic: Characteristic
    rating: int


class Plan(Struct, frozen=True):
    """A check that is ready to roll."""

    combatant: str
    purpose: Purpose
    skill: str
    reasons: tuple[Reason, ...]
    uses: tuple[str, ...] = ()
    """The keys of the effects that it uses up."""
    bonus: int = 0
    """Damage."""


def training(who: Combatant, skill: str, stated: Characteristic | None = None) -> Training:
    profile = who.profile
    characteristic = stated or characteristic_of(profile, skill)
    if characteristic is None:
        hint = suggest(skill, [*SKILLS, *profile.skill_characteristics])
        raise Refusal("unknown_skill", f"{skill!r} is not a listed skill, so it needs a `characteristic`. {hint}")
    rank = profile.skills.get(skill, 0)
    if skill in profile.group_skills:
        rank = min(max(who.standing - 1, 0), MOST_MINION_RANKS)
    return Training(skill, rank, characteristic, rating(who, characteristic))


@lru_cache(maxsize=1024)
def dice_of(trained: Training, opponent: str = "") -> tuple[Reason, ...]:
    """One's own dice, or with a name the dice with which that opponent resists."""
    fine = min(trained.rank, trained.rating)
    plain = max(trained.rank, trained.rating) - fine
    note = f"{title(trained.characteristic)} {trained.rating}, {title(trained.skill)} {trained.rank}"
    rule, dice = ("opposed", ("challenge", "difficulty")) if opponent else ("pool", ("proficiency", "ability"))
    note = f"{opponent}: {note}" if opponent else note
    return tuple(Reason(rule, n, die, note) for n, die in zip((fine, plain), dice, strict=True) if n)


@lru_cache(maxsize=1024)
def _reasons_of(rule: str, modifier: Modifier) -> tuple[Reason, ...]:
    return tuple(Reason(rule, n, of, modifier.name) for of in POOL_FIELDS if (n := getattr(modifier, of)))


def _bears_on(modifier: Modifier, trained: Training, manner: Manner) -> bool:
    return (
        (modifier.on in ("any", manner) or (modifier.on == "combat" and manner != "skill"))
        and (not modifier.skills or trained.skill in modifier.skills)
        and (not modifier.characteristics or trained.characteristic in modifier.characteristics)
    )


def plan_check(
    game: Game,
    who: Combatant,
    purpose: Purpose,
    trained: Training,
    against: Sequence[Reason],
    named: Sequence[Modifier] = (),
    manner: Manner = "skill",
) -> Plan:
    """The roller's dice, then what the task sets `against` them, then all that lies on the roller and the scene."""
    reasons = [*dice_of(trained), *against]
    modifiers = [(effect.rule, effect.modifier, key if effect.once else "") for key, effect in who.effects.items()]
    if game.environment and not has(who, "ignores_environment"):
        modifiers += [("environment", modifier, "") for modifier in game.environment.values()]
    modifiers += [("named_modifier", modifier, "") for modifier in named]
    uses, bonus = [], 0
    for rule, modifier, key in modifiers:
        if _bears_on(modifier, trained, manner):
            reasons += _reasons_of(rule, modifier)
            bonus += modifier.damage
            if key:
                uses.append(key)
    if has(who, "disoriented"):
        reasons.append(Reason("disoriented", 1, "setback", "Disoriented"))
    if has(who, "no_boost") and (boosts := sum(reason.amount for reason in reasons if reason.of == "boost")):
        reasons.append(Reason("critical_effect", boosts, "remove_boost", "Injury: no boost dice"))
    return Plan(who.profile.id, purpose, trained.skill, tuple(reasons), tuple(uses), bonus)


def plain_plan(who: Combatant, purpose: Purpose, skill: str) -> Plan:
    """A check with no difficulty, on which nothing else bears."""
    return Plan(who.profile.id, purpose, skill, dice_of(training(who, skill)))


def _kept_faces(letters: str, earlier: CheckRolled) -> list[str]:
    """For each die, the face of an earlier one of its kind, or nothing."""
    thrown = list(zip(earlier.pool, earlier.faces, strict=True))
    faces = {kind: iter([face for die, face in thrown if die == kind]) for kind in LETTERS}
    return [next(faces[letter], "") for letter in letters]


def throw(play: P, plan: Plan, target: str = "", earlier: CheckRolled | None = None) -> CheckRolled:
    """Rolls the dice that an `earlier` check does not supply. The result is not yet in the log."""
    pool = assemble(plan.reasons)
    kept = _kept_faces(pool.letters, earlier) if earlier else [""] * len(pool.letters)
    dice = [LETTERS[letter] for letter, face in zip(pool.letters, kept, strict=True) if not face]
    rolled = play.roll(plan.combatant, dice, f"{title(plan.skill)} ({plan.purpose})")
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
        plan.reasons,
        net.triumphs,
        net.despairs,
        target,
        ride.vehicle.name if ride else "",
        typed=rolled.typed or (earlier is not None and earlier.typed),
    )


def record(play: P, plan: Plan, check: CheckRolled) -> CheckRolled:
    play.emit(check)
    for key in plan.uses:
        lift(play, plan.combatant, key, "used")
    return check


def roll_check(play: P, plan: Plan, target: str = "") -> CheckRolled:
    return record(play, plan, throw(play, plan, target))
