"""A dispute in an encounter that the party has left reaches the one that it is in now.

The server tells this encounter what and whom play waits for there, and how the party's figures there differ from those
that it left with. The GM then applies that difference to the party as it stands, or declines it.
"""

from typing import Any

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.prompts.asking import open_asks
from tiltyard.domain.engine.rulings.acts import is_mid_act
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


def changed_since(rules: Rules, table: T, left: T) -> Figures:
    """For the combatants who are in both states."""
    was = rules.carried(left.game)
    return difference({who: figures for who, figures in rules.carried(table.game).items() if who in was}, was)


def news_of(rules: Rules, table: T, left: T) -> cmd.TellOfEarlier:
    """`left` is the state in which the party left."""
    house = table.house
    party = {who: figures for who, figures in changed_since(rules, table, left).items() if who in house.seats}
    challenges = sum(dispute.verdict is None for dispute in house.disputes.values())
    is_unsettled = house.replay or (table.played > left.seq and is_mid_act(rules, table))
    asked = {ask.seat for ask in open_asks(rules, table) if not ask.hidden} if is_unsettled else set()
    changes = None if house.replay else party
    return cmd.TellOfEarlier(house.encounter, house.name, challenges, changes, tuple(sorted(asked)))


def news_to_pass_on(table: T) -> list[cmd.TellOfEarlier]:
    """All that the next encounter must know, so that no difference is lost or is offered twice."""
    settled = table.scene.settled
    return [
        cmd.TellOfEarlier(id, told.name, told.challenges, told.difference, told.waits_for, settled.get(id, {}))
        for id, told in table.house.earlier.items()
        if told.challenges or told.difference or told.waits_for or settled.get(id)
    ]


def unsettled(rules: Rules, table: T, encounter: str) -> Figures:
    """The share of a character who sits out waits until they are back."""
    settled, here = table.scene.settled.get(encounter, {}), rules.carried(table.game)
    owed = difference({who: {} for who in settled} | table.house.earlier[encounter].difference, settled)
    return {who: figures for who, figures in owed.items() if who in here}


def tell(play: P, command: cmd.TellOfEarlier) -> None:
    encounter, name = command.encounter, command.name
    known = play.table.house.earlier.get(encounter, EarlierEncounterTold(encounter, name, 0, {}))
    changes = known.difference if command.difference is None else command.difference
    told = EarlierEncounterTold(encounter, name, command.challenges, changes, command.waits_for)
    if told == known and not command.settled:
        raise Refusal("no_change", "That has been told already.")
    play.emit(told)
    if command.settled:
        play.emit(DifferenceSettled(command.encounter, command.settled, "earlier"))


def carry_difference(play: P, command: cmd.CarryDifference) -> None:
    told = play.table.house.earlier.get(command.encounter)
    changes = unsettled(play.rules, play.table, command.encounter) if told else {}
    if told is None or not changes:
        raise Refusal("no_change", "That encounter has left no difference to carry over.")
    settled = play.table.scene.settled.get(command.encounter, {}) | {
        who: told.difference.get(who, {}) for who in changes
    }
    play.emit(
        DifferenceSettled(
            command.encounter,
            {who: figures for who, figures in settled.items() if figures},
            "applied" if command.apply else "declined",
        )
    )
    for who, figures in changes.items() if command.apply else ():
        for ruling in play.rules.carry(play.game, who, figures):
            answers.play_game(play, ruling)
