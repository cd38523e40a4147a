"""What ends an effect: healing, the first check that it bears on, or the rounds of someone who acts twice in each."""

import pytest

from tests.narrative.structured.kit import KNIFE, PISTOL, Scene, armed, crew, gang


@pytest.mark.parametrize(
    ("total", "effect"), [(8, "Slowed"), (18, "Wrong-footed"), (23, "Unsteady"), (33, "Staggered"), (38, "Stung")]
)
def test_healing_a_critical_ends_its_brief_effect(total, effect):
    scene = Scene()
    scene.injure("boss", total)
    assert scene.effects("boss") == [effect]
    scene.gm("heal_critical", combatant="boss", injury="injury-1")
    assert scene.effects("boss") == []
    assert (scene.turn("boss").shown.turn.free_maneuvers, scene.check("boss").pool) == (1, "ggpp")


def test_healing_an_older_critical_leaves_the_effect_of_a_newer_one():
    scene = Scene(crew("vex", criticals=[{"roll": 23}]), gang("boss"))
    scene.injure("vex", 23)
    scene.gm("heal_critical", combatant="vex", injury="injury-1")
    assert scene.check().pool == "ggppk"


def test_healing_takes_only_its_own_turn_off_a_stagger():
    scene = Scene(armed("Concussive 1"), gang("boss"))
    scene.attack(roll="S AA")
    scene.spend("concussive")
    scene.injure("boss", 33)
    scene.gm("heal_critical", combatant="boss", injury="reeling")
    assert [scene.turn("boss").effects("boss") for _ in range(2)] == [["Staggered"], []]


def give(scene, combatant, condition="", **modifier):
    scene.gm("add_modifier", combatant=combatant, modifier={"name": "Gift", **modifier}, condition=condition, once=True)


def test_soak_is_used_up_by_the_first_hit():
    scene = Scene()
    give(scene, "boss", soak=3)
    scene.attack()
    scene.turn("boss").check("boss")
    assert scene.card("boss").effects["gm_ruling-1"].lasts == "one hit on them"
    scene.turn("vex").attack(roll="S")
    assert (scene.card("boss").wounds, scene.effects("boss")) == (6 + 1 - 2 - 3, [])
    scene.turn("vex").attack(roll="S")
    assert scene.card("boss").wounds == 2 + 6 + 1 - 2


def test_it_soaks_every_hit_of_that_check():
    scene = Scene(armed("Linked 1"), gang("boss"))
    give(scene, "boss", soak=3, ranged_defense=1)
    assert scene.attack(roll="S AA").pool == "yggppk"
    scene.spend("linked")
    assert (scene.card("boss").wounds, scene.effects("boss")) == (2 * (6 + 1 - 2 - 3), [])


@pytest.mark.parametrize("gift", [{"ranged_defense": 1}, {"condition": "cover"}])
def test_ranged_defense_is_used_up_by_the_first_shot_at_them(gift):
    scene = Scene(crew("vex", weapons=[PISTOL, KNIFE], held=["Pistol", "Knife"]), gang("boss"), range="engaged")
    give(scene, "boss", **gift)
    assert scene.attack(weapon="Knife").pool == "ggpp"
    scene.turn("boss").check("boss")
    # Short range, and 1 more for shooting while engaged.
    assert [scene.turn("vex").attack().pool for _ in range(2)] == ["yggppk", "yggpp"]


def test_melee_defense_is_used_up_by_the_first_blow():
    scene = Scene(crew("vex", weapons=[PISTOL, KNIFE], held=["Pistol", "Knife"]), gang("boss"), range="engaged")
    give(scene, "boss", melee_defense=2)
    scene.attack()
    assert [scene.turn("vex").attack(weapon="Knife").pool for _ in range(2)] == ["ggppkk", "ggpp"]


def test_damage_waits_for_an_attack():
    scene = Scene()
    give(scene, "vex", damage=2)
    scene.check(skill="perception")
    scene.do("vex", "roll_dice", pool="gg")
    scene.turn("vex").attack(roll="S")
    assert (scene.card("boss").wounds, scene.effects("vex")) == (6 + 1 + 2 - 2, [])


def test_an_ability_for_one_check_waits_likewise():
    edge = {"name": "Edge", "cost": "nothing", "effects": [{"name": "Keen", "damage": 2}, {"name": "Ward", "soak": 1}]}
    scene = Scene(crew("vex", abilities=[edge]), gang("boss"))
    scene.do("vex", "activate", ability="Edge")
    scene.check(skill="perception")
    scene.turn("boss").attack("boss", "vex", "S")
    assert (scene.card("vex").wounds, scene.effects("vex")) == (6 + 1 - 2 - 1, ["Keen"])


def test_a_condition_is_used_up_by_their_next_check():
    scene = Scene()
    give(scene, "vex", "disoriented", on="ranged")
    assert [scene.turn("vex").check().pool for _ in range(2)] == ["ggppk", "ggpp"]


@pytest.mark.parametrize("has_acted", [False, True])
def test_a_stagger_for_one_check_costs_one_turn(has_acted):
    scene = Scene()
    if has_acted:
        scene.check()
    give(scene, "vex", "staggered")
    if has_acted:
        scene.turn("vex")
    assert scene.refused(scene.check) == "staggered"
    assert scene.turn("vex").check().pool == "ggpp"


def nemesis_after(quality):
    scene = Scene(armed(quality), gang("boss", second_slot=True, wound_threshold=40))
    scene.attack(roll="S AA")
    scene.spend(quality.split()[0].lower())
    return scene


def test_a_round_is_a_round_for_a_nemesis_with_two_turns():
    scene = nemesis_after("Disorient 2")
    scene.turn("boss").maneuver("boss", "guarded_stance")
    lasts = [effect.lasts_acting_twice for effect in scene.card("boss").effects.values()]
    assert lasts == ["through 3 more turns", "through 2 more turns"]
    assert [(scene.turn("boss").view().round, scene.effects("boss")) for _ in range(4)] == [
        (1, ["Disoriented", "Guarded stance"]),
        (2, ["Disoriented", "Guarded stance"]),
        (2, ["Disoriented"]),
        (3, []),
    ]
    scene.check_log()


def test_fire_and_bleeding_strike_a_nemesis_once_a_round():
    scene = nemesis_after("Burn 2")
    scene.injure("boss", 135)
    # The hit dealt 6 + 1 - 2. The fire deals 6 - 2 in each of two rounds, and the bleeding 1 in every round.
    assert [scene.turn("boss").card("boss").wounds for _ in range(6)] == [10, 10, 15, 15, 16, 16]


def test_a_nemesis_still_loses_an_aim_at_the_very_next_turn():
    scene = Scene(crew("vex"), gang("boss", second_slot=True)).turn("boss")
    scene.maneuver("boss", "aim")
    assert scene.turn("boss").effects("boss") == []
