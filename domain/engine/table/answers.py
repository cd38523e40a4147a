"""Hands a command or a due step to the rule set."""

from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal, WrongField
from tiltyard.domain.engine.core.ruleset import Ask
from tiltyard.domain.engine.core.state import Held
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.domain.engine.reading.reader import convert
from tiltyard.domain.engine.table import free, leaves, suspension
from tiltyard.events import table as ev
from tiltyard.events.base import GM

P = Play[Any]

MAX_STEPS = 1000


def open_prompt(play: P, prompt: str) -> Ask:
    for ask in open_asks(play.rules, play.table):
        if ask.id == prompt and (play.seat == GM or not ask.hidden):
            return ask
    raise Refusal("stale_prompt", "That prompt is no longer open: it was answered, or play has moved on.")


def answer(play: P, ask: Ask, command: cmd.Command) -> None:
    """Plays `command` as the answer of the seat that owes it."""
    if ask.kind not in command.answers:
        raise Refusal("wrong_prompt", f"A {ask.kind} prompt cannot be answered with {cmd.tag_of(command)}.")
    if isinstance(command, cmd.Declaration) and ask.combatant not in ("", command.combatant):
        raise Refusal("wrong_combatant", f"That prompt is for {play.table.house.names[ask.combatant]}.")
    play.seat, play.prompt, play.ask, play.hidden = ask.seat, ask.id, ask, ask.hidden
    held = play.table.scene.held
    if held and isinstance(command, cmd.GiveFaces):
        suspension.give_faces(play, held, command)
    elif held and isinstance(command, cmd.Choose):
        suspension.give_pick(play, held, command)
    else:
        play_game(play, command, ask.id)


def play_game(play: P, command: cmd.Command, prompt: str = "") -> None:
    """Has the rule set decide one of its own commands, which answers `prompt` if there is one."""
    table = play.table
    if table.house.open:
        raise Refusal("opened", "The encounter is over and opened. The GM can reopen it.")
    if isinstance(command, cmd.FreeCommand):
        free.play_freely(play, command)
        return
    if held := table.scene.held:
        if held.command or not isinstance(command, cmd.GmCommand):
            raise suspension.refusal_while(play, held)
        # A ruling may change the pool, so the step asks again for whatever dice it then lacks.
        play.emit(ev.RollReleased())
        table = play.table
    if not isinstance(command, cmd.GmCommand | cmd.Upkeep):
        if not (table.scene.started or command.before_start):
            raise Refusal("not_started", "The GM has not started the encounter.")
        if table.scene.ending and not command.after_end:
            raise Refusal("ended", "The encounter is over.")
    play.secret = type(command) in play.rules.may_hold_secret
    play.may_wait = not play.secret
    play.leaves = leaves.usable(play, command, prompt)
    suspension.attempt(play, lambda play: play.rules.decide(play, command), command, prompt)
    if held and play.hidden:
        _keep_waiting(play, held)


def _keep_waiting(play: P, held: Held) -> None:
    """A hidden ruling changes no pool in sight. Asking for the dice again would tell it from a note."""
    play.events.remove(ev.RollReleased())
    play.table = replace(play.table, scene=replace(play.table.scene, held=held))


def proceed(play: P, _: cmd.Proceed) -> None:
    """Plays what needs no one's answer, up to the rule set's next break."""
    if held := play.table.scene.held:
        # A replay has kept the faces of the roll at which it halted.
        if held.offers or (held.dice and not play.repeats):
            raise suspension.refusal_while(play, held)
        suspension.release(play, held)
        if held.command:
            _play_held(play, held)
            return
    for _step in range(MAX_STEPS):
        step_is_due = play.table.under_way and play.rules.due(play.game)
        if not step_is_due or suspension.attempt(play, play.rules.step):
            break
    if not play.events:
        raise Refusal("nothing_due", "Nothing is due.")


def _play_held(play: P, held: Held) -> None:
    # The command answered its prompt when it was first sent, so the same ask now has an id with a later ending.
    unnumbered = held.prompt.rpartition(":")[0]
    asks = open_asks(play.rules, play.table)
    play.seat = held.seat
    play.ask = next((ask for ask in asks if ask.id.rpartition(":")[0] == unnumbered), None)
    play_game(play, play.rules.decode_command(held.command), held.prompt)


def nested(play: P, document: cmd.Nested) -> cmd.Command:
    try:
        command: cmd.Command = convert(document, play.rules.command_type)
    except WrongField as refusal:
        refusal.message = f"The command inside this one is not valid. {refusal.message}"
        refusal.args = (refusal.message,)
        raise
    return command


def _answerable(play: P, prompt: str) -> Ask:
    ask = open_prompt(play, prompt)
    if ask.kind in ("start", "resume", "end"):
        raise Refusal("wrong_prompt", f"Send {ask.kind} itself.")
    return ask


def move_on(play: P, command: cmd.MoveOn) -> None:
    ask = _answerable(play, command.prompt)
    play.emit(ev.ActedFor(ask.seat, "moved_on"))
    answer(play, ask, prompt_of(play.rules, play.table, ask).default)


def act_for(play: P, command: cmd.ActFor) -> None:
    ask = _answerable(play, command.prompt)
    if ask.private and ask.seat != GM:
        raise Refusal("private_prompt", "That choice turns on the player's secrets. Move on, or take the seat over.")
    play.emit(ev.ActedFor(ask.seat, "gm"))
    answer(play, ask, nested(play, command.command))


def play_default(play: P, command: cmd.PlayDefault) -> None:
    ask = _answerable(play, command.prompt)
    house = play.table.house
    if ask.kind in house.seats[ask.seat].orders:
        play.emit(ev.ActedFor(ask.seat, "orders"))
    elif ask.is_overdue(play.context.now):
        play.emit(ev.ActedFor(ask.seat, "deadline"))
    else:
        raise Refusal("not_due", "That prompt has no standing order, and no deadline of its own has passed.")
    answer(play, ask, prompt_of(play.rules, play.table, ask).default)
