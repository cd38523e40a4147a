"""Going back leaves a fair, playable table."""

from tests.duelling import AVOID, BLOCK_FIRST, STRIKE_FIRST, Duel, script
from tests.engine.corrections.kit import assert_verifies
from tests.engine.looking import known_to
from tests.kit import plain
from tests.narrative.structured.kit import Scene, car, crew, gang
from tiltyard.domain.audit.verify import verify_text

TAKE_BACK = {"type": "take_back"}


def draft_of(duel, who):
    return [move.action for volley in duel.prompts(who)[0].default.volleys for move in volley]


def test_after_a_rewind_to_between_two_locks_each_script_that_was_seen_is_a_draft(duel):
    duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)
    duel.gm("rewind", to=2)
    assert (draft_of(duel, "aldo")[0], draft_of(duel, "bren")[0]) == ("strike", "block")
    assert_verifies(duel)


def test_a_script_that_nobody_has_seen_stays_locked(duel):
    duel.script(aldo=STRIKE_FIRST)
    duel.do("bren", "flee")
    duel.gm("rewind", to=2)
    assert duel.prompts("aldo") == []


def test_a_take_back_touches_nobody_else_s_prompt_and_no_deadline():
    duel = Duel(deadline=60)
    waiting = duel.view().waiting
    for _ in range(3):
        duel.wait(10)
        duel.do("aldo", "flee")
        duel.send("aldo", TAKE_BACK)
    assert (duel.view().waiting, len(duel.view().undone)) == (waiting, 1)
    assert_verifies(duel)


def test_a_script_that_is_taken_back_is_a_draft_with_its_old_deadline():
    duel = Duel(deadline=60)
    [own], [other] = duel.prompts("aldo"), duel.prompts("bren")
    duel.wait(30)
    duel.script(aldo=STRIKE_FIRST)
    duel.send("aldo", TAKE_BACK)
    [again] = duel.prompts("aldo")
    assert (draft_of(duel, "aldo")[0], again.deadline, duel.prompts("bren")) == ("strike", own.deadline, [other])
    assert again.id != own.id
    assert "strike" not in str(plain(duel.entries("bren", after=1)))


def test_a_leave_comes_back_with_the_move_that_used_it(duel):
    five = script("aldo", "avoid, avoid / avoid, avoid / avoid")
    duel.gm("allow", seat="aldo", code="action_count")
    duel.send("aldo", five)
    duel.send("aldo", TAKE_BACK)
    duel.send("aldo", five)
    assert duel.prompts("aldo") == []


def test_a_replay_gives_a_move_its_leave_again_and_again():
    scene = Scene()
    scene.maneuver("vex", "aim")
    scene.maneuver("vex", "aim", "strain")
    scene.gm("allow", seat="vex", code="maneuver_limit")
    scene.maneuver("vex", "take_cover", "action")
    for _ in range(2):
        scene.gm("play_again", commit=scene.table.seq - bool(scene.view().undone))
        assert "Cover" in scene.effects("vex")
    assert scene.refused(scene.maneuver, "vex", "interact", "strain") == "maneuver_limit"


def test_neither_a_note_nor_hidden_play_ends_the_chance_to_take_back_and_both_are_kept():
    playing, noting = (Scene(crew("vex"), gang("boss"), gang("sniper", hidden=True)) for _ in range(2))
    for scene in (playing, noting):
        scene.maneuver("vex", "take_cover")
    playing.do("sniper", "maneuver", maneuver="aim")
    noting.gm("note")
    for scene in (playing, noting):
        scene.send("vex", TAKE_BACK)
    assert (playing.effects("vex"), playing.effects("sniper")) == ([], ["Aim"])
    assert known_to(playing, "vex") == known_to(noting, "vex")
    assert_verifies(playing)


def test_a_chase_whose_ending_is_taken_back_goes_on():
    cars = [car("van", "vex"), car("cab", "boss")]
    scene = Scene(crew("vex"), gang("boss"), kind="driving", fleeing="crew", vehicles=cars)
    scene.gm("adjust", value="gap", to=5)
    assert scene.winner == "crew"
    scene.gm("reopen")
    assert scene.shown.chase.gap == 4
    before = scene.table.seq
    scene.turn("vex")
    assert any("drives" in line for line in scene.story(after=before))
    assert_verifies(scene)


def test_the_gm_is_asked_when_nobody_is_left_to_act():
    scene = Scene()
    scene.adjust("boss", wounds=13)
    scene.adjust("vex", wounds=13)
    # Vex fell after the end, so the first reopening finds that nobody is left, and ends it again.
    for _ in range(2):
        scene.gm("reopen")
        scene.send("gm", {"type": "resume"})
    [prompt] = scene.prompts("gm")
    assert prompt.kind == "end"
    scene.send("gm", prompt.default, prompt.id)
    assert scene.view().status == "ended"


def test_a_latecomer_who_is_added_again_after_a_rewind_has_her_seat_and_brings_her_story_point():
    scene = Scene()
    before = scene.table.seq
    scene.gm("add_combatant", sheet=crew("juno"))
    scene.gm("rewind", to=before)
    scene.gm("add_combatant", sheet=crew("juno"))
    assert (scene.view().control["juno"], scene.shown.story_points.players) == ("juno", 2)


def test_the_public_dice_can_be_checked_as_soon_as_the_fight_ends(duel):
    duel.script(aldo=STRIKE_FIRST, bren=AVOID)
    assert verify_text(duel.journal.export("bren").decode()).dice == "sealed"
    duel.gm("end")
    assert verify_text(duel.journal.export("bren").decode()).dice == "ok"
    duel.gm("improvise", combatant="aldo", ability="speed", obstacle=1)
    assert verify_text(duel.journal.export("bren").decode()).dice == "ok"
