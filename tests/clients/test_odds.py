import json
import re
import shlex
from collections import Counter
from itertools import product
from math import comb, sqrt
from pathlib import Path

import pytest

from tests.kit import Game, example
from tiltyard.clients.cli.main import main
from tiltyard.domain.engine.core.dice import face_of
from tiltyard.domain.narrative.dice.faces import FACES, LETTERS, Pool, net_of
from tiltyard.events.wheel.events import CheckResolved

# Success, advantage, failure, threat, and X for a triumph or D for a despair, each with its success or failure.
PRINTED = {
    "b": "- - s sa aa a",
    "g": "- s s ss a a sa aa",
    "y": "- s s ss ss a sa sa sa aa aa sX",
    "k": "- - f f t t",
    "p": "- f ff t t t tt ft",
    "r": "- f f ff ff t t ft ft tt tt fD",
}
NEEDS = {"B": 4, "G": 3, "W": 2}


@pytest.fixture
def odds(capsys):
    def ask(*words):
        assert main(["odds", *words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return ask


def outcomes(successes, advantages, triumphs, despairs):
    happened = {"success": successes, "advantage": advantages, "threat": -advantages}
    return [name for name, count in {**happened, "triumph": triumphs, "despair": despairs}.items() if count > 0]


@pytest.mark.parametrize("pool", ["g", "p", "yr", "gbk", "ygpp", "ygbrp", "yybkk"])
def test_narrative_odds_equal_a_count_of_every_throw(odds, pool):
    throws = ["".join(faces).count for faces in product(*(PRINTED[die].split() for die in pool))]
    seen = Counter(name for n in throws for name in outcomes(n("s") - n("f"), n("a") - n("t"), n("X"), n("D")))
    chances = odds(pool)
    for name in ("success", "advantage", "threat", "triumph", "despair"):
        assert chances[name] == pytest.approx(seen[name] / len(throws), abs=1e-12)


def within_chance(count, throws, chance):
    return abs(count / throws - chance) <= 4 * sqrt(chance * (1 - chance) / throws)


def test_the_tables_narrative_dice_agree_with_the_odds(odds):
    pool, throws, seen = "yygbrppk", 5000, Counter()
    dice = [FACES[LETTERS[letter]] for letter in pool]
    for first in range(0, throws * len(dice), len(dice)):
        faces = [die[face_of("seed", "", counter, len(die)) - 1] for counter, die in enumerate(dice, first)]
        seen.update(outcomes(*net_of(Pool(pool), faces)))
    chances = odds(pool)
    assert len(seen) == 5
    assert all(within_chance(count, throws, chances[name]) for name, count in seen.items())


def every_throw(pool):
    return [sum(face >= NEEDS[pool[0]] for face in faces) for faces in product(range(1, 7), repeat=int(pool[1]))]


@pytest.mark.parametrize("pool", ["B1", "B4", "G3", "W5"])
def test_d6_odds_equal_a_count_of_every_throw(odds, pool):
    throws = every_throw(pool)
    for ob in range(7):
        passes = sum(successes >= ob for successes in throws)
        assert odds(pool, "--ob", str(ob))["success"] == pytest.approx(passes / len(throws), abs=1e-12)


def test_versus_odds_equal_a_count_of_every_throw(odds):
    margins = [ours - theirs for ours, theirs in product(every_throw("B3"), every_throw("G2"))]
    chances = odds("B3", "--versus", "G2")
    assert chances["success"] == pytest.approx(sum(margin > 0 for margin in margins) / len(margins))
    assert chances["tie"] == pytest.approx(margins.count(0) / len(margins))
    assert chances["failure"] == pytest.approx(sum(margin < 0 for margin in margins) / len(margins))


def open_ended(dice, needs, ob):
    """Follows every face of every die, and of each die that a 6 adds."""
    if ob <= 0 or dice == 0:
        return ob <= 0
    return sum(open_ended(dice - 1 + (face == 6), needs, ob - (face >= needs)) for face in range(1, 7)) / 6


@pytest.mark.parametrize(("pool", "ob"), [("B1", 3), ("B3", 2), ("G2", 4), ("W3", 4)])
def test_open_ended_odds_follow_every_six(odds, pool, ob):
    expected = open_ended(int(pool[1]), NEEDS[pool[0]], ob)
    assert odds(f"{pool}*", "--ob", str(ob))["success"] == pytest.approx(expected, abs=1e-12)
    assert odds(pool, "--open", "--ob", str(ob))["success"] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("pool", ["B4", "G3", "W2", "B3*"])
def test_a_fighters_rolls_agree_with_the_odds(odds, pool):
    duel, throws = example("duel") | {"start": False}, 600
    duel["combatants"][0] |= {"skills": {"climbing": pool[:2]}, "artha": {}}
    game = Game(duel)
    for _ in range(throws):
        game.gm("improvise", combatant="aldo", ability="climbing", obstacle=1, open_ended="*" in pool)
    totals = [event.outcome.total for event in game.events(CheckResolved)]
    assert len(totals) == throws
    for ob in range(1, 6):
        assert within_chance(sum(total >= ob for total in totals), throws, odds(pool, "--ob", str(ob))["success"])


def test_a_pool_too_large_to_count_is_still_exact(odds):
    # Boost dice succeed and setback dice fail on 2 faces of 6, so each side wins half of the throws that do not tie.
    ties = sum((comb(10, n) * 2 ** (10 - n) / 3**10) ** 2 for n in range(11))
    assert odds("10b 10k")["success"] == pytest.approx((1 - ties) / 2)
    assert odds("B20", "--ob", "20")["success"] == pytest.approx(2**-20)


@pytest.mark.parametrize("typed", ["YYGPP", "ppgyy", "2y1g2p", "2 proficiency, 1 ability and 2 purple dice"])
def test_a_pool_may_be_typed_many_ways(odds, typed):
    assert odds(*typed.split()) == odds("yygpp")


def test_the_manual_shows_what_is_printed(capsys):
    manual = (Path(__file__).parents[2] / "docs" / "odds.md").read_text(encoding="utf-8")
    shown = re.findall(r"^\$ tiltyard (.*)\n([^$`]+)", manual, re.MULTILINE)
    assert shown
    for command, printed in shown:
        main(shlex.split(command))
        assert capsys.readouterr().out == printed


def test_people_get_percentages_that_never_round_to_certain(capsys):
    main(["odds", "b4", "--ob", "2"])
    main(["odds", "W9", "--ob", "1"])
    assert capsys.readouterr().out.split("\n")[:4] == [
        "B4 at Ob 2:",
        "  success     68.8%",
        "W9 at Ob 1:",
        "  success    >99.9%",
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("yygx", "is not a die"),
        ("2 dificulty", "Did you mean 'difficulty'?"),
        ("9999y", "1 to 100 dice"),
        ("B0 --ob 1", "1 to 100 dice"),
        ("B4 --ob -1", "from 0 to 100"),
        ("yyg --ob 2", "take no --ob"),
    ],
)
def test_a_bad_pool_exits_2_with_the_cause(capsys, words, cause):
    assert main(["odds", *words.split()]) == 2
    printed = capsys.readouterr()
    assert (printed.out, cause in printed.err) == ("", True)
