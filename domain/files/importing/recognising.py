"""Tells a file's format and its game by its content, never by its name."""

import re
from functools import partial

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.files.documents import is_json, json_of, toml_of, typed_text
from tiltyard.domain.files.encounter import tidy_encounter
from tiltyard.domain.files.importing import spreadsheet
from tiltyard.domain.files.importing.draft import Draft, listing
from tiltyard.domain.files.importing.formats import Armory, Contents, Entry, Formats, Importers
from tiltyard.domain.files.importing.node import Node, xml_of

MAX_LISTED = 20_000

_LOG_HEADER = re.compile(r'\s*+\{[^\n]{0,200}"tiltyard-log"')
_TOML = re.compile(r"^[ \t]*+(rules[ \t]*+=|\[\[[ \t]*+combatants)", re.MULTILINE | re.IGNORECASE)
_STARTS_AS_TOML = re.compile(r"(?:\s*+#[^\n]*+)*+\s*+[\w-]++[ \t]*+=")


def recognise(data: bytes, games: dict[str, Importers]) -> tuple[str, Contents]:
    """The name of the rule set that a file is for, and what it holds. Raises `Refusal`."""
    text, assumed_encoding = typed_text(data)
    if _LOG_HEADER.match(text):
        advice = "Open one log at a time, by itself, on the host's page or with `tiltyard load`."
        raise Refusal("unknown_file", f"This is the log of an encounter, and not a file of combatants. {advice}")
    if text.lstrip().startswith("<"):
        found = _first_to_read(Node(xml_of(text)), {rules: game.xml for rules, game in games.items()})
    elif is_json(text):
        found = _from_json(text, games)
    elif _TOML.search(text):
        found = _from_encounter_file(toml_of(text))
    else:
        found = spreadsheet.read(text, {rules: game.columns for rules, game in games.items() if game.columns})
    if found is None:
        if _STARTS_AS_TOML.match(text):
            # If its syntax is what is wrong, this says where.
            toml_of(text)
        raise Refusal("unknown_file", f"This is no kind of file that Tiltyard knows. It reads: {_kinds(games)}.")
    rules, contents = found
    if assumed_encoding:
        contents.warnings.insert(0, assumed_encoding)
    return rules, contents


def _kinds(games: dict[str, Importers]) -> str:
    kinds = [kind for game in games.values() for kind in (*game.json, *game.xml)]
    return "; ".join([*kinds, spreadsheet.KIND, "Tiltyard's own encounter and party files"])


def _first_to_read(root: Node, formats: dict[str, Formats]) -> tuple[str, Contents] | None:
    for rules, readers in formats.items():
        for read in readers.values():
            if contents := read(root):
                return rules, contents
    return None


def _from_json(text: str, games: dict[str, Importers]) -> tuple[str, Contents] | None:
    repeated_keys: list[str] = []
    root = Node(json_of(text, repeated_keys))
    if "combatants" in root:
        if repeated_keys:
            raise Refusal("bad_file", repeated_keys[0])
        return _from_encounter_file(root.value)
    if isinstance(root.value, list) and len(root.value) > MAX_LISTED:
        raise Refusal("bad_file", f"The list has more than {MAX_LISTED:,} entries.")
    if found := _first_to_read(root, {rules: game.json for rules, game in games.items()}):
        _, contents = found
        for problem in dict.fromkeys(repeated_keys):
            contents.warnings.append(f"{problem} The last is used, as its own tool does.")
    return found


def _from_encounter_file(document: object) -> tuple[str, Contents]:
    def draft(sheet: Document, armory: Armory) -> Draft:
        kept = Draft(str(sheet["name"]))
        kept.fields = sheet
        return kept

    if isinstance(document, dict):
        # What `tiltyard import --json` prints reads back.
        document = {key: value for key, value in document.items() if key not in ("warnings", "sideless", "warned")}
    encounter = tidy_encounter(document)
    sheets = encounter.pop("combatants", [])
    rules = encounter.pop("rules")
    dropped = listing(key for key in encounter if key != "name")
    warnings = [f"Only the combatants are taken. Left out: {dropped}."] if dropped else []
    return rules, Contents([Entry(sheet["name"], partial(draft, sheet)) for sheet in sheets], warnings=warnings)
