"""Properties that hold whatever anyone sends, under every rule set."""

from itertools import pairwise
from random import Random

import pytest
from msgspec.structs import replace

from tests.kit import ALL_EXAMPLES, Game, example, plain
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.conformance.random_play import RandomPlayer
from tiltyard.domain.engine.core.state import Undone
from tiltyard.domain.engine.projection.explain import explain_commit
from tiltyard.domain.engine.projection.project import view
from tiltyard.server.protocol.changes import diff, patch


def mischief(name, seed, steps, **options):
    game = Game(example(name) | {"typed_dice": seed % 2 == 1}, seed)
    player = RandomPlayer(game, Random(seed), **options)
    for _ in range(steps):
        player.step()
    return game, player


def is_scripting(game):
    """Going back to such a moment also hands scripts back as drafts."""
    return getattr(game, "scripting", False)


def opened(game):
    if game.table.scene.ending:
        game.gm("reopen")
    if not game.table.scene.ending:
        game.gm("end")
    game.gm("open")
    return game


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", ALL_EXAMPLES)
def test_the_stored_log_folds_to_the_live_state_and_verifies(name, seed):
    game, player = mischief(name, seed, 200, leave_out=("end",) if seed else ())
    assert player.accepted > 10
    assert player.refused > 10
    game.check_log()
    for seat in ("gm", "spectator", list(game.table.house.seats)[-1]):
        report = verify_text(game.journal.export(seat).decode())
        assert (report.chain, report.first_bad) == ("ok", None), report
    report = verify_text(opened(game).journal.export("spectator").decode())
    assert (report.chain, report.dice, report.rules) == ("ok", "ok", "ok"), report
    for commit in game.journal.commits:
        assert explain_commit(game.rules, game.table, "gm", commit, "").declared


@pytest.mark.parametrize("name", ALL_EXAMPLES)
def test_changes_turn_each_view_into_the_next(name):
    game, _ = mischief(name, 2, 120, leave_out=("end",))
    views = [view(game.rules, table, "gm") for table in game.journal.tables[1:]]
    held = plain(views[0])
    for old, new in pairwise(views):
        patch(held, plain(diff(old, new)))
        assert held == plain(new)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ALL_EXAMPLES)
def test_defaults_alone_finish_a_round(name, seed):
    game, _ = mischief(name, seed, 40 * seed, leave_out=("end", "open"))
    first = game.view().round
    for _ in range(500):
        if game.view().round > first or game.table.scene.ending:
            return
        game.play_default()
    pytest.fail(f"round {first} never ended")


@pytest.mark.parametrize("name", ALL_EXAMPLES)
def test_a_rewind_restores_exactly_that_commit_s_game_and_play_goes_on(name):
    rng = Random(name)
    game = Game(example(name)).play_out(rounds=1)
    for _ in range(8):
        to = rng.randrange(1, game.table.seq)
        then, counter, seq = game.journal.tables[to], game.table.dice.public.counter, game.table.seq
        game.gm("rewind", to=to)
        restored = game.journal.tables[seq + 1]
        assert restored.scene.undone == (*then.scene.undone, Undone(to, seq + 1, taken_back=False))
        if not is_scripting(then.game):
            assert (restored.game, replace(restored.scene, undone=then.scene.undone)) == (then.game, then.scene)
        assert restored.dice.public.counter == counter
        assert game.open_asks() or game.table.scene.ending
        for _ in range(6):
            if game.open_asks():
                game.play_bot(rng)
    game.check_log()


@pytest.mark.parametrize("name", ["duel", "alley"])
def test_no_prompt_id_is_answered_twice_even_after_rewinds(name):
    game, _ = mischief(name, 5, 400, leave_out=("end", "open"))
    dead = set()
    for commit, table in zip(game.journal.commits, game.journal.tables[1:], strict=True):
        dead.add(commit.prompt)
        assert dead.isdisjoint(view(game.rules, table, "gm").waiting)
    assert len(dead) > 10
