"""What the system's rules need to know of the conflict that they are used in."""

from collections.abc import Mapping
from typing import Protocol, TypeVar

from msgspec import Struct

from tiltyard.domain.engine.api import Play
from tiltyard.events.narrative.sheets import Kind, Modifier, Options, Vehicle
from tiltyard.events.narrative.standing import Combatant, Use, VehicleOut


class Ride(Struct, frozen=True):
    """A vehicle in play."""

    vehicle: Vehicle
    driver: str = ""
    out: VehicleOut = ""
    driven: int = 0
    """The last round in which a driver's action was used."""
    uses: dict[str, Use] = {}
    party: bool = False
    """It came into play as the party's."""


class Scene(Protocol):
    """A conflict's state has at least these."""

    @property
    def kind(self) -> Kind: ...
    @property
    def options(self) -> Options: ...
    @property
    def round(self) -> int: ...
    @property
    def environment(self) -> Mapping[str, Modifier]: ...
    @property
    def rides(self) -> Mapping[str, Ride]: ...
    @property
    def story_players(self) -> int: ...
    @property
    def story_gm(self) -> int: ...
    def who(self, combatant: str) -> Combatant: ...


S = TypeVar("S", bound=Scene)
Objection = tuple[str, str]
"""A refusal's code and words, for a rule that the GM may waive."""


def enforce(play: Play[S], *objections: Objection | None) -> None:
    """Refuses for the first objection that the GM has not waived."""
    for objection in objections:
        if objection:
            play.forbid(*objection)


def ride_of(scene: Scene, combatant: str) -> Ride | None:
    for ride in scene.rides.values():
        if combatant in ride.vehicle.aboard:
            return ride
    return None


def engaged_foes(scene: Scene, who: Combatant) -> list[Combatant]:
    near = [scene.who(other) for other in who.engaged]
    return [other for other in near if other.profile.side != who.profile.side and not other.out]
