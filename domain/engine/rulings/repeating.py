"""Decides one commit again, as `replay.py` has asked."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import CommandEnvelope, Past
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Ask, Rules
from tiltyard.domain.engine.core.state import Replay, Table, asked_of
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.domain.engine.rulings import earlier
from tiltyard.domain.engine.rulings.acts import STANDING_IN, Declared, declared_in
from tiltyard.domain.engine.table import answers, lifecycle
from tiltyard.events import table as ev
from tiltyard.events.base import GM, REFEREE, Secret
from tiltyard.events.commit import flatten
from tiltyard.events.corrections import NotKept, PlayedAgain

P = Play[Any]
T = Table[Any]

_OF_THE_TABLE: dict[type[cmd.Command], Callable[[P, Any], None]] = {
    cmd.Proceed: answers.proceed,
    cmd.Start: lifecycle.start,
    cmd.End: lifecycle.end,
    cmd.Reopen: lifecycle.reopen,
    cmd.CarryDifference: earlier.carry_difference,
}


def replay_of(table: T) -> Replay:
    assert table.house.replay is not None
    return table.house.replay


def still_waiting(rules: Rules, table: T, past: Past) -> Iterator[Declared]:
    for seq in replay_of(table).waiting:
        item = declared_in(rules, past, seq)
        assert item is not None
        yield item


def next_to_keep(rules: Rules, table: T, past: Past) -> int | None:
    """The first commit that waits and that no replay may pass over."""
    return next((item.seq for item in still_waiting(rules, table, past) if not item.may_lapse), None)


def is_corrected(table: T, item: Declared) -> bool:
    began = replay_of(table).began
    return began.corrects and item.seq == began.commits[0]


def asks_like(rules: Rules, table: T, item: Declared) -> list[Ask]:
    """The open asks of the kind that the commit answered, for the same combatant."""
    return [ask for ask in open_asks(rules, table) if item.answers and asked_of(ask.id) == asked_of(item.prompt)]


def ask_for(rules: Rules, table: T, item: Declared) -> Ask | None:
    return next(iter(asks_like(rules, table, item)), None)


def envelope_for(rules: Rules, table: T, item: Declared, ask: Ask | None) -> CommandEnvelope:
    """The command as it was sent, or as the GM has amended it, for the prompt that is open now."""
    seat, command, bot, prompt = item.commit.seat, item.command, item.commit.bot, ask.id if ask else ""
    if is_corrected(table, item) and (instead := replay_of(table).began.instead):
        is_anothers = ask is not None and ask.seat != GM
        command = cmd.ActFor(prompt, msgspec.json.decode(instead)) if is_anothers else rules.decode_command(instead)
        # A free roll that names no roller is its sender's.
        seat, bot = seat if isinstance(command, cmd.FreeCommand) else GM, False
    elif isinstance(command, STANDING_IN):
        command = replace(command, prompt=prompt)
    elif type(command) is cmd.HandBack:
        seat, bot = REFEREE, False
    return CommandEnvelope(seat, command, prompt, bot=bot, again=item.seq)


def repeat(play: P, envelope: CommandEnvelope) -> None:
    """Decides what `next_repeat` gave. It refuses anything else, so a log cannot pass off new play as a repeat."""
    rules, past, replay = play.rules, play.context.past, play.table.house.replay
    if replay is None or past is None or envelope.again not in replay.waiting:
        raise Refusal("no_replay", f"No replay waits to repeat commit {envelope.again}.")
    if (kept := next_to_keep(rules, play.table, past)) and kept < envelope.again:
        raise Refusal("no_replay", f"Commit {kept} must be repeated first.")
    item = declared_in(rules, past, envelope.again)
    assert item is not None
    if item.hidden and type(envelope.command) is cmd.Note:
        play.hidden = True
        play.emit(PlayedAgain(item.seq), *([] if type(item.command) is cmd.Note else [NotKept(item.seq)]))
        return
    ask = next((ask for ask in asks_like(rules, play.table, item) if ask.id == envelope.prompt), None)
    if envelope != envelope_for(rules, play.table, item, ask) or (item.answers and ask is None):
        raise Refusal("no_replay", f"That is not the command of commit {item.seq}.")
    if isinstance(item.command, cmd.Amendment) and item.commit.rules == 1:
        raise Refusal("old_ruling", "An earlier release made that ruling in another way.")
    play.repeats = PlayedAgain(item.seq, _orders_then(rules, play.table, item))
    play.emit(play.repeats)
    _give_leaves_again(play, item, ask)
    play.halts_at = _halt_before_change(rules, play.table, past)
    if isinstance(item.command, cmd.FreeCommand) and not (item.hidden or is_corrected(play.table, item)):
        _repeat_if_it_fits(play, item.seq, item.command)
    else:
        _decide_again(play, item, envelope.command, ask)
    if item.hidden and not play.hidden:
        raise Refusal("hidden", "What was played behind the screen would now be seen.")


def _orders_then(rules: Rules, table: T, item: Declared) -> dict[str, tuple[str, ...]]:
    """Those that the command was first decided under, where they differ from today's."""
    orders = {who: item.before.orders_for(who) for who in ("", *rules.tally(item.before.game))}
    orders |= next((event.orders for event in flatten(item.commit.events) if type(event) is PlayedAgain), {})
    return {who: kinds for who, kinds in orders.items() if kinds != table.orders_for(who)}


