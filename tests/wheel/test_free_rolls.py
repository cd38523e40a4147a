"""Rolls that no prompt calls for. Every stat and skill is B4, unless a test says otherwise."""

import pytest

from tests.engine.corrections.kit import assert_verifies, challenge, commit_with, dry_run
from tests.engine.looking import known_to
from tests.explanations.kit import why
from tests.kit import Game, plain
from tests.wheel.kit import Bout, sheet, won
from tiltyard.events.wheel import events as ev

FATE = {"artha": {"fate": 2}}
HALVED = "halved, for a stat against a skill"


def roll(game, seat="aldo", faces=(), **fields):
    """Gives the lines of the story that it adds, less those about real dice."""
    before = game.table.seq
    if faces:
        game.load(**{fields.get("combatant", seat): faces})
    game.send(seat, {"type": "roll_dice", **fields})
    return [line for line in game.story("gm", before) if "real dice" not in line]


def spend(game, seat, artha, faces=(), **fields):
    game.load(**{seat: faces})
    game.send(seat, {"type": "spend_artha", "artha": artha, **fields})
    return game.story()[-1]


def offered(game):
    return {offer.spender: [pick.id for pick in offer.picks] for offer in game.view().game.free_rolls.values()}


def test_a_bare_pool_is_rolled_as_it_is_written():
    bout = Bout({"wounds": ["light"]})
    assert roll(bout, faces=[4, 5, 3, 1], pool="B4", ob=2) == ["Aldo rolls B4 and passes, 2 against Ob 2."]
    assert roll(bout, faces=[3, 2], pool="g2") == ["Aldo rolls G2 (3 2): 1 success."]
    assert roll(bout, "gm", [6, 1, 4], pool="2", ob=3, open_ended=True) == [
        "The GM rolls B2 and fails, 2 against Ob 3."
    ]
    assert_verifies(bout)


def test_wounds_help_related_skills_and_extra_dice_are_worked_out():
    bout = Bout({"wounds": ["light", "superficial"]})
    # 4, less 1 for the light wound, with 1 from Bren, 1 from Boxing and 2 extra. The scratch makes Ob 3 into Ob 4.
    lines = roll(bout, faces=won(3, 7), ability="sword", ob=3, helpers=["bren"], related=["boxing"], dice=2)
    assert lines == ["Aldo rolls Sword and fails, 3 against Ob 4."]
    reasons = " ".join(why(bout, "Aldo rolls Sword"))
    assert "Aldo rolls 7D" in reasons and "The obstacle is 4" in reasons and "chance was 50%" in reasons


def test_an_unskilled_roll_doubles_the_obstacle():
    assert roll(Bout(), faces=won(3), ability="will", ob=2, unskilled=True) == [
        "Aldo rolls Will (unskilled) and fails, 3 against Ob 4."
    ]


@pytest.mark.parametrize(
    ("ability", "ours", "theirs", "result"),
    [
        ("sword", 3, 2, "Sword against Bren's Sword and wins, 3 against 2"),
        ("sword", 2, 2, "Sword against Bren's Sword and only ties, 2 against 2"),
        ("speed", 3, 2, "Speed against Bren's Sword and loses, 1 against 2. Aldo's 3 successes count as 1: " + HALVED),
    ],
)
def test_a_versus_test(ability, ours, theirs, result):
    bout = Bout()
    bout.load(bren=won(theirs))
    assert roll(bout, faces=won(ours), ability=ability, target="bren", against="sword") == [f"Aldo rolls {result}."]


def test_persona_and_deeds_are_spent_before_the_roll():
    bout = Bout({"artha": {"persona": 3, "deeds": 1}})
    lines = roll(bout, faces=won(9, 10), ability="sword", ob=9, persona=2, deeds=True)
    assert lines[-1] == "Aldo rolls Sword and passes, 9 against Ob 9."
    assert plain(bout.aldo.artha) == {"fate": 0, "persona": 1, "deeds": 0}
    assert bout.refusal(roll, bout, ability="sword", persona=2).code == "no_artha"
    assert bout.refusal(roll, bout, "gm", combatant="aldo", ability="sword", persona=1).code == "not_yours"


