"""Paying for a line of the menu, and what it then does."""

from typing import cast

from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, Refusal
from tiltyard.domain.narrative import harm
from tiltyard.domain.narrative.attack import damage_of
from tiltyard.domain.narrative.dice import symbols
from tiltyard.domain.narrative.dice.symbols import SPECIAL, Line, symbols_left
from tiltyard.domain.narrative.effects import afflict, end_effect, on_next_check, start_effect, through_next_turn
from tiltyard.domain.narrative.gear import SCALE, Arm, arm_named, viciousness
from tiltyard.domain.narrative.grammar import named_after
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules.attacks import land_hit
from tiltyard.domain.narrative.structured.rules.driving import vehicle_critical
from tiltyard.domain.narrative.structured.rules.menu import AFFLICTIONS, caught_in_blast, lines
from tiltyard.domain.narrative.structured.state import Game, P
from tiltyard.events.narrative.checks import ChanceGiven, Half, SpendingClosed
from tiltyard.events.narrative.effects import BoostPassed, UseMarked
from tiltyard.events.narrative.harm import MotivationUncovered
from tiltyard.events.narrative.sheets import Facet, Modifier
from tiltyard.events.narrative.standing import Combatant, Condition, Effect, Roll
from tiltyard.events.narrative.structured.turns import ManeuverGained

COMMAND: dict[Half, type[cmd.Spend]] = {"advantage": cmd.Spend, "threat": cmd.SpendThreat}
FURTHER_TRIGGER = 10
"""What each trigger after the first adds to a critical."""
_USUAL = ("critical", "auto_fire", "linked", "second_weapon", "heal_strain", "boost_next", "strain")
_USUAL_SPECIAL = ("critical", "upgrade_ally", "upgrade_side")


def default_spend(game: Game, roll: Roll, half: Half, offered: list[Line]) -> cmd.Spend:
    """The default: make the most of the hit, then look after one's own side. Threat is strain."""
    left, special = symbols_left(roll, half)
    target = game.people.get(roll.target)
    for line in offered:
        if line.option == "critical" and target and target.out:
            continue
        if line.option in _USUAL and line.cost <= left:
            return COMMAND[half](roll.combatant, line.option, line.target, min(line.most, line.times_for(left)))
        if line.option in _USUAL_SPECIAL and special:
            return COMMAND[half](roll.combatant, line.option, line.target)
    return COMMAND[half](roll.combatant, "done")


def close_spending(play: P) -> None:
    for half in SPECIAL:
        if (roll := play.game.roll) and any(symbols_left(roll, half)):
            play.emit(SpendingClosed(roll.combatant, half))


def spend(play: P, command: cmd.Spend) -> None:
    roll = play.game.roll
    assert roll is not None
    half: Half = "threat" if type(command) is cmd.SpendThreat else "advantage"
    if command.option == "done":
        play.emit(SpendingClosed(roll.combatant, half))
    elif command.option == "words":
        play.emit(*symbols.payments(roll, half, symbols.in_words(command.times, command.special), 1, command.special))
    else:
        line = symbols.line_named(list(lines(play.game, roll, half)), command.option, command.target, command.times)
        play.emit(*symbols.payments(roll, half, line, command.times, command.special))
        who = play.game.people[roll.combatant]
        if line.option in symbols.COMMON:
            symbols.take_effect(play, who, line, command.times)
        else:
            take_effect = _spend_threat if half == "threat" else _spend_advantage
            take_effect(play, who, roll, line, command.times)


