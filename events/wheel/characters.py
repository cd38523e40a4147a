"""A character: the sheet as it was worked out (`Profile`), and what play has done to them since (`Fighter`).

These are in views too, so they store every field. A rating is a shade and an exponent, as "B4".
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from tiltyard.events.wheel.options import Length, Severity, Shade

Location = Literal["head", "torso", "right_arm", "left_arm", "right_leg", "left_leg"]
Quality = Literal["poor", "ordinary", "superior"]
Stance = Literal["neutral", "defensive", "aggressive"]
Reaction = Literal["stand", "fall", "run", "swoon"]
Out = Literal["", "incapacitated", "dying", "locked", "swooned", "surrendered", "fled"]
Lasts = Literal["test", "action", "lasting"]
Points = Annotated[int, Meta(ge=0, le=99)]

HELD_BACK = 1_000_000
"""In place of the exchange in which a fighter enters, while they wait for the GM's word. No fight gets that far."""


class Weapon(Struct, frozen=True, gc=False):
    name: str
    skill: str
    power: int
    add: int
    va: int
    speed: int | Literal["X"]
    length: Length
    hands: int
    shade: Shade
    readied: bool
    ims: tuple[int, int, int]
    """Incidental, Mark and Superb, in the weapon's shade."""
    stated_ims: bool


class Profile(Struct, frozen=True, omit_defaults=True, gc=False):
    """What only a ruling or upkeep changes. Its fields with defaults are left out when they are empty."""

    name: str
    side: str
    player: bool
    stats: dict[str, str]
    skills: dict[str, str]
    related: dict[str, tuple[str, ...]]
    steel: str
    health: str | None
    reflexes: str
    hesitation: int
    """The obstacle of a Steel test."""
    stride: int
    tolerances: tuple[str, ...]
    """Superficial to Mortal."""
    weapons: dict[str, Weapon]
    """By name. The bare fist is always among them."""
    shield: int
    two_weapons: bool
    stated: tuple[str, ...]
    """The derived values that the sheet overrides."""
    notes: str
    traits: tuple[str, ...] = ()
    gear: tuple[str, ...] = ()


class Armor(Struct, frozen=True, gc=False):
    name: str
    dice: int
    quality: Quality
    shade: Shade
    lost: int
    left: int
    """The dice that it rolls now."""


class Artha(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    fate: Points = 0
    persona: Points = 0
    deeds: Points = 0


class Toll(Struct, frozen=True, gc=False):
    """What a fighter's wounds cost in all, and the Reflexes that they leave."""

    dice: int
    ob: int
    reflexes: int


class Modifier(Struct, frozen=True, gc=False):
    name: str
    dice: int
    ob: int
    lasts: Lasts
    rule: str
    ability: str = ""
    """The only ability that it touches. With none, it touches all but Steel."""


class Fighter(Struct, frozen=True, gc=False):
    wounds: tuple[Severity, ...]
    toll: Toll
    armor: dict[Location, Armor]
    artha: Artha
    weapon: str
    """The one in hand."""
    enters: int
    """The first exchange that the fighter takes part in, or `HELD_BACK`."""
    dropped: tuple[str, ...] = ()
    stance: Stance = "neutral"
    down: bool = False
    locks: dict[str, int] = {}
    """The dice lost to each foe who holds a Lock."""
    modifiers: tuple[Modifier, ...] = ()
    hesitation: int = 0
    """How many coming actions turn into hesitation."""
    reaction: Reaction = "stand"
    lost_actions: int = 0
    """How many coming actions are lost, as to a Block."""
    fleeing: bool = False
    out: Out = ""
