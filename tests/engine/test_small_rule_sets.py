"""What the engine does for a rule set that says nothing of it: secrets, and asking in the middle of a step."""

from dataclasses import replace

import msgspec
import pytest

from tests.conformance.guide import ENCOUNTER, faults, joust
from tests.seeding import salt
from tiltyard.domain.conformance.sandbox import Sandbox
from tiltyard.domain.engine.api import Choose, Declaration, Pick, Refusal, Reveal, Secret, Step
from tiltyard.events import table as ev


class Tourney(Sandbox):
    def __init__(self, rules=joust.RULES, **fields):
        super().__init__(rules, salt)
        self.create(msgspec.convert(ENCOUNTER | fields, rules.setup), seed=1)

    def answer(self, seat, **command):
        [ask] = [ask for ask in self.open_asks() if ask.seat == seat]
        return self.send(seat, command if command["type"] == "roll" else {"combatant": seat, **command}, ask.id)

    def asked(self):
        return [(ask.kind, ask.seat) for ask in self.open_asks()]


def test_a_secret_and_its_command_reach_their_owner_alone():
    game = Tourney()
    game.answer("enid", type="aim", mark="helm")
    assert game.projection("enid").view().you.secrets == {"enid": {"mark": "helm"}}
    assert b"helm" in game.journal.export("enid")
    for seat in ("kay", "gm", "spectator"):
        assert b"helm" not in game.journal.export(seat) + msgspec.json.encode(game.projection(seat).view())


def test_a_secret_has_a_line_in_the_story_though_the_rule_set_gives_it_none():
    game = Tourney()
    game.answer("enid", type="aim", mark="helm")
    [line] = game.projection("kay").entry(game.journal.commits[-1]).story
    assert line.text == "Enid chooses in secret."


def test_the_rule_set_folds_no_secret_and_gets_it_by_revealing_it():
    folded = []
    game = Tourney(replace(joust.RULES, evolve=lambda game, event: folded.append(event) or joust.evolve(game, event)))
    game.answer("enid", type="aim", mark="helm")
    game.answer("kay", type="aim", mark="shield")
    assert {event.mark for event in folded if type(event) is joust.Aimed} == {None}
    assert [(e.combatant, e.mark) for e in game.events(joust.LanceLowered)] == [("enid", "helm"), ("kay", "shield")]
    assert game.projection("enid").view().you.secrets == {}


def test_a_challenged_refusal_keeps_its_secret():
    def decide(play, command):
        play.forbid("unchivalrous", "Not the helm.")

    game = Tourney(replace(joust.RULES, decide=decide))
    refused = {"type": "aim", "combatant": "enid", "mark": "helm"}
    game.send("enid", {"type": "challenge_refusal", "command": refused, "prompt": game.open_asks()[0].id})
    assert b"helm" not in game.journal.export("kay")
    assert b"unchivalrous" not in game.journal.export("kay")


def test_hidden_play_is_refused_where_the_view_is_the_whole_state():
    def decide(play, command):
        with play.behind_screen():
            play.emit(joust.Struck(command.combatant, 1))

    with pytest.raises(Refusal, match="needs a `view`"):
        Tourney(replace(joust.RULES, decide=decide)).answer("enid", type="aim", mark="helm")


def test_secrets_in_the_state_need_a_view():
    with pytest.raises(TypeError, match="needs a `view`"):
        replace(joust.RULES, own=lambda game, who: None)


def test_a_secret_with_two_fields_that_look_secret_is_refused():
    class Trapped(Secret):
        combatant: str
        lane: int | None = None
        depth: int | None = None

    with pytest.raises(TypeError, match="in its secret, depth, and in no other field"):
        replace(joust.RULES, events=(Trapped,))


class Planned(Secret):
    combatant: str
    plan: dict[int, str] | None = None


class PlanShown(Reveal):
    combatant: str
    plan: dict[int, str]


def test_a_secret_with_numbers_for_keys_is_revealed_as_it_was_made():
    def decide(play, command):
        play.emit(Planned("enid", {1: command.mark}))
        assert play.reveal(PlanShown, "enid") == {1: "helm"}

    game = Tourney(replace(joust.RULES, decide=decide, events=(Planned, PlanShown)))
    game.answer("enid", type="aim", mark="helm")
    assert [event.plan for event in game.events(PlanShown)] == [{1: "helm"}]


@pytest.mark.parametrize(
    "fault",
    [
        {"decide": lambda play, command: play.emit(joust.Struck("enid", 0.5))},
        {"tell": lambda event, names: event.mark.upper() if type(event) is joust.Aimed else None},
        {"prompt": lambda game, ask: 1 / 0 if game.ready else joust.prompt(game, ask)},
    ],
    ids=["a field of the wrong type", "a line that needs the secret", "a prompt that raises"],
)
def test_a_commit_that_could_not_be_read_or_shown_is_never_stored(fault):
    game = Tourney(replace(joust.RULES, **fault))
    with pytest.raises(Refusal, match="cannot read back or show"):
        game.answer("enid", type="aim", mark="helm")
    assert game.table.seq == 1


