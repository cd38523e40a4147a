"""The soak and defense of the scene's modifiers, which version 1 of the rules ignored."""

import dataclasses
from pathlib import Path

from tests.narrative.structured.kit import KNIFE, Scene, crew, gang
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.engine import journal
from tiltyard.domain.engine.registry import rule_set

FOG = {"name": "Fog", "ranged_defense": 2, "soak": 1}
RELEASED_LOG = (Path(__file__).parent / "sheltered-0.1.0.jsonl").read_text()
"""Written by 0.1.0. Vex shoots in the fog, the GM moves that attack, and Vex shoots again among sandbags of soak 3."""


def test_the_environment_gives_everyone_its_soak_and_defense_until_it_is_cleared():
    scene = Scene(environment=[FOG])
    cards = scene.shown.combatants.values()
    assert [(card.soak, card.melee_defense, card.ranged_defense) for card in cards] == [(3, 0, 2), (3, 0, 2)]
    assert scene.attack(roll="S S").pool == "yggppkk"
    # Damage 6 and 2 successes, less soak 2 and the fog's 1.
    assert scene.card("boss").wounds == 5
    scene.turn("vex").gm("clear_environment", name="Fog")
    assert scene.attack(roll="S").pool == "yggpp"
    # Damage 6 and 1 success, less soak 2.
    assert scene.card("boss").wounds == 5 + 5


def test_the_cards_change_as_soon_as_the_environment_does():
    scene = Scene(environment=[FOG])
    assert scene.card("boss").ranged_defense == 2
    scene.gm("clear_environment", name="Fog")
    assert (scene.card("boss").soak, scene.card("boss").ranged_defense) == (2, 0)


def test_it_adds_to_a_sheets_defense_up_to_the_cap_and_never_takes_soak_below_0():
    thicket = {"name": "Thicket", "melee_defense": 3, "soak": -5}
    scene = Scene(crew("vex", weapons=[KNIFE]), gang("boss", melee_defense=2), range="engaged", environment=[thicket])
    assert scene.attack(roll="S").pool == "ggppkkkk"
    # Brawn 2, the knife's 1 and 1 success, with no soak.
    assert scene.card("boss").wounds == 4


def test_a_log_of_version_1_verifies_exactly():
    report = verify_text(RELEASED_LOG)
    assert (report.chain, report.dice, report.rules) == ("ok", "ok", "ok"), report


def test_that_log_fails_unless_the_change_is_listed(monkeypatch):
    today = rule_set("structured")
    others = tuple(change for change in today.changes if "environment" not in change.rule)
    monkeypatch.setattr(journal, "rule_set", lambda name: dataclasses.replace(today, changes=others))
    assert verify_text(RELEASED_LOG).rules == "failed"
