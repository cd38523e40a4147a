"""The skills that a conflict may call on, and their root stats."""

_BY_ROOTS = {
    "agility": "bow crossbow cudgel garrote hammer javelin knives sleight_of_hand spear staff sword throwing",
    "agility power": "axe blacksmith boxing lance mace martial_arts polearm",
    "agility speed": "rigging savage_attack",
    "agility perception": "escape_artist firearms firebombs hunting knots mending surgery",
    "agility will": "driving",
    "power": "brawling",
    "speed": "climbing dance stealthy",
    "will": "command conspicuous falsehood inconspicuous interrogation intimidation oratory persuasion riding sing",
    "perception": "anatomy field_dressing observation tracking",
    "perception will": "etiquette skirmish_tactics soldiering strategy survival tactics",
}
ROOTS = {skill: tuple(roots.split()) for roots, skills in _BY_ROOTS.items() for skill in skills.split()}
"""The root stats of the skills that a fight may call on."""
FIGHTING_SKILLS = (
    *("axe", "cudgel", "hammer", "knives", "lance", "mace", "polearm", "spear", "staff", "sword"),
    *("boxing", "brawling", "command", "intimidation"),
)
"""Those that a melee weapon or an action is rolled with."""
