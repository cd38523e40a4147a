"""The GM changes a combatant's name, side, weapons, place and entry, and says who is in the next scene."""

import pytest

from tests.narrative.structured.kit import KNIFE, PISTOL, Scene, car, crew, gang, minions
from tiltyard.events.narrative.structured.turns import RoundStarted, TurnStarted


def turns_of_round(scene, number):
    """Everyone passes to the end of that round."""
    while scene.view().round <= number:
        scene.end_turn() if scene.acting else scene.do(scene.claimants[0], "claim")
    assert scene.events(RoundStarted)[-1].round == number + 1
    return sorted(event.combatant for event in scene.events(TurnStarted) if event.round == number)


def test_a_turncoat_gets_a_name_a_side_and_gives_up_his_pistol():
    scene = Scene(crew("ada", weapons=[]), gang("stranger", name="Masked stranger"), gang("tough"))
    scene.gm("adjust", combatant="stranger", name="Kell", side="Crew", weapons=[])
    scene.gm("adjust", combatant="ada", weapons=[PISTOL])
    kell = scene.card("stranger")
    assert (kell.sheet.name, kell.sheet.side, kell.sheet.weapons, kell.held) == ("Kell", "crew", (), ())
    assert scene.view().names["stranger"] == "Kell"
    assert scene.shown.ranges["stranger"] == {"tough": "short"}
    assert [slot.side for slot in scene.shown.slots.values()] == ["crew", "crew", "gang"]
    assert scene.attack("ada", "tough", "S").weapon == "Pistol"
    told = scene.story()
    assert {"Masked stranger joins gang.", "Masked stranger is now called Kell."} <= {*told}
    assert "Kell goes over from gang to crew." in told
    scene.check_log()


def test_a_rewind_brings_the_old_name_back_and_undoing_that_the_new():
    scene = Scene()
    before = scene.table.seq
    scene.gm("adjust", combatant="boss", name="Vex")
    renamed = scene.table.seq
    assert scene.view().names["boss"] == "Vex 2"
    scene.gm("rewind", to=before)
    assert scene.view().names["boss"] == "Boss"
    scene.gm("rewind", to=renamed)
    assert (scene.view().names["boss"], scene.card("boss").sheet.name) == ("Vex 2", "Vex 2")
    scene.check_log()


def test_the_gms_old_lines_keep_the_name_that_a_hidden_copy_had():
    snipers = [gang(f"s{n}", name=f"Sniper {n}", hidden=True) for n in (1, 2)]
    scene = Scene(crew("vex"), gang("boss"), *snipers)
    before = scene.story("gm")
    scene.gm("reveal", combatant="s2")
    assert "Sniper 2 joins gang, unseen." in before
    assert scene.story("gm")[: len(before)] == before
    assert "Sniper comes out of hiding, on the side of gang!" in scene.story("gm")


def test_players_learn_nothing_of_changes_to_someone_hidden():
    scene = Scene(crew("vex"), gang("boss"), gang("spy", hidden=True))
    seen, seq = scene.view("vex"), scene.table.seq
    scene.gm("adjust", combatant="spy", name="Mole", side="crew", weapons=[KNIFE])
    scene.gm("place", combatant="spy", target="vex", band="long")
    assert (scene.view("vex"), scene.story("vex", seq)) == (seen, ["The GM does something behind the screen."] * 2)
    scene.gm("reveal", combatant="spy")
    assert "Mole comes out of hiding, on the side of crew!" in scene.story("vex")
    scene.check_log()


def test_a_weapon_that_keeps_its_name_keeps_its_wear():
    derringer = PISTOL | {"qualities": ["Limited Ammo 1"]}
    scene = Scene(crew("vex", weapons=[derringer]), gang("boss"))
    scene.attack()
    scene.gm("adjust", combatant="vex", weapons=[derringer | {"damage": 9}, KNIFE])
    card = scene.card("vex")
    assert [(weapon.name, weapon.damage) for weapon in card.sheet.weapons] == [("Pistol", 9), ("Knife", "+1")]
    assert (card.uses["Pistol"].empty, card.held) == (True, ("Pistol",))
    scene.gm("adjust", combatant="vex", weapons=[derringer | {"damage": 9, "name": "Betsy", "hands": 1}])
    assert (scene.card("vex").uses["Betsy"].empty, scene.card("vex").held) == (True, ("Betsy",))


