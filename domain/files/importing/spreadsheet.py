"""A spreadsheet's CSV, with a combatant in each row."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.reading.spelling import plain_text, squashed
from tiltyard.domain.files.importing.cells import says_nothing
from tiltyard.domain.files.importing.draft import Draft, listing
from tiltyard.domain.files.importing.formats import Armory, Columns, Contents, Entry
from tiltyard.domain.files.importing.node import Unreadable
from tiltyard.domain.files.importing.row import Row

KIND = "a spreadsheet's CSV, with a combatant in each row"

MAX_ROWS = 20_000
MAX_COLUMNS = 300
_TITLE_ROWS = 30
_HEAD_CHARACTERS = 2**16
_SUMS = ("total", "totals", "grandtotal", "subtotal", "sum", "average")
_OTHER_TITLES = {
    "name": "character combatant charactername",
    "side": "team faction",
    "count": "number quantity groupsize qty",
}
_STATS_TO_TELL = 4
"""A row with this many of a game's stats is that game's header, and is told of those that it lacks."""
# A spreadsheet takes +2 for a sum, so people guard it: '+2 or ="+2".
_GUARDED = re.compile(r"""'([+-].*)|="(.*)"|=(\+[0-9]+)""")


def read(text: str, games: Mapping[str, Columns]) -> tuple[str, Contents] | None:
    """The name of the rule set whose header the sheet has, and what the sheet holds."""
    headers = {rules: _Header(columns) for rules, columns in games.items()}
    for delimiter in ",;\t|":
        head = csv.reader(io.StringIO(text[:_HEAD_CHARACTERS]), delimiter=delimiter, skipinitialspace=True)
        for rows_above, titles in enumerate(islice(filter(any, head), _TITLE_ROWS)):
            for rules, header in headers.items():
                if header.fits(titles[:MAX_COLUMNS]):
                    return rules, _sheet(header, list(islice(_rows(text, delimiter), rows_above, None)))
    return None


class _Header:
    """Reads titles as one game's columns."""

    def __init__(self, game: Columns) -> None:
        self.game = game
        other_titles = {**_OTHER_TITLES, **game.other_titles}
        self._column_of = {title: column for column, titles in other_titles.items() for title in titles.split()}

    def columns(self, titles: list[str]) -> list[str]:
        return [self._column_of.get(word, word) for word in (squashed(title[:200]) for title in titles)]

    def fits(self, titles: list[str]) -> bool:
        stats = set(self.game.stats)
        return len(stats.intersection(self.columns(titles))) >= min(len(stats), _STATS_TO_TELL)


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


def _sheet(header: _Header, rows: list[tuple[int, list[str]]]) -> Contents:
    (header_row, raw_titles), stats = rows[0], header.game.stats
    titles = [plain_text(title) for title in raw_titles]
    columns = header.columns(titles)
    if missing := listing(column for column in ("name", *stats) if column not in columns):
        raise Refusal("bad_file", f"The header in row {header_row} lacks these columns: {missing}.")
    contents = Contents()
    for number, raw in rows[1:]:
        cells = [_cell(cell) for cell in raw]
        repeats_header = header.columns(cells[: len(columns)]) == columns
        if repeats_header or all(map(says_nothing, cells)):
            continue
        filled = {column: cell for column, cell in zip(columns, cells, strict=False) if cell}
        name = filled.get("name", f"Row {number}")
        if squashed(name) in _SUMS:
            contents.warnings.append(f"Row {number} is left out, as it sums up the others: {name}.")
        elif all(says_nothing(filled.get(stat, "")) for stat in stats):
            first_cells = listing([cell for cell in cells if cell][:3])
            contents.warnings.append(f"Row {number} is left out, as it has no stats: {first_cells}.")
        else:
            contents.entries.append(Entry(name, partial(_read, header.game, titles, columns, cells)))
    return contents


def _cell(raw: str) -> str:
    text = "\n".join(map(plain_text, raw.strip().splitlines()))
    guarded = _GUARDED.fullmatch(text)
    return guarded[guarded.lastindex or 0] if guarded else text


def _read(game: Columns, titles: list[str], columns: list[str], cells: list[str], armory: Armory) -> Draft:
    if any(cells[len(columns) :]):
        raise Unreadable("The row has more cells than the header. Put quotes around a cell that holds a separator.")
    row = Row()
    padded = [*cells, *[""] * len(columns)]
    for at, (title, column, cell) in enumerate(zip(titles, columns, padded, strict=False), 1):
        row.put(column or f"#{at}", title or f"column {at}", cell)
    draft = game.read(row, armory)
    draft.left_out("Columns", row.titles_left())
    return draft
