"""Every figure of the story can be worked from its explanation's data alone."""

from random import Random

import pytest

from tests.explanations.doubter import faults, faults_of_working, steps_of
from tests.explanations.kit import explanation
from tests.golden.make import LOGS, golden
from tests.kit import ALL_EXAMPLES, Game, example
from tests.narrative.structured import soak
from tests.wheel.fight.melees import melee
from tiltyard.domain.conformance.random_play import RandomPlayer


def all_faults(game):
    names = game.table.house.names.values()
    return [(each.seq, fault) for each in game.journal.commits for fault in faults(explanation(game, each), names)]


@pytest.mark.parametrize("name", LOGS)
def test_every_line_of_a_golden_log_adds_up(name):
    game = Game.from_log(golden(name))
    assert all_faults(game) == []
    for commit in game.journal.commits:
        told = [[line["event"], line["text"]] for line in explanation(game, commit)["lines"] if "event" in line]
        assert told == [[line.event, line.text] for line in game.projection("gm").entry(commit).story]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("play", [melee, soak.play])
def test_every_line_of_a_made_up_encounter_adds_up(play, seed):
    assert all_faults(play(seed)) == []


@pytest.mark.parametrize("name", ALL_EXAMPLES)
def test_a_seat_is_told_nothing_that_its_own_export_does_not_hold(name):
    game = Game(example(name), 3)
    player = RandomPlayer(game, Random(3), leave_out=("end",))
    for _ in range(150):
        player.step()
    for seat in ("spectator", list(game.table.house.seats)[-1]):
        own = Game.from_log(game.journal.export(seat).decode())
        for whole, exported in zip(game.journal.commits, own.journal.commits, strict=True):
            assert explanation(game, whole, seat) == explanation(own, exported, seat)


@pytest.fixture
def hit():
    """Aldo strikes with 3 successes against Ob 1, for a Mark of B6, and Bren fails her Steel."""
    game = Game.from_log(golden("by-post"))
    return explanation(game, game.journal.commits[22])


def working_that(hit, says):
    return next(line["working"] for line in hit["lines"] if line.get("working", {}).get("says") == says)


def test_a_wrong_face_is_caught(hit):
    count = working_that(hit, "Bren has 0 successes")["steps"][0]
    count["faces"][0] = 6
    assert faults(hit)[-1] == "Bren has 0 successes: the steps give 1"


def test_a_wrong_result_is_caught(hit):
    working_that(hit, "It has 2 extra")["result"] = 3
    assert faults(hit) == ["It has 2 extra: the steps give 2"]


def test_a_wrong_row_of_a_table_is_caught(hit):
    working_that(hit, "B6 is a light wound")["outcome"] = "midi"
    assert faults(hit) == ["B6 is a light wound: the steps give 6 light"]


def test_a_number_with_no_working_is_caught(hit):
    heading = next(step[0] for step in steps_of(hit) if "for B6" in step[0]["text"])
    heading["text"] = "It lands for B9."
    assert faults(hit) == ["Nothing works out 9 in: It lands for B9."]


def test_the_doubter_rounds_as_the_protocol_says():
    steps = [{"op": "add", "amount": 5, "value": 5}, {"op": "divide_up", "amount": 2, "value": 2, "text": "÷ 2"}]
    found = faults_of_working({"says": "Half", "result": 2, "steps": steps})
    assert list(found) == ["Half: `÷ 2` gives 3, not 2", "Half: the steps give 3"]
