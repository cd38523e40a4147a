"""A correction says what it does to the play after its act: beforehand in the dry run, and afterwards in the story."""

import pytest

from tests.duelling import AVOID, BLOCK_FIRST, Duel
from tests.engine.corrections.kit import assert_verifies, challenge, commit_with, dry_run
from tests.kit import plain
from tests.narrative.structured.kit import Scene, crew, gang
from tests.wheel.kit import HIT, Bout, won
from tiltyard.domain.engine.projection.later_play import Afterwards
from tiltyard.events.base import Reveal
from tiltyard.events.corrections import ReplayEnded
from tiltyard.events.narrative.checks import CheckRolled
from tiltyard.events.wheel.fight import ActionsMet, HitLanded

AIM = {"type": "redeclare", "command": {"type": "maneuver", "combatant": "vex", "maneuver": "aim"}}
HIGH_GROUND = {"type": "add_modifier", "combatant": "bren", "name": "High ground", "dice": 1}


def shot_and_shot_back():
    """Each hit has one success, and does 6 + 1 - 2 wounds. Gives the scene and Vex's line."""
    scene = Scene(crew("vex"), gang("boss"))
    scene.attack(roll="S")
    line = commit_with(scene, CheckRolled)
    scene.end_turn()
    scene.attack("boss", "vex", roll="S")
    return scene, line


def soak(combatant, to):
    return {"type": "adjust", "combatant": combatant, "value": "soak", "to": to}


def test_a_correction_that_tells_only_later_says_so():
    scene, line = shot_and_shot_back()
    [outcome] = dry_run(scene, line, soak("vex", 4)).outcomes
    change = "Later play changes, starting with this: Vex takes 3 wounds from Boss's Pistol (3 of 12)."
    assert (outcome.same, outcome.afterwards) == (True, Afterwards(False, change))
    scene.gm("play_again", commit=line, correction=soak("vex", 4))
    assert scene.story()[-1].endswith("later play is repeated. That leaves Vex with 2 fewer wounds.")
    assert_verifies(scene)


def test_later_play_that_is_untouched_is_said_to_be():
    scene, line = shot_and_shot_back()
    [outcome] = dry_run(scene, line, soak("boss", 4)).outcomes
    assert (outcome.same, outcome.afterwards) == (False, Afterwards(True, "Later play comes out the same."))


def test_a_later_roll_that_would_get_another_die_is_not_foretold():
    scene, line = shot_and_shot_back()
    smoke = {"type": "add_modifier", "combatant": "boss", "modifier": {"name": "Smoke", "setback": 1}}
    [outcome] = dry_run(scene, line, smoke).outcomes
    text = "A later roll by Boss needs new dice. From there on play may change, or the replay may stop."
    assert outcome.afterwards == Afterwards(False, text)


def test_the_play_and_the_rulings_that_would_be_lost_are_named_beforehand():
    scene, line = shot_and_shot_back()
    scene.gm("adjust", combatant="vex", value="strain", to=1)
    [outcome] = dry_run(scene, line, AIM).outcomes
    assert outcome.afterwards.text == (
        f"For Vex, the options in #{line + 1} have changed. "
        f"Play would go on from there, and lose 3 steps, with what the GM ruled in #{scene.table.seq}."
    )


def test_what_is_foreseen_is_the_same_whether_a_hidden_commit_is_play_or_a_note():
    def tried(behind_the_screen):
        scene = Scene(crew("vex"), gang("boss"), gang("sniper", hidden=True))
        scene.attack(roll="S")
        line = commit_with(scene, CheckRolled)
        behind_the_screen(scene)
        scene.end_turn()
        scene.attack("boss", "vex", roll="S")
        return [plain(dry_run(scene, line, each, "vex").outcomes) for each in (AIM, soak("vex", 4))]

    assert tried(lambda scene: scene.check("sniper", roll=())) == tried(lambda scene: scene.gm("note"))


@pytest.mark.parametrize("roll", ["S", "S AA"], ids=["after the act", "while its advantage is being spent"])
def test_the_trial_goes_on_through_a_shot_from_hiding_with_the_aim_that_went_before_it(roll):
    scene = Scene(crew("vex"), gang("boss"), gang("sniper", hidden=True))
    scene.attack(roll=roll)
    line = commit_with(scene, CheckRolled)
    scene.gm("add_modifier", combatant="sniper", modifier={"name": "Aim", "boost": 1})
    scene.leave_the_rest()
    assert scene.attack("sniper", "vex", roll=()).successes > 0
    assert dry_run(scene, line).outcomes[0].afterwards == Afterwards(True, "Later play comes out the same.")
    text = dry_run(scene, line, soak("vex", 4)).outcomes[0].afterwards.text
    assert text.startswith("Later play changes, starting with this: Vex takes")


@pytest.mark.parametrize("is_revealed", [False, True])
def test_a_wound_that_costs_a_later_script_an_action_is_foreseen_to_stop_the_replay(is_revealed):
    duel = Duel()
    duel.script(aldo=AVOID, bren=AVOID)
    line = next(c.seq for c in duel.journal.commits if any(type(event) is ActionsMet for event in c.events))
    script = duel.table.seq + 1
    duel.script(bren=AVOID, **({"aldo": AVOID} if is_revealed else {}))
    # A midi wound takes two dice from each stat, and so from Reflexes.
    midi = {"type": "adjust", "combatant": "bren", "wounds": ["midi"]}
    [outcome] = dry_run(duel, line, midi, "aldo").outcomes
    assert f"For Bren, the options in #{script} have changed. Play would go on from there" in outcome.afterwards.text
    duel.gm("play_again", commit=line, correction=midi)
    assert duel.events(ReplayEnded)[0].stopped_at == script


def test_a_script_that_is_still_secret_is_not_tried():
    def foreseen(script):
        duel = Duel()
        duel.script(aldo=AVOID, bren=AVOID)
        line = next(c.seq for c in duel.journal.commits if any(type(event) is ActionsMet for event in c.events))
        duel.script(bren=script)
        return dry_run(duel, line, HIGH_GROUND | {"dice": -1}, "aldo").outcomes

    assert foreseen(AVOID) == foreseen(BLOCK_FIRST)
    assert "cannot be tried" in foreseen(AVOID)[0].afterwards.text


def test_a_reveal_stands_for_the_first_slot_of_its_volley():
    bout = Bout().play({"aldo": won(2), "bren": won(1)}, aldo="strike", bren="block")
    reveal = next(c.seq for c in bout.journal.commits if any(isinstance(event, Reveal) for event in c.events))
    assert dry_run(bout, reveal, HIGH_GROUND) == dry_run(bout, commit_with(bout, HitLanded), HIGH_GROUND)
    at = challenge(bout, "bren", reveal)
    bout.load(bren=[HIT])
    bout.gm("verdict", challenge=at, verdict="replayed", correction=HIGH_GROUND)
    assert bout.story()[-1].endswith("That leaves Bren with 1 fewer superficial wound.")
    assert_verifies(bout)


def test_an_act_that_waits_for_an_answer_is_not_settled():
    scene = Scene()
    scene.attack(roll="S AA")
    line = commit_with(scene, CheckRolled)
    assert not dry_run(scene, line).settled
    scene.leave_the_rest()
    assert dry_run(scene, line).settled
