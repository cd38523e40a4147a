import gc
import sys

import msgspec

from tests.kit import Game, example
from tests.narrative.structured.kit import Scene


def test_a_state_that_was_viewed_equals_its_stored_copy_and_gives_the_same_view():
    scene = Scene().turn("vex")
    scene.attack(roll="S S")
    game = scene.table.game
    shown = scene.rules.view(game, False)
    copy = msgspec.json.decode(msgspec.json.encode(game), type=type(game))
    assert copy == game
    assert scene.rules.view(copy, False) == shown


def test_an_earlier_state_is_shown_as_it_was_after_a_later_one():
    scene = Scene().turn("vex")
    before = scene.table.game
    scene.attack(roll="S S")
    # 6 damage and 2 successes, less soak 2.
    assert [scene.rules.view(game, False).combatants["boss"].wounds for game in (scene.table.game, before)] == [6, 0]


def test_an_encounter_s_views_are_freed_with_it_and_need_no_cycle_collector():
    game = Game(example("alley")).play_out()
    cards, held_here_alone = game.view("gm").game.combatants, {}
    gc.disable()
    try:
        del game
        assert sys.getrefcount(cards) == sys.getrefcount(held_here_alone)
    finally:
        gc.enable()
