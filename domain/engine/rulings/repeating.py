"""A replay: the referee repeats the play that was undone, one commit at a time, for as long as it still fits.

It waits whenever the act in hand puts a new question or needs more real dice, and goes on once that is answered. It
stops at the first declaration that is no longer legal, or whose player now has another choice.
"""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import CommandEnvelope, Lookback, Past
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Ask, Rules
from tiltyard.domain.engine.core.state import Replay, Table, asked_of
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.domain.engine.rulings import earlier
from tiltyard.domain.engine.rulings.acts import STANDING_IN, Declared, declared_in, is_mid_act
from tiltyard.domain.engine.table import answers, lifecycle
from tiltyard.events import table as ev
from tiltyard.events.base import GM, REFEREE, Secret
from tiltyard.events.codec import encode
from tiltyard.events.commit import flatten
from tiltyard.events.corrections import NotKept, PlayedAgain, Stop

P = Play[Any]
T = Table[Any]

_PROCEED = CommandEnvelope(REFEREE, cmd.Proceed())
_OF_THE_TABLE: dict[type[cmd.Command], Callable[[P, Any], None]] = {
    cmd.Proceed: answers.proceed,
    cmd.Start: lifecycle.start,
    cmd.End: lifecycle.end,
    cmd.Reopen: lifecycle.reopen,
    cmd.CarryDifference: earlier.carry_difference,
}


def past_of_replay(table: T) -> Lookback | None:
    """What the replay that is under way needs of the log."""
    replay = table.house.replay
    return Lookback(replay.began.commits[0], replay.left_at, "states") if replay else None


def step_is_due(rules: Rules, table: T) -> bool:
    """Whether the referee can play on with no one's answer."""
    held = table.scene.held
    return not held.is_waiting if held else table.under_way and rules.due(table.game)


def next_repeat(rules: Rules, table: T, past: Past) -> list[CommandEnvelope]:
    """The replay's next command, followed by what to send if it is refused. Empty while it waits for someone."""
    held, mid_act, due = table.scene.held, is_mid_act(rules, table), step_is_due(rules, table)
    passed_over: set[str] = set()
    for item in _waiting(rules, table, past):
        if held and due:
            break
        if item.may_lapse and not mid_act:
            continue
        if type(item.command) is cmd.Proceed:
            if due and item.mid_act == mid_act:
                return _or_else_stop(item, _envelope(rules, table, item, None))
            if item.mid_act:
                continue
        elif item.hidden or not item.answers:
            if _is_its_moment(rules, table, item):
                return _unprompted(rules, table, item)
        elif item.mid_act and not (due or (held and held.dice)):
            asked = asked_of(item.prompt)
            if asked not in passed_over and (ask := _same_question(rules, table, item)):
                return _or_else_stop(item, _envelope(rules, table, item, ask))
            passed_over.add(asked)
            continue
        elif due and step_is_due(rules, item.before) and _ask_now(rules, table, item):
            # It was answered while play was paused.
            return _declared_again(rules, table, item)
        if due or mid_act:
            return [_PROCEED] if due else []
        return _declared_again(rules, table, item)
    if due and mid_act:
        return [_PROCEED]
    return [CommandEnvelope(REFEREE, cmd.EndReplay())]


def _replay(table: T) -> Replay:
    assert table.house.replay is not None
    return table.house.replay


def _waiting(rules: Rules, table: T, past: Past) -> Iterator[Declared]:
    for seq in _replay(table).waiting:
        item = declared_in(rules, past, seq)
        assert item is not None
        yield item


def _is_corrected(table: T, item: Declared) -> bool:
    began = _replay(table).began
    return began.corrects and item.seq == began.commits[0]


def _is_its_moment(rules: Rules, table: T, item: Declared) -> bool:
    """For what answers no prompt, such as a ruling: whether play has come as far as it had when that was sent."""
    held, held_then = table.scene.held, item.before.scene.held
    if held and held.dice:
        is_same_roll = held_then and (held_then.combatant, held_then.roll) == (held.combatant, held.roll)
        return held_then is not None and (item.hidden or bool(is_same_roll))
    if step_is_due(rules, table):
        return step_is_due(rules, item.before) or held_then is not None
    return item.mid_act or not is_mid_act(rules, table)


def _unprompted(rules: Rules, table: T, item: Declared) -> list[CommandEnvelope]:
    if not item.hidden:
        return _or_else_stop(item, _envelope(rules, table, item, None))
    # One hidden commit comes of each, whatever it held, so that the replay tells nobody which were only notes.
    as_note = CommandEnvelope(GM, cmd.Note(), again=item.seq)
    ask = _ask_now(rules, table, item)
    return [as_note] if item.answers and ask is None else [_envelope(rules, table, item, ask), as_note]


def _declared_again(rules: Rules, table: T, item: Declared) -> list[CommandEnvelope]:
    ask = _ask_now(rules, table, item)
    if ask is None:
        return [_stop(item, "unasked")]
    was_default = isinstance(item.command, cmd.MoveOn | cmd.PlayDefault)
    if not (was_default or _is_corrected(table, item)):
        (text, choices), (text_then, choices_then) = _question(rules, table, ask), _question_then(rules, item)
        if text != text_then or not choices <= choices_then:
            return [_stop(item, "choice")]
    return _or_else_stop(item, _envelope(rules, table, item, ask))


