"""From a sheet to the values that a fight runs on, and back. A sheet that cannot fight is refused by its field."""

from collections.abc import Iterable
from typing import NoReturn, get_args

from msgspec.structs import asdict, replace

from tiltyard.domain.engine.api import suggest, wrong
from tiltyard.domain.wheel.character import gear, ratings
from tiltyard.domain.wheel.character.sheet import (
    MAX_WEAPONS,
    ArmorEntry,
    LastingModifier,
    Place,
    Sheet,
    Stats,
    Suit,
    WeaponEntry,
)
from tiltyard.events.wheel.characters import Armor, Fighter, Location, Modifier, Profile, Weapon
from tiltyard.events.wheel.options import Options

LOCATIONS: tuple[Location, ...] = get_args(Location)
COVERS: dict[Place, tuple[Location, ...]] = {
    "all": LOCATIONS,
    "arms": ("right_arm", "left_arm"),
    "legs": ("right_leg", "left_leg"),
    **{location: (location,) for location in LOCATIONS},
}
"""Widest first, so that the narrower place wins."""
_DERIVED = ("reflexes", "hesitation", "tolerances")
_WEAPON_FIELDS = ("skill", "power", "add", "va", "speed", "length")


def _rating(field: str, rating: str) -> str:
    if not 1 <= ratings.exponent(rating) <= ratings.MAX_EXPONENT:
        wrong(field, f"{ratings.spelled(rating)} cannot fight. An exponent runs from 1 to {ratings.MAX_EXPONENT}.")
    return ratings.spelled(rating)


def _unknown(field: str, what: str, name: str, names: Iterable[str], otherwise: str) -> NoReturn:
    wrong(field, f"{name!r} is no known {what}. {suggest(name, [each.lower() for each in names])} {otherwise}")


def profile_of(options: Options, sheet: Sheet, where: str) -> Profile:
    """`where` is the sheet's place in its file, if it has one, for a refusal to name."""
    prefix = f"{where}." if where else ""
    stats = {stat: _rating(f"{prefix}stats.{stat}", rating) for stat, rating in asdict(sheet.stats).items()}
    skills = {skill: _rating(f"{prefix}skills.{skill}", rating) for skill, rating in sheet.skills.items()}
    for skill in skills:
        if skill in stats or skill in ("steel", "health"):
            wrong(f"{prefix}skills.{skill}", "this is a stat or an attribute, and not a skill.")
    for skill, others in sheet.related.items():
        for other in others:
            if other not in skills or other == skill:
                wrong(f"{prefix}related.{skill}", f"{other!r} is not another of this sheet's skills.")
    stated = sheet.reflexes
    return Profile(
        name=sheet.name,
        side=sheet.side,
        player=sheet.control == "player",
        stats=stats,
        skills=skills,
        related={skill: tuple(dict.fromkeys(others)) for skill, others in sheet.related.items()},
        steel=_rating(f"{prefix}steel", sheet.steel),
        health=sheet.health and _rating(f"{prefix}health", sheet.health),
        reflexes=_rating(f"{prefix}reflexes", stated) if stated else ratings.reflexes(options, stats),
        hesitation=ratings.hesitation(options, stats["will"]) if sheet.hesitation is None else sheet.hesitation,
        stride=sheet.stride,
        tolerances=_tolerances(options, sheet, f"{prefix}tolerances"),
        weapons=_weapons(options, sheet, f"{prefix}weapons"),
        shield=_shield(options, sheet.shield, f"{prefix}shield"),
        two_weapons=sheet.two_weapons,
        stated=tuple(name for name in _DERIVED if getattr(sheet, name) is not None),
        notes=sheet.notes,
        traits=sheet.traits,
        gear=sheet.gear,
    )


def fighter_of(options: Options, sheet: Sheet, profile: Profile, enters: int, where: str) -> Fighter:
    toll = ratings.toll_of(options, sheet.wounds, profile.reflexes)
    armor = armor_of(options, sheet.armor, f"{where}.armor")
    modifiers = tuple(
        Modifier(each.name, each.dice, each.ob, "lasting", "gm_modifier", each.ability or "")
        for each in sheet.modifiers
    )
    return Fighter(sheet.wounds, toll, armor, sheet.artha, next(iter(profile.weapons)), enters, modifiers=modifiers)


def _tolerances(options: Options, sheet: Sheet, field: str) -> tuple[str, ...]:
    if sheet.tolerances is None:
        worked_out = ratings.tolerances(options, sheet.stats.power, sheet.stats.forte)
        return worked_out or wrong(field, "a Mortal Wound that is not black needs all six tolerances stated.")
    points = [ratings.scale(options, limit) for limit in sheet.tolerances]
    if points != sorted(points) or not points[0]:
        wrong(field, "they run upward from 1: Superficial, Light, Midi, Severe, Traumatic, Mortal.")
    return tuple(map(ratings.spelled, sheet.tolerances))


