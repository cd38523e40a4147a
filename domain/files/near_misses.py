"""A sheet may use words of the table's own, so a slip in one that the referee acts on would pass as mere text.

Each game system looks for its own near misses. They are refused where a sheet is read, and never where a command is
decided, so that stored logs still replay.
"""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from tiltyard.domain.engine.core.refusal import WrongField
from tiltyard.domain.engine.core.sheet_rules import NearMiss

_ENDING = re.compile(r"(?:ing|ves|fe|ed|es|e|s)$")
_ALIKE_ENOUGH = 0.8


@lru_cache(maxsize=4096)
def meant_by(word: str, known: tuple[str, ...]) -> str:
    """The known word that this is, or is a slip for. Empty for a word of its own, as Reach is beside Breach."""
    if word in known:
        return word
    likeness = {each: _likeness(word[:60], each) for each in known if each[:1] == word[:1]}
    nearest = max(likeness, key=likeness.__getitem__, default="")
    return nearest if nearest and likeness[nearest] >= _ALIKE_ENOUGH else ""


def _likeness(word: str, known: str) -> float:
    """From 0 to 1. Swapped letters or another ending are a slip. Two or more added letters make another word."""
    if sorted(word) == sorted(known) or _ENDING.sub("", word) == _ENDING.sub("", known):
        return 1
    if word.startswith(known) and len(word) > len(known) + 1:
        return 0
    return SequenceMatcher(None, word, known).ratio()


def refuse_first(near_misses: Iterable[NearMiss], code: str) -> None:
    for field, problem in near_misses:
        raise WrongField(code, field, problem)