def _same_question(rules: Rules, table: T, item: Declared) -> Ask | None:
    """The open ask that an answer in the middle of an act still fits. Whoever was asked anew answers for themselves."""
    if table.answered.get(asked_of(item.prompt), 0) > _replay(table).repeated_at:
        return None
    question = _question_then(rules, item)
    return next((ask for ask in _asks_like(rules, table, item) if _question(rules, table, ask) == question), None)


def _asks_like(rules: Rules, table: T, item: Declared) -> list[Ask]:
    return [ask for ask in open_asks(rules, table) if asked_of(ask.id) == asked_of(item.prompt)]


def _ask_now(rules: Rules, table: T, item: Declared) -> Ask | None:
    return next(iter(_asks_like(rules, table, item)), None) if item.answers else None


def _question(rules: Rules, table: T, ask: Ask) -> tuple[str, set[bytes]]:
    prompt = prompt_of(rules, table, ask)
    return prompt.text, {encode(choice.command) for choice in prompt.choices}


def _question_then(rules: Rules, item: Declared) -> tuple[str, set[bytes]]:
    [ask] = [ask for ask in open_asks(rules, item.before) if ask.id == item.prompt]
    return _question(rules, item.before, ask)


def _stop(item: Declared, why: Stop) -> CommandEnvelope:
    return CommandEnvelope(REFEREE, cmd.EndReplay(item.seq, why))


def _or_else_stop(item: Declared, envelope: CommandEnvelope) -> list[CommandEnvelope]:
    return [envelope, _stop(item, "illegal")]


def _envelope(rules: Rules, table: T, item: Declared, ask: Ask | None) -> CommandEnvelope:
    """The command as it was sent, or as the GM has amended it, for the prompt that is open now."""
    seat, command, bot, prompt = item.commit.seat, item.command, item.commit.bot, ask.id if ask else ""
    if _is_corrected(table, item) and (instead := _replay(table).began.instead):
        is_anothers = ask is not None and ask.seat != GM
        command = cmd.ActFor(prompt, msgspec.json.decode(instead)) if is_anothers else rules.decode_command(instead)
        seat, bot = GM, False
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
    item = declared_in(rules, past, envelope.again)
    assert item is not None
    if item.hidden and type(envelope.command) is cmd.Note:
        play.hidden = True
        play.emit(PlayedAgain(item.seq), *([] if type(item.command) is cmd.Note else [NotKept(item.seq)]))
        return
    ask = next((ask for ask in _asks_like(rules, play.table, item) if ask.id == envelope.prompt), None)
    ask = ask if item.answers else None
    if envelope != _envelope(rules, play.table, item, ask) or (item.answers and ask is None):
        raise Refusal("no_replay", f"That is not the command of commit {item.seq}.")
    if isinstance(item.command, cmd.Amendment) and item.commit.rules == 1:
        raise Refusal("old_ruling", "An earlier release made that ruling in another way.")
    play.repeats = PlayedAgain(item.seq, _orders_then(rules, play.table, past, item))
    play.emit(play.repeats)
    _give_leaves_again(play, item, ask)
    play.halts_at = _halt_before_ruling(rules, play.table, past)
    _decide_again(play, item, envelope.command, ask)
    if item.hidden and not play.hidden:
        raise Refusal("hidden", "What was played behind the screen would now be seen.")


def _orders_then(rules: Rules, table: T, past: Past, item: Declared) -> dict[str, tuple[str, ...]]:
    """Those that the command was first decided under, where they differ from today's."""
    # What waited for real dice was decided once they had come.
    later = (past.tables[seq] for seq in range(item.seq, _replay(table).left_at + 1))
    decided_in = next((each for each in later if not each.scene.held), item.before)
    orders = {who: decided_in.orders_for(who) for who in ("", *rules.tally(item.before.game))}
    orders |= next((event.orders for event in flatten(item.commit.events) if type(event) is PlayedAgain), {})
    return {who: kinds for who, kinds in orders.items() if kinds != table.orders_for(who)}


def _give_leaves_again(play: P, item: Declared, ask: Ask | None) -> None:
    """The GM's leave holds for the repeat. Whether a secret used its leave is not logged, so it gets any it had."""
    seat, prompts, events = ask.seat if ask else play.seat, (ask.id,) if ask else (), list(flatten(item.commit.events))
    secret = [leave.code for leave in item.before.house.leaves if leave.secret and item.prompt in leave.prompts]
    secret += [event.code for event in events if type(event) is ev.AllowedInSecret and event.code]
    play.emit(*[ev.AllowedInSecret(seat, prompts, code) for code in secret])
    play.emit(*[ev.Allowed(seat, event.code, prompts) for event in events if type(event) is ev.RuleWaived])


def _halt_before_ruling(rules: Rules, table: T, past: Past) -> tuple[str, ev.RollId | None] | None:
    """A ruling that was made while real dice were awaited must come before those dice again."""
    following = next((item for item in _waiting(rules, table, past) if not item.hidden), None)
    held = following.before.scene.held if following and ev.RollReleased() in following.commit.events else None
    return (held.combatant, held.roll) if held and held.dice else None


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


def _hand_back_again(play: P, item: Declared) -> None:
    """The game that was left at the time is out of reach, so the same events stand if the same people are asked."""
    now, then = ([(ask.kind, ask.combatant) for ask in play.rules.asks(game)] for game in (play.game, item.before.game))
    if now != then or play.rules.tally(play.game).keys() != play.rules.tally(item.before.game).keys():
        raise Refusal("not_asked", "Other people are asked than when play went back.")
    own = [event for event in item.commit.events if type(event) in play.rules.events]
    play.emit(*[replace(event, seal="", to=(), salt="") if isinstance(event, Secret) else event for event in own])
