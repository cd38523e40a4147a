import pytest

from tests.narrative.structured.kit import KNIFE, PISTOL, RIFLE, Scene, armed, crew, gang
from tiltyard.events.narrative.harm import DamageApplied


def test_melee_is_two_difficulty_and_engaged_only():
    scene = Scene(crew("vex", weapons=[KNIFE]), gang("boss"), range="short")
    assert scene.refused(scene.attack) == "not_engaged"
    scene.maneuver("vex", "engage", target="boss")
    assert scene.attack().pool == "ggpp"


@pytest.mark.parametrize(("band", "difficulty"), [("short", 1), ("medium", 2), ("long", 3), ("extreme", 4)])
def test_ranged_difficulty_follows_the_band(band, difficulty):
    assert Scene(crew("vex", weapons=[RIFLE]), gang("boss"), range=band).attack().pool == "ggg" + "p" * difficulty


def test_a_ranged_attack_must_be_within_the_weapons_range():
    scene = Scene(range="long")
    assert scene.refusal(scene.attack).message == "Pistol reaches medium range, and Boss is at long."


def test_an_attack_is_melee_or_ranged_by_its_weapon_whatever_its_skill_is_called():
    thrown, boss = {**KNIFE, "range": "short"}, gang("boss", melee_defense=1, ranged_defense=2)
    assert Scene(crew("vex", weapons=[thrown]), boss, range="short").attack().pool == "ggpkk"
    assert Scene(crew("vex", weapons=[{**PISTOL, "range": "engaged"}]), boss, range="engaged").attack().pool == "yggppk"


@pytest.mark.parametrize(("weapon", "pool"), [(PISTOL, "yggpp"), (RIFLE, "gggppp")])
def test_shooting_while_engaged_adds_one_difficulty_for_each_hand(weapon, pool):
    assert Scene(crew("vex", weapons=[weapon]), gang("boss"), range="engaged").attack().pool == pool


def test_gunnery_cannot_be_fired_while_engaged():
    scene = Scene(crew("vex", weapons=[{**RIFLE, "skill": "gunnery"}]), gang("boss"), range="engaged")
    assert scene.refused(scene.attack) == "gunnery_engaged"


@pytest.mark.parametrize(("roll", "wounds"), [("SS", (6, 0)), ("SS Despair", (0, 5)), ("Despair", (0, 0))])
def test_shooting_at_someone_engaged_with_an_ally_is_upgraded_and_a_despair_hits_the_ally(roll, wounds):
    scene = Scene(crew("vex"), crew("juno"), gang("boss"), range="short").turn("juno")
    scene.maneuver("juno", "engage", target="boss")
    assert scene.turn("vex").attack(roll=roll).pool == "yggr"
    assert (scene.card("boss").wounds, scene.card("juno").wounds) == wounds


@pytest.mark.parametrize(("armor", "setback"), [(0, 2), (1, 2), (2, 3), (4, 4)])
def test_defense_is_the_best_of_armor_and_cover_plus_every_plus_and_four_at_most(armor, setback):
    scene = Scene(crew("vex", ranged_defense=armor), gang("boss"))
    scene.maneuver("vex", "take_cover")
    scene.maneuver("vex", "drop_prone", "action")
    assert scene.turn("boss").attack("boss", "vex").pool.count("k") == scene.card("vex").ranged_defense == setback


def test_a_guarded_stance_does_not_add_to_armor():
    scene = Scene(crew("vex", melee_defense=1), gang("boss"))
    scene.maneuver("vex", "guarded_stance")
    assert scene.card("vex").melee_defense == 1


def test_the_environment_is_named_modifiers_on_the_scene_or_on_one_check():
    scene = Scene()
    scene.gm("set_environment", modifier={"name": "Darkness", "setback": 2, "on": "ranged"})
    assert scene.attack(modifiers=[{"name": "Glare", "setback": 1}]).pool == "yggppkkk"
    assert scene.turn("vex").check().pool == "ggpp"
    scene.gm("clear_environment", name="Darkness")
    assert scene.turn("vex").attack().pool == "yggpp"


@pytest.mark.parametrize("sheet", [{"adversary": 3}, {"talents": ["Adversary 3"]}])
def test_adversary_upgrades_attacks_on_its_owner(sheet):
    assert Scene(crew("vex"), gang("boss", **sheet)).attack().pool == "yggrrp"


def test_two_weapons_use_the_worse_of_each_and_two_advantage_lands_the_second():
    vex = crew("vex", weapons=[PISTOL, {**KNIFE, "qualities": ["Pierce 1"]}], skills={"ranged_light": 1, "melee": 3})
    scene = Scene(vex, gang("boss"), range="engaged")
    scene.maneuver("vex", "draw", item="Knife")
    assert scene.attack(weapon="Pistol", second_weapon="Knife", roll="S AA").pool == "ygppp"
    scene.spend("second_weapon")
    assert [hit.amount for hit in scene.events(DamageApplied)] == [6 + 1 - 2, 2 + 1 + 1 - 1]


def test_unarmed_is_damage_brawn_critical_five_and_knockdown():
    scene = Scene(crew("vex", brawn=4, weapons=[]), gang("boss"), range="engaged")
    assert scene.attack(roll="S AA AA A").skill == "brawl"
    assert (scene.card("boss").wounds, scene.menu()["critical"], scene.menu()["knockdown"]) == (3, 5, 2)


@pytest.mark.parametrize(
    ("weapon", "soak", "roll", "wounds"),
    [(PISTOL, 2, "SS SS F", 7), (KNIFE, 2, "S", 2), (KNIFE, 9, "S", 0)],
)
def test_damage_is_base_plus_every_net_success_less_soak_and_never_below_zero(weapon, soak, roll, wounds):
    scene = Scene(crew("vex", weapons=[weapon]), gang("boss", soak=soak, wounds=1), range="engaged")
    scene.attack(roll=roll)
    assert scene.card("boss").wounds == 1 + wounds


def test_an_unknown_quality_or_talent_stays_as_text_and_can_be_a_named_modifier():
    scene = Scene(armed("Guided 2", talents=["Point Blank"]), gang("boss"))
    sheet = scene.card("vex").sheet
    assert (sheet.weapons[0].qualities, sheet.talents) == (("Guided 2",), ("Point Blank",))
    check = scene.attack(roll="S", modifiers=[{"name": "Point Blank", "boost": 1, "damage": 2}])
    assert (check.pool, check.reasons[-1].note, scene.card("boss").wounds) == ("yggbpp", "Point Blank", 7)
