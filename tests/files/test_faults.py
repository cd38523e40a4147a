"""A draft's first fault has the path of its field, and an unfinished file still opens."""

import pytest

from tests.kit import example
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.files.encounter import tidy_encounter
from tiltyard.domain.files.faults import first_fault
from tiltyard.domain.files.importing.batch import import_files


def with_last(name, /, **changes):
    encounter = example(name)
    encounter["combatants"][-1] |= changes
    return encounter


CLUB = {"name": "Club", "skill": "melee", "damage": 3, "range": "engaged"}


@pytest.mark.parametrize(
    ("encounter", "path"),
    [
        (example("duel") | {"name": ""}, ("name",)),
        (with_last("duel", steel="B0"), ("combatants", 1, "steel")),
        (with_last("duel", weapons=["Axe", "Flail"]), ("combatants", 1, "weapons", 1)),
        (with_last("duel", name="Bren [2]. Jr", skills={"swrod": "B4"}), ("combatants", 1, "skills", "swrod")),
        (example("duel") | {"options": {"cells": {"strike/block": "often"}}}, ("options", "cells", "strike/block")),
        (with_last("alley", wound_threshold=None), ("combatants", 1, "wound_threshold")),
        (
            with_last("alley", weapons=[CLUB | {"qualities": ["Peirce 1"]}]),
            ("combatants", 1, "weapons", 0, "qualities"),
        ),
        (example("alley") | {"options": {"short_squares": 7}}, ("options", "medium_squares")),
    ],
)
def test_a_fault_leads_to_its_field(encounter, path):
    assert first_fault(encounter).path == path


def test_a_sample_and_an_open_question_are_no_faults():
    assert first_fault(example("chase")) is None
    assert first_fault(with_last("alley", count="?")) is None


def test_an_unfinished_file_keeps_what_a_form_can_mend():
    draft = with_last("duel", name="", stride=99, stats={"Will": "b4", "speed": "fast"})
    sheet = tidy_encounter(draft, unfinished=True)["combatants"][1]
    assert (sheet["name"], sheet["stride"]) == ("", 99)
    assert sheet["stats"] == {"will": "b4", "speed": "fast", "perception": "", "agility": "", "power": "", "forte": ""}


@pytest.mark.parametrize("broken", [{"stats": 4}, {"name": ["Bren"]}, {"id": ""}, {"control": "dog"}, {"colour": 1}])
def test_what_no_form_can_show_is_still_refused(broken):
    with pytest.raises(Refusal, match=next(iter(broken))):
        tidy_encounter(with_last("duel", **broken), unfinished=True)


def test_a_log_or_a_campaign_among_imports_is_called_by_its_name():
    with pytest.raises(Refusal, match=r"a\.jsonl: This is the log of an encounter"):
        import_files([("a.jsonl", b'{"type":"tiltyard-log","format":1}\n{"seq":1}\n')])
    with pytest.raises(Refusal, match="campaign's file"):
        import_files([("a.db", b"SQLite format 3\0")])
