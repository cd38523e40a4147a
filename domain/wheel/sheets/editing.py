"""A character as an edit of their sheet leaves them. What is worked out follows, and harm and wear stay."""

from collections.abc import Mapping

from msgspec import UNSET
from msgspec.structs import asdict, replace

from tiltyard.domain.engine.api import (
    Refusal,
    entries_after,
    entry_named,
    lines_after,
    name_apart,
    names_apart,
    refused_as_command,
    require_within_limits,
    table_after,
)
from tiltyard.domain.wheel.character import gear, ratings
from tiltyard.domain.wheel.character.profiles import LOCATIONS, armor_of, profile_of, sheet_of, weapon_entry, weapon_of
from tiltyard.domain.wheel.character.sheet import MAX_DAMAGE, Sheet, WeaponEntry
from tiltyard.domain.wheel.commands import EditSheet
from tiltyard.domain.wheel.rulings import MAX_ARTHA
from tiltyard.domain.wheel.state import Conflict
from tiltyard.events.wheel.characters import Armor, Artha, Fighter, Location, Profile, Weapon
from tiltyard.events.wheel.options import Options

_SET_WHOLE = ("steel", "health", "reflexes", "hesitation", "tolerances", "stride", "shield", "two_weapons", "notes")


def edited(conflict: Conflict, command: EditSheet, in_fight: bool) -> tuple[Profile, Fighter, dict[str, str]]:
    """The last is the new name of each weapon that is kept, by the name that it had."""
    who, options = command.combatant, conflict.options
    before, fighter = conflict.profiles[who], conflict.fighters[who]
    old = sheet_of(who, before, fighter)
    with refused_as_command():
        sheet = _with_abilities(old, command)
        sheet = replace(
            _with_stated_figures_moved(options, old, sheet),
            **{field: value for field in _SET_WHOLE if (value := getattr(command, field)) is not UNSET},
            traits=lines_after(old.traits, command.traits, old.name),
            gear=lines_after(old.gear, command.gear, old.name),
        )
        weapons, new_names = _weapons_after(options, before, old, sheet, command)
        sheet = replace(sheet, weapons=weapons)
        profile = profile_of(options, sheet, "")
        require_within_limits(sheet)
        armor = _armor_after(fighter.armor, armor_of(options, command.armor, "armor"))
    fighter = replace(
        rearmed(fighter, before, profile, new_names, in_fight),
        armor=armor,
        artha=_artha_after(old.name, fighter.artha, command),
        toll=ratings.toll_of(options, fighter.wounds, profile.reflexes),
    )
    if command.weapon is not None:
        in_hand = entry_named(command.weapon, profile.weapons, old.name)
        fighter = replace(fighter, weapon=in_hand, dropped=tuple(name for name in fighter.dropped if name != in_hand))
    return profile, fighter, new_names


def _with_abilities(sheet: Sheet, command: EditSheet) -> Sheet:
    """A skill that is taken off is no longer related to any other."""
    skills = table_after(sheet.skills, command.skills)
    gone = sheet.skills.keys() - skills.keys()
    related = {
        skill: tuple(other for other in others if other not in gone)
        for skill, others in (sheet.related | command.related).items()
        if skill not in gone
    }
    return replace(
        sheet,
        stats=replace(sheet.stats, **{str(stat): rating for stat, rating in command.stats.items()}),
        skills=skills,
        related={skill: others for skill, others in related.items() if others},
    )


def _with_stated_figures_moved(options: Options, old: Sheet, sheet: Sheet) -> Sheet:
    """A figure that the sheet states, as for a trait, moves as far as the one that is worked out does."""
    if old.reflexes:
        was, now = (ratings.read(ratings.reflexes(options, asdict(each.stats))) for each in (old, sheet))
        shade, exponent = ratings.read(old.reflexes)
        exponent = min(max(exponent + now[1] - was[1], 1), ratings.MAX_EXPONENT)
        sheet = replace(sheet, reflexes=f"{now[0] if shade == was[0] else shade}{exponent}")
    if old.hesitation is not None:
        gained = ratings.hesitation(options, sheet.stats.will) - ratings.hesitation(options, old.stats.will)
        sheet = replace(sheet, hesitation=max(old.hesitation + gained, 0))
    lower, higher = (ratings.tolerances(options, each.stats.power, each.stats.forte) for each in (old, sheet))
    if old.tolerances and lower and higher and lower != higher:
        points = [
            ratings.scale(options, stated) + ratings.scale(options, after) - ratings.scale(options, before)
            for stated, before, after in zip(old.tolerances, lower, higher, strict=True)
        ]
        sheet = replace(sheet, tolerances=tuple(ratings.on_scale(options, max(each, 1)) for each in sorted(points)))
    return sheet


