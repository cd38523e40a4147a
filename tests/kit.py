"""Plays an encounter through real commands, with no server, so that a test reads like play."""

import tomllib
from collections import defaultdict, deque
from pathlib import Path
from random import Random

import msgspec
import pytest

from tests.seeding import salt
from tiltyard.domain.conformance.sandbox import Sandbox
from tiltyard.domain.conformance.secrecy import no_seat_sees_more_than_its_export
from tiltyard.domain.engine.core.commands import Command
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.journal import Journal, rules_of
from tiltyard.domain.engine.projection import project
from tiltyard.domain.files.encounter import read_encounter
from tiltyard.events.codec import encode
from tiltyard.events.export import read_log

EXAMPLES = Path(__file__).parent.parent / "examples"
ALL_EXAMPLES = sorted(path.stem for path in EXAMPLES.glob("*.toml"))


def example(name):
    return tomllib.loads((EXAMPLES / f"{name}.toml").read_text())


def plain(value):
    """As it reads on the wire."""
    return msgspec.json.decode(encode(value))


class Game(Sandbox):
    """With `loaded=True` every seat throws real dice, and `load` says what they will show.

    A roll with nothing loaded is the server's. Rolls made by creating or starting the encounter always are.
    """

    def __init__(self, document, seed=1, loaded=False):
        rules, setup = read_encounter({**document, "typed_dice": True} if loaded else document)
        self.set_up(rules, setup, seed, loaded)

    def set_up(self, rules, setup, seed, loaded):
        """For a rule set that is not installed, a subclass calls this in place of `__init__`."""
        super().__init__(rules, salt)
        self.loaded = loaded
        self.faces = defaultdict(deque)
        self.create(setup, seed)
        for seat in self.table.house.seats if loaded else ():
            self.keep(seat, "roll")

    @classmethod
    def from_log(cls, text):
        game, records = cls.__new__(cls), read_log(text).records
        Sandbox.__init__(game, rules_of(records[0]), salt, records)
        game.loaded = False
        return game

    def load(self, **faces):
        """Queues faces by combatant, for their next dice in order: numbers from 1, or what the face shows."""
        for combatant, values in faces.items():
            self.faces[combatant].extend(values)

    def keep(self, seat, *kinds):
        """Takes these kinds of prompt back from the seat's standing orders."""
        orders = [kind for kind in self.table.house.seats[seat].orders if kind not in kinds]
        return self.send(seat, {"type": "set_orders", "orders": orders})

    def send(self, seat, command, prompt=None):
        """Returns the events of the command and of all that follows from it. The prompt is found if left out."""
        command, before = self.decoded(command), self.table.seq
        self._play(seat, command, self._prompt_for(command) if prompt is None else prompt)
        while self.loaded and (held := self.table.scene.held) and held.dice and not self.table.house.paused:
            self._throw(held)
        return self.events(after=before)

    def do(self, combatant, kind, **fields):
        """A declaration from the seat that plays the combatant."""
        return self.send(self.table.seat_of(combatant), {"type": kind, "combatant": combatant, **fields})

    def refusal(self, send, *args, **fields):
        """The refusal that `send(*args, **fields)` meets. It must append nothing."""
        before = self.table
        with pytest.raises(Refusal) as caught:
            send(*args, **fields)
        assert self.table is before
        return caught.value

    def wait(self, seconds):
        self.now += seconds * 1000
        before = self.table.seq
        self.journal.tick(self.now, salt)
        return self.events(after=before)

    def prompts(self, seat):
        return project.prompts(self.rules, self.table, seat)

    def view(self, seat="spectator"):
        return self.projection(seat).view()

    def entries(self, seat, after=0):
        return [self.projection(seat).entry(commit) for commit in self.journal.commits[after:]]

    def story(self, seat="spectator", after=0):
        return [line.text for entry in self.entries(seat, after) for line in entry.story]

    def play_out(self, seed=0, rounds=100):
        """Bots play to the end, or for so many rounds. A bot's command must never be refused."""
        rng = Random(seed)
        while self.table.under_way and self.rules.round(self.table.game) <= rounds:
            self.play_bot(rng)
        return self

    def check_log(self):
        """The stored bytes fold to the live state at every commit, and each seat's export to that seat's view."""
        assert Journal(self.rules, self.journal.records).tables == self.journal.tables
        no_seat_sees_more_than_its_export(self, Random(0))

    def _play(self, seat, command, prompt):
        super().send(seat, command, prompt)

    def _prompt_for(self, command: Command):
        combatant = getattr(command, "combatant", None)
        for ask in self.open_asks():
            if ask.kind in command.answers and (combatant is None or ask.combatant in ("", combatant)):
                return ask.id
        return "none" if command.answers else ""

    def _throw(self, held):
        queue, faces = self.faces[held.combatant], []
        if queue:
            assert len(queue) >= len(held.dice), f"{held.why}: {held.combatant} rolls {held.dice}, loaded {list(queue)}"
            for die in held.dice:
                face = queue.popleft()
                faces.append(face if isinstance(face, int) else self.rules.dice[die].index(face) + 1)
        ask = self.open_asks()[0]
        self._play(ask.seat, {"type": "roll", "faces": faces}, ask.id)
