"""Rolls that no prompt calls for. Everyone has Agility 3 and 2 in all else."""

import pytest

from tests.engine.corrections.kit import assert_verifies, challenge, commit_with
from tests.engine.looking import known_to
from tests.explanations.kit import why
from tests.kit import Game
from tests.narrative.structured.kit import Scene, crew, gang
from tiltyard.events.narrative.checks import CheckRolled


def roll(scene, seat="vex", faces="", **fields):
    events = scene.rolling(faces, scene.send, seat, {"type": "roll_dice", **fields})
    return next(event for event in events if type(event) is CheckRolled)


def spend(scene, seat, option, **fields):
    return scene.send(seat, {"type": "spend_symbols", "option": option, **fields})


def unspent(scene):
    return {
        (roller, purse.half): (purse.left, purse.special)
        for roller, each in scene.view().game.free_rolls.items()
        for purse in each.purses
    }


def inn(*sheets):
    return Game({"rules": "structured", "combatants": sheets or [crew("vex"), crew("mara")]})


def test_a_bare_pool_is_rolled_by_any_seat_whoever_has_the_turn():
    scene = Scene()
    asked, turn = scene.open_asks(), scene.shown.turn
    roll(scene, faces="SS SA F T", pool="yygpp")
    assert scene.story()[-1] == "Vex rolls a pool (yygpp): 2 successes."
    roll(scene, "gm", "AA", pool="2 green")
    assert scene.story()[-1].startswith("The GM rolls a pool (gg)")
    assert (scene.open_asks(), scene.shown.turn, unspent(scene)) == (asked, turn, {})
    assert_verifies(scene)


def test_a_skill_takes_its_dice_from_the_sheet_the_scene_and_the_difficulty():
    scene = Scene(crew("vex", skills={"stealth": 2}), gang("boss"), environment=[{"name": "Gravel", "setback": 1}])
    assert roll(scene, skill="stealth").pool == "yygppk"
    assert (
        roll(scene, faces="S", skill="stealth", difficulty=3, modifiers=[{"name": "Dark", "boost": 1}]).pool
        == "yygbpppk"
    )
    assert scene.story()[-1] == "Vex tries Stealth and succeeds (yygbpppk): 1 success."
    assert any("2 proficiency dice" in line for line in why(scene, "Vex tries Stealth"))


def test_an_opposed_check_takes_its_difficulty_from_the_opponent():
    scene = Scene(crew("vex"), gang("boss", willpower=3, skills={"vigilance": 1}))
    assert roll(scene, skill="deception", target="boss").pool == "ggrpp"


def test_a_story_point_upgrades_the_roll_or_its_difficulty():
    game = inn()
    game.send("gm", {"type": "upgrade_difficulty", "target": "vex"})
    assert game.story()[-2] == "The GM spends a story point (players 3, GM 0)."
    assert why(game, "The GM spends a story point")[1].startswith("The players have 3")
    assert game.refusal(game.send, "mara", {"type": "upgrade_difficulty", "target": "vex"}).code == "gm_only"
    game.send("vex", {"type": "roll_dice", "skill": "cool", "story_point": True})
    game.send("vex", {"type": "roll_dice", "skill": "cool"})
    assert [check.pool for check in game.events(CheckRolled)] == ["ygrp", "ggpp"]
    points = game.view().game.story_points
    assert (points.players, points.gm) == (2, 1)


def test_advantage_is_spent_whenever_its_roller_likes():
    scene = Scene(crew("vex", strain=4), crew("mara"), gang("boss"))
    asked = scene.open_asks()
    roll(scene, faces="AA AA A", skill="stealth", difficulty=0)
    roll(scene, "mara", "TT", skill="cool")
    assert (unspent(scene), scene.open_asks()) == ({("vex", "advantage"): (5, 0), ("mara", "threat"): (2, 0)}, asked)
    assert scene.refused(spend, scene, "mara", "heal_strain", roll=1) == "not_yours"
    spend(scene, "vex", "heal_strain", times=2)
    assert why(scene, "Vex spends 2 advantage")[-1].startswith("That leaves 3 advantage")
    spend(scene, "vex", "boost_ally", target="mara")
    assert scene.refused(spend, scene, "vex", "words", times=2) == "cannot_afford"
    spend(scene, "vex", "words", text="The door is ajar.")
    assert scene.story()[-2:] == ["Vex spends 1 advantage to add to the story.", "Vex: The door is ajar."]
    assert scene.refused(spend, scene, "mara", "done", half="threat") == "gm_only"
    spend(scene, "gm", "strain", half="threat", times=2)
    assert (scene.card("vex").strain, scene.card("mara").strain, unspent(scene)) == (2, 2, {})
    assert scene.effects("mara") == ["Vex's advantage"]
    assert_verifies(scene)


