"""Checks, what their symbols are spent on, and story points."""

from typing import Annotated, Literal

from msgspec import Meta

from tiltyard.events.base import Event, Reason
from tiltyard.events.narrative.sheets import Modifier
from tiltyard.events.narrative.standing import Roll

Purpose = Literal[
    "initiative", "attack", "skill", "argument", "stunt", "chase", "mount", "recovery", "improvised", "free"
]
Half = Literal["advantage", "threat"]
Chance = Literal["free_maneuver", "free_attack"]


class CheckRolled(Event, frozen=True):
    combatant: str
    purpose: Purpose
    skill: str
    """Empty for a bare pool."""
    pool: str
    """A colour letter for each die."""
    faces: tuple[str, ...]
    successes: int
    """Net: below 0 for failures. One or more passes."""
    advantages: int
    """Net: below 0 for threat."""
    reasons: tuple[Reason, ...]
    triumphs: int = 0
    despairs: int = 0
    target: str = ""
    vehicle: str = ""
    """The target's name, where it is a vehicle."""
    weapon: str = ""
    typed: bool = False
    second_weapon: str = ""
    auto_fire: bool = False
    modifiers: tuple[Modifier, ...] = ()
    """Those that were named for an attack."""
    against: str = ""
    """The skill with which the target opposes a skill check."""


class AttackWithdrawn(Event, frozen=True):
    """Version 1 of the rules: all that the latest attack did is undone, so that it can be made on another target."""

    combatant: str


class AttackSettled(Event, frozen=True):
    """Play has gone on, and the latest attack can no longer be withdrawn."""


class DieAdded(Event, frozen=True):
    """Version 1 of the rules: the GM rolls a die that an earlier check should have had, and nothing comes of it."""

    combatant: str
    die: str
    face: str
    commit: int | None = None


class DiceOwed(Event, frozen=True):
    """The dice that the GM has added to the combatant's next check, which is being played again."""

    combatant: str
    dice: tuple[str, ...]
    """All that are owed now. The check leaves none."""


class SpendingOpened(Event, frozen=True):
    roll: Roll


class SymbolsSpent(Event, frozen=True):
    combatant: str
    symbol: Literal["advantage", "triumph", "threat", "despair"]
    amount: int
    option: str
    label: str
    rule: str
    times: Annotated[int, Meta(ge=0, le=200)] = 1


class FreeSymbolsSpent(SymbolsSpent, frozen=True):
    """Of a roll that no prompt called for. A `FreeSymbolsLeft` says what remains."""


class FreeSymbolsLeft(Event, frozen=True):
    """What can still be spent of a free roll. It takes the place of the roller's earlier one."""

    roll: Roll
    number: int
    """Its place among the public free rolls of the encounter's characters."""
    round: int
    """What is unspent lapses when this round is over."""


class SpendingClosed(Event, frozen=True):
    """What is left of one half of the roll goes unspent."""

    combatant: str
    half: Half


class ChanceGiven(Event, frozen=True):
    """Someone may act at once, outside the budget of any turn."""

    combatant: str
    chance: Chance


class ChanceClosed(Event, frozen=True):
    combatant: str
    taken: bool


class StoryPointsSet(Event, frozen=True):
    players: int
    gm: int
    rule: str
    combatant: str = ""
    """Who spent one, or whose injury cost one."""
    brought_by: tuple[str, ...] = ()
    """Where they come from earlier in the session, the characters who have brought theirs already."""
