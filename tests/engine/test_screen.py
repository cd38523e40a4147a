"""What the GM does behind the screen looks the same to others, whatever it is."""

from tests.engine.looking import checks, known_to, opened
from tests.kit import Game
from tests.narrative.structured.kit import crew, gang


def waiting_for_real_dice():
    sheets = [crew("vex"), gang("boss"), gang("sniper", hidden=True)]
    game = Game({"rules": "structured", "start": False, "typed_dice": True, "combatants": sheets})
    game.keep("vex", "roll")
    game.send("gm", {"type": "start"})
    assert [prompt.kind for prompt in game.prompts("vex")] == ["roll"]
    return game


def test_a_hidden_ruling_while_play_waits_for_real_dice_looks_like_a_note():
    ruling, noting = waiting_for_real_dice(), waiting_for_real_dice()
    ruling.gm("adjust", combatant="sniper", value="wounds", to=1)
    noting.gm("note")
    assert known_to(ruling, "vex") == known_to(noting, "vex")
    ruling.check_log()
    assert checks(opened(ruling)) == ("ok", "ok", "ok")