def test_symbols_lapse_with_the_next_roll_or_the_round():
    scene = Scene()
    for _ in range(2):
        roll(scene, faces="A", skill="cool")
    assert scene.refused(spend, scene, "vex", "words", roll=1) == "roll_stands"
    scene.turn("vex")
    assert unspent(scene) == {}


def test_standing_orders_spend_on_strain():
    scene = Scene(crew("vex", strain=1), gang("boss"))
    scene.send("vex", {"type": "set_orders", "orders": ["spend"]})
    scene.send("gm", {"type": "set_orders", "orders": ["threat"]})
    roll(scene, faces="AA", skill="cool")
    assert scene.card("vex").strain == 0
    roll(scene, faces="TT", skill="cool")
    assert (scene.card("vex").strain, unspent(scene)) == (2, {})


def test_no_free_roll_sheds_what_the_fight_has_put_on_the_next_check():
    scene = Scene()
    scene.check(roll="TT")
    scene.threat("setback_ally", target="vex")
    assert roll(scene, skill="cool").pool == "ggpp"
    assert scene.effects("vex") == ["Vex's threat"]
    scene.gm("end")
    assert (roll(scene, skill="cool").pool, scene.effects("vex")) == ("ggppk", [])


def test_a_free_roll_leaves_the_spending_of_an_attack_alone():
    scene = Scene(crew("vex"), crew("mara"), gang("boss")).turn("vex")
    scene.attack(roll="SS AA")
    before = scene.open_asks(), scene.shown.spending, scene.shown.may_retarget
    roll(scene, "mara", "AA", skill="cool")
    spend(scene, "mara", "words")
    assert (scene.open_asks(), scene.shown.spending, scene.shown.may_retarget) == before


@pytest.mark.parametrize(
    "fields",
    [
        {"pool": "yygpp", "private": True},
        {"combatant": "vex", "skill": "perception", "target": "lurker", "against": "stealth", "private": True},
        {"combatant": "lurker", "skill": "stealth", "target": "vex", "against": "perception"},
    ],
)
def test_a_private_roll_looks_like_a_note(fields):
    rolling, noting = (inn(crew("vex"), gang("lurker", hidden=True, agility=agility)) for agility in (5, 1))
    for game in (rolling, noting):
        game.gm("add_modifier", combatant="vex", modifier={"name": "Drunk", "setback": 1})
    [check] = [each for each in rolling.send("gm", {"type": "roll_dice", **fields}) if type(each) is CheckRolled]
    noting.gm("note")
    assert len(check.faces) >= 5 and rolling.table.dice.hidden.counter == len(check.faces)
    for game in (rolling, noting):
        game.send("vex", {"type": "roll_dice", "skill": "cool"})
    assert known_to(rolling, "vex") == known_to(noting, "vex")
    assert_verifies(rolling)


def test_a_hidden_opponent_gets_the_same_refusal_as_nobody():
    def refusals(game, **fields):
        command = {"type": "roll_dice", "combatant": "vex", "skill": "perception", **fields}
        sent = game.refusal(game.send, "vex", command)
        return sent.message, game.refusal(game.projection("vex").weigh, "", game.decoded(command)).message

    watched, alone = inn(crew("vex"), gang("lurker", hidden=True)), inn(crew("vex"))
    for fields in ({"target": "lurker"}, {"target": "lurker", "private": True}, {"combatant": "lurker"}):
        assert refusals(watched, **fields) == refusals(alone, **fields)


