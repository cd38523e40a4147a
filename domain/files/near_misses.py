"""Qualities, talents and skills may be a table's own, so a slip in one that the referee acts on would pass as text.

This is checked where a sheet is read, and never where a command is decided, so that stored logs still replay.
"""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.reading.spelling import by_spelling, squashed, words_of
from tiltyard.domain.narrative.character.skills import SKILLS
from tiltyard.domain.wheel.character.skills import FIGHTING_SKILLS, ROOTS

_APPLIED = (
    "Accurate, Auto-fire, Blast, Breach, Burn, Concussive, Cumbersome, Defensive, Deflection, Disorient, Ensnare, "
    "Inaccurate, Inferior, Knockdown, Limited Ammo, Linked, Pierce, Prepare, Slow-Firing, Stun, Stun Damage, Superior, "
    "Unwieldy, Vicious"
)
_ONLY_TEXT = "Cortosis, Guided, Ion, Reinforced, Stun Setting, Sunder, Tractor"
APPLIED_QUALITIES = by_spelling(_APPLIED.split(", "))
QUALITIES = APPLIED_QUALITIES | by_spelling(_ONLY_TEXT.split(", "))
_UNRANKED = ("Auto-fire", "Inferior", "Knockdown", "Stun Damage", "Superior")
RANKED_QUALITIES = frozenset(APPLIED_QUALITIES.values()).difference(_UNRANKED)
APPLIED_TALENTS = by_spelling(("Adversary", "Durable"))

# A name and then a rank, as the referee reads them.
_READABLE = re.compile(r"([^0-9]*)[0-9]{0,2}\W*")
_RANK = re.compile(r"x?[0-9]+|i{1,3}|iv|v|one|two|three|four|five")
_ENDING = re.compile(r"(?:ing|ves|fe|ed|es|e|s)$")
_OWN_WORD = 'If it is one of your own, add a word to its name, as in "{} (custom)".'

Fault = tuple[str, str]
"""A field and its problem."""


@lru_cache(maxsize=4096)
def meant_by(word: str, known: tuple[str, ...]) -> str:
    """The known word that this is, or is a slip for. Empty for a word of its own, as Reach is beside Breach."""
    if word in known:
        return word
    likeness = {each: _likeness(word[:60], each) for each in known if each[:1] == word[:1]}
    nearest = max(likeness, key=likeness.__getitem__, default="")
    return nearest if nearest and likeness[nearest] >= 0.8 else ""


def _likeness(word: str, known: str) -> float:
    if sorted(word) == sorted(known) or _ENDING.sub("", word) == _ENDING.sub("", known):
        return 1
    if word.startswith(known) and len(word) > len(known) + 1:
        return 0
    return SequenceMatcher(None, word, known).ratio()


def check_encounter(setup: Any) -> None:
    """Of either rule set's setup. Raises `Refusal`."""
    house_skills = [*getattr(setup.options, "roots", ()), *_skills_of(getattr(setup.options, "weapons", {}).values())]
    sheets = setup.combatants
    own_skills = {skill for sheet in sheets for skill in getattr(sheet, "skill_characteristics", ())}
    for sheet in sheets:
        _refuse_first(f"combatants[{sheet.name}].", _in_sheet(sheet, house_skills), "bad_encounter")
    for vehicle in getattr(setup, "vehicles", ()):
        _refuse_first(f"vehicles[{vehicle.name}].", _in_weapons(vehicle.weapons), "bad_encounter")
    _refuse_first("", _in_modifiers("environment", getattr(setup, "environment", ()), own_skills), "bad_encounter")


def check_command(command: object) -> None:
    """Of a command that brings a sheet or a vehicle into play. Any other passes. Raises `Refusal`."""
    if (sheet := getattr(command, "sheet", None)) is not None:
        _refuse_first("sheet.", _in_sheet(sheet, ()), "bad_command")
    for vehicle in getattr(command, "vehicles", None) or ():
        _refuse_first(f"vehicles[{vehicle.name}].", _in_weapons(vehicle.weapons), "bad_command")


