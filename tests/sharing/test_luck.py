"""Every chance here is worked by hand. A black die succeeds half the time."""

import json
from fractions import Fraction
from itertools import product
from math import comb, prod
from random import Random

import pytest

from tests.engine.corrections.kit import challenge, commit_with
from tests.kit import ALL_EXAMPLES, Game, example
from tests.live import ROOT
from tests.narrative.structured.kit import Scene, crew, gang
from tests.sharing.kit import luck_of, rolls_of
from tests.wheel.kit import HIT, UNHURTABLE, Bout, check, sheet, won
from tiltyard.domain.sharing.luck import luck_table
from tiltyard.domain.sharing.spread import Spread
from tiltyard.events.narrative.checks import AttackWithdrawn, CheckRolled
from tiltyard.events.wheel.fight import ActionResolved, HitLanded


def about(chance):
    return pytest.approx(chance, abs=1e-9)


def test_four_dice_meet_ob_1_fifteen_times_in_sixteen():
    bout = Bout(bren=UNHURTABLE).play({"aldo": won(0)}, aldo="strike")
    assert luck_of(bout) == {"aldo": (1, 15 / 16, 0)}


def test_both_sides_of_a_versus_test_count_and_the_block_has_the_ties():
    # Four dice tie four in 70 of 256 throws, and win half of the rest.
    bout = Bout().play({"aldo": won(2), "bren": won(2)}, aldo="strike", bren="block")
    assert luck_of(bout) == {"aldo": (1, 93 / 256, 0), "bren": (1, 163 / 256, 1)}


def test_a_roll_that_only_resists_counts_for_whoever_made_it():
    bout = Bout().play({"aldo": won(1), "bren": won(3)}, aldo="disengage")
    assert luck_of(bout) == {"aldo": (1, 93 / 256, 0), "bren": (1, 163 / 256, 1)}


def test_a_tie_for_position_is_a_pass_for_neither():
    # The longer weapon rolls 5 dice against 4. They tie in 126 of 512 throws, and it wins half of them all.
    long, longer = ({"weapons": [{"name": "Arming sword", "length": length}]} for length in ("long", "longer"))
    bout = Bout(longer, long).begin(aldo=won(2, dice=5), bren=won(2))
    assert luck_of(bout) == {"aldo": (1, 1 / 2, 0), "bren": (1, 130 / 512, 0)}


def test_one_avoid_against_two_strikes_is_one_roll():
    bout = Bout(UNHURTABLE, others=[sheet("cass", "road")])
    bout.play({"aldo": won(2), "bren": won(1), "cass": won(1)}, aldo="avoid", bren="strike aldo", cass="strike aldo")
    assert len(bout.since(ActionResolved, "aldo")) == 2
    assert luck_of(bout)["aldo"] == (1, 163 / 256, 1)


def test_the_dice_that_an_open_ended_pool_adds_are_its_own():
    # One such die gives 0, 1 and 2 successes in 1/2, 5/12 and 5/72. So two give 2 or fewer in 131/144.
    bout = Bout({"steel": "B2"})
    assert check(bout, [6, 4, 5], "steel", obstacle=3).passed
    assert luck_of(bout) == {"aldo": (1, about(13 / 144), 1)}


def test_a_roll_that_fate_saves_counts_as_it_first_fell():
    bout = Bout({"artha": {"fate": 1}}).begin(aldo=[6, 2, 2, 2, 4])
    bout.gm("improvise", combatant="aldo", ability="sword", obstacle=2)
    bout.choose("artha", "aldo", "fate")
    assert "Sword: Aldo passes, 2 against Ob 2." in bout.story()
    table = luck_table(rolls_of(bout))
    aldo = table.combatants["aldo"]
    assert (aldo.rolls, aldo.expected, aldo.actual, aldo.turned, aldo.typed) == (1, 11 / 16, 0, 1, 1)
    assert table.notes[2:] == [
        "Dice count as they first fell. Points spent afterwards changed at least 1 result.",
        "Rolls of real dice count as they were typed in: Aldo (1).",
    ]


