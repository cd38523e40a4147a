"""The manual's links lead somewhere, and what it shows a command printing is what the command prints."""

import re
import shlex
from pathlib import Path

import pytest

from tiltyard.clients.cli.main import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text("utf-8")):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_dispute_is_told_as_the_commands_tell_it(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    shown = re.findall(
        r"```console\n\$ tiltyard (.+?)\n(.+?)```", (ROOT / "docs/audit.md").read_text("utf-8"), re.DOTALL
    )
    assert len(shown) == 4
    for command, lines in shown:
        assert main(shlex.split(command)) == 0
        printed = iter(capsys.readouterr().out.splitlines())
        assert all(line in printed for line in lines.splitlines()), command


def test_the_readme_s_commands_run(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^tiltyard (?!serve)(.+)$", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    assert len(commands) > 5
    for command in commands:
        assert main(shlex.split(command.replace("--fights 100", "--fights 2"), comments=True)) == 0, command
