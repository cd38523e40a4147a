import dataclasses

import pytest

from tests.audit.forging import Forgery, dump, misses, other_than, sha
from tests.duelling import AVOID, Duel
from tests.golden.make import LOGS, golden
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.engine import journal
from tiltyard.domain.engine.registry import rule_set
from tiltyard.events.commit import LogError


@pytest.fixture
def log():
    return Forgery(golden("disputed"))


def verdicts(report):
    return report.chain, report.dice, report.rules, report.first_bad


@pytest.mark.parametrize("name", LOGS)
def test_the_documented_hash_is_the_stored_one(name):
    assert Forgery(golden(name)).rehash().text == golden(name)


@pytest.mark.parametrize("name", ["disputed", "alley"])
def test_a_changed_value_is_caught_at_its_commit(name):
    honest = Forgery(golden(name))
    values = honest.one_value_of_each_kind()
    assert len(values) > 50
    assert list(misses(honest, values)) == []


@pytest.mark.parametrize("field", ["encounter", "seat", "commits", "head"])
def test_a_changed_header_fails(log, field):
    log.header[field] = other_than(log.header[field])
    assert log.verify().chain == "failed"


@pytest.mark.parametrize("name", LOGS)
def test_a_dropped_or_swapped_commit_is_caught_there(name):
    honest = Forgery(golden(name))
    whole = list(honest.commits)
    for seq in range(1, len(whole), 1 + len(whole) // 12):
        honest.commits = whole[: seq - 1] + whole[seq:]
        assert honest.verify().first_bad == seq
        honest.commits = [*whole[: seq - 1], whole[seq], whole[seq - 1], *whole[seq + 1 :]]
        assert f"Line {seq + 1} holds commit {seq + 1}" in honest.verify().reasons["chain"]


def test_a_roll_dropped_with_every_hash_made_again_is_caught_there(log):
    commit, _ = log.find("DiceRolled")
    seq = commit["seq"]
    log.commits.remove(commit)
    assert log.rehash().verify().first_bad == seq


def test_a_shortened_history_is_caught_by_a_receipt_alone():
    duel = Duel()
    for text in ("One.", "Two."):
        duel.send("aldo", {"type": "say", "text": text})
    log = Forgery(duel.journal.export("aldo").decode())
    receipt = log.receipt(duel.table.seq)
    log.commits.pop()
    assert log.rehash().verify().first_bad is None
    assert log.verify(receipt).first_bad == duel.table.seq


def test_a_rewritten_history_is_caught_by_any_later_receipt(log):
    receipt = log.receipt(20)
    log.commits[2]["time"] += 1
    assert verdicts(log.rehash().verify()) == ("ok", "ok", "ok", None)
    assert verdicts(log.verify(receipt)) == ("failed", "ok", "ok", 20)


def rolled_by_the_server(log):
    rolls = [
        (c, e) for c in log.commits for e in c["events"] if e["type"] == "DiceRolled" and not any(e["faces"][0][3:])
    ]
    return rolls[-1][0]["seq"], rolls[-1][1]["faces"][0]


def test_a_forged_face_fails_the_dice(log):
    seq, face = rolled_by_the_server(log)
    face[1] = face[1] % 6 + 1
    report = log.rehash().verify()
    assert verdicts(report) == ("ok", "failed", "failed", seq)
    assert "the seed gives" in report.reasons["dice"]


def test_a_forged_face_cannot_pass_as_typed_in(log):
    seq, face = rolled_by_the_server(log)
    face[1:] = [face[1] % 6 + 1, face[2], True]
    report = log.rehash().verify()
    assert (report.dice, report.first_bad) == ("failed", seq)


def test_a_forged_outcome_fails_the_rules(log):
    commit, ending = log.find("EncounterEnded")
    ending["winner"] = "nobody"
    assert verdicts(log.rehash().verify()) == ("ok", "ok", "failed", commit["seq"])


def test_a_script_cannot_change_between_its_seal_and_its_reveal(log):
    commit, reveal = log.find("VolleyRevealed", combatant="bren")
    reveal["moves"][0]["action"] = "strike"
    report = log.rehash().verify()
    assert report.first_bad == commit["seq"]
    assert "other than what was sealed" in report.reasons["chain"]


def test_another_seed_does_not_give_these_dice(log):
    commit, committed = log.find("SeedCommitted", stream="public")
    opening = next(opening for opening in commit["openings"] if opening["seal"] == committed["seal"])
    opening["value"] = log.find("SeedRevealed", stream="public")[1]["seed"] = "f" * 64
    opening["seal"] = committed["seal"] = sha(opening["salt"] + dump(opening["value"]))
    assert log.rehash().verify().dice == "failed"


def test_only_erased_words_may_be_missing(log):
    assert "regret" not in log.text
    commit, _ = log.find("Challenged")
    commit["openings"] = []
    assert (log.verify().chain, log.verify().first_bad) == ("failed", commit["seq"])


def test_what_cannot_be_checked_is_sealed_and_never_ok():
    duel = Duel(seed=None)
    duel.gm("improvise", combatant="aldo", ability="speed", obstacle=1)
    duel.script(bren=AVOID)
    report = verify_text(duel.journal.export("aldo").decode())
    assert verdicts(report) == ("ok", "sealed", "sealed", None)
    assert "seed is not revealed" in report.reasons["dice"]
    assert "secret" in report.reasons["rules"]


def test_revealing_the_seed_lets_a_player_check_the_dice_mid_fight():
    duel = Duel(seed=None).play_out(rounds=1)
    duel.send("aldo", {"type": "reveal_seed"})
    assert verify_text(duel.journal.export("aldo").decode()).dice == "ok"


def test_an_old_log_is_still_checked_when_the_version_goes_up(log, monkeypatch):
    later = dataclasses.replace(rule_set("fight"), version=rule_set("fight").version + 1)
    monkeypatch.setattr(journal, "rule_set", lambda name: later)
    assert verdicts(log.verify()) == ("ok", "ok", "ok", None)
    commit, ending = log.find("EncounterEnded")
    ending["winner"] = "nobody"
    assert verdicts(log.rehash().verify()) == ("ok", "ok", "failed", commit["seq"])


def test_a_truncated_log_names_the_line_and_the_cause(log):
    last = len(log.commits) + 1
    assert f"Line {last} is not a whole commit" in verify_text(log.text[:-30]).reasons["chain"]
    log.commits.pop()
    assert f"Line {last - 1} ends the log" in log.verify().reasons["chain"]
    assert "cut off" in log.verify().reasons["chain"]


def test_a_newer_format_says_to_upgrade(log):
    log.header |= {"format": 2, "more": True}
    with pytest.raises(LogError, match=r"Line 1.*format 2.*Upgrade"):
        log.verify()


def test_a_field_that_no_version_wrote_is_a_forgery(log):
    commit, event = log.find("DamageApplied")
    event["healed"] = True
    assert verdicts(log.rehash().verify()) == ("ok", "ok", "failed", commit["seq"])