def test_two_combatants_cannot_share_an_id():
    with pytest.raises(Refusal, match=r"combatants\[1\].id"):
        Tourney(combatants=[ENCOUNTER["combatants"][0]] * 2)


class Answer(Choose, tag="answer"):
    answers = ("flinch",)


class Taunt(Declaration, tag="taunt"):
    pass


def scored_unless_flinching(play, knights):
    """Each rolls, sees the roll, and may give it up. Then each rolls a second die, which is added."""
    step = Step(play, "pass")
    first = {knight: play.roll(knight, ["d6"], "the lance").faces[0] for knight in knights}
    picks = [Pick("no", "Hold firm"), Pick("yes", "Flinch")]
    chosen = {
        knight: step.choose(knight, "flinch", knight, f"You rolled {first[knight]}.", picks) for knight in knights
    }
    step.wait()
    for knight in knights:
        second = play.roll(knight, ["d6"], "the horse").faces[0]
        play.emit(joust.Struck(knight, 0 if chosen[knight] == "yes" else first[knight] + second))


def ride(play):
    scored_unless_flinching(play, play.game.sides)
    play.emit(joust.PassEnded())


def decide(play, command):
    if type(command) is Taunt:
        scored_unless_flinching(play, [command.combatant])
    else:
        joust.decide(play, command)


ASKING = replace(
    joust.RULES, commands=(joust.Aim, Answer, Taunt), decide=decide, step=ride, secret_commands=(joust.Aim,)
)


def test_a_step_asks_everyone_at_once_and_goes_on_with_the_dice_that_they_saw():
    game = Tourney(ASKING)
    game.answer("enid", type="aim", mark="helm")
    game.answer("kay", type="aim", mark="helm")
    assert game.asked() == [("flinch", "enid"), ("flinch", "kay")]
    seen = game.prompt_for(game.open_asks()[0]).text
    game.answer("kay", type="answer", pick="yes")
    assert (game.asked(), game.events(joust.Struck)) == ([("flinch", "enid")], [])
    game.answer("enid", type="answer", pick="no")
    lance, horse = [event.faces[0].value for event in game.events(ev.DiceRolled) if event.combatant == "enid"]
    assert seen == f"You rolled {lance}."
    assert game.table.game.points == {"enid": lance + horse, "kay": 0}


def test_a_command_waits_for_real_dice_then_an_answer_then_dice_again_and_forgets_none():
    game = Tourney(ASKING, typed_dice=True)
    game.send("enid", {"type": "set_orders", "orders": []})
    game.send("enid", {"type": "taunt", "combatant": "enid"})
    game.answer("enid", type="roll", faces=[4])
    with pytest.raises(Refusal, match="waits for an answer"):
        game.send("kay", {"type": "taunt", "combatant": "kay"})
    with pytest.raises(Refusal, match="not on offer"):
        game.answer("enid", type="answer", pick="maybe")
    game.answer("enid", type="answer", pick="no")
    game.answer("enid", type="roll", faces=[6])
    assert game.table.game.points == {"enid": 10, "kay": 0}
    assert game.asked() == [("aim", "enid"), ("aim", "kay")]


def test_an_answer_does_not_outlive_its_command():
    game = Tourney(ASKING)
    for _ in range(2):
        game.send("enid", {"type": "taunt", "combatant": "enid"})
        assert game.asked() == [("flinch", "enid")]
        game.answer("enid", type="answer", pick="yes")


def test_standing_orders_answer_without_stopping_play():
    game = Tourney(ASKING)
    game.send("enid", {"type": "set_orders", "orders": ["flinch"]})
    events = game.send("enid", {"type": "taunt", "combatant": "enid"})
    assert [type(event) for event in events] == [ev.DiceRolled, ev.DiceRolled, joust.Struck]


@pytest.mark.parametrize("seed", range(3))
def test_a_rule_set_that_asks_keeps_every_promise(seed):
    assert faults(ASKING, seed) == {}


def test_a_command_that_is_not_played_tells_nothing_of_the_next_die():
    def decide(play, command):
        if type(command) is not Taunt:
            play.forbid("unchivalrous", "Not the helm.")
        face = play.roll(command.combatant, ["d6"], "nerve").faces[0]
        raise Refusal("nerve", f"The die shows {face}.")

    game = Tourney(replace(joust.RULES, decide=decide, commands=(*joust.RULES.commands, Taunt)))
    assert game.projection("enid").vet(Taunt(combatant="enid")) == ""
    with pytest.raises(Refusal, match="Not the helm") as refused:
        game.answer("enid", type="aim", mark="helm")
    assert refused.value.waivable
