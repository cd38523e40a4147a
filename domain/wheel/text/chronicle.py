"""What the chronicle needs of Burning Wheel: what each line is about, and what a character has and suffers."""

import re
from collections.abc import Sequence

from msgspec.structs import asdict

from tiltyard.domain.engine.api import Edit, Event, Holdings, ItemHanded, SheetEdited, title
from tiltyard.domain.wheel.state import Conflict
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.characters import Artha, Fighter, Profile

_KINDS: dict[type[Event], tuple[str, ...]] = {
    ev.RollShown: ("roll",),
    ev.SteelTested: ("roll",),
    ev.CheckResolved: ("roll",),
    ev.FreeTestRolled: ("roll",),
    ev.FreePoolRolled: ("roll",),
    ev.FreeRollMended: ("roll",),
    ev.DamageApplied: ("wounds",),
    ev.FighterOut: ("wounds",),
    ev.FighterCameTo: ("wounds",),
    ev.ArthaSpent: ("artha",),
    ItemHanded: ("gear",),
}
_GEAR = ("armor", "shield", "weapon", "dropped", "gear")
_KINDS_OF_FIELDS = {
    **dict.fromkeys((*Profile.__struct_fields__, *Fighter.__struct_fields__, "hesitating", "two", "lost"), "sheet"),
    **dict.fromkeys(("wounds", "out"), "wounds"),
    **dict.fromkeys(_GEAR, "gear"),
    "artha": "artha",
}
"""By the start of a `Change`'s `what`, which is the field's own name."""
_RATING = re.compile(r"[BGW]\d+")


def line_kinds(event: Event) -> Sequence[str]:
    if isinstance(event, ev.FighterAdjusted):
        return [_kind_of(change) for change in event.changes] or ["sheet"]
    if isinstance(event, SheetEdited):
        return [_kind_of_edit(edit) for edit in event.edits]
    return _KINDS.get(type(event), ())


def _kind_of(change: ev.Change) -> str:
    """Stats, skills and weapons go by their own names. Of those, only a weapon has no rating."""
    if _RATING.fullmatch(change.was) or _RATING.fullmatch(change.now):
        return "sheet"
    return _KINDS_OF_FIELDS.get(change.what.partition(" ")[0], "gear")


def _kind_of_edit(edit: Edit) -> str:
    if edit.how == "changed" and edit.item:
        return "sheet" if edit.what == "related skills" else "gear"
    if edit.what.lower() in Artha.__struct_fields__:
        return "artha"
    is_a_skill = bool(_RATING.fullmatch(edit.now))
    return "gear" if edit.what.partition(" ")[0] in _GEAR and not is_a_skill else "sheet"


def holdings(conflict: Conflict, who: str) -> Holdings:
    profile, fighter = conflict.profiles[who], conflict.fighters[who]
    armor = {
        f"Armor on the {place.replace('_', ' ')}": f"{piece.name or 'armor'}, {piece.left}D"
        for place, piece in fighter.armor.items()
    }
    shield = {"Shield": f"{profile.shield}D"} if profile.shield else {}
    gear = {"Gear": ", ".join(sorted(profile.gear))} if profile.gear else {}
    return {
        "wounds": {"Wounds": ", ".join(fighter.wounds)} if fighter.wounds else {},
        "artha": {kind.title(): str(points) for kind, points in asdict(fighter.artha).items() if points},
        "gear": {"Weapons": ", ".join(sorted(profile.weapons)), **armor, **shield, **gear},
        "sheet": _figures(profile),
    }


def _figures(profile: Profile) -> dict[str, str]:
    ratings = {**profile.stats, "steel": profile.steel, "health": profile.health, **profile.skills}
    figures = {
        **{title(ability): rating for ability, rating in ratings.items()},
        "Reflexes": profile.reflexes,
        "Hesitation": profile.hesitation,
        "Stride": profile.stride,
        "Tolerances": ", ".join(profile.tolerances),
        "Traits": ", ".join(sorted(profile.traits)),
    }
    for name, weapon in profile.weapons.items():
        figures[f"The {name}"] = f"IMS {'/'.join(map(str, weapon.ims))}, Add {weapon.add}, VA {weapon.va}"
    return {what: str(value) for what, value in figures.items() if value}
