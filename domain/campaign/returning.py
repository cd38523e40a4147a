"""A returning character whom the next encounter's file describes again. The file holds, but their harm stays."""

from typing import Any

from tiltyard.domain.engine.reading.spelling import squashed
from tiltyard.domain.narrative.importers.draft import ranked

Sheet = dict[str, Any]

_FROM_PLAY = ("wounds", "strain", "criticals", "dead", "artha")
_WORKED_OUT_FROM = {
    "reflexes": ("perception", "agility", "speed"),
    "hesitation": ("will",),
    "tolerances": ("power", "forte"),
}
_WIDER_PLACE = {"right_arm": "arms", "left_arm": "arms", "right_leg": "legs", "left_leg": "legs"}


def returning_sheet(carried: Sheet, stated: Sheet) -> Sheet:
    """`carried` is the character as they stand, and `stated` is the file's entry, cleanly spelled."""
    stated = {field: value for field, value in stated.items() if field not in _FROM_PLAY}
    sheet = (_fighter if "stats" in stated else _narrative)(dict(carried), stated) | stated
    if stated.get("armor") and carried.get("armor"):
        sheet["armor"] = _with_its_damage(stated["armor"], carried["armor"])
    return sheet


def _fighter(carried: Sheet, stated: Sheet) -> Sheet:
    """Less whatever rested on a stat or a skill that the file changes."""
    changed = {stat for stat, rating in stated["stats"].items() if _shaded(rating) != carried["stats"][stat]}
    for figure, roots in _WORKED_OUT_FROM.items():
        if changed.intersection(roots):
            carried.pop(figure, None)
    if "skills" in stated and "related" in carried:
        carried["related"] = {
            skill: [other for other in others if other in stated["skills"]]
            for skill, others in carried["related"].items()
        }
    return carried


def _shaded(rating: str) -> str:
    return f"B{rating}" if rating.isdigit() else rating.upper()


def _narrative(carried: Sheet, stated: Sheet) -> Sheet:
    """Soak follows Brawn. A rank that came from a talent, and what was in hand, follow the file's lists."""
    carried["soak"] = max(carried["soak"] + stated["characteristics"]["brawn"] - carried["characteristics"]["brawn"], 0)
    if "talents" in stated:
        for talent in (*carried.get("talents", ()), *stated["talents"]):
            if (name := squashed(ranked(talent)[0])) in ("adversary", "durable"):
                carried.pop(name, None)
    if "weapons" in stated:
        names = [weapon["name"] for weapon in stated["weapons"]]
        if not all(name in names for name in carried.get("held") or ()):
            del carried["held"]
    return carried


def _with_its_damage(suit: str | dict[str, Any], worn: dict[str, Sheet]) -> dict[str, Any]:
    """Naming the same armor again does not mend it. A different piece is whole."""
    pieces: dict[str, Any] = {"all": suit} if isinstance(suit, str) else suit
    damaged = {}
    for location, old in worn.items():
        places = (location, _WIDER_PLACE.get(location), "all")
        new = next((pieces[place] for place in places if place in pieces), None)
        if old.get("lost") and new is not None and _is_same_piece(new, old):
            damaged[location] = old
    return pieces | damaged


def _is_same_piece(new: str | int | Sheet, old: Sheet) -> bool:
    piece: Sheet = new if isinstance(new, dict) else {"name": new} if isinstance(new, str) else {"dice": new}
    usual = {"name": "armor", "quality": "ordinary", "shade": "B"}
    alike = all(squashed(piece.get(key, value)) == squashed(old.get(key, value)) for key, value in usual.items())
    return alike and piece.get("dice") in (None, old["dice"])
