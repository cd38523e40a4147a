import pytest

from tests.narrative.structured.kit import KNIFE, Scene, armed, crew, gang, minions
from tiltyard.events.narrative.checks import CheckRolled
from tiltyard.events.narrative.harm import DamageApplied


def hit(*qualities, roll="S AA", boss=None, **attack):
    scene = Scene(armed(*qualities), boss or gang("boss", wound_threshold=40))
    scene.attack(roll=roll, **attack)
    return scene


def amounts(scene):
    return [(event.combatant, event.amount) for event in scene.events(DamageApplied)]


@pytest.mark.parametrize(
    ("quality", "pool"),
    [
        ("Accurate 2", "yggbbpp"),
        ("Inaccurate 1", "yggppk"),
        ("Cumbersome 4", "yggpppp"),
        ("Cumbersome 2", "yggpp"),
        ("Unwieldy 4", "yggppp"),
        ("Unwieldy 2", "yggpp"),
    ],
)
def test_qualities_that_change_the_pool(quality, pool):
    assert Scene(armed(quality), gang("boss")).attack().pool == pool


@pytest.mark.parametrize(("quality", "advantages"), [("Superior", 1), ("Inferior", -1)])
def test_superior_and_inferior_add_one_free_symbol(quality, advantages):
    assert Scene(armed(quality), gang("boss")).attack().advantages == advantages


@pytest.mark.parametrize(("quality", "soak", "wounds"), [("Pierce 2", 5, 4), ("Breach 1", 12, 5), ("Breach 1", 3, 7)])
def test_pierce_and_breach_ignore_soak(quality, soak, wounds):
    assert hit(quality, boss=gang("boss", soak=soak)).card("boss").wounds == wounds


def test_defensive_and_deflection_add_defense_while_in_hand():
    shield = {**KNIFE, "qualities": ["Defensive 2", "Deflection 1"]}
    scene = Scene(crew("vex", weapons=[shield], melee_defense=1, ranged_defense=1), gang("boss"))
    assert (scene.card("vex").melee_defense, scene.card("vex").ranged_defense) == (3, 2)
    scene.do("vex", "incidental", drop="Knife")
    assert (scene.card("vex").melee_defense, scene.card("vex").ranged_defense) == (1, 1)


def test_stun_damage_goes_to_strain_after_soak():
    card = hit("Stun Damage").card("boss")
    assert (card.wounds, card.strain) == (0, 5)


def test_limited_ammo_runs_out_until_it_is_reloaded():
    scene = hit("Limited Ammo 2", roll="")
    scene.turn("vex").attack()
    assert scene.turn("vex").refused(scene.attack) == "out_of_ammo"
    scene.maneuver("vex", "reload")
    scene.attack()


def test_slow_firing_waits_its_rounds():
    scene = hit("Slow-Firing 2", roll="")
    assert [scene.turn("vex").refused(scene.attack) for _ in range(2)] == ["slow_firing"] * 2
    scene.turn("vex").attack()


def test_an_active_quality_costs_two_advantage_and_needs_a_hit():
    qualities = ("Linked 1", "Burn 1", "Concussive 1", "Ensnare 1", "Disorient 1", "Knockdown", "Stun 1")
    options = [quality.split()[0].lower() for quality in qualities]
    hits, misses = hit(*qualities).menu(), hit(*qualities, roll="AA").menu()
    assert [(hits[option], option in misses) for option in options] == [(2, False)] * 7


def test_auto_fire_is_declared_first_adds_a_difficulty_and_each_trigger_is_another_hit():
    assert "auto_fire" not in hit("Auto-fire").menu()
    scene = hit("Auto-fire", roll="S AA AA", auto_fire=True)
    scene.spend("auto_fire", times=2)
    assert (scene.events(CheckRolled)[-1].pool, amounts(scene)) == ("yggppp", [("boss", 5)] * 3)


def test_linked_gives_up_to_its_rating_in_more_hits():
    scene = hit("Linked 1", roll="S AA AA")
    assert scene.refused(scene.spend, "linked", times=2) == "too_many_times"
    scene.spend("linked")
    assert (amounts(scene), "linked" in scene.menu()) == ([("boss", 5)] * 2, False)


@pytest.mark.parametrize(
    ("roll", "cost", "harm"), [("SS AA", 2, [("boss", 6), ("thug", 5)]), ("AA A", 3, [("boss", 3), ("thug", 3)])]
)
def test_blast_catches_all_engaged_with_the_target_and_costs_three_on_a_miss(roll, cost, harm):
    scene = Scene(armed("Blast 5"), gang("boss"), gang("thug"), gang("rat")).turn("thug")
    scene.maneuver("thug", "engage", target="boss")
    scene.turn("vex").attack(roll=roll)
    assert scene.menu()["blast"] == cost
    scene.spend("blast")
    assert amounts(scene) == harm


def test_blast_hits_each_minion():
    scene = hit("Blast 4", boss=minions("boss", 4, 6))
    scene.spend("blast")
    assert amounts(scene) == [("boss", 5), ("boss", 3 * (4 + 1 - 2))]


def test_burn_deals_base_damage_for_its_rounds():
    scene = hit("Burn 2")
    scene.spend("burn")
    assert [scene.turn("boss").card("boss").wounds for _ in range(3)] == [9, 13, 13]


@pytest.mark.parametrize(
    ("quality", "condition"), [("Concussive", "Staggered"), ("Ensnare", "Immobilized"), ("Disorient", "Disoriented")]
)
def test_concussive_ensnare_and_disorient_last_their_rounds(quality, condition):
    scene = hit(f"{quality} 2")
    scene.spend(quality.lower())
    assert [scene.turn("boss").effects("boss") for _ in range(3)] == [[condition], [condition], []]


def test_knockdown_puts_the_target_prone():
    scene = hit("Knockdown")
    scene.spend("knockdown")
    assert scene.card("boss").prone


def test_stun_deals_strain_with_no_soak():
    scene = hit("Stun 3")
    scene.spend("stun")
    assert scene.card("boss").strain == 3


@pytest.mark.parametrize("printed", ["pierce 2", "PIERCE 2", "Pierce (2)", "Pierce: 2", " Pierce2 "])
def test_a_quality_reads_as_people_type_it(printed):
    assert hit(printed).card("boss").wounds == 7
