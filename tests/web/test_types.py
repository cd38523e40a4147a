"""The page is type-checked against declarations that are generated from the server's own types."""

import shutil
import subprocess

import pytest
from msgspec import Struct

from tests.live import ROOT
from tools import page_types
from tools.typescript import Declarations

TSC = ROOT / "node_modules/.bin/tsc"


class Pair(Struct, array_like=True):
    left: int
    right: str


class Always(Struct):
    count: int = 0


class Sparse(Struct, omit_defaults=True, tag="sparse", rename={"pairs": "twos"}):
    pairs: tuple[Pair | None, ...]
    more: dict[int, Always] = {}


def test_a_field_is_optional_only_where_the_server_may_leave_it_out():
    file = Declarations({})
    assert file.type_of(Sparse) == "Sparse"
    assert file.text().splitlines() == [
        "export type Always = { count: number };",
        "export type Pair = [left: number, right: string];",
        'export type Sparse = { type: "sparse"; twos: (Pair | null)[]; more?: Record<string, Always> };',
    ]


def test_the_generated_types_are_up_to_date():
    for path, text in page_types.generated().items():
        assert path.read_text() == text, "Run `make types`."


@pytest.mark.skipif(not TSC.exists(), reason="TypeScript is not installed: npm install")
def test_renaming_a_field_of_the_servers_breaks_the_pages_type_check(tmp_path):
    shutil.copytree(ROOT / "clients/web", tmp_path / "clients/web")
    shutil.copy(ROOT / "tsconfig.json", tmp_path)
    renamed = ("last_move", "revealed", "wound_threshold")
    for path, text in page_types.generated().items():
        for field in renamed:
            text = text.replace(f" {field}:", f" new_{field}:")
        (tmp_path / path.relative_to(ROOT)).write_text(text)
    errors = subprocess.run([TSC], cwd=tmp_path, capture_output=True, text=True).stdout
    assert [field for field in renamed if f"Property '{field}' does not exist" not in errors] == []
