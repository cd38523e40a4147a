"""Which function decides each command."""

from collections.abc import Callable
from typing import Any

from tiltyard.domain.engine.api import Command, HandItem
from tiltyard.domain.wheel import choices, scripting
from tiltyard.domain.wheel import commands as wheel_cmd
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight import corrections
from tiltyard.domain.wheel.fight.rules import forfeits, roster, scripts
from tiltyard.domain.wheel.fight.rules.gm import rulings
from tiltyard.domain.wheel.fight.state import P
from tiltyard.domain.wheel.free import rolls as free_rolls
from tiltyard.domain.wheel.rulings import add_modifier, remove_modifier
from tiltyard.domain.wheel.sheets.upkeep import hand_item
from tiltyard.events.wheel.events import ChoicesWithdrawn

Handlers = dict[type[Command], Callable[[P, Any], None]]

_IN_TURN: Handlers = {
    wheel_cmd.Script: scripts.script,
    wheel_cmd.Unlock: scripting.unlock,
    wheel_cmd.StandingScript: scripts.set_standing,
    cmd.Forfeit: forfeits.forfeit,
    cmd.KeepScript: forfeits.keep_script,
    cmd.Choose: choices.choose,
    **free_rolls.HANDLERS,
}
_INTERRUPTING: Handlers = {
    wheel_cmd.Surrender: roster.surrender,
    cmd.Flee: roster.flee,
    wheel_cmd.AddCombatant: roster.add,
    wheel_cmd.RemoveCombatant: roster.remove,
    cmd.Pair: roster.pair,
    cmd.Adjust: rulings.adjust,
    wheel_cmd.EditSheet: rulings.edit_sheet,
    HandItem: hand_item,
    cmd.ChangeAction: corrections.change_action,
    wheel_cmd.AddModifier: add_modifier,
    wheel_cmd.RemoveModifier: remove_modifier,
    wheel_cmd.Recover: rulings.recover_and_pair,
    wheel_cmd.Improvise: rulings.improvise,
}
"""These can change what an open choice is about."""


def decide(play: P, command: Command) -> None:
    if handler := _IN_TURN.get(type(command)):
        handler(play, command)
        return
    _INTERRUPTING[type(command)](play, command)
    if play.game.offers:
        play.emit(ChoicesWithdrawn())
