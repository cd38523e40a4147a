import json

from tests.files.reading import fields, figures, imported, refusal, text, typed, warned


def test_charred_stats_are_their_points_and_gray_costs_five():
    (maud,) = imported("charred.json").combatants
    assert figures(maud) == "B5/B3/G4/B3/B5/B6"


def test_charred_skills_open_at_half_their_root():
    (maud,) = imported("charred.json").combatants
    # Axe: Agility G4 and Power B5 give (4 + 2 + 5) // 2 = 5, which opens at 2, and two more points were spent.
    assert maud["skills"] == {"axe": "B4", "knives": "G2"}


def test_charred_attributes_follow_answers_stock_and_traits():
    result = imported("charred.json")
    # Steel: 3, a soldier, wounded as one, Forte 6. Health: (5 + 6) // 2, a dwarf, wounded. Hesitation: 10 - 5, Stoic.
    assert fields(result.combatants[0], "steel", "health", "hesitation", "stride") == ("B6", "B5", 4, 6)
    assert warned(result, "Maud", "Steel B6", "Health B5", "not in the file")


def test_charred_names_what_it_lacks_and_makes_up_no_weapon():
    result = imported("charred.json")
    assert fields(result.combatants[0], "weapons", "armor") == (["?"], None)
    assert warned(result, "no figures", "Arms")
    assert warned(result, "Skills left out", "Brewer")
    assert warned(result, "Traits left out", "Loud")


def test_an_unfinished_charred_character_is_refused_by_its_stat():
    unfinished = json.loads(text("charred.json"))
    unfinished["stats"][1]["mentalPoints"] = 0
    assert "No points are spent on: perception" in refusal(typed, json.dumps(unfinished))


def test_a_foundry_character_keeps_its_body_and_artha():
    (orm,) = imported("foundry-wheel.json").combatants
    assert figures(orm) == "B4/B3/B5/B3/B4/B4"
    assert orm["tolerances"] == ["B3", "B5", "B7", "B8", "B9", "B10"]
    assert fields(orm, "wounds", "artha", "steel") == (["superficial"], {"fate": 2, "persona": 1}, "?")


def test_a_foundry_character_holds_its_weapon_and_wears_its_armor():
    (orm,) = imported("foundry-wheel.json").combatants
    spear = fields(orm["weapons"][0], "name", "skill", "power", "add", "va", "speed", "length", "hands")
    assert spear == ("Boar spear", "spear", 3, 2, 1, 2, "longest", 2)
    assert orm["armor"] == {"torso": {"name": "Jack", "dice": 2, "quality": "poor", "lost": 1}}
    assert orm["skills"] == {"spear": "B5"}


def test_two_foundry_weapons_of_one_name_are_told_apart():
    actor = json.loads(text("foundry-wheel.json"))
    spear = next(item for item in actor["items"] if item["name"] == "Boar spear")
    actor["items"].append(spear | {"system": spear["system"] | {"shade": "G"}})
    result = typed(json.dumps(actor))
    assert [weapon["name"] for weapon in result.combatants[0]["weapons"]] == ["Boar spear", "Boar spear 2", "Bare Fist"]
    assert not warned(result, "Mend")


def test_a_foundry_character_names_what_is_missing_guessed_or_dropped():
    result = imported("foundry-wheel.json")
    assert warned(result, "Bare Fist", "given brawling")
    for dropped in ("Sword", "Parade helm", "Grizzled", "bruises"):
        assert warned(result, "left out", dropped)


def test_a_foundry_npc_from_before_version_10_is_the_gms():
    (keeper,) = imported("foundry-wheel-npc.json").combatants
    assert fields(keeper, "control", "reflexes", "hesitation", "wounds") == ("gm", "B4", 6, ["light"])
    assert keeper["tolerances"] == ["B2", "B4", "B6", "B7", "B8", "B9"]