@pytest.mark.parametrize("turncoat", ["vex", "juno", "boss", "thug"])
@pytest.mark.parametrize("played", [[], ["juno"], ["juno", "vex"], ["juno", "vex", "thug"]])
def test_after_a_change_of_side_everyone_has_one_turn_a_round(turncoat, played):
    scene = Scene(crew("vex"), crew("juno"), gang("boss", second_slot=True), gang("thug"))
    for combatant in played:
        scene.turn(combatant)
    scene.gm("adjust", combatant=turncoat, side="gang" if turncoat in ("vex", "juno") else "crew")
    assert [turns_of_round(scene, n) for n in (1, 2)] == [["boss", "boss", "juno", "thug", "vex"]] * 2


def test_a_turncoat_parts_from_new_allies_and_the_last_one_ends_the_fight():
    scene = Scene(crew("vex"), gang("boss"), gang("thug"), range="engaged")
    scene.gm("place", combatant="thug", target="boss", band="engaged")
    scene.gm("adjust", combatant="boss", side="crew")
    assert (scene.card("boss").engaged, scene.card("vex").engaged) == (("thug",), ())
    scene.gm("adjust", combatant="thug", side="crew")
    assert scene.winner == "crew"


def test_in_a_chase_a_turncoat_leaves_a_shared_vehicle_and_a_renamed_side_still_flees():
    vehicles = [car("coupe", "vex"), car("van", "boss", "thug")]
    scene = Scene(crew("vex"), gang("boss"), gang("thug"), kind="driving", vehicles=vehicles)
    scene.gm("adjust", combatant="vex", side="rebels")
    scene.gm("adjust", combatant="thug", side="rebels")
    assert (scene.shown.chase.fleeing, scene.shown.vehicles["van"].sheet.aboard) == ("rebels", ("boss",))


def test_figures_are_set_together_and_shifted_from_where_they_stand():
    scene = Scene(crew("vex", wounds=5, strain=1), gang("boss"))
    scene.gm("adjust", combatant="boss", figures={"wounds": 15, "wound_threshold": 20})
    scene.gm("adjust", combatant="vex", by={"wounds": -3, "strain": -3})
    assert (scene.view().status, scene.card("vex").wounds, scene.card("vex").strain) == ("playing", 2, 0)


def test_the_gms_damage_is_soaked_unless_it_is_not():
    scene = Scene(crew("vex"), minions("boss", 3, 5), vehicles=[car("van", armor=1)])
    scene.gm("inflict_damage", combatant="boss", amount=8)
    scene.gm("inflict_damage", combatant="vex", amount=3, strain=True, soaked=False)
    scene.gm("inflict_damage", combatant="van", amount=3)
    assert (scene.card("boss").wounds, scene.card("boss").standing, scene.card("vex").strain) == (8 - 2, 2, 3)
    assert scene.shown.vehicles["van"].sheet.hull == 3 - 1


@pytest.mark.parametrize("band", ["engaged", "short", "long", "extreme"])
@pytest.mark.parametrize("squares", [({}, {}), ({"at": [0, 0]}, {"at": [2, 5]}), ({"at": [998, 0]}, {"at": [999, 4]})])
def test_one_combatant_is_put_at_a_range_and_keeps_their_cover(band, squares):
    scene = Scene(crew("vex", **squares[0]), gang("boss", **squares[1]), gang("thug", **squares[1]))
    scene.turn("boss").maneuver("boss", "take_cover")
    scene.gm("place", combatant="boss", target="vex", band=band)
    assert (scene.band(), scene.band("vex", "thug"), scene.effects("boss")) == (band, "medium", ["Cover"])


def test_a_square_parts_them_from_an_engagement_and_takes_their_vehicle_along():
    people = [crew("vex", at=[0, 0]), gang("boss", at=[1, 0]), gang("thug", at=[1, 0])]
    scene = Scene(*people, vehicles=[car("van", "boss", "thug")])
    scene.maneuver("vex", "engage", target="boss")
    scene.gm("place", combatant="boss", at=[8, 2])
    assert (scene.card("boss").at, scene.card("thug").at, scene.band()) == ((8, 2), (8, 2), "long")


