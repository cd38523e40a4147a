"""What the cells of a spreadsheet's row mean for Burning Wheel."""

import re
from collections.abc import Mapping

from tiltyard.domain.engine.api import Document, squashed, truth, whole_number
from tiltyard.domain.files.importing.cells import items_in, says_nothing
from tiltyard.domain.files.importing.draft import Draft, listing
from tiltyard.domain.files.importing.formats import Armory
from tiltyard.domain.files.importing.row import EVERY_SHEET, Row
from tiltyard.domain.files.near_misses import meant_by
from tiltyard.domain.files.questions import UNKNOWN, one_of
from tiltyard.domain.wheel.character.ratings import SEVERITIES, STATS
from tiltyard.domain.wheel.character.skills import FIGHTING_SKILLS, ROOTS
from tiltyard.domain.wheel.importers.figures import RATING, mortal_wound, skill_key, tolerances_up_to

OTHER_TITLES = {
    "will": "wi wil",
    "perception": "pe per",
    "agility": "ag agi",
    "speed": "sp spd",
    "power": "po pow",
    "forte": "fo for",
    "steel": "st ste stl",
    "health": "he hea hlth",
    "reflexes": "re ref refl",
    "superficial": "su",
    "light": "li",
    "midi": "mi",
    "severe": "se",
    "traumatic": "tr",
    "mortal": "mo mw mortalwound",
    "hesitation": "hes",
}
_OPTIONAL = (*EVERY_SHEET, "hesitation", "stride", "two_weapons")
_NOT_SKILLS = ("circles", "resources", "notes")
_WEAPON_TITLES = {
    **{part: part for part in ("skill", "power", "add", "va", "speed", "length", "hands", "shade")},
    "ws": "speed",
    "vsarmor": "va",
}
_WEAPON_FIGURES = ("skill", "power", "add", "va", "speed", "length")
_WEAPON_PARTS = ("name", *_WEAPON_FIGURES, "hands", "shade")
_SHADED = re.compile("[BGWbgw] ?[0-9]{1,2}")
_RATED = re.compile(r"(.+?)[ :=(]+([BGW]? ?[0-9]{1,2})\)?", re.IGNORECASE)


def read(row: Row, armory: Armory) -> Draft:
    draft = Draft(row.take("name"))
    stats = _ratings(draft, row.take_needed(*STATS))
    draft.fields |= {
        "stats": stats,
        **_ratings(draft, row.take_needed("steel") | row.take_all("health", "reflexes")),
        **row.take_all(*_OPTIONAL),
    }
    draft.foe = squashed(str(draft.fields.get("control"))) == "gm"
    weapons = _gear(draft, row)
    tolerances = _tolerances(draft, row, stats)
    draft.fields |= {
        "skills": _skills(draft, row),
        "weapons": weapons,
        "tolerances": tolerances,
        "wounds": row.take_list("wounds"),
        "artha": row.take_all("fate", "persona", "deeds"),
        "notes": row.take("notes"),
    }
    return draft


def _skills(draft: Draft, row: Row) -> Document:
    listed = []
    for item in row.take_list("skills"):
        match = _RATED.fullmatch(item)
        listed.append((match[1], match[2]) if match else (item, UNKNOWN))
    for column, cell in list(row.cells.items()):
        shaded = _SHADED.fullmatch(cell) and column.isalnum() and column not in _NOT_SKILLS
        if shaded or skill_key(row.titles[column]) in ROOTS or meant_by(column, FIGHTING_SKILLS):
            listed.append((row.titles[column], row.take(column)))
    skills: Document = {}
    for name, cell in listed:
        if not says_nothing(cell):
            key, rating = skill_key(name), _ratings(draft, {name: cell})[name]
            if skills.setdefault(key, rating) != rating:
                skills[key] = one_of(skills[key], rating)
    return dict(sorted(skills.items()))


def _tolerances(draft: Draft, row: Row, stats: Document) -> list[object]:
    """From one cell, or from a column for each. Empty where the rules work them out."""
    stated = _ratings(draft, row.take_all(*SEVERITIES))
    if listed := items_in(re.sub("(?<=[0-9])[ /]", ",", row.take("tolerances"))):
        return list(listed)
    power, forte = str(stats.get("power")), str(stats.get("forte"))
    mortal = str(stated.get("mortal", ""))
    can_work_out = all(re.fullmatch(RATING, rating) for rating in (power, forte, mortal or power))
    if not can_work_out:
        return [stated.get(severity, UNKNOWN) for severity in SEVERITIES] if stated else []
    usual = mortal_wound(power, forte)
    if not stated and usual.startswith("B"):
        return []
    worked_out = tolerances_up_to(mortal or usual, forte)
    return [stated.get(severity, figure) for severity, figure in zip(SEVERITIES, worked_out, strict=True)]


def _gear(draft: Draft, row: Row) -> list[object]:
    """Sets armor and shield, and returns the weapons."""
    names = row.take_list("weapons")
    weapons: list[object] = []
    for cells in row.take_weapons(_WEAPON_TITLES):
        weapon = {part: cells[part] for part in _WEAPON_PARTS if not says_nothing(cells.get(part, ""))}
        weapons.append(weapon)
        if missing := listing(part for part in _WEAPON_FIGURES if part not in weapon):
            draft.warn(f"{weapon['name'][:80]} lacks these, so it must be a weapon that the rules know: {missing}.")
    weapons += names
    for column, cell in row.take_all("armor", "shield").items():
        if dice := whole_number(cell):
            draft.fields[column] = {"all": dice} if column == "armor" else dice
        elif truth(cell) is not False:
            draft.fields[column] = cell
            names.append(str(cell))
    if names:
        draft.warn(f"The file has only names for these, so their figures come from the rules: {listing(names)}.")
    return weapons


def _ratings(draft: Draft, cells: Mapping[str, object]) -> Document:
    """With `b 4` and `4` spelled `B4`. What is no rating stays, for the sheet's own check to name."""
    ratings = dict(cells)
    for name, cell in cells.items():
        if (exponent := whole_number(cell, signed=False)) is not None:
            ratings[name] = f"B{exponent}"
            draft.warn("Exponents with no shade are read as black.")
        elif _SHADED.fullmatch(str(cell)):
            ratings[name] = str(cell).replace(" ", "").upper()
    return ratings
