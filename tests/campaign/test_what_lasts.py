"""What a character or a vehicle takes out of an encounter, and that it still bears on play in the next."""

from random import Random

import pytest

from tests.kit import ALL_EXAMPLES, Game, example
from tests.narrative.structured.kit import KNIFE, PISTOL, Scene, car, crew, gang
from tests.wheel.kit import Bout, won
from tiltyard.domain.campaign.party import Party, party_after
from tiltyard.domain.engine.journal import setup_of
from tiltyard.domain.simulation.fights import play_fights
from tiltyard.events.narrative.checks import CheckRolled

GRENADE = PISTOL | {"name": "Grenade", "qualities": ["Limited Ammo 1"]}
CANNON = {"name": "Cannon", "skill": "gunnery", "damage": 1, "range": "long", "qualities": ["Limited Ammo 2"]}


def saved(game):
    """The file of the encounter as it stands."""
    return game.projection("gm").encounter_file(setup_of(game.rules, game.journal.records[0]))


def party_of(game, before=None):
    return party_after(before or Party(), saved(game), game.projection("gm").players(), ())


def again(scene):
    file = saved(scene)
    return Scene(*file.pop("combatants"), **file | {"start": False})


def by_id(entries):
    return {entry["id"]: entry for entry in entries}


@pytest.mark.parametrize("name", ALL_EXAMPLES)
@pytest.mark.parametrize("seed", range(3))
def test_a_file_saved_at_any_moment_of_a_fight_reads_back_the_same(name, seed):
    game, rng = Game(example(name), seed), Random(seed)
    for _ in range(4):
        for _ in range(rng.randrange(1, 12)):
            if game.table.under_way:
                game.play_bot(rng)
        file = saved(game) | {"start": False}
        assert saved(Game(file)) == file


def test_a_grenade_that_was_thrown_stays_thrown():
    scene = Scene(crew("vex", weapons=[GRENADE]), gang("boss"))
    scene.attack()
    assert saved(scene)["combatants"][0]["weapons"][0]["fired"] == 1
    later = again(scene)
    assert later.refused(later.attack) == "out_of_ammo"


def test_the_last_of_three_shots_can_still_be_fired():
    scene = Scene(crew("vex", weapons=[GRENADE | {"qualities": ["Limited Ammo 3"], "fired": 2}]), gang("boss"))
    scene.attack()
    assert scene.turn("vex").refused(scene.attack) == "out_of_ammo"
    scene.maneuver("vex", "reload")
    assert "fired" not in saved(scene)["combatants"][0]["weapons"][0]


@pytest.mark.parametrize(("despair", "setbacks"), [("damage_weapon", 1), ("out_of_ammo", 0)])
def test_a_damaged_weapon_stays_so_and_one_that_a_despair_emptied_is_loaded(despair, setbacks):
    scene = Scene(crew("vex"), gang("boss", adversary=1))
    scene.attack(roll="Despair")
    scene.threat(despair)
    assert again(scene).attack().pool.count("k") == setbacks


def test_ranks_of_adversary_that_the_gm_set_to_none_do_not_come_back():
    scene = Scene(crew("vex", talents=["Adversary 2", "Durable 1"]), gang("boss"))
    scene.adjust("vex", adversary=0)
    sheet = again(scene).card("vex").sheet
    assert (sheet.adversary, sheet.durable, sheet.talents) == (0, 1, ("Durable 1",))


@pytest.mark.parametrize("drawn", [(), ("Knife",), ("Pistol", "Knife")])
def test_what_is_in_hand_stays_in_hand(drawn):
    scene = Scene(crew("vex", weapons=[PISTOL, KNIFE]), gang("boss"))
    scene.injure("vex", 11)  # Jolted: she drops what she holds.
    for item, pay in zip(drawn, ("free", "strain"), strict=False):
        scene.maneuver("vex", "draw", pay, item=item)
    card = again(scene).card("vex")
    assert (card.held, len(card.sheet.weapons)) == (drawn, 2)


