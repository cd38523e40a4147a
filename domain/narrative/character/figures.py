"""A character's conditions, characteristics, ranks and thresholds as they now stand."""

from msgspec import Struct

from tiltyard.domain.engine.api import Refusal, suggest
from tiltyard.domain.narrative.character.skills import SKILLS, characteristic_of
from tiltyard.events.narrative.sheets import Characteristic, Profile
from tiltyard.events.narrative.standing import Combatant, Condition, Track

MOST_MINION_RANKS = 5


class Training(Struct, frozen=True):
    """What a check of one skill is rolled with."""

    skill: str
    rank: int
    characteristic: Characteristic
    rating: int


def has(who: Combatant, condition: Condition) -> bool:
    # A plain loop, as this runs many times for every prompt.
    for effect in who.effects.values():  # noqa: SIM110
        if effect.condition == condition:
            return True
    return False


def rating(who: Combatant, characteristic: Characteristic) -> int:
    """A characteristic, less what injuries take from it. They never take it below 1."""
    value: int = getattr(who.profile.characteristics, characteristic)
    for effect in who.effects.values():
        if effect.condition == "weakened" and characteristic in effect.modifier.characteristics and value > 1:
            value -= 1
    return value


def training(who: Combatant, skill: str, stated: Characteristic | None = None) -> Training:
    profile = who.profile
    characteristic = stated or characteristic_of(profile, skill)
    if characteristic is None:
        hint = suggest(skill, [*SKILLS, *profile.skill_characteristics])
        raise Refusal("unknown_skill", f"{skill!r} is not a listed skill, so it needs a `characteristic`. {hint}")
    rank = profile.skills.get(skill, 0)
    if skill in profile.group_skills:
        rank = min(max(who.standing - 1, 0), MOST_MINION_RANKS)
    return Training(skill, rank, characteristic, rating(who, characteristic))


def strain_track(profile: Profile) -> Track:
    return "wounds" if profile.tier in ("minion", "rival") else "strain"


def threshold(profile: Profile, track: Track) -> int:
    return profile.wound_threshold * profile.count if track == "wounds" else profile.strain_threshold


def standing_of(profile: Profile, wounds: int) -> int:
    if profile.tier != "minion":
        return 1
    return min(max(profile.count - (wounds - 1) // profile.wound_threshold, 0), profile.count)
