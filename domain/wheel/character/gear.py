"""Starter gear, and the root stats of skills. The weapons are our own examples: a table enters the book's."""

from collections.abc import Mapping
from typing import TypeVar

from tiltyard.domain.engine.api import squashed
from tiltyard.domain.wheel.character.skills import ROOTS
from tiltyard.events.wheel.options import Options, Pattern

T = TypeVar("T")

FIST = "Bare fist"

# fmt: off
WEAPONS = {
    #                       skill    power add va speed length    hands
    FIST:           Pattern("brawling", 0, 2, 0, 3, "shortest", 1),
    "Dagger":       Pattern("knives",   1, 1, 0, 3, "shortest", 1),
    "Mace":         Pattern("mace",     2, 2, 1, 2, "short",    1),
    "Arming sword": Pattern("sword",    2, 2, 0, 3, "long",     1),
    "Longsword":    Pattern("sword",    3, 2, 1, 3, "long",     2),
    "Axe":          Pattern("axe",      4, 2, 1, 1, "long",     1),
    "Polearm":      Pattern("polearm",  3, 2, 1, 1, "longer",   2),
    "Spear":        Pattern("spear",    2, 2, 0, 2, "longest",  2),
}
# fmt: on
ARMOR = {"Gambeson": 1, "Reinforced leather": 2, "Light mail": 3, "Heavy mail": 4, "Plated mail": 5, "Full plate": 6}
SHIELDS = {"Buckler": 1, "Target": 2, "Heater": 3, "Great": 4}


def known(name: str, *tables: Mapping[str, T]) -> tuple[str, T] | None:
    """The entry that a name means, however it is spelled, from the first table that has one."""
    wanted = squashed(name)
    return next(((key, value) for table in tables for key, value in table.items() if squashed(key) == wanted), None)


def roots_of(options: Options, skill: str) -> tuple[str, ...]:
    return options.roots.get(skill) or ROOTS.get(skill, ())
