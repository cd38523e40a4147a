"""Misspelled qualities, talents and skills, which would stay on the sheet as text and do nothing."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from tiltyard.domain.engine.api import Command, NearMiss, squashed, words_of
from tiltyard.domain.files.near_misses import meant_by
from tiltyard.domain.narrative.character.skills import SKILLS
from tiltyard.domain.narrative.gear import rated
from tiltyard.domain.narrative.scene import Scene
from tiltyard.domain.narrative.sheets.editing import EditSheet
from tiltyard.domain.narrative.traits import APPLIED_QUALITIES, APPLIED_TALENTS, QUALITIES
from tiltyard.events.narrative.sheets import Modifier, Traits, Vehicle, Weapon

_RANK = re.compile(r"x?[0-9]+|i{1,3}|iv|v|one|two|three|four|five")


def in_setup(setup: Any) -> Iterator[NearMiss]:
    """Takes the setup of any conflict that has `combatants`, `vehicles` and `environment`."""
    for sheet in setup.combatants:
        yield from _in_sheet(f"combatants[{sheet.name}]", sheet)
    yield from _in_vehicles(setup.vehicles)
    own_skills = {skill for sheet in setup.combatants for skill in sheet.skill_characteristics}
    yield from _in_modifiers("environment", setup.environment, own_skills)


def in_command(command: Command) -> Iterator[NearMiss]:
    if (sheet := getattr(command, "sheet", None)) is not None:
        yield from _in_sheet("sheet", sheet)
    if vehicles := getattr(command, "vehicles", None):
        yield from _in_vehicles(vehicles)


def in_upkeep(scene: Scene, command: Command) -> Iterator[NearMiss]:
    """Only what the edit brings is looked at, so this tells nothing of the sheet, which may be hidden."""
    if isinstance(command, EditSheet):
        yield from _in_weapons("sheet", (*command.weapons.add, *command.weapons.change.values()))
        for talent in command.talents.add:
            if meant := _misread(talent, APPLIED_TALENTS):
                yield "talents", _would_do_nothing(talent, APPLIED_TALENTS[meant])


def _in_sheet(place: str, sheet: Traits) -> Iterator[NearMiss]:
    yield from _in_weapons(place, sheet.weapons)
    for talent in sheet.talents:
        meant = _misread(talent, APPLIED_TALENTS)
        # The talent's ranks may be stated in the sheet's field of that name.
        if meant and not getattr(sheet, meant):
            yield f"{place}.talents", _would_do_nothing(talent, APPLIED_TALENTS[meant])
    used = {*sheet.skills, *sheet.group_skills, *(weapon.skill for weapon in sheet.weapons)}
    yield from _in_skills(f"{place}.skill_characteristics", sheet.skill_characteristics, used)
    for ability in sheet.abilities:
        effects = f"{place}.abilities[{ability.name}].effects"
        yield from _in_modifiers(effects, ability.effects, sheet.skill_characteristics)


def _in_vehicles(vehicles: Iterable[Vehicle]) -> Iterator[NearMiss]:
    for vehicle in vehicles:
        yield from _in_weapons(f"vehicles[{vehicle.name}]", vehicle.weapons)


def _in_weapons(place: str, weapons: Iterable[Weapon]) -> Iterator[NearMiss]:
    for weapon in weapons:
        for quality in weapon.qualities:
            if (meant := _misread(quality, QUALITIES)) in APPLIED_QUALITIES:
                yield f"{place}.weapons[{weapon.name}].qualities", _would_do_nothing(quality, QUALITIES[meant])


def _in_modifiers(place: str, modifiers: Iterable[Modifier], own_skills: Collection[str]) -> Iterator[NearMiss]:
    for modifier in modifiers:
        yield from _in_skills(f"{place}[{modifier.name}].skills", modifier.skills, own_skills)


def _in_skills(place: str, skills: Iterable[str], own_skills: Collection[str]) -> Iterator[NearMiss]:
    for skill in skills:
        if skill not in own_skills and skill not in SKILLS and (meant := meant_by(skill, tuple(SKILLS))):
            yield place, f"{skill!r} is not a listed skill. Did you mean {meant!r}?"


def _misread(text: str, known: dict[str, str]) -> str:
    """The known name that this text means, if the referee would not take it so: "Peirce 3", "Pierce III"."""
    as_refereed, _ = rated(text)
    if as_refereed in known:
        return ""
    name = [word for word in words_of(text) if not _RANK.fullmatch(word)]
    before_rank = re.split("[0-9]", text, maxsplit=1)[0]
    return meant_by("".join(name), tuple(known)) or meant_by(squashed(before_rank), tuple(known))


def _would_do_nothing(text: str, meant: str) -> str:
    rank = re.search("[0-9]{1,2}", text)
    example = f"{meant} {rank[0]}" if rank else meant
    name = re.split("[0-9]", text, maxsplit=1)[0].strip() or meant
    return (
        f"{text!r} would do nothing. Did you mean {example!r}? Any rank goes last, in digits. "
        f'If it is one of your own, add a word to its name, as in "{name} (custom)".'
    )
