"""Logs that 0.1.0 wrote, each of which breaks one of today's rules."""

import dataclasses

import pytest

from tests.golden.released import FOLDER
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.engine import journal
from tiltyard.domain.engine.registry import rule_set

BREAKS = {
    "lost-action-forfeited": "whether a lost action, or part of a move, can be forfeited",
    "pairing-after-lock": "a locked script that follows a new pairing, and Persona in a script",
    "renamed": "whether a rewind undoes a change of name",
    "standing-after-pairing": "whom a standing script is aimed at after a new pairing",
    "target-gone": "whether the log marks an action that has a new target",
}


@pytest.mark.parametrize(("name", "rule"), BREAKS.items())
def test_it_verifies_exactly_and_only_while_the_change_is_listed(name, rule, monkeypatch):
    log = (FOLDER / f"{name}.jsonl").read_text(encoding="utf-8")
    report = verify_text(log)
    assert (report.chain, report.dice, report.rules) == ("ok", "ok", "ok"), report

    today = rule_set("fight")
    others = tuple(change for change in today.changes if change.rule != rule)
    monkeypatch.setattr(journal, "rule_set", lambda name: dataclasses.replace(today, changes=others))
    assert verify_text(log).rules == "failed"
