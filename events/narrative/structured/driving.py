"""Vehicles and the chase. `total` is the figure after the change."""

from typing import Literal

from tiltyard.events.base import Event, Reason
from tiltyard.events.narrative.sheets import Vehicle
from tiltyard.events.narrative.standing import Severity, VehicleOut


class VehicleAdded(Event, frozen=True):
    vehicle: Vehicle
    out: VehicleOut = ""
    party: bool = False
    """It is the party's, whoever is aboard later."""


class Mounted(Event, frozen=True):
    combatant: str
    name: str
    vehicle: str = ""
    """Empty for a mount that has no sheet."""
    drives: bool = False


class Dismounted(Event, frozen=True):
    combatant: str


class SpeedChanged(Event, frozen=True):
    vehicle: str
    name: str
    speed: int


class VehicleDriven(Event, frozen=True):
    """The round's one driver's action is used."""

    vehicle: str


class VehicleDamaged(Event, frozen=True):
    vehicle: str
    name: str
    amount: int
    track: Literal["hull", "strain"]
    total: int
    threshold: int
    reasons: tuple[Reason, ...]
    by: str = ""


class VehicleCrippled(Event, frozen=True):
    """A collision or a vehicle critical. The GM gives its effect."""

    vehicle: str
    name: str
    roll: int
    severity: Severity
    collision: bool
    reasons: tuple[Reason, ...]


class VehicleStateChanged(Event, frozen=True):
    vehicle: str
    name: str
    out: VehicleOut


class ChaseBegun(Event, frozen=True):
    fleeing: str
    gap: int
    """In bands: 0 is caught, 4 extreme, 5 away."""


class GapShifted(Event, frozen=True):
    gap: int
    was: int
    reasons: tuple[Reason, ...]


class ChaseEnded(Event, frozen=True):
    caught: bool


class ChaseResumed(Event, frozen=True):
    """The GM has taken its ending back."""

    gap: int
