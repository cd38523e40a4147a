import pytest

from tests.wheel.fight.kit import Bout, sheet, won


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
