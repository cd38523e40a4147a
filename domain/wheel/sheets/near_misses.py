"""Misspelled skills. A character who lacks the skill that a weapon or an action calls for would roll unskilled."""

from collections.abc import Iterable, Iterator
from typing import Any

from tiltyard.domain.engine.api import Command, NearMiss, Refusal
from tiltyard.domain.files.near_misses import meant_by
from tiltyard.domain.wheel.character.profiles import sheet_of
from tiltyard.domain.wheel.character.sheet import Sheet, WeaponEntry
from tiltyard.domain.wheel.character.skills import FIGHTING_SKILLS, ROOTS
from tiltyard.domain.wheel.commands import EditSheet
from tiltyard.domain.wheel.sheets.editing import edited
from tiltyard.domain.wheel.state import Conflict
from tiltyard.events.wheel.options import Options


def in_setup(setup: Any) -> Iterator[NearMiss]:
    """Takes the setup of any conflict that has `combatants` and `options`."""
    house_skills = _house_skills(setup.options)
    for sheet in setup.combatants:
        yield from _in_sheet(f"combatants[{sheet.name}]", sheet, house_skills)


def in_command(command: Command) -> Iterable[NearMiss]:
    sheet = getattr(command, "sheet", None)
    return () if sheet is None else _in_sheet("sheet", sheet, ())


def in_upkeep(conflict: Conflict, command: Command) -> list[NearMiss]:
    """Those that the edit would bring. They would have the sheet refused at the next encounter."""
    if not isinstance(command, EditSheet) or command.combatant not in conflict.profiles:
        return []
    who, house_skills = command.combatant, _house_skills(conflict.options)
    try:
        profile, fighter, _ = edited(conflict, command, in_fight=False)
    except Refusal:
        # Deciding the command will say what is wrong with it.
        return []
    old = set(_in_sheet("sheet", sheet_of(who, conflict.profiles[who], conflict.fighters[who]), house_skills))
    return [miss for miss in _in_sheet("sheet", sheet_of(who, profile, fighter), house_skills) if miss not in old]


def _house_skills(options: Options) -> list[str]:
    return [*options.roots, *(weapon.skill for weapon in options.weapons.values())]


def _in_sheet(place: str, sheet: Sheet, house_skills: Iterable[str]) -> Iterator[NearMiss]:
    wielded = [weapon.skill for weapon in sheet.weapons if isinstance(weapon, WeaponEntry) and weapon.skill]
    known = {*ROOTS, *house_skills}
    missing = tuple(skill for skill in (*wielded, *FIGHTING_SKILLS) if skill not in sheet.skills)
    for skill in sheet.skills:
        if skill not in known and skill not in wielded and (meant := meant_by(skill, missing)):
            own = f"If it is one of your own, add a word to its name, as in {skill}_craft."
            yield f"{place}.skills.{skill}", f"No weapon or action uses this skill. Did you mean {meant!r}? {own}"
    for skill in wielded:
        if skill not in known and skill not in sheet.skills and (meant := meant_by(skill, tuple(sheet.skills))):
            yield f"{place}.weapons", f"The sheet has no skill {skill!r}. Did you mean {meant!r}?"
