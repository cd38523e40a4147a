from random import Random

import pytest

from tests.kit import plain
from tests.wheel.fight.melees import mirror_wins, survey
from tests.wheel.kit import Bout, won


def test_bot_melees_end_replay_exactly_and_produce_every_event():
    endings, never_seen = survey(range(30))
    assert (endings["unfinished"], never_seen) == (0, [])


def test_mirror_images_win_equally_often_within_chance():
    wins = mirror_wins(range(100), 1)
    # Three standard deviations of 100 fair tosses.
    assert abs(wins["red"] - wins["blue"]) <= 30


ACTIONS = ["strike", "block", "avoid", "counterstrike", "beat", "disarm", "feint", "push", "lock", "wait", "disengage"]


@pytest.mark.parametrize("seed", range(40))
def test_the_order_in_the_file_changes_no_result(seed):
    """The same scripts and faces, with the two fighters' places swapped."""
    rng = Random(seed)
    scripts = [
        f"{rng.choice([*ACTIONS, 'charge', 'throw'])}, {rng.choice(ACTIONS)} / {rng.choice(ACTIONS)}" for _ in "ab"
    ]
    faces = [won(rng.randint(1, 4)) for _ in "ab"]
    results = []
    for first, second in (("aldo", "bren"), ("bren", "aldo")):
        bout = Bout()
        bout._throw = lambda held, bout=bout, first=first: _throw(bout, held, faces[held.combatant != first])
        bout.play(**{first: scripts[0], second: scripts[1]})
        state = str(plain([getattr(bout, first), getattr(bout, second), bout.advantage()])).lower()
        results.append(state.replace(first, "first").replace(second, "second"))
    assert results[0] == results[1]


def _throw(bout, held, faces):
    bout.load(**{held.combatant: (faces * 3)[: len(held.dice)]})
    Bout._throw(bout, held)
