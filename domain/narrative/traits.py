"""The weapon qualities and talents that are known by name, as sheets spell them."""

import re

from tiltyard.domain.engine.api import by_spelling

MAX_LINE = 200

_APPLIED = (
    "Accurate, Auto-fire, Blast, Breach, Burn, Concussive, Cumbersome, Defensive, Deflection, Disorient, Ensnare, "
    "Inaccurate, Inferior, Knockdown, Limited Ammo, Linked, Pierce, Prepare, Slow-Firing, Stun, Stun Damage, Superior, "
    "Unwieldy, Vicious"
)
_ONLY_TEXT = "Cortosis, Guided, Ion, Reinforced, Stun Setting, Sunder, Tractor"
APPLIED_QUALITIES = by_spelling(_APPLIED.split(", "))
QUALITIES = APPLIED_QUALITIES | by_spelling(_ONLY_TEXT.split(", "))
_UNRANKED = ("Auto-fire", "Inferior", "Knockdown", "Stun Damage", "Superior")
RANKED_QUALITIES = frozenset(APPLIED_QUALITIES.values()).difference(_UNRANKED)
APPLIED_TALENTS = by_spelling(("Adversary", "Durable"))
_RANKED = re.compile(r"(.*?)[ :(]*([0-9]{1,3})\)?")


def ranked(text: str) -> tuple[str, int | None]:
    """`Pierce 2` as its name and rank."""
    match = _RANKED.fullmatch(text) if len(text) <= MAX_LINE else None
    return (match[1], int(match[2])) if match else (text, None)
