import pytest

from tests.narrative.structured.kit import PISTOL, RIFLE, Scene, car, crew, gang
from tiltyard.events.narrative.checks import CheckRolled
from tiltyard.events.narrative.structured.driving import VehicleCrippled

CANNON = {"name": "Cannon", "skill": "gunnery", "damage": 3, "critical": 2, "range": "long"}


def chase(coupe=None, van=None, opening=("", ""), vex=None, **setup):
    """Vex flees in the coupe from Boss in the van. Both drive with `ggg`."""
    vehicles = [car("coupe", "vex", **coupe or {}), car("van", "boss", **van or {})]
    rolls = ["", "", *opening]
    return Scene(crew("vex", **vex or {}), gang("boss"), kind="driving", vehicles=vehicles, roll=rolls, **setup)


def vehicle(scene, name="coupe"):
    return scene.shown.vehicles[name].sheet


@pytest.mark.parametrize(
    ("coupe", "pool"),
    [
        ({}, "gggpp"),
        ({"handling": 2}, "gggbbpp"),
        ({"handling": -1}, "gggppk"),
        ({"speed": 3}, "gggrp"),
        ({"speed": 4}, "gggrp"),
        ({"speed": 5}, "gggrr"),
    ],
)
def test_handling_and_speed_bear_on_every_driving_check(coupe, pool):
    scene = chase(coupe)
    assert scene.events(CheckRolled)[2].pool == scene.check(skill="driving").pool == pool


def test_a_vehicle_has_one_drivers_action_a_round():
    scene = chase()
    scene.do("vex", "stunt", "S")
    scene.do("vex", "buy_action")
    assert scene.refused(scene.do, "vex", "stunt") == scene.refused(scene.check, skill="driving") == "driven_already"
    scene.turn("vex").do("vex", "stunt", "S")


def test_mount_puts_one_aboard_and_a_passenger_takes_a_fallen_drivers_wheel():
    scene = Scene(crew("vex"), crew("juno"), gang("boss"), vehicles=[car("coupe", "vex")]).turn("juno")
    scene.maneuver("juno", "mount", target="coupe")
    assert (vehicle(scene).aboard, scene.refused(scene.do, "juno", "stunt")) == (("vex", "juno"), "not_driving")
    scene.adjust("vex", strain=13)
    scene.maneuver("juno", "mount", "strain", target="coupe")
    assert scene.shown.vehicles["coupe"].driver == "juno"


@pytest.mark.parametrize(("speed", "strain"), [(3, 0), (1, 0), (5, 2), (0, 1)])
def test_changing_speed_by_n_is_a_maneuver_and_one_less_in_system_strain(speed, strain):
    scene = chase()
    scene.maneuver("vex", "change_speed", speed=speed)
    assert (vehicle(scene).speed, vehicle(scene).strain, scene.shown.turn.maneuvers) == (speed, strain, 1)


def test_speed_stops_at_top_speed():
    scene = chase({"top_speed": 3})
    assert scene.refused(scene.maneuver, "vex", "change_speed", speed=4) == "bad_speed"


def test_evading_needs_speed_three_and_upgrades_attacks_both_ways():
    scene = chase()
    assert scene.refused(scene.maneuver, "vex", "evade") == "too_slow"
    scene.maneuver("vex", "change_speed", speed=3)
    scene.maneuver("vex", "evade", "strain")
    assert scene.attack().pool == scene.turn("boss").attack("boss", "coupe").pool == "yggrp"
    assert scene.turn("vex").attack().pool == "yggpp"


def test_a_dangerous_stunts_difficulty_is_the_silhouette_and_a_pass_helps_the_next_check():
    scene = chase({"silhouette": 3})
    scene.do("vex", "stunt", "S")
    scene.turn("vex")
    assert [check.pool for check in scene.events(CheckRolled)[4:6]] == ["gggppp", "gggbbpp"]


@pytest.mark.parametrize(
    ("coupe", "d100", "total", "severity"),
    [
        ({}, 54, 54, "easy"),
        ({}, 55, 55, "average"),
        ({"speed": 3}, 61, 81, "average"),
        ({"speed": 4}, 62, 82, "hard"),
        ({"speed": 5}, 86, 126, "hard"),
        ({"criticals": 3}, 97, 127, "daunting"),
        ({"speed": 5, "criticals": 2}, 93, 153, "daunting"),
        ({"speed": 5, "criticals": 2}, 94, 154, "fatal"),
    ],
)
def test_a_collision_rolls_for_its_severity(coupe, d100, total, severity):
    scene = chase(coupe)
    scene.do("vex", "stunt", ["", d100])
    (crash,) = scene.events(VehicleCrippled)
    assert (crash.roll, crash.severity) == (total, severity)
    assert scene.shown.vehicles["coupe"].out == ("destroyed" if severity == "fatal" else "")


