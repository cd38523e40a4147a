"""What the chronicle needs of a structured encounter: what each line is about, and what a character has and suffers."""

from collections.abc import Sequence

from msgspec.structs import asdict

from tiltyard.domain.engine.api import Edit, Event, Holdings, ItemHanded, Names, SheetEdited, title
from tiltyard.domain.narrative.structured.state import Game
from tiltyard.events.narrative import checks, effects, harm
from tiltyard.events.narrative.sheets import Profile, Weapon
from tiltyard.events.narrative.structured import driving, scene

_KINDS: dict[type[Event], tuple[str, ...]] = {
    checks.CheckRolled: ("roll",),
    checks.DieAdded: ("roll",),
    checks.StoryPointsSet: ("story_points",),
    harm.DamageApplied: ("wounds",),
    harm.StrainSpent: ("wounds",),
    harm.Healed: ("wounds",),
    harm.MinionsCounted: ("wounds",),
    harm.Incapacitated: ("wounds",),
    harm.CameTo: ("wounds",),
    harm.CriticalSuffered: ("wounds",),
    harm.CriticalHealed: ("wounds",),
    harm.CharacteristicLost: ("wounds",),
    effects.ItemDrawn: ("gear",),
    effects.ItemReleased: ("gear",),
    effects.UseMarked: ("gear",),
    ItemHanded: ("gear",),
    driving.VehicleDamaged: ("vehicles",),
    driving.VehicleCrippled: ("vehicles",),
    driving.VehicleStateChanged: ("vehicles",),
}
_FIGURES = ("soak", "wound_threshold", "strain_threshold", "melee_defense", "ranged_defense")
OWN_KINDS = ("story_points", "vehicles")


def line_kinds(event: Event, names: Names) -> Sequence[str]:
    if isinstance(event, scene.ValueAdjusted):
        if not event.subject:
            return ("story_points",) if event.value.startswith("story_") else ()
        if event.subject not in names:
            return ("vehicles",)
        return ("wounds",) if event.value in ("wounds", "strain") else ("sheet",)
    if isinstance(event, SheetEdited):
        return [_kind_of_edit(edit) for edit in event.edits]
    return _KINDS.get(type(event), ())


def _kind_of_edit(edit: Edit) -> str:
    is_a_weapons_figure = edit.how == "changed" and bool(edit.item) and edit.what in Weapon.__struct_fields__
    return "gear" if is_a_weapons_figure or edit.what in ("weapon", "gear", "gear in hand") else "sheet"


def holdings(game: Game, combatant: str) -> Holdings:
    who = game.people[combatant]
    harmed = {
        "Wounds": str(who.wounds or ""),
        "Strain": str(who.strain or ""),
        "Critical injuries": ", ".join(sorted(injury.name for injury in who.injuries.values())),
    }
    carried = {
        "Weapons": ", ".join(sorted(weapon.name for weapon in who.profile.weapons)),
        "Gear": ", ".join(sorted(who.profile.gear)),
    }
    return {"wounds": _without_blanks(harmed), "gear": _without_blanks(carried), "sheet": _figures(who.profile)}


def _figures(profile: Profile) -> dict[str, str]:
    ranks = {**asdict(profile.characteristics), **profile.skills, **{each: getattr(profile, each) for each in _FIGURES}}
    figures = {title(key): str(rank or "") for key, rank in ranks.items()}
    figures["Talents"] = ", ".join(sorted(profile.talents))
    figures["Abilities"] = ", ".join(sorted(ability.name for ability in profile.abilities))
    for weapon in profile.weapons:
        figures[f"The {weapon.name}"] = f"damage {weapon.damage}, critical {weapon.critical}, {weapon.range} range"
    return _without_blanks(figures)


def _without_blanks(values: dict[str, str]) -> dict[str, str]:
    return {what: value for what, value in values.items() if value}
