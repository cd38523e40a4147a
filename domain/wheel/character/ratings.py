"""Shades and exponents, and the values that are worked out from them."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from typing import get_args

from tiltyard.events.wheel.characters import Toll
from tiltyard.events.wheel.options import Length, Options, Severity, Shade, Stat

MAX_EXPONENT = 30

SHADES: tuple[Shade, ...] = get_args(Shade)
"""Darkest first."""
STATS: tuple[Stat, ...] = get_args(Stat)
LENGTHS: tuple[Length, ...] = get_args(Length)
SEVERITIES: tuple[Severity, ...] = get_args(Severity)


@lru_cache(maxsize=1024)
def read(rating: str) -> tuple[Shade, int]:
    """The shade and exponent of "B4", "b4" or "4"."""
    for shade in SHADES:
        if rating[0].upper() == shade:
            return shade, int(rating[1:])
    return "B", int(rating)


def exponent(rating: str) -> int:
    return read(rating)[1]


def spelled(rating: str) -> str:
    return "{}{}".format(*read(rating))


def mean(options: Options, ratings: Sequence[str], divisor: int) -> tuple[Shade, int]:
    """Rounded down, in the darkest shade. Where shades are mixed, the lighter ones add to the sum."""
    shades = [SHADES.index(read(rating)[0]) for rating in ratings]
    total = sum(map(exponent, ratings))
    if len(set(shades)) > 1:
        total += sum((0, *options.mixed_shade_bonus)[shade] for shade in shades)
    return SHADES[min(shades)], total // divisor


def reflexes(options: Options, stats: dict[str, str]) -> str:
    shade, value = mean(options, [stats["perception"], stats["agility"], stats["speed"]], options.reflexes_divisor)
    return f"{shade}{min(max(value, 1), MAX_EXPONENT)}"


def hesitation(options: Options, will: str) -> int:
    return max(options.hesitation_base - exponent(will), 0)


def ims(options: Options, power: str, weapon_power: int) -> tuple[int, int, int]:
    """The Incidental, the Mark and the Superb."""
    shade, value = read(power)
    total = value + weapon_power + (0, *options.power_shade_bonus)[SHADES.index(shade)]
    incidental, mark, superb = options.ims_percent
    return ceil(total * incidental / 100), total * mark // 100, total * superb // 100


def tolerances(options: Options, power: str, forte: str) -> tuple[str, ...] | None:
    """Superficial to Mortal. None where the Mortal Wound is not black, and so has to be stated."""
    divisor = options.tolerance_divisor
    shade, body = mean(options, [power, forte], divisor)
    if shade != "B":
        return None
    mortal = body + options.mortal_base
    superficial = exponent(forte) // divisor + options.superficial_base
    gap = ceil(exponent(forte) / divisor)
    between = [min(superficial + k * gap, mortal - options.mortal_gap + k) for k in (1, 2, 3, 4)]
    return tuple(on_scale(options, max(value, 1)) for value in (superficial, *between, mortal))


def scale(options: Options, rating: str) -> int:
    """Damage of every shade on one scale, where B17 is G1."""
    shade, value = read(rating)
    return SHADES.index(shade) * options.shade_span + value


def on_scale(options: Options, points: int) -> str:
    shade = min(max(points - 1, 0) // options.shade_span, len(SHADES) - 1)
    return f"{SHADES[shade]}{points - shade * options.shade_span}"


def wound_from(options: Options, damage: str, limits: Sequence[str]) -> Severity | None:
    points = scale(options, damage)
    reached = [wound for wound, limit in zip(SEVERITIES, limits, strict=True) if points >= scale(options, limit)]
    return reached[-1] if reached else None


def toll_of(options: Options, wounds: Sequence[Severity], unwounded_reflexes: str) -> Toll:
    dice, left_over = divmod(wounds.count("superficial"), options.superficials_per_die)
    dice += sum(wounds.count(wound) * cost for wound, cost in zip(SEVERITIES[1:5], options.wound_dice, strict=True))
    return Toll(dice, options.superficial_ob if left_over else 0, max(exponent(unwounded_reflexes) - dice, 1))
