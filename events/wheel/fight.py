"""The events that only a Fight! has."""

from typing import Literal

from tiltyard.events.base import Event, Reason, Value
from tiltyard.events.wheel.characters import Armor, Location, Stance
from tiltyard.events.wheel.events import WHEEL_EVENTS
from tiltyard.events.wheel.moves import Move
from tiltyard.events.wheel.rolls import Outcome

Level = Literal["incidental", "mark", "superb"]
Instead = Literal["", "hesitation", "flinch", "wounds", "lost", "broken", "no_target"]


class FightEvent(Event, frozen=True):
    pass


class Act(Value, frozen=True):
    """What became of a scripted action when its slot came."""

    move: Move
    instead: Instead = ""
    """Why it was not played. A flinch is an Avoid in aggressive stance."""
    strikes: int = 0
    """The run of Strikes that it leaves."""
    turned: bool = False
    """Whether its target is another than the one that was scripted."""


# The exchange


class EntryChanged(FightEvent, frozen=True):
    combatant: str
    enters: int
    """As a `Fighter` has it."""
    at_once: bool = False


class FlightDeclared(FightEvent, frozen=True):
    combatant: str
    fleeing: bool = True


class ForfeitsOffered(FightEvent, frozen=True):
    combatants: tuple[str, ...]


class ActionForfeited(FightEvent, frozen=True):
    combatant: str


class ScriptKept(FightEvent, frozen=True):
    combatant: str


class ScriptTurned(FightEvent, frozen=True):
    """The GM has parted the two, so whatever the fighter's locked script aims at this foe goes to another.

    It is emitted whatever the script holds, and so tells nothing of it.
    """

    combatant: str
    foe: str


class ActionChanged(FightEvent, frozen=True):
    """The GM puts another move in the place of the fighter's next one, which is revealed already."""

    combatant: str
    was: Move
    move: Move


class ActionsMet(FightEvent, frozen=True):
    slot: int
    acts: dict[str, Act]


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


class SlotResolved(FightEvent, frozen=True):
    """Every test of the slot is read. What follows from them is worked from the state as it is here."""


class ActionSettled(FightEvent, frozen=True):
    pass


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


class PairSetAside(FightEvent, frozen=True):
    """The GM is about to part these two. If they are paired again before play moves on, they stand as they did."""

    combatant: str
    foe: str
    advantage: str = ""
    due: Literal["", "engage", "vie"] = ""
    locks: tuple[int, int] = (0, 0)
    """The dice that each has lost to the other's Lock."""


class PairRestored(FightEvent, frozen=True):
    combatant: str
    foe: str
    advantage: str = ""
    due: Literal["", "engage", "vie"] = ""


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


# Effects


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
    """Its amount is the change."""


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


class Rallied(FightEvent, frozen=True):
    combatant: str
    by: str
    hesitation: int


FIGHT_EVENTS: tuple[type[Event], ...] = (*WHEEL_EVENTS, *FightEvent.__subclasses__())
