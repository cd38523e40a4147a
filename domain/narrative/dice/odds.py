"""Pools as people type them, and their exact odds."""

import re
from collections import Counter
from functools import lru_cache

from msgspec import Struct

from tiltyard.domain.engine.api import MAX_DICE, Refusal, suggest
from tiltyard.domain.narrative.dice.faces import FACES, LETTERS, WORTH, Pool

MAX_LENGTH = 400

_COLOURS = dict(zip(("yellow", "green", "blue", "red", "purple", "black"), LETTERS, strict=True))
_NAMES = {name: letter for letter, name in LETTERS.items()} | _COLOURS
_TERM = re.compile(r"(?:([0-9]+)\s*)?([a-z]+)|[^\s,+]")
_HOW = "Write a pool as yygpp, 2y 1g 2p, or 2 proficiency 1 ability 2 difficulty."


class Odds(Struct, frozen=True):
    """The chance of at least one of each, after cancelling."""

    success: float
    advantage: float
    threat: float
    triumph: float
    despair: float


def parse_pool(text: str) -> str:
    """The pool's colour letters, good dice first. Raises `Refusal`."""
    if len(text) > MAX_LENGTH:
        raise Refusal("bad_pool", f"A pool is written in {MAX_LENGTH} characters at most.")
    counts: Counter[str] = Counter()
    for term in _TERM.finditer(text.lower()):
        number, word = term.groups()
        if word is None:
            raise Refusal("bad_pool", f"{term[0]!r} names no die. {_HOW}")
        if word in ("die", "dice", "and") and not number:
            continue
        letters = _NAMES.get(word) or _NAMES.get(word.removesuffix("s")) or word
        if not set(letters) <= set(LETTERS):
            raise Refusal("bad_pool", f"{word!r} is not a die. {suggest(word, _NAMES)} {_HOW}")
        counts[letters[0]] += int(number or 1)
        counts.update(letters[1:])
    if not 1 <= counts.total() <= MAX_DICE:
        raise Refusal("bad_pool", f"A pool holds 1 to {MAX_DICE} dice, and this one has {counts.total()}. {_HOW}")
    return "".join(letter * counts[letter] for letter in LETTERS)


@lru_cache(maxsize=2048)
def odds_of(pool: Pool) -> Odds:
    # Each chance asks about one axis alone, so two convolutions in one dimension are exact.
    successes, advantages = _ways(pool.letters, 0), _ways(pool.letters, 1)
    throws = sum(successes.values())
    return Odds(
        sum(ways for net, ways in successes.items() if net + pool.successes > 0) / throws,
        sum(ways for net, ways in advantages.items() if net + pool.advantages > 0) / throws,
        sum(ways for net, ways in advantages.items() if net + pool.advantages < 0) / throws,
        1 - (11 / 12) ** pool.letters.count("y"),
        1 - (11 / 12) ** pool.letters.count("r"),
    )


def _ways(letters: str, axis: int) -> dict[int, int]:
    """In how many ways the dice come to each net figure."""
    ways = {0: 1}
    for letter in letters:
        after: dict[int, int] = {}
        for worth, faces in _SPREADS[letter][axis].items():
            for net, count in ways.items():
                after[net + worth] = after.get(net + worth, 0) + count * faces
        ways = after
    return ways


_SPREADS = {
    letter: [Counter(WORTH[face][axis] for face in FACES[die]) for axis in (0, 1)] for letter, die in LETTERS.items()
}
