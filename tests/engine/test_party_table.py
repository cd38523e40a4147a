"""An encounter with no foe is the party's table."""

import pytest

from tests.engine.corrections.kit import assert_verifies
from tests.kit import Game
from tests.narrative.structured.kit import crew, gang
from tests.wheel.kit import sheet
from tiltyard.domain.engine.projection.summary import summary

PARTIES = {
    "fight": [sheet("aldo", "inn"), sheet("bren", "inn")],
    "structured": [crew("aldo"), crew("bren"), gang("lurker", hidden=True)],
}


@pytest.mark.parametrize("rules", PARTIES)
def test_it_does_not_read_as_a_fight_that_has_failed_to_start(rules):
    game = Game({"name": "The inn", "rules": rules, "combatants": PARTIES[rules]}, seed=None)
    assert game.story("aldo") == ["The inn.", "At the party's table: Aldo, Bren. Nobody has a turn."]
    assert summary(game.rules, game.view())[0] == "The inn: the party's table, where nobody has a turn."
    assert (game.view().party_table, game.projection("gm").listed_status, game.open_asks()) == (True, "party", [])
    assert_verifies(game)


def test_a_foe_who_comes_into_sight_makes_it_a_fight_that_can_start():
    game = Game({"rules": "structured", "combatants": PARTIES["structured"]})
    assert "Lurker joins gang, unseen." in game.story("gm")
    game.gm("reveal", combatant="lurker")
    assert (game.view().party_table, [ask.kind for ask in game.open_asks()]) == (False, ["start"])


def test_a_party_on_two_sides_is_not_set_fighting_until_there_is_a_foe():
    rivals = [sheet("aldo", "ford"), sheet("bren", "road")]
    game = Game({"rules": "fight", "party_table": True, "combatants": rivals})
    assert (game.view().party_table, game.open_asks()) == (True, [])
    game.gm("add_combatant", sheet=sheet("wolf", "wild", control="gm"))
    assert (game.view().party_table, [ask.kind for ask in game.open_asks()]) == (False, ["start"])
    assert Game({"rules": "fight", "combatants": rivals}).view().status == "playing"
