"""A recovery in a player's words: what healed, what was mended and what was earned."""

from collections import Counter
from collections.abc import Iterable, Iterator

from tiltyard.domain.engine.api import listed
from tiltyard.domain.wheel.character.ratings import SEVERITIES
from tiltyard.events.wheel import events as ev


def recovery_words(name: str, event: ev.FighterAdjusted) -> str:
    return " ".join(_sentences(name, event)) or f"{name} recovers."


def _sentences(name: str, event: ev.FighterAdjusted) -> Iterator[str]:
    changes = {change.what: change for change in event.changes}
    if wounds := changes.get("wounds"):
        left = event.fighter.wounds
        healed = Counter(wounds.was.split(", ")) - Counter[str](left)
        still = f"still has {_wounds(left)}" if left else "is unhurt"
        yield f"{name} recovers from {_wounds(healed.elements())}, and {still}."
    if out := changes.get("out"):
        yield f"{name} is no longer {out.was}."
    mended = [
        f"{place.replace('_', ' ')} to {piece.left}D"
        for place, piece in event.fighter.armor.items()
        if f"armor {place.replace('_', ' ')}" in changes
    ]
    if mended:
        yield f"{name}'s armor is mended: {listed(mended)}."
    for what, change in changes.items():
        if what.startswith("artha "):
            kind = what.removeprefix("artha ").title()
            yield f"{name} earns {int(change.now) - int(change.was)} {kind}, and has {change.now}."


def _wounds(wounds: Iterable[str]) -> str:
    """The worst first."""
    held = Counter(wounds)
    worst_first = [severity for severity in reversed(SEVERITIES) if held[severity]]
    return listed([f"a {each} wound" if held[each] == 1 else f"{held[each]} {each} wounds" for each in worst_first])
