"""Sends each command to its rule, then plays on until someone must be asked."""

from collections.abc import Callable
from typing import Any

from tiltyard.domain.engine.api import Command, Declaration, HandItem, Refusal
from tiltyard.domain.narrative.dice.symbols import symbols_left
from tiltyard.domain.narrative.free import rolls as free_rolls
from tiltyard.domain.narrative.sheets.editing import EditSheet
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules import (
    abilities,
    attacks,
    budget,
    checks,
    maneuvers,
    order,
    roster,
    spending,
    upkeep,
)
from tiltyard.domain.narrative.structured.rules.gm import adjusting, placing, rulings, scenes, sides
from tiltyard.domain.narrative.structured.rules.menu import menu
from tiltyard.domain.narrative.structured.state import Game, P, in_sight
from tiltyard.events.narrative.checks import ChanceClosed, Half
from tiltyard.events.narrative.standing import Combatant


def decide(play: P, command: Command) -> None:
    if decide_freely := free_rolls.HANDLERS.get(type(command)):
        decide_freely(play, command)
        return
    if not isinstance(command, Declaration):
        _BY_THE_GM[type(command)](play, command)
    elif handler := _UPKEEP.get(type(command)):
        handler(play, command)
    elif command.combatant in play.game.hidden:
        _from_hiding(play, command)
    else:
        _declare(play, in_sight(play.game, command.combatant), command)
    play_on_after(play, command)


def play_on_after(play: P, command: Command) -> None:
    if not play.hidden:
        if not isinstance(command, cmd.Attack | cmd.Spend | cmd.Retarget):
            order.settle_attack(play)
        _play_on(play)


def _declare(play: P, who: Combatant, command: Declaration) -> None:
    free = play.ask is not None and play.ask.kind in ("free_maneuver", "free_attack")
    if free:
        play.emit(ChanceClosed(command.combatant, taken=type(command) is not cmd.Decline))
    match command:
        case cmd.Claim():
            order.start_turn(play, command.combatant, order.open_slot(play.game))
        case cmd.EndTurn():
            order.end_turn(play, command.combatant)
        case cmd.BuyAction():
            budget.buy_action(play, who)
        case cmd.Maneuver():
            maneuvers.maneuver(play, command, free)
        case cmd.Attack():
            attacks.make_attack(play, who, command, free)
        case cmd.Spend():
            spending.spend(play, command)
        case cmd.Recover():
            rulings.require_out_of_play(play)
            checks.recover(play, who, command.skill)
        case cmd.Decline():
            pass
        case _:
            _DECLARED[type(command)](play, who, command)


def _ends_hiding(command: Declaration) -> bool:
    """Whether it acts on anything that others can see. Moving toward someone does not."""
    if type(command) is cmd.Maneuver and command.maneuver not in ("assist", "engage", "mount"):
        return False
    return getattr(command, "target", None) not in (None, command.combatant)


def _from_hiding(play: P, command: Declaration) -> None:
    combatant = command.combatant
    if type(command) is cmd.SpendStoryPoint:
        raise Refusal("hidden", "Everyone sees the story points, so a hidden combatant cannot spend one.")
    play.hidden = True
    if shown := _ends_hiding(command):
        roster.reveal(play, combatant)
    if command.answers:
        order.open_hidden_turn(play, combatant)
    who = play.game.who(combatant)
    if not (who.out and command.answers):
        _declare(play, who, command)
    # Once they are in sight, they wait for a slot like any newcomer.
    if (shown or who.out) and play.game.who(combatant).turn:
        order.end_turn(play, combatant)


def _play_on(play: P) -> None:
    while play.table.under_way:
        if (roll := play.game.roll) and (half := _half_left_to_orders(play)):
            spending.spend(play, spending.default_spend(play.game, roll, half, menu(play.game, roll, half)))
        elif (following := order.next_step(play.game)) and following not in order.ROLLING:
            following(play)
        else:
            return


def _half_left_to_orders(play: P) -> Half | None:
    roll = play.game.roll
    assert roll is not None
    if any(symbols_left(roll, "advantage")) and not play.keeps(roll.combatant, "spend"):
        return "advantage"
    # With no combatant named, `keeps` asks about the GM's seat.
    return "threat" if any(symbols_left(roll, "threat")) and not play.keeps("", "threat") else None


def due(game: Game) -> bool:
    """Initiative falls due like any other step, so that real dice can be thrown for it."""
    return order.next_step(game) is not None


def step(play: P) -> bool:
    following = order.next_step(play.game)
    assert following is not None
    following(play)
    return False


_DECLARED: dict[type[Command], Callable[[P, Combatant, Any], None]] = {
    cmd.Check: checks.check,
    cmd.Argue: checks.argue,
    cmd.Stunt: checks.stunt,
    cmd.Activate: abilities.activate,
    cmd.SpendStoryPoint: abilities.story_point,
    cmd.Incidental: maneuvers.incidental,
}
_UPKEEP: dict[type[Command], Callable[[P, Any], None]] = {EditSheet: upkeep.edit_sheet, HandItem: upkeep.hand_item}
_BY_THE_GM: dict[type[Command], Callable[[P, Any], None]] = {
    cmd.AddCombatant: placing.add_combatant,
    cmd.RemoveCombatant: rulings.remove_combatant,
    cmd.RevealCombatant: rulings.reveal,
    cmd.GiveSecondSlot: rulings.second_slot,
    cmd.AddVehicles: lambda play, command: roster.add_vehicles(play, command.vehicles),
    cmd.ChangeKind: scenes.change_kind,
    cmd.SetEnvironment: rulings.set_environment,
    cmd.ClearEnvironment: rulings.clear_environment,
    cmd.RecoverAll: rulings.recover_all,
    cmd.Adjust: adjusting.adjust,
    cmd.Place: placing.place,
    cmd.SetEntry: sides.set_entry,
    cmd.InflictDamage: rulings.inflict_damage,
    cmd.AddModifier: rulings.add_modifier,
    cmd.RemoveModifier: rulings.remove_modifier,
    cmd.Improvise: rulings.improvise,
    cmd.RollDie: rulings.owe_die,
    cmd.InflictCritical: rulings.inflict_critical,
    cmd.HealCritical: rulings.heal_critical,
}
