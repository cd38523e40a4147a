"""A spreadsheet's CSV, with a combatant in each row."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import islice

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.reading.spelling import plain_text, says_nothing, squashed
from tiltyard.domain.files.importing.draft import Armory, Contents, Draft, Entry, listing
from tiltyard.domain.files.importing.node import Unreadable
from tiltyard.domain.files.importing.row import Row
from tiltyard.domain.narrative.importers import draft as narrative
from tiltyard.domain.narrative.importers.row import narrative_in
from tiltyard.domain.narrative.importers.skills import CHARACTERISTICS
from tiltyard.domain.wheel.importers import figures as wheel
from tiltyard.domain.wheel.importers.row import fighter_in

KIND = "a spreadsheet's CSV, with a combatant in each row"

MAX_ROWS = 20_000
MAX_COLUMNS = 300
_TITLE_ROWS = 30
_HEAD_CHARACTERS = 2**16
_SUMS = ("total", "totals", "grandtotal", "subtotal", "sum", "average")
_STATS = {wheel.RULES: wheel.STATS, narrative.RULES: CHARACTERISTICS}
_COMMON = {
    "name": "character combatant charactername",
    "side": "team faction",
    "count": "number quantity groupsize qty",
}
_OTHER_NAMES = {
    wheel.RULES: {
        **_COMMON,
        "will": "wi wil",
        "perception": "pe per",
        "agility": "ag agi",
        "speed": "sp spd",
        "power": "po pow",
        "forte": "fo for",
        "steel": "st ste stl",
        "health": "he hea hlth",
        "reflexes": "re ref refl",
        "superficial": "su",
        "light": "li",
        "midi": "mi",
        "severe": "se",
        "traumatic": "tr",
        "mortal": "mo mw mortalwound",
        "hesitation": "hes",
    },
    narrative.RULES: {
        **_COMMON,
        "brawn": "br",
        "agility": "ag agi",
        "intellect": "int",
        "cunning": "cun",
        "willpower": "wil will",
        "presence": "pr pre pres",
        "tier": "type",
        "soak": "soakvalue",
        "woundthreshold": (
            "wt wthreshold woundsthreshold woundthresh maxwounds maximumwounds woundsmax woundmax totalwounds"
        ),
        "woundstaken": "currentwounds woundscurrent woundssuffered",
        "strainthreshold": "st sthreshold strainthresh maxstrain maximumstrain strainmax totalstrain",
        "straintaken": "currentstrain straincurrent strainsuffered",
        "meleedefense": "defensemelee mdef md",
        "rangeddefense": "defenseranged rdef rd",
        "defense": "def mrdefense",
    },
}
_COLUMNS = {
    rules: {other: column for column, others in names.items() for other in others.split()}
    for rules, names in _OTHER_NAMES.items()
}
# A spreadsheet takes +2 for a sum, so people guard it: '+2 or ="+2".
_GUARDED = re.compile(r"""'([+-].*)|="(.*)"|=(\+[0-9]+)""")


def read(text: str) -> Contents | None:
    for delimiter in ",;\t|":
        head = csv.reader(io.StringIO(text[:_HEAD_CHARACTERS]), delimiter=delimiter, skipinitialspace=True)
        for above, titles in enumerate(islice(filter(any, head), _TITLE_ROWS)):
            for rules, stats in _STATS.items():
                if len(set(stats).intersection(_columns(rules, titles[:MAX_COLUMNS]))) >= 4:
                    return _sheet(rules, list(islice(_rows(text, delimiter), above, None)))
    return None


def _columns(rules: str, titles: list[str]) -> list[str]:
    return [_COLUMNS[rules].get(word, word) for word in (squashed(title[:200]) for title in titles)]


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """With their numbers as the spreadsheet shows them, and without the blank ones."""
    number, well_quoted = 0, _is_well_quoted(text, delimiter)
    try:
        for number, cells in enumerate(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 1):
            if number > MAX_ROWS or any(cells[MAX_COLUMNS:]):
                raise Refusal("bad_file", f"A sheet has {MAX_ROWS:,} rows and {MAX_COLUMNS} columns at most.")
            if not well_quoted and any("\n" in cell and delimiter in cell for cell in cells):
                raise Refusal("bad_file", f"Row {number} opens a quote that it does not close.")
            if any(cells):
                yield number, cells[:MAX_COLUMNS]
    except csv.Error as error:
        raise Refusal("bad_file", f"Row {number + 1} is not valid CSV: {error}.") from None


def _is_well_quoted(text: str, delimiter: str) -> bool:
    """A stray quote within a line does no harm. One that is left open swallows the rows below it."""
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        deque(islice(rows, MAX_ROWS), maxlen=0)
    except csv.Error:
        return False
    return True


def _sheet(rules: str, rows: list[tuple[int, list[str]]]) -> Contents:
    titles = [plain_text(title) for title in rows[0][1]]
    columns = _columns(rules, titles)
    if missing := listing(column for column in ("name", *_STATS[rules]) if column not in columns):
        raise Refusal("bad_file", f"The header in row {rows[0][0]} lacks these columns: {missing}.")
    contents = Contents(rules)
    for number, raw in rows[1:]:
        cells = [_cell(cell) for cell in raw]
        filled = {column: cell for column, cell in zip(columns, cells, strict=False) if cell}
        if all(map(says_nothing, cells)) or _columns(rules, cells[: len(columns)]) == columns:
            continue
        if squashed(filled.get("name", "")) in _SUMS:
            contents.warnings.append(f"Row {number} is left out, as it sums up the others: {filled['name']}.")
        elif not all(says_nothing(filled.get(stat, "")) for stat in _STATS[rules]):
            contents.entries.append(
                Entry(filled.get("name") or f"Row {number}", partial(_read, rules, titles, columns, cells))
            )
        else:
            contents.warnings.append(
                f"Row {number} is left out, as it has no stats: {listing([cell for cell in cells if cell][:3])}."
            )
    return contents


def _cell(raw: str) -> str:
    text = "\n".join(map(plain_text, raw.strip().splitlines()))
    guarded = _GUARDED.fullmatch(text)
    return guarded[guarded.lastindex or 0] if guarded else text


def _read(rules: str, titles: list[str], columns: list[str], cells: list[str], armory: Armory) -> Draft:
    if any(cells[len(columns) :]):
        raise Unreadable("The row has more cells than the header. Put quotes around a cell that holds a separator.")
    row = Row()
    padded = [*cells, *[""] * len(columns)]
    for at, (title, column, cell) in enumerate(zip(titles, columns, padded, strict=False), 1):
        row.put(column or f"#{at}", title or f"column {at}", cell)
    draft = fighter_in(row) if rules == wheel.RULES else narrative_in(row, armory)
    draft.left_out("Columns", row.titles_left())
    return draft
