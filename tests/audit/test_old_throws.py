"""Real dice in a log that 0.1.0 wrote: an attack, and then a critical roll whose throw names no prompt."""

from pathlib import Path

from tiltyard.domain.audit.verify import verify_text

LOG = Path(__file__).parents[1] / "golden" / "first-release" / "second-throw.jsonl"


def test_a_second_throw_of_the_first_release_is_checked_exactly():
    report = verify_text(LOG.read_text(encoding="utf-8"))
    assert (report.chain, report.dice, report.rules) == ("ok", "ok", "ok")