def _weapons(options: Options, sheet: Sheet, field: str) -> dict[str, Weapon]:
    weapons: dict[str, Weapon] = {}
    for n, entry in enumerate(sheet.weapons):
        weapon = weapon_of(options, sheet, entry, f"{field}[{n}]")
        if weapons.setdefault(weapon.name, weapon) != weapon:
            wrong(f"{field}[{n}].name", f"two different weapons are called {weapon.name!r}.")
    if gear.FIST not in weapons:
        boxer = "boxing" in sheet.skills and "brawling" not in sheet.skills
        fist = WeaponEntry(name=gear.FIST, skill="boxing" if boxer else None)
        weapons[gear.FIST] = weapon_of(options, sheet, fist, field)
    if len(weapons) > MAX_WEAPONS:
        wrong(field, f"a sheet holds {MAX_WEAPONS} weapons at most, the bare fist among them.")
    return weapons


def weapon_of(options: Options, sheet: Sheet, written: str | WeaponEntry, field: str) -> Weapon:
    entry = WeaponEntry(name=written) if isinstance(written, str) else written
    found = gear.known(entry.name, options.weapons, gear.WEAPONS)
    name, values = (found[0], asdict(found[1])) if found else (entry.name, {"hands": 1})
    if gear.known(name, {gear.FIST: 0}):
        name = gear.FIST
    values |= {key: value for key in (*_WEAPON_FIELDS, "hands") if (value := getattr(entry, key)) is not None}
    if missing := [key for key in _WEAPON_FIELDS if key not in values]:
        _unknown(field, "weapon", name, gear.WEAPONS | options.weapons, f"For your own, give {', '.join(missing)}.")
    ims = entry.ims or ratings.ims(options, sheet.stats.power, values["power"])
    return Weapon(name, **values, shade=entry.shade, readied=entry.readied, ims=ims, stated_ims=entry.ims is not None)


def _shield(options: Options, shield: str | int, field: str) -> int:
    if isinstance(shield, int):
        return shield
    found = gear.known(shield, options.shields) or gear.known(
        shield.lower().replace("shield", ""), options.shields, gear.SHIELDS
    )
    return found[1] if found else _unknown(field, "shield", shield, gear.SHIELDS | options.shields, "Or give its dice.")


def armor_of(options: Options, suit: Suit | None, field: str) -> dict[Location, Armor]:
    pieces = {"all": suit} if isinstance(suit, str) else suit or {}
    worn: dict[Location, Armor] = {}
    for place, locations in COVERS.items():
        if (piece := pieces.get(place)) is None:
            continue
        if not isinstance(piece, ArmorEntry):
            piece = ArmorEntry(name=piece) if isinstance(piece, str) else ArmorEntry(dice=piece)
        name, dice = piece.name, piece.dice
        if dice is None:
            where = field if isinstance(suit, str) else f"{field}.{place}"
            name, dice = gear.known(name, options.armor, gear.ARMOR) or _unknown(
                where, "armor", name, gear.ARMOR | options.armor, "Or give its dice."
            )
        for location in locations:
            whole = dice + options.torso_dice if location == "torso" and dice else dice
            lost = min(piece.lost, whole)
            worn[location] = Armor(name, dice, piece.quality, piece.shade, lost, whole - lost)
    return {location: worn[location] for location in LOCATIONS if location in worn}


def armor_entry(piece: Armor) -> ArmorEntry:
    return ArmorEntry(name=piece.name, dice=piece.dice, quality=piece.quality, shade=piece.shade, lost=piece.lost)


def sheet_of(who: str, profile: Profile, fighter: Fighter) -> Sheet:
    """The fighter as they stand, with all that was worked out left to be worked out again."""
    armor: dict[Place, str | int | ArmorEntry] = {place: armor_entry(piece) for place, piece in fighter.armor.items()}
    sheet = Sheet(
        id=who,
        name=profile.name,
        side=profile.side,
        control="player" if profile.player else "gm",
        stats=Stats(**profile.stats),
        steel=profile.steel,
        health=profile.health,
        stride=profile.stride,
        skills=profile.skills,
        related=profile.related,
        weapons=tuple(map(weapon_entry, profile.weapons.values())),
        armor=armor or None,
        shield=profile.shield,
        two_weapons=profile.two_weapons,
        wounds=fighter.wounds,
        artha=fighter.artha,
        modifiers=tuple(
            LastingModifier(name=each.name, dice=each.dice, ob=each.ob, ability=each.ability or None)
            for each in fighter.modifiers
            if each.lasts == "lasting"
        ),
        notes=profile.notes,
        traits=profile.traits,
        gear=profile.gear,
    )
    return replace(sheet, **{name: getattr(profile, name) for name in profile.stated})


def weapon_entry(weapon: Weapon) -> WeaponEntry:
    fields = asdict(weapon)
    if not fields.pop("stated_ims"):
        del fields["ims"]
    return WeaponEntry(**fields)
