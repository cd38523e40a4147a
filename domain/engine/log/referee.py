"""What the server plays by itself: replays, steps that are due, standing orders, deadlines and bots."""

from collections.abc import Iterator
from random import Random
from typing import Any

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import AnyPrompt, Ask, Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.log.writing import AppliedCommit, write
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.domain.engine.rulings.replay import next_repeat, step_is_due
from tiltyard.events.base import GM, REFEREE

UNATTENDED_ROUNDS = 3
MAX_FOLLOW_UPS = 1000

_PAUSE = CommandEnvelope(REFEREE, cmd.Pause())


def bot_answer(rules: Rules, view: Any, prompt: AnyPrompt, rng: Random) -> cmd.Command:
    """A bot's command, from the game's view and the prompt alone."""
    return rules.tactics(view, prompt, rng) if prompt.kind in rules.kinds else prompt.default


def follow_up(rules: Rules, table: Table[Any], context: Context) -> list[AppliedCommit]:
    """Every commit that follows from this state with no person's help. `context` holds any `past_of_replay`."""
    return list(following(rules, table, context))


def following(rules: Rules, table: Table[Any], context: Context) -> Iterator[AppliedCommit]:
    done = 0
    while attempts := _next_automatic(rules, table, context):
        if done >= MAX_FOLLOW_UPS:
            attempts = []
        # A pause is always accepted, so what cannot be played waits for the GM and blocks nothing else.
        for envelope in [*attempts, _PAUSE]:
            try:
                applied = write(rules, table, envelope, context)
            except Refusal:
                continue
            yield applied
            table, done = applied.table, done + (not envelope.again)
            break


def next_deadline(table: Table[Any]) -> int | None:
    return min(table.house.deadlines.values(), default=None)


def _next_automatic(rules: Rules, table: Table[Any], context: Context) -> list[CommandEnvelope]:
    """The next automatic command, followed by what to send if it is refused."""
    house, now = table.house, context.now
    if house.paused:
        return []
    if house.replay and context.past and (repeats := next_repeat(rules, table, context.past)):
        return repeats
    if step_is_due(rules, table):
        return [CommandEnvelope(REFEREE, cmd.Proceed())]
    if _has_dice_to_reveal(table):
        return [CommandEnvelope(REFEREE, cmd.RevealDice())]
    for ask in open_asks(rules, table) if table.scene.started else ():
        seat = house.seats[ask.seat]
        ordered = ask.kind in seat.orders and not ask.hidden
        if not (ordered or seat.bot or ask.is_overdue(now)):
            continue
        if rules.round(table.game) - max(table.attended, 1) >= UNATTENDED_ROUNDS:
            return [_PAUSE]
        if seat.bot and not ordered:
            return _bot_attempts(rules, table, ask)
        return [CommandEnvelope(REFEREE, cmd.PlayDefault(ask.id))]
    return []


def _has_dice_to_reveal(table: Table[Any]) -> bool:
    """Once it is over, anyone can check the public dice without waiting for the GM."""
    public = table.dice.public
    return table.scene.ending is not None and table.scene.held is None and public.counter > public.sealed_at


def _bot_attempts(rules: Rules, table: Table[Any], ask: Ask) -> list[CommandEnvelope]:
    prompt = prompt_of(rules, table, ask)
    rng = Random(f"bot:{table.dice.hidden.seed}:{ask.id}")
    chosen = bot_answer(rules, rules.view(table.game, ask.seat == GM), prompt, rng)
    return [CommandEnvelope(ask.seat, command, ask.id, bot=True) for command in (chosen, prompt.default)]
