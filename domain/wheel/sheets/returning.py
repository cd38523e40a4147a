"""A returning character whom the next encounter's file describes again. The file holds, but their harm stays."""

from tiltyard.domain.engine.api import Document, squashed
from tiltyard.domain.wheel.character.ratings import spelled

_FROM_PLAY = ("wounds", "artha")
_WORKED_OUT_FROM = {
    "reflexes": ("perception", "agility", "speed"),
    "hesitation": ("will",),
    "tolerances": ("power", "forte"),
}
_WIDER_PLACE = {"right_arm": "arms", "left_arm": "arms", "right_leg": "legs", "left_leg": "legs"}


def returning(carried: Document, stated: Document) -> Document:
    """`carried` is the character as they stand, and `stated` is the file's entry, cleanly spelled."""
    stated = {field: value for field, value in stated.items() if field not in _FROM_PLAY}
    sheet = _what_still_holds(dict(carried), stated) | stated
    if stated.get("armor") and carried.get("armor"):
        sheet["armor"] = _with_its_damage(stated["armor"], carried["armor"])
    return sheet


def _what_still_holds(carried: Document, stated: Document) -> Document:
    """The carried sheet, without whatever was worked out from a stat or a skill that the file changes."""
    changed = {stat for stat, rating in stated["stats"].items() if spelled(rating) != carried["stats"][stat]}
    for figure, roots in _WORKED_OUT_FROM.items():
        if changed.intersection(roots):
            carried.pop(figure, None)
    if "skills" in stated and "related" in carried:
        carried["related"] = {
            skill: [other for other in others if other in stated["skills"]]
            for skill, others in carried["related"].items()
        }
    return carried


def _with_its_damage(suit: str | Document, worn: dict[str, Document]) -> Document:
    """Naming the same armor again does not mend it. A different piece is whole."""
    pieces: Document = {"all": suit} if isinstance(suit, str) else suit
    damaged = {}
    for location, old in worn.items():
        places = (location, _WIDER_PLACE.get(location), "all")
        new = next((pieces[place] for place in places if place in pieces), None)
        if old.get("lost") and new is not None and _is_same_piece(new, old):
            damaged[location] = old
    return pieces | damaged


def _is_same_piece(new: str | int | Document, old: Document) -> bool:
    """A file gives a piece as a table, or by its name alone, or by its dice alone."""
    piece: Document = new if isinstance(new, dict) else {"name" if isinstance(new, str) else "dice": new}
    usual = {"name": "armor", "quality": "ordinary", "shade": "B"}
    alike = all(squashed(piece.get(key, value)) == squashed(old.get(key, value)) for key, value in usual.items())
    return alike and piece.get("dice") in (None, old["dice"])
