"""The story, explanations and the terminal, as a player reads them."""

import re
from pathlib import Path

import pytest

from tests.kit import plain
from tests.narrative.structured.kit import KNIFE, Scene, armed, crew, gang, minions
from tiltyard.domain.engine.api import Citation
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.projection.summary import summary
from tiltyard.domain.narrative import structured
from tiltyard.domain.narrative.structured.book import BOOK
from tiltyard.domain.narrative.structured.ruleset import RULES
from tiltyard.events.narrative.harm import DamageApplied


def test_a_turn_reads_as_a_story():
    scene = Scene(armed("Pierce 1"), minions("boss", 3, 5, name="Street toughs"))
    start = scene.table.seq
    scene.maneuver("vex", "aim", "strain")
    scene.attack(roll="SS T")
    scene.threat("strain")
    assert [line for line in scene.story(after=start) if "real dice" not in line] == [
        "Vex pays 2 strain for a maneuver.",
        "Vex takes aim.",
        "Vex attacks Street toughs with Pistol and hits (yggbpp): 2 successes, 1 threat.",
        "Street toughs take 7 wounds from Vex's Pistol (7 of 15).",
        "Street toughs: 1 falls, leaving 2.",
        "The GM spends 1 threat: 1 strain for Vex.",
        "Vex takes 1 strain from threat (3 of 12).",
    ]


@pytest.mark.parametrize(
    ("sheet", "line", "refusal"),
    [
        (minions("boss", 3, 5, name="Guards"), "Guards attack Vex with Pistol and miss", "Guards have used"),
        (minions("boss", 3, 5, name="Men of Ur"), "Men of Ur attack Vex with Pistol and miss", "Men of Ur have used"),
        (minions("boss", 3, 5, name="A mob"), "A mob attacks Vex with Pistol and misses", "A mob has used"),
        (gang("boss", name="James"), "James attacks Vex with Pistol and misses", "James has used"),
        (gang("boss", name="{0} %s"), "{0} %s attacks Vex with Pistol and misses", "{0} %s has used"),
    ],
)
def test_verbs_agree_with_a_groups_name(sheet, line, refusal):
    scene = Scene(crew("vex"), sheet).turn("boss")
    scene.attack("boss", "vex")
    assert scene.story()[-1].startswith(line + " (")
    assert scene.refusal(scene.attack, "boss", "vex").message.startswith(refusal)


def test_a_result_carries_its_reasons_with_each_rules_origin():
    scene = Scene(armed("Pierce 1"), gang("boss"))
    scene.maneuver("vex", "aim")
    check = scene.attack(roll="SS")
    lines = [*RULES.explain(check, {}), *RULES.explain(scene.events(DamageApplied)[0], {})]
    assert [(line.lead, line.rule, line.rpartition(" ")[2]) for line in lines if isinstance(line, Citation)] == [
        ("Net 2 successes:", "net", "published]"),
        ("Agility 3, Ranged Light 1:", "pool", "published]"),
        ("Medium range:", "ranged", "published]"),
        ("Aim:", "aim", "source]"),
        ("", "damage", "published]"),
        ("", "soak", "published]"),
        ("", "pierce", "published]"),
    ]


def test_every_rule_that_the_code_cites_is_in_the_book():
    code = "".join(path.read_text("utf-8") for path in Path(structured.__file__).parents[1].rglob("*.py"))
    cited = set(re.findall(r'(?:adds\(|Reason\(|Effect\(|cite\(|rule=)"(\w+)"', code))
    assert len(cited) > 50
    assert cited <= set(BOOK)


def test_the_terminal_shows_everyone_and_the_order():
    scene = Scene(crew("vex", strain=2), minions("boss", 3, 5, wounds=6))
    assert RULES.describe(scene.shown) == [
        "Vex [vex], crew: wounds 0/12, strain 2/12, holds Pistol",
        "Boss [boss], gang: 2 standing, wounds 6/15, holds Pistol, medium range",
        "Order: crew (vex), gang",
        "Story points: players 1, GM 1",
    ]


def test_the_terminal_shows_a_seat_its_own_motivations():
    scene = Scene(crew("vex", motivations={"fear": "Heights"}), gang("boss"), kind="debate")
    assert summary(RULES, scene.view("vex"))[-1] == "Secret of Vex, fear: Heights"


def test_the_terminal_says_what_an_effect_does():
    scene = Scene(crew("vex"), minions("boss", 3, 5))
    scene.do("vex", "maneuver", maneuver="take_cover")
    assert RULES.describe(scene.shown)[0].endswith("holds Pistol, Cover (ranged defense 1)")


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        ("attack boss", {"type": "attack", "target": "boss"}),
        ("Attack BOSS Old knife", {"type": "attack", "target": "boss", "weapon": "Old knife"}),
        ("aim pay=strain", {"type": "maneuver", "maneuver": "aim", "pay": "strain"}),
        ("cover", {"type": "maneuver", "maneuver": "take_cover"}),
        ("move boss away", {"type": "maneuver", "maneuver": "move", "target": "boss", "away": True}),
        ("move 2,-3", {"type": "maneuver", "maneuver": "move", "to": [2, -3]}),
        ('check "Ranged (Light)" 3', {"type": "check", "skill": "ranged_light", "difficulty": 3}),
        ("buy", {"type": "buy_action"}),
    ],
)
def test_a_turn_can_be_typed(typed, command):
    assert plain(RULES.parse(Scene().prompts("vex")[0], typed)) == {"combatant": "vex", **command}


@pytest.mark.parametrize(
    ("typed", "words"),
    [("atack boss", "Did you mean 'attack'?"), ("99", "The choices run from 1 to"), ('aim "his', "no answer")],
)
def test_what_cannot_be_read_is_refused_with_a_hint(typed, words):
    with pytest.raises(Refusal, match=re.escape(words)):
        RULES.parse(Scene(crew("vex", weapons=[KNIFE]), gang("boss")).prompts("vex")[0], typed)
