"""A player takes back their own last move. It touches nobody else's prompt, and gives nobody more time."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import REACH, Lookback
from tiltyard.domain.engine.core.evolve import restore
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Move, Table
from tiltyard.domain.engine.prompts.asking import open_asks
from tiltyard.domain.engine.rulings import acts, rewind
from tiltyard.domain.engine.rulings.disputes import review
from tiltyard.domain.engine.rulings.rehearsal import any_faces
from tiltyard.domain.engine.table import answers
from tiltyard.domain.engine.table.leaves import standing
from tiltyard.events import table as ev
from tiltyard.events.base import Event
from tiltyard.events.corrections import PlayedAgain, ReplayBegan

P = Play[Any]
T = Table[Any]


def past_needed(table: T) -> Lookback | None:
    move = table.last_move
    if move is None:
        return None
    if _other_play_followed(table, move) and table.seq - move.seq < REACH:
        return Lookback(move.seq, table.seq, "states")
    return Lookback(move.seq, move.seq, "rolls")


def _other_play_followed(table: T, move: Move) -> bool:
    """Only hidden play and other seats' free commands can follow a move that is still the last."""
    return table.played > move.seq


def own_last_move(play: P) -> Move:
    table, move = play.table, play.table.last_move
    if move is None or move.seat != play.seat or table.house.open or _is_buried(table, move):
        raise Refusal(
            "cannot_take_back",
            "You can take back your last command only while nobody has played since, and if it rolled and revealed "
            "nothing. The GM can rewind.",
        )
    return move


def _is_buried(table: T, move: Move) -> bool:
    """Such play has to be repeated after the take-back, which only one replay within reach can do."""
    return _other_play_followed(table, move) and (table.house.replay is not None or table.seq - move.seq >= REACH)


def take_back(play: P, command: cmd.TakeBack) -> None:
    rules, left, move = play.rules, play.table, own_last_move(play)
    past, then = rewind.state_after(play, move.seq - 1)
    opened_or_closed = _prompts(rules, left).keys() ^ _prompts(rules, restore(left, then)).keys()
    renews = sorted({f"{kind}:{combatant}" for kind, combatant, _ in opened_or_closed})
    rewind.go_back(play, then, "take_back", tuple(renews))
    if _other_play_followed(left, move):
        later = list(acts.standing_play(rules, left, past, move.seq + 1))
        rewind.keep_faces(play, past, then, left, hidden_too=any(item.hidden for item in later))
        _require_same_results(play, [item for item in later if not item.hidden])
        play.emit(ReplayBegan(tuple(item.seq for item in later), corrects=False))
    rules.went_back(play, left.game)
    now = _prompts(rules, play.table)
    new_ids = {id: now[question] for question, id in _prompts(rules, then).items() if question in now}
    _restore_leaves(play, then, new_ids)
    _restore_deadlines(play, then, new_ids)
    review(play, left)


def _require_same_results(play: P, free_play: Sequence[acts.Declared]) -> None:
    """No take-back changes a roll that the table has seen."""
    rules, table = play.rules, play.table
    for item in free_play:
        again = Play(rules, table, item.commit.seat, play.context)
        again.suppose, again.repeats = any_faces, PlayedAgain(item.seq)
        with suppress(Refusal):
            answers.play_game(again, item.command)
        has_new_dice = any(type(event) is ev.DiceRolled for event in again.events)
        if has_new_dice or _of_the_game(rules, again.events) != _of_the_game(rules, item.commit.events):
            raise Refusal("cannot_take_back", f"Taking that back would change #{item.seq}. The GM can rewind.")
        table = again.table


def _of_the_game(rules: Rules, events: Sequence[Event]) -> list[Event]:
    return [event for event in events if type(event) in rules.events]


def _prompts(rules: Rules, table: T) -> dict[tuple[str, str, str], str]:
    """The id of each prompt that everyone knows of, by what it asks."""
    return {(ask.kind, ask.combatant, ask.mark): ask.id for ask in open_asks(rules, table) if not ask.hidden}


def _restore_leaves(play: P, then: T, new_ids: Mapping[str, str]) -> None:
    for leave in standing(then, new_ids):
        prompts = tuple(new_ids[prompt] for prompt in leave.prompts)
        if prompts != leave.prompts:
            seat, code = leave.seat, leave.code
            play.emit(ev.AllowedInSecret(seat, prompts, code) if leave.secret else ev.Allowed(seat, code, prompts))


def _restore_deadlines(play: P, then: T, new_ids: Mapping[str, str]) -> None:
    """A prompt that comes back has the deadline that it had, unless the pace has changed since."""
    house = play.table.house
    if house.deadline != then.house.deadline:
        return
    earlier = {new_ids[id]: due for id, due in then.house.deadlines.items() if new_ids.get(id, id) != id}
    if earlier:
        play.emit(ev.DeadlinesSet({id: due for id, due in house.deadlines.items() if id in new_ids} | earlier))