def test_a_persona_die_is_part_of_the_pool():
    bout = Bout({"artha": {"persona": 1}}, UNHURTABLE).begin()
    bout.keep("aldo", "boost")
    bout.open_with(aldo="strike").choose("boost", "aldo", "persona-1-deeds-0")
    assert luck_of(bout.finish()) == {"aldo": (1, 31 / 32, 0)}


def test_a_corrected_roll_counts_once_with_its_added_die_and_an_undone_one_not_at_all():
    bout = Bout().play({"aldo": won(2), "bren": won(1)}, aldo="strike", bren="block")
    at = challenge(bout, "bren", commit_with(bout, HitLanded))
    bout.load(bren=[HIT])
    high_ground = {"type": "add_modifier", "combatant": "bren", "name": "High ground", "dice": 1}
    bout.gm("verdict", challenge=at, verdict="replayed", correction=high_ground)
    # Four dice beat five in 130 of 512 throws.
    assert luck_of(bout) == {"aldo": (1, 130 / 512, 0), "bren": (1, 382 / 512, 1)}
    bout.gm("rewind", to=bout.mark)
    assert luck_of(bout) == {}


@pytest.mark.parametrize(("modifiers", "chance", "passed"), [([], 22 / 64, 0), ([{"success": 1}], 49 / 64, 1)])
def test_one_ability_die_against_one_difficulty_die(modifiers, chance, passed):
    # In eighths, the first has 0, 1 or 2 successes in 4, 3 and 1, and the second 0, 1 or 2 failures in 5, 2 and 1.
    scene = Scene(crew("vex", brawn=1), gang("boss")).turn("vex")
    rolled = scene.check(difficulty=1, modifiers=[{"name": "Knack", **each} for each in modifiers])
    assert rolled.pool == "gp"
    assert luck_of(scene) == {"vex": (1, chance, passed)}, "initiative neither passes nor fails"


def test_a_free_roll_counts_if_it_has_an_obstacle_or_an_opponent_and_is_not_private():
    bout = Bout({"artha": {"fate": 1}})

    def roll(seat, faces=None, **fields):
        bout.load(**faces or {})
        bout.send(seat, {"type": "roll_dice", **fields})

    roll("aldo", {"aldo": won(3)}, pool="B4")
    roll("gm", pool="B4", ob=1, private=True)
    assert luck_of(bout) == {}
    roll("aldo", {"aldo": [6, 2, 2, 2, 4]}, pool="B4", ob=2)
    bout.send("aldo", {"type": "spend_artha", "artha": "fate"})
    roll("gm", {"gm": won(1, dice=2)}, pool="B2", ob=1)
    assert luck_of(bout) == {"aldo": (1, 11 / 16, 0), "gm": (1, 3 / 4, 1)}
    roll("aldo", {"aldo": won(2), "bren": won(2)}, ability="sword", target="bren")
    assert luck_of(bout) == {"aldo": (2, 11 / 16 + 93 / 256, 0), "bren": (1, 93 / 256, 0), "gm": (1, 3 / 4, 1)}


def test_a_bare_narrative_pool_counts_if_it_has_a_difficulty_and_is_not_private():
    scene = Scene()
    scene.rolling("S", scene.send, "vex", {"type": "roll_dice", "pool": "ggk"})
    scene.send("gm", {"type": "roll_dice", "pool": "gp", "private": True})
    assert luck_of(scene) == {}
    scene.rolling("S", scene.send, "vex", {"type": "roll_dice", "pool": "gp"})
    assert luck_of(scene) == {"vex": (1, 22 / 64, 1)}


def test_an_attack_that_the_first_release_sent_to_another_target_counts_once():
    game = Game.from_log((ROOT / "tests/narrative/structured/sheltered-0.1.0.jsonl").read_text())
    attacks = [check for check in game.events(CheckRolled) if check.purpose != "initiative"]
    assert 0 < len(rolls_of(game)) == len(attacks) - len(game.events(AttackWithdrawn)) < len(attacks)


