"""The one way in for files that other tools made. A file's kind is told by its content, never by its name."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.reading.reader import Misfit, place_of, tidy
from tiltyard.domain.engine.reading.spelling import spelled_alike, squashed, words_of
from tiltyard.domain.engine.registry import rule_set
from tiltyard.domain.files.documents import MAX_FILE_BYTES, is_json, json_of, toml_of, too_big, typed_text
from tiltyard.domain.files.encounter import read_encounter, tidy_encounter
from tiltyard.domain.files.ids import id_from, unused_id
from tiltyard.domain.files.importing import spreadsheet
from tiltyard.domain.files.importing.draft import (
    OPPOSITION,
    PARTY,
    Armory,
    Contents,
    Document,
    Draft,
    Entry,
    ListedWeapon,
    listing,
)
from tiltyard.domain.files.importing.node import Node, Unreadable, xml_of
from tiltyard.domain.files.questions import UNKNOWN, Path, is_question, questions_in
from tiltyard.domain.narrative.importers import (
    emporium,
    foundry_genesys,
    foundry_starwars,
    genesysref,
    oggdude,
    sw_adversaries,
)
from tiltyard.domain.simulation.fights import set_up
from tiltyard.domain.wheel.importers import charred, foundry

MAX_FILES = 200
MAX_IMPORTED = 2000
MAX_WARNINGS = 10_000

_JSON_FORMATS = (charred, foundry, foundry_starwars, foundry_genesys, emporium, genesysref, sw_adversaries)
KINDS = (
    *(format.KIND for format in (*_JSON_FORMATS, oggdude, spreadsheet)),
    "Tiltyard's own encounter and party files",
)

_TOML = re.compile(r"^[ \t]*+(rules[ \t]*+=|\[\[[ \t]*+combatants)", re.MULTILINE | re.IGNORECASE)
_LISTS = ("weapons", "skills", "group_skills", "skill_characteristics", "talents", "gear", "criticals")
_TABLES_OF_FIGURES = ("skills", "characteristics", "stats", "artha")
_FIGURES = (
    *("count", "soak", "wound_threshold", "strain_threshold", "wounds", "strain", "melee_defense", "ranged_defense"),
    *("adversary", "durable", "steel", "health", "reflexes", "hesitation", "stride"),
)
_MAX_MENDS = 30


class Imported(Struct, frozen=True):
    rules: str
    combatants: tuple[Document, ...]
    """As entries of an encounter file, with ids that differ."""
    warnings: tuple[str, ...]
    """Each starts with the name of its combatant or file, and a colon."""
    sideless: tuple[str, ...] = ()
    """The ids of those whose file gives no side, and who were given the usual one."""


def import_files(files: Sequence[tuple[str, bytes]], search: str = "") -> Imported:
    """Takes each file's name and bytes. With `search`, only those whose names hold its words. Raises `Refusal`."""
    if not 1 <= len(files) <= MAX_FILES:
        raise Refusal("bad_file", f"An import takes 1 to {MAX_FILES} files.")
    if sum(len(data) for _, data in files) > MAX_FILE_BYTES:
        raise Refusal("bad_file", too_big(MAX_FILE_BYTES, "The import"))
    read = [(name, _contents_of(name, data)) for name, data in files]
    games = {contents.rules: name for name, contents in read}
    if len(games) > 1:
        which = " and ".join(f"{name} is for {rules}" for rules, name in games.items())
        raise Refusal("bad_file", f"The files are for different games: {which}. Import them apart.")
    rules = rule_set(read[0][1].rules)
    armory: dict[str, ListedWeapon] = {key: one for _, contents in read for key, one in contents.weapons.items()}
    found = _found([entry for _, contents in read for entry in contents.entries], search)
    warnings = [f"{name}: {warning}" for name, contents in read for warning in contents.warnings]
    if not any(contents.entries for _, contents in read):
        if not armory:
            raise Refusal("bad_file", f"{listing(name for name, _ in read)}: There is no combatant in this.")
        warnings.append(f"{read[0][0]}: This is a weapon list, with no combatants. Import it and their file at once.")
    combatants, sideless, problems = _combatants(rules, found, armory, warnings)
    if problems and not combatants:
        raise Refusal("bad_file", f"{listing(name for name, _ in read)}: {' '.join(problems[:3])}")
    if len(warnings) > MAX_WARNINGS:
        warnings[MAX_WARNINGS:] = [f"Import: There are {len(warnings) - MAX_WARNINGS:,} more warnings."]
    return Imported(rules.name, tuple(combatants), tuple(warnings), tuple(sideless))


def _contents_of(name: str, data: bytes) -> Contents:
    try:
        text, assumed = typed_text(data)
        if contents := _recognised(text):
            contents.warnings[:0] = [assumed] if assumed else []
            return contents
        raise Refusal("unknown_file", f"This is no kind of file that Tiltyard knows. It reads: {'; '.join(KINDS)}.")
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{name}: {refusal.message}") from None


def _recognised(text: str) -> Contents | None:
    if text.lstrip().startswith("<"):
        return oggdude.read(Node(xml_of(text)))
    if not is_json(text):
        return _own(toml_of(text)) if _TOML.search(text) else spreadsheet.read(text)
    repeats: list[str] = []
    root = Node(json_of(text, repeats))
    if "combatants" in root:
        if repeats:
            raise Refusal("bad_file", repeats[0])
        return _own(root.value)
    if isinstance(root.value, list) and len(root.value) > 10 * MAX_IMPORTED:
        raise Refusal("bad_file", f"The list has more than {10 * MAX_IMPORTED:,} entries.")
    for format in _JSON_FORMATS:
        contents: Contents | None = format.read(root)
        if contents:
            contents.warnings.extend(f"{one} The last is used, as its own tool does." for one in dict.fromkeys(repeats))
            return contents
    return None


