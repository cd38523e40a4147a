import pytest

from tests.narrative.structured.kit import PISTOL, Scene, crew, gang
from tiltyard.events.narrative.checks import SymbolsSpent


def shot(roll, vex=None, boss=None, **setup):
    """Vex has just attacked Boss with `yggrp` and any defense. Juno and Doc are yet to act."""
    people = crew("vex", **vex or {}), crew("juno"), crew("doc"), gang("boss", adversary=1, **boss or {})
    scene = Scene(*people, **setup).turn("vex")
    scene.attack(roll=roll)
    return scene


def test_the_roller_spends_advantage_and_the_gm_threat():
    scene = shot("Triumph T")
    assert [(ask.seat, ask.kind) for ask in scene.open_asks()] == [("vex", "spend"), ("gm", "threat")]
    assert scene.refused(scene.do, "vex", "spend_threat", option="done") == "not_yours"
    assert scene.refused(scene.do, "vex", "end_turn") == "stale_prompt"


def test_nobody_is_asked_when_there_is_nothing_to_spend():
    assert [ask.kind for ask in shot("SA T").open_asks()] == ["turn"]


def test_the_menus_and_their_costs():
    scene = shot("Triumph S Despair", {"strain": 1}, {"ranged_defense": 1}, environment=[{"name": "Fog"}])
    assert scene.menu() == {
        "heal_strain": 1,
        "boost_next": 1,
        "maneuver": 2,
        "setback_target": 2,
        "boost_ally": 2,
        "no_defense": 3,
        "defense": 3,
        "disarm": 3,
        "ignore_environment": 3,
        "critical": PISTOL["critical"],
        "upgrade_ally": 0,
        "upgrade_target": 0,
    }
    assert scene.menu("threat") == {
        "strain": 1,
        "enemy_maneuver": 2,
        "boost_target": 2,
        "setback_ally": 2,
        "prone": 3,
        "out_of_ammo": 0,
        "upgrade_side": 0,
        "damage_weapon": 0,
    }


def test_one_triumph_or_despair_pays_for_any_line():
    scene = shot("Triumph Despair")
    scene.spend("disarm")
    scene.threat("prone")
    assert (scene.card("boss").held, scene.card("vex").prone, scene.shown.spending) == ((), True, None)


def test_what_the_roll_cannot_pay_for_is_refused():
    scene = shot("AA")
    assert scene.refusal(scene.spend, "disarm").message == (
        "That costs 3 advantage, and the roll has 2 advantage and 0 Triumph left."
    )
    assert scene.refused(scene.spend, "upgrade_ally") == "cannot_afford"
    assert scene.refused(scene.spend, "critical") == "not_on_menu"


def test_free_text_is_always_a_choice():
    scene = shot("AA A")
    scene.spend("words", times=2, text="The lamp shatters.")
    assert (scene.shown.spending.advantage, scene.story()[-1]) == (1, "Vex: The lamp shatters.")


def test_advantage_heals_strain():
    scene = shot("AA", {"strain": 3})
    scene.spend("heal_strain", times=2)
    assert scene.card("vex").strain == 1


def test_a_boost_for_the_next_ally_to_act_arrives_and_lapses_by_itself():
    scene = shot("A")
    scene.spend("boost_next")
    assert scene.turn("doc").effects("doc") == ["Vex's advantage"]
    assert scene.prompts("doc")[0].detail.checks[0].pool == "yggbrp"
    assert scene.turn("juno").effects("doc") == scene.effects("juno") == []


def test_advantage_buys_a_maneuver_but_never_a_third():
    scene = shot("AA AA")
    scene.spend("maneuver")
    assert scene.refused(scene.spend, "maneuver") == "not_on_menu"
    scene.leave_the_rest()
    scene.maneuver("vex", "take_cover")
    scene.maneuver("vex", "drop_prone")
    assert (scene.card("vex").strain, scene.refused(scene.maneuver, "vex", "stand")) == (0, "maneuver_limit")


