"""The browser's checker beside `tiltyard verify`."""

import re
from random import Random

import pytest

from tests.audit.forging import Forgery, dump, other_than, sha
from tests.duelling import BLOCK_FIRST, STRIKE_FIRST, Duel
from tests.golden.make import LOGS, golden
from tests.installing import install
from tests.kit import Game, example
from tests.live import ROOT, tiltyard
from tests.web.proof.kit import by_python
from tiltyard.domain.conformance.random_play import RandomPlayer
from tiltyard.domain.engine.journal import Journal
from tiltyard.events.wheel.fight import ActionResolved

NEEDS_THE_RULE_SET = re.compile(r"Commit \d+ (cannot be read|does not fit the commits before it|names the rule set)")
"""How Python fails a chain whose hashes hold, when an event is not of its rule set's types or does not fold."""


def exports(journal):
    return [journal.export(seat).decode() for seat in (*journal.table.house.seats, "spectator")]


@pytest.mark.parametrize("name", LOGS)
def test_a_golden_log_holds_and_each_seat_s_earlier_export_gets_the_same_answer(verifier, name):
    assert verifier.pick(golden(name)) == "ok"
    assert by_python(golden(name)) == ("ok", "ok")
    whole = Game.from_log(golden(name)).journal
    for upto in (len(whole.records) // 2, len(whole.records) - 1):
        for text in exports(Journal(whole.rules, whole.records[:upto])):
            assert verifier.drop(text)[:2] == by_python(text)


@pytest.mark.parametrize("name", ["two-on-one", "firefight", "debate"])
def test_random_play_never_fails_and_gets_the_same_answer(verifier, name):
    game = Game(example(name) | {"typed_dice": True}, seed=None)
    player = RandomPlayer(game, Random(name))
    for _ in range(3):
        for _ in range(120):
            player.step()
        for text in exports(game.journal):
            assert verifier.drop(text) == ("ok", by_python(text)[1], None)


def test_a_log_with_an_act_played_again_holds_for_every_seat(verifier):
    duel = Duel(seed=None)
    duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)
    struck = next(c.seq for c in duel.journal.commits if any(type(event) is ActionResolved for event in c.events))
    duel.send("bren", {"type": "challenge", "commit": struck, "text": "I was on the steps."})
    modifier = {"type": "add_modifier", "combatant": "bren", "name": "High ground", "dice": 1}
    duel.gm("verdict", challenge=duel.table.seq, verdict="replayed", correction=modifier)
    duel.play_out()
    # Nothing happened behind the screen, so the correction leaves every die open to everyone's check.
    for seat in ("gm", "bren", "spectator"):
        text = duel.journal.export(seat).decode()
        assert '"PlayedAgain"' in text
        assert verifier.drop(text)[:2] == by_python(text) == ("ok", "ok")
        verifier.sees(re.compile(r"All \d+ public dice follow"))


@pytest.mark.parametrize("name", ["disputed", "alley", "evening-fork", "by-post"])
def test_a_changed_value_gets_the_same_answer_unless_only_the_rule_set_can_tell(verifier, name):
    honest = Forgery(golden(name))
    of_the_proof = {"faces", "proof", "seal", "to", "openings", "seed", "stream", "value", "moves"}
    kinds = honest.one_value_of_each_kind()
    sample = {*Random(name).sample(kinds, 40), *(value for value in kinds if of_the_proof & set(value[1]))}
    caught_after_rehashing = 0
    for seq, path in sorted(sample, key=str):
        forged = honest.changed(seq, path)
        assert verifier.drop(forged.text) == (*by_python(forged.text), seq), (seq, path)

        report = forged.rehash().verify()
        found = verifier.drop(forged.text)
        caught_after_rehashing += "failed" in found
        if not NEEDS_THE_RULE_SET.match(report.reasons.get("chain", "")):
            assert found[:2] == (report.chain, report.dice), (seq, path)
            continue
        verifier.fill("Your receipt (optional)", "{}:{}".format(*honest.receipt(len(honest.commits))))
        assert verifier.drop(forged.text)[0] == "failed", (seq, path)
        verifier.fill("Your receipt (optional)", "")
    assert caught_after_rehashing > 10


