"""The events that any conflict of Burning Wheel can have."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from tiltyard.events.base import Event, Reason, Reveal, Secret, Value
from tiltyard.events.table import Pick
from tiltyard.events.upkeep import UPKEEP_EVENTS
from tiltyard.events.wheel.characters import Artha, Fighter, Location, Modifier, Out, Profile, Reaction, Toll
from tiltyard.events.wheel.moves import Volley
from tiltyard.events.wheel.options import Options, Severity
from tiltyard.events.wheel.rolls import Outcome, Pool, Roll


class WheelEvent(Event, frozen=True):
    pass


# Who takes part


class OptionsSet(WheelEvent, frozen=True):
    options: Options


class FighterEntered(WheelEvent, frozen=True):
    combatant: str
    profile: Profile
    fighter: Fighter


class FighterRemoved(WheelEvent, frozen=True):
    combatant: str


class FighterOut(WheelEvent, frozen=True):
    combatant: str
    how: Out
    why: Reason


class FighterCameTo(WheelEvent, frozen=True):
    """A stat has risen past the wounds that had put the fighter out."""

    combatant: str
    enters: int


# Scripts


class ExchangeBegan(WheelEvent, frozen=True):
    exchange: int


class ScriptsCalled(WheelEvent, frozen=True):
    pass


class VolleyScripted(Secret, frozen=True):
    field: ClassVar[str] = "moves"

    combatant: str
    volley: int
    moves: Volley | None = None

    def topic(self) -> str:
        return f"volley:{self.combatant}:{self.volley}"


class ScriptLocked(WheelEvent, frozen=True):
    combatant: str
    actions: int
    """As many as the rules give. If the GM allowed the script more or fewer, that is part of its secret."""


class ScriptUnlocked(WheelEvent, frozen=True):
    combatant: str


class StandingScriptSet(Secret, frozen=True):
    field: ClassVar[str] = "volleys"

    combatant: str
    volleys: tuple[Volley, ...] | None = None

    def topic(self) -> str:
        return f"standing:{self.combatant}"


class VolleyBegan(WheelEvent, frozen=True):
    volley: int


class VolleyRevealed(Reveal, frozen=True):
    field: ClassVar[str] = "moves"

    combatant: str
    volley: Annotated[int, Meta(ge=1, le=3)]
    moves: Volley

    def topic(self) -> str:
        return f"volley:{self.combatant}:{self.volley}"


# Choices


class ChoiceOffered(WheelEvent, frozen=True):
    combatant: str
    kind: str
    about: str
    text: str
    picks: tuple[Pick, ...]
    default: str
    gm: bool = False
    pool: Pool | None = None


class ChoiceMade(WheelEvent, frozen=True):
    combatant: str
    kind: str
    about: str
    pick: Pick


class ChoicesWithdrawn(WheelEvent, frozen=True):
    """Things have changed under the open choices. Those that still arise are offered again."""


# Tests


class RollShown(WheelEvent, frozen=True):
    """A roll is shown before it is read, while someone decides whether to spend artha on it."""

    key: str
    roll: Roll


class ArthaSpent(WheelEvent, frozen=True):
    combatant: str
    kind: Literal["fate", "persona", "deeds"]
    points: int
    left: Artha


class ModifierAdded(WheelEvent, frozen=True):
    combatant: str
    modifier: Modifier


class ModifiersEnded(WheelEvent, frozen=True):
    combatant: str
    names: tuple[str, ...]
    left: tuple[Modifier, ...]
    removed: bool = False
    """Whether the GM took them away, as against their being used up."""


class ActionLost(WheelEvent, frozen=True):
    """The character loses their next action."""

    combatant: str
    why: Reason


# Harm


class KnockedDown(WheelEvent, frozen=True):
    combatant: str
    why: Reason


class DamageApplied(WheelEvent, frozen=True):
    combatant: str
    damage: str
    wound: Severity | None
    tolerances: tuple[str, ...]
    toll: Toll
    location: Location | None = None
    source: str = ""


class SteelForced(WheelEvent, frozen=True):
    combatant: str
    why: Reason


class SteelTested(WheelEvent, frozen=True):
    combatant: str
    outcome: Outcome
    hesitation: int
    """How many coming actions now turn into hesitation, with any from before."""


class HesitationBegan(WheelEvent, frozen=True):
    combatant: str
    reaction: Reaction


# Rulings


class Change(Value, frozen=True):
    what: str
    was: str
    now: str


class FighterAdjusted(WheelEvent, frozen=True):
    combatant: str
    changes: tuple[Change, ...]
    profile: Profile
    fighter: Fighter
    recovery: bool = False


class CharacterUpdated(WheelEvent, frozen=True):
    """As an edit of the sheet, or a handover, leaves them."""

    combatant: str
    profile: Profile
    fighter: Fighter


class Effect(Value, frozen=True):
    """What an improvised check does to `target`."""

    target: str
    damage: str = ""
    down: bool = False
    steel: bool = False
    lose_action: bool = False
    modifier: Modifier | None = None


class CheckCalled(WheelEvent, frozen=True):
    combatant: str
    ability: str
    obstacle: int
    label: str = ""
    dice: tuple[Reason, ...] = ()
    """Help, related skills and the GM's own."""
    open_ended: bool = False
    success: Effect | None = None
    failure: Effect | None = None


class CheckResolved(WheelEvent, frozen=True):
    combatant: str
    label: str
    outcome: Outcome


# Rolls that no prompt calls for


class FreeTestRolled(WheelEvent, frozen=True):
    combatant: str
    """The seat, if it rolls a bare pool for no character."""
    outcome: Outcome


class FreePoolRolled(WheelEvent, frozen=True):
    """With no obstacle and no opponent, it neither passes nor fails."""

    combatant: str
    roll: Roll


class FreeRollMended(WheelEvent, frozen=True):
    """Artha has added dice to one side of `combatant`'s free roll."""

    combatant: str
    roll: Roll
    now: Outcome | None = None


class LeftOpen(Value, frozen=True):
    """A free roll on which artha can still be spent."""

    number: int
    """Its place among the public free rolls of the encounter's characters."""
    exchange: int
    """It stands once this exchange is over."""
    roll: Roll
    against: Roll | None = None
    obstacle: int | None = None
    """Before penalties."""


class FreeRollLeft(WheelEvent, frozen=True):
    """It takes the place of the combatant's earlier one. With none, their roll stands."""

    combatant: str
    number: int
    left: LeftOpen | None = None


WHEEL_EVENTS: tuple[type[Event], ...] = (
    *WheelEvent.__subclasses__(),
    VolleyScripted,
    StandingScriptSet,
    VolleyRevealed,
    *UPKEEP_EVENTS,
)
