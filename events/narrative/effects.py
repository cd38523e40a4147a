"""What a combatant holds, and the effects that start and end on them."""

from typing import Literal

from tiltyard.events.base import Event
from tiltyard.events.narrative.standing import Effect, Use


class FellProne(Event, frozen=True):
    combatant: str


class StoodUp(Event, frozen=True):
    combatant: str


class ItemDrawn(Event, frozen=True):
    combatant: str
    item: str


class ItemReleased(Event, frozen=True):
    combatant: str
    item: str
    dropped: bool


class UseMarked(Event, frozen=True):
    """The wear on a weapon or ability of a combatant or a vehicle."""

    owner: str
    item: str
    use: Use


class EffectStarted(Event, frozen=True):
    """It takes the place of any effect with the same key."""

    combatant: str
    key: str
    effect: Effect


class EffectEnded(Event, frozen=True):
    combatant: str
    key: str
    name: str
    rule: str
    why: Literal["used", "lapsed", "lost", "removed", "healed"]


class EffectsProlonged(Event, frozen=True):
    """The turn that is about to start does not count toward the end of these effects. It does for all others."""

    combatant: str
    keys: tuple[str, ...]


class BoostPassed(Event, frozen=True):
    """To whichever ally acts next."""

    combatant: str
    amount: int


class BoostsCollected(Event, frozen=True):
    combatant: str
    givers: tuple[str, ...]
