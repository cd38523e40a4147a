"""A correction and its dry run tell nobody a secret."""

import pytest

from tests.duelling import AVOID, BLOCK_FIRST, STRIKE_FIRST, Duel
from tests.engine.corrections.kit import assert_verifies, commit_with, dry_run
from tests.engine.looking import known_to
from tests.kit import plain
from tests.narrative.structured.kit import Scene, crew, gang
from tiltyard.events.corrections import NotKept
from tiltyard.events.narrative.checks import CheckRolled
from tiltyard.events.wheel.events import ChoiceOffered


def with_a_sniper():
    scene = Scene(crew("vex"), gang("boss"), gang("sniper", hidden=True))
    scene.attack(roll="S")
    return scene, commit_with(scene, CheckRolled)


def test_a_ruling_on_someone_hidden_is_refused_as_one_on_nobody_is():
    scene, line = with_a_sniper()
    alone = Scene(crew("vex"), gang("boss"))
    alone.attack(roll="S")
    for ruling in (
        {"type": "adjust", "combatant": "sniper", "value": "soak", "to": -5},
        {"type": "retarget", "target": "sniper"},
    ):
        refusals = [game.refusal(dry_run, game, line, ruling, "vex") for game in (scene, alone)]
        assert len({(each.code, each.message) for each in refusals}) == 1
    assert "niper" not in str(plain(dry_run(scene, line, None, "vex")))


def test_hidden_play_is_kept_and_looks_like_a_note_in_the_replay_too():
    (playing, line), (noting, _) = with_a_sniper(), with_a_sniper()
    playing.do("sniper", "maneuver", maneuver="aim")
    noting.gm("note")
    for scene in (playing, noting):
        scene.gm("play_again", commit=line)
    assert known_to(playing, "vex") == known_to(noting, "vex")
    assert playing.effects("sniper") == ["Aim"]
    assert_verifies(playing)


def test_hidden_play_that_is_no_longer_legal_is_told_to_the_gm_alone():
    scene = Scene(crew("vex"), gang("boss"), gang("sniper", hidden=True))
    scene.attack(roll="S")
    line = commit_with(scene, CheckRolled)
    scene.do("sniper", "maneuver", maneuver="aim")
    hidden = scene.table.seq
    scene.gm(
        "play_again",
        commit=line,
        correction={"type": "adjust", "combatant": "boss", "value": "wounds", "to": 12},
        roll=[21],
    )
    assert scene.events(NotKept) == [NotKept(hidden)]
    assert "not kept" in " ".join(scene.story("gm")) and "not kept" not in " ".join(scene.story("vex"))


def test_a_script_cannot_be_tried_in_other_circumstances(duel):
    duel.script(aldo="strike, strike / avoid / avoid")
    slower = {"type": "adjust", "combatant": "aldo", "reflexes": "B3"}
    assert duel.refusal(dry_run, duel, 2, slower, "bren").code == "secret"


def test_a_dry_run_is_the_same_whatever_the_unrevealed_volleys_hold():
    def tried(rest):
        duel = Duel()
        duel.keep("aldo", "forfeit")
        duel.script(aldo=STRIKE_FIRST.split("/")[0] + rest, bren=BLOCK_FIRST)
        while duel.events(ChoiceOffered) and duel.open_asks()[0].kind != "forfeit":
            duel.play_default()
        assert duel.view().game.volley == 1
        dice = {"type": "add_modifier", "combatant": "aldo", "name": "Luck", "dice": 2}
        return plain(dry_run(duel, 6, dice, "bren"))

    assert tried("/ feint / disarm, beat") == tried("/ " + AVOID.split(" / ")[1] + " / avoid, avoid")


def test_a_shot_from_hiding_can_be_given_a_missing_die():
    scene = Scene(crew("vex"), gang("boss"), gang("sniper", hidden=True))
    shot = scene.attack("sniper", "vex", roll=())
    assert (shot.pool, shot.successes > 0) == ("yggpp", True)
    line = commit_with(scene, CheckRolled, combatant="sniper", target="vex")
    setback = {"type": "roll_die", "combatant": "sniper", "die": "setback"}
    # A setback die shows a failure on 2 of its 6 faces, and each success of a hit is a wound.
    outcomes = dry_run(scene, line, setback, "vex").outcomes
    assert sum(each.chance for each in outcomes if not each.same) == pytest.approx(2 / 6)
    [moved] = dry_run(scene, line, {"type": "retarget", "target": "boss"}, "vex").outcomes
    assert "Sniper attacks Boss" in " ".join(moved.story)
    weaker = {"type": "adjust", "combatant": "sniper", "value": "agility", "to": 1}
    assert "Sniper came into sight only with this act" in scene.refusal(dry_run, scene, line, weaker, "vex").message
    again = next(e for e in scene.gm("play_again", commit=line, correction=setback) if type(e) is CheckRolled)
    assert (again.pool, again.faces[:5]) == ("yggppk", shot.faces)
    assert_verifies(scene)
