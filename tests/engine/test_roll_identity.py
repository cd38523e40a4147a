"""Faces belong to their roll: the same roll shows them again, and no other roll does."""

from tests.duelling import AVOID, BLOCK_FIRST, STRIKE_FIRST, Duel
from tests.kit import Game, example
from tiltyard.domain.audit.verify import verify_text
from tiltyard.events import table as ev
from tiltyard.events.base import GM


def faces(events, kind, combatant="vex"):
    return [face for event in events if type(event) is kind and event.combatant == combatant for face in event.faces]


def rolled(events, combatant="vex"):
    return faces(events, ev.DiceRolled, combatant)


def reused(events, combatant="vex"):
    return faces(events, ev.DiceReused, combatant)


def vex_to_act(seed=3, real_dice=False):
    game = Game(example("alley") | {"typed_dice": real_dice}, seed)
    while ("turn", "vex") not in [(ask.kind, ask.combatant) for ask in game.open_asks()]:
        game.play_default()
    if real_dice:
        game.keep("vex", "roll")
    return game


def shoot(game, **fields):
    [target] = [who for who in game.table.house.names if who != "vex"]
    return game.do("vex", "attack", target=target, **fields)


def rewind(game, to, **fields):
    game.gm("rewind", to=to, **fields)
    if game.table.house.paused:
        game.send(GM, {"type": "resume"})


def throw(game, face):
    """Vex types this face for every die that she is asked for, or with None leaves them to the server."""
    dice = game.table.scene.held.dice
    return game.send("vex", {"type": "roll", "faces": [face] * len(dice) if face else []})


def verifies(game):
    if not game.table.scene.ending:
        game.gm("end")
    game.gm("open", text="")
    game.check_log()
    report = verify_text(game.journal.export(GM).decode())
    return (report.chain, report.dice, report.rules) == ("ok", "ok", "ok")


def test_another_check_after_a_rewind_gets_fresh_dice_and_the_shot_still_has_its_own():
    game = vex_to_act()
    start = game.table.seq
    shot = rolled(shoot(game))
    rewind(game, start)
    cool = game.do("vex", "check", skill="cool", difficulty=2)
    assert rolled(cool) and not reused(cool)
    rewind(game, start)
    assert reused(shoot(game)) == shot
    assert verifies(game)


def test_an_added_die_is_rolled_alone_and_then_belongs_to_the_roll():
    game = vex_to_act()
    start = game.table.seq
    first = rolled(shoot(game))
    rewind(game, start)
    game.do("vex", "maneuver", maneuver="aim")
    aimed = shoot(game)
    assert (reused(aimed), [face.die for face in rolled(aimed)]) == (first, ["boost"])
    rewind(game, start)
    game.do("vex", "maneuver", maneuver="aim")
    again = shoot(game)
    assert (set(reused(again)), rolled(again)) == ({*first, *rolled(aimed)}, [])
    assert verifies(game)


def test_a_later_rewind_keeps_the_reroll_that_stood_and_not_the_discarded_roll():
    game = vex_to_act()
    start = game.table.seq
    game.send("vex", {"type": "say", "text": "Here goes."})
    shoot(game)
    rewind(game, start + 1, reroll=True)
    stood = rolled(shoot(game))
    rewind(game, start)
    assert reused(shoot(game)) == stood
    assert verifies(game)


def test_a_reroll_discards_the_faces_even_if_the_roll_is_not_made_again_before_the_next_rewind():
    game = vex_to_act()
    start = game.table.seq
    game.send("vex", {"type": "say", "text": "Here goes."})
    shoot(game)
    rewind(game, start + 1, reroll=True)
    rewind(game, start)
    assert reused(shoot(game)) == []


def test_what_is_typed_after_a_rewind_to_the_throw_counts_there_and_nowhere_else():
    game = vex_to_act(real_dice=True)
    shoot(game)
    asked = game.table.seq
    throw(game, 1)
    rewind(game, asked)
    assert {face.value for face in reused(throw(game, 2))} == {2}
    assert game.table.dice.public.rolls == {}
    assert verifies(game)


def test_leaving_the_throw_to_the_server_again_is_no_free_reroll():
    game = vex_to_act(real_dice=True)
    shoot(game)
    asked = game.table.seq
    first = reused(throw(game, None))
    rewind(game, asked)
    assert reused(throw(game, None)) == first
    assert verifies(game)


def test_dice_typed_for_one_roll_do_not_serve_a_test_that_the_gm_calls_in_between():
    duel = Duel(typed_dice=True)
    duel.keep("aldo", "roll")
    duel.keep("bren", "roll")
    duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)
    duel.send("aldo", {"type": "roll", "faces": [4] * len(duel.table.scene.held.dice)})
    assert duel.table.scene.held.combatant == "bren"
    called = duel.gm("improvise", combatant="aldo", ability="speed", obstacle=1)
    assert reused(called, "aldo") == []
    assert duel.table.scene.held.combatant == "aldo"


def test_a_strike_in_another_volley_is_another_roll(duel):
    duel.script(aldo=STRIKE_FIRST, bren=AVOID)
    rewind(duel, 1)
    later = duel.script(aldo="avoid / avoid / strike, avoid", bren=AVOID)
    strikes = [e for e in later if type(e) in (ev.DiceRolled, ev.DiceReused) and e.roll.purpose == "Strike"]
    assert [type(event) for event in strikes] == [ev.DiceRolled]
