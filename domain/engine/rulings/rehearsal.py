"""Plays a replay through in memory. Nothing is written, and no die is drawn from the seed."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.rolls import Unrolled
from tiltyard.domain.engine.core.ruleset import Ask, Rules
from tiltyard.domain.engine.core.state import Table, asked_of
from tiltyard.domain.engine.prompts.asking import prompt_of
from tiltyard.domain.engine.rulings.repeating import repeat
from tiltyard.domain.engine.rulings.replay import next_repeat
from tiltyard.domain.engine.table import answers
from tiltyard.events.base import Event

Suppose = Callable[[Unrolled], Sequence[int]]


class OutOfThrows(Exception):
    """A `Suppose` raises it to end the rehearsal at this roll."""

    def __init__(self, unrolled: Unrolled) -> None:
        self.unrolled = unrolled


def any_faces(unrolled: Unrolled) -> Sequence[int]:
    return [1] * len(unrolled.dice)


class Rehearsal:
    def __init__(self, rules: Rules, table: Table[Any], context: Context, suppose: Suppose) -> None:
        """`table` has a replay under way, and `context` holds its past."""
        self.rules, self.table, self._context, self._suppose = rules, table, context, suppose
        self.events: list[Event] = []
        """Those that everyone would see. After an exception, they go as far as it."""

    def coming(self) -> CommandEnvelope | None:
        """What the referee would send next, unless the replay waits."""
        assert self._context.past is not None
        return next(iter(next_repeat(self.rules, self.table, self._context.past)), None)

    def play(self, envelope: CommandEnvelope) -> None:
        """Takes what `coming` gave, other than the replay's end. Raises the `Refusal` that would stop the replay."""
        if envelope.again:
            self._decide(envelope.seat, lambda play: repeat(play, envelope))
        else:
            self._decide(envelope.seat, lambda play: answers.proceed(play, cmd.Proceed()))

    def take_default(self, ask: Ask) -> None:
        default = prompt_of(self.rules, self.table, ask).default
        self._decide(ask.seat, lambda play: answers.answer(play, ask, default))

    def _decide(self, seat: str, work: Callable[[Play[Any]], None]) -> None:
        play = Play(self.rules, self.table, seat, self._context)
        play.suppose = self._suppose
        try:
            work(play)
        finally:
            self.events += [] if play.hidden else play.events
        seq = self.table.seq + 1
        answered = {**play.table.answered, asked_of(play.prompt): seq}
        self.table = replace(play.table, seq=seq, answered=answered)
