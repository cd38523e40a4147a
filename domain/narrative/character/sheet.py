"""A character as a file gives one, and the way from a sheet to a profile and back."""

# ruff: noqa: RUF012  (msgspec copies an empty default for each struct)

from collections.abc import Iterable
from typing import Annotated, Literal, TypeVar

from msgspec import Meta
from msgspec.structs import asdict, replace

from tiltyard.domain.engine.api import Name, name_apart, suggest, wrong
from tiltyard.domain.narrative.character.skills import SKILLS, characteristic_of
from tiltyard.domain.narrative.gear import hands_for, rated, with_wear
from tiltyard.events.narrative.sheets import (
    Ability,
    Band,
    Characteristic,
    Facet,
    Line,
    Modifier,
    Part,
    Points,
    Profile,
    Threshold,
    Traits,
    Weapon,
)
from tiltyard.events.narrative.standing import Combatant, Effect

MAX_CRITICALS = 100
MAX_EFFECTS = 50
MOST_HELD = 8
MAX_HARM = 99_999
EDGE = 999
"""The grid runs this far from its middle."""

TIER_FIELDS = {
    "character": ("strain",),
    "minion": ("count", "group_skills"),
    "rival": (),
    "nemesis": ("strain", "second_slot"),
}
"""Of the fields that only some tiers have, those of each tier."""

Coordinate = Annotated[int, Meta(ge=-EDGE, le=EDGE)]
Harm = Annotated[int, Meta(ge=0, le=MAX_HARM)]
Named = TypeVar("Named", Weapon, Ability)


class Critical(Part, frozen=True, kw_only=True, omit_defaults=True):
    """An unhealed critical injury, by its total on the table."""

    roll: Threshold
    characteristic: Characteristic | None = None
    """The one that it lowers, if it lowers one."""


class LastingModifier(Modifier, frozen=True, kw_only=True, omit_defaults=True):
    """One of the GM's that holds until it is removed."""

    condition: Literal["", "staggered", "immobilized", "disoriented"] = ""

    def as_effect(self) -> Effect:
        figures = asdict(self)
        del figures["condition"]
        return Effect("gm_ruling", Modifier(**figures), self.condition)


class Sheet(Traits, frozen=True, kw_only=True, omit_defaults=True):
    soak: Points | None = None
    """Left out: Brawn."""
    wound_threshold: Threshold | None = None
    """Left out: 10 + Brawn. A minion group must state it."""
    strain_threshold: Threshold | None = None
    """Left out: 10 + Willpower."""
    wounds: Harm = 0
    strain: Harm = 0
    criticals: Annotated[tuple[Critical, ...], Meta(max_length=MAX_CRITICALS)] = ()
    dead: bool = False
    recovered: bool = False
    """They have made their check to recover strain, and no encounter has begun for them since."""
    modifiers: Annotated[tuple[LastingModifier, ...], Meta(max_length=MAX_EFFECTS)] = ()
    motivations: dict[Facet, Line] = {}
    hidden: bool = False
    second_slot: bool = False
    at: tuple[Coordinate, Coordinate] | None = None
    range: Band | None = None
    """Without a map: how far from the other side they start, if not with their own."""
    held: Annotated[tuple[Name, ...], Meta(max_length=MOST_HELD)] | None = None
    """The weapons that start in hand, by name. Left out: the first that needs a hand."""


def named_apart(items: Iterable[Named], taken: set[str]) -> tuple[Named, ...]:
    """Commands pick weapons and abilities by name, so a second "Knife" becomes "Knife 2"."""
    return tuple([replace(item, name=name_apart(item.name, taken)) for item in items])


def check_skills(sheet: Traits, prefix: str) -> None:
    """`prefix` starts the name of the field in a refusal."""
    skills = {
        **{f"skills.{skill}": skill for skill in sheet.skills},
        **{f"group_skills[{n}]": skill for n, skill in enumerate(sheet.group_skills)},
        **{f"weapons[{n}].skill": weapon.skill for n, weapon in enumerate(sheet.weapons)},
    }
    for field, skill in skills.items():
        if characteristic_of(sheet, skill) is None:
            fix = "A skill of your own needs its characteristic in `skill_characteristics`."
            wrong(prefix + field, f"{skill!r} is not a listed skill. {suggest(skill, SKILLS)} {fix}")


def _traits(source: Traits) -> dict[str, object]:
    return {field: getattr(source, field) for field in Traits.__struct_fields__}


def profile_of(sheet: Sheet) -> Profile:
    """Works out the figures that the sheet leaves out."""
    brawn, talents = sheet.characteristics.brawn, dict(map(rated, sheet.talents))
    taken: set[str] = set()
    profile = Profile(
        **_traits(sheet),  # type: ignore[arg-type]
        soak=brawn if sheet.soak is None else sheet.soak,
        wound_threshold=sheet.wound_threshold or 10 + brawn,
        strain_threshold=sheet.strain_threshold or 10 + sheet.characteristics.willpower,
    )
    return replace(
        profile,
        weapons=named_apart([replace(weapon, hands=hands_for(weapon)) for weapon in sheet.weapons], taken),
        abilities=named_apart(sheet.abilities, taken),
        adversary=sheet.adversary or min(talents.get("adversary", 0), 10),
        durable=sheet.durable or min(talents.get("durable", 0), 10),
    )


def sheet_of(who: Combatant, secrets: dict[Facet, str]) -> Sheet:
    """The character as they now stand, for the next encounter. `secrets` are the motivations not yet uncovered."""
    profile = who.profile
    criticals = [Critical(roll=hurt.roll, characteristic=hurt.characteristic) for hurt in who.injuries.values()]
    in_hand = tuple(weapon.name for weapon in profile.weapons if weapon.name in who.held)
    worn = replace(profile, weapons=with_wear(profile.weapons, who.uses), talents=_talents_in_force(profile))
    return Sheet(
        **_traits(worn),  # type: ignore[arg-type]
        soak=profile.soak,
        wound_threshold=profile.wound_threshold,
        strain_threshold=profile.strain_threshold,
        wounds=who.wounds,
        strain=who.strain,
        criticals=tuple(criticals[:MAX_CRITICALS]),
        dead=who.out == "dead",
        recovered=who.recovered,
        modifiers=_lasting_modifiers(who),
        motivations={f: words for f, known in who.motivations.items() if (words := known or secrets.get(f))},
        second_slot=who.second_slot,
        held=None if in_hand == usually_held(profile) else in_hand,
    )


def _talents_in_force(profile: Profile) -> tuple[str, ...]:
    """A printed "Adversary 2" would bring back the ranks that the GM has set to 0."""
    figures = {"adversary": profile.adversary, "durable": profile.durable}
    return tuple(line for line in profile.talents if figures.get(rated(line)[0]) != 0)


def usually_held(profile: Profile) -> tuple[str, ...]:
    """What starts in hand if the sheet does not say."""
    return tuple(weapon.name for weapon in profile.weapons if weapon.hands)[:1]


def _lasting_modifiers(who: Combatant) -> tuple[LastingModifier, ...]:
    return tuple(
        LastingModifier(**asdict(effect.modifier), condition=effect.condition)  # type: ignore[arg-type]
        for effect in who.effects.values()
        if effect.rule == "gm_ruling" and not (effect.until or effect.once)
    )
