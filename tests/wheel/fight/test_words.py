import pytest
from msgspec.structs import replace

from tests.kit import EXAMPLES, plain
from tests.wheel.kit import Bout, sheet, struck, won
from tiltyard.domain.wheel.fight.text.explain import explain
from tiltyard.domain.wheel.fight.text.story import tell
from tiltyard.events.wheel import events as wheel_ev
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


def asked_to_roll(bout):
    """Notes the words of every request for real dice from here on."""
    asked, throw = [], bout._throw
    bout._throw = lambda held: (asked.append(bout.prompt("roll", held.combatant).text), throw(held))
    return asked


def test_each_roll_of_real_dice_says_what_it_is_for_and_what_it_must_beat():
    mail = {"torso": {"name": "Light mail", "quality": "superior"}}
    bout = Bout({"weapons": ["Mace"], "skills": {"mace": "B4"}}, {"armor": mail})
    asked = asked_to_roll(bout)
    bout.begin(aldo=won(0), bren=won(0, 5))
    bout.gm("improvise", combatant="aldo", ability="climbing", obstacle=2, label="Up the wall")
    bout.play({"aldo": won(0) + won(3), "bren": [*won(0), 1, 2, 2, 2, 3]}, aldo="strike, strike", bren="block")
    piece = "the Light mail on the torso"
    assert asked[:8] == [
        "Roll for Position against Bren.",
        "Roll for Position against Aldo.",
        "Roll for Climbing (Up the wall) at Ob 4.",
        "Roll for Strike against Bren's Block.",
        "Roll for Block against Aldo's Strike.",
        "Roll for Strike on Bren at Ob 1.",
        f"Roll for {piece} at Ob 2, to turn Aldo's Mark hit with the Mace (B6).",
        f"Roll for wear on {piece}: it is superior, and loses a die only on another 1.",
    ]
    assert asked[8] == "Roll for Steel at Ob 6."


def test_each_way_to_hesitate_says_what_follows():
    assert struck(5).prompt("hesitate", "bren").detail.follows == {
        "stand": "Meanwhile a Strike at Bren is a standard test at Ob 1.",
        "fall": "As for standing, and then +2 Ob until Bren spends 2 actions to Get Up.",
        "run": "Meanwhile a Strike is a standard test, with half Bren's Speed as the obstacle. "
        "Bren stays in the fight.",
        "swoon": "Bren takes no further part, and cannot be attacked.",
    }


def labels(bout, kind, who):
    return [choice.label for choice in bout.prompt(kind, who).choices]


def test_the_picks_of_a_hit_name_the_foe_and_count_the_armor():
    bout = Bout({"weapons": ["Longsword"]}, {"armor": {"torso": 2, "head": 1}}).begin(aldo=won(2))
    bout.keep("bren", "offer")
    follows = bout.open_with(aldo="strike").prompt("offer", "bren").detail.follows
    assert (follows["torso"], follows["left_leg"]) == ("3D armor, at Ob 2", "No armor")
    bout.choose("offer", "bren", "torso")
    assert labels(bout, "spend", "aldo")[:3] == [
        "Incidental to Bren's torso (3 armor dice)",
        "Incidental to Bren's head (1 armor die)",
        "Incidental to Bren's right arm (no armor dice)",
    ]


def test_the_picks_of_a_split_and_of_position_name_the_foe():
    bout = Bout().begin()
    bout.keep("aldo", "position")
    bout.open_with(aldo="counterstrike", bren="strike")
    assert bout.prompt("split", "aldo").text == "Split Aldo's 4 dice for Counterstrike against Bren's Strike."
    assert labels(bout, "split", "aldo")[2] == "2D to defend, 2D to strike Bren"
    bout.play_default()
    assert labels(bout, "position", "aldo") == ["Vie with Bren", "Disengage from Bren"]


def test_a_change_of_weapons_is_told_without_their_figures():
    bout = Bout().begin()
    events = bout.gm("adjust", combatant="bren", weapons=["Mace"], weapon="Mace")
    (adjusted,) = [event for event in events if type(event) is wheel_ev.FighterAdjusted]
    assert tell(adjusted, bout.view().names) == "Bren now has a Mace, and no longer has an Arming sword."


def test_a_lost_test_for_position_gives_the_winners_margin():
    bout = Bout(bren={"weapons": ["Spear"]}).begin()
    tested = bout.events(ev.PositionTested)[0]
    lost = replace(
        tested, combatant="aldo", foe="bren", outcome=replace(tested.outcome, total=1, obstacle=3, passed=False)
    )
    assert "Bren wins, with a margin of 2: 3 (Bren) − 1 (Aldo); the higher total wins." in explain(
        lost, bout.view().names
    )


def test_the_sheet_that_was_copied_belongs_to_the_group_of_its_copies():
    bout = Bout(others=[sheet("bren-2", "road", name="Bren 2"), sheet("captain", "road")]).begin()
    assert [bout.prompt("script", who).detail.group for who in ("bren", "bren-2", "captain")] == ["Bren", "Bren", ""]
