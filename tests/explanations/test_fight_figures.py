"""The explanations of a Fight!, against figures worked by hand."""

from tests.explanations.kit import explanation, quoted, why
from tests.wheel.kit import Bout, check, dealing, struck, won
from tiltyard.domain.engine.api import Figure
from tiltyard.events.wheel import fight as ev


def test_a_push_with_a_margin_of_two_has_one_extra():
    bout = Bout().play({"aldo": won(3), "bren": won(1)}, aldo="push", bren="avoid")
    lines = why(bout, "Aldo's Push against")
    assert lines[1:3] == [
        "It passes, with a margin of 2: 3 (Aldo) − 1 (Bren); it needs 1 or more.",
        "It has 1 extra: 3 (Aldo) − 1 (Bren) − 1 (the point of margin that only meets the obstacle).",
    ]
    assert lines[-2:] == [
        "That is enough for the advantage: 1 (extra); it takes 1.",
        "That is too few for a knockdown: 1 (extra); it takes 2.",
    ]
    assert "its extra is the margin less 1" in quoted(bout, "Aldo's Push against")["grapple_extra"]


def test_a_strike_keeps_its_whole_margin():
    bout = Bout().play({"aldo": won(4), "bren": won(1)}, aldo="strike", bren="avoid")
    assert "It has 3 extra: 4 (Aldo) − 1 (Bren)." in why(bout, "Aldo's Strike against")
    assert "margin_extra" in quoted(bout, "Aldo's Strike against")


def test_a_stat_against_a_skill_loses_its_penalty_and_is_then_halved():
    bout = Bout({"wounds": ["superficial"]}).play({"aldo": won(4)}, aldo="push", bren="counterstrike")
    halved = "Aldo counts 1: 4 (successes) − 1 (superficial wounds) = 3, ÷ 2 rounded down (a stat against a skill)."
    assert halved in why(bout, "Aldo's Push against")


def test_a_total_does_not_go_below_nothing():
    bout = Bout({"wounds": ["superficial"]}).play(aldo="strike", bren="avoid")
    assert "Aldo counts 0: 0 (successes) − 1 (superficial wounds) = −1, but at least 0." in why(bout, "Aldo's Strike")


def test_an_incidental_hit_shows_the_add_that_it_fell_short_of():
    bout = Bout().play({"aldo": won(2)}, aldo="strike")
    assert why(bout, "lands an Incidental")[1:] == [
        "The damage is B3: the Incidental of Arming sword: 3/6/9.",
        "With Add 2, the hit is Incidental: 1 (extra); Incidental from 0, Mark from 2, Superb from 4.",
        "The Arming sword's Incidental is 3: 4 (Power) + 2 (the weapon) = 6, ÷ 2 rounded up.",
        "Aldo's Strike has 1 extra: 2 (successes) − 1 (the obstacle).",
    ]


def test_nobody_wins_a_tied_engagement():
    bout = Bout({"weapons": ["Spear"]}).begin()
    line = "Aldo and Bren close in, and nobody wins: 0 against 0."
    assert why(bout, line)[1] == "Nobody wins, with a margin of 0: 0 (Aldo) − 0 (Bren); the higher total wins."
    assert "position_tie" in quoted(bout, line)
    assert not any("defen" in rule for rule in quoted(bout, line).values())


def test_the_rule_for_a_tie_is_quoted_only_for_one():
    tied = Bout().play({"aldo": won(2), "bren": won(2)}, aldo="strike", bren="block")
    beaten = Bout().play({"aldo": won(1), "bren": won(2)}, aldo="strike", bren="block")
    assert ["tie" in quoted(bout, "Bren's Block against") for bout in (tied, beaten)] == [True, False]


def test_armor_is_named_and_its_wear_is_counted():
    bout = Bout(bren={"armor": "Light mail"}).play({"aldo": won(1), "bren": [4, 1, 1, 2]}, aldo="strike")
    lines = why(bout, "turns the blow")
    assert lines[0] == "Bren's Light mail on the torso turns the blow: 1 against Ob 1. It loses 1 die, and has 3 left."
    assert "Bren rolls 4D: 3 (Light mail) + 1 (Torso)." in lines
    assert "The armor loses 1 die: 2 (1s among 4 1 1 2), but at most 1 (ordinary armor)." in lines


