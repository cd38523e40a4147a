"""Files given to the command line, as a user would give them."""

import json
import tomllib

import pytest

from tiltyard.clients.cli.main import main

HEADER = "Name,Type,Brawn,Agility,Intellect,Cunning,Willpower,Presence"
FOE = """
[[combatants]]
id = "foe"
name = "Foe"
side = "foes"
characteristics = { brawn = 2, agility = 2, intellect = 2, cunning = 2, willpower = 2, presence = 2 }
"""


class Terminal:
    def __init__(self, folder, capsys):
        self.folder, self.capsys = folder, capsys

    def run(self, command, *contents, flags=()):
        """Saves each content as a file, and returns the exit code with what was printed."""
        paths = [self.folder / f"file-{number}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            written = json.dumps(content) if isinstance(content, dict | list) else content
            path.write_bytes(written.encode() if isinstance(written, str) else written)
        status = main([command, *map(str, paths), *flags])
        return status, *self.capsys.readouterr()

    def toml(self, *contents):
        status, printed, self.warnings = self.run("import", *contents)
        assert status == 0, self.warnings
        return printed

    def sheets(self, *contents):
        return tomllib.loads(self.toml(*contents))["combatants"]

    def sheet(self, *contents):
        return self.sheets(*contents)[0]

    def refusal(self, content, command="run"):
        status, _, message = self.run(command, content, flags=("--seed", "1"))
        assert status == 2
        return message

    def plays(self, content):
        return self.run("run", content, flags=("--seed", "1"))[0] == 0


@pytest.fixture
def cli(tmp_path, capsys):
    return Terminal(tmp_path, capsys)
