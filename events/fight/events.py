"""The events of a Fight!."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from tiltyard.events.base import Event, Reason, Reveal, Secret, Value
from tiltyard.events.fight.fighters import (
    Act,
    Armor,
    Artha,
    Fighter,
    Location,
    Modifier,
    Out,
    Profile,
    Reaction,
    Stance,
    Toll,
    Volley,
)
from tiltyard.events.fight.options import Options, Severity
from tiltyard.events.fight.rolls import Outcome, Pool, Roll

Level = Literal["incidental", "mark", "superb"]


class FightEvent(Event, frozen=True):
    pass


# Who fights


class OptionsSet(FightEvent, frozen=True):
    options: Options


class FighterEntered(FightEvent, frozen=True):
    combatant: str
    profile: Profile
    fighter: Fighter


class FighterRemoved(FightEvent, frozen=True):
    combatant: str


class FlightDeclared(FightEvent, frozen=True):
    combatant: str
    fleeing: bool = True


class FighterOut(FightEvent, frozen=True):
    combatant: str
    how: Out
    why: Reason


# The exchange


class ExchangeBegan(FightEvent, frozen=True):
    exchange: int


class ScriptsCalled(FightEvent, frozen=True):
    pass


class VolleyScripted(Secret, frozen=True):
    field: ClassVar[str] = "moves"

    combatant: str
    volley: int
    moves: Volley | None = None

    def owner(self) -> str:
        return self.combatant

    def topic(self) -> str:
        return f"volley:{self.combatant}:{self.volley}"


class ScriptLocked(FightEvent, frozen=True):
    combatant: str
    actions: int
    """As many as Reflexes give. If the GM allowed the script more or fewer, that is part of its secret."""


class ScriptUnlocked(FightEvent, frozen=True):
    combatant: str


class StandingScriptSet(Secret, frozen=True):
    field: ClassVar[str] = "volleys"

    combatant: str
    volleys: tuple[Volley, ...] | None = None

    def owner(self) -> str:
        return self.combatant

    def topic(self) -> str:
        return f"standing:{self.combatant}"


class ForfeitsOffered(FightEvent, frozen=True):
    combatants: tuple[str, ...]


class ActionForfeited(FightEvent, frozen=True):
    combatant: str


class ScriptKept(FightEvent, frozen=True):
    combatant: str


class VolleyBegan(FightEvent, frozen=True):
    volley: int


class VolleyRevealed(Reveal, frozen=True):
    field: ClassVar[str] = "moves"

    combatant: str
    volley: Annotated[int, Meta(ge=1, le=3)]
    moves: Volley

    def topic(self) -> str:
        return f"volley:{self.combatant}:{self.volley}"


class ActionsMet(FightEvent, frozen=True):
    slot: int
    acts: dict[str, Act]


class SlotResolved(FightEvent, frozen=True):
    """Every test of the slot is read. What follows from them is worked from the state as it is here."""


# Choices


class Pick(Value, frozen=True):
    id: str
    label: str
    odds: int | None = None
    """The chance in percent that the test goes this fighter's way."""


class ChoiceOffered(FightEvent, frozen=True):
    combatant: str
    kind: str
    about: str
    text: str
    picks: tuple[Pick, ...]
    default: str
    gm: bool = False
    pool: Pool | None = None


class ChoiceMade(FightEvent, frozen=True):
    combatant: str
    kind: str
    about: str
    pick: Pick


class ChoicesWithdrawn(FightEvent, frozen=True):
    """Things have changed under the open choices. Those that still arise are offered again."""


# Tests


class RollShown(FightEvent, frozen=True):
    """A roll lies on the table while someone thinks about artha."""

    key: str
    roll: Roll


class ArthaSpent(FightEvent, frozen=True):
    combatant: str
    kind: Literal["fate", "persona", "deeds"]
    points: int
    left: Artha


class ActionResolved(FightEvent, frozen=True):
    combatant: str
    action: str
    row: str
    """What it counted as: each half of a split pool has an event of its own."""
    target: str = ""
    column: str = ""
    """What the target's action counted as."""
    cell: str = ""
    rule: str = ""
    """Where the cell comes from."""
    outcome: Outcome | None = None
    """None where there was no effect, and no roll."""
    follows: bool = False
    """It has an effect that waits its turn, until an `ActionSettled`."""


