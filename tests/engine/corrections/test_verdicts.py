"""A verdict does what it says. Every figure is worked by hand from the faces that the test loads."""

import pytest
from msgspec.structs import replace

from tests.engine.corrections.kit import assert_verifies, challenge, commit_with, dry_run
from tests.golden.make import golden
from tests.kit import Game, example
from tests.narrative.structured.kit import Scene, crew, gang
from tests.seeding import salt
from tests.wheel.kit import HIT, MISS, UNHURTABLE, Bout, dealing, moves, sheet, struck, won
from tiltyard.domain.engine.core.commands import EndReplay
from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.log.writing import envelope_of, write
from tiltyard.domain.engine.rulings.replay import past_of_replay
from tiltyard.events import table as ev
from tiltyard.events.corrections import ReplayEnded
from tiltyard.events.narrative.checks import CheckRolled
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel.fight import ActionResolved, HitLanded


def more_dice(who, dice):
    return {"type": "add_modifier", "combatant": who, "name": "High ground", "dice": dice}


def blocked_too_little(**aldo):
    """Aldo's Strike has 2 successes and Bren's Block 1, so she takes a superficial B3."""
    bout = Bout(aldo).play({"aldo": won(2), "bren": won(1)}, aldo="strike", bren="block")
    assert bout.bren.wounds == ("superficial",)
    return bout, commit_with(bout, HitLanded)


def test_the_manual_s_example_rolls_seven_dice_of_which_two_are_new():
    game = Game(example("two-on-one"), 5)
    game.do("ysolde", "script", volleys=moves("strike pike / block pike, block pike / block pike, block pike"))
    while not game.events(wheel_ev.RollShown):
        game.play_default()
    first = next(shown.roll for shown in game.events(wheel_ev.RollShown) if shown.roll.pool.combatant == "ysolde")
    at = challenge(game, "ysolde", commit_with(game, wheel_ev.RollShown))
    events = game.gm("verdict", challenge=at, verdict="replayed", correction=more_dice("ysolde", 2))
    faces = {type(e): e.faces for e in events if type(e) in (ev.DiceRolled, ev.DiceReused) and e.combatant == "ysolde"}
    assert (len(first.faces), [face.value for face in faces[ev.DiceReused]]) == (5, list(first.faces))
    assert len(faces[ev.DiceRolled]) == 2
    assert not game.view().paused


def test_one_more_die_saves_a_block_and_the_wound_goes():
    bout, line = blocked_too_little()
    at = challenge(bout, "bren", line)
    bout.load(bren=[HIT])
    bout.gm("verdict", challenge=at, verdict="replayed", correction=more_dice("bren", 1))
    block = bout.events(ActionResolved, after=at)[1].outcome
    assert (block.roll.faces, block.passed, bout.bren.wounds) == ((HIT, MISS, MISS, MISS, HIT), True, ())
    assert (bout.view().round, bout.view().replaying, bout.view().disputes[at].verdict) == (2, False, "replayed")
    assert bout.table.scene.undoing_of(line).by == at + 1
    assert_verifies(bout)


def test_the_dry_run_gives_exact_odds_and_the_same_to_everyone():
    bout, line = blocked_too_little()
    # She ties on one success or more from two dice: 1 - (1/2)^2.
    tried = dry_run(bout, line, more_dice("bren", 2), "bren")
    assert sum(each.chance for each in tried.outcomes if each.same) == 0.25
    assert sorted(each.chance for each in tried.outcomes if not each.same) == [0.25, 0.5]
    assert tried.stood[0] == "Aldo's Strike against Bren's Block hits: 2 against 1."
    assert dry_run(bout, line, more_dice("bren", 2), "spectator").outcomes == tried.outcomes


def test_one_more_die_could_not_have_saved_it():
    bout = Bout(dealing(3)).play({"aldo": won(4), "bren": won(0)}, aldo="strike", bren="block")
    outcomes = dry_run(bout, commit_with(bout, HitLanded), more_dice("bren", 1)).outcomes
    assert [(each.chance, each.same) for each in outcomes] == [(0.5, True), (0.5, True)]


