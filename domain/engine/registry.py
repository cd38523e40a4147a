"""Finds the installed rule sets by their entry points. Each is imported when it is first used."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tiltyard.domain.engine.core.ruleset import Rules

GROUP = "tiltyard.rule_sets"


@cache
def _installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in sorted(entry_points(group=GROUP), key=lambda point: point.name)}


def rule_set_names() -> Collection[str]:
    return _installed().keys()


@cache
def rule_set(name: str) -> "Rules":
    """Raises KeyError for a name that is not in `rule_set_names()`."""
    rules: Rules = _installed()[name].load()
    return rules


def narrative_odds(text: str) -> tuple[str, dict[str, float]]:
    """A typed pool's colour letters, and its chance of success, advantage, threat, triumph and despair.

    Raises `Refusal` for text that is no pool.
    """
    chances: tuple[str, dict[str, float]] = import_module("tiltyard.domain.narrative.odds").chances_of(text)
    return chances


@cache
def narrative_skills() -> Mapping[str, str]:
    """The listed skills, each with the characteristic that it is rolled with."""
    skills: Mapping[str, str] = import_module("tiltyard.domain.narrative.skills").SKILLS
    return skills


def d6_successes(shade: str, dice: int, open_ended: bool) -> tuple[float, ...]:
    """The chance of each number of successes, from none, for dice of shade B, G or W."""
    needs = import_module("tiltyard.events.wheel.options").Options().success_on["BGW".index(shade)]
    spread: tuple[float, ...] = import_module("tiltyard.domain.wheel.dice.odds").successes(dice, needs, 6 * open_ended)
    return spread


def action_names() -> tuple[str, ...]:
    """All that a Fight! action can be looked up as, or against."""
    matrix = import_module("tiltyard.domain.wheel.fight.rules.matrix")
    return (*matrix.COLUMNS, *matrix.COUNTS_AS)


def action_cell(you: str, them: str, published: bool) -> dict[str, str]:
    cell: dict[str, str] = import_module("tiltyard.domain.wheel.fight.rules.matrix").lookup(you, them, published)
    return cell


def shaded_total(ratings: Sequence[str]) -> tuple[str, int]:
    """The darkest of their shades, and the sum of their exponents with what lighter shades add to a mixed sum."""
    options = import_module("tiltyard.events.wheel.options").Options()
    total: tuple[str, int] = import_module("tiltyard.domain.wheel.character.ratings").mean(options, ratings, 1)
    return total


def weapon_damage(power: str, weapon_power: int) -> tuple[int, int, int]:
    options = import_module("tiltyard.events.wheel.options").Options()
    ims: tuple[int, int, int] = import_module("tiltyard.domain.wheel.character.ratings").ims(
        options, power, weapon_power
    )
    return ims
