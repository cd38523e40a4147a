import pytest

from tests.kit import Game, example
from tests.narrative.structured.soak import check, soak


def test_bot_encounters_end_replay_exactly_and_produce_every_type_of_event():
    assert soak(160) == (0, [])


@pytest.mark.parametrize("name", ["alley", "firefight", "chase", "debate"])
def test_each_example_plays_to_a_winner_and_each_seats_export_rebuilds_its_view(name):
    game = Game(example(name)).play_out()
    assert game.view().ending.winner
    game.check_log()
    check(game)
