"""What can be declared in a structured encounter."""

# ruff: noqa: RUF012  (msgspec copies an empty default for each struct)

from typing import Annotated, Literal, get_args

from msgspec import Meta

from tiltyard.domain.engine.api import (
    MAX_COMBATANTS,
    Amendment,
    Choose,
    Command,
    Declaration,
    GmCommand,
    HandItem,
    Id,
    Key,
    Label,
    Name,
    Ruling,
    commands_in,
)
from tiltyard.domain.narrative.character.sheet import MAX_HARM, Coordinate, Sheet
from tiltyard.domain.narrative.free.commands import FREE_COMMANDS
from tiltyard.domain.narrative.sheets.editing import EditSheet
from tiltyard.domain.narrative.structured.setup import Vehicles
from tiltyard.domain.narrative.talents.triggers import REACT
from tiltyard.events.narrative.sheets import Band, Characteristic, Facet, Kind, Modifier, Small, Threshold, Weapon
from tiltyard.events.narrative.structured.turns import Pay

TURNS = ("turn", "hidden_turn")

ManeuverName = Literal[
    "aim",
    "assist",
    "guarded_stance",
    "interact",
    "take_cover",
    "draw",
    "stow",
    "reload",
    "mount",
    "dismount",
    "move",
    "engage",
    "disengage",
    "drop_prone",
    "stand",
    "prepare",
    "change_speed",
    "evade",
    "other",
]
MANEUVERS: tuple[ManeuverName, ...] = get_args(ManeuverName)
Die = Literal["boost", "setback", "ability", "difficulty", "proficiency", "challenge"]
Entry = Literal["now", "next_round"]
Return = Literal["at_threshold", "healed"]
Figure = Annotated[int, Meta(ge=-MAX_HARM, le=MAX_HARM)]
Figures = Annotated[dict[Key, Figure], Meta(max_length=200)]
Modifiers = Annotated[tuple[Modifier, ...], Meta(max_length=8)]
"""Named modifiers on this one check: a talent, an unknown quality, the weather."""


class Claim(Declaration, frozen=True, tag="claim"):
    answers = ("claim",)


class BuyAction(Declaration, frozen=True, tag="buy_action"):
    answers = TURNS


class EndTurn(Declaration, frozen=True, tag="end_turn"):
    answers = TURNS


class Maneuver(Declaration, frozen=True, tag="maneuver"):
    answers = (*TURNS, "free_maneuver")

    maneuver: ManeuverName
    pay: Pay = "free"
    target: Id | None = None
    """Whom to assist, engage, or move toward or away from; the vehicle to mount."""
    item: Label = ""
    """What to draw, stow, reload, prepare, ride or interact with; for an aim, the item or body part called."""
    away: bool = False
    band: Band | None = None
    """A move stops at this range from the target."""
    to: tuple[Coordinate, Coordinate] | None = None
    speed: Small | None = None
    untrained: bool = False


class Attack(Declaration, frozen=True, tag="attack"):
    answers = (*TURNS, "free_attack")

    target: Id
    """A combatant or a vehicle."""
    weapon: Label = ""
    """Left out: the first in hand, or else bare hands."""
    second_weapon: Label = ""
    auto_fire: bool = False
    modifiers: Modifiers = ()


class Check(Declaration, frozen=True, tag="check"):
    answers = TURNS

    skill: Key
    difficulty: Small = 2
    characteristic: Characteristic | None = None
    target: Id | None = None
    """Who opposes it, in place of a difficulty."""
    against: Key | None = None
    """The skill that they oppose it with."""
    modifiers: Modifiers = ()


class Argue(Declaration, frozen=True, tag="argue"):
    answers = TURNS

    target: Id
    skill: Key
    motivation: Facet | None = None
    modifiers: Modifiers = ()


class Stunt(Declaration, frozen=True, tag="stunt"):
    answers = TURNS

    modifiers: Modifiers = ()


class Activate(Declaration, frozen=True, tag="activate"):
    answers = TURNS

    ability: Name
    target: Id | None = None
    pay: Pay = "free"
    """For an ability that costs a maneuver."""


class Spend(Declaration, frozen=True, tag="spend"):
    """One line of the menu, for the roll of `combatant`. "words" buys what `text` says, and "done" stops."""

    answers = ("spend",)

    option: Key
    target: Label = ""
    times: Annotated[int, Meta(ge=1, le=200)] = 1
    """How often to buy the line. With "words", how many symbols it costs."""
    special: bool = False
    """Pay with a Triumph or Despair, though the other symbols would do."""


class SpendThreat(Spend, frozen=True, tag="spend_threat"):
    answers = ("threat",)


class Decline(Declaration, frozen=True, tag="decline"):
    answers = ("free_maneuver", "free_attack")


class React(Choose, frozen=True, tag="react"):
    """Takes or declines a trigger that is offered in the middle of an attack."""

    answers = (REACT,)


class Incidental(Declaration, frozen=True, tag="incidental"):
    drop: Label = ""


class SpendStoryPoint(Declaration, frozen=True, tag="story_point"):
    """Upgrades one's own next check, or the difficulty of the target's."""

    target: Id | None = None


