"""The manual's links lead somewhere, and what it shows a command printing is what the command prints."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.live import ENVIRONMENT, KEY, ServerProcess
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


def test_the_manual_s_dispute_goes_as_it_says(tmp_path):
    blocks = re.findall(r"```console\n(.+?)```", (ROOT / "docs/audit.md").read_text("utf-8"), re.DOTALL)
    steps = re.findall(r"^\$ (.+)\n((?:(?!\$ ).+\n)*)", "".join(blocks), re.MULTILINE)
    assert len(steps) > 10
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    earlier = f'tiltyard() {{ "{sys.executable}" -m tiltyard "$@"; }}\n'
    with ServerProcess(tmp_path / "log.db") as server:
        names = {**ENVIRONMENT, "HOST": f"{server.url}#host={KEY}"}
        for command, shown in steps:
            if re.match(r"[A-Z]+=", command):
                earlier += f"{command}\n"
                continue
            done = subprocess.run(
                ["sh", "-c", earlier + command], cwd=tmp_path, env=names, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stderr
            names |= {
                seat.upper(): link for seat, link in re.findall(r"^ +(\w+) +(http\S+)", done.stdout, re.MULTILINE)
            }
            printed = iter(done.stdout.splitlines())
            assert [line for line in shown.splitlines() if line not in printed] == [], done.stdout


def test_the_readme_s_commands_run(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^tiltyard (?!serve)(.+)$", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    assert len(commands) > 5
    for command in commands:
        assert main(shlex.split(command.replace("--fights 100", "--fights 2"), comments=True)) == 0, command
