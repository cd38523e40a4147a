"""An encounter that is played in memory, through real commands and with no server."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any

import msgspec

from tiltyard.domain.engine.core.commands import Command
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import AnyPrompt, Ask, Rules, Setup
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.journal import Journal, creation
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.events.base import GM, Event
from tiltyard.events.codec import encode
from tiltyard.events.commit import Record, flatten


class Nonconformity(Exception):
    """A promise that a rule set breaks, in words for its author."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Nonconformity(otherwise)


class Sandbox:
    def __init__(self, rules: Rules, salt: Callable[[], str], records: Iterable[Record] = ()) -> None:
        self.rules, self.salt = rules, salt
        self.journal = Journal(rules, records)
        self.now = self.table.time or 1_800_000_000_000

    def create(self, setup: Setup, seed: int | None) -> None:
        self.journal.play(creation("test", setup, seed), self.now, self.salt)

    @property
    def table(self) -> Table[Any]:
        return self.journal.table

    def projection(self, seat: str) -> Projection:
        return Projection(self.rules, self.table, seat)

    def open_asks(self) -> list[Ask]:
        return open_asks(self.rules, self.table)

    def prompt_for(self, ask: Ask) -> AnyPrompt:
        return prompt_of(self.rules, self.table, ask)

    def events(self, kind: type = object, after: int = 0) -> list[Event]:
        commits = self.journal.commits[after:]
        return [event for commit in commits for event in flatten(commit.events) if isinstance(event, kind)]

    def decoded(self, command: object) -> Command:
        try:
            return self.rules.decode_command(encode(command))
        except msgspec.ValidationError as error:
            raise Refusal("bad_command", str(error)) from None

    def send(self, seat: str, command: object, prompt: str = "") -> list[Event]:
        """Takes a command or its wire form. Returns its events, and those of all that follows from it."""
        before = self.table.seq
        self.now += 1
        self.journal.play(CommandEnvelope(seat, self.decoded(command), prompt, f"c{before}"), self.now, self.salt)
        return self.events(after=before)

    def gm(self, kind: str, **fields: object) -> list[Event]:
        return self.send(GM, {"type": kind, "text": "Because.", **fields})

    def play_default(self) -> list[Event]:
        ask = self.open_asks()[0]
        return self.send(ask.seat, self.prompt_for(ask).default, ask.id)

    def play_bot(self, rng: Random) -> list[Event]:
        ask = rng.choice(self.open_asks())
        return self.send(ask.seat, self.projection(ask.seat).draft(self.prompt_for(ask), rng), ask.id)
