"""Seats, their standing orders and their words."""

from typing import Any

from tiltyard.domain.table import commands as cmd
from tiltyard.domain.table.play import INVITATION, Play
from tiltyard.domain.table.prompts import TABLE_KINDS
from tiltyard.domain.table.refusal import Refusal, suggest
from tiltyard.domain.table.state import Seat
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


def erase(play: P, command: cmd.Erase) -> None:
    past = play.given.past
    said = [event for commit in (past.commits if past else ()) for event in commit.events if type(event) is ev.Said]
    if not said:
        raise Refusal("nothing_to_erase", f"Commit {command.commit} holds no chat line.")
    if play.seat not in (GM, said[0].seat):
        raise Refusal("not_yours", "Only its writer or the GM can erase a line.")
    play.emit(ev.Erased(command.commit))


def erase_copy(play: P, command: cmd.EraseCopy) -> None:
    if command.commit > play.table.seq:
        raise Refusal("no_such_commit", f"The log ends at commit {play.table.seq}.")
    play.emit(ev.Erased(command.commit))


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


def take_seat(play: P, command: cmd.TakeSeat) -> None:
    if seat_named(play, command.seat).taken:
        raise Refusal("seat_taken", "Someone has picked that character. If it is yours, ask the GM for a new link.")
    play.emit(ev.SeatTaken(command.seat))


def reissue(play: P, command: cmd.Reissue) -> None:
    if command.seat not in (SPECTATOR, INVITATION):
        seat_named(play, command.seat)
    play.emit(ev.LinkReissued(command.seat))


def hand_over(play: P, command: cmd.HandOver) -> None:
    _require_in_sight(play, command.combatant)
    seat_named(play, command.seat)
    play.emit(ev.HandedOver(command.combatant, command.seat))
    show_secrets(play, command.combatant, command.seat)


def peek(play: P, command: cmd.Peek) -> None:
    _require_in_sight(play, command.combatant)
    show_secrets(play, command.combatant, GM)


def show_secrets(play: P, combatant: str, seat: str) -> None:
    seals = tuple(s.seal for s in play.table.scene.sealed.values() if s.owner == combatant and s.seal)
    play.emit(ev.SealsShown(seat, combatant, seals))


def _require_in_sight(play: P, combatant: str) -> None:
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


def allow(play: P, command: cmd.Allow) -> None:
    if command.code not in seat_named(play, command.seat).allowed:
        play.emit(ev.Allowed(command.seat, command.code))
