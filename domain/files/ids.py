"""Ids and keys in the letters a to z, for what a file gives only a name."""

import re
from collections.abc import Container
from hashlib import sha256

from anyascii import anyascii

from tiltyard.domain.engine.reading.spelling import parted_at_capitals, words_of

RESERVED_IDS = ("gm", "spectator", "referee", "everyone", "invitation", "one_fight")


def _latin_words(text: str) -> list[str]:
    """`words_of`, with those in other scripts written in the letters a to z."""
    words = []
    for part in text.split():
        plain = words_of(part)
        words += plain if all(word.isascii() for word in plain) else words_of(anyascii(part))
    return words


def latin_key(text: str) -> str:
    """`key_of`, in the letters that a sheet's keys may have."""
    return "_".join(_latin_words(parted_at_capitals(text)))


def id_from(name: str) -> str:
    """`Aroo'Meh` is `aroomeh`, and `Олег` is `oleg`. Two names may give the same id."""
    return "-".join(_latin_words(name[:80]))[:32].rstrip("-") or "combatant"


def id_that_counts_nobody(name: str, secret: str) -> str:
    """For someone hidden. Players learn the id at the reveal, and `sniper-3` would tell them of two more."""
    return f"{id_from(name)}-x{sha256(secret.encode()).hexdigest()[:6]}"


def is_made_from(combatant: str, name: str) -> bool:
    """Whether this is the id that an import gives to that name, perhaps numbered."""
    return re.fullmatch(rf"{id_from(name)}(-[0-9]+)?", combatant) is not None


def is_nameless(combatant: str) -> bool:
    """Whether this is the id of someone whose name gave no letters. Stored campaigns hold many such."""
    return is_made_from(combatant, "")


def unused_id(wanted: str, taken: Container[str]) -> str:
    unused, number = wanted, 1
    while unused in taken or unused in RESERVED_IDS:
        number += 1
        unused = f"{wanted[:34]}-{number}"
    return unused