@pytest.mark.parametrize(
    ("roll", "option", "target", "bearer", "pool"),
    [
        ("AA", "setback_target", "", "boss", "ggppk"),
        ("AA", "boost_ally", "doc", "doc", "ggbpp"),
        ("Triumph F", "upgrade_ally", "doc", "doc", "ygpp"),
        ("Triumph F", "upgrade_target", "", "boss", "ggrp"),
        ("TT", "boost_target", "", "boss", "ggbpp"),
        ("TT", "setback_ally", "vex", "vex", "ggppk"),
        ("TT", "setback_ally", "doc", "doc", "ggppk"),
        ("Despair", "upgrade_side", "doc", "doc", "ggrp"),
    ],
)
def test_a_die_that_is_bought_is_on_the_next_check_alone(roll, option, target, bearer, pool):
    scene = shot(roll)
    (scene.threat if roll in ("TT", "Despair") else scene.spend)(option, target=target)
    assert [scene.turn(bearer).check(bearer).pool for _ in range(2)] == [pool, "ggpp"]


def test_advantage_takes_the_targets_defense_for_this_round():
    scene = shot("AA A", boss={"ranged_defense": 2})
    scene.spend("no_defense")
    assert [scene.turn("doc").attack("doc").pool for _ in range(2)] == ["yggrp", "yggrpkk"]


def test_advantage_buys_defense_through_the_next_turn():
    scene = shot("AA A")
    scene.spend("defense")
    assert [scene.turn("boss").attack("boss", "vex").pool for _ in range(2)] == ["yggppk", "yggpp"]


def test_advantage_ignores_the_environment_through_the_next_turn():
    scene = shot("AA A", environment=[{"name": "Fog", "setback": 2}])
    scene.spend("ignore_environment")
    assert [scene.turn("vex").check().pool for _ in range(2)] == ["ggpp", "ggppkk"]


@pytest.mark.parametrize(("soak", "offered"), [(6, True), (7, False)])
def test_a_critical_needs_damage_past_soak(soak, offered):
    assert ("critical" in shot("S AA A", boss={"soak": soak}).menu()) == offered


def test_threat_is_strain():
    scene = shot("TT")
    scene.threat("strain", times=2)
    assert scene.card("vex").strain == 2


def test_threat_takes_a_maneuvers_benefit():
    scene = Scene()
    scene.maneuver("vex", "take_cover")
    scene.attack(roll="T")
    scene.threat("lose_benefit", target="cover")
    assert scene.card("vex").ranged_defense == 0


def test_an_enemys_maneuver_may_be_declined_and_the_turn_goes_on():
    scene = shot("TT")
    scene.threat("enemy_maneuver", target="boss")
    assert [(ask.seat, ask.kind) for ask in scene.open_asks()] == [("gm", "free_maneuver")]
    scene.play_default()
    assert [(ask.seat, ask.kind) for ask in scene.open_asks()] == [("vex", "turn")]


def test_despair_empties_the_weapon_until_it_is_reloaded():
    scene = shot("Despair")
    scene.threat("out_of_ammo")
    assert scene.turn("vex").refused(scene.attack) == "out_of_ammo"
    scene.maneuver("vex", "reload")
    scene.attack()


def test_despair_damages_the_weapon():
    scene = shot("Despair")
    scene.threat("damage_weapon")
    assert scene.turn("vex").attack().pool == "yggrpk"


def test_standing_orders_spend_on_a_critical_then_strain_then_the_next_ally():
    scene = Scene(crew("vex", strain=1, skills={"ranged_light": 4}), crew("juno"), gang("boss")).turn("vex")
    scene.send("vex", {"type": "set_orders", "orders": ["spend"]})
    scene.attack(roll="S AA AA A")
    assert [event.option for event in scene.events(SymbolsSpent)] == ["critical", "heal_strain", "boost_next"]