@pytest.mark.parametrize(
    ("kind", "fields", "code"),
    [
        ("adjust", {"name": "Boss", "side": "gang", "weapons": [PISTOL]}, "no_change"),
        ("adjust", {"value": "wounds"}, "bad_command"),
        ("adjust", {"weapons": [PISTOL | {"skill": "zapping"}]}, "bad_value"),
        ("adjust", {"combatant": None, "name": "Docks"}, "cannot_adjust"),
        ("adjust", {"by": {"actions": 1}}, "cannot_adjust"),
        ("place", {"at": [1, 1]}, "no_map"),
        ("place", {"target": "vex", "band": "medium"}, "no_change"),
        ("place", {"target": "boss", "band": "long"}, "own_target"),
        ("place", {"target": "vex"}, "bad_command"),
        ("set_entry", {"enters": "now"}, "no_change"),
        ("set_entry", {"combatant": "vex", "enters": "next_round"}, "no_change"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused(kind, fields, code):
    scene = Scene()
    assert scene.refused(scene.gm, kind, **{"combatant": "boss", **fields}) == code


@pytest.mark.parametrize(("enters", "first"), [("now", ["boss", "late", "vex"]), ("next_round", ["boss", "vex"])])
def test_a_newcomer_is_placed_and_enters_when_the_gm_says(enters, first):
    scene = Scene()
    scene.gm("add_combatant", sheet=crew("late"), target="boss", band="long", enters=enters)
    assert (scene.band("late"), scene.acting) == ("long", "vex")
    assert [turns_of_round(scene, n) for n in (1, 2)] == [first, ["boss", "late", "vex"]]


def test_the_gm_can_think_again_about_who_has_a_turn_in_this_round():
    scene = Scene(crew("vex"), gang("boss"), gang("thug"))
    scene.gm("add_combatant", sheet=crew("late"))
    scene.gm("set_entry", combatant="thug", enters="next_round")
    assert [who for who, card in scene.shown.combatants.items() if card.arriving] == ["thug", "late"]
    scene.gm("set_entry", combatant="late", enters="now")
    assert [turns_of_round(scene, n) for n in (1, 2)] == [["boss", "late", "vex"], ["boss", "late", "thug", "vex"]]


def test_a_change_of_scene_keeps_the_range_as_it_is_now():
    scene = Scene(range="long")
    scene.maneuver("vex", "move", target="boss")
    scene.change_kind("driving", vehicles=[car("coupe", "vex"), car("van", "boss")])
    assert scene.band() == "short"
    scene.gm("adjust", value="gap", to=4)
    scene.change_kind("debate")
    scene.change_kind("combat")
    assert scene.band() == "extreme"


def after_a_win():
    scene = Scene(crew("vex"), crew("juno"), gang("boss", wounds=2), kind="debate")
    scene.adjust("boss", strain=15)
    assert scene.winner == "crew"
    return scene


def test_after_a_win_no_fight_starts_without_a_foe():
    scene = after_a_win()
    assert scene.refused(scene.change_kind, "combat") == "no_foe"
    scene.change_kind("plain")
    assert scene.view().status == "playing"


@pytest.mark.parametrize(("how", "harm"), [("at_threshold", (2, 12)), ("healed", (0, 0))])
def test_the_loser_fights_on(how, harm):
    scene = after_a_win()
    scene.change_kind("combat", back={"boss": how})
    assert (scene.card("boss").wounds, scene.card("boss").strain) == harm
    assert turns_of_round(scene, 2) == ["boss", "juno", "vex"]


def test_the_winners_fall_out_and_that_fight_ends():
    scene = after_a_win()
    scene.change_kind("combat", sides={"juno": "Juno"})
    assert (scene.band("vex", "juno"), turns_of_round(scene, 2)) == ("short", ["juno", "vex"])
    scene.adjust("vex", wounds=13)
    assert scene.winner == "Juno"


def test_a_change_of_scene_leaves_people_and_the_environment_behind():
    scene = Scene(crew("vex"), gang("boss"), gang("thug"), environment=[{"name": "Smoke"}, {"name": "Night"}])
    assert scene.refused(scene.change_kind, "debate", leaving=["boss", "thug"]) == "no_foe"
    scene.change_kind("debate", leaving=["thug"], clears=["Smoke"])
    assert (list(scene.shown.combatants), list(scene.shown.environment)) == (["vex", "boss"], ["Night"])
    assert turns_of_round(scene, 2) == ["boss", "vex"]


@pytest.mark.parametrize(("stated", "pool"), [({}, "yggrr"), ({"adversary": 0}, "yggpp"), ({"adversary": 1}, "yggrp")])
def test_a_stated_figure_wins_over_the_printed_talent(stated, pool):
    assert Scene(crew("vex"), gang("boss", talents=["Adversary 2"], **stated)).attack().pool == pool


def test_a_modifiers_scope_is_not_said_of_its_soak():
    scene = Scene()
    scene.gm("add_modifier", combatant="vex", modifier={"name": "Shield", "boost": 1, "soak": 1, "on": "melee"})
    assert [effect.does for effect in scene.card("vex").effects.values()] == ["+1 boost on melee checks, +1 soak"]
