"""What the chronicle needs of Burning Wheel: what each line is about, and what a character has and suffers."""

import re
from collections.abc import Sequence

from msgspec.structs import asdict

from tiltyard.domain.engine.api import Event, Holdings
from tiltyard.domain.wheel.state import Conflict
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.characters import Fighter, Profile

_KINDS: dict[type[Event], tuple[str, ...]] = {
    ev.RollShown: ("roll",),
    ev.SteelTested: ("roll",),
    ev.CheckResolved: ("roll",),
    ev.DamageApplied: ("wounds",),
    ev.FighterOut: ("wounds",),
    ev.ArthaSpent: ("artha",),
}
_KINDS_OF_FIELDS = {
    **dict.fromkeys((*Profile.__struct_fields__, *Fighter.__struct_fields__, "hesitating", "two", "lost"), "sheet"),
    **dict.fromkeys(("wounds", "out"), "wounds"),
    **dict.fromkeys(("armor", "shield", "weapon", "dropped", "gear"), "gear"),
    "artha": "artha",
}
"""By the start of a `Change`'s `what`, which is the field's own name."""
_RATING = re.compile(r"[BGW]\d+")


def line_kinds(event: Event) -> Sequence[str]:
    if isinstance(event, ev.FighterAdjusted):
        return [_kind_of(change) for change in event.changes] or ["sheet"]
    return _KINDS.get(type(event), ())


def _kind_of(change: ev.Change) -> str:
    """Stats, skills and weapons go by their own names. Of those, only a weapon has no rating."""
    if _RATING.fullmatch(change.was) or _RATING.fullmatch(change.now):
        return "sheet"
    return _KINDS_OF_FIELDS.get(change.what.partition(" ")[0], "gear")


def holdings(conflict: Conflict, who: str) -> Holdings:
    profile, fighter = conflict.profiles[who], conflict.fighters[who]
    armor = {
        f"Armor on the {place.replace('_', ' ')}": f"{piece.name or 'armor'}, {piece.left}D"
        for place, piece in fighter.armor.items()
    }
    shield = {"Shield": f"{profile.shield}D"} if profile.shield else {}
    return {
        "wounds": {"Wounds": ", ".join(fighter.wounds)} if fighter.wounds else {},
        "artha": {kind.title(): str(points) for kind, points in asdict(fighter.artha).items() if points},
        "gear": {"Weapons": ", ".join(sorted(profile.weapons)), **armor, **shield},
    }
