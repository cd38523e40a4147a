"""A returning character whom the next encounter's file describes again. The file holds, but their harm stays."""

from tiltyard.domain.engine.api import Document, squashed
from tiltyard.domain.narrative.traits import APPLIED_TALENTS, ranked

_FROM_PLAY = ("wounds", "strain", "criticals", "dead")


def returning(carried: Document, stated: Document) -> Document:
    """Soak follows Brawn. A rank that came from a talent, and what was in hand, follow the file's lists."""
    brawn_gained = stated["characteristics"]["brawn"] - carried["characteristics"]["brawn"]
    kept = carried | {"soak": max(carried["soak"] + brawn_gained, 0)}
    if "talents" in stated:
        for talent in (*carried.get("talents", ()), *stated["talents"]):
            if (name := squashed(ranked(talent)[0])) in APPLIED_TALENTS:
                kept.pop(name, None)
    if "weapons" in stated:
        names = [weapon["name"] for weapon in stated["weapons"]]
        if not all(name in names for name in carried.get("held") or ()):
            del kept["held"]
    return kept | {field: value for field, value in stated.items() if field not in _FROM_PLAY}
