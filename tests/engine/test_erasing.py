"""All of a commit's words go, the log still verifies, and nobody learns from it what a hidden commit holds."""

import pytest

from tests.duelling import AVOID, Duel, script
from tests.engine.looking import checks, known_to, opened, released
from tests.narrative.structured.kit import Scene, crew, gang
from tiltyard.events.codec import encode

WORDS = "Her address is 12 Ford Lane."


def ambush():
    return Scene(crew("vex"), gang("boss"), gang("sniper", hidden=True))


def a_note():
    duel = Duel()
    duel.gm("note", text=WORDS)
    return duel


def a_hidden_ruling():
    scene = ambush()
    scene.gm("adjust", combatant="sniper", value="wounds", to=3, text=WORDS)
    return scene


def a_hidden_turn():
    scene = ambush()
    scene.maneuver("sniper", "aim", text=WORDS)
    return scene


def a_correction():
    duel = Duel()
    duel.send("aldo", {"type": "challenge", "commit": 1, "text": "Why?"})
    correction = {"type": "adjust", "combatant": "aldo", "stride": 8, "text": WORDS}
    duel.gm("verdict", challenge=2, verdict="corrected", correction=correction)
    return duel


def acting_for_another():
    duel = Duel()
    command = script("aldo", AVOID) | {"text": WORDS}
    duel.send("gm", {"type": "act_for", "prompt": duel.prompt_id("aldo"), "command": command})
    return duel


def a_challenged_refusal():
    duel = Duel()
    command = script("aldo", "avoid / avoid / avoid") | {"text": WORDS}
    duel.send("aldo", {"type": "challenge_refusal", "prompt": duel.prompt_id("aldo"), "command": command})
    return duel


def a_roll_that_waits_for_dice():
    scene = Scene()
    scene.loaded = False
    scene.gm("improvise", combatant="vex", skill="cool", text=WORDS)
    assert scene.table.scene.held.command
    return scene


def everywhere(game):
    """The stored bytes, and the states that a snapshot could hold."""
    return b"".join([*(r.body + r.openings for r in game.journal.records), *map(encode, game.journal.tables)]).decode()


@pytest.mark.parametrize("after_opening", [False, True])
@pytest.mark.parametrize(
    "play",
    [
        a_note,
        a_hidden_ruling,
        a_hidden_turn,
        a_correction,
        acting_for_another,
        a_challenged_refusal,
        a_roll_that_waits_for_dice,
    ],
)
def test_the_words_are_gone_from_every_place_and_the_log_verifies(play, after_opening):
    game = play()
    seq = game.table.seq
    assert WORDS in everywhere(game)
    if after_opening:
        opened(game)
    state = game.table.game
    game.send("gm", {"type": "erase", "commit": seq})
    assert WORDS not in everywhere(game)
    assert game.entries("gm")[seq - 1].story[-1].text.endswith(": [erased]")
    assert game.table.game == state
    game.check_log()
    assert [checks(game, seat)[0] for seat in game.table.house.seats] == ["ok"] * len(game.table.house.seats)
    assert checks(game if after_opening else opened(game)) == ("ok", "ok", "ok")


def test_to_a_player_a_note_that_is_erased_looks_like_a_hidden_turn():
    noting, lurking = ambush(), ambush()
    seq = noting.table.seq + 1
    noting.gm("note", text=WORDS)
    lurking.maneuver("sniper", "aim")
    refusals = [scene.refusal(scene.send, "vex", {"type": "erase", "commit": seq}) for scene in (noting, lurking)]
    assert refusals[0].args == refusals[1].args
    assert lurking.refusal(lurking.send, "gm", {"type": "erase", "commit": seq}).code == "nothing_to_erase"
    noting.send("gm", {"type": "erase", "commit": seq})
    lurking.do("sniper", "end_turn")
    assert known_to(noting, "vex") == known_to(lurking, "vex")


@pytest.mark.parametrize("upto", [25, None])
def test_a_note_that_version_1_wrote_is_erased_whole(upto):
    game = released("fight", upto)
    game.send("gm", {"type": "erase", "commit": 2})
    assert "ferryman" not in everywhere(game)
    assert checks(opened(game) if upto else game) == ("ok", "ok", "ok")


@pytest.mark.parametrize(("name", "seq"), [("structured", 5), ("fight", 5), ("fight", 13)])
def test_words_that_version_1_sealed_with_play_are_refused_with_the_truth(name, seq):
    game = released(name)
    assert game.refusal(game.send, "gm", {"type": "erase", "commit": seq}).code == "cannot_erase"


def test_the_story_says_so_where_version_1_hashed_a_correction_s_words():
    game = released("fight")
    game.send("gm", {"type": "erase", "commit": 11})
    assert "A reason." not in everywhere(game)
    assert (
        game.story()[-1] == "The reason of #11 is erased. An earlier release wrote its correction's words in for good."
    )
    assert checks(game) == ("ok", "ok", "ok")
