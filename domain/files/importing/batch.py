"""The one way in for files that other tools made: from several files to one list of combatants."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.engine.reading.namesakes import numbered_apart
from tiltyard.domain.engine.reading.spelling import spelled_alike, squashed, words_of
from tiltyard.domain.engine.registry import rule_set
from tiltyard.domain.files.documents import MAX_FILE_BYTES, too_big
from tiltyard.domain.files.ids import id_from, id_that_counts_nobody, unused_id
from tiltyard.domain.files.importing.draft import Draft, listing
from tiltyard.domain.files.importing.formats import Armory, Contents, Entry, Importers, installed_importers
from tiltyard.domain.files.importing.mending import mended
from tiltyard.domain.files.importing.node import Unreadable
from tiltyard.domain.files.importing.recognising import recognise

MAX_FILES = 200
MAX_IMPORTED = 2000
MAX_WARNINGS = 10_000
PARTY = "party"
OPPOSITION = "opposition"


class Imported(Struct, frozen=True):
    rules: str
    combatants: tuple[Document, ...]
    """As entries of an encounter file, with ids and names that differ."""
    warnings: tuple[str, ...]
    """Each starts with the name of its combatant or file, and a colon."""
    sideless: tuple[str, ...] = ()
    """The ids of those whose file gives no side, and who were given the usual one."""
    warned: dict[str, list[int]] = {}
    """By a combatant's id, the places in `warnings` of those that are about it."""


class _Outcome(NamedTuple):
    """What came of one entry. If it could not be read, it has no sheet, and its one warning says why.

    A sheet's warnings do not yet start with its name.
    """

    sheet: Document | None
    warnings: list[str]
    is_sideless: bool = False


def import_files(files: Sequence[tuple[str, bytes]], search: str = "") -> Imported:
    """Takes each file's name and bytes. With `search`, only those whose names hold its words. Raises `Refusal`."""
    if not 1 <= len(files) <= MAX_FILES:
        raise Refusal("bad_file", f"An import takes 1 to {MAX_FILES} files.")
    if sum(len(data) for _, data in files) > MAX_FILE_BYTES:
        raise Refusal("bad_file", too_big(MAX_FILE_BYTES, "The import"))
    games, warnings = installed_importers()
    rules, read = _read_all(files, games)
    armory = {key: weapon for _, contents in read for key, weapon in contents.weapons.items()}
    entries = [entry for _, contents in read for entry in contents.entries]
    warnings += [f"{name}: {warning}" for name, contents in read for warning in contents.warnings]
    names = [name for name, _ in files]
    if not entries and not armory:
        raise Refusal("bad_file", f"{listing(names)}: There is no combatant in this.")
    if not entries:
        warnings.append(f"{names[0]}: This is a weapon list, with no combatants. Import it and their file at once.")
    game = games.get(rules.name, Importers())
    outcomes = list(_read_each(rules, game, _matching(entries, search), armory))
    if outcomes and not any(outcome.sheet for outcome in outcomes):
        raise Refusal("bad_file", f"{listing(names)}: {' '.join(outcome.warnings[0] for outcome in outcomes[:3])}")
    return _gathered(rules.name, warnings, list(_named_apart(outcomes)))


def _read_all(
    files: Sequence[tuple[str, bytes]], games: dict[str, Importers]
) -> tuple[Rules, list[tuple[str, Contents]]]:
    """The one rule set that the files are for, and each file's name and contents."""
    read, file_for = [], {}
    for name, data in files:
        try:
            rules, contents = recognise(data, games)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"{name}: {refusal.message}") from None
        read.append((name, contents))
        file_for[rules] = name
    if len(file_for) > 1:
        which = " and ".join(f"{name} is for {rules}" for rules, name in file_for.items())
        raise Refusal("bad_file", f"The files are for different games: {which}. Import them apart.")
    return rule_set(rules), read


