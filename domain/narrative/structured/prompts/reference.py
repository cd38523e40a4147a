"""What a client's forms need to know that never changes. Every view holds it."""

from typing import Any, Literal, get_args

from msgspec import Struct

from tiltyard.domain.engine.api import Fields, describe_fields
from tiltyard.domain.narrative.character.sheet import TIER_FIELDS
from tiltyard.domain.narrative.character.skills import OPPOSED_BY, SKILLS, USUALLY_OPPOSED_BY
from tiltyard.domain.narrative.dice.faces import FACES, LETTERS
from tiltyard.domain.narrative.dice.pools import DIFFICULTIES
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules.gm.adjusting import (
    COMBATANT_VALUES,
    SCENE_VALUES,
    SKILL_RANKS,
    VEHICLE_VALUES,
)
from tiltyard.domain.narrative.structured.rules.ranges import BANDS
from tiltyard.domain.narrative.structured.setup import Switches
from tiltyard.events.narrative.sheets import Band, Characteristic, Kind, Modifier, Variant, Vehicle, Weapon


class ManeuverForm(Struct, frozen=True):
    label: str
    does: str
    fields: tuple[str, ...]
    """The fields of `maneuver` that it reads."""


class Reference(Struct, frozen=True):
    skills: dict[str, Characteristic]
    opposed_by: dict[str, str]
    """For each skill that one can argue with."""
    usually_opposed_by: dict[str, str]
    """For any opposed check. A skill that is not here is opposed by itself."""
    dice: dict[str, str]
    """Each die's name, by its colour letter."""
    faces: dict[str, tuple[str, ...]]
    """What is printed on each face, by the die's name."""
    maneuvers: dict[str, ManeuverForm]
    adjustable: dict[str, tuple[str, ...]]
    """The values that `adjust` sets on a "combatant" (and any skill), a "vehicle" and the "scene"."""
    bounds: dict[str, dict[str, tuple[int, int]]]
    """The least and the most of each of those, with those of any "skill"."""
    difficulties: tuple[str, ...]
    """The name of each number of difficulty dice, from 0."""
    against_a_foe: dict[str, Literal["attack", "argue"]]
    """For each kind of scene in which a foe can be acted against, the command that does so."""
    bands: tuple[Band, ...]
    """From the nearest."""
    kinds_with_range: tuple[Kind, ...]
    """The kinds of scene in which the range between the sides matters."""
    tiers: dict[str, tuple[str, ...]]
    """Of a sheet's fields that only some tiers have, those of each tier."""
    presets: dict[str, dict[str, Any]]
    """The options that each preset sets."""
    fields: Fields


REFERENCE = Reference(
    skills=SKILLS,
    opposed_by=OPPOSED_BY,
    usually_opposed_by=USUALLY_OPPOSED_BY,
    dice=LETTERS,
    faces=dict(FACES),
    maneuvers={
        "aim": ManeuverForm(
            "Aim", "A boost on the next attack. Name an item or body part for a called shot.", ("item",)
        ),
        "assist": ManeuverForm("Assist", "A boost on an ally's next check.", ("target",)),
        "guarded_stance": ManeuverForm("Guarded stance", "Melee defense 1, and a setback on your own attacks.", ()),
        "interact": ManeuverForm("Interact", "Open a door, or move something large.", ("item",)),
        "take_cover": ManeuverForm("Take cover", "Ranged defense 1 until you move.", ()),
        "draw": ManeuverForm("Draw", "Take a weapon or gear in hand.", ("item",)),
        "stow": ManeuverForm("Stow", "Put away something that you hold.", ("item",)),
        "reload": ManeuverForm("Reload", "Refill a weapon.", ("item",)),
        "mount": ManeuverForm("Mount", "Get into a vehicle, or onto an animal.", ("target", "item", "untrained")),
        "dismount": ManeuverForm("Dismount", "Get out, or off.", ()),
        "move": ManeuverForm("Move", "Toward or away from someone, or to a square.", ("target", "away", "band", "to")),
        "engage": ManeuverForm("Engage", "Close with someone at short range.", ("target",)),
        "disengage": ManeuverForm("Disengage", "Step out of an engagement.", ()),
        "drop_prone": ManeuverForm("Drop prone", "Harder to shoot, and easier to hit in melee.", ()),
        "stand": ManeuverForm("Stand", "Get up from prone.", ()),
        "prepare": ManeuverForm("Prepare", "Ready a weapon or an ability that needs it.", ("item",)),
        "change_speed": ManeuverForm("Change speed", "Each step past the first is 1 system strain.", ("speed",)),
        "evade": ManeuverForm("Evade", "At speed 3 or more: attacks both ways are harder.", ()),
        "other": ManeuverForm("Something else", "Say what. The GM gives its effect.", ("item",)),
    },
    adjustable={"combatant": tuple(COMBATANT_VALUES), "vehicle": tuple(VEHICLE_VALUES), "scene": tuple(SCENE_VALUES)},
    bounds={
        "combatant": {**COMBATANT_VALUES, "skill": SKILL_RANKS},
        "vehicle": dict(VEHICLE_VALUES),
        "scene": dict(SCENE_VALUES),
    },
    difficulties=DIFFICULTIES,
    against_a_foe={"combat": "attack", "driving": "attack", "debate": "argue"},
    bands=BANDS,
    kinds_with_range=("combat", "driving"),
    tiers=TIER_FIELDS,
    presets={preset: Switches(preset=preset).by_preset() for preset in get_args(Variant)},
    fields=describe_fields(
        Modifier, Weapon, Vehicle, cmd.Check, cmd.ChangeKind, cmd.AddModifier, cmd.InflictCritical, cmd.InflictDamage
    ),
)