def _refuse_first(place: str, faults: Iterator[Fault], code: str) -> None:
    for field, problem in faults:
        raise Refusal(code, f"{place}{field}: {problem}")


def _in_sheet(sheet: Any, house_skills: Iterable[str]) -> Iterator[Fault]:
    if hasattr(sheet, "stats"):
        yield from _in_fighters_skills(sheet, house_skills)
        return
    yield from _in_weapons(sheet.weapons)
    for talent in sheet.talents:
        meant = _misread(talent, APPLIED_TALENTS)
        if meant and not getattr(sheet, meant):
            yield "talents", _would_do_nothing(talent, APPLIED_TALENTS[meant])
    used = {*sheet.skills, *sheet.group_skills, *_skills_of(sheet.weapons)}
    for skill in sheet.skill_characteristics:
        if skill not in used and (meant := _narrative_slip(skill)):
            yield "skill_characteristics", f"{skill!r} is not a listed skill. Did you mean {meant!r}?"
    for ability in sheet.abilities:
        yield from _in_modifiers(f"abilities[{ability.name}].effects", ability.effects, sheet.skill_characteristics)


def _in_weapons(weapons: Iterable[Any]) -> Iterator[Fault]:
    for weapon in weapons:
        for quality in weapon.qualities:
            if (meant := _misread(quality, QUALITIES)) in APPLIED_QUALITIES:
                yield f"weapons[{weapon.name}].qualities", _would_do_nothing(quality, QUALITIES[meant])


def _misread(text: str, known: dict[str, str]) -> str:
    """The known name that this text means, if the referee would not take it so: "Peirce 3", "Pierce III"."""
    readable = _READABLE.fullmatch(text)
    if readable and re.sub("[^a-z]", "", readable[1].lower()) in known:
        return ""
    name = [word for word in words_of(text) if not _RANK.fullmatch(word)]
    before_rank = re.split("[0-9]", text, maxsplit=1)[0]
    return meant_by("".join(name), tuple(known)) or meant_by(squashed(before_rank), tuple(known))


def _would_do_nothing(text: str, meant: str) -> str:
    rank = re.search("[0-9]{1,2}", text)
    example = f"{meant} {rank[0]}" if rank else meant
    own = _OWN_WORD.format(re.split("[0-9]", text, maxsplit=1)[0].strip() or meant)
    return f"{text!r} would do nothing. Did you mean {example!r}? Any rank goes last, in digits. {own}"


def _in_modifiers(field: str, modifiers: Iterable[Any], own_skills: Iterable[str]) -> Iterator[Fault]:
    for modifier in modifiers:
        for skill in modifier.skills:
            if skill not in own_skills and (meant := _narrative_slip(skill)):
                yield f"{field}[{modifier.name}].skills", f"{skill!r} is not a listed skill. Did you mean {meant!r}?"


def _narrative_slip(skill: str) -> str:
    meant = meant_by(skill, tuple(SKILLS))
    return "" if meant == skill else meant


def _in_fighters_skills(sheet: Any, house_skills: Iterable[str]) -> Iterator[Fault]:
    """A fighter who lacks the skill that a weapon or an action calls for rolls unskilled."""
    wielded = _skills_of(sheet.weapons)
    known = {*ROOTS, *house_skills}
    missing = tuple(skill for skill in (*wielded, *FIGHTING_SKILLS) if skill not in sheet.skills)
    for skill in sheet.skills:
        if skill not in known and skill not in wielded and (meant := meant_by(skill, missing)):
            own = f"If it is one of your own, add a word to its name, as in {skill}_craft."
            yield f"skills.{skill}", f"No weapon or action uses this skill. Did you mean {meant!r}? {own}"
    for skill in wielded:
        if skill not in known and skill not in sheet.skills and (meant := meant_by(skill, tuple(sheet.skills))):
            yield "weapons", f"The sheet has no skill {skill!r}. Did you mean {meant!r}?"


def _skills_of(weapons: Iterable[object]) -> list[str]:
    return [skill for weapon in weapons if (skill := getattr(weapon, "skill", None))]
