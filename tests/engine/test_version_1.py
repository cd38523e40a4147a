"""Logs that the first release wrote, with each rule that version 2 changed, are still checked exactly.

fight: notes, a GM's note, leaves for scripts, a new link, and words inside other commands.
structured: notes on a hidden combatant, a hidden ruling with its words, and a leave for the GM.
dice-awaited: a hidden ruling while play waits for real dice.
namesakes-*: two of one name from a file, a late entry and a ruling; and the side "Gang" beside "gang".
"""

import pytest

from tests.engine.looking import checks, released


@pytest.mark.parametrize("name", ["fight", "structured", "dice-awaited", "namesakes-fight", "namesakes-structured"])
def test_it_verifies(name):
    game = released(name)
    assert {commit.rules for commit in game.journal.commits} == {1}
    assert checks(game) == ("ok", "ok", "ok")
