from collections import Counter

import pytest

from tests.kit import example
from tests.narrative.structured.kit import Scene, crew, gang
from tiltyard.domain.narrative.dice.faces import FACES
from tiltyard.domain.narrative.dice.odds import parse_pool
from tiltyard.events.narrative.checks import StoryPointsSet


@pytest.mark.parametrize(
    ("die", "faces"),
    [
        ("boost", {"blank": 2, "S": 1, "SA": 1, "AA": 1, "A": 1}),
        ("setback", {"blank": 2, "F": 2, "T": 2}),
        ("ability", {"blank": 1, "S": 2, "SS": 1, "A": 2, "SA": 1, "AA": 1}),
        ("difficulty", {"blank": 1, "F": 1, "FF": 1, "T": 3, "TT": 1, "FT": 1}),
        ("proficiency", {"blank": 1, "S": 2, "SS": 2, "A": 1, "SA": 3, "AA": 2, "Triumph": 1}),
        ("challenge", {"blank": 1, "F": 2, "FF": 2, "T": 2, "FT": 2, "TT": 2, "Despair": 1}),
    ],
)
def test_the_faces_of_each_die(die, faces):
    assert Counter(FACES[die]) == faces


@pytest.mark.parametrize("typed", ["yygpp", "2y1g2p", "2y 1g 2p", "2 proficiency 1 ability 2 difficulty"])
def test_players_type_pools_by_colour_letter_or_by_name(typed):
    assert parse_pool(typed) == "yygpp"


@pytest.mark.parametrize(
    ("roll", "net", "wounds"),
    [
        ("SS A F", (1, 1, 0, 0), 5),
        ("S AA F T", (0, 1, 0, 0), 0),
        ("SA FF TT", (-1, -1, 0, 0), 0),
        ("Triumph F", (0, 0, 1, 0), 0),
        ("SS Despair", (1, 0, 0, 1), 5),
        ("Triumph Despair", (0, 0, 1, 1), 0),
    ],
)
def test_symbols_cancel_but_triumph_and_despair_keep_their_own_effects(roll, net, wounds):
    scene = Scene(crew("vex"), gang("boss", adversary=1))
    check = scene.attack(roll=roll)
    assert (check.successes, check.advantages, check.triumphs, check.despairs) == net
    assert scene.card("boss").wounds == wounds


@pytest.mark.parametrize(("brawn", "rank", "pool"), [(3, 0, "ggg"), (2, 2, "yy"), (1, 4, "yggg"), (4, 1, "yggg")])
def test_a_pool_is_the_higher_of_characteristic_and_rank_with_the_lower_upgraded(brawn, rank, pool):
    scene = Scene(crew("vex", brawn=brawn, skills={"athletics": rank}), gang("boss"))
    assert scene.check(difficulty=0).pool == scene.card("vex").pools["athletics"] == pool


def test_an_opposed_check_builds_its_difficulty_from_the_opponent():
    scene = Scene(crew("vex"), gang("boss", cunning=4, skills={"perception": 1}))
    assert scene.check(skill="stealth", target="boss", against="perception").pool == "gggrppp"


@pytest.mark.parametrize(
    ("changes", "pool"),
    [
        ([{"upgrade": 3}], "yygp"),
        ([{"downgrade": 2, "downgrade_difficulty": 1}], "ggp"),
        ([{"downgrade": 1}, {"upgrade": 1}], "ggp"),
        ([{"upgrade_difficulty": 2}, {"difficulty": 1}], "ggrr"),
        ([{"remove_setback": 1}, {"setback": 2}], "ggpk"),
    ],
    ids=["a spare upgrade adds a die", "a spare downgrade is lost", "upgrade first", "add first", "remove last"],
)
def test_a_pool_is_built_in_the_order_add_upgrade_downgrade_remove(changes, pool):
    assert Scene().check(difficulty=1, modifiers=[{"name": "Talent", **change} for change in changes]).pool == pool


def test_every_die_in_an_offered_pool_names_its_source_beside_the_odds():
    scene = Scene(crew("vex", skills={"ranged_light": 2}), gang("boss"))
    (offer,) = scene.prompts("vex")[0].detail.checks
    assert [(source.amount, source.of, source.why) for source in offer.sources] == [
        (2, "proficiency", "Agility 3, Ranged Light 2"),
        (1, "ability", "Agility 3, Ranged Light 2"),
        (2, "difficulty", "Medium range"),
    ]
    assert (offer.pool, round(offer.odds.success, 2)) == ("yygpp", 0.70)


async def test_any_check_can_be_weighed_before_it_is_rolled(venue):
    created = await venue.host.create(example("alley"), seed=2)
    vex, spectator = [await venue.wire(created.seats[seat]) for seat in ("vex", "spectator")]
    asked = {"type": "weigh", "prompt": vex.latest["prompts"][0]["id"]}
    check = {"type": "check", "combatant": "vex", "skill": "cool", "modifiers": [{"name": "Rain", "setback": 1}]}
    weighed = (await vex.ask(asked | {"command": check}))["result"]
    assert (weighed["pool"], weighed["sources"][-1]) == ("ygppk", [1, "setback", "Rain"])
    punch = {"type": "attack", "combatant": "vex", "target": "toughs", "weapon": "Unarmed"}
    assert (await vex.ask(asked | {"command": punch}))["code"] == "not_engaged"
    assert (await vex.ask(asked | {"command": {"type": "buy_action", "combatant": "vex"}}))["code"] == "no_dice"
    assert (await spectator.ask(asked | {"command": check}))["code"] == "stale_prompt"
    assert (await vex.command(check, prompt=asked["prompt"]))["type"] == "accepted"
    assert [event["pool"] for event in vex.entries[-1]["events"] if "pool" in event] == ["ygppk"]


def test_story_points_are_one_for_each_player_character_and_one_for_the_gm():
    points = Scene(crew("vex"), crew("juno"), gang("boss"), gang("thug")).shown.story_points
    assert (points.players, points.gm) == (2, 1)


def test_a_story_point_buys_one_upgrade_and_passes_to_the_other_side():
    scene = Scene()
    scene.do("vex", "story_point")
    assert scene.refused(scene.do, "vex", "story_point", target="boss") == "no_story_point"
    scene.do("boss", "story_point", target="vex")
    assert scene.refused(scene.do, "boss", "story_point", target="vex") == "one_story_point"
    assert scene.attack().pool == "yygrp"
    assert [(e.players, e.gm) for e in scene.events(StoryPointsSet)] == [(1, 1), (0, 2), (1, 1)]
    assert scene.turn("vex").attack().pool == "yggpp"


def test_dice_from_a_real_table_are_marked():
    scene = Scene()
    assert scene.attack(roll="S").typed
    scene.send("gm", {"type": "set_orders", "orders": ["roll"]})
    assert not scene.turn("boss").attack("boss", "vex", roll=()).typed