def test_a_dry_run_does_not_depend_on_the_seed():
    def tried(seed):
        bout = Bout(seed=seed).play({"aldo": won(2), "bren": won(1)}, aldo="strike", bren="block")
        return dry_run(bout, commit_with(bout, HitLanded), more_dice("aldo", 3)).outcomes

    assert tried(1) == tried(2)


def test_a_player_asks_what_another_action_would_have_done():
    bout, line = blocked_too_little()
    # An Avoid is a new roll of four dice, and needs 2 successes to tie: 11 in 16.
    avoid = {"type": "change_action", "combatant": "bren", "to": {"action": "avoid"}}
    outcomes = dry_run(bout, line, avoid, "bren").outcomes
    assert sum(each.chance for each in outcomes if "Avoid fails" in each.story[0]) == 11 / 16
    assert sum(each.chance for each in outcomes if each.same) == 4 / 16


def test_a_wrong_target_in_a_fight_moves_the_blow():
    bout = Bout(others=[sheet("cass", "road")])
    bout.play({"aldo": won(2)}, aldo="strike bren")
    assert (len(bout.bren.wounds), bout.cass.wounds) == (1, ())
    bout.gm(
        "change_action",
        combatant="aldo",
        to={"action": "strike", "target": "cass"},
        commit=commit_with(bout, HitLanded),
    )
    assert (bout.bren.wounds, len(bout.cass.wounds)) == ((), 1)


def test_a_changed_question_is_asked_again_and_later_play_then_goes_on():
    bout = Bout({"artha": {"fate": 1}}, UNHURTABLE)
    bout.play({"aldo": [6, MISS, MISS, MISS], "bren": won(3)}, aldo="strike", bren="block")
    line = commit_with(bout, ActionResolved, combatant="aldo")
    bout.load(aldo=[HIT])
    bout.gm("play_again", commit=line, correction=more_dice("aldo", 1))
    assert (bout.asked(), bout.view().replaying) == ([("artha", "aldo")], True)
    assert bout.refusal(bout.gm, "play_again", commit=line).code == "replay_under_way"
    bout.choose("artha", "aldo", "no")
    bout.finish()
    assert (bout.view().round, bout.events(ReplayEnded)) == (2, [ReplayEnded()])


def test_later_play_stops_at_a_script_that_is_no_longer_legal_and_seen_scripts_are_drafts():
    bout, line = blocked_too_little()
    bout.play(aldo="avoid", bren="avoid")
    slower = {"type": "adjust", "combatant": "bren", "reflexes": "B5"}
    bout.gm("play_again", commit=line, correction=slower)
    [ended] = bout.events(ReplayEnded)
    assert (ended.why, bout.view().round) == ("choice", 2)
    assert bout.asked() == [("script", "aldo"), ("script", "bren")]
    assert bout.prompt("script", "aldo").default.volleys[0][0].action == "avoid"
    assert_verifies(bout)


def test_the_blow_that_ended_a_duel_is_played_again_and_the_duel_goes_on():
    bout = struck(10).finish()
    assert bout.view().ending.winner == "ford"
    mail = {"type": "add_modifier", "combatant": "aldo", "name": "Mud", "ob": 2}
    bout.gm(
        "verdict", challenge=challenge(bout, "bren", commit_with(bout, HitLanded)), verdict="replayed", correction=mail
    )
    assert (bout.view().ending, bout.bren.out, list(bout.view().game.pairs)) == (None, "", ["aldo+bren"])


@pytest.mark.parametrize("wounds", [[], ["light"]])
def test_a_wound_that_is_ruled_away_takes_the_downfall_and_the_victory_with_it(wounds):
    bout = struck(10).finish()
    at = challenge(bout, "bren", commit_with(bout, HitLanded))
    bout.gm(
        "verdict",
        challenge=at,
        verdict="corrected",
        correction={"type": "adjust", "combatant": "bren", "wounds": wounds},
    )
    bout.finish()
    assert (bout.view().ending, bout.bren.out, list(bout.view().game.pairs)) == (None, "", ["aldo+bren"])
    assert_verifies(bout)


