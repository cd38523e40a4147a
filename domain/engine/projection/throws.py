"""Every way that some dice can fall, with its exact chance. Throws that play alike count as one."""

from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from tiltyard.domain.engine.core.rolls import Scoring, Unrolled
from tiltyard.domain.engine.core.ruleset import Rules

MOST_UNSCORED = 36
"""A roll with no `Scoring` is tried face by face if it has no more ways to fall than this."""


class Throw(NamedTuple):
    faces: tuple[int, ...]
    """One of the throws that it stands for."""
    chance: Fraction


def throws_of(rules: Rules, unrolled: Unrolled, most: int) -> list[Throw] | None:
    """None if there are more than `most`, or if the roll is left for the table to make."""
    sides, scoring = [len(rules.dice[die]) for die in unrolled.dice], unrolled.scoring
    if scoring is None:
        if prod(sides) > min(most, MOST_UNSCORED):
            return None
        return [Throw(faces, Fraction(1, prod(sides))) for faces in product(*[range(1, n + 1) for n in sides])]
    if scoring.open_ended and not unrolled.are_added:
        return None
    by_sums: dict[tuple[int, ...], Throw] = {(): Throw((), Fraction(1))}
    for die, faces in zip(unrolled.dice, sides, strict=True):
        by_sums = _with_one_more(by_sums, scoring, die, faces)
        if len(by_sums) > most:
            return None
    return list(by_sums.values())


def _with_one_more(
    by_sums: dict[tuple[int, ...], Throw], scoring: Scoring, die: str, sides: int
) -> dict[tuple[int, ...], Throw]:
    more: dict[tuple[int, ...], Throw] = {}
    for face in range(1, sides + 1):
        worth = scoring.of_face(die, face)
        for sums, throw in by_sums.items():
            total = tuple(map(sum, zip(sums, worth, strict=True))) if sums else tuple(worth)
            known = more.get(total) or Throw((*throw.faces, face), Fraction(0))
            more[total] = Throw(known.faces, known.chance + throw.chance / sides)
    return more