def _spend_advantage(play: P, who: Combatant, roll: Roll, line: Line, times: int) -> None:
    game, own, rule = play.game, roll.combatant, "spending"
    from_them = named_after(who.profile, "advantage")
    match line.option:
        case "boost_next":
            play.emit(BoostPassed(own, times))
        case "maneuver":
            play.emit(ManeuverGained(own))
        case "defense":
            guard = Modifier(name="On guard", melee_defense=1, ranged_defense=1)
            start_effect(play, own, through_next_turn(who, rule, guard))
        case "ignore_environment":
            unhindered = Modifier(name="Unhindered")
            start_effect(play, own, through_next_turn(who, rule, unhindered, "ignores_environment"), "unhindered")
        case "setback_target":
            start_effect(play, roll.target, Effect(rule, Modifier(name=from_them, setback=times), once=True))
        case "upgrade_target":
            start_effect(play, roll.target, Effect(rule, Modifier(name="Triumph", upgrade_difficulty=times), once=True))
        case "no_defense":
            exposed = Effect(rule, Modifier(name="Exposed"), "no_defense", "round_end", game.round)
            start_effect(play, roll.target, exposed, "exposed")
        case "disarm":
            harm.disarm(play, roll.target)
        case "uncover":
            _uncover(play, roll.target, cast(Facet, line.target))
        case option:
            _use_weapon(play, who, arm_named(game, who, roll.weapon), roll, option, times)


def _uncover(play: P, combatant: str, facet: Facet) -> None:
    words = play.game.secrets.get(combatant, {}).get(facet)
    if words is None:
        raise Refusal("sealed", "This copy of the log does not hold that motivation.")
    play.emit(MotivationUncovered(combatant, facet, words))


def _use_weapon(play: P, who: Combatant, arm: Arm, roll: Roll, option: str, times: int) -> None:
    """A critical, or an active quality."""
    target, rating = roll.target, arm.qualities.get(option, 0)
    match option:
        case "critical":
            further = (
                [Reason("critical_roll", FURTHER_TRIGGER * (times - 1), note="further triggers")] if times > 1 else []
            )
            bonuses = [*further, *viciousness(arm)]
            if target in play.game.rides:
                vehicle_critical(play, target, roll.combatant, collision=False, bonuses=bonuses)
            else:
                harm.inflict_critical(play, target, bonuses, roll.combatant)
        case "auto_fire" | "linked" | "second_weapon":
            arm = arm_named(play.game, who, roll.second_weapon) if option == "second_weapon" else arm
            for _ in range(times):
                land_hit(play, who, arm, roll, target, damage_of(who, arm, roll.successes, roll.bonus))
        case "blast":
            _blast(play, who, arm, roll)
        case "stun":
            harm.suffer(play, target, "strain", [Reason("stun", rating, note=f"Stun {rating}")])
        case "knockdown":
            harm.knock_down(play, target)
        case _:
            fire = sum(reason.amount for reason in damage_of(who, arm)) if option == "burn" else 0
            fire *= SCALE if arm.mounted else 1
            afflict(play, target, cast(Condition, AFFLICTIONS[option]), rating, option, fire)


def _blast(play: P, who: Combatant, arm: Arm, roll: Roll) -> None:
    hit, rating = roll.successes > 0, arm.qualities["blast"]
    damage = [Reason("blast", rating, note=f"Blast {rating}")]
    if hit:
        damage.append(Reason("blast", roll.successes, note="successes"))
    for combatant, heads in caught_in_blast(play.game, roll).items():
        land_hit(play, who, arm, roll, combatant, damage, splash=heads)


def _spend_threat(play: P, who: Combatant, roll: Roll, line: Line, times: int) -> None:
    game, own, rule = play.game, roll.combatant, "spending"
    from_them = named_after(who.profile, "threat")
    match line.option:
        case "lose_benefit":
            end_effect(play, own, line.target, "lost")
        case "enemy_maneuver":
            play.emit(ChanceGiven(line.target, "free_maneuver"))
        case "boost_target":
            start_effect(
                play, roll.target, on_next_check(game.people[roll.target], rule, Modifier(name=from_them, boost=times))
            )
        case "prone":
            harm.knock_down(play, own)
        case option:
            arm = arm_named(game, who, roll.weapon)
            worn = {"empty": True} if option == "out_of_ammo" else {"damaged": arm.use.damaged + 1}
            play.emit(UseMarked(arm.owner, arm.weapon.name, replace(arm.use, **worn)))
