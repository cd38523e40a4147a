"""A character as a file holds it. What a sheet leaves out is worked out when the character enters."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from tiltyard.domain.engine.api import MAX_COMBATANTS, Id, ItemNames, Key, Name, Text
from tiltyard.events.wheel.characters import Artha, Quality
from tiltyard.events.wheel.options import Count, Length, Positive, Severity, Shade

MAX_WOUNDS = 200
MAX_MODIFIERS = 20
MAX_DAMAGE = 99
MAX_WEAPONS = 20
"""The bare fist is one of them."""

Rating = Annotated[str, Meta(pattern=r"^[BGWbgw]?[0-9]{1,2}$(?!\n)")]
"""A shade and an exponent, as "B4". With no shade it is black."""
Damage = Annotated[int, Meta(ge=0, le=MAX_DAMAGE)]
Shift = Annotated[int, Meta(ge=-20, le=20)]
Skills = Annotated[dict[Key, Rating], Meta(max_length=150)]
Related = Annotated[dict[Key, Annotated[tuple[Key, ...], Meta(max_length=10)]], Meta(max_length=50)]
Tolerances = Annotated[tuple[Rating, ...], Meta(min_length=6, max_length=6)]
Wounds = Annotated[tuple[Severity, ...], Meta(max_length=MAX_WOUNDS)]
Place = Literal["all", "torso", "head", "arms", "legs", "right_arm", "left_arm", "right_leg", "left_leg"]


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A part of an encounter file."""


class Stats(Entry, frozen=True):
    will: Rating
    perception: Rating
    agility: Rating
    speed: Rating
    power: Rating
    forte: Rating


class WeaponEntry(Entry, frozen=True):
    """What is left out comes from the known weapon of that name."""

    name: Name
    skill: Key | None = None
    power: Count | None = None
    add: Positive | None = None
    va: Count | None = None
    speed: Positive | Literal["X"] | None = None
    length: Length | None = None
    hands: Literal[1, 2] | None = None
    shade: Shade = "B"
    readied: bool = False
    ims: tuple[Damage, Damage, Damage] | None = None


class ArmorEntry(Entry, frozen=True):
    """`dice` does not count the torso's extra one. Left out, it comes from the known armor of that name."""

    name: Name = "armor"
    dice: Count | None = None
    quality: Quality = "ordinary"
    shade: Shade = "B"
    lost: Annotated[int, Meta(ge=0, le=40)] = 0


class LastingModifier(Entry, frozen=True):
    """One of the GM's that holds until it is removed."""

    name: Name
    dice: Shift = 0
    ob: Shift = 0
    ability: Key | None = None
    """The only one that it touches. Left out: all but Steel."""


Weapons = Annotated[tuple[Name | WeaponEntry, ...], Meta(max_length=MAX_WEAPONS)]
Suit = Name | dict[Place, Name | Count | ArmorEntry]
"""One known armor all over, or pieces by place. The narrower place wins."""


class Sheet(Entry, frozen=True, kw_only=True):
    id: Id
    name: Name
    side: Name
    control: Literal["player", "gm"] = "player"
    count: Annotated[int, Meta(ge=1, le=MAX_COMBATANTS)] = 1
    """Copies, numbered from `id-1`."""
    stats: Stats
    steel: Rating = "B3"
    health: Rating | None = None
    reflexes: Rating | None = None
    hesitation: Count | None = None
    tolerances: Tolerances | None = None
    """Superficial, Light, Midi, Severe, Traumatic and Mortal."""
    stride: Count = 7
    skills: Skills = {}
    related: Related = {}
    """For a skill, the related ones that the GM allows to add dice."""
    weapons: Weapons = ()
    """The first is in hand."""
    armor: Suit | None = None
    shield: Name | Count = 0
    two_weapons: bool = False
    wounds: Wounds = ()
    artha: Artha = Artha()
    modifiers: Annotated[tuple[LastingModifier, ...], Meta(max_length=MAX_MODIFIERS)] = ()
    engages: Annotated[tuple[Id, ...], Meta(max_length=MAX_COMBATANTS)] = ()
    notes: Text = ""
    traits: ItemNames = ()
    gear: ItemNames = ()
    """These two are only words: no rule reads them."""
