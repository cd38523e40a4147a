"""Lays the GM's edits over a sheet that play may have changed since the GM saw it, so that both hold."""

from collections import Counter
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

from tiltyard.domain.engine.core.sheet_rules import Document, SheetRules
from tiltyard.domain.engine.reading.spelling import by_spelling, squashed
from tiltyard.events.codec import encode

Edits = Mapping[str, Document]
"""Fields and their values, by the id of a character or a belonging."""
Entries = dict[Any, Any]
"""A table, or a list that is `keyed`."""


def with_edits(sheets: SheetRules, now: Document, changes: Document, was: Document) -> Document:
    """`changes` has the fields that the GM changed, with None for one that is taken out.

    `was` has those fields as the GM found them. Given that, only the difference is applied, so that a list keeps what
    play has added to it. Without it, a table is changed entry by entry, and any other value is replaced.
    """
    sheet, spellings = dict(now), by_spelling(now)
    for given, value in changes.items():
        field = given if given in now else spellings.get(squashed(given[:80]), given)
        if given in was:
            sheet[field] = merged(sheets, field, was[given], value, now.get(field))
        elif isinstance(value, dict) and isinstance(now.get(field), dict):
            sheet[field] = with_edits(sheets, now[field], value, {})
        else:
            sheet[field] = value
    return {field: value for field, value in sheet.items() if value is not None}


def merged(sheets: SheetRules, path: str, was: Any, edited: Any, now: Any) -> Any:
    """None stands for a value that is not there. `path` is its place on the sheet, as in `SheetRules.points`.

    Where the GM and play changed the same figure, the GM's holds, unless it is one that play counts up and down.
    Where both filled the same empty place with an item, play's stays, since someone may have parted with it.
    """
    if edited == was:
        return now
    if now == was or (_is_among(path, sheets.harm) and was and not edited):
        return edited
    kinds = {type(value) for value in (was, edited, now) if value is not None}
    is_one_item = path.rpartition(".")[0] in sheets.handed_on or (
        path in sheets.handed_on and kinds not in ({dict}, {list})
    )
    if is_one_item and now and not was:
        return now
    if kinds == {int} and _is_counted(sheets, path):
        return max((now or 0) + (edited or 0) - (was or 0), 0)
    if kinds == {dict}:
        return _merged_tables(sheets, path, was or {}, edited or {}, now or {})
    if kinds == {list}:
        return list(_merged_tables(sheets, path, keyed(was or []), keyed(edited or []), keyed(now or [])).values())
    return edited


def _is_among(path: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(path, pattern) for pattern in patterns)


def _is_counted(sheets: SheetRules, path: str) -> bool:
    return _is_among(path, (*sheets.points, *sheets.harm))


def _merged_tables(sheets: SheetRules, path: str, was: Entries, edited: Entries, now: Entries) -> Entries:
    """An entry that either of the two took out stays out: a weapon that was handed on is not doubled by an edit."""
    # A list's order can matter, as where its first weapon is in hand.
    order = now | edited if _is_reordered(was, now) and not _is_reordered(was, edited) else edited | now
    both = {}
    for key in order:
        inner = f"{path}.{key if isinstance(key, str) else 'entry'}"
        # A sheet leaves out a count of 0.
        if key not in was or (key in edited and key in now) or _is_counted(sheets, inner):
            both[key] = merged(sheets, inner, was.get(key), edited.get(key), now.get(key))
    return {key: value for key, value in both.items() if value is not None}


def _is_reordered(was: Entries, later: Entries) -> bool:
    return [key for key in was if key in later] != [key for key in later if key in was]


def keyed(entries: list[Any]) -> dict[tuple[bytes, int], Any]:
    """A list's entries, each known by its name or else by its value, and by which of its like it is."""
    by_key, seen = {}, Counter[bytes]()
    for entry in entries:
        key = encode(entry.get("name", entry) if isinstance(entry, dict) else entry)
        seen[key] += 1
        by_key[key, seen[key]] = entry
    return by_key
