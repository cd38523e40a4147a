"""Figures and skill names, as every importer for Burning Wheel works them out."""

from collections.abc import Sequence
from math import ceil

from tiltyard.domain.files.ids import latin_key
from tiltyard.domain.files.questions import UNKNOWN
from tiltyard.domain.wheel.character.ratings import mean, on_scale
from tiltyard.events.wheel.options import Options

RATING = r"[BGW][0-9]{1,2}"


def average(ratings: Sequence[str], round_up: bool = False) -> tuple[str, int]:
    shade, total = mean(Options(), ratings, 1)
    return shade, ceil(total / len(ratings)) if round_up else total // len(ratings)


def mortal_wound(power: str, forte: str, round_up: bool = False) -> str:
    shade, body = average([power, forte], round_up)
    return f"{shade}{body + 6}"


def tolerances_up_to(mortal: str, forte: str) -> list[str]:
    """All six, for a Mortal Wound that the file sets. The rules do not place the others below one that is not black."""
    if not mortal.startswith("B"):
        return [*[UNKNOWN] * 5, mortal]
    top, exponent = int(mortal[1:]), int(forte[1:])
    superficial, gap = exponent // 2 + 1, ceil(exponent / 2)
    between = [max(min(superficial + step * gap, top - 5 + step), superficial) for step in (1, 2, 3, 4)]
    return [on_scale(Options(), points) for points in (superficial, *between, top)]


def skill_key(name: str) -> str:
    key = latin_key(name[:200])
    return "boxing" if key == "boxing_martial_arts" else key


def trains_two_weapons(skill: str) -> bool:
    return skill_key(skill).startswith("two_fisted")
