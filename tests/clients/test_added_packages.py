"""What a separate package can add. It is built as a wheel here, and installed with pip."""

import json
import re
import subprocess
import sys

import jsonschema
import pytest

from tests.conformance.guide import ENCOUNTER, GUIDE
from tests.installing import install
from tests.live import ENVIRONMENT, ServerProcess, tiltyard

TOSS = '''"""tosses a coin that is 100% heads

example:
  tiltyard toss 2
"""

from tiltyard.clients.cli.console import BadInput, show


def arguments(parser):
    parser.add_argument("times", type=int)


def run(args):
    if args.times < 1:
        raise BadInput("Toss it at least once.")
    show(*["heads"] * args.times)
'''
JOUST = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)[0]
# The guide's joust has every default. This one has sheets and importers, and still no `party`.
TOURNEY = """
from dataclasses import replace

import joust
from tiltyard.domain.engine.api import Setup, SheetRules, Value
from tiltyard.domain.files.importing.draft import Draft
from tiltyard.domain.files.importing.formats import Columns, Contents, Importers, entries_of


class Knight(Value, frozen=True):
    id: str
    name: str
    side: str
    lance: int
    control: str = "player"


class Lists(Setup, frozen=True, kw_only=True):
    combatants: tuple[Knight, ...] = ()


def knight(name, lance):
    draft = Draft(name)
    draft.fields["lance"] = lance
    return draft


def read_roll(root):
    if "knights" in root:
        return Contents(entries_of(root["knights"], lambda node, armory: knight(node.name, node["lance"].text)))


RULES = replace(joust.RULES, name="tourney", setup=Lists, sheets=SheetRules(questions={"lance": "How long a lance?"}))
IMPORTERS = Importers(
    json={"a herald's roll (JSON)": read_roll},
    columns=Columns(stats=("lance",), read=lambda row, armory: knight(row.take("name"), row.take("lance"))),
    figures=("lance",),
)
"""
ENTRY_POINTS = """
[tiltyard.rule_sets]
joust = joust:RULES
tourney = tourney:RULES

[tiltyard.importers]
tourney = tourney:IMPORTERS

[tiltyard.commands]
toss = coins.toss
lookup = coins.toss
bent = coins.missing
blank = coins
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    files = {"coins/__init__.py": "", "coins/toss.py": TOSS, "joust.py": JOUST, "tourney.py": TOURNEY}
    return install(tmp_path_factory.mktemp("coins"), files, ENTRY_POINTS)


@pytest.fixture(scope="module")
def server(environment, tmp_path_factory):
    server = ServerProcess(tmp_path_factory.mktemp("server") / "log.db")
    server.environment = environment
    with server:
        yield server


@pytest.fixture
def printed(environment, tmp_path):
    """Runs a command that must succeed. A table among its words is saved as a file."""

    def run(*words, **options):
        done = tiltyard(*(saved(tmp_path, word) for word in words), env=environment, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def saved(folder, word):
    if not isinstance(word, dict):
        return word
    (folder / "file.json").write_text(json.dumps(word))
    return folder / "file.json"


def test_an_added_command_runs_and_fails_as_a_built_in_one_does(environment):
    done = tiltyard("toss", 2, env=environment)
    assert (done.returncode, done.stdout) == (0, "heads\nheads\n")
    done = tiltyard("toss", 0, env=environment)
    assert (done.returncode, done.stderr) == (2, "tiltyard toss: Toss it at least once.\n")


def test_an_added_command_is_in_the_help(environment):
    assert "tosses a coin that is 100% heads" in tiltyard("--help", env=environment).stdout
    assert "  tiltyard toss 2" in tiltyard("toss", "--help", env=environment).stdout


def test_a_package_cannot_replace_a_built_in_command(environment):
    assert "vs Skill" in tiltyard("lookup", "strike", "block", env=environment).stdout


@pytest.mark.parametrize(
    ("command", "cause"), [("bent", "coins.missing cannot be loaded"), ("blank", "coins is not a module with")]
)
def test_a_broken_command_says_why_and_spares_the_help(environment, command, cause):
    done = tiltyard(command, env=environment)
    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (1, 1, True)
    assert cause in tiltyard("--help", env=environment).stdout


def test_a_rule_set_with_every_default_runs_simulates_and_imports(printed):
    assert "The winner is" in printed("run", ENCOUNTER, "--seed", 1)
    summary = json.loads(printed("simulate", ENCOUNTER, "--fights", 4, "--json"))
    assert sum(side["wins"]["count"] for side in summary["sides"]) == 4
    assert json.loads(printed("import", ENCOUNTER, "--json"))["combatants"] == ENCOUNTER["combatants"]
    jsonschema.validate(ENCOUNTER, json.loads(printed("schema")))


def test_a_rule_set_with_every_default_is_played_and_carries_its_party_on(printed, server):
    links = json.loads(printed("new", ENCOUNTER, "--server", server.url, "--bot", "kay", "--json"))["links"]
    assert "2. The helm" in printed("play", links["enid"], input="2\nquit\n")
    assert "Enid aims at the helm." in printed("play", links["spectator"], input="quit\n")
    assert json.loads(printed("party", links["gm"])) == {"rules": "joust", "combatants": ENCOUNTER["combatants"]}
    foe = {"id": "mab", "name": "Mab", "side": "black", "control": "gm"}
    printed("next", links["gm"], {"combatants": [foe]})
    assert "Where do you aim?" in printed("play", links["enid"], input="quit\n")
    assert json.loads(printed("party", links["gm"]))["combatants"] == ENCOUNTER["combatants"]


def test_sheets_that_cannot_be_carried_on_are_not_dropped_in_silence(printed, server, environment, tmp_path):
    knights = [knight | {"lance": 9} for knight in ENCOUNTER["combatants"]]
    encounter = {"rules": "tourney", "combatants": knights}
    gm = json.loads(printed("new", encounter, "--server", server.url, "--json"))["links"]["gm"]
    for words in (["party", gm], ["next", gm, saved(tmp_path, encounter)]):
        done = tiltyard(*words, env=environment)
        assert (done.returncode, "'tourney' cannot carry its characters" in done.stderr) == (1, True)


def test_a_rule_set_brings_its_own_formats_columns_and_questions(printed, environment):
    roll = printed("import", {"knights": [{"name": "Sir Kay", "lance": 9}]})
    assert roll == 'rules = "tourney"\n\n[[combatants]]\nid = "sir-kay"\nname = "Sir Kay"\nside = "party"\nlance = 9\n'
    assert printed("import", "-", input="Name;Lance\nSir Kay;9\n") == roll
    assert '# How long a lance?\nlance = "?"' in printed("import", "-", input="Name,Lance\nSir Kay,long\n")
    assert "a herald's roll (JSON)" in tiltyard("import", "-", input="Dear diary", env=environment).stderr


def modules_after(code):
    done = subprocess.run(
        [sys.executable, "-c", f"import sys\n{code}\nprint(*sys.modules)"],
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        check=True,
    )
    return done.stdout.splitlines()[-1].split()


def test_a_lookup_reads_no_entry_points():
    modules = modules_after("from tiltyard.clients.cli.main import main\nmain(['lookup', 'strike', 'block'])")
    assert not {"importlib.metadata", "msgspec"}.intersection(modules)


@pytest.mark.parametrize(("rules", "other_game"), [("fight", "narrative"), ("structured", "wheel")])
def test_a_rule_set_loads_neither_importers_nor_the_other_game(rules, other_game):
    modules = modules_after(f"from tiltyard.domain.engine.registry import rule_set\nrule_set({rules!r})")
    assert [name for name in modules if {"importers", "importing", other_game} & set(name.split("."))] == []
