"""Initiative, rounds, and what a turn is spent on."""

from typing import Literal

from tiltyard.events.base import Event, Reason
from tiltyard.events.narrative.standing import Slot

Pay = Literal["free", "action", "strain"]


class SlotAdded(Event, frozen=True):
    slot: Slot
    place: int


class EntrySet(Event, frozen=True):
    """They have a turn in this round, or else wait for the next."""

    combatant: str
    now: bool
    slots: tuple[int, ...] = ()
    """The numbers of those that come into play with them."""


class RoundStarted(Event, frozen=True):
    round: int


class SlotSkipped(Event, frozen=True):
    slot: int
    side: str


class TurnStarted(Event, frozen=True):
    combatant: str
    round: int
    slot: int | None
    """None for a turn between slots."""
    free_maneuvers: int
    second: bool = False


class TurnEnded(Event, frozen=True):
    combatant: str


class ActionGained(Event, frozen=True):
    combatant: str
    total: int
    reason: Reason


class ActionTaken(Event, frozen=True):
    combatant: str


class ActionExchanged(Event, frozen=True):
    """An action is traded for a maneuver."""

    combatant: str


class ManeuverGained(Event, frozen=True):
    combatant: str


class ManeuverMade(Event, frozen=True):
    combatant: str
    maneuver: str
    pay: Pay | None
    """None outside one's own turn, where it does not count."""
    target: str = ""
    item: str = ""


class IncidentalMade(Event, frozen=True):
    combatant: str


class AbilityActivated(Event, frozen=True):
    combatant: str
    ability: str
    target: str