def last_face(log):
    rolls = [event for commit in log.commits for event in commit["events"] if event["type"] == "DiceRolled"]
    return [face for roll in rolls for face in roll["faces"] if not any(face[3:])][-1]


def another_face(log):
    face = last_face(log)
    face[1] = face[1] % 6 + 1


def passed_as_typed(log):
    face = log.find("DiceRolled")[1]["faces"][0]
    face[1:] = [face[1] % 6 + 1, face[2], True]


def a_die_skipped(log):
    last_face(log)[2] += 1


def a_seventh_face(log):
    last_face(log)[1] = 7


def a_die_of_no_rule_set(log):
    last_face(log)[0] = "d20"


def a_kept_face_changed(log):
    face = log.find("DiceReused")[1]["faces"][0]
    face[1] = face[1] % 6 + 1


def another_seed(log):
    commit, committed = log.find("SeedCommitted", stream="public")
    opening = next(opening for opening in commit["openings"] if opening["seal"] == committed["seal"])
    opening["value"] = log.find("SeedRevealed", stream="public")[1]["seed"] = "f" * 64
    opening["seal"] = committed["seal"] = sha(opening["salt"] + dump(opening["value"]))


def another_random_value(log):
    log.find("EntropyAdded")[1]["value"] = "0" * 16


def another_script(log):
    log.find("VolleyRevealed", combatant="bren")[1]["moves"][0]["action"] = "strike"


def a_later_volley_played_first(log):
    """The proof is a true one, of another of the same player's secrets."""
    commit, later = log.find("VolleyScripted", combatant="bren", volley=2)
    opening = next(opening for opening in commit["openings"] if opening["seal"] == later["seal"])
    reveal = log.find("VolleyRevealed", combatant="bren", volley=1)[1]
    reveal["moves"], reveal["proof"]["salt"] = opening["value"], opening["salt"]


def a_reveal_with_no_proof(log):
    del log.find("VolleyRevealed")[1]["proof"]


def words_left_out(log):
    log.find("Challenged")[0]["openings"] = []


def an_opening_given_twice(log):
    log.find("Challenged")[0]["openings"] *= 2


def a_salt_that_takes_from_its_value(log):
    commit, said = log.find("Challenged")[0], log.find("Challenged")[0]["events"][-1]
    [opening] = commit["openings"]
    opening["salt"] += "1"
    opening["seal"] = said["seal"] = sha(opening["salt"] + dump(opening["value"]))


def words_in_the_clear(log):
    log.find("Said")[1]["text"] = "Not what was said."


def a_rewind_to_the_future(log):
    log.find("Rewound")[1]["to"] = 30


FORGERIES = {
    another_face: ("ok", "failed", "the seed gives"),
    passed_as_typed: ("ok", "failed", "nobody was asked to throw it"),
    a_die_skipped: ("ok", "failed", "stands where die"),
    a_seventh_face: ("ok", "failed", "which no d6 die can"),
    a_die_of_no_rule_set: ("ok", "failed", "which these rules do not have"),
    a_kept_face_changed: ("ok", "failed", "a kept face that was never rolled"),
    another_seed: ("ok", "failed", "the seed gives"),
    another_random_value: ("ok", "failed", "the seed gives"),
    another_script: ("failed", "sealed", "other than what was sealed"),
    a_later_volley_played_first: ("failed", "sealed", "other than what was sealed"),
    a_reveal_with_no_proof: ("failed", "sealed", "other than what was sealed"),
    words_left_out: ("failed", "sealed", "lacks a secret that gm may read"),
    an_opening_given_twice: ("failed", "sealed", "does not match its seal"),
    a_salt_that_takes_from_its_value: ("failed", "sealed", "does not match its seal"),
    words_in_the_clear: ("failed", "sealed", "a secret that is not sealed"),
    a_rewind_to_the_future: ("failed", "sealed", "no earlier commit"),
}


