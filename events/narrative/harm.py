"""Wounds, strain, critical injuries and what is uncovered of someone. `total` is the figure after the change."""

from typing import ClassVar

from tiltyard.events.base import Event, Reason, Reveal, Secret
from tiltyard.events.narrative.sheets import Facet
from tiltyard.events.narrative.standing import Injury, Out, Track


class StrainSpent(Event, frozen=True):
    combatant: str
    amount: int
    track: Track
    total: int
    reason: Reason


class DamageApplied(Event, frozen=True):
    combatant: str
    amount: int
    track: Track
    total: int
    threshold: int
    reasons: tuple[Reason, ...]
    """They add up to `amount`, which is never below 0."""
    by: str = ""
    """Who struck, where it is a weapon's hit."""


class Healed(Event, frozen=True):
    combatant: str
    amount: int
    track: Track
    total: int
    rule: str


class MinionsCounted(Event, frozen=True):
    combatant: str
    standing: int
    was: int
    wounds: int
    threshold: int


class Incapacitated(Event, frozen=True):
    combatant: str
    why: Out


class CameTo(Event, frozen=True):
    combatant: str


class RecoveryRenewed(Event, frozen=True):
    """Another encounter begins, so whoever had made their check to recover strain has one after it."""

    combatant: str


class CriticalSuffered(Event, frozen=True):
    combatant: str
    key: str
    injury: Injury
    effect: str
    reasons: tuple[Reason, ...]


class CriticalHealed(Event, frozen=True):
    combatant: str
    key: str
    name: str


class CharacteristicLost(Event, frozen=True):
    combatant: str
    characteristic: str
    total: int


class MotivationSealed(Secret, frozen=True):
    field: ClassVar[str] = "words"

    combatant: str
    facet: Facet
    words: str | None = None

    def topic(self) -> str:
        return f"motivation:{self.combatant}:{self.facet}"


class MotivationUncovered(Reveal, frozen=True):
    field: ClassVar[str] = "words"

    combatant: str
    facet: Facet
    words: str

    def topic(self) -> str:
        return f"motivation:{self.combatant}:{self.facet}"


class ResolveShifted(Event, frozen=True):
    combatant: str
    compromising: bool
    total: int
    threshold: int
