import json

from tests.files.reading import fields, figures, imported, refusal, text, typed, warned

BODY = ("soak", "wound_threshold", "strain_threshold")
DEFENSE = ("melee_defense", "ranged_defense")
WEAPON = ("name", "skill", "damage", "critical", "range", "qualities")


def test_oggdude_values_are_sums_of_ranks_and_no_companions():
    result = imported("oggdude.xml")
    (zoe,) = result.combatants
    assert (zoe["name"], figures(zoe)) == ("Zoë Marr", "2/4/2/3/2/2")
    assert fields(zoe, *BODY, *DEFENSE) == (3, 12, 14, None, 1)
    assert fields(zoe, "skills", "talents") == ({"ranged_light": 3}, ["GRIT 2"])
    assert warned(result, "Companions left out", "Mule")


def test_an_oggdude_weapon_with_no_list_is_asked_for():
    result = imported("oggdude.xml")
    assert fields(result.combatants[0]["weapons"][0], *WEAPON) == ("SNUB", "?", "?", "?", "?", "?")
    assert warned(result, "SNUB", "no stats", "Weapons.xml")


def test_an_oggdude_weapon_list_arms_a_character_with_the_equipped_first():
    (zoe,) = imported("oggdude.xml", "oggdude-weapons.xml").combatants
    assert [fields(weapon, *WEAPON) for weapon in zoe["weapons"]] == [
        ("Snub pistol", "ranged_light", 6, 4, "short", ["Limited Ammo 6"]),
        ("Boot knife", "melee", "+1", 3, "engaged", None),
    ]


def test_an_oggdude_rival_has_no_strain_threshold():
    (hound,) = imported("oggdude-adversary.xml").combatants
    assert figures(hound) == "3/3/1/2/1/1"
    assert fields(hound, "tier", "control", "adversary", *BODY) == ("rival", "gm", 1, 3, 9, None)
    assert fields(hound["weapons"][0], *WEAPON) == ("Jaws", "brawl", 6, 3, "engaged", None)


def test_a_foundry_genesys_character_adds_brawn_worn_armor_and_each_effect_once():
    result = imported("foundry-genesys.json")
    tove = result.combatants[0]
    assert fields(tove, *BODY, *DEFENSE, "wounds") == (1 + 3 + 1, 13 + 2, 12, 1, 1, 2)
    assert tove["skills"] == {"melee_heavy": 2, "runes": 1}
    assert tove["skill_characteristics"] == {"runes": "intellect"}
    maul = fields(tove["weapons"][0], *WEAPON)
    assert maul == ("Maul", "melee_heavy", "+4", 3, "engaged", ["Disorient 2", "Knockdown"])
    assert warned(result, "Active effects left out", "Nimble")


def test_a_foundry_genesys_minions_soak_is_its_total():
    folk = imported("foundry-genesys.json").combatants[1]
    assert fields(folk, "tier", "count", *BODY, "group_skills") == ("minion", 4, 3, 4, None, ["ranged"])


def test_a_foundry_starwars_actor_counts_effects_and_weapon_modifiers():
    result = imported("foundry-starwars.json")
    kesh = result.combatants[0]
    assert figures(kesh) == "3/3/2/4/2/2"
    assert fields(kesh, *BODY, *DEFENSE, "adversary") == (3 + 2, 15, 11, 1, None, 2)
    assert kesh["skills"] == {"melee": 2, "ranged_light": 1, "lightsaber": 1}
    assert kesh["skill_characteristics"] == {"lightsaber": "cunning"}
    assert fields(kesh["weapons"][0], "damage", "critical", "qualities") == ("+3", 1, ["Pierce 2", "Honed 2"])
    assert warned(result, "Attachments", "Tassel")


def test_foundry_starwars_minions_have_the_threshold_of_one():
    result = imported("foundry-starwars.json")
    assert fields(result.combatants[1], "count", "wound_threshold", "group_skills") == (3, 5, ["brawl"])
    assert warned(result, "Deck hands", "may not count", "Apron")
    assert result.combatants[1]["soak"] == "2?"


def test_a_vehicle_among_actors_is_named_and_the_rest_are_kept():
    result = imported("foundry-starwars.json")
    assert len(result.combatants) == 2
    assert warned(result, "Barge", "Cannot be imported", "vehicle")


