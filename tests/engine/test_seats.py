"""Which seats the invitation can pick. Whoever picks one reads its secrets, and kills its link."""

import pytest

from tests.duelling import AVOID, Duel, script
from tests.engine.looking import checks, opened, released
from tests.kit import Game, example


def pick(game, seat):
    return game.send("referee", {"type": "take_seat", "seat": seat})


def is_refused(game, seat):
    return game.refusal(pick, game, seat).code == "seat_taken"


@pytest.mark.parametrize("scripted", [True, False])
def test_a_seat_with_a_new_link_is_taken(duel, scripted):
    if scripted:
        duel.script(aldo=AVOID)
    duel.send("gm", {"type": "reissue", "seat": "aldo"})
    assert is_refused(duel, "aldo")
    assert duel.view().seats["aldo"].taken


def test_freeing_a_seat_is_a_ruling_that_says_what_goes_with_it(duel):
    duel.script(aldo=AVOID)
    assert duel.refusal(duel.send, "gm", {"type": "free_seat", "seat": "aldo"}).code == "text_needed"
    assert duel.refusal(duel.gm, "free_seat", seat="gm").code == "not_a_player"
    duel.gm("free_seat", seat="aldo")
    assert "reads all of its secrets, a locked script too" in duel.story()[-2]
    pick(duel, "aldo")
    assert is_refused(duel, "aldo")
    assert checks(opened(duel)) == ("ok", "ok", "ok")


def test_a_seat_is_taken_while_it_holds_a_script_that_the_gm_wrote_for_it(duel):
    duel.send("gm", {"type": "act_for", "prompt": duel.prompt_id("aldo"), "command": script("aldo", AVOID)})
    assert is_refused(duel, "aldo")
    duel.script(bren=AVOID)
    pick(duel, "aldo")


@pytest.mark.parametrize("scripted", [True, False])
def test_a_seat_that_was_handed_another_s_combatant_is_taken_until_it_is_freed(duel, scripted):
    if scripted:
        duel.script(bren=AVOID)
    duel.gm("hand_over", combatant="bren", seat="aldo")
    assert is_refused(duel, "aldo")
    duel.gm("free_seat", seat="aldo")
    pick(duel, "aldo")


def test_a_latecomer_picks_a_seat_that_only_a_bot_a_default_or_the_file_has_given_a_secret():
    by_bot, by_default = Duel(), Duel()
    by_bot.gm("seat_bot", seat="aldo")
    by_default.send("gm", {"type": "move_on", "prompt": by_default.prompt_id("aldo")})
    debate = Game(example("debate"))
    motivated = next(seat for seat in debate.table.house.seats if seat != "gm" and debate.view(seat).you.secrets)
    for game, seat in ((by_bot, "aldo"), (by_default, "aldo"), (debate, motivated)):
        pick(game, seat)
        assert game.view().seats[seat].taken


def test_a_seat_that_version_1_gave_a_new_link_with_a_script_locked_is_taken():
    game = released("fight", upto=8)
    assert is_refused(game, "aldo")
    game.gm("free_seat", seat="aldo")
    pick(game, "aldo")
