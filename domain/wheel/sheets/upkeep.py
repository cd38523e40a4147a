"""Keeping a sheet up to date, and handing things over, in any conflict of Burning Wheel."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import UNSET
from msgspec.structs import asdict

from tiltyard.domain.engine.api import (
    Edit,
    HandItem,
    ItemHanded,
    LinesChange,
    Play,
    Refusal,
    SheetEdited,
    announce,
    figures_edited,
    item_named,
    items_edited,
    lines_edited,
    notes_edited,
    skills_edited,
    title,
)
from tiltyard.domain.wheel.character import gear
from tiltyard.domain.wheel.character.notes import public
from tiltyard.domain.wheel.character.profiles import LOCATIONS, armor_entry
from tiltyard.domain.wheel.character.ratings import SEVERITIES
from tiltyard.domain.wheel.character.sheet import ArmorEntry
from tiltyard.domain.wheel.commands import EditSheet, WeaponsChange
from tiltyard.domain.wheel.roster import known_fighter
from tiltyard.domain.wheel.sheets.editing import edited, wielded_with
from tiltyard.domain.wheel.state import C, Conflict
from tiltyard.events.base import GM
from tiltyard.events.table import NotesSealed
from tiltyard.events.wheel.characters import Armor, Fighter, Location, Profile, Weapon
from tiltyard.events.wheel.events import CharacterUpdated


def edit_sheet(play: Play[C], command: EditSheet) -> None:
    conflict, who = play.game, known_fighter(play.game, command.combatant)
    before = conflict.profiles[who]
    notes_are_secret = not before.player and command.notes is not UNSET
    if notes_are_secret and play.seat != GM:
        raise Refusal("gm_only", f"The notes on {before.name} are the GM's.")
    profile, fighter, new_names = edited(conflict, command, play.table.under_way)
    edits = [*_edits(public(before), conflict.fighters[who], public(profile), fighter, new_names)]
    edits += [Edit("sealed", "the GM's notes")] * notes_are_secret
    if not edits:
        raise Refusal("no_change", f"That changes nothing on the sheet of {before.name}.")
    announce(play, command, SheetEdited(who, tuple(edits)))
    _update(play, who, profile, fighter, notes_are_secret)


def hand_item(play: Play[C], command: HandItem) -> None:
    conflict = play.game
    giver, target = known_fighter(conflict, command.combatant), known_fighter(conflict, command.target)
    if giver == target:
        raise Refusal("no_change", f"{conflict.name(giver)} has that already. Name someone else as `target`.")
    kind, item = item_named(command.item, command.kind, items_of(conflict, giver), conflict.name(giver))
    in_fight = play.table.under_way
    if in_fight and kind == "weapon" and item in conflict.fighters[giver].dropped:
        raise Refusal("dropped", f"{conflict.name(giver)} has dropped the {item}, and must pick it up first.")
    giving, taking = _both_edits(conflict, giver, target, kind, item)
    gives, takes = edited(conflict, giving, in_fight), edited(conflict, taking, in_fight)
    new_name = next((name for name in takes[0].weapons if name not in conflict.profiles[target].weapons), item)
    announce(play, command, ItemHanded(giver, target, kind, item, "" if new_name == item else new_name))
    _update(play, giver, *gives[:2])
    _update(play, target, *takes[:2])


def items_of(conflict: Conflict, who: str) -> dict[str, list[str]]:
    """What can be handed over, by kind. All pieces of armor of one name go together."""
    profile = conflict.profiles[who]
    return {
        "weapon": [name for name in profile.weapons if name != gear.FIST],
        "armor": list(dict.fromkeys(piece.name for piece in conflict.fighters[who].armor.values() if piece.dice)),
        "shield": ["shield"] if profile.shield else [],
        "gear": list(profile.gear),
    }


def _both_edits(conflict: Conflict, giver: str, target: str, kind: str, item: str) -> tuple[EditSheet, EditSheet]:
    """The giver's edit and the target's. Nothing that the target has makes way, so that nothing is lost."""
    gives, takes = conflict.profiles[giver], conflict.profiles[target]
    if kind == "weapon":
        entry = wielded_with(conflict.options, gives.weapons[item], gives.stats["power"], takes.stats["power"])
        return (
            EditSheet(giver, weapons=WeaponsChange(remove=(item,))),
            EditSheet(target, weapons=WeaponsChange(add=(entry,))),
        )
    if kind == "armor":
        pieces = {
            at: piece for at, piece in conflict.fighters[giver].armor.items() if piece.name == item and piece.dice
        }
        for location, worn in conflict.fighters[target].armor.items():
            if worn.dice and location in pieces:
                where = location.replace("_", " ")
                raise Refusal("no_room", f"{takes.name} wears {worn.name} on the {where}, and must part with it first.")
        return (
            EditSheet(giver, armor={at: ArmorEntry(dice=0) for at in pieces}),
            EditSheet(target, armor={at: armor_entry(piece) for at, piece in pieces.items()}),
        )
    if kind == "shield":
        if takes.shield:
            raise Refusal("no_room", f"{takes.name} has a shield, and must part with it first.")
        return EditSheet(giver, shield=0), EditSheet(target, shield=gives.shield)
    return EditSheet(giver, gear=LinesChange(remove=(item,))), EditSheet(target, gear=LinesChange(add=(item,)))


def _update(play: Play[C], who: str, profile: Profile, fighter: Fighter, has_new_notes: bool = False) -> None:
    play.emit(CharacterUpdated(who, public(profile), fighter))
    # Only a character who entered under version 1 of the rules has the GM's notes in their profile.
    if has_new_notes or public(profile) != profile:
        play.seals_command = has_new_notes
        play.emit(NotesSealed(who, profile.notes))


# What differs


def _edits(
    was: Profile, was_fighter: Fighter, now: Profile, fighter: Fighter, new_names: Mapping[str, str]
) -> Iterator[Edit]:
    yield from figures_edited(was.stats, now.stats)
    yield from skills_edited(was.skills, now.skills)
    for skill in {**was.related, **now.related}:
        related = [{"related skills": [title(each) for each in p.related.get(skill, ())]} for p in (was, now)]
        yield from figures_edited(related[0], related[1], title(skill))
    yield from figures_edited(_figures(was, was_fighter), _figures(now, fighter))
    weapons = [{name: _weapon_figures(weapon) for name, weapon in each.weapons.items()} for each in (was, now)]
    yield from items_edited("weapon", weapons[0], weapons[1], new_names)
    if new_names.get(was_fighter.weapon) != fighter.weapon:
        yield Edit("changed", "weapon in hand", was=was_fighter.weapon, now=fighter.weapon)
    yield from _armor_edits(was_fighter.armor, fighter.armor)
    yield from lines_edited("trait", was.traits, now.traits)
    yield from lines_edited("gear", was.gear, now.gear)
    yield from notes_edited(was.notes, now.notes)


def _figures(profile: Profile, fighter: Fighter) -> dict[str, object]:
    return {
        **{field: getattr(profile, field) for field in ("steel", "health", "reflexes", "hesitation", "stride")},
        **{f"{wound} tolerance": limit for wound, limit in zip(SEVERITIES, profile.tolerances, strict=True)},
        **{kind.title(): points for kind, points in asdict(fighter.artha).items()},
        "shield": f"{profile.shield}D" if profile.shield else None,
        "two-weapon training": profile.two_weapons,
    }


def _weapon_figures(weapon: Weapon) -> dict[str, object]:
    return {
        **{field: getattr(weapon, field) for field in ("name", "power", "speed", "length", "hands", "shade")},
        "skill": title(weapon.skill),
        "Add": weapon.add,
        "VA": weapon.va,
        "IMS": "/".join(map(str, weapon.ims)),
        "readiness": "readied" if weapon.readied else "stowed",
    }


def _armor_edits(was: Mapping[Location, Armor], now: Mapping[Location, Armor]) -> Iterator[Edit]:
    """Locations that have changed alike are told together."""
    places: dict[tuple[str, str], list[str]] = defaultdict(list)
    for location in LOCATIONS:
        places[_piece(was.get(location)), _piece(now.get(location))].append(location.replace("_", " "))
    for (before, after), locations in places.items():
        where = "all over" if len(locations) == len(LOCATIONS) else f"on the {', '.join(locations)}"
        if before != after:
            yield Edit("changed", f"armor {where}", was=before, now=after)


def _piece(piece: Armor | None) -> str:
    if piece is None or not piece.dice:
        return ""
    unusual = [each for each in (piece.quality, piece.shade) if each not in ("ordinary", "B")]
    lost = [f"{piece.lost} lost"] if piece.lost else []
    return f"{piece.name} ({', '.join([f'{piece.dice}D', *unusual, *lost])})"
