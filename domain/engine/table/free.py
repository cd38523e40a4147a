"""Play beside the encounter: before its start, during anyone's turn, and after its end."""

from collections.abc import Collection
from typing import Any

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal, suggest
from tiltyard.domain.engine.table import suspension
from tiltyard.events.base import GM
from tiltyard.events.table import DiceReused, DiceRolled

P = Play[Any]


def play_freely(play: P, command: cmd.FreeCommand) -> None:
    held = play.table.scene.held
    is_suspended = suspension.attempt(play, lambda play: play.rules.decide(play, command), command)
    # The table waits for one throw of real dice at a time, and whoever owes it makes no other roll first.
    rollers = {event.combatant for event in play.events if isinstance(event, DiceRolled | DiceReused)}
    if held and (is_suspended or (held.combatant in rollers and not play.hidden)):
        raise suspension.refusal_while(play, held)


def choose_roller(play: P, named: str | None, present: Collection[str], private: bool) -> str:
    """Who makes a free roll: a combatant of those `present`, or else the seat itself. A `private` one is hidden.

    A player rolls for a character of their own, and the GM for anyone.
    """
    seat, table = play.seat, play.table
    if private and seat != GM:
        raise Refusal("gm_only", "Only the GM can roll in private.")
    play.hidden = private
    own = [who for who in present if table.seat_of(who) == seat]
    if named is None:
        return seat if seat == GM or seat in own or not own else own[0]
    # Seats do not go back, so a replay may repeat the roll of a character who has been handed over since.
    if seat != GM and named not in own and not play.repeats:
        raise Refusal("not_yours", f"This seat does not play {named!r}.")
    if named not in present:
        raise Refusal("no_such_combatant", f"There is no {named!r} here. {suggest(named, present)}")
    return named


def require_own(play: P, combatant: str, what: str) -> None:
    """Only the seat that plays a character spends what is theirs."""
    if play.table.seat_of(combatant) != play.seat and not play.repeats:
        raise Refusal("not_yours", f"Only the seat that plays {play.table.house.names[combatant]} spends {what}.")
