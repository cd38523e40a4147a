"""Lays the GM's edits over a sheet that play may have changed since the GM saw it, so that both hold."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.engine.reading.spelling import by_spelling, squashed
from tiltyard.events.codec import encode

Edits = Mapping[str, Document]
"""Fields and their values, by the id of a character or a belonging."""


def with_edits(now: Document, changes: Document, was: Document) -> Document:
    """`changes` has the fields that the GM changed, with None for one that is taken out.

    `was` has those fields as the GM found them. Given that, only the difference is applied, so that a list keeps what
    play has added to it. Without it, a table is changed entry by entry, and any other value is replaced.
    """
    sheet, spellings = dict(now), by_spelling(now)
    for given, value in changes.items():
        field = given if given in now else spellings.get(squashed(given[:80]), given)
        if given in was:
            sheet[field] = _merged(was[given], value, now.get(field))
        elif isinstance(value, dict) and isinstance(now.get(field), dict):
            sheet[field] = with_edits(now[field], value, {})
        else:
            sheet[field] = value
    return {field: value for field, value in sheet.items() if value is not None}


def _merged(was: Any, edited: Any, now: Any) -> Any:
    """None stands for a value that is not there. Where the GM and play changed the same figure, the GM's holds."""
    if edited == was:
        return now
    if now == was:
        return edited
    kinds = {type(value) for value in (was, edited, now) if value is not None}
    if kinds == {dict}:
        return _merged_tables(was or {}, edited or {}, now or {})
    if kinds == {list}:
        return list(_merged_tables(_keyed(was or []), _keyed(edited or []), _keyed(now or [])).values())
    return edited


def _merged_tables(was: dict[Any, Any], edited: dict[Any, Any], now: dict[Any, Any]) -> dict[Any, Any]:
    """An entry that either of the two took out stays out: a weapon that was handed on is not doubled by an edit."""
    # A list's order can matter, as where its first weapon is in hand.
    order = now | edited if _is_reordered(was, now) and not _is_reordered(was, edited) else edited | now
    kept = [key for key in order if key not in was or (key in edited and key in now)]
    return {key: _merged(was.get(key), edited.get(key), now.get(key)) for key in kept}


def _is_reordered(was: dict[Any, Any], later: dict[Any, Any]) -> bool:
    return [key for key in was if key in later] != [key for key in later if key in was]


def _keyed(entries: list[Any]) -> dict[tuple[bytes, int], Any]:
    """A list's entries, each known by its name or else by its value, and by which of its like it is."""
    keyed, seen = {}, Counter[bytes]()
    for entry in entries:
        key = encode(entry.get("name", entry) if isinstance(entry, dict) else entry)
        seen[key] += 1
        keyed[key, seen[key]] = entry
    return keyed
