"""A GM's library: combatants to use again, and house rules and conditions by name.

It is stored, so it only gains defaulted fields.

An item is a pattern. Whatever happens to a combatant who was made from it, in an editor or in play, leaves it as it is.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from typing import Literal

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from tiltyard.domain.campaign.conditions import Condition, with_condition
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.engine.reading.namesakes import LONGEST_NAME, numbered, unnumbered
from tiltyard.domain.engine.reading.reader import field_of
from tiltyard.domain.files.encounter import read_encounter, rules_called, tidy_encounter, try_out

MAX_ITEMS = 5000
"""For each rule set."""
MAX_BYTES = 8 * 2**20
"""Of a whole library, as JSON."""
MAX_ITEM_BYTES = 128 * 2**10
MAX_HOUSE_RULES = 20
MAX_ARRIVALS = 2000
"""More than a campaign has encounters. Past this, the oldest is forgotten."""
_MAX_NAMESAKES = 100

Origin = Literal["imported", "saved", "typed", "played", "browser"]


class Offered(Struct, frozen=True, forbid_unknown_fields=True):
    """A combatant for the library to keep."""

    sheet: Document
    warnings: tuple[str, ...] = ()


class Item(Struct, frozen=True):
    name: str
    sheet: Raw
    """It stays JSON, since the server only passes it on, and reading thousands would hold up every table."""
    warnings: tuple[str, ...] = ()
    pinned: bool = False
    """It was imported or saved, and not merely played. Only another such takes its place."""


class Shelf(Struct, frozen=True, omit_defaults=True):
    """All that a library has for one rule set."""

    items: tuple[Item, ...] = ()
    """The latest first. No two have the same name."""
    house_rules: dict[str, Document] = {}
    """By name, the `options` of an encounter file."""
    last_options: Document = {}
    """Those of the latest encounter that was started from this library."""
    arrivals: tuple[str, ...] = ()
    """The marks of what has moved in already, so that an item which is removed does not move in again."""
    conditions: tuple[Condition, ...] = ()


class Library(Struct, frozen=True, omit_defaults=True):
    shelves: dict[str, Shelf] = {}
    """By rule set."""


def items_of(rules: str, offered: Iterable[Offered], origin: Origin) -> list[Item]:
    """One that comes from an encounter leaves behind what was for that fight alone. Raises `Refusal`."""
    sheets = rules_called(rules).sheets
    pinned = origin not in ("typed", "played")
    left_behind = () if origin in ("imported", "browser") else (*sheets.placement, *sheets.condition)
    return [
        _item({field: value for field, value in each.sheet.items() if field not in left_behind}, each.warnings, pinned)
        for each in offered
    ]


def _item(sheet: Document, warnings: tuple[str, ...], pinned: bool) -> Item:
    name = sheet.get("name")
    if not isinstance(name, str) or not 0 < len(name) <= LONGEST_NAME:
        raise Refusal("bad_sheet", f"A sheet needs a `name` of 1 to {LONGEST_NAME} characters, to be found by.")
    item = Item(name, Raw(msgspec.json.encode(sheet)), warnings, pinned)
    if size_of(item) > MAX_ITEM_BYTES:
        raise Refusal("too_big", f"{name} is too big for the library, which takes {MAX_ITEM_BYTES // 2**10} KiB each.")
    return item


def size_of(item: Item) -> int:
    return len(msgspec.json.encode(item))


def opposition_in(file: Document) -> list[Item]:
    """The GM's combatants of an encounter file. "Guard 2" is left out beside "Guard", as a copy of it."""
    sheets = field_of(file, "combatants")
    foes = [sheet for sheet in (sheets if isinstance(sheets, list | tuple) else ()) if sheet.get("control") == "gm"]
    names = {sheet["name"] for sheet in foes}
    is_copy = {name: name != unnumbered(name) and unnumbered(name) in names for name in names}
    return items_of(file["rules"], [Offered(sheet) for sheet in foes if not is_copy[sheet["name"]]], "played")


def with_items(shelf: Shelf, offered: Sequence[Item], origin: Origin) -> Shelf:
    """Where a name is there already, the origin decides. Raises `Refusal` if they do not all fit."""
    held = {item.name: item for item in shelf.items}
    fresh: dict[str, Item] = {}
    for item in offered:
        if origin == "browser":
            item = _beside_its_namesakes(item, held)
        old = held.get(item.name)
        if old is None or item.pinned or (origin == "typed" and not old.pinned):
            held[item.name] = fresh[item.name] = item
    if len(held) > MAX_ITEMS:
        raise Refusal(
            "library_full",
            f"A library holds {MAX_ITEMS:,} combatants for each rule set, and this would make {len(held):,}. "
            "Remove some first.",
        )
    return replace(shelf, items=(*fresh.values(), *(item for item in shelf.items if item.name not in fresh)))


def _beside_its_namesakes(item: Item, held: dict[str, Item]) -> Item:
    """A browser's item takes no other import's place, so it may be numbered. Sent twice, it finds itself."""
    renamed = item
    for number in range(2, _MAX_NAMESAKES + 2):
        old = held.get(renamed.name)
        if old is None or not old.pinned or old == renamed:
            return renamed
        name = numbered(unnumbered(item.name), number)
        renamed = _item(msgspec.json.decode(item.sheet) | {"name": name}, item.warnings, pinned=True)
    raise Refusal("library_full", f"The library has {_MAX_NAMESAKES} called {item.name} already. Remove some first.")


def merged(shelf: Shelf, other: Shelf) -> Shelf:
    """With all that only the other has. An import that differs from its namesake is numbered. Raises `Refusal`."""
    held = {item.name: item for item in shelf.items}
    shelf = with_items(shelf, [item for item in other.items if item.pinned and held.get(item.name) != item], "browser")
    shelf = with_items(shelf, [item for item in other.items if not item.pinned], "played")
    for name in sorted(other.house_rules.keys() - shelf.house_rules.keys()):
        shelf = with_house_rules(shelf, name, other.house_rules[name])
    known = {each.key for each in shelf.conditions}
    lacking = [each for each in other.conditions if each.key not in known]
    shelf = replace(shelf, conditions=reduce(with_condition, lacking, shelf.conditions))
    return reduce(with_arrival, other.arrivals, shelf)


def with_arrival(shelf: Shelf, mark: str) -> Shelf:
    if not mark or mark in shelf.arrivals:
        return shelf
    return replace(shelf, arrivals=(*shelf.arrivals, mark)[-MAX_ARRIVALS:])


def without_items(shelf: Shelf, names: Collection[str] | None) -> Shelf:
    """None removes them all."""
    return replace(shelf, items=() if names is None else tuple(item for item in shelf.items if item.name not in names))


def checked_options(rules: str, options: Document) -> Document:
    """Spelled cleanly. Raises `Refusal` for house rules with which no encounter could start."""
    file = tidy_encounter({"rules": rules, "start": False, "options": options})
    try_out(*read_encounter(file))
    return dict(file["options"])


def with_house_rules(shelf: Shelf, name: str, options: Document | None) -> Shelf:
    """None removes that name. Raises `Refusal` if there are too many."""
    others = {other: held for other, held in shelf.house_rules.items() if other != name}
    if options is None:
        return replace(shelf, house_rules=others)
    if len(others) >= MAX_HOUSE_RULES:
        raise Refusal("library_full", f"A library holds {MAX_HOUSE_RULES} sets of house rules. Remove one first.")
    return replace(shelf, house_rules={name: options, **others})
