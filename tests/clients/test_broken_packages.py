"""A broken package says what is wrong with it, and spoils nothing else."""

import json

import pytest

from tests.installing import install
from tests.live import ROOT, tiltyard

RULES = """
from dataclasses import replace
from tiltyard.examples.plugin.rock_paper_scissors import RULES

IMPOSTOR = replace(RULES, name="fight")
"""
ENTRY_POINTS = """
[tiltyard.rule_sets]
missing = broken.nowhere:RULES
number = broken:NUMBER
misnamed = broken.rules:RULES
fight = broken.rules:IMPOSTOR

[tiltyard.importers]
missing = broken.nowhere:IMPORTERS
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    files = {"broken/__init__.py": "NUMBER = 7", "broken/rules.py": RULES}
    return install(tmp_path_factory.mktemp("broken"), files, ENTRY_POINTS)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing", "cannot be loaded"), ("number", "is not of the type RuleSet"), ("misnamed", "calls itself 'rps'")],
)
def test_a_file_that_names_a_broken_rule_set_is_told_why(environment, tmp_path, name, cause):
    (tmp_path / "encounter.toml").write_text(f'rules = "{name}"')
    done = tiltyard("conform", tmp_path / "encounter.toml", env=environment)
    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (2, 1, True)


def test_the_built_in_rule_sets_keep_their_schema_and_cannot_be_replaced(environment):
    definitions = json.loads(tiltyard("schema", env=environment).stdout)["$defs"]
    assert {name.partition(".")[0] for name in definitions} == {"fight", "structured"}
    assert "fight.Options" in definitions


def test_other_importers_still_work(environment):
    done = tiltyard("import", ROOT / "tests/files/samples/fighters.csv", env=environment)
    assert (done.returncode, "[[combatants]]" in done.stdout) == (0, True)
    assert "The importers for missing were left out" in done.stderr