def test_a_fight_of_the_first_release_gets_only_its_added_die():
    game = Game.from_log(golden("duel"))
    line = commit_with(game, HitLanded)
    stood = game.table.game
    assert not [e for e in game.gm("play_again", commit=line) if type(e) is ev.DiceRolled]
    assert game.table.game == stood
    game = Game.from_log(golden("duel"))
    first = next(e for e in game.events(ActionResolved) if e.outcome and e.outcome.against)
    line = commit_with(game, ActionResolved, outcome=first.outcome)
    events = game.gm("play_again", commit=line, correction=more_dice(first.combatant, 1))
    again = next(e.outcome for e in events if type(e) is ActionResolved and e.combatant == first.combatant)
    assert (again.roll.faces[:-1], again.against) == (first.outcome.roll.faces, first.outcome.against)
    assert_verifies(game)


# Structured encounters. Vex's pistol does 6, and everyone soaks 2.


def two_foes():
    return Scene(crew("vex"), gang("boss"), gang("thug"))


def test_a_correction_is_not_told_as_made_until_its_last_real_die_is_typed():
    scene = two_foes()
    scene.attack(roll="S F")
    line, scene.loaded = commit_with(scene, CheckRolled), False
    scene.gm("play_again", commit=line, correction={"type": "roll_die", "combatant": "vex", "die": "boost"})
    assert ([prompt.kind for prompt in scene.prompts("vex")], scene.events(ReplayEnded)) == (["roll"], [])
    scene.send("vex", {"type": "roll", "faces": [3]})
    # The boost's success makes it a hit, for 6 + 1 less 2 soak.
    assert scene.story()[-1].startswith("The correction is made")
    assert "Boss with 5 more wounds" in scene.story()[-1]
    assert_verifies(scene)


def test_a_missing_die_turns_a_miss_into_a_hit():
    scene = two_foes()
    scene.attack(roll="S F")
    at = challenge(scene, "vex", commit_with(scene, CheckRolled))
    boost = {"type": "roll_die", "combatant": "vex", "die": "boost"}
    # A boost die shows a success on 2 of its 6 faces.
    assert sum(each.chance for each in dry_run(scene, at - 1, boost).outcomes if not each.same) == pytest.approx(2 / 6)
    scene.gm("verdict", "S", challenge=at, verdict="corrected", correction=boost)
    assert scene.card("boss").wounds == 6 + 1 - 2
    assert_verifies(scene)


def test_wrong_target_moves_the_challenged_attack_and_not_the_latest():
    scene = two_foes()
    scene.attack(roll="S")
    first = commit_with(scene, CheckRolled)
    scene.do("vex", "buy_action")
    scene.attack(roll="SS")
    at = challenge(scene, "vex", first)
    scene.gm("verdict", challenge=at, verdict="corrected", correction={"type": "retarget", "target": "thug"})
    assert (scene.card("thug").wounds, scene.card("boss").wounds) == (6 + 1 - 2, 6 + 2 - 2)
    assert scene.table.scene.undoing_of(first)


def test_another_declaration_takes_the_place_of_an_attack():
    scene = two_foes()
    scene.attack(roll="S")
    scene.gm("redeclare", command={"type": "maneuver", "combatant": "vex", "maneuver": "aim", "text": "Private."})
    assert (scene.card("boss").wounds, scene.effects("vex"), scene.shown.turn.actions) == (0, ["Aim"], 1)
    assert not any(b"Private" in record.body for record in scene.journal.records)