def test_only_a_modifier_that_holds_until_it_is_removed_goes_on():
    scene = Scene()
    for name, lasts in {"Poisoned": {"once": False}, "Lucky": {}, "Winded": {"once": False, "turns": 2}}.items():
        scene.gm("add_modifier", combatant="vex", modifier={"name": name, "setback": 1}, **lasts)
    later = again(scene)
    assert (later.effects("vex"), later.attack().pool.count("k")) == (["Poisoned"], 1)
    later.gm("remove_modifier", combatant="vex", name="Poisoned")
    assert again(later).effects("vex") == []


def test_there_is_one_check_to_recover_strain_between_two_fights():
    scene = Scene(crew("vex", strain=6), gang("boss"))
    scene.gm("end")
    scene.do("vex", "recover", roll="S")
    inn = Game(saved(scene) | {"start": False})
    assert inn.refusal(inn.gm, "recover_all").code == "nothing_to_recover"
    second = again(scene)
    second.gm("end")
    second.do("vex", "recover", roll="S")
    assert second.card("vex").strain == 4


def test_the_check_to_recover_strain_can_be_made_at_the_party_s_table_once():
    inn = Game({"rules": "structured", "combatants": [crew("vex", strain=9), crew("juno", strain=9, recovered=True)]})
    inn.send("vex", {"type": "recover", "combatant": "vex"})
    [check] = inn.events(CheckRolled)
    assert inn.view().party_table and inn.view().game.combatants["vex"].strain == 9 - check.successes
    for who in ("vex", "juno"):
        assert inn.refusal(inn.send, who, {"type": "recover", "combatant": who}).code == "nothing_to_recover"


@pytest.mark.parametrize("way_in", ["from the start", "as a latecomer", "by a change of scene"])
def test_an_encounter_earns_a_check_to_recover_strain_even_with_no_turn_in_it(way_in):
    juno = crew("juno", strain=6, recovered=way_in != "by a change of scene")
    scene = Scene(crew("vex"), gang("boss"), *[juno] * (way_in != "as a latecomer"))
    if way_in == "as a latecomer":
        scene.gm("add_combatant", sheet=juno)
    if way_in == "by a change of scene":
        scene.gm("end")
        scene.do("juno", "recover", roll="S")
        scene.send("gm", {"type": "change_kind", "kind": "debate"})
    scene.gm("end")
    assert scene.table.game.people["juno"].turns == 0 and scene.card("juno").may_recover


def test_a_fighter_keeps_the_weapon_in_hand_and_picks_up_one_that_was_dropped():
    armed = {"weapons": ["Arming sword", "Dagger"]}
    bout = Bout(armed, armed).play({"aldo": won(4)}, aldo="disarm", bren="wait, wait / wait")
    bout.set("aldo", weapon="Dagger")
    later = Game(saved(bout)).table.game
    assert (later.fighters["aldo"].weapon, later.fighters["bren"].weapon) == ("Dagger", "Bare fist")
    assert (set(later.profiles["bren"].weapons), later.fighters["bren"].dropped) == (
        {*armed["weapons"], "Bare fist"},
        (),
    )


def test_a_fighters_lasting_modifier_goes_on():
    bout = Bout()
    bout.gm("add_modifier", combatant="aldo", name="Fever", dice=-1, lasting=True, ability="sword")
    bout.gm("add_modifier", combatant="aldo", name="High ground", dice=1)
    assert Game(saved(bout)).table.game.fighters["aldo"].modifiers == bout.aldo.modifiers[:1]


def test_a_saved_fight_keeps_who_is_engaged_but_no_players_sheet_names_a_foe():
    game = Game(example("two-on-one"))
    file = saved(game)
    assert set(Game(file | {"start": False}).table.game.pairs) == set(game.table.game.pairs)
    assert not any(sheet.get("engages") for sheet in file["combatants"] if sheet.get("control") != "gm")


# Vehicles and the scene


def test_a_vehicle_keeps_its_damage_and_its_spent_shots_and_a_wreck_stays_one():
    scene = Scene(vehicles=[car("van", "vex", weapons=[CANNON]), car("truck", "boss")])
    scene.attack(weapon="Cannon")
    scene.adjust("van", hull=3, strain=2)
    scene.injure("van", 10)
    scene.injure("truck", 160)
    van, truck = again(scene).shown.vehicles.values()
    assert (van.sheet.hull, van.sheet.strain, van.sheet.criticals, van.uses["Cannon"].times) == (3, 2, 1, 1)
    assert (van.out, truck.out) == ("", "destroyed")


