"""Checks every die against the seed that was sealed before it was rolled."""

from functools import cache

from tiltyard.domain.audit.findings import Finding, Skipped, failed
from tiltyard.domain.engine.core.dice import face_of
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.prompts.asking import ROLL
from tiltyard.events import table as ev
from tiltyard.events.base import Event
from tiltyard.events.commit import Commit, flatten

Shown = tuple[str, int, bool]
"""A face less its number: the kind of die, the value, and whether it was typed in."""


@cache
def _shared(shown: Shown) -> Shown:
    """A long log has a million faces, and only a few different ones."""
    return shown


class DiceCheck:
    def __init__(self, rules: Rules) -> None:
        self.skipped = Skipped()
        self._dice = rules.dice
        self._seeds: dict[str, str | None] = {}
        self._rolled: dict[str, list[Shown]] = {"public": [], "hidden": []}
        self._entropy = ""

    def failure(self, commit: Commit[Event]) -> Finding | None:
        """Takes each commit in turn."""
        seq = commit.seq
        for event in flatten(commit.events):
            match event:
                case ev.SeedCommitted(stream, seed):
                    self._seeds[stream] = seed
                case ev.EntropyAdded(_, value):
                    self._entropy += f"{value},"
                case ev.Hidden():
                    self.skipped.add("what the GM hid may hold rolls, until the encounter is opened", seq)
                case ev.DiceReused(_, faces, stream):
                    if not all(self._was_rolled(stream, face) for face in faces):
                        return failed(seq, f"Commit {seq} uses a kept face that was never rolled.")
                case ev.DiceRolled(_, faces, stream):
                    if self._seeds.get(stream) is None and not all(face.typed for face in faces):
                        self.skipped.add("the seed is not revealed yet", seq)
                    for face in faces:
                        if fault := self._fault(stream, face, commit.prompt):
                            return failed(seq, f"In commit {seq}, {stream} die {face.counter} {fault}.")
                        self._rolled[stream].append(_shared((face.die, face.value, face.typed)))
        return None

    def _was_rolled(self, stream: str, face: ev.Face) -> bool:
        rolled = self._rolled[stream]
        return 0 <= face.counter < len(rolled) and rolled[face.counter] == (face.die, face.value, face.typed)

    def _fault(self, stream: str, face: ev.Face, prompt: str) -> str | None:
        sides, counter, seed = len(self._dice.get(face.die, ())), len(self._rolled[stream]), self._seeds.get(stream)
        if face.counter != counter:
            return f"stands where die {counter} is due"
        if not 1 <= face.value <= sides:
            return f"shows {face.value}, which no {face.die} die can"
        if face.typed:
            return None if prompt.startswith(f"{ROLL}:") else "is marked as typed in, and nobody was asked to throw it"
        if seed is not None and (due := face_of(seed, self._entropy, counter, sides)) != face.value:
            return f"shows {face.value}, and the seed gives {due}"
        return None
