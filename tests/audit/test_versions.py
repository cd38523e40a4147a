"""Old logs under rules that have changed since. Each test makes up the next version of Fight!."""

import dataclasses

import pytest
from msgspec.structs import replace

from tests.audit.forging import Forgery
from tests.duelling import Duel
from tiltyard.domain.audit.old_rules import changes_since
from tiltyard.domain.engine import journal
from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.versions import Added, Lost, Replaced, edited
from tiltyard.domain.engine.registry import rule_set, rule_set_names
from tiltyard.events import table as ev
from tiltyard.events.base import Reason

TODAY = rule_set("fight").version
NEXT = TODAY + 1


@pytest.fixture
def log():
    """Aldo is nudged, an exchange is played, and then the GM ends the duel and opens it."""
    duel = Duel()
    duel.send("gm", {"type": "nudge", "seat": "aldo"})
    duel.play_out(rounds=1)
    duel.gm("end", winner=None)
    duel.send("gm", {"type": "open"})
    return Forgery(duel.journal.export("gm").decode())


@pytest.fixture
def release(monkeypatch):
    def next_version(*changes):
        today = rule_set("fight")
        later = dataclasses.replace(today, version=NEXT, changes=(*today.changes, *changes))
        monkeypatch.setattr(journal, "rule_set", lambda name: later)

    return next_version


def rules_of(log):
    report = log.rehash().verify()
    assert (report.chain, report.dice) == ("ok", "ok")
    return report.rules, report.first_bad


def ends(case):
    return type(case.envelope.command) is cmd.End


@pytest.mark.parametrize("name", rule_set_names())
def test_every_version_lists_its_changes_and_no_change_is_ahead_of_the_version(name):
    rules = rule_set(name)
    assert max([1, *(change.version for change in changes_since(rules, 0))]) == rules.version


@pytest.mark.parametrize(("version", "words"), [(999, "upgrade"), (0, "has been none"), (-1, "has been none")])
def test_a_version_that_we_do_not_know_fails(log, version, words):
    commit, ending = log.find("EncounterEnded")
    ending["winner"], commit["rules"] = "nobody", version
    assert rules_of(log) == ("failed", commit["seq"])
    assert words in log.verify().reasons["rules"]


def test_versions_may_go_up_in_a_log_and_never_down(log, release):
    release()
    for commit in log.commits[3:]:
        commit["rules"] = NEXT
    assert rules_of(log) == ("ok", None)
    log.commits[5]["rules"] = TODAY
    assert rules_of(log) == ("failed", 6)


def drop(value, key):
    """Takes the field out of every reason, however deep."""
    if isinstance(value, dict) and "rule" in value and "type" not in value:
        value.pop(key, None)
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        drop(part, key)


def test_an_added_field_may_be_missing_from_old_commits_alone(log, release):
    drop([commit["events"] for commit in log.commits], "note")
    status, first = rules_of(log)
    assert status == "failed"
    release(Added(version=NEXT, rule="notes on reasons", fields={Reason: ("note",)}))
    assert rules_of(log) == ("ok", None)
    for commit in log.commits:
        commit["rules"] = NEXT
    assert rules_of(log) == ("failed", first)


def test_an_added_field_cannot_be_forged_into_an_old_commit(log, release):
    release(Added(version=NEXT, rule="plural names", fields={ev.Enrolled: ("plural",)}))
    log.find("Enrolled")[1]["plural"] = True
    assert rules_of(log) == ("failed", 1)


def test_an_added_event_may_be_missing_from_old_commits(log, release):
    commit, nudge = log.find("Nudged")
    commit["events"].remove(nudge)
    assert rules_of(log) == ("failed", commit["seq"])
    release(Added(version=NEXT, rule="nudges", events=(ev.Nudged,)))
    assert rules_of(log) == ("ok", None)


def test_a_replaced_rule_is_checked_as_it_was(log, release):
    def by_fiat(case, decide):
        return edited(decide(case), lambda e: [replace(e, how="fiat") if type(e) is ev.EncounterEnded else e])

    release(Replaced(version=NEXT, rule="how the GM ends it", bears_on=ends, formerly=by_fiat))
    commit, ending = log.find("EncounterEnded")
    ending["how"] = "fiat"
    assert rules_of(log) == ("ok", None)
    ending["winner"] = "nobody"
    assert rules_of(log) == ("failed", commit["seq"])


def test_a_lost_rule_seals_only_the_events_and_commits_that_it_bears_on(log, release):
    release(Lost(version=NEXT, rule="how the GM ends it", bears_on=ends, may_differ=(ev.EncounterEnded, ev.Nudged)))
    assert rules_of(log) == ("ok", None)
    commit, ending = log.find("EncounterEnded")
    ending["how"] = "fiat"
    assert rules_of(log) == ("sealed", None)
    assert f"version {NEXT} changed how the GM ends it (commit {commit['seq']})" in log.verify().reasons["rules"]
    commit["events"].append({"type": "TypedDiceSet", "allowed": True})
    assert rules_of(log) == ("failed", commit["seq"])
    earlier, nudge = log.find("Nudged")
    nudge["seat"] = "bren"
    assert rules_of(log) == ("failed", earlier["seq"])


def test_a_lost_rule_seals_a_command_that_is_now_refused_only_if_it_did_no_more(log, release):
    def nudges(case):
        return type(case.envelope.command) is cmd.Nudge

    release(Lost(version=NEXT, rule="who can be nudged", bears_on=nudges, may_differ=(ev.Nudged,)))
    commit, nudge = log.find("Nudged")
    commit["command"]["seat"] = nudge["seat"] = "spectator"
    assert rules_of(log) == ("sealed", None)
    commit["events"].append({"type": "TypedDiceSet", "allowed": True})
    assert rules_of(log) == ("failed", commit["seq"])