def test_a_missing_die_is_rolled_alone_and_a_wrong_target_keeps_the_faces():
    scene = Scene(crew("vex"), gang("boss"), gang("clerk"))
    first = roll(scene, faces="S F", skill="charm", target="boss")
    scene.gm("retarget", commit=commit_with(scene, CheckRolled), target="clerk")
    moved = scene.events(CheckRolled)[-1]
    assert (moved.combatant, moved.target, moved.faces) == ("vex", "clerk", first.faces)
    missing = {"type": "roll_die", "combatant": "vex", "die": "boost"}
    asked = challenge(scene, "vex", commit_with(scene, CheckRolled))
    scene.gm("verdict", "S", challenge=asked, verdict="replayed", correction=missing)
    assert scene.events(CheckRolled)[-1].faces == ("S", "blank", "S", "F", "blank")
    assert_verifies(scene)


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({}, "bad_roll"),
        ({"pool": "B4"}, "bad_pool"),
        ({"pool": "17g"}, "bad_pool"),
        ({"skill": "juggling"}, "unknown_skill"),
        ({"skill": "cool", "target": "mara", "difficulty": 1}, "bad_roll"),
        ({"skill": "cool", "private": True}, "gm_only"),
    ],
)
def test_refusals(fields, code):
    game = inn()
    assert game.refusal(game.send, "vex", {"type": "roll_dice", **fields}).code == code


def test_what_was_sent_while_real_dice_were_awaited_is_repeated_in_its_place():
    game = Game({"rules": "structured", "typed_dice": True, "combatants": [crew("vex"), crew("mara")]})
    game.keep("vex", "roll")
    game.send("vex", {"type": "roll_dice", "skill": "cool"})
    declared = game.table.seq
    game.send("mara", {"type": "roll_dice", "pool": "yyy"})
    game.send("gm", {"type": "upgrade_difficulty", "target": "vex"})
    game.send("vex", {"type": "roll", "faces": [5, 5, 1, 1]})
    game.send("vex", {"type": "roll", "faces": [1]})
    stood = game.table.game
    game.gm("play_again", commit=declared)
    assert game.events(CheckRolled)[-1].pool == "ggrp" and game.table.game == stood
    assert_verifies(game)


def fight_in_which_vex_acts():
    game = Game({"rules": "structured", "combatants": [crew("vex"), crew("mara"), gang("boss")]})
    while not (turn := game.view().game.turn) or turn.combatant != "vex":
        game.play_default()
    return game


def test_another_seat_s_roll_leaves_a_take_back_open_and_keeps_its_faces():
    game = fight_in_which_vex_acts()
    game.do("vex", "maneuver", maneuver="drop_prone")
    game.send("mara", {"type": "roll_dice", "skill": "cool"})
    game.send("vex", {"type": "take_back"})
    first, again = [check for check in game.events(CheckRolled) if check.purpose == "free"]
    assert (first, game.view().game.combatants["vex"].prone) == (again, False)
    assert_verifies(game)


@pytest.mark.parametrize("roller", ["vex", "mara"])
def test_no_take_back_follows_one_s_own_roll_or_changes_another_s(roller):
    game = fight_in_which_vex_acts()
    game.do("vex", "story_point", target="mara")
    game.send(roller, {"type": "roll_dice", "skill": "cool"})
    assert game.refusal(game.send, "vex", {"type": "take_back"}).code == "cannot_take_back"


@pytest.mark.parametrize(
    ("skill", "theirs"), [("stealth", "Vigilance"), ("perception", "Stealth"), ("athletics", "Athletics")]
)
def test_an_opposed_check_meets_the_usual_skill_and_its_line_names_it(skill, theirs):
    scene = Scene(crew("vex"), gang("boss"))
    roll(scene, skill=skill, target="boss")
    assert scene.story()[-1].startswith(f"Vex tries {skill.title()} against Boss's {theirs} and")
    assert (
        scene.do("vex", "check", skill=skill, target="boss") and scene.events(CheckRolled)[-1].against == theirs.lower()
    )


def test_someone_who_has_collapsed_rolls_only_resilience_unless_the_gm_rolls_for_them():
    game = inn(crew("vex", strain=14), crew("mara"))
    refusal = game.refusal(game.send, "vex", {"type": "roll_dice", "skill": "stealth"})
    assert refusal.code == "incapacitated" and refusal.message.startswith("Vex is incapacitated by strain")
    game.send("vex", {"type": "roll_dice", "skill": "resilience"})
    game.send("gm", {"type": "roll_dice", "combatant": "vex", "skill": "stealth"})
    assert [check.skill for check in game.events(CheckRolled)] == ["resilience", "stealth"]