class ActionSettled(FightEvent, frozen=True):
    pass


class ModifierAdded(FightEvent, frozen=True):
    combatant: str
    modifier: Modifier


class ModifiersEnded(FightEvent, frozen=True):
    combatant: str
    names: tuple[str, ...]
    left: tuple[Modifier, ...]
    removed: bool = False
    """By the GM, and not by use."""


class ActionLost(FightEvent, frozen=True):
    """The fighter's next action."""

    combatant: str
    why: Reason


# Position


class Engaged(FightEvent, frozen=True):
    combatant: str
    foe: str
    rule: str


class Parted(FightEvent, frozen=True):
    combatant: str
    foe: str
    rule: str
    out_of_reach: bool = False


class PositionTested(FightEvent, frozen=True):
    combatant: str
    foe: str
    kind: Literal["engage", "vie", "disengage"]
    outcome: Outcome | None = None


class AdvantageTaken(FightEvent, frozen=True):
    combatant: str
    foe: str
    why: Reason
    held: bool = True
    """False leaves it with neither."""


class StanceChanged(FightEvent, frozen=True):
    combatant: str
    stance: Stance
    why: Reason


class KnockedDown(FightEvent, frozen=True):
    combatant: str
    why: Reason


class GotUp(FightEvent, frozen=True):
    combatant: str


class WeaponDropped(FightEvent, frozen=True):
    combatant: str
    weapon: str
    now: str


class WeaponDrawn(FightEvent, frozen=True):
    combatant: str
    weapon: str


class LockChanged(FightEvent, frozen=True):
    combatant: str
    holder: str
    dice: int
    """All that the holder now takes away."""
    why: Reason
    """With the change as its amount."""


# Harm


class HitLanded(FightEvent, frozen=True):
    combatant: str
    target: str
    weapon: str
    level: Level
    location: Location
    damage: str
    extra: int
    reasons: tuple[Reason, ...]


class ArmorTested(FightEvent, frozen=True):
    combatant: str
    location: Location
    outcome: Outcome
    armor: Armor
    """As the roll leaves it."""
    worn: int = 0
    reroll: int = 0


class DamageApplied(FightEvent, frozen=True):
    combatant: str
    damage: str
    wound: Severity | None
    tolerances: tuple[str, ...]
    toll: Toll
    location: Location | None = None
    source: str = ""


class SteelForced(FightEvent, frozen=True):
    combatant: str
    why: Reason


class SteelTested(FightEvent, frozen=True):
    combatant: str
    outcome: Outcome
    hesitation: int
    """All the actions that the fighter now owes."""


class HesitationBegan(FightEvent, frozen=True):
    combatant: str
    reaction: Reaction


class Rallied(FightEvent, frozen=True):
    combatant: str
    by: str
    hesitation: int


# Rulings


class Change(Value, frozen=True):
    what: str
    was: str
    now: str


class FighterAdjusted(FightEvent, frozen=True):
    combatant: str
    changes: tuple[Change, ...]
    profile: Profile
    fighter: Fighter
    recovery: bool = False


class Effect(Value, frozen=True):
    """What an improvised check does to `target`."""

    target: str
    damage: str = ""
    down: bool = False
    steel: bool = False
    lose_action: bool = False
    modifier: Modifier | None = None


class CheckCalled(FightEvent, frozen=True):
    combatant: str
    ability: str
    obstacle: int
    label: str = ""
    dice: tuple[Reason, ...] = ()
    """Help, related skills and the GM's own."""
    open_ended: bool = False
    success: Effect | None = None
    failure: Effect | None = None


class CheckResolved(FightEvent, frozen=True):
    combatant: str
    label: str
    outcome: Outcome


FIGHT_EVENTS: tuple[type[Event], ...] = (
    *FightEvent.__subclasses__(),
    VolleyScripted,
    StandingScriptSet,
    VolleyRevealed,
)
