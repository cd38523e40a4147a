"""An attack, stage by stage. `talents/table.py` lists the triggers that run at each.

| Stage      | So far                                      | Its triggers                         |
|------------|---------------------------------------------|--------------------------------------|
| declared   | the weapon, the target and the range        | add to the difficulty                |
| pool_built | the difficulty is settled                   | add the other dice                   |
| rolled     | the check is in the log                     | change the symbols, or who is struck |
| hit        | the damage of one hit, before soak          | change that damage                   |
| damage     | that damage is settled                      | take off soak, or ignore it          |

The conflict decides whether the attack may be made, and what it costs.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, Step
from tiltyard.domain.narrative.character.figures import Training, rating, training
from tiltyard.domain.narrative.defense import soak_of
from tiltyard.domain.narrative.dice.pools import Manner, Plan, plan_check, record, symbols_of, throw
from tiltyard.domain.narrative.effects import effects_on
from tiltyard.domain.narrative.gear import Arm
from tiltyard.domain.narrative.scene import Ride, S
from tiltyard.domain.narrative.talents.table import TRIGGERS
from tiltyard.domain.narrative.talents.triggers import Attack, Hit
from tiltyard.events.narrative.checks import CheckRolled
from tiltyard.events.narrative.sheets import Modifier
from tiltyard.events.narrative.standing import Combatant, Roll

RANGE_DIFFICULTY = {"engaged": 1, "short": 1, "medium": 2, "long": 3, "extreme": 4}


def plan_attack(attack: Attack, named: Sequence[Modifier] = (), step: Step[S] | None = None) -> Plan:
    """The stages declared and pool built. Without a `step` it asks nobody, and only shows what would be rolled."""
    who, arm, second = attack.who, attack.arm, attack.second
    trained = training(who, arm.weapon.skill)
    if second:
        trained = _worse_of(trained, training(who, second.weapon.skill))
        arm = max(arm, second, key=lambda each: _difficulty(_declare(attack, each, None)))
    built = replace(attack, reasons=_declare(attack, arm, step))
    TRIGGERS.run("pool_built", built, step)
    manner: Manner = "melee" if attack.arm.melee else "ranged"
    return plan_check(attack.scene, who, "attack", trained, built.reasons, named, manner)


def _worse_of(one: Training, other: Training) -> Training:
    by_rank, by_rating = min(one, other, key=lambda t: t.rank), min(one, other, key=lambda t: t.rating)
    return Training(by_rank.skill, by_rank.rank, by_rating.characteristic, by_rating.rating)


def _difficulty(reasons: list[Reason]) -> int:
    return sum(reason.amount for reason in reasons if reason.of == "difficulty")


def _declare(attack: Attack, arm: Arm, step: Step[S] | None) -> list[Reason]:
    """The difficulty of the attack, if this weapon sets it."""
    if arm.melee:
        base = Reason("melee", attack.scene.options.melee_difficulty, "difficulty", "Melee")
    else:
        base = Reason("ranged", RANGE_DIFFICULTY[attack.band], "difficulty", f"{attack.band.capitalize()} range")
    declared = replace(attack, arm=arm, reasons=[base])
    TRIGGERS.run("declared", declared, step)
    return declared.reasons


def roll_attack(
    step: Step[S], attack: Attack, plan: Plan, named: tuple[Modifier, ...], earlier: CheckRolled | None = None
) -> tuple[Roll, list[Reason]]:
    """The stage rolled. Gives the symbols and who is struck, and the damage of the hit if there is one."""
    play, target = step.play, attack.target
    weapon, second = attack.arm.weapon.name, attack.second.weapon.name if attack.second else ""
    thrown = throw(play, plan, target.vehicle.id if isinstance(target, Ride) else target.profile.id, earlier)
    check = replace(thrown, weapon=weapon, second_weapon=second, auto_fire=attack.auto_fire, modifiers=named)
    record(play, plan, check)
    roll = replace(symbols_of(check), weapon=weapon, second_weapon=second, auto_fire=attack.auto_fire, bonus=plan.bonus)
    rolled = replace(attack, scene=play.game, reasons=[], roll=roll)
    TRIGGERS.run("rolled", rolled, step)
    play.emit(*rolled.wear)
    roll = rolled.roll or roll
    if roll.successes < 1:
        return roll, []
    return roll, [*rolled.reasons, *damage_of(attack.who, attack.arm, roll.successes, roll.bonus)]


def work_out_hit(
    step: Step[S], who: Combatant, arm: Arm, struck: str, damage: Sequence[Reason], splash: int, more_soak: int = 0
) -> Hit:
    """The stages hit and damage."""
    scene = step.play.game
    target = scene.rides.get(struck) or scene.who(struck)
    soak = target.vehicle.armor if isinstance(target, Ride) else soak_of(target, effects_on(scene, target), more_soak)
    hit = Hit(scene, who, arm, target, list(damage), soak, splash)
    TRIGGERS.run("hit", hit, step)
    TRIGGERS.run("damage", hit, step)
    return hit


def damage_of(who: Combatant, arm: Arm, successes: int = 0, bonus: int = 0) -> list[Reason]:
    """The damage of one hit, before soak."""
    weapon = arm.weapon
    if str(weapon.damage).startswith(("+", "-")):
        brawn = rating(who, "brawn")
        own = max(int(weapon.damage), -brawn)
        reasons = [Reason("damage", own, note=weapon.name), Reason("damage", brawn, note="Brawn")]
    else:
        reasons = [Reason("damage", int(weapon.damage), note=weapon.name)]
    if successes:
        reasons.append(Reason("damage", successes, note="successes"))
    if bonus:
        reasons.append(Reason("named_modifier", bonus, note="modifiers"))
    return reasons