def test_fate_is_spent_after_the_roll_and_nobody_waits_for_it():
    bout = Bout(FATE).begin()
    asked = bout.view().waiting
    roll(bout, faces=[6, 4, 1, 1], ability="sword", ob=3)
    assert (offered(bout), bout.view().waiting) == ({"aldo": ["fate"]}, asked)
    roll(bout, "bren", won(1), ability="will", ob=1)
    assert bout.refusal(spend, bout, "bren", "fate", roll=1).code == "not_yours"
    assert (
        spend(bout, "aldo", "fate", [5], roll=1) == "Aldo's Sword now has 3 successes, and Aldo passes, 3 against Ob 3."
    )
    assert (bout.aldo.artha.fate, offered(bout), bout.view().waiting) == (1, {}, asked)
    assert_verifies(bout)


def test_fate_is_not_offered_where_it_changes_nothing():
    bout = Bout(FATE)
    roll(bout, faces=[6, 4, 1, 1], ability="sword", ob=2)
    assert offered(bout) == {}
    roll(bout, faces=[5, 4, 1, 1], ability="sword", ob=3)
    assert offered(bout) == {}


def test_whoever_is_losing_a_versus_test_may_spend():
    bout = Bout(FATE, FATE)
    bout.load(bren=[6, 1, 1, 1])
    roll(bout, faces=[6, 4, 1, 1], ability="will", target="bren")
    assert offered(bout) == {"bren": ["fate"]}
    assert spend(bout, "bren", "fate", [4]) == "Bren's Will now has 2 successes, and Aldo only ties, 2 against 2."
    assert offered(bout) == {"aldo": ["fate"]}
    bout.send("aldo", {"type": "spend_artha", "artha": "none"})
    assert (offered(bout), bout.aldo.artha.fate) == ({}, 2)


def test_a_roll_stands_once_its_roller_rolls_again_or_the_exchange_ends():
    bout = Bout(FATE).begin()
    for _ in range(2):
        roll(bout, faces=[6, 1, 1, 1], ability="sword", ob=3)
    assert bout.refusal(spend, bout, "aldo", "fate", roll=1).code == "roll_stands"
    bout.play()
    assert bout.refusal(spend, bout, "aldo", "fate", roll=2).code == "roll_stands"


def test_artha_spent_on_a_free_roll_is_no_longer_offered_in_the_fight():
    bout = Bout({"artha": {"fate": 1}}).begin(aldo=[6, 1, 1, 1])
    bout.gm("improvise", combatant="aldo", ability="sword", obstacle=2)
    assert ("artha", "aldo") in bout.asked()
    roll(bout, faces=[6, 1, 1, 1], ability="will", ob=2)
    spend(bout, "aldo", "fate", [1])
    assert ("artha", "aldo") not in bout.asked() and bout.story()[-1] == "Sword: Aldo fails, 1 against Ob 2."


def test_it_works_after_the_end_and_for_a_seat_with_no_character():
    bout = Bout().begin()
    bout.gm("remove_combatant", combatant="bren")
    assert bout.view().status == "ended"
    assert roll(bout, "bren", [4], pool="B1")[0] == "Bren rolls B1 (4): 1 success."
    assert bout.refusal(roll, bout, "bren", ability="sword").code == "bad_roll"
    assert_verifies(bout)


def test_the_server_rolls_for_others_while_real_dice_are_awaited():
    game = Game({"rules": "fight", "typed_dice": True, "combatants": [sheet(who, "inn") for who in ("aldo", "bren")]})
    game.keep("aldo", "roll")
    roll(game, pool="B2", ob=1)
    assert roll(game, "bren", pool="B3")[0].startswith("Bren rolls B3")
    assert game.refusal(roll, game, pool="B1").code == "waiting_for_dice"
    game.send("aldo", {"type": "roll", "faces": [4, 1]})
    assert game.story()[-1] == "Aldo rolls B2 and passes, 1 against Ob 1."
    assert_verifies(game)


