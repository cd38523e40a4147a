"""Which function decides each command."""

from collections.abc import Callable
from typing import Any

from tiltyard.domain.engine.api import Command
from tiltyard.domain.wheel import checks, choices
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.rules import forfeits, roster, rulings, scripts
from tiltyard.domain.wheel.fight.state import P
from tiltyard.events.wheel.events import ChoicesWithdrawn

Handlers = dict[type[Command], Callable[[P, Any], None]]

_IN_TURN: Handlers = {
    cmd.Script: scripts.script,
    cmd.Unlock: scripts.unlock,
    cmd.StandingScript: scripts.set_standing,
    cmd.Forfeit: forfeits.forfeit,
    cmd.KeepScript: forfeits.keep_script,
    cmd.Choose: choices.choose,
}
_INTERRUPTING: Handlers = {
    cmd.Surrender: roster.surrender,
    cmd.Flee: roster.flee,
    cmd.AddCombatant: roster.add,
    cmd.RemoveCombatant: roster.remove,
    cmd.Pair: roster.pair,
    cmd.Adjust: rulings.adjust,
    cmd.AddModifier: rulings.add_modifier,
    cmd.RemoveModifier: rulings.remove_modifier,
    cmd.Recover: rulings.recover,
    cmd.Improvise: checks.call,
}
"""These can change what an open choice is about."""


def decide(play: P, command: Command) -> None:
    if handler := _IN_TURN.get(type(command)):
        handler(play, command)
        return
    _INTERRUPTING[type(command)](play, command)
    if play.game.offers:
        play.emit(ChoicesWithdrawn())