def _own(document: object) -> Contents:
    def draft(sheet: Document, armory: Armory) -> Draft:
        kept = Draft(str(sheet["name"]))
        kept.fields = sheet
        return kept

    if isinstance(document, dict):
        # What `tiltyard import --json` prints reads back.
        document = {key: value for key, value in document.items() if key not in ("warnings", "sideless")}
    encounter = tidy_encounter(document)
    sheets = encounter.pop("combatants", [])
    rules = encounter.pop("rules")
    dropped = listing(key for key in encounter if key != "name")
    warnings = [f"Only the combatants are taken. Left out: {dropped}."] if dropped else []
    return Contents(rules, [Entry(sheet["name"], partial(draft, sheet)) for sheet in sheets], warnings=warnings)


def _found(entries: list[Entry], search: str) -> list[Entry]:
    words = words_of(search[:200])
    found = [entry for entry in entries if all(word in squashed(entry.name[:200]) for word in words)]
    if entries and not found:
        raise Refusal("no_match", f"No name holds {search[:80]!r}. There are: {listing(e.name for e in entries)}.")
    if len(found) > MAX_IMPORTED:
        raise Refusal("bad_file", f"There are {len(found):,} combatants, and an import takes {MAX_IMPORTED:,} at most.")
    return found


def _combatants(
    rules: Rules, entries: list[Entry], armory: Armory, warnings: list[str]
) -> tuple[list[Document], list[str], list[str]]:
    """Those that could be read, the ids of those with no side, and why the others could not be read."""
    combatants, sideless, problems = [], [], []
    ids: set[str] = set()
    for entry in entries:
        try:
            draft = entry.read(armory)
            document = draft.document()
            combatants.append(_checked(rules, draft, _seated(draft, document, ids)))
        except Unreadable as problem:
            problems.append(f"{entry.name[:80] or 'Unnamed'}: Cannot be imported. {problem}")
            warnings.append(problems[-1])
        else:
            if "side" not in document:
                sideless.append(str(combatants[-1]["id"]))
            warnings += [f"{draft.name}: {warning}" for warning in draft.warnings]
    for combatant, side in zip(combatants, spelled_alike(str(one["side"]) for one in combatants), strict=True):
        combatant["side"] = side
    if sideless:
        warnings.append(f"Import: Where no side is given, characters are {PARTY!r}, and the GM's are {OPPOSITION!r}.")
    return combatants, sideless, problems


def _seated(draft: Draft, document: Document, taken: set[str]) -> Document:
    """With an id that no other has, a side, and who plays it."""
    stated = str(document.get("id", ""))
    plain = stated if re.fullmatch("[a-z0-9][a-z0-9_-]{0,39}", stated) else ""
    stem = plain or id_from(stated or draft.name)
    unique = unused_id(stem, taken)
    taken.add(unique)
    if stated and unique != stem:
        draft.warn(f"The id {stem} is taken, so it is {unique}.")
    seat = {"side": OPPOSITION, "control": "gm"} if draft.foe else {"side": PARTY}
    return {"id": unique, "name": draft.name, **seat, **document} | {"id": unique}


def _checked(rules: Rules, draft: Draft, sheet: Document) -> Document:
    """Held to the rule set's own sheet. A figure that cannot be read becomes a question."""
    encounter = {"rules": rules.name, "start": False, "combatants": [sheet]}
    for _ in range(_MAX_MENDS):
        try:
            tidied = tidy(encounter, rules.setup, keep_questions=True)
            break
        except Misfit as misfit:
            path = misfit.path[2:]
            problem = f"{place_of(sheet, path)}: {misfit.problem}".removeprefix(": ")
            if _ask_for_figure(sheet, path):
                draft.warn(f"{problem} It is asked for.")
            elif len(path) >= 2 and path[0] in _LISTS:
                entries: Any = sheet[str(path[0])]
                del entries[path[1]]
                draft.warn(f"{problem} This entry of `{path[0]}` is left out.")
            else:
                raise Unreadable(problem) from None
    else:
        raise Unreadable(f"More than {_MAX_MENDS} of its entries are wrong. The last is {problem}")
    checked: Document = tidied["combatants"][0]
    if not questions_in(checked):
        try:
            set_up(*read_encounter(tidied), 0)
        except Refusal as refusal:
            # The encounter that this sheet joins may know the weapon or allow the value, so nothing is dropped.
            problem = refusal.message.removeprefix("combatants[0].").removeprefix(f"combatants[{checked['name']}].")
            draft.warn(f"Mend this before play: {problem}")
    return checked


def _ask_for_figure(sheet: Document, path: Path) -> bool:
    """Puts a question in that place. False if no figure stands there, or if a question does not fit either."""
    holder: Any
    match path:
        case (str(field),) if field in _FIGURES:
            holder = sheet
        case (str(field), str()) if field in _TABLES_OF_FIGURES:
            holder = sheet[field]
        case (str(field), entry, str(part)) if field in _LISTS and part != "name":
            entries: Any = sheet[field]
            holder = entries[entry]
        case _:
            return False
    if is_question(holder.get(path[-1])):
        return False
    holder[path[-1]] = UNKNOWN
    return True
