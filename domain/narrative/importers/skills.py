"""The skills of the narrative dice, as tools and sheets spell them."""

from typing import NamedTuple

from tiltyard.domain.engine.api import by_spelling, squashed
from tiltyard.domain.files.ids import latin_key
from tiltyard.domain.files.near_misses import meant_by
from tiltyard.domain.narrative.character.skills import SKILLS

_SHORT_FORMS = {
    "brawn": "br brn",
    "agility": "ag agi agl",
    "intellect": "int",
    "cunning": "cun",
    "willpower": "will wil wp",
    "presence": "pr pre pres",
}
_CHARACTERISTIC_OF = {word: name for name, short in _SHORT_FORMS.items() for word in (name, *short.split())}
_OF_SETTINGS = {
    "aembercraft": "willpower",
    "computers_hacking": "intellect",
    "computers_sysops": "intellect",
    "runes": "intellect",
    "verse": "presence",
}
"""The skills that the setting books add to those that the rules list."""
_KNOWLEDGES = ("core_worlds", "education", "lore", "outer_rim", "underworld", "warfare", "xenology")
_OTHER_NAMES = {
    **{squashed(field): f"knowledge_{field}" for field in _KNOWLEDGES},
    **{f"{weight}{kind}": f"{kind}_{weight}" for kind in ("ranged", "melee") for weight in ("light", "heavy")},
    "hacking": "computers_hacking",
    "sysops": "computers_sysops",
}


class Skill(NamedTuple):
    key: str
    characteristic: str
    """The one that its name states or a setting gives it, or empty."""
    is_guess: bool
    """Whether the name was taken as a slip for a listed one."""


def skill_named(name: str) -> Skill:
    """`Ranged: Light (Ag)` is `ranged_light`, on agility."""
    key, characteristic = latin_key(name[:200]), ""
    stem, _, last = key.rpartition("_")
    if stem and last in _CHARACTERISTIC_OF:
        key, characteristic = stem, _CHARACTERISTIC_OF[last]
    known = (*SKILLS, *_OF_SETTINGS)
    key = _OTHER_NAMES.get(squashed(key)) or by_spelling(known).get(squashed(key), key)
    meant = key if usual_characteristic(key) else meant_by(key, known) or key
    return Skill(meant, characteristic or _OF_SETTINGS.get(meant, ""), meant != key)


def usual_characteristic(skill: str) -> str | None:
    """The one that the rules roll it with, if they list it."""
    return SKILLS.get("knowledge" if skill.startswith("knowledge_") else skill)