def wielded_with(options: Options, weapon: Weapon, power: str, new_power: str) -> WeaponEntry:
    """Its entry for someone of another Power. An IMS that is stated moves as far as one that is worked out."""
    if weapon.stated_ims:
        was, now = (ratings.ims(options, each, weapon.power) for each in (power, new_power))
        moved = [
            min(max(n + after - before, 0), MAX_DAMAGE) for n, before, after in zip(weapon.ims, was, now, strict=True)
        ]
        weapon = replace(weapon, ims=tuple(moved))
    return weapon_entry(weapon)


def _weapons_after(
    options: Options, before: Profile, old: Sheet, sheet: Sheet, command: EditSheet
) -> tuple[tuple[WeaponEntry, ...], dict[str, str]]:
    def written_out(entry: str | WeaponEntry) -> WeaponEntry:
        """With all of its figures, so that it keeps them under another name."""
        return weapon_entry(weapon_of(options, sheet, entry, "weapons"))

    change = command.weapons
    held = {
        name: wielded_with(options, each, old.stats.power, sheet.stats.power) for name, each in before.weapons.items()
    }
    changed = {name: written_out(entry) for name, entry in change.change.items()}
    kept = entries_after(held, change.remove, changed, old.name)
    taken: set[str] = set()
    new_names = names_apart({name: entry.name for name, entry in kept.items()}, taken)
    entries = [replace(entry, name=new_names[name]) for name, entry in kept.items()]
    entries += [replace(entry, name=name_apart(entry.name, taken)) for entry in map(written_out, change.add)]
    # The usual bare fist is worked out again, since its skill follows the sheet's. Nobody is without one.
    usual_fist = weapon_entry(profile_of(options, replace(old, weapons=()), "").weapons[gear.FIST])
    if gear.FIST not in new_names.values():
        new_names.setdefault(gear.FIST, gear.FIST)
    return tuple(entry for entry in entries if entry != usual_fist), new_names


def rearmed(
    fighter: Fighter, before: Profile, profile: Profile, new_names: Mapping[str, str], in_fight: bool
) -> Fighter:
    """Between fights, someone who has lost the weapon in hand, or had none to hold, takes up their first."""
    in_hand = new_names.get(fighter.weapon)
    dropped = tuple(new_names[name] for name in fighter.dropped if name in new_names)
    if not in_fight and (in_hand is None or len(before.weapons) == 1):
        in_hand = next((name for name in profile.weapons if name not in (gear.FIST, *dropped)), None)
    return replace(fighter, weapon=in_hand or gear.FIST, dropped=dropped)


def _armor_after(worn: Mapping[Location, Armor], given: Mapping[Location, Armor]) -> dict[Location, Armor]:
    """A piece of no dice takes off what is there. Naming the same armor again does not mend it."""
    armor = dict(worn)
    for location, piece in given.items():
        old = armor.get(location)
        if not piece.dice:
            armor.pop(location, None)
        elif old and old.name.casefold() == piece.name.casefold():
            whole = piece.lost + piece.left
            lost = min(max(piece.lost, old.lost), whole)
            armor[location] = replace(piece, lost=lost, left=whole - lost)
        else:
            armor[location] = piece
    return {location: armor[location] for location in LOCATIONS if location in armor}


def _artha_after(name: str, held: Artha, command: EditSheet) -> Artha:
    points = asdict(held)
    for kind, gained in command.artha.items():
        if not 0 <= points[kind] + gained <= MAX_ARTHA:
            problem = f"{name} has {points[kind]}, and {gained:+} would leave that outside 0 to {MAX_ARTHA}."
            raise Refusal("bad_value", f"artha.{kind}: {problem}")
        points[kind] += gained
    return Artha(**points)
