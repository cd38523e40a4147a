"""Upkeep in a structured encounter, where a combatant may be hidden, or in the middle of spending a roll."""

from tiltyard.domain.engine.api import HandItem, Refusal
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.sheets import upkeep
from tiltyard.domain.narrative.sheets.editing import EditSheet
from tiltyard.domain.narrative.structured.rules.spending import close_spending
from tiltyard.domain.narrative.structured.state import P, in_sight, ruled_on


def edit_sheet(play: P, command: EditSheet) -> None:
    who = ruled_on(play, command.combatant)
    if command.weapons.remove or command.weapons.change:
        require_weapons_at_rest(play, command.combatant)
    upkeep.edit_sheet(play, who, command)


def hand_item(play: P, command: HandItem) -> None:
    giver, target = in_sight(play.game, command.combatant), in_sight(play.game, command.target)
    require_weapons_at_rest(play, command.combatant)
    upkeep.hand_item(play, giver, target, command)


def require_weapons_at_rest(play: P, combatant: str) -> None:
    """What an attack's symbols can buy depends on its weapon."""
    roll = play.game.roll
    if roll is None or roll.combatant != combatant or not roll.weapon:
        return
    if play.table.under_way:
        attacker = the(play.game.who(combatant).profile)
        raise Refusal("mid_attack", f"The symbols of {attacker:'s} attack must be spent first.")
    close_spending(play)