def _matching(entries: list[Entry], search: str) -> list[Entry]:
    words = words_of(search[:200])
    found = [entry for entry in entries if all(word in squashed(entry.name[:200]) for word in words)]
    if entries and not found:
        raise Refusal("no_match", f"No name holds {search[:80]!r}. There are: {listing(e.name for e in entries)}.")
    if len(found) > MAX_IMPORTED:
        raise Refusal("bad_file", f"There are {len(found):,} combatants, and an import takes {MAX_IMPORTED:,} at most.")
    return found


def _read_each(rules: Rules, game: Importers, entries: list[Entry], armory: Armory) -> Iterator[_Outcome]:
    ids: set[str] = set()
    everyone = " ".join(entry.name[:80] for entry in entries)
    for entry in entries:
        try:
            draft = entry.read(armory)
            document = draft.document()
            sheet = mended(rules, game, draft, _seated(draft, document, ids))
        except Unreadable as problem:
            yield _Outcome(None, [f"{entry.name[:80] or 'Unnamed'}: Cannot be imported. {problem}"])
        else:
            if sheet.get("hidden") and "id" not in document:
                sheet["id"] = unused_id(
                    id_that_counts_nobody(draft.name, f"{everyone} {len(ids)} {sheet.get('notes')}"), ids
                )
            ids.add(sheet["id"])
            yield _Outcome(sheet, draft.warnings, "side" not in document)


def _named_apart(outcomes: list[_Outcome]) -> Iterator[_Outcome]:
    """A second "Guard" is "Guard 2", in its sheet and at the start of its warnings."""
    names = iter(numbered_apart([outcome.sheet["name"] for outcome in outcomes if outcome.sheet]))
    for sheet, warnings, is_sideless in outcomes:
        if sheet:
            sheet = sheet | {"name": next(names)}
            warnings = [f"{sheet['name']}: {warning}" for warning in warnings]
        yield _Outcome(sheet, warnings, is_sideless)


def _gathered(rules: str, file_warnings: list[str], outcomes: list[_Outcome]) -> Imported:
    warnings, warned = list(file_warnings), {}
    for sheet, own_warnings, _ in outcomes:
        first = len(warnings)
        warnings += own_warnings
        if sheet and (places := list(range(first, min(len(warnings), MAX_WARNINGS)))):
            warned[sheet["id"]] = places
    sideless = tuple(sheet["id"] for sheet, _, is_sideless in outcomes if sheet and is_sideless)
    if sideless:
        warnings.append(
            f"Import: Where no side is given, characters are {PARTY!r}, and the GM's are {OPPOSITION!r}. "
            "An editor puts them on the sides that it has already."
        )
    if len(warnings) > MAX_WARNINGS:
        warnings[MAX_WARNINGS:] = [f"Import: There are {len(warnings) - MAX_WARNINGS:,} more warnings."]
    sheets = [outcome.sheet for outcome in outcomes if outcome.sheet]
    sides = spelled_alike(sheet["side"] for sheet in sheets)
    combatants = tuple(sheet | {"side": side} for sheet, side in zip(sheets, sides, strict=True))
    return Imported(rules, combatants, tuple(warnings), sideless, warned)


def _seated(draft: Draft, document: Document, taken: set[str]) -> Document:
    """The sheet with an id that no other has, a side, and who plays it."""
    stated = str(document.get("id", ""))
    is_valid = re.fullmatch("[a-z0-9][a-z0-9_-]{0,39}", stated)
    wanted = stated if is_valid else id_from(stated or draft.name)
    unique = unused_id(wanted, taken)
    if stated and unique != wanted:
        draft.warn(f"The id {wanted} is taken, so it is {unique}.")
    seat = {"side": OPPOSITION, "control": "gm"} if draft.foe else {"side": PARTY}
    # The id stands first, and replaces a stated one.
    return {"id": unique, "name": draft.name, **seat, **document} | {"id": unique}