def test_a_wound_is_read_from_the_tolerances_and_added_to_the_earlier_ones():
    bout = Bout(dealing(5), {"wounds": ["superficial"] * 4}).play({"aldo": won(1)}, aldo="strike")
    assert why(bout, "takes a light wound") == [
        "Bren takes a light wound from Aldo's blow, and is at −2D and +1 Ob.",
        "B5 is a light wound: 5 (the damage); no wound at the lowest, superficial from 3, light from 5, midi from 7, "
        "severe from 8, traumatic from 9, mortal from 10.",
        "All wounds now cost 2D: 4 (superficial wounds), ÷ 3 rounded down (to a die) = 1, + 1 (a light wound).",
        "They leave Reflexes 2: 4 (unwounded) − 2 (wounds).",
        "Obstacles are 1 higher: 4 (superficial wounds) − 3 (those that cost dice instead).",
    ]


def test_steel_shows_its_open_ended_dice_its_obstacle_and_the_hesitation():
    lines = why(struck(5, steel=[6, 4, 1, 1, 1, 5]), "Bren's Steel")
    assert "It fails, for 3 actions of hesitation: 6 (the obstacle) − 3 (successes)." in lines
    assert "Hesitation is 6: 10 (the base) − 4 (unwounded Will)." in lines
    counted = "2 (4 or more among 6 4 1 1 1) + 1 (4 or more among 5, open-ended)"
    assert f"Bren has 3 successes, on real dice: {counted}." in lines


def test_a_lock_takes_a_die_and_one_for_each_extra():
    bout = Bout().play({"aldo": won(3), "bren": won(1)}, aldo="lock", bren="avoid")
    assert why(bout, "Lock on Bren")[1:3] == [
        "The Lock holds 2D: 0 (before) + 2 (taken now).",
        "This Lock takes 2D: 1 (for a Lock) + 1 (extra).",
    ]


def test_an_encounters_own_options_are_the_ones_shown():
    bout = Bout(dealing(1), options={"adds": [2, 3]}).play({"aldo": won(4)}, aldo="strike")
    assert "With Add 2, the hit is Incidental: 3 (extra); Incidental from 0, Mark from 4, Superb from 6." in why(
        bout, "lands an Incidental"
    )


def test_a_choice_of_what_to_buy_names_the_foe_and_the_log_keeps_its_words():
    bout = Bout().begin(aldo=won(2)).open_with(aldo="block", bren="strike")
    assert bout.prompt("spend", "aldo").text == "Aldo's Block wins against Bren, with 2 to spend. Choose."
    assert [each.choice.text for each in bout.table.game.offers.values()] == [
        "Aldo's Block wins with 2 to spend. Choose."
    ]


def test_the_ending_names_who_won():
    assert "It is over. The winner is the side of Aldo (ford): the last side standing." in struck(10).story()


def test_the_result_comes_first_and_the_count_of_dice_last():
    bout = Bout().play({"aldo": won(1)}, aldo="strike")
    commit = next(each for each in bout.journal.commits if ev.HitLanded in map(type, each.events))
    found = explanation(bout, commit)
    steps = [line for line in found["lines"] if not line.get("depth")]
    kinds = [line.get("bookkeeping", False) for line in steps]
    assert kinds[-1]
    assert kinds == sorted(kinds)
    assert next(line["text"] for line in steps if line.get("event") == found["main"]).startswith("Aldo's Strike")
    assert found["key"] == []


def test_an_unskilled_obstacle_shows_its_doubling():
    bout = Bout()
    check(bout, won(4), "axe", obstacle=2)
    assert "The obstacle is 4: 2 (the GM) + 2 (being unskilled)." in why(bout, "Aldo passes")


def test_a_figure_that_todays_rules_would_not_give_has_no_working():
    line = Figure(7, "damage").take(2, "soak").gives(4, "It deals 4")
    assert (line, type(line)) == ("It deals 4, by the rules as they then stood.", str)
