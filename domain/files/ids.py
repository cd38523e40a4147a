"""Ids for combatants whose files give them only a name."""

import re
from collections.abc import Container

from tiltyard.domain.engine.reading.spelling import latin_words

RESERVED_IDS = ("gm", "spectator", "referee", "everyone", "invitation")


def id_from(name: str) -> str:
    """`Aroo'Meh` is `aroomeh`, and `Олег` is `oleg`. Two names may give the same id."""
    return "-".join(latin_words(name[:80]))[:32].rstrip("-") or "combatant"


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
