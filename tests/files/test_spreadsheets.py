import csv
import io

import pytest

from tests.files.reading import HEADER, fields, imported, one_row, refusal, text, typed, warned


def saved(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


WAYS = {
    "semicolons": lambda rows: saved(rows, delimiter=";"),
    "tabs": lambda rows: saved(rows, delimiter="\t"),
    "excel's hint": lambda rows: "sep=;\n" + saved(rows, delimiter=";"),
    "every cell quoted": lambda rows: saved(rows, quoting=csv.QUOTE_ALL),
    "a title": lambda rows: saved([["Our party, spring"], [""] * 5, *rows]),
    "blank rows": lambda rows: saved([rows[0], [], rows[1], [""] * len(rows[0]), rows[2], []]),
    "blank columns": lambda rows: saved([["", *row, "", ""] for row in rows]),
    "the header again": lambda rows: saved([rows[0], rows[1], rows[0], rows[2]]),
    "a shouted header": lambda rows: saved([[title.upper() for title in rows[0]], *rows[1:]]),
    "padding": lambda rows: saved([[f" {cell}\xa0" for cell in row] for row in rows]),
    "columns reversed": lambda rows: saved([row[::-1] for row in rows]),
    "decimals": lambda rows: saved([[f"{cell},00" if cell.isdigit() else cell for cell in row] for row in rows]),
    "exponents": lambda rows: saved([[f"{int(c):.1E}" if c.isdigit() else c for c in row] for row in rows]),
    "small shades": lambda rows: saved(rows).replace("B4", "b4").replace("G4", "g 4"),
    "a guarded plus": lambda rows: saved(rows).replace("+2", "'+2"),
    "a row of dashes": lambda rows: saved([rows[0], ["", *"-" * 9], *rows[1:]]),
    "wide letters": lambda rows: saved(rows).replace("Medium", "\uff2dedium").replace("long", "\uff4cong"),
    "a row of totals": lambda rows: saved([*rows, ["Total", "", *["8"] * 8]]),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", ["crew.csv", "fighters.csv"])
def test_a_sheet_saved_another_way_reads_the_same(name, way):
    rows = list(csv.reader(io.StringIO(text(name))))
    assert typed(WAYS[way](rows)).combatants == imported(name).combatants


def test_a_bad_row_is_named_and_the_others_are_kept():
    result = typed(f"{HEADER}\nAda,3,2,2,2,2,2\nBo,#REF!,2,2,2,2,2\nCy,3,2,2,2,2,2,9\n")
    assert [(sheet["name"], sheet["characteristics"]["brawn"]) for sheet in result.combatants] == [
        ("Ada", 3),
        ("Bo", "?"),
    ]
    assert warned(result, "Bo", "brawn", "'#REF!' is not a whole number", "asked for")
    assert warned(result, "Cy", "more cells than the header")


def test_a_quote_left_open_is_refused_and_a_long_note_is_not():
    assert "Row 2 opens a quote" in refusal(typed, f'{HEADER}\n"Ada,3,2,2,2,2,2\nBo,3,2,2,2,2,2\n')
    note = "a, b, c, d, e, f, g, h\ni, j, k, l, m, n, o, p"
    assert one_row("Notes", f'"{note}"').combatants[0]["notes"] == note


def test_a_missing_column_is_named():
    assert "lacks these columns: presence" in refusal(typed, "Name,Brawn,Agility,Intellect,Cunning,Willpower\n")


def test_namesakes_get_ids_of_their_own_and_one_side_has_one_spelling():
    result = typed(f"{HEADER},Side\nGM,3,2,2,2,2,2,Crew\nAda,3,2,2,2,2,2,crew\nAda,3,2,2,2,2,2,CREW\n")
    assert [fields(sheet, "id", "side") for sheet in result.combatants] == [
        ("gm-2", "Crew"),
        ("ada", "Crew"),
        ("ada-2", "Crew"),
    ]
