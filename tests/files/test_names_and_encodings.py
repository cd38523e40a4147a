# ruff: noqa: RUF001  (names in other scripts)

import pytest

from tests.files.reading import fields
from tests.files.terminal import FOE, HEADER


def test_names_in_any_script_get_ids_of_their_own_and_latin_ones_keep_theirs(cli):
    names = ["Вера", "Vera", "Νίκος", "さくら", "Aroo'Meh", "Søren Weiß", "Zoë 🗡", "🗡"]
    sheets = cli.sheets(HEADER + "".join(f"\n{name},PC,2,2,2,2,2,2" for name in names))
    ids = ["vera", "vera-2", "nikos", "sakura", "aroomeh", "soren-weiss", "zoe", "combatant"]
    assert [fields(sheet, "id", "name") for sheet in sheets] == list(zip(ids, names, strict=True))


@pytest.mark.parametrize(
    ("encoding", "names", "told"),
    [
        ("cp1250", ["Łukasz", "Jiří Dvořák"], "Windows-1250"),
        ("cp1251", ["Ян", "Вера"], "Windows-1251"),
        ("cp1252", ["Hélène", "Muñoz"], "Windows-1252"),
        ("cp1253", ["Νίκος", "Ελένη"], "Windows-1253"),
        ("cp932", ["さくら", "武蔵"], "Shift JIS"),
    ],
)
def test_a_code_page_is_read_and_the_guess_is_shown(cli, encoding, names, told):
    sheets = cli.sheets((HEADER + "".join(f"\n{name},PC,2,2,2,2,2,2" for name in names)).encode(encoding))
    assert [sheet["name"] for sheet in sheets] == names
    assert told in cli.warnings
    assert repr(names[0]) in cli.warnings


def test_the_guess_is_shown_for_an_encounter_file_too(cli):
    content = f'rules = "structured"{FOE.replace("foe", "oleg").replace("Foe", "Олег Бандит")}{FOE}'
    status, story, warnings = cli.run("run", content.encode("cp1251"), flags=("--seed", "1"))
    assert (status, "Олег Бандит" in story, "read as Windows-1251" in warnings) == (0, True, True)
