"""What a separate package can add. It is built as a wheel here, and installed with pip."""

import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.live import ENVIRONMENT, ROOT, tiltyard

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
ENTRY_POINTS = """
[tiltyard.commands]
toss = coins.toss
lookup = coins.toss
bent = coins.missing
blank = coins
"""


def install(folder, files, entry_points):
    """Returns an environment in which the package is installed."""
    about = "coins-1.0.dist-info"
    files = {
        **files,
        f"{about}/METADATA": "Metadata-Version: 2.1\nName: coins\nVersion: 1.0\n",
        f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{about}/entry_points.txt": entry_points,
        f"{about}/RECORD": "",
    }
    wheel, site = folder / "coins-1.0-py3-none-any.whl", folder / "site"
    with ZipFile(wheel, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-index", "--target", site, wheel], check=True)
    return ENVIRONMENT | {"PYTHONPATH": f"{ROOT}:{site}"}


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    return install(tmp_path_factory.mktemp("coins"), {"coins/__init__.py": "", "coins/toss.py": TOSS}, ENTRY_POINTS)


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
