"""Every rule set passes the suite, and each of its promises catches a rule set that breaks it."""

import random
from dataclasses import replace

import msgspec
import pytest

from tests.conformance.guide import faults, joust
from tests.kit import ALL_EXAMPLES, example
from tiltyard.domain.conformance.suite import outcomes
from tiltyard.domain.engine.api import Choose, Event, Pick, Secret, Step
from tiltyard.domain.engine.registry import rule_set_names
from tiltyard.domain.files.encounter import read_encounter


def test_every_registered_rule_set_has_an_example_to_try():
    assert {example(name)["rules"] for name in ALL_EXAMPLES} == set(rule_set_names())


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", ALL_EXAMPLES)
def test_each_example_s_rule_set_keeps_every_promise(name, seed):
    assert [outcome.fault for outcome in outcomes(*read_encounter(example(name)), seed)] == [None] * 4


@pytest.mark.parametrize("seed", range(4))
def test_the_guide_s_joust_keeps_every_promise(seed):
    assert faults(joust.RULES, seed=seed) == {}


class Leaned(Event):
    mark: str


def test_a_public_event_that_gives_the_secret_away_breaks_secrecy():
    def decide(play, command):
        play.emit(joust.Aimed(command.combatant, command.mark), Leaned(command.mark))

    found = faults(replace(joust.RULES, decide=decide, events=(*joust.RULES.events, Leaned)))
    assert list(found) == ["secrecy"]
    assert "tell two answers" in found["secrecy"]


def test_a_state_that_shows_a_secret_breaks_secrecy():
    def evolve(game, event):
        if isinstance(event, joust.Aimed) and event.mark:
            game = msgspec.structs.replace(game, round=game.round + 1)
        return joust.evolve(game, event)

    def ride(play):
        play.emit(joust.PassEnded())

    leaky = replace(joust.RULES, evolve=evolve, step=ride, own=lambda game, who: None, view=lambda game, gm: game)
    assert "depends on another's secret" in faults(leaky)["secrecy"]


def test_a_secret_command_that_is_left_off_the_list_breaks_secrecy():
    assert "`secret_commands`" in faults(replace(joust.RULES, secret_commands=()))["secrecy"]


def test_a_default_that_is_refused_breaks_the_defaults():
    def prompt(game, ask):
        return ask.prompt("Where?", joust.Aim("nobody", "helm"), joust.prompt(game, ask).choices)

    assert "default of prompt aim:" in faults(replace(joust.RULES, prompt=prompt))["defaults"]


def test_dice_of_its_own_break_replay_and_correction():
    own_dice = random.Random(1)

    def ride(play):
        play.emit(*[joust.Struck(knight, own_dice.randrange(1000)) for knight in play.game.sides], joust.PassEnded())

    assert list(faults(replace(joust.RULES, step=ride))) == ["replay", "correction"]


def test_an_act_that_is_not_stable_breaks_correction():
    marks = map(str, range(10**6))
    assert "rolls new dice" in faults(replace(joust.RULES, act=lambda game: next(marks)))["correction"]


@pytest.mark.parametrize("left_out", [joust.Aimed, joust.Struck])
def test_an_event_that_is_not_listed_is_named(left_out):
    rules = replace(joust.RULES, events=tuple(kind for kind in joust.RULES.events if kind is not left_out))
    assert f"emits {left_out.__name__}, which is not among its `events`" in faults(rules)["defaults"]


class Dealt(Secret):
    combatant: str
    card: int | None = None


def dealing(deal, **parts):
    def ride(play):
        play.emit(Dealt("enid", deal(play)), joust.PassEnded())

    return replace(joust.RULES, step=ride, events=(*joust.RULES.events, Dealt), **parts)


def test_a_secret_that_is_rolled_in_public_breaks_secrecy_and_one_rolled_behind_the_screen_does_not():
    def in_public(play):
        return play.roll("enid", ["d20"], "a card").faces[0]

    def behind_the_screen(play):
        with play.behind_screen():
            return in_public(play)

    assert "comes from a roll that all can see" in faults(dealing(in_public))["secrecy"]
    assert faults(dealing(behind_the_screen)) == {}


class Draw(Choose, tag="draw"):
    answers = ("draw",)


def test_a_secret_that_is_picked_in_public_breaks_secrecy():
    def picked(play):
        step = Step(play, "deal")
        pick = step.choose("enid", "draw", "card", "Which?", [Pick("1", "Low"), Pick("2", "High")])
        step.wait()
        return int(pick)

    assert "after a pick" in faults(dealing(picked, commands=(joust.Aim, Draw)))["secrecy"]


class Gathered(Event):
    flowers: frozenset[str]


def test_a_set_in_an_event_breaks_replay():
    assert "Gathered holds a set" in faults(replace(joust.RULES, events=(*joust.RULES.events, Gathered)))["replay"]
