"""The explanations of a structured encounter, against figures worked by hand."""

from tests.explanations.kit import explanation, quoted, step_about, why
from tests.golden.make import golden
from tests.kit import Game
from tests.narrative.structured.kit import PISTOL, Scene, armed, car, crew, gang, minions
from tiltyard.clients.cli.main import main


def test_personal_damage_on_a_vehicle_is_divided_and_armor_has_its_number():
    vex = crew("vex", weapons=[{**PISTOL, "damage": 10}])
    scene = Scene(vex, gang("boss"), vehicles=[car("van", "boss", armor=0)]).turn("vex")
    scene.attack("vex", "van", roll="SS")
    assert why(scene, "Van takes")[:2] == [
        "Van takes 1 hull trauma from Vex's Pistol (1 of 4).",
        "It deals 1 hull trauma: 10 (Pistol) + 2 (successes) = 12, ÷ 10 rounded down (personal damage on a vehicle) "
        "= 1, − 0 (armor).",
    ]
    assert "rounded down" in quoted(scene, "Van takes")["vehicle_scale"]


def test_damage_names_its_cause_and_shows_soak_pierce_and_the_threshold():
    scene = Scene(armed("Pierce 1"), gang("boss", wounds=6))
    scene.attack(roll=["SS", 20])
    assert why(scene, "Boss takes") == [
        "Boss takes 7 wounds from Vex's Pistol (13 of 12).",
        "It deals 7 wounds: 6 (Pistol) + 2 (successes) − 2 (soak) + 1 (ignored by Pierce).",
        "That makes 13 wounds, past the threshold: 6 (before) + 7 (now); it takes more than 12 to pass the threshold.",
    ]
    assert why(scene, "critical injury")[1] == (
        "The critical is 20, Wrong-footed: 20 (d100); Jolted from 11, Wrong-footed from 16, Unsteady from 21."
    )


def test_symbols_cancel_and_the_dice_go_with_their_check():
    scene = Scene()
    scene.attack(roll="Triumph SA FT TT")
    assert why(scene, "Vex attacks")[1:4] == [
        "Net 1 success, so it passes: 2 (success on Triumph, SA) − 1 (failure on FT); it needs 1 or more.",
        "Net 2 threat: 1 (advantage on SA) − 3 (threat on FT, TT).",
        "It has 1 Triumph: on the dice.",
    ]
    dice = step_about(scene, "Vex attacks")[1]["dice"]
    assert [printed for _, _, printed in dice] == ["Triumph", "SA", "blank", "FT", "TT"]


def test_an_upgrade_with_no_die_to_turn_adds_one():
    scene = Scene(crew("vex"), gang("boss", adversary=3))
    scene.attack()
    assert why(scene, "Vex attacks")[-2:] == [
        "The pool has 2 challenge dice (r): upgrading 2 three times: Adversary 3.",
        "The pool has 1 difficulty die (p): 2 (Medium range), upgraded three times (Adversary 3).",
    ]
    assert "With none to turn, it adds one" in quoted(scene, "Vex attacks")["upgrades"]


def test_a_minion_falls_only_when_a_threshold_is_exceeded():
    scene = Scene(crew("vex"), minions("boss", 3, 3))
    scene.attack(roll="SS")
    assert why(scene, "leaving 2")[1:] == [
        "1 falls now: 3 (stood before) − 2 (still standing).",
        "2 still stand: 3 (in the group) − 1 (fallen in all).",
        "The wounds fell 1 in all: 6 (wounds) − 1 (a threshold must be exceeded) = 5, ÷ 3 rounded down "
        "(one minion's threshold).",
    ]


def test_a_fire_deals_the_weapons_base_damage():
    scene = Scene(armed("Burn 2"), gang("boss"))
    scene.attack(roll="SS AA")
    scene.spend("burn")
    assert "The fire deals 6: Pistol." in why(scene, "is burning: 6 damage")


