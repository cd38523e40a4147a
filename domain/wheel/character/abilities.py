"""What a character can roll: stats, attributes and skills."""

from typing import Literal

from tiltyard.domain.engine.api import Refusal, suggest
from tiltyard.domain.wheel.character import gear, ratings
from tiltyard.events.wheel.characters import Profile
from tiltyard.events.wheel.options import Options

Kind = Literal["skill", "stat", "unskilled", "plain"]

BODY = ("agility", "speed", "power", "forte")
"""The physical stats."""


def abilities_of(profile: Profile) -> list[str]:
    attributes = ["steel", "health"] if profile.health else ["steel"]
    weapon_skills = [weapon.skill for weapon in profile.weapons.values()]
    return list(dict.fromkeys([*profile.stats, *attributes, *profile.skills, *weapon_skills]))


def known_ability(options: Options, profile: Profile, ability: str) -> str:
    """One on the sheet, or a skill with known roots, which can be tried unskilled."""
    if ability not in (known := abilities_of(profile)) and not gear.roots_of(options, ability):
        raise Refusal("no_such_ability", f"{profile.name} has no {ability!r} to roll. {suggest(ability, known)}")
    return ability


def rating_of(options: Options, profile: Profile, ability: str) -> tuple[Kind, str]:
    """A skill that the character lacks is rolled with the average of its roots."""
    if rating := profile.skills.get(ability):
        return "skill", rating
    if rating := profile.stats.get(ability):
        return "stat", rating
    if rating := {"steel": profile.steel, "health": profile.health}.get(ability):
        return "plain", rating
    roots = [profile.stats[root] for root in gear.roots_of(options, ability) or ("agility",)]
    shade, exponent = ratings.mean(options, roots, len(roots))
    return "unskilled", f"{shade}{exponent}"


def suffers_from_locks(profile: Profile, ability: str) -> bool:
    fighting = ability in ("brawling", "boxing") or any(each.skill == ability for each in profile.weapons.values())
    return fighting or ability in BODY


def is_physical(options: Options, profile: Profile, ability: str) -> bool:
    return suffers_from_locks(profile, ability) or any(root in BODY for root in gear.roots_of(options, ability))
