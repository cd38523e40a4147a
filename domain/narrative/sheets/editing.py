"""The command that edits a sheet, and the combatant as it leaves them. What is worked out follows, and wear stays."""

# ruff: noqa: RUF012  (msgspec copies an empty default for each struct)

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from tiltyard.domain.engine.api import (
    ItemNames,
    Key,
    LinesChange,
    ListChange,
    Name,
    Upkeep,
    entries_after,
    entry_named,
    key_of,
    lines_after,
    names_apart,
    refused_as_command,
    require_within_limits,
    table_after,
    wrong,
)
from tiltyard.domain.narrative.character.sheet import (
    MOST_HELD,
    TIER_FIELDS,
    Named,
    check_skills,
    named_apart,
    usually_held,
)
from tiltyard.domain.narrative.gear import hands_for, rated, wear_of, without_wear
from tiltyard.domain.narrative.scene import Scene
from tiltyard.domain.narrative.traits import APPLIED_TALENTS
from tiltyard.events.narrative.sheets import (
    Ability,
    Characteristic,
    Facet,
    Line,
    Points,
    Profile,
    Small,
    Threshold,
    Weapon,
)
from tiltyard.events.narrative.standing import Combatant

_SET_WHOLE = (
    "soak",
    "wound_threshold",
    "strain_threshold",
    "melee_defense",
    "ranged_defense",
    "adversary",
    "durable",
    "ready",
    "notes",
)
_MOST_RANKS = 10


class WeaponsChange(ListChange, frozen=True):
    add: Annotated[tuple[Weapon, ...], Meta(max_length=30)] = ()
    change: Annotated[dict[Name, Weapon], Meta(max_length=30)] = {}
    """By the name that it has now. It keeps its wear, also under a new name."""


class AbilitiesChange(ListChange, frozen=True):
    add: Annotated[tuple[Ability, ...], Meta(max_length=30)] = ()
    change: Annotated[dict[Name, Ability], Meta(max_length=30)] = {}


class EditSheet(Upkeep, frozen=True, tag="edit_sheet"):
    """Changes what is given and leaves the rest. In a table, None takes the key out."""

    characteristics: dict[Characteristic, Small] = {}
    skills: Annotated[dict[Key, Small | None], Meta(max_length=100)] = {}
    skill_characteristics: Annotated[dict[Key, Characteristic | None], Meta(max_length=100)] = {}
    group_skills: LinesChange = LinesChange()
    soak: Points | None = None
    """Left out, it follows Brawn."""
    wound_threshold: Threshold | None = None
    strain_threshold: Threshold | None = None
    melee_defense: Small | None = None
    ranged_defense: Small | None = None
    adversary: Small | None = None
    durable: Small | None = None
    """Left out, these two follow the talents of their names."""
    ready: bool | None = None
    weapons: WeaponsChange = WeaponsChange()
    held: ItemNames | None = None
    """All that is in hand."""
    abilities: AbilitiesChange = AbilitiesChange()
    talents: LinesChange = LinesChange()
    gear: LinesChange = LinesChange()
    motivations: dict[Facet, Line | None] = {}
    notes: Annotated[str, Meta(max_length=4000)] | None = None

    @property
    def holds_secret(self) -> bool:
        return bool(self.motivations)


def edited(scene: Scene, who: Combatant, command: EditSheet, in_play: bool) -> tuple[Combatant, dict[str, str]]:
    """With the new name of each weapon and ability that is kept, by the name that it had."""
    old = who.profile
    with refused_as_command():
        profile, new_names = _with_items(scene, _with_figures(old, command), command)
        check_skills(profile, "")
        if profile.group_skills and "group_skills" not in TIER_FIELDS[profile.tier]:
            wrong("group_skills", "only minions have these.")
        require_within_limits(profile)
        held = (
            _held_after(who, profile, new_names, in_play) if command.held is None else _taken_up(profile, command.held)
        )
    rewritten = dict.fromkeys(facet for facet, words in command.motivations.items() if words)
    kept = {facet: known for facet, known in who.motivations.items() if facet not in command.motivations}
    # Something that is taken off and put back in one edit is not thereby reloaded.
    names = {item.name: item.name for item in _items(profile) if item.name not in new_names.values()} | new_names
    uses = wear_of(profile.weapons) | {names[name]: use for name, use in who.uses.items() if name in names}
    profile = replace(profile, weapons=without_wear(profile.weapons))
    return replace(who, profile=profile, held=held, uses=uses, motivations=kept | rewritten), new_names


