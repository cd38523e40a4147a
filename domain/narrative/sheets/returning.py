"""A returning character or vehicle that the next file describes again. The file holds, but their harm stays."""

from tiltyard.domain.engine.api import Document, squashed
from tiltyard.domain.narrative.traits import APPLIED_TALENTS, ranked

_FROM_PLAY = ("wounds", "strain", "criticals", "dead", "recovered")
_VEHICLE_FROM_PLAY = ("hull", "strain", "criticals", "destroyed")
_WEAR = ("fired", "damaged")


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
    return _laid_over(kept, stated, _FROM_PLAY)


def returning_vehicle(carried: Document, stated: Document) -> Document:
    return _laid_over(carried, stated, _VEHICLE_FROM_PLAY)


def edited(sheet: Document) -> Document:
    """A weapon that has left the sheet is no longer in hand."""
    if not sheet.get("held"):
        return sheet
    names = [weapon["name"] for weapon in sheet.get("weapons", ())]
    return sheet | {"held": [name for name in sheet["held"] if name in names]}


def _laid_over(carried: Document, stated: Document, from_play: tuple[str, ...]) -> Document:
    """Naming the same weapon again neither loads it nor mends it."""
    entry = carried | {field: value for field, value in stated.items() if field not in from_play}
    if "weapons" in stated:
        worn = {squashed(weapon["name"]): weapon for weapon in carried.get("weapons", ())}
        entry["weapons"] = [_with_wear_of(worn.get(squashed(new["name"]), new), new) for new in stated["weapons"]]
    return entry


def _with_wear_of(old: Document, new: Document) -> Document:
    unworn = {field: value for field, value in new.items() if field not in _WEAR}
    return unworn | {field: old[field] for field in _WEAR if field in old}
