import pytest

from tests.kit import EXAMPLES, plain
from tests.wheel.kit import Bout, sheet, won
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.options import Options


def test_a_fighter_who_strikes_someone_else_is_not_said_to_do_nothing():
    bout = Bout(others=[sheet("cass", "ford")]).play({"cass": won(1)}, cass="strike", bren="strike aldo")
    assert "Cass's Strike against Bren, unopposed, hits: 1 against Ob 1." in bout.story()


@pytest.mark.parametrize(
    ("answer", "line"),
    [
        ("strike", "Bren's Strike against Aldo, who is busy, fails: 0 against Ob 1."),
        ("avoid", "Bren's Avoid meets no attack from Aldo, and has no effect."),
        ("feint", "Bren's Feint meets no defence from Aldo, and has no effect."),
    ],
)
def test_the_first_half_of_a_great_strike_is_not_called_a_physical_action(answer, line):
    assert line in Bout().play(aldo="great_strike, great_strike", bren=answer).story()


def test_a_disarm_that_rolls_higher_and_fails_says_why():
    story = Bout().play({"aldo": won(3), "bren": won(2)}, aldo="disarm", bren="avoid").story()
    assert "Aldo's Disarm against Bren's Avoid fails: 3 against 2, and a Disarm must win by 4." in story
    assert "Bren's Avoid against Aldo's Disarm succeeds: 2 against 3, and a Disarm must win by 4." in story


def test_the_terminal_says_who_has_the_advantage():
    bout = Bout().play({"aldo": won(2)}, aldo="beat")
    aldo, bren, *_ = bout.rules.describe(bout.view().game)
    assert aldo.endswith("facing Bren; has the advantage over Bren")
    assert bren.endswith("facing Aldo")


def test_a_failure_to_break_away_is_told():
    bout = Bout().begin()
    bout.do("aldo", "flee")
    assert "Aldo tries to disengage from Bren, and fails: 0 against 0." in bout.play().story()


def test_every_reason_cites_a_rule_with_its_origin():
    bout = Bout({"wounds": ["superficial"]}, {"shield": "Buckler"})
    event = bout.play({"aldo": won(4), "bren": won(1, 5)}, aldo="strike", bren="block").since(ev.ActionResolved)[0]
    assert list(bout.rules.explain(event, bout.table.house.names))[:10] == [
        "It passes, with a margin of 2: 3 (Aldo) − 1 (Bren); it needs 1 or more.",
        "It has 2 extra: 3 (Aldo) − 1 (Bren).",
        "The cell for Strike against Block is vs Skill: a versus test against the foe's weapon skill.",
        "Aldo counts 3: 4 (successes) − 1 (superficial wounds).",
        "Aldo has 4 successes, on real dice: 4 or more among 4 4 4 4.",
        "Aldo rolls 4D: Sword B4.",
        "Bren has 1 success, on real dice: 4 or more among 4 2 2 2 2.",
        "Bren rolls 5D: 4 (Sword B4) + 1 (Shield).",
        "Before the roll, Aldo's chance was 9%.",
        "In a versus test, penalties come off the successes, never below 0. The higher total wins by the margin. "
        "[published]",
    ]


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("block, strike / avoid / strike", {"action": "block"}),
        (
            "Great Strike va bren, great strike / wait / wait",
            {"action": "great_strike", "target": "bren", "bonus": "va"},
        ),
        ("change_stance aggressive, wait / wait / wait", {"action": "change_stance", "stance": "aggressive"}),
        ("assess the rope, wait / wait / wait", {"action": "assess", "what": "the rope"}),
    ],
)
def test_a_script_typed_in_a_terminal(line, first):
    bout = Bout().begin()
    command = bout.rules.parse(bout.prompt("script", "aldo"), line)
    assert plain(command.volleys[0][0]) == first
    bout.send("aldo", command)


def test_the_manual_names_every_option_command_and_prompt():
    manual = (EXAMPLES.parent / "docs/rules/fight.md").read_text("utf-8")
    rules = Bout().rules
    names = [*Options.__struct_fields__, *rules.kinds, *(kind.__struct_config__.tag for kind in rules.commands)]
    assert [name for name in names if f"`{name}`" not in manual] == []
