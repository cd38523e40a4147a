"""What a seat can declare in any conflict of Burning Wheel."""

# ruff: noqa: RUF012  (msgspec copies an empty default for each struct)

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType, field

from tiltyard.domain.engine.api import (
    MAX_COMBATANTS,
    Command,
    Declaration,
    FreeCommand,
    GmCommand,
    HandItem,
    Id,
    Key,
    Label,
    LinesChange,
    ListChange,
    Name,
    Ruling,
    Seq,
    Text,
    Upkeep,
    commands_in,
)
from tiltyard.domain.wheel.character.sheet import (
    MAX_WEAPONS,
    Entry,
    Rating,
    Related,
    Sheet,
    Shift,
    Skills,
    Suit,
    Tolerances,
    WeaponEntry,
    Weapons,
    Wounds,
)
from tiltyard.events.wheel.characters import Artha, Location
from tiltyard.events.wheel.moves import Move
from tiltyard.events.wheel.options import Count, Positive, Stat

Volleys = Annotated[tuple[Annotated[tuple[Move, ...], Meta(max_length=20)], ...], Meta(max_length=6)]
Ids = Annotated[tuple[Id, ...], Meta(max_length=MAX_COMBATANTS)]

CHOICES = {
    "help": "you do not help",
    "boost": "you spend no artha before a roll",
    "artha": "you spend no artha after a roll",
    "hesitate": "you stand when you hesitate",
}
"""The kinds of choice that every conflict offers, each with what leaving it to standing orders does."""


class Script(Declaration, frozen=True, tag="script"):
    answers = ("script",)

    volleys: Volleys


class Unlock(Declaration, frozen=True, tag="unlock"):
    pass


class StandingScript(Declaration, frozen=True, tag="standing_script"):
    """The default of every later script prompt for which it is legal. With no volleys, there is none again."""

    volleys: Volleys = ()


class Surrender(Declaration, frozen=True, tag="surrender"):
    pass


class WeaponsChange(ListChange, frozen=True):
    add: Weapons = ()
    change: Annotated[dict[Name, WeaponEntry], Meta(max_length=MAX_WEAPONS)] = {}
    """By the name that it has now."""


class EditSheet(Upkeep, frozen=True, tag="edit_sheet"):
    """Changes what is given and leaves the rest. None takes a skill off, and has a derived figure worked out again."""

    stats: dict[Stat, Rating] = {}
    skills: Annotated[dict[Key, Rating | None], Meta(max_length=150)] = {}
    related: Related = {}
    steel: Rating | UnsetType = UNSET
    health: Rating | UnsetType | None = UNSET
    reflexes: Rating | UnsetType | None = UNSET
    hesitation: Count | UnsetType | None = UNSET
    tolerances: Tolerances | UnsetType | None = UNSET
    stride: Count | UnsetType = UNSET
    weapons: WeaponsChange = WeaponsChange()
    weapon: Name | None = None
    """The one in hand."""
    armor: Suit | None = None
    """Laid over what is worn. A piece of no dice takes off what is there."""
    shield: Name | Count | UnsetType = UNSET
    two_weapons: bool | UnsetType = UNSET
    artha: dict[Literal["fate", "persona", "deeds"], Annotated[int, Meta(ge=-99, le=99)]] = {}
    """Added to what is held."""
    traits: LinesChange = LinesChange()
    gear: LinesChange = LinesChange()
    notes: Text | UnsetType = UNSET


# At any time


class RollDice(FreeCommand, frozen=True, tag="roll_dice"):
    """A roll that no prompt calls for, of a bare `pool` or of an `ability`."""

    pool: Rating | None = None
    ability: Key | None = None
    ob: Count | None = None
    target: Id | None = None
    """Whom it is rolled against, in place of an obstacle."""
    against: Key | None = None
    """The target's ability. Left out: the usual answer to this one."""
    combatant: Id | None = None
    """Left out: the seat's own character, if it has one."""
    dice: Shift = 0
    helpers: Ids = ()
    """Those who help with the same ability."""
    helping: Annotated[dict[Id, Key], Meta(max_length=20)] = field(default_factory=dict)
    """Those who help with another skill, each with that skill."""
    related: Annotated[tuple[Key, ...], Meta(max_length=10)] = ()
    unskilled: bool = False
    """The `ability` is a stat, rolled in place of a skill that the character lacks."""
    open_ended: bool = False
    persona: Count = 0
    deeds: bool = False
    private: bool = False


class SpendArtha(FreeCommand, frozen=True, tag="spend_artha"):
    """After a free roll. "none" lets it stand."""

    artha: Literal["fate", "deeds", "none"]
    roll: Seq | None = None
    """The number that the view gives it. Left out: the latest on which this seat can spend."""

    @property
    def spends(self) -> str:
        return "" if self.artha == "none" else self.artha.title()


# The GM


class AddCombatant(GmCommand, frozen=True, tag="add_combatant"):
    sheet: Sheet
    now: bool = False
    """While scripts are being written, enter this exchange and not the next."""
    held_back: bool = False
    """Stay out until the GM says."""


class RemoveCombatant(GmCommand, frozen=True, tag="remove_combatant"):
    combatant: Id


class AdjustCharacter(Ruling, frozen=True):
    """Sets what is given and leaves the rest. Stats, skills and pieces of armor are laid over those there.

    A conflict extends it with its own fields, and gives it a tag.
    """

    combatant: Id
    name: Name | None = None
    side: Name | None = None
    stats: dict[Stat, Rating] | None = None
    skills: Skills | None = None
    related: Related | None = None
    steel: Rating | None = None
    health: Rating | None = None
    reflexes: Rating | None = None
    hesitation: Count | None = None
    tolerances: Tolerances | None = None
    stride: Count | None = None
    weapons: Weapons | None = None
    armor: Suit | None = None
    shield: Name | Count | None = None
    two_weapons: bool | None = None
    wounds: Wounds | None = None
    artha: Artha | None = None
    weapon: Name | None = None
    """The one in hand."""


class AddModifier(Ruling, frozen=True, tag="add_modifier"):
    combatant: Id
    name: Name
    dice: Shift = 0
    ob: Shift = 0
    lasting: bool = False
    ability: Key | None = None


class RemoveModifier(Ruling, frozen=True, tag="remove_modifier"):
    combatant: Id
    name: Label


class Consequence(Entry, frozen=True):
    """Falls on `target`, or with none on the one who tests. `dice` and `ob` are for the next test."""

    target: Id | None = None
    damage: Rating | None = None
    down: bool = False
    steel: bool = False
    lose_action: bool = False
    dice: Shift = 0
    ob: Shift = 0


class Improvise(Ruling, frozen=True, tag="improvise"):
    combatant: Id
    ability: Key
    obstacle: Positive
    label: Label = ""
    dice: Shift = 0
    open_ended: bool = False
    helpers: Ids = ()
    related: Annotated[tuple[Key, ...], Meta(max_length=10)] = ()
    success: Consequence | None = None
    failure: Consequence | None = None


class Recover(Ruling, frozen=True, tag="recover"):
    """Between fights. With neither `wounds` nor `repair`, every wound heals and all armor is mended."""

    combatant: Id
    wounds: Wounds | None = None
    """Those that heal."""
    repair: Annotated[tuple[Location, ...], Meta(max_length=6)] | None = None
    artha: Artha = Artha()
    """Earned, and added to what is held."""


COMMANDS: tuple[type[Command], ...] = (*commands_in(globals()), HandItem)
