import re

import pytest

from tests.kit import plain
from tests.narrative.structured.kit import Scene, car, crew, gang, minions
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.narrative.checks import CheckRolled


def test_an_encounter_changes_kind_and_keeps_its_people_and_their_injuries():
    scene = Scene(crew("vex", strain=3), gang("boss"))
    scene.maneuver("vex", "take_cover")
    scene.turn("boss").attack("boss", "vex", "S AA A")
    scene.spend("critical", roll=52)
    scene.change_kind("driving", fleeing="crew", vehicles=[car("coupe", "vex"), car("van", "boss")])
    assert (scene.shown.chase.gap, scene.view().round, scene.acting) == (2, 2, "vex")
    scene.change_kind("debate")
    card = scene.card("vex")
    assert (scene.shown.chase, card.wounds, card.strain, scene.effects("vex")) == (None, 5, 3, ["Shaken"])
    assert not [choice.label for choice in scene.prompts("vex")[0].choices if re.search("stunt|speed", choice.label)]
    assert scene.argue().pool == "ggppp"


def test_a_chase_that_is_over_can_turn_into_an_argument():
    vehicles = [car("coupe", "vex"), car("van", "boss")]
    scene = Scene(kind="driving", range="short", vehicles=vehicles, roll=["", "", "", "S"])
    assert scene.winner == "gang"
    scene.change_kind("debate")
    assert (scene.view().status, scene.acting) == ("playing", "vex")


def test_the_party_goes_on_with_its_wounds_strain_and_criticals():
    scene = Scene(crew("vex", strain=3, motivations={"fear": "The dark"}), gang("boss"))
    scene.turn("boss").attack("boss", "vex", "S AA A")
    scene.spend("critical", roll=[100])
    vex = scene.projection("gm").party()[0]
    after = Scene(vex, gang("cop"))
    assert plain(after.card("vex")) == plain(scene.card("vex")) | {"acted": True}


def test_the_gm_moves_an_attack_to_another_target_and_the_dice_stay():
    scene = Scene(crew("vex"), gang("boss", wounds=10), gang("thug", soak=4, ranged_defense=1))
    scene.maneuver("vex", "aim")
    first = scene.attack(roll=["SS S A", 30])
    scene.spend("words", text="A flourish.")
    scene.gm("retarget", target="thug", roll="F")
    moved = scene.events(CheckRolled)[-1]
    assert (moved.pool, moved.faces) == (first.pool + "k", (*first.faces, "F"))
    boss = scene.card("boss")
    assert (boss.wounds, boss.out, boss.injuries, scene.card("thug").wounds) == (10, "", {}, 6 + 2 - 4)
    assert (scene.shown.spending.advantage, scene.shown.turn.actions) == (1, 0)
    scene.check_log()


def test_an_attack_can_be_moved_after_play_has_gone_on_and_that_play_is_kept():
    scene = Scene(crew("vex"), gang("boss"), gang("thug"))
    assert scene.refused(scene.gm, "retarget", target="thug") == "no_attack"
    scene.attack(roll="S")
    scene.maneuver("vex", "take_cover")
    scene.gm("retarget", target="thug")
    assert (scene.card("boss").wounds, scene.card("thug").wounds, scene.effects("vex")) == (0, 6 + 1 - 2, ["Cover"])


def test_a_rewind_restores_aim_stance_strain_and_claims():
    scene = Scene(crew("vex"), crew("juno"), gang("boss")).turn("juno")
    scene.maneuver("juno", "guarded_stance")
    scene.maneuver("juno", "aim", "strain")
    then, shown = scene.table.seq, scene.shown
    scene.turn("juno").turn("juno")
    assert scene.effects("juno") == []
    scene.gm("rewind", to=then)
    assert scene.shown == shown


@pytest.mark.parametrize(
    ("code", "command"),
    [
        ("maneuver_limit", {"kind": "maneuver", "maneuver": "interact"}),
        ("no_action", {"kind": "check", "skill": "cool"}),
        ("action_limit", {"kind": "buy_action"}),
    ],
)
def test_the_gm_may_allow_what_was_refused_once(code, command):
    scene = Scene(crew("vex", agility=1), gang("boss"))
    scene.maneuver("vex", "aim")
    scene.maneuver("vex", "aim", "action")
    assert scene.refused(scene.do, "vex", **command) == code
    scene.gm("allow", seat="vex", code=code)
    scene.do("vex", **command)
    assert scene.refused(scene.do, "vex", **command) == code