def test_a_vehicle_is_the_partys_until_a_foe_is_left_at_its_wheel():
    cars = [car("van", "vex"), car("truck", "boss"), car("bike"), car("barge", party=True)]
    scene = Scene(vehicles=cars, range="short")
    scene.maneuver("vex", "dismount")
    assert list(party_of(scene).belongings["vehicles"]) == ["van", "barge"]
    scene.maneuver("vex", "mount", "strain", target="bike")
    before = party_of(scene)
    assert list(before.belongings["vehicles"]) == ["van", "bike", "barge"]
    scene.turn("boss").maneuver("boss", "dismount")
    scene.maneuver("boss", "mount", "strain", target="van")
    after = party_of(scene, before)
    assert (list(after.belongings["vehicles"]), after.left_behind) == (["bike", "barge"], ())


def test_the_saved_scene_is_the_one_that_it_has_turned_into():
    scene = Scene(environment=[{"name": "Fog", "setback": 1}])
    scene.gm("clear_environment", name="Fog")
    scene.gm("set_environment", modifier={"name": "Rain", "setback": 2})
    scene.change_kind("driving", range="long", fleeing="gang", vehicles=[car("van", "vex"), car("truck", "boss")])
    scene.gm("adjust", value="gap", to=1)
    scene.send("gm", {"type": "set_pace", "slow": True, "deadline": 60})
    file = saved(scene)
    assert (file["kind"], file["range"], file["fleeing"], file["deadline"]) == ("driving", "short", "gang", 60)
    assert (file["environment"], list(by_id(file["vehicles"]))) == ([{"name": "Rain", "setback": 2}], ["van", "truck"])


def test_a_saved_map_has_everyone_where_they_stand():
    scene = Scene(crew("vex", at=[0, 0]), gang("boss", at=[4, 1]))
    scene.adjust("vex", x=2, y=3)
    assert [card.at for card in again(scene).shown.combatants.values()] == [(2, 3), (4, 1)]


@pytest.mark.parametrize("removed", ["kit", "thief"])
def test_references_go_with_a_combatant_who_is_removed_from_a_chase(removed):
    sheets = crew("vex"), crew("kit"), gang("boss"), gang("thief", side="thieves")
    cars = [car("van", "vex", "kit"), car("truck", "boss"), car("bike", "thief")]
    scene = Scene(*sheets, kind="driving", fleeing="thieves", vehicles=cars)
    scene.gm("remove_combatant", combatant=removed)
    file = saved(scene)
    assert removed not in [who for vehicle in file["vehicles"] for who in vehicle["aboard"]]
    assert file.get("fleeing") == ("thieves" if removed == "kit" else None)
    [result] = play_fights(file, [1])
    assert set(result.tally) == {"vex", "kit", "boss", "thief"} - {removed}


def test_story_points_go_on_and_only_someone_new_to_the_session_brings_one():
    scene = Scene(crew("vex"), crew("kit"), gang("boss"))
    scene.do("vex", "story_point")
    scene.gm("remove_combatant", combatant="kit")
    points = saved(scene)["story_points"]
    later = Scene(crew("vex"), crew("kit"), crew("ada"), gang("boss"), story_points=points).table.game
    assert (points["players"], points["gm"], later.story_players, later.story_gm) == (1, 2, 2, 2)
    stated = Scene(story_points={"players": 4, "gm": 0}).table.game
    assert (stated.story_players, stated.story_gm) == (4, 0)


def test_someone_who_comes_back_in_mid_fight_brings_no_second_story_point():
    scene = Scene(story_points={"players": 1, "gm": 2, "brought_by": ["vex", "kit"]})
    for who, pool in (("kit", 1), ("ada", 2)):
        scene.send("gm", {"type": "add_combatant", "sheet": crew(who)})
        assert scene.table.game.story_players == pool