@pytest.mark.parametrize(
    ("correction", "code"),
    [
        ({"type": "retarget", "target": "nobody"}, "unknown_target"),
        ({"type": "retarget", "target": "boss"}, "no_change"),
        ({"type": "roll_die", "combatant": "boss", "die": "boost"}, "no_check"),
        ({"type": "adjust", "combatant": "vex", "value": "actions", "to": 0}, "no_action"),
        ({"type": "adjust", "combatant": "vex", "value": "wounds", "to": 99}, "act_gone"),
        ({"type": "improvise", "combatant": "vex", "skill": "cool"}, "rolls_dice"),
        ({"type": "end"}, "bad_command"),
    ],
)
def test_a_correction_that_cannot_be_played_is_refused_alike_by_the_dry_run_and_the_verdict(correction, code):
    scene = two_foes()
    scene.attack(roll="S")
    line = commit_with(scene, CheckRolled)
    at = challenge(scene, "vex", line)
    assert scene.refused(scene.gm, "verdict", challenge=at, verdict="replayed", correction=correction) == code
    assert scene.refused(dry_run, scene, line, correction) == code


def test_a_verdict_that_changes_nothing_does_not_say_corrected():
    scene = two_foes()
    scene.attack(roll="S")
    at = challenge(scene, "vex", commit_with(scene, CheckRolled))
    scene.adjust("vex", strain=0)
    same = {"type": "adjust", "combatant": "vex", "value": "strain", "to": 0}
    assert scene.refused(scene.gm, "verdict", challenge=at, verdict="corrected", correction=same) == "no_change"
    scene.gm("verdict", challenge=at, verdict="corrected")
    assert f"On the challenge in #{at}: the GM calls it settled, and makes no ruling." in scene.story()


def two_challenges():
    scene = two_foes()
    scene.maneuver("vex", "aim", "strain")
    aim = scene.table.seq
    scene.attack(roll="S")
    return scene, challenge(scene, "vex", aim), challenge(scene, "vex", commit_with(scene, CheckRolled))


_NO_STRAIN = {"type": "adjust", "combatant": "vex", "value": "strain", "to": 0}


def test_a_rewind_that_undoes_a_correction_opens_its_challenge_again():
    scene, first, second = two_challenges()
    scene.gm("verdict", challenge=first, verdict="corrected", correction=_NO_STRAIN)
    scene.gm("verdict", challenge=second, verdict="rewound")
    assert (scene.card("vex").strain, scene.view().disputes[first].verdict) == (2, None)
    assert f"That undoes the verdict on the challenge in #{first}, so it is open again." in scene.story()


def test_a_replay_keeps_a_later_correction_and_carries_an_open_challenge_along():
    scene, first, second = two_challenges()
    scene.gm("verdict", challenge=second, verdict="corrected", correction=_NO_STRAIN)
    third = challenge(scene, "vex", line := commit_with(scene, CheckRolled))
    scene.gm("verdict", challenge=first, verdict="replayed")
    disputes = scene.view().disputes
    assert (scene.card("vex").strain, disputes[second].verdict, disputes[third].verdict) == (0, "corrected", None)
    assert scene.view().repeats[line] == commit_with(scene, CheckRolled)
    scene.gm("verdict", challenge=third, verdict="replayed", correction={"type": "retarget", "target": "thug"})
    assert (scene.card("vex").strain, scene.card("boss").wounds, scene.card("thug").wounds) == (0, 0, 5)
    assert_verifies(scene)


def test_a_challenge_on_a_line_that_a_rewind_undoes_is_moot():
    scene, first, second = two_challenges()
    line = scene.view().disputes[second].commit
    scene.gm("verdict", challenge=first, verdict="rewound")
    assert scene.view().disputes[second].verdict == "moot"
    assert scene.refused(scene.gm, "verdict", challenge=second, verdict="rewound") == "already_settled"
    assert scene.refused(challenge, scene, "vex", line) == "undone"


def test_a_rewind_undoes_neither_a_verdict_that_upholds_nor_a_hand_over():
    scene, first, _ = two_challenges()
    before = scene.table.seq
    scene.gm("verdict", challenge=first, verdict="upheld")
    scene.send("gm", {"type": "hand_over", "combatant": "vex", "seat": "gm"})
    scene.gm("rewind", to=before)
    assert [entry.aside for entry in scene.entries("vex", before)] == [True, True, False]
    assert (scene.view().disputes[first].verdict, scene.view().control["vex"]) == ("upheld", "gm")


