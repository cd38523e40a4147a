import gc
import weakref

from tests.kit import Game, example


def test_an_encounter_s_views_are_freed_with_it_and_need_no_cycle_collector():
    game = Game(example("alley")).play_out()
    game.view("gm")
    vars(game.table.game.memo)["witness"] = witness = set()
    alive = weakref.ref(witness)
    gc.disable()
    try:
        del game, witness
        assert alive() is None
    finally:
        gc.enable()
