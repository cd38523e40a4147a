"""The GM's edit to an item follows it, if it has been handed to another character since the GM saw it."""

from collections.abc import Iterator
from copy import deepcopy
from difflib import get_close_matches
from typing import Any

from msgspec.structs import replace

from tiltyard.domain.campaign.edits import Edits, Entries, keyed, merged
from tiltyard.domain.campaign.party import Party
from tiltyard.domain.engine.core.sheet_rules import Document, SheetRules
from tiltyard.domain.engine.reading.namesakes import unnumbered
from tiltyard.domain.engine.reading.spelling import words_of

_LONE = ""
"""The key of an item that is a field by itself."""


def with_edits_followed(sheets: SheetRules, party: Party, changes: Edits, was: Edits) -> tuple[Party, Edits]:
    """The party with those edits made, and the changes that are left. Each new holder is among the changed."""
    characters, left = deepcopy(party.characters), {id: dict(fields) for id, fields in changes.items()}
    for giver in sorted(changes.keys() & characters.keys() & was.keys()):
        for field in changes[giver].keys() & was[giver].keys() & set(sheets.handed_on):
            before, edited = _items(was[giver][field]), _items(changes[giver][field])
            still_held = _items(party.characters[giver].get(field))
            for key in [key for key in before if key not in still_held]:
                edited_key = key if key in edited else _renamed(before, edited, key)
                holders = list(_holders(party, was, giver, field, before[key], key))
                if edited.get(edited_key) == before[key] or len(holders) != 1:
                    continue
                [(holder, held_key)] = holders
                held = _items(characters[holder][field])
                if edited_key is None:
                    held.pop(held_key, None)
                elif held_key in held:
                    held[held_key] = merged(sheets, f"{field}.entry", before[key], edited[edited_key], held[held_key])
                characters[holder][field] = _shaped_like(characters[holder][field], held)
                left.setdefault(holder, {})
                # The edit has been made, so the giver's changes no longer hold it.
                if edited_key == key:
                    edited[key] = before[key]
                else:
                    edited.pop(edited_key, None)
                left[giver][field] = _shaped_like(changes[giver][field], edited)
    return replace(party, characters=characters), left


def _items(part: object) -> Entries:
    """A list's entries, a table's, or a lone item such as a shield."""
    if isinstance(part, list):
        return keyed(part)
    if isinstance(part, dict):
        return dict(part)
    return {_LONE: part} if part else {}


def _shaped_like(part: object, items: Entries) -> object:
    if isinstance(part, list):
        return list(items.values())
    return items if isinstance(part, dict) else items.get(_LONE)


def _renamed(before: Entries, edited: Entries, key: Any) -> Any:
    """The key of the new entry that has this one's figures, or else much of its name, if there is one."""
    item, added = before[key], [new for new in edited if new not in before]
    same_figures = [new for new in added if _figures(edited[new]) == _figures(item)]
    reworded = [new for new in added if _is_reworded(_name_of(item), _name_of(edited[new]))]
    return next(iter(same_figures + reworded), None)


def _is_reworded(old: str, new: str) -> bool:
    """Whether half the words of the shorter are in the other, as in "Rope (frayed)", or nearly, as in "Ropes"."""
    shorter, longer = sorted((set(words_of(old[:200])), set(words_of(new[:200]))), key=len)
    kept = [word for word in shorter if get_close_matches(word, longer, cutoff=0.8)]
    return 2 * len(kept) >= len(shorter) > 0


def _figures(item: object) -> object:
    return item | {"name": ""} if isinstance(item, dict) else item


def _holders(party: Party, was: Edits, giver: str, field: str, item: Document, key: Any) -> Iterator[tuple[str, Any]]:
    """Each other character who has gained such an item, with its key there. A second "Knife" is "Knife 2"."""
    for who, sheet in party.characters.items():
        had = _items(was.get(who, {}).get(field))
        for held_key, held in _items(sheet.get(field)).items():
            is_in_its_place = isinstance(sheet[field], list) or held_key == key
            if who != giver and held_key not in had and is_in_its_place and _stem(held) == _stem(item):
                yield who, held_key


def _name_of(item: object) -> str:
    return str(item.get("name", "") if isinstance(item, dict) else item)


def _stem(item: object) -> str:
    return unnumbered(_name_of(item))