@pytest.mark.parametrize(
    ("seat", "fields", "code"),
    [
        ("spectator", {"pool": "B4"}, "spectator"),
        ("aldo", {}, "bad_roll"),
        ("aldo", {"pool": "B4", "ability": "sword"}, "bad_roll"),
        ("aldo", {"pool": "yygpp"}, "bad_command"),
        ("aldo", {"ability": "swords"}, "no_such_ability"),
        ("aldo", {"ability": "sword", "target": "aldo"}, "own_target"),
        ("aldo", {"ability": "sword", "combatant": "bren"}, "not_yours"),
        ("aldo", {"pool": "B4", "private": True}, "gm_only"),
    ],
)
def test_refusals(seat, fields, code):
    bout = Bout()
    assert bout.refusal(roll, bout, seat, **fields).code == code


def test_a_private_roll_looks_like_a_note():
    rolling, noting = Bout(FATE).begin(), Bout(FATE).begin()
    for bout in (rolling, noting):
        bout.gm("add_modifier", combatant="aldo", name="Drunk", dice=-1)
    [line] = roll(rolling, "gm", combatant="aldo", ability="perception", target="bren", against="speed", private=True)
    noting.gm("note")
    assert line.startswith("Aldo rolls Perception against Bren's Speed")
    for bout in (rolling, noting):
        roll(bout, faces=won(1, 3), ability="sword", ob=1)
    assert known_to(rolling, "aldo") == known_to(noting, "aldo")
    assert_verifies(rolling)


def test_a_correction_keeps_the_dice_and_gives_back_fate_that_is_no_longer_needed():
    bout = Bout(FATE)
    roll(bout, faces=[6, 4, 1, 1], ability="sword", ob=3)
    rolled = commit_with(bout, ev.FreeTestRolled)
    spent = bout.table.seq + 1
    spend(bout, "aldo", "fate", [1])
    later = roll(bout, "bren", won(2), ability="will", ob=2)
    easier = {"type": "add_modifier", "combatant": "aldo", "name": "A lantern", "ob": -1}
    assert [(each.chance, each.same) for each in dry_run(bout, rolled, easier, "aldo").outcomes] == [(1, False)]
    bout.gm("verdict", challenge=challenge(bout, "aldo", rolled), verdict="replayed", correction=easier)
    lines = bout.story()
    assert "Aldo rolls Sword and passes, 2 against Ob 2." in lines and lines.count(later[0]) == 2
    assert (bout.aldo.artha.fate, bout.aldo.modifiers) == (2, ())
    assert f"The Fate spent in #{spent} no longer applies, and is given back." in lines
    assert not [line for line in lines if "no longer legal" in line]
    assert_verifies(bout)


def test_a_tie_is_not_the_same_result_as_a_loss():
    bout = Bout()
    bout.load(aldo=won(1), bren=won(2))
    roll(bout, ability="sword", target="bren")
    die = {"type": "add_modifier", "combatant": "aldo", "name": "High ground", "dice": 1}
    outcomes = dry_run(bout, commit_with(bout, ev.FreeTestRolled), die).outcomes
    assert {each.same: each.chance for each in outcomes} == {True: 0.5, False: 0.5}


def test_the_pool_and_its_odds_are_shown_before_the_roll():
    bout = Bout({"wounds": ["light"]})
    command = bout.decoded({"type": "roll_dice", "combatant": "aldo", "ability": "sword", "ob": 2})
    plan = bout.projection("aldo").weigh("", command)
    assert (plan.pool.size, plan.obstacle, plan.odds) == (3, 2, 50)


def test_luck_counts_each_roll_once_as_it_first_fell():
    bout = Bout(FATE)
    roll(bout, faces=[6, 4, 1, 1], ability="sword", ob=3)
    spend(bout, "aldo", "fate", [4])
    roll(bout, faces=[4], pool="B1")
    attempts = [each for commit in bout.journal.commits for each in bout.rules.luck(commit.events)]
    assert [(each.combatant, each.chance, each.passed) for each in attempts] == [("aldo", 5 / 16, False)]


def weighed(game, seat="aldo", **fields):
    return game.projection(seat).weigh("", game.decoded({"type": "roll_dice", **fields}))


