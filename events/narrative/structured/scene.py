"""The scene, who is in it, and where they stand."""

from tiltyard.events.base import Event
from tiltyard.events.narrative.sheets import Band, Kind, Modifier, Options
from tiltyard.events.narrative.standing import Combatant, Square


class SceneSet(Event, frozen=True):
    kind: Kind
    options: Options
    grid: bool
    range: Band
    fleeing: str = ""


class KindChanged(Event, frozen=True):
    """The round ends here, and a new one begins in the new kind."""

    kind: Kind
    range: Band
    fleeing: str = ""


class SceneModifierAdded(Event, frozen=True):
    modifier: Modifier


class SceneModifierRemoved(Event, frozen=True):
    name: str


class CombatantJoined(Event, frozen=True):
    combatant: str
    state: Combatant
    hidden: bool = False


class CombatantRevealed(Event, frozen=True):
    combatant: str
    state: Combatant


class CombatantLeft(Event, frozen=True):
    combatant: str


class FieldHeld(Event, frozen=True):
    """No more than one side is left."""

    side: str | None


class ValueAdjusted(Event, frozen=True):
    """The GM sets a figure of a combatant, a vehicle, or with no `subject` the scene."""

    subject: str
    name: str
    value: str
    was: int
    total: int


class Moved(Event, frozen=True):
    combatant: str
    to: Square


class Placed(Event, frozen=True):
    """By the GM: on a square, or with a `target` at a range."""

    combatant: str
    to: Square
    target: str = ""
    band: Band | None = None


class NameChanged(Event, frozen=True):
    """On the sheet. The table's `Renamed` tells of it."""

    combatant: str
    name: str


class SideChanged(Event, frozen=True):
    combatant: str
    side: str
    was: str
    slots: tuple[int, ...] = ()
    """The numbers of those that go with them."""
    flees: bool = False
    """They were all of the side that flees, which now has this name."""


class Engaged(Event, frozen=True):
    combatant: str
    target: str


class Disengaged(Event, frozen=True):
    combatant: str
