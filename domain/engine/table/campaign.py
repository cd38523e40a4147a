"""An encounter's place in its campaign. The server keeps the campaign's record, and tells each log its part."""

from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.play import ONE_FIGHT, Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.prompts.asking import TABLE_KINDS
from tiltyard.domain.engine.table.seating import is_taken
from tiltyard.events import table as ev
from tiltyard.events.base import GM
from tiltyard.events.campaign import CarriedSeat, NeighboursChanged, SeatsCarried, SeatsEmptied

P = Play[Any]


def link_encounters(play: P, command: cmd.LinkEncounters) -> None:
    if command.next and command.next == play.table.house.next:
        raise Refusal("no_change", "That has been told already.")
    play.emit(ev.EncountersLinked(command.previous, command.next, command.seats, command.left_at))
    if command.next and play.table.under_way:
        play.emit(ev.PlayPaused("left"))


def set_neighbours(play: P, command: cmd.SetNeighbours) -> None:
    house = play.table.house
    if (command.previous, command.next) == (house.previous, house.next):
        raise Refusal("no_change", "That has been told already.")
    is_present_again = bool(house.next) and not command.next
    play.emit(NeighboursChanged(command.previous, command.next, is_present_again))
    if is_present_again and house.paused == "left":
        play.emit(ev.PlayResumed())


def seats_to_carry(table: Table[Any]) -> dict[str, CarriedSeat]:
    """A bot goes on only with a seat that nobody holds, since it would move before a player who is back could."""
    carried = {}
    for name, seat in table.house.seats.items():
        taken = is_taken(table, name)
        carried[name] = CarriedSeat(table.house.names.get(name, ""), taken, seat.orders, seat.bot and not taken)
    return carried


def carry_seats(play: P, command: cmd.CarrySeats) -> None:
    house = play.table.house
    if command.mark == house.seats_mark:
        raise Refusal("no_change", "That has been told already.")
    kinds = {*play.rules.kinds, *TABLE_KINDS}
    seats = {
        name: replace(seat, orders=tuple(kind for kind in seat.orders if kind in kinds))
        for name, seat in command.seats.items()
        # One of the GM's combatants may have the id of a character from a later encounter.
        if name in house.seats or name not in house.names
    }
    sitting_out = tuple(name for name in seats if name not in house.seats)
    play.emit(SeatsCarried(seats, command.mark, sitting_out, command.retired))


def empty_seats(play: P, command: cmd.EmptySeats) -> None:
    play.emit(SeatsEmptied())
    if play.table.house.previous or play.table.house.next:
        play.emit(NeighboursChanged("", ""))


def refuse_what_belongs_to_the_present(play: P, command: cmd.Command) -> None:
    """In an encounter that the party has left, anyone may still talk and dispute, and the GM may rule."""
    house = play.table.house
    if not house.next:
        return
    changes_a_link = isinstance(command, cmd.Reissue | cmd.FreeSeat | cmd.TakeSeat) and command.seat != ONE_FIGHT
    is_play = play.seat in house.seats and play.seat != GM and type(command) in play.rules.commands
    carries_on_the_fight = bool(command.answers) and house.paused != "left"
    if changes_a_link or isinstance(command, cmd.Upkeep) or (is_play and not carries_on_the_fight):
        raise Refusal("carried_on", "The party has gone on from this encounter. Follow them, and do that there.")