def test_emporium_adds_what_was_bought_to_the_archetype():
    result = typed(text("emporium.json").replace(', "craftsmanship": "Elven"', ""))
    (ilse,) = result.combatants
    assert figures(ilse) == "3/3/2/3/2/2"
    # Dedication raises Brawn and soak, but not the threshold that was set at creation.
    assert fields(ilse, *BODY, *DEFENSE) == (3 + 1, 9 + 2 + 2, 11 + 2 + 1, 1, None)
    assert ilse["skills"] == {"stealth": 2, "ranged_light": 3}
    gun = fields(ilse["weapons"][0], *WEAPON)
    assert gun == ("Eel gun", "ranged_light", 7, 3, "short", ["Limited Ammo 4", "Stun Damage"])
    assert warned(result, "Longsword", "no stats")
    assert fields(imported("emporium.json").combatants[0], "soak", *DEFENSE) == ("4?", "1?", "?")


def test_emporium_knows_its_built_in_archetypes_and_guesses_no_other():
    export = {"characters": [{"name": "Bo", "archetype": "Laborer", "creationCharacteristics": {"Brawn": 1}}]}
    result = typed(json.dumps(export))
    assert (figures(result.combatants[0]), *fields(result.combatants[0], *BODY)) == ("4/2/2/2/1/2", 4, 16, 9)
    assert warned(result, "Laborer", "standard figures")
    assert "'Merfolk' is not in the file" in refusal(typed, json.dumps(export).replace("Laborer", "Merfolk"))


def test_genesysref_trusts_the_books_skills_over_an_adversarys():
    result = imported("genesysref.json")
    guard, queen = result.combatants
    assert fields(guard, "group_skills", "skill_characteristics", *DEFENSE) == (["melee_light"], None, 1, None)
    assert queen["skill_characteristics"] == {"hexing": "willpower"}
    assert warned(result, "Barrow guard", "Melee (Light) on agility")


def test_genesysref_damage_counts_brawn_already():
    result = imported("genesysref.json")
    queen = result.combatants[1]
    assert fields(queen, "tier", *BODY, "adversary", "gear") == ("nemesis", 4, 15, 16, 2, ["Iron crown"])
    assert fields(queen["weapons"][0], "damage", "qualities") == (7, ["Disorient 2", "Knockdown"])
    assert warned(result, "'Disoriant' is read as Disorient")
    assert queen["durable"] == 1
    assert warned(result, "Spells left out", "Wither")


def test_sw_adversaries_finds_weapons_in_a_list_given_before_or_after():
    for names in (("weapons.json", "adversaries.json"), ("adversaries.json", "weapons.json")):
        result = imported(*names)
        wardens = result.combatants[0]
        assert fields(wardens["weapons"][0], *WEAPON) == (
            "Service pistol",
            "ranged_light",
            6,
            3,
            "medium",
            ["Pierce 1"],
        )
        assert wardens["group_skills"] == ["ranged_light", "vigilance"]
        assert wardens["gear"] == ["Coat (+1 Soak, lined)", "whistle"]
        assert wardens["count"] == "?"


def test_sw_adversaries_names_each_guess():
    result = imported("adversaries.json")
    ruiz = result.combatants[1]
    assert fields(ruiz, "tier", *BODY, *DEFENSE, "adversary") == ("nemesis", 4, 14, 12, 1, 2, 1)
    assert ruiz["skills"] == {"melee": 2, "negotiation": 3, "knowledge_lore": 1, "smuggling": 2}
    assert ruiz["weapons"][0] == {"name": "Boat hook", "skill": "melee", "damage": "+0", "range": "engaged"}
    assert warned(result, "taken as a nemesis")
    assert warned(result, "'Negotiate' is read as negotiation")
    assert ruiz["skill_characteristics"] == {"smuggling": "?"}
    assert fields(ruiz["weapons"][1], "name", "range") == ("Flare", "?")


def test_a_repeated_key_in_a_list_is_read_as_its_tool_reads_it():
    result = typed(text("adversaries.json").replace('"weapons": ["Service', '"gear": "Net", "weapons": ["Service'))
    assert "Net" not in result.combatants[0]["gear"]
    assert warned(result, "'gear' stands twice in 'Dock wardens'")