def test_damage_less_armor_is_hull_trauma_and_may_buy_a_vehicle_critical():
    scene = chase({"weapons": [CANNON]}, {"armor": 2, "defense": 1})
    assert scene.attack(target="van", weapon="Cannon", roll="S AA").pool == "gggppk"
    scene.spend("critical", roll=60)
    assert (vehicle(scene, "van").hull, vehicle(scene, "van").criticals) == (3 + 1 - 2, 1)


@pytest.mark.parametrize(("roll", "hull"), [("S", 0), ("SS", 1)])
def test_ten_personal_points_are_one_vehicle_point(roll, hull):
    scene = chase(vex={"weapons": [RIFLE]})
    scene.attack(target="van", roll=roll)
    assert vehicle(scene, "van").hull == hull


def test_one_vehicle_point_is_ten_personal():
    scene = chase({"weapons": [CANNON]})
    scene.attack(weapon="Cannon", roll="S")
    assert scene.card("boss").wounds == 40 - 2


@pytest.mark.parametrize(("roll", "out"), [("S", ""), ("SS", "disabled")])
def test_past_the_hull_threshold_a_vehicle_is_disabled(roll, out):
    scene = chase({"weapons": [CANNON]})
    scene.attack(target="van", weapon="Cannon", roll=roll)
    assert (scene.shown.vehicles["van"].out, vehicle(scene, "van").speed) == (out, 0 if out else 2)


def test_past_system_strain_its_speed_is_zero_from_the_next_round():
    scene = chase(van={"strain": 4}).turn("boss")
    scene.maneuver("boss", "change_speed", speed=4)
    assert vehicle(scene, "van").speed == 4
    scene.end_turn()
    assert vehicle(scene, "van").speed == 0


@pytest.mark.parametrize(
    ("speed", "opening", "gap"),
    [
        (2, ("S", ""), 3),
        (2, ("", "S"), 1),
        (2, ("S A", "S"), 2),
        (3, ("S", ""), 4),
        (1, ("S", ""), 3),
        (4, ("", "S"), 1),
    ],
    ids=["opens", "closes", "a tie holds", "faster", "slower", "faster but beaten"],
)
def test_the_most_successes_shift_the_gap_one_band_plus_any_lead_in_speed(speed, opening, gap):
    scene = chase({"speed": speed}, opening=opening)
    assert (scene.shown.chase.gap, scene.band()) == (gap, ("short", "medium", "long", "extreme")[gap - 1])


def test_each_round_of_a_chase_opens_with_a_check_by_each_driver():
    scene = chase().turn("boss")
    scene.end_turn(["SS", "S"])
    assert [check.combatant for check in scene.events(CheckRolled) if check.purpose == "chase"] == [
        "vex",
        "boss",
    ] * 2
    assert (scene.shown.chase.gap, scene.refused(scene.maneuver, "vex", "move", target="boss")) == (3, "in_a_chase")


@pytest.mark.parametrize(("band", "opening", "winner"), [("short", ("", "S"), "gang"), ("extreme", ("S", ""), "crew")])
def test_engaged_is_caught_and_one_past_extreme_is_away(band, opening, winner):
    assert chase(range=band, opening=opening).winner == winner


def test_those_who_cannot_drive_on_are_caught():
    scene = chase(vex={"weapons": [PISTOL]}, range="extreme")
    scene.adjust("coupe", hull=5)
    scene.turn("boss").end_turn()
    assert scene.winner == "gang"


def test_when_both_drivers_fail_the_gap_holds():
    scene = chase(opening=("FF", "F"))
    assert "The gap holds at medium range: no driver has a success." in scene.story()


@pytest.mark.parametrize(
    ("band", "opening", "driver", "winner"),
    [("short", ["", "S"], "Boss", "gang"), ("extreme", ["S", ""], "Vex", "crew")],
)
def test_after_a_change_of_scene_everyone_acts_before_a_chase_can_end(band, opening, driver, winner):
    scene = Scene(range=band)
    assert scene.shown.sides_apart == band
    scene.rolling(opening, scene.change_kind, "driving", vehicles=[car("coupe", "vex"), car("van", "boss")])
    assert f"The gap holds at {band} range: {driver} drove best, but the chase has only just begun." in scene.story()
    assert scene.acting == "vex"
    scene.turn("boss").end_turn(opening)
    assert scene.winner == winner