def test_a_forgery_with_every_hash_made_again_fails_at_the_same_commit(verifier):
    for forge, (chain, dice, reason) in FORGERIES.items():
        log = Forgery(golden("disputed"))
        forge(log)
        report = log.rehash().verify()
        assert (report.chain, report.dice) == (chain, dice), forge.__name__
        # Python's own first bad commit may be an earlier one, which fails only the rules.
        blamed = re.search(r"ommit (\d+)", report.reasons["chain" if chain == "failed" else "dice"])
        assert verifier.drop(log.text) == (chain, dice, int(blamed[1])), forge.__name__
        assert reason in verifier.result.inner_text(), forge.__name__


def test_a_changed_header_or_order_fails_at_the_same_commit(verifier):
    forgeries = [Forgery(golden("disputed")) for _ in range(7)]
    for log, field in zip(forgeries, ["encounter", "seat", "commits", "head"], strict=False):
        log.header[field] = other_than(log.header[field])
    del forgeries[4].commits[9]
    forgeries[5].commits.reverse()
    forgeries[6].commits.pop()
    for log in forgeries:
        assert verifier.drop(log.text) == ("failed", "sealed", log.verify().first_bad)


def test_a_seat_s_export_cannot_hold_another_s_secret(verifier):
    duel = Duel(seed=None)
    duel.script(bren="avoid / avoid / avoid, avoid")
    log = Forgery(duel.journal.export("bren").decode())
    log.header["seat"] = "aldo"
    assert verifier.drop(log.text) == ("failed", "sealed", log.verify().first_bad)
    verifier.sees("has a secret that aldo may not read")


def test_events_and_fields_of_a_later_release_are_passed_over(verifier):
    log = Forgery(golden("by-post"))
    last = log.commits[-1]
    last["events"] += [{"type": "constructor"}, {"type": "Stamped", "seal": "wax", "proof": "none", "prev": 1}]
    log.commits[-1] = {"again": 3, **last}
    assert verifier.drop(log.rehash().text) == ("ok", "ok", None)


def test_a_die_of_a_later_version_is_left_unchecked_and_named(verifier):
    log = Forgery(golden("disputed"))
    last_face(log)[0] = "fudge"
    for commit in log.commits[22:]:
        commit["rules"] = 99
    assert verifier.drop(log.rehash().text) == ("ok", "sealed", None)
    verifier.sees("1 “fudge” die, since this checker does not know how many sides")


def test_another_package_s_reveals_are_checked(verifier, tmp_path):
    plugin = ROOT / "examples/plugin"
    environment = install(
        tmp_path,
        {"rock_paper_scissors.py": (plugin / "rock_paper_scissors.py").read_text()},
        "[tiltyard.rule_sets]\nrps = rock_paper_scissors:RULES\n",
    )
    file = tmp_path / "rps.jsonl"
    assert tiltyard("run", plugin / "encounter.toml", "--seed", "1", "--out", file, env=environment).returncode == 0
    assert verifier.pick(file.read_bytes()) == "ok"
    verifier.sees("No secret changed between being locked and being revealed")

    changed, swapped = Forgery(file.read_text()), Forgery(file.read_text())
    commit, shown = changed.find("Shown")
    shown["script"][0] = "rock" if shown["script"][0] == "paper" else "paper"
    one, other = [event for event in swapped.find("Shown")[0]["events"] if event["type"] == "Shown"]
    one["combatant"], other["combatant"] = other["combatant"], one["combatant"]
    for log in (changed, swapped):
        assert verifier.drop(log.rehash().text) == ("failed", "sealed", commit["seq"])