class Recover(Declaration, frozen=True, tag="recover"):
    after_end = True
    before_start = True

    skill: Literal["cool", "discipline"] | None = None
    """Left out: the better."""


# The GM


class AddCombatant(GmCommand, frozen=True, tag="add_combatant"):
    sheet: Sheet
    target: Id | None = None
    band: Band | None = None
    """Their range from `target`. Left out, the sheet says where they stand."""
    enters: Entry = "next_round"


class RemoveCombatant(GmCommand, frozen=True, tag="remove_combatant"):
    combatant: Id


class RevealCombatant(GmCommand, frozen=True, tag="reveal"):
    combatant: Id


class GiveSecondSlot(GmCommand, frozen=True, tag="second_slot"):
    combatant: Id


class AddVehicles(GmCommand, frozen=True, tag="add_vehicles"):
    vehicles: Vehicles


class ChangeKind(GmCommand, frozen=True, tag="change_kind"):
    kind: Kind
    range: Band | None = None
    """Sets the sides this far apart. Left out, everyone stays where they are."""
    fleeing: Name | None = None
    vehicles: Vehicles = ()
    sides: Annotated[dict[Id, Name], Meta(max_length=MAX_COMBATANTS)] = {}
    """By combatant, each new side."""
    back: Annotated[dict[Id, Return], Meta(max_length=MAX_COMBATANTS)] = {}
    """Those who are out and come back into it, with as much harm as they can bear or with none."""
    leaving: Annotated[tuple[Id, ...], Meta(max_length=MAX_COMBATANTS)] = ()
    """Those who are not in the next scene. They are removed."""
    clears: Annotated[tuple[Name, ...], Meta(max_length=100)] = ()
    """The modifiers of the environment that do not go along."""


class SetEnvironment(GmCommand, frozen=True, tag="set_environment"):
    """Adds a modifier to the scene, in place of any with its name."""

    modifier: Modifier


class ClearEnvironment(GmCommand, frozen=True, tag="clear_environment"):
    name: Name


class RecoverAll(GmCommand, frozen=True, tag="recover_all"):
    """The recovery check of everyone who has strain, before the start or after the end."""


class Adjust(Ruling, frozen=True, tag="adjust"):
    """Sets what is given and leaves the rest."""

    value: Key = ""
    to: Figure | None = None
    combatant: Id | None = None
    """A combatant or a vehicle. Left out: the scene."""
    figures: Figures = {}
    """Several values at once."""
    by: Figures = {}
    """Each is added to the value as it stands when the ruling arrives."""
    name: Name | None = None
    side: Name | None = None
    weapons: Annotated[tuple[Weapon, ...], Meta(max_length=30)] | None = None
    """All of them. One that keeps its name, or changes nothing else, keeps its wear."""


class Place(Ruling, frozen=True, tag="place"):
    """Puts someone at a range from `target`, or on a square."""

    combatant: Id
    target: Id | None = None
    band: Band | None = None
    at: tuple[Coordinate, Coordinate] | None = None


class SetEntry(Ruling, frozen=True, tag="set_entry"):
    """Whether someone who has had no turn in this round gets one."""

    combatant: Id
    enters: Entry


class AddModifier(Ruling, frozen=True, tag="add_modifier"):
    combatant: Id
    modifier: Modifier
    once: bool = True
    turns: Small = 0
    """It lapses after so many of the bearer's turns, or with 0 when it is used or removed."""
    condition: Literal["", "staggered", "immobilized", "disoriented", "cover"] = ""


class RemoveModifier(Ruling, frozen=True, tag="remove_modifier"):
    combatant: Id
    name: Label
    """The key or the name of any effect."""


class Improvise(Ruling, frozen=True, tag="improvise"):
    combatant: Id
    skill: Key
    difficulty: Small = 2
    characteristic: Characteristic | None = None
    target: Id | None = None
    against: Key | None = None
    modifiers: Modifiers = ()


class Retarget(Amendment, frozen=True, tag="retarget"):
    """Moves an attack to another target. Its dice keep their faces, and its symbols are spent anew."""

    target: Id


class RollDie(Amendment, frozen=True, tag="roll_die"):
    """Plays a check again with a die that it lacked."""

    combatant: Id
    die: Die


class InflictDamage(Ruling, frozen=True, tag="inflict_damage"):
    """On a combatant or a vehicle, as from a fall or a fire."""

    combatant: Id
    amount: Threshold
    strain: bool = False
    soaked: bool = True
    """Soak or armor is taken off."""


class InflictCritical(Ruling, frozen=True, tag="inflict_critical"):
    """On a vehicle, this is a collision."""

    combatant: Id
    roll: Threshold | None = None
    """The total on the table. Left out, it is rolled."""
    old: bool = False
    """It was dealt before this encounter, so only what lasts of it applies."""


class HealCritical(Ruling, frozen=True, tag="heal_critical"):
    combatant: Id
    injury: Label
    """Its key or its name."""


COMMANDS: tuple[type[Command], ...] = (*commands_in(globals()), EditSheet, HandItem, *FREE_COMMANDS)
