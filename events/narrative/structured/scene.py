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


class Engaged(Event, frozen=True):
    combatant: str
    target: str


class Disengaged(Event, frozen=True):
    combatant: str
