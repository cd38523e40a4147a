"""Bots' play, worked out beforehand. A seed fixes the dice, so the same commands are legal again on a real server."""

import secrets
import tomllib
from random import Random
from typing import Any

from msgspec import Struct

from bench.processes import HERE
from tiltyard.domain.engine.core.commands import Command, Resume, Rewind
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.journal import Journal, creation
from tiltyard.domain.engine.log.referee import bot_answer
from tiltyard.domain.engine.projection import project
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.domain.files.encounter import read_encounter
from tiltyard.events.base import GM
from tiltyard.events.codec import encode

Document = dict[str, Any]

RULES = ("fight", "structured")
MAX_ROUNDS = 100


class Step(Struct, frozen=True):
    seat: str
    frame: str
    seq: int
    """The log's length once the command, and all that the referee plays after it, are in."""


class Recording(Struct, frozen=True):
    """One table's work. It is created from `encounter` and `seed`, unless it has `tokens` already."""

    seats: list[str]
    """One for each client."""
    steps: list[Step]
    encounter: Document | None = None
    seed: int = 0
    tokens: dict[str, str] | None = None


def encounter_for(rules: str) -> Document:
    return tomllib.loads((HERE / f"{rules}.toml").read_text())


class Recorder:
    def __init__(self, document: Document, seed: int) -> None:
        self.rules, setup = read_encounter(document)
        self.journal = Journal(self.rules)
        self.steps: list[Step] = []
        self._rng = Random(seed)
        self.journal.play(creation(secrets.token_hex(8), setup, seed), 0, _salt)
        self._start = self.journal.table.seq

    @property
    def seats(self) -> list[str]:
        return list(self.journal.table.house.seats)

    def answer(self) -> bool:
        """A bot answers one prompt. False if the fight is over."""
        rules, table = self.rules, self.journal.table
        if not table.under_way or rules.round(table.game) > MAX_ROUNDS:
            return False
        ask = self._rng.choice(open_asks(rules, table))
        seen = project.view(rules, table, ask.seat).game
        self._send(ask.seat, bot_answer(rules, seen, prompt_of(rules, table, ask), self._rng), ask.id)
        return True

    def start_again(self) -> None:
        """The GM rewinds to the start with fresh dice: that is how one log comes to hold many fights."""
        self._send(GM, Rewind(self._start, reroll=True, text="Again."), "")
        if self.journal.table.house.paused:
            self._send(GM, Resume(), "")

    def play_to(self, commits: int) -> None:
        while self.journal.table.seq < commits:
            if not self.answer():
                self.start_again()

    def _send(self, seat: str, command: Command, prompt: str) -> None:
        id = secrets.token_hex(8)
        self.journal.play(CommandEnvelope(seat, command, prompt, id), 0, _salt)
        frame = encode({"type": "command", "id": id, "prompt": prompt, "command": command})
        self.steps.append(Step(seat, frame.decode(), self.journal.table.seq))


def whole_fight(document: Document, seed: int, spectators: int = 0) -> Recording:
    recorder = Recorder(document, seed)
    while recorder.answer():
        pass
    return Recording(recorder.seats + ["spectator"] * spectators, recorder.steps, document, seed)


def _salt() -> str:
    return secrets.token_hex(16)
