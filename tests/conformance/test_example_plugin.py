"""The example package's rules. `.ci/wheel` installs it with pip, and runs the conformance suite on it."""

import tomllib

import msgspec
import pytest

from tests.kit import EXAMPLES
from tests.seeding import salt
from tiltyard.domain.conformance.sandbox import Sandbox
from tiltyard.domain.engine.api import Refusal
from tiltyard.examples.plugin.rock_paper_scissors import RULES

ENCOUNTER = tomllib.loads((EXAMPLES / "plugin" / "encounter.toml").read_text())


def created(document):
    game = Sandbox(RULES, salt)
    game.create(msgspec.convert(document, RULES.setup), seed=1)
    return game


def write(game, player, script):
    [ask] = [ask for ask in game.open_asks() if ask.seat == player]
    game.send(player, {"type": "write", "combatant": player, "script": script.split()}, ask.id)


def test_it_is_short_and_says_nothing_of_sealing():
    source = (EXAMPLES / "plugin" / "rock_paper_scissors.py").read_text()
    assert len(source.splitlines()) < 80
    assert "seal" not in source.lower()


def test_a_tie_is_played_again_and_two_throws_to_one_win():
    game = created(ENCOUNTER)
    write(game, "ada", "rock paper rock")
    write(game, "ben", "scissors scissors rock")
    assert (game.table.game.round, game.table.scene.ending) == (2, None)
    write(game, "ada", "rock rock paper")
    write(game, "ben", "paper scissors scissors")
    assert game.table.scene.ending.winner == "Ben"


def test_a_script_stays_out_of_the_rival_s_and_the_gm_s_exports():
    game = created(ENCOUNTER)
    write(game, "ada", "paper paper paper")
    quoted = b'"paper"'
    assert [quoted in game.journal.export(seat) for seat in ("ada", "ben", "gm")] == [True, False, False]


def test_a_third_player_is_refused():
    third = {"id": "cy", "name": "Cy", "side": "Cy"}
    with pytest.raises(Refusal, match="holds 2 combatants at most"):
        created(ENCOUNTER | {"combatants": [*ENCOUNTER["combatants"], third]})
