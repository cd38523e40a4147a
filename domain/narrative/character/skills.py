"""The listed skills, and the characteristic that each is rolled with."""

from tiltyard.events.narrative.sheets import Characteristic, Traits

_BY_CHARACTERISTIC: dict[Characteristic, str] = {
    "brawn": "athletics resilience brawl melee melee_light melee_heavy lightsaber",
    "agility": "coordination driving piloting piloting_planetary piloting_space riding stealth "
    "ranged ranged_light ranged_heavy gunnery",
    "intellect": "alchemy astrocartography astrogation computers mechanics medicine operating arcana knowledge",
    "cunning": "perception skulduggery streetwise survival deception primal",
    "willpower": "discipline vigilance coercion divine",
    "presence": "cool charm leadership negotiation",
}
CHARACTERISTICS = tuple(_BY_CHARACTERISTIC)
SKILLS: dict[str, Characteristic] = {
    skill: characteristic for characteristic, skills in _BY_CHARACTERISTIC.items() for skill in skills.split()
}
OPPOSED_BY = {
    "charm": "cool",
    "coercion": "discipline",
    "leadership": "discipline",
    "deception": "vigilance",
    "negotiation": "negotiation",
}
"""The skills that one can argue with."""
USUALLY_OPPOSED_BY = OPPOSED_BY | {
    "stealth": "vigilance",
    "skulduggery": "vigilance",
    "perception": "stealth",
    "vigilance": "stealth",
}
"""Any other skill is a contest, as a race is, and is opposed by itself."""


def characteristic_of(traits: Traits, skill: str) -> Characteristic | None:
    """Any "knowledge_..." skill counts as Knowledge."""
    listed = "knowledge" if skill.startswith("knowledge_") else skill
    return traits.skill_characteristics.get(skill) or SKILLS.get(listed)