def test_the_spread_is_that_of_every_way_for_the_rolls_to_fall():
    rng = Random(1)
    chances = [Fraction(rng.randrange(17), 16) for _ in range(9)] + [Fraction(0), Fraction(1)]
    exact = [Fraction(0)] * 12
    for passes in product((0, 1), repeat=11):
        exact[sum(passes)] += prod(p if passed else 1 - p for p, passed in zip(chances, passes, strict=True))
    spread = Spread(map(float, chances))
    for passes in range(12):
        assert spread.at_most(passes) == about(sum(exact[: passes + 1]))
        assert spread.at_least(passes) == about(sum(exact[passes:]))


def test_the_usual_range_of_coins():
    # Of ten, 0 or 1 heads have 11 in 1,024, and 2 as well would make 56, which is over 2.5%.
    assert Spread([0.5] * 10).middle(0.025) == (2, 8)
    assert Spread([0.5] * 1000).middle(0.025) == (469, 531)
    assert Spread([0.5] * 1000).at_most(450) == about(sum(comb(1000, n) for n in range(451)) / 2**1000)
    assert Spread([0.99]).middle(0.025) == (1, 1)


def test_two_misses_at_fifteen_in_sixteen_are_unlucky_and_one_is_not():
    bout = Bout()
    for verdict, at_most in (("usual", 1 / 16), ("unlucky", 1 / 256)):
        check(bout, won(0))
        aldo = luck_table(rolls_of(bout)).combatants["aldo"]
        assert (aldo.verdict, aldo.at_most, aldo.at_least) == (verdict, at_most, 1)


@pytest.mark.parametrize(("name", "fights"), [("two-on-one", 25), ("melee", 5), ("firefight", 15), ("debate", 25)])
def test_over_many_fights_fair_dice_pass_as_expected_at_every_chance(name, fights):
    games = [Game(example(name), seed).play_out(seed, rounds=20) for seed in range(fights)]
    attempts = [roll.attempt for game in games for roll in rolls_of(game)]
    assert len(attempts) > 300
    for third in range(3):
        alike = [each for each in attempts if min(int(each.chance * 3), 2) == third]
        low, high = Spread(each.chance for each in alike).middle(0.0005)
        assert low <= sum(each.passed for each in alike) <= high
    rows = [luck for game in games for luck in luck_table(rolls_of(game)).combatants.values()]
    assert sum(luck.verdict != "usual" for luck in rows) <= Spread([0.05] * len(rows)).middle(0.005)[1]


def test_several_logs_add_up_by_combatant_and_share_no_roll(cli, saved):
    first = Bout(bren=UNHURTABLE).play({"aldo": won(1)}, aldo="strike")
    second = Bout(seed=2).play({"aldo": won(2), "bren": won(2)}, aldo="strike", bren="block")
    logs = [saved(first), saved(first, "aldo"), saved(second)]
    found = json.loads(cli("luck", *logs, logs[0], "--json"))
    assert {who: (each["rolls"], each["expected"], each["actual"]) for who, each in found.items()} == {
        "aldo": (2, 15 / 16 + 93 / 256, 1),
        "bren": (1, 163 / 256, 1),
    }
    assert cli("luck", *logs).splitlines()[:3] == [
        "Combatant  Rolls  Passed  Expected  Usual range",
        "Bren           1       1       0.6  0 to 1",
        "Aldo           2       1       1.3  0 to 2",
    ]
    second.gm("rewind", to=second.mark)
    assert json.loads(cli("luck", *logs, saved(second), "--json")).keys() == {"aldo"}


@pytest.mark.parametrize("name", ALL_EXAMPLES)
def test_a_log_with_no_rolls_says_so(cli, saved, name):
    log = saved(Game(example(name) | {"start": False}))
    assert json.loads(cli("luck", log, "--json")) == {}
    assert cli("luck", log).startswith("There is nothing to count")


def test_a_bad_log_among_good_ones_is_named(cli, saved, tmp_path):
    (tmp_path / "notes.txt").write_text("Bring snacks.")
    assert "notes.txt: Line 1 is not the header" in cli("luck", saved(Bout()), tmp_path / "notes.txt", status=2)