def _give_leaves_again(play: P, item: Declared, ask: Ask | None) -> None:
    """The GM's leave holds for the repeat. Whether a secret used its leave is not logged, so it gets any it had."""
    seat, prompts, events = ask.seat if ask else play.seat, (ask.id,) if ask else (), list(flatten(item.commit.events))
    secret = [leave.code for leave in item.before.house.leaves if leave.secret and item.prompt in leave.prompts]
    secret += [event.code for event in events if type(event) is ev.AllowedInSecret and event.code]
    play.emit(*[ev.AllowedInSecret(seat, prompts, code) for code in secret])
    play.emit(*[ev.Allowed(seat, event.code, prompts) for event in events if type(event) is ev.RuleWaived])


def _halt_before_change(rules: Rules, table: T, past: Past) -> tuple[str, ev.RollId | None] | None:
    """A ruling or other change that was made while real dice were awaited must come before those dice again."""
    following = next((item for item in still_waiting(rules, table, past) if not item.hidden), None)
    if following is None:
        return None
    leaves_roll_waiting = isinstance(following.command, cmd.Reopen | cmd.FreeCommand)
    if not (leaves_roll_waiting or ev.RollReleased() in following.commit.events):
        return None
    held = following.before.scene.held
    return (held.combatant, held.roll) if held and held.combatant else None


def _decide_again(play: P, item: Declared, command: cmd.Command, ask: Ask | None) -> None:
    if type(command) is cmd.HandBack:
        _hand_back_again(play, item)
    elif ask is None:
        _OF_THE_TABLE.get(type(command), answers.play_game)(play, command)
    elif type(command) is cmd.ActFor:
        play.emit(ev.ActedFor(ask.seat, "gm"))
        answers.answer(play, ask, answers.nested(play, command.command))
    elif isinstance(command, STANDING_IN):
        acted_for = next(event for event in flatten(item.commit.events) if type(event) is ev.ActedFor)
        play.emit(replace(acted_for, seat=ask.seat))
        answers.answer(play, ask, prompt_of(play.rules, play.table, ask).default)
    else:
        answers.answer(play, ask, command)


def _repeat_if_it_fits(play: P, seq: int, command: cmd.FreeCommand) -> None:
    """Nothing waited for a free command, so the replay goes on without one that the rules now refuse."""
    before, emitted = play.table, len(play.events)
    try:
        answers.play_game(play, command)
    except Refusal:
        del play.events[emitted:]
        play.table = before
        play.emit(NotKept(seq, command.spends))


def _hand_back_again(play: P, item: Declared) -> None:
    """The game that was left at the time is out of reach, so the same events stand if the same people are asked."""
    now, then = ([(ask.kind, ask.combatant) for ask in play.rules.asks(game)] for game in (play.game, item.before.game))
    if now != then or play.rules.tally(play.game).keys() != play.rules.tally(item.before.game).keys():
        raise Refusal("not_asked", "Other people are asked than when play went back.")
    own = [event for event in item.commit.events if type(event) in play.rules.events]
    play.emit(*[replace(event, seal="", to=(), salt="") if isinstance(event, Secret) else event for event in own])