def _items(profile: Profile) -> tuple[Weapon | Ability, ...]:
    return (*profile.weapons, *profile.abilities)


def _with_figures(old: Profile, command: EditSheet) -> Profile:
    """Soak follows Brawn. The thresholds do not, since the rules fix them when the character is made."""
    characteristics = replace(old.characteristics, **{str(name): to for name, to in command.characteristics.items()})
    talents = lines_after(old.talents, command.talents, old.name)
    group_skills = LinesChange(
        remove=tuple(map(key_of, command.group_skills.remove)), add=tuple(map(key_of, command.group_skills.add))
    )
    followed = {"soak": max(old.soak + characteristics.brawn - old.characteristics.brawn, 0)}
    was, now = (dict(map(rated, each)) for each in (old.talents, talents))
    for talent in APPLIED_TALENTS:
        if was.get(talent) != now.get(talent):
            followed[talent] = min(now.get(talent, 0), _MOST_RANKS)
    return replace(
        old,
        **followed | {field: value for field in _SET_WHOLE if (value := getattr(command, field)) is not None},
        characteristics=characteristics,
        skills=table_after(old.skills, command.skills),
        skill_characteristics=table_after(old.skill_characteristics, command.skill_characteristics),
        group_skills=tuple(dict.fromkeys(lines_after(old.group_skills, group_skills, old.name))),
        talents=talents,
        gear=lines_after(old.gear, command.gear, old.name),
    )


def _with_items(scene: Scene, profile: Profile, command: EditSheet) -> tuple[Profile, dict[str, str]]:
    """A vehicle's weapons are picked by name too."""
    weapons = _kept(profile.weapons, command.weapons.remove, command.weapons.change, profile.name)
    abilities = _kept(profile.abilities, command.abilities.remove, command.abilities.change, profile.name)
    wanted = {name: each.name for name, each in weapons.items()} | {name: each.name for name, each in abilities.items()}
    taken = {weapon.name.casefold() for ride in scene.rides.values() for weapon in ride.vehicle.weapons}
    new_names = names_apart(wanted, taken)
    all_weapons = (*_renamed(weapons, new_names), *named_apart(command.weapons.add, taken))
    all_abilities = (*_renamed(abilities, new_names), *named_apart(command.abilities.add, taken))
    armed = tuple(replace(weapon, hands=hands_for(weapon)) for weapon in all_weapons)
    return replace(profile, weapons=armed, abilities=all_abilities), new_names


def _renamed(items: Mapping[str, Named], new_names: Mapping[str, str]) -> list[Named]:
    return [replace(item, name=new_names[name]) for name, item in items.items()]


def _kept(items: Sequence[Named], remove: Sequence[str], change: Mapping[str, Named], owner: str) -> dict[str, Named]:
    return entries_after({item.name: item for item in items}, remove, change, owner)


def _wielded(profile: Profile) -> list[str]:
    return [weapon.name for weapon in profile.weapons if weapon.hands]


def _held_after(who: Combatant, profile: Profile, new_names: Mapping[str, str], in_play: bool) -> tuple[str, ...]:
    """Out of play, someone who has lost what they held, or had nothing to hold, takes up their first weapon."""
    wielded = _wielded(profile)
    names = {item: item for item in profile.gear} | {old: new for old, new in new_names.items() if new in wielded}
    held = tuple(names[item] for item in who.held if item in names)
    has_lost_all = bool(who.held) or not _wielded(who.profile)
    return usually_held(profile) if has_lost_all and not held and not in_play else held


def _taken_up(profile: Profile, names: Sequence[str]) -> tuple[str, ...]:
    held = tuple(dict.fromkeys(entry_named(name, [*_wielded(profile), *profile.gear], profile.name) for name in names))
    if len(held) > MOST_HELD:
        wrong("held", f"nobody holds more than {MOST_HELD} things.")
    return held
