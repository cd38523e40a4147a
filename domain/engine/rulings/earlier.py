"""A dispute in an encounter that the party has left reaches the one that it is in now.

The server tells this encounter how many challenges wait there, and how the party's figures there differ from those that
it left with. The GM then applies that difference to the party as it stands, or declines it.
"""

from typing import Any

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.table import answers
from tiltyard.events.corrections import DifferenceSettled, EarlierEncounterTold, Figures

P = Play[Any]
T = Table[Any]


def difference(now: Figures, was: Figures) -> Figures:
    """For the combatants of `now`, the figures that differ. One that is missing is 0."""
    found = {}
    for who, figures in now.items():
        before = was.get(who, {})
        changes = {name: figures.get(name, 0) - before.get(name, 0) for name in {**before, **figures}}
        if changes := {name: change for name, change in changes.items() if change}:
            found[who] = changes
    return found


def news_of(rules: Rules, table: T, left: T) -> cmd.TellOfEarlier:
    """`left` is the state in which the party left."""
    was, now = rules.carried(left.game), rules.carried(table.game)
    party = {who: figures for who, figures in now.items() if who in was and who in table.house.seats}
    waiting = sum(dispute.verdict is None for dispute in table.house.disputes.values())
    return cmd.TellOfEarlier(table.house.encounter, table.house.name, waiting, difference(party, was))


def news_to_pass_on(table: T) -> list[cmd.TellOfEarlier]:
    """All that the next encounter must know, so that no difference is lost or is offered twice."""
    return [
        cmd.TellOfEarlier(
            encounter, told.name, told.challenges, told.difference, table.scene.settled.get(encounter, {})
        )
        for encounter, told in table.house.earlier.items()
        if told.challenges or told.difference or table.scene.settled.get(encounter)
    ]


def unsettled(table: T, encounter: str) -> Figures:
    settled = table.scene.settled.get(encounter, {})
    return difference({who: {} for who in settled} | table.house.earlier[encounter].difference, settled)


def tell(play: P, command: cmd.TellOfEarlier) -> None:
    told = EarlierEncounterTold(command.encounter, command.name, command.challenges, command.difference)
    nothing = EarlierEncounterTold(told.encounter, told.name, 0, {})
    if told == play.table.house.earlier.get(told.encounter, nothing) and not command.settled:
        raise Refusal("no_change", "That has been told already.")
    play.emit(told)
    if command.settled:
        play.emit(DifferenceSettled(command.encounter, command.settled, "earlier"))


def carry_difference(play: P, command: cmd.CarryDifference) -> None:
    told = play.table.house.earlier.get(command.encounter)
    changes = unsettled(play.table, command.encounter) if told else {}
    if told is None or not changes:
        raise Refusal("no_change", "That encounter has left no difference to carry over.")
    play.emit(DifferenceSettled(command.encounter, told.difference, "applied" if command.apply else "declined"))
    for who, figures in changes.items() if command.apply else ():
        if who in play.rules.carried(play.game):
            for ruling in play.rules.carry(play.game, who, figures):
                answers.play_game(play, ruling)