def test_recovery_heals_no_more_than_there_is():
    scene = Scene(crew("vex", strain=1), gang("boss"))
    scene.gm("end")
    scene.do("vex", "recover", roll="SS S")
    assert why(scene, "Vex recovers")[:2] == [
        "Vex recovers 1 strain by resting (now 0).",
        "It heals 1 strain: 3 (net successes), but at most 1 (all that there was).",
    ]


def test_the_gap_shows_both_drivers_and_their_speeds():
    vehicles = [car("coupe", "vex", speed=2), car("van", "boss", speed=1)]
    scene = Scene(kind="driving", vehicles=vehicles, range="short", fleeing="crew", roll=["", "", "SS", "S"])
    lines = why(scene, "The gap")
    assert lines[0] == "The gap opens to long range: Vex drove best, and was faster by 1."
    assert lines[1].startswith(
        "The gap is 3, long range: 1 (it was short range) + 1 (Vex drove best) + 1 (faster by 1);"
    )
    assert lines[2:] == ["Vex leads by 1 success: 2 (Vex) − 1 (Boss).", "The lead in speed is 1: 2 (Vex) − 1 (Boss)."]


def test_a_group_can_be_the_driver():
    vehicles = [car("coupe", "vex"), car("van", "boss")]
    sheets = crew("vex"), minions("boss", 2, 3, name="Guards")
    scene = Scene(*sheets, kind="driving", vehicles=vehicles, fleeing="crew", roll=["", "", "S", "S"])
    assert "The drivers tie in successes: 1 (Vex) − 1 (Guards)." in why(scene, "The gap holds")


def test_the_key_comes_with_lettered_dice_alone():
    game = Game.from_log(golden("alley"))
    aim, attack = (explanation(game, commit)["key"] for commit in game.journal.commits[2:4])
    assert aim == []
    assert "SA is a success and an advantage" in attack[0]
    assert "y is a yellow proficiency die" in attack[1]


def test_the_terminal_prints_the_result_then_the_count_of_dice_and_the_key(capsys):
    assert main(["explain", "tests/golden/alley.jsonl", "4"]) == 0
    printed = capsys.readouterr().out
    order = ["Vex attacks Street toughs", "It deals 8 wounds: 6 (Pistol)", "of the public seed", "S is a success"]
    places = [printed.index(words) for words in order]
    assert places == sorted(places)


def test_the_story_in_a_terminal_ends_with_the_key(capsys):
    assert main(["replay", "tests/golden/alley.jsonl"]) == 0
    assert "y is a yellow proficiency die" in capsys.readouterr().out.splitlines()[-1]


def about_cover(scene):
    return [line for line in why(scene, "Boss attacks") if "'s cover" in line]


def test_a_shot_says_where_the_targets_cover_ended_for_as_long_as_that_is_recent():
    scene = Scene()
    scene.maneuver("vex", "take_cover")
    scene.turn("boss").attack("boss", "vex")
    assert about_cover(scene) == []
    scene.turn("vex").maneuver("vex", "move", target="boss")
    ended = [f"Vex's cover ended at #{scene.table.seq}, when Vex moved."]
    for lines in (ended, ended, []):
        scene.turn("boss").attack("boss", "vex")
        assert about_cover(scene) == lines


def test_a_move_that_was_undone_is_not_what_ended_the_cover():
    scene = Scene()
    start = scene.table.seq
    scene.maneuver("vex", "take_cover")
    scene.maneuver("vex", "move", "strain", target="boss")
    scene.gm("rewind", to=start)
    scene.turn("boss").attack("boss", "vex")
    assert about_cover(scene) == []


def test_a_shot_says_why_cover_that_stands_gave_no_die():
    scene = Scene(crew("vex", ranged_defense=1), gang("boss"))
    scene.maneuver("vex", "take_cover")
    scene.turn("boss").attack("boss", "vex")
    assert about_cover(scene) == ["Vex's cover adds nothing to a defense that is as good already."]
