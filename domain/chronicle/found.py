"""The shapes in which a viewer is shown the chronicle. Their field names are public."""

from msgspec import Struct


class Hit(Struct, frozen=True):
    """A line of the story, word for word as the viewer's history has it."""

    encounter: str
    commit: int
    text: str
    time: int
    kinds: tuple[str, ...]
    undone: bool
    hidden: bool
    """It was behind the GM's screen."""


class Ruling(Struct, frozen=True):
    """A verdict, a correction or another ruling of the GM's."""

    encounter: str
    commit: int
    time: int
    lines: list[str]
    """What was ruled, and what came of it."""
    reason: str | None
    """None if it is erased."""
    challenge: list[str]
    """For a verdict, the lines of the challenge that it answers."""
    undone: bool
    hidden: bool
    """It was behind the GM's screen."""


class Person(Struct, frozen=True):
    id: str
    name: str
    player: bool
    encounter: str = ""
    """The latest that they were in, which tells namesakes apart."""


class Difference(Struct, frozen=True):
    kind: str
    what: str
    was: str
    now: str
    """Either is empty for none."""


class Arrival(Struct, frozen=True):
    """How a character came into an encounter, where that is not how the last one left them."""

    encounter: str
    commit: int
    time: int
    since: str
    """The encounter that they are compared with. With none, the differences are all that they came with."""
    differences: list[Difference]