@pytest.mark.parametrize("verdict", ["rewound", "replayed"])
def test_a_preview_that_play_has_overtaken_is_refused_and_talk_does_not_overtake_it(verdict):
    scene, first, _ = two_challenges()
    seen = scene.table.seq
    scene.end_turn()
    assert scene.refused(scene.gm, "verdict", challenge=first, verdict=verdict, previewed=seen) == "overtaken"
    assert scene.refused(scene.gm, "rewind", to=first, previewed=seen) == "overtaken"
    seen = scene.table.seq
    scene.send("vex", {"type": "say", "text": "Well?"})
    scene.gm("verdict", challenge=first, verdict=verdict, previewed=seen)
    assert scene.view().disputes[first].verdict == verdict


def test_an_undone_line_s_explanation_has_the_complaint_and_the_verdict():
    scene, _, second = two_challenges()
    line = scene.view().disputes[second].commit
    scene.gm("verdict", challenge=second, verdict="rewound")
    reader, commits = scene.projection("vex"), scene.journal.commits
    remarking = [commits[seq - 1] for seq in reader.commits_remarking_on(line)]
    why = reader.explanation(commits[line - 1], "", remarking=remarking)
    assert why.undone == f"This was undone in #{second + 1}."
    assert why.remarks == [f"#{second} Vex: That is wrong.", f"#{second + 1} GM: Because."]


def test_a_challenge_s_explanation_has_its_own_verdict_and_not_that_of_the_rewind_over_it():
    scene, first, second = two_challenges()
    scene.gm("verdict", challenge=first, verdict="upheld", text="The aim stands.")
    scene.gm("verdict", challenge=second, verdict="rewound", text="Shoot again.")
    reader, commits = scene.projection("vex"), scene.journal.commits
    remarking = [commits[seq - 1] for seq in reader.commits_remarking_on(first)]
    why = reader.explanation(commits[first - 1], "", remarking=remarking)
    assert (why.undone, why.remarks) == ("", [f"#{second + 1} GM: The aim stands."])


def test_a_rewound_verdict_on_real_dice_gives_the_turn_back():
    scene = two_foes()
    scene.attack(roll="F")
    scene.gm("verdict", challenge=challenge(scene, "vex", commit_with(scene, CheckRolled)), verdict="rewound")
    assert ([prompt.kind for prompt in scene.prompts("vex")], scene.view().paused) == (["turn"], "")
    assert_verifies(scene)


def test_a_rewound_verdict_lands_before_the_pool_was_built_though_fate_was_asked_about():
    bout = Bout({"artha": {"fate": 1}}, UNHURTABLE)
    bout.play({"aldo": [6, MISS, MISS, MISS], "bren": won(1)}, aldo="strike", bren="block")
    bout.gm("verdict", challenge=challenge(bout, "aldo", commit_with(bout, ActionResolved)), verdict="rewound")
    bout.send("gm", more_dice("aldo", 2) | {"text": "So."})
    bout.load(aldo=[HIT, HIT])
    bout.send("gm", {"type": "resume"})
    assert bout.finish().events(HitLanded)[0].extra == 3 - 1


def test_a_replay_can_neither_skip_a_declaration_nor_pass_off_another_as_its_repeat():
    scene = two_foes()
    scene.attack(roll="S")
    line = commit_with(scene, CheckRolled)
    scene.maneuver("vex", "take_cover")
    scene.end_turn()
    verdict = scene.table.seq + 1
    scene.gm("play_again", commit=line)
    attack, cover, ending = (envelope_of(scene.rules, commit, "") for commit in scene.journal.commits[verdict:][:3])
    context = Context(scene.now, salt, scene.journal.past(past_of_replay(scene.journal.tables[verdict])))
    forged = [
        (verdict, replace(attack, command=replace(attack.command, target="thug"))),
        (verdict + 1, replace(ending, prompt=cover.prompt)),
        (verdict + 1, CommandEnvelope("referee", EndReplay())),
    ]
    for seq, envelope in forged:
        assert scene.refused(write, scene.rules, scene.journal.tables[seq], envelope, context) == "no_replay"
    assert write(scene.rules, scene.journal.tables[verdict + 1], cover, context).commit.seat == "vex"
