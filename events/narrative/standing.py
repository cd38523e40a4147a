"""How a combatant stands at one moment. An arrival or a reveal stores it whole."""

# ruff: noqa: RUF012  (msgspec copies an empty default for each struct)

from typing import Literal

from tiltyard.events.base import Value
from tiltyard.events.narrative.sheets import Characteristic, Facet, Modifier, Profile

Square = tuple[int, int]
Track = Literal["wounds", "strain"]
Out = Literal["", "wounds", "strain", "gave_in", "dead"]
VehicleOut = Literal["", "stalled", "disabled", "destroyed"]
Severity = Literal["easy", "average", "hard", "daunting", "fatal"]
Until = Literal["", "turn_start", "turn_end", "round_end", "move", "healed"]
UsedBy = Literal["own_check", "own_attack", "melee_attack", "ranged_attack", "hit"]
"""A check of the bearer's, one of theirs that deals damage, an attack on them, or a hit on them."""
Condition = Literal[
    "",
    "staggered",
    "immobilized",
    "disoriented",
    "burning",
    "bleeding",
    "dying",
    "last_slot",
    "no_free_maneuver",
    "no_boost",
    "no_strain",
    "no_defense",
    "strained_actions",
    "weakened",
    "ignores_environment",
    "cover",
    "guarded",
    "evading",
]


class Effect(Value, frozen=True):
    """Something that lies on a combatant for a time."""

    rule: str
    modifier: Modifier
    """Its name, and what it does to checks."""
    condition: Condition = ""
    until: Until = ""
    """Empty for as long as nothing uses or removes it."""
    ends: int = 0
    """The number of the bearer's own turn, or of the round, that `until` speaks of."""
    once: bool = False
    """The first check that it bears on uses it up."""
    amount: int = 0
    """Aims taken, a fire's damage, or the defense of cover where it is more than 1."""
    used_by: tuple[UsedBy, ...] = ("own_check",)
    """The checks that use it up, if it is for `once`."""
    injuries: tuple[str, ...] = ()
    """The keys of the critical injuries that brought it for a short time."""
    prolonged: bool = False
    """The bearer acts twice a round, and their latest turn did not count toward its end."""


class Injury(Value, frozen=True):
    roll: int
    name: str
    severity: Severity
    characteristic: Characteristic | None = None


class Use(Value, frozen=True):
    """The wear on a weapon or an ability."""

    times: int = 0
    prepared: int = 0
    ready: int = 0
    """The round in which a weapon may fire again, or the bearer's turn in which an ability may be used again."""
    empty: bool = False
    damaged: int = 0


class Turn(Value, frozen=True):
    round: int
    free_maneuvers: int
    actions: int = 1
    """All that the turn has brought so far, used or not."""
    actions_used: int = 0
    maneuvers: int = 0


class Combatant(Value, frozen=True):
    profile: Profile
    at: Square
    standing: int = 1
    wounds: int = 0
    strain: int = 0
    out: Out = ""
    prone: bool = False
    held: tuple[str, ...] = ()
    engaged: tuple[str, ...] = ()
    effects: dict[str, Effect] = {}
    injuries: dict[str, Injury] = {}
    """An injury's lasting effects have keys that start with its own and a colon."""
    uses: dict[str, Use] = {}
    riding: str = ""
    """A mount that has no sheet."""
    motivations: dict[Facet, str | None] = {}
    """None until it is uncovered."""
    compromising: bool = False
    recovered: bool = False
    second_slot: bool = False
    turn: Turn | None = None
    turns: int = 0
    """How many they have begun."""
    acted: int = 0
    """The last round in which they took their ordinary turn, or which they must sit out."""
    owed: tuple[str, ...] = ()
    """The dice that a correction adds to their next check."""


class Slot(Value, frozen=True):
    number: int
    side: str
    rolled_by: str
    first_round: int
    successes: int = 0
    advantages: int = 0
    player: bool = False
    second: bool = False
    """A nemesis's second slot, which is theirs alone."""


class Roll(Value, frozen=True):
    """A check whose symbols are still to be spent."""

    combatant: str
    advantage: int = 0
    triumph: int = 0
    threat: int = 0
    despair: int = 0
    successes: int = 0
    target: str = ""
    weapon: str = ""
    second_weapon: str = ""
    auto_fire: bool = False
    bonus: int = 0
    """Damage from modifiers, on each hit."""
    group: int = 1
    """How many stood in the target's group."""
    argued: bool = False
    soak: int = 0
    """What the target's modifiers that this check used up add to their soak, against each further hit."""
