from tests.files.reading import fields, figures, imported, one_row, warned


def test_a_row_is_a_character_or_a_group_of_minions():
    noel, rowdies = imported("crew.csv").combatants
    assert (figures(noel), noel["skills"]) == ("2/3/2/3/2/2", {"ranged_light": 2, "cool": 1, "vigilance": 2})
    assert fields(noel["weapons"][0], "damage", "qualities") == (6, ["Pierce 1", "Accurate 1"])
    assert fields(rowdies, "tier", "count", "control", "group_skills") == ("minion", 4, "gm", ["melee"])
    assert rowdies["weapons"][0]["damage"] == "+2"


def test_a_weapon_may_be_written_as_the_book_prints_it():
    printed = '"Pistol (Ranged [Light]; Damage 6; Critical 3; Range [Medium]; Pierce 1), Spoon"'
    result = one_row("Weapons", printed)
    (ada,) = result.combatants
    assert [fields(weapon, "skill", "damage", "critical", "range", "qualities") for weapon in ada["weapons"]] == [
        ("ranged_light", 6, 3, "medium", ["Pierce 1"]),
        ("?", "?", "?", "?", "?"),
    ]
    assert warned(result, "Spoon", "no stats")


def test_wounds_is_the_threshold_unless_that_has_its_own_column():
    assert fields(one_row("Wounds", "12").combatants[0], "wound_threshold", "wounds") == (12, None)
    assert fields(one_row("WT,Wounds", "12,3").combatants[0], "wound_threshold", "wounds") == (12, 3)


def test_one_bad_weapon_does_not_cost_the_combatant():
    result = one_row("Weapon,Skill,Damage,Crit,Range", "Club,Melee,lots,5,Engaged")
    assert fields(result.combatants[0]["weapons"][0], "damage", "critical") == ("?", 5)
    assert warned(result, "Club", "'lots'", "asked for")