def test_the_gm_rolls_a_missing_die_for_an_earlier_check():
    scene = Scene()
    scene.attack(roll="S")
    commit = scene.table.seq
    assert scene.card("boss").wounds == 6 + 1 - 2
    scene.gm("roll_die", "F", combatant="vex", die="setback", commit=commit)
    check = scene.events(CheckRolled)[-1]
    assert (check.pool, check.successes, scene.card("boss").wounds) == ("yggppk", 0, 0)


def test_an_improvised_check_takes_no_action():
    scene = Scene()
    scene.gm("improvise", "SS A", combatant="vex", skill="coordination", difficulty=3)
    assert (scene.events(CheckRolled)[-1].pool, scene.shown.turn.actions) == ("gggppp", 1)
    assert scene.shown.spending.advantage == 1


def test_a_modifier_lasts_its_turns_or_until_it_is_removed():
    scene = Scene()
    scene.gm("add_modifier", combatant="vex", modifier={"name": "Blessed", "boost": 1}, once=False, turns=1)
    scene.gm("add_modifier", combatant="vex", modifier={"name": "Cursed", "setback": 1}, once=False)
    assert [scene.turn("vex").check().pool for _ in range(2)] == ["ggbppk", "ggppk"]
    scene.gm("remove_modifier", combatant="vex", name="cursed")
    assert scene.effects("vex") == []


def test_the_gm_can_replace_any_figure():
    scene = Scene(crew("vex"), minions("boss", 2, 5))
    scene.adjust("boss", count=4, soak=5, ranged_defense=1)
    scene.adjust("vex", agility=4, ranged_light=3, actions=2)
    assert scene.attack(roll="S").pool == "yyygppk"
    assert (scene.card("boss").standing, scene.card("boss").wounds, scene.shown.turn.actions) == (4, 2, 1)


@pytest.mark.parametrize(
    ("value", "to", "message"),
    [
        ("wonds", 1, "There is no value 'wonds'. Did you mean 'wounds'?"),
        ("brawn", 11, "brawn runs from 0 to 10, and 11 is outside that."),
        ("count", 2, "Vex is not a group of minions."),
    ],
)
def test_an_adjustment_that_makes_no_sense_is_refused_with_its_reason(value, to, message):
    scene = Scene()
    assert scene.refusal(scene.gm, "adjust", combatant="vex", value=value, to=to).message == message


def test_each_number_of_the_options_replaces_the_rules():
    options = {"maneuver_limit": 3, "maneuver_strain": 1, "defense_cap": 1, "short_squares": 6, "medium_squares": 7}
    scene = Scene(crew("vex", at=[0, 0]), gang("boss", at=[6, 0], ranged_defense=3), options=options)
    for pay in ("free", "strain", "strain"):
        scene.maneuver("vex", "interact", pay)
    assert (scene.card("vex").strain, scene.attack().pool) == (2, "yggpk")


@pytest.mark.parametrize(
    ("boss", "setup", "words"),
    [
        ({"skills": {"stelth": 1}}, {}, "Did you mean 'stealth'?"),
        ({"count": 3}, {}, "only minions come in groups"),
        ({"tier": "minion"}, {}, "minions need the threshold of one of them"),
        ({"tier": "rival", "strain": 2}, {}, "a rival takes strain as wounds"),
        ({"hidden": True, "control": "player"}, {}, "only the GM's can hide"),
        ({"id": "vex"}, {}, "vex"),
        ({}, {"kind": "driving", "fleeing": "crow"}, "Did you mean 'crew'?"),
        ({}, {"kind": "driving", "range": "engaged"}, "a chase that starts engaged is over"),
        ({}, {"vehicles": [car("van", "bos")]}, "Did you mean 'boss'?"),
        ({}, {"options": {"short_squares": 6}}, "must each be larger than the last"),
    ],
)
def test_an_encounter_that_cannot_be_played_is_refused_with_its_problem(boss, setup, words):
    with pytest.raises(Refusal, match=re.escape(words)):
        Scene(crew("vex"), gang("boss") | boss, **setup)