def test_the_form_and_the_line_say_why_a_total_is_not_what_the_dice_show():
    bout = Bout({"wounds": ["superficial"]})
    versus = {"ability": "sword", "target": "bren", "against": "will"}
    assert weighed(bout, **versus).notes == (f"Bren's successes are {HALVED}.",)
    assert weighed(bout, **versus | {"against": "sword"}).notes == ()
    bout.load(bren=won(3))
    assert roll(bout, faces=won(3), **versus) == [
        "Aldo rolls Sword against Bren's Will and wins, 2 against 1. "
        f"Aldo's 3 successes count as 2: less 1 for +1 Ob. Bren's 3 successes count as 1: {HALVED}."
    ]


@pytest.mark.parametrize(
    ("rolled", "their_skills", "answer"),
    [
        ({"ability": "persuasion"}, {"persuasion": "B3"}, "persuasion"),
        ({"ability": "persuasion"}, {}, "will"),
        ({"ability": "climbing"}, {}, "speed"),
        ({"ability": "power"}, {}, "power"),
        ({"ability": "stealthy"}, {"stealthy": "B3", "observation": "B3"}, "observation"),
        ({"ability": "stealthy"}, {"stealthy": "B3"}, "perception"),
        ({"ability": "observation"}, {"inconspicuous": "B3"}, "inconspicuous"),
        ({"ability": "axe"}, {}, "sword"),
        ({"pool": "B4"}, {}, "will"),
    ],
)
def test_the_opponent_rolls_the_usual_answer(rolled, their_skills, answer):
    bout = Bout({"weapons": ["Axe"]}, {"skills": {"sword": "B4", **their_skills}})
    assert weighed(bout, target="bren", **rolled).against.ability == answer


def test_a_helper_can_use_another_skill_but_no_stat_helps_a_skill():
    bout = Bout({"skills": {"persuasion": "B4"}}, {"skills": {"falsehood": "B5"}})
    persuade = {"ability": "persuasion", "ob": 2}
    assert bout.refusal(roll, bout, **persuade, helpers=["bren"]).code == "cannot_help"
    assert bout.refusal(roll, bout, **persuade, helping={"bren": "will"}).code == "cannot_help"
    assert weighed(bout, ability="will", helping={"bren": "will"}).pool.size == 5
    # An exponent of 5 gives two dice.
    roll(bout, faces=won(2, 6), **persuade, helping={"bren": "falsehood"})
    reasons = " ".join(why(bout, "Aldo rolls Persuasion"))
    assert "Aldo rolls 6D" in reasons and "Bren's Falsehood" in reasons
    assert_verifies(bout)


def test_someone_who_is_down_rolls_only_health_unless_the_gm_rolls_for_them():
    game = Game(
        {
            "rules": "fight",
            "combatants": [sheet("aldo", "inn", wounds=["traumatic"], health="B4"), sheet("bren", "inn")],
        }
    )
    assert game.refusal(roll, game, ability="sword", ob=1).code == "incapacitated"
    assert game.refusal(weighed, game, ability="sword", ob=1).code == "incapacitated"
    assert "incapacitated" in game.refusal(roll, game, "bren", ability="will", helpers=["aldo"]).message
    assert roll(game, ability="health", ob=1)[0].startswith("Aldo rolls Health")
    assert weighed(game, "gm", combatant="aldo", ability="sword").notes == ("Aldo is incapacitated.",)
    assert weighed(game, "bren", ability="will", target="aldo").notes == ("Aldo is incapacitated.",)
    assert roll(game, "gm", combatant="aldo", ability="sword", ob=1)[0].startswith("Aldo rolls Sword")


@pytest.mark.parametrize(
    ("fields", "asked"),
    [({"ob": 3}, "Sword at Ob 3"), ({"target": "bren"}, "Sword against Bren's Sword"), ({}, "Sword")],
)
def test_real_dice_are_asked_for_with_what_they_must_beat(fields, asked):
    game = Game({"rules": "fight", "typed_dice": True, "combatants": [sheet(who, "inn") for who in ("aldo", "bren")]})
    game.keep("aldo", "roll")
    roll(game, ability="sword", **fields)
    [ask] = game.open_asks()
    assert game.projection("aldo").prompt(ask.id).text == f"Roll for {asked}."
