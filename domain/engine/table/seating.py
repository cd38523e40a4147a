"""Seats: who holds them, their standing orders, and the pace of play."""

from typing import Any

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.play import INVITATION, ONE_FIGHT, Play
from tiltyard.domain.engine.core.refusal import Refusal, suggest
from tiltyard.domain.engine.core.state import Seat, Table
from tiltyard.domain.engine.prompts.asking import TABLE_KINDS
from tiltyard.events import table as ev
from tiltyard.events.base import GM, SPECTATOR

P = Play[Any]


def seat_named(play: P, name: str) -> Seat:
    seats = play.table.house.seats
    if name not in seats:
        raise Refusal("unknown_seat", f"There is no seat {name!r}. {suggest(name, seats)}")
    return seats[name]


def say(play: P, command: cmd.Say) -> None:
    """Nothing more to do: every command's text becomes a `Said`."""


def note(play: P, command: cmd.Note) -> None:
    play.hidden = True


def set_orders(play: P, command: cmd.SetOrders) -> None:
    kinds = [*play.rules.kinds, *TABLE_KINDS]
    for kind in command.orders:
        if kind not in kinds:
            raise Refusal("unknown_prompt_kind", f"There is no {kind!r} prompt. {suggest(kind, kinds)}")
    play.emit(ev.OrdersSet(play.seat, tuple(sorted(set(command.orders)))))


def seat_bot(play: P, command: cmd.SeatBot) -> None:
    seat_named(play, command.seat)
    if play.seat not in (GM, command.seat):
        raise Refusal("not_yours", "Only the GM can give another's seat to a bot.")
    play.emit(ev.BotSeated(command.seat, command.playing))


def nudge(play: P, command: cmd.Nudge) -> None:
    seat_named(play, command.seat)
    play.emit(ev.Nudged(command.seat))


def is_taken(table: Table[Any], seat: str) -> bool:
    """Whether the invitation must not pick the seat: someone holds it, or a person has left something with it.

    What a bot or a default has scripted is nobody's secret, so a latecomer can still pick that seat.
    """
    house = table.house
    confided = house.confided.get(seat, ())
    holds_a_secret = any(sealed.seal in confided for sealed in table.scene.sealed.values())
    plays_another = seat in house.handed and any(c != seat and by == seat for c, by in house.control.items())
    return house.seats[seat].taken or holds_a_secret or plays_another


def take_seat(play: P, command: cmd.TakeSeat) -> None:
    seat = seat_named(play, command.seat)
    if seat.taken if command.follows else is_taken(play.table, command.seat):
        raise Refusal("seat_taken", "That character is taken. If it is yours, ask the GM for a new link.")
    play.emit(ev.SeatTaken(command.seat))


def reissue(play: P, command: cmd.Reissue) -> None:
    if command.seat in (SPECTATOR, INVITATION, ONE_FIGHT):
        play.emit(ev.LinkReissued(command.seat))
    else:
        seat_named(play, command.seat)
        play.emit(ev.LinkReissued(command.seat, "taken"))


def free_seat(play: P, command: cmd.FreeSeat) -> None:
    seat_named(play, command.seat)
    if command.seat == GM:
        raise Refusal("not_a_player", "The invitation offers only players' seats. For a new GM's link, send reissue.")
    play.emit(ev.LinkReissued(command.seat, "freed"))


def hand_over(play: P, command: cmd.HandOver) -> None:
    require_in_sight(play, command.combatant)
    seat_named(play, command.seat)
    play.emit(ev.HandedOver(command.combatant, command.seat))
    show_secrets(play, command.combatant, command.seat)


def peek(play: P, command: cmd.Peek) -> None:
    require_in_sight(play, command.combatant)
    show_secrets(play, command.combatant, GM)


def show_secrets(play: P, combatant: str, seat: str) -> None:
    seals = tuple(s.seal for s in play.table.scene.sealed.values() if s.owner == combatant and s.seal)
    play.emit(ev.SealsShown(seat, combatant, seals))


def require_control(table: Table[Any], seat: str, command: cmd.Declaration) -> None:
    is_gms_upkeep = seat == GM and isinstance(command, cmd.Upkeep)
    if table.seat_of(command.combatant) != seat and not is_gms_upkeep:
        raise Refusal("not_yours", f"This seat does not play {command.combatant!r}.")


def require_in_sight(play: P, combatant: str) -> None:
    known = play.rules.tally(play.game)
    if combatant not in known:
        raise Refusal("unknown_combatant", f"Nobody called {combatant!r} is in sight. {suggest(combatant, known)}")


def set_pace(play: P, command: cmd.SetPace) -> None:
    play.emit(ev.PaceSet(command.slow, command.deadline))


def extend_deadlines(play: P, command: cmd.ExtendDeadlines) -> None:
    running = play.table.house.deadlines
    if not running:
        raise Refusal("no_deadline", "No deadline is running.")
    play.emit(ev.DeadlinesSet({prompt: due + command.by for prompt, due in running.items()}, later_by=command.by))


def allow_typed_dice(play: P, command: cmd.AllowTypedDice) -> None:
    play.emit(ev.TypedDiceSet(command.allowed))
