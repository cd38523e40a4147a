"""The GM changes a sheet, adds a modifier, or lets a character recover."""

from collections import Counter
from typing import Any

from msgspec.structs import asdict, replace

from tiltyard.domain.engine.api import Command, Play, Refusal, refused_as_command, suggest
from tiltyard.domain.wheel import commands as cmd
from tiltyard.domain.wheel.character import gear, ratings
from tiltyard.domain.wheel.character.abilities import known_ability
from tiltyard.domain.wheel.character.differences import differences
from tiltyard.domain.wheel.character.notes import public
from tiltyard.domain.wheel.character.profiles import armor_of, profile_of, sheet_of
from tiltyard.domain.wheel.character.sheet import MAX_MODIFIERS
from tiltyard.domain.wheel.roster import known_fighter, side_spelled
from tiltyard.domain.wheel.state import C, Conflict
from tiltyard.domain.wheel.wounds import downfall
from tiltyard.events.table import NotesSealed
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.characters import Artha, Fighter, Modifier, Profile

MAX_ARTHA = 99

_SET_WHOLE = (
    "name",
    "side",
    "steel",
    "health",
    "reflexes",
    "hesitation",
    "tolerances",
    "stride",
    "weapons",
    "shield",
    "two_weapons",
)


def given(command: Command, *fields: str) -> dict[str, Any]:
    """Those of these fields that the command sets."""
    return {field: value for field in fields if (value := getattr(command, field)) is not None}


def adjusted(conflict: Conflict, command: cmd.AdjustCharacter) -> tuple[Profile, Fighter]:
    """The character as the ruling would leave them."""
    who = known_fighter(conflict, command.combatant)
    with refused_as_command():
        profile = _adjusted_profile(conflict, who, command)
        return profile, _adjusted_fighter(conflict, who, profile, command)


def _adjusted_profile(conflict: Conflict, who: str, command: cmd.AdjustCharacter) -> Profile:
    sheet = sheet_of(who, conflict.profiles[who], conflict.fighters[who])
    sheet = replace(
        sheet,
        **given(command, *_SET_WHOLE),
        stats=replace(sheet.stats, **{str(stat): rating for stat, rating in (command.stats or {}).items()}),
        skills=sheet.skills | (command.skills or {}),
        related=sheet.related | (command.related or {}),
    )
    return profile_of(conflict.options, replace(sheet, side=side_spelled(conflict, sheet.side)), "")


def _adjusted_fighter(conflict: Conflict, who: str, profile: Profile, command: cmd.AdjustCharacter) -> Fighter:
    fighter = conflict.fighters[who]
    weapon = fighter.weapon if fighter.weapon in profile.weapons else next(iter(profile.weapons))
    if command.weapon is not None:
        if not (found := gear.known(command.weapon, profile.weapons)):
            raise Refusal("no_such_weapon", f"{profile.name} has no {command.weapon!r}. {suggest('', profile.weapons)}")
        weapon = found[0]
    wounds = fighter.wounds if command.wounds is None else command.wounds
    return replace(
        fighter,
        **given(command, "wounds", "artha"),
        toll=ratings.toll_of(conflict.options, wounds, profile.reflexes),
        weapon=weapon,
        dropped=tuple(name for name in fighter.dropped if name != weapon and name in profile.weapons),
        armor=fighter.armor | armor_of(conflict.options, command.armor, "armor"),
    )


def revived(conflict: Conflict, fighter: Fighter) -> Fighter:
    return replace(fighter, out="", enters=conflict.entry_exchange()) if fighter.out else fighter


def set_character(play: Play[C], who: str, profile: Profile, fighter: Fighter, recovery: bool = False) -> None:
    """Emits nothing if the character is that way already."""
    conflict = play.game
    before = conflict.profiles[who], conflict.fighters[who]
    fighter = replace(fighter, toll=ratings.toll_of(conflict.options, fighter.wounds, profile.reflexes))
    if (profile, fighter) == before:
        return
    if profile.name != conflict.name(who):
        play.rename(who, profile.name, retold=True)
    play.emit(ev.FighterAdjusted(who, differences(before, (profile, fighter)), public(profile), fighter, recovery))
    # Only a character who entered under version 1 of the rules has the GM's notes in their profile.
    if public(profile) != profile:
        play.seals_command = False
        play.emit(NotesSealed(who, profile.notes))


def add_modifier(play: Play[C], command: cmd.AddModifier) -> None:
    conflict, who = play.game, known_fighter(play.game, command.combatant)
    if not (command.dice or command.ob):
        raise Refusal("no_change", "A modifier must change the dice or the obstacle.")
    if len(conflict.fighters[who].modifiers) >= MAX_MODIFIERS:
        raise Refusal("too_many_modifiers", f"A fighter holds {MAX_MODIFIERS} modifiers at most.")
    ability = known_ability(conflict.options, conflict.profiles[who], command.ability) if command.ability else ""
    modifier = Modifier(
        command.name, command.dice, command.ob, "lasting" if command.lasting else "test", "gm_modifier", ability
    )
    play.emit(ev.ModifierAdded(who, modifier))


def remove_modifier(play: Play[C], command: cmd.RemoveModifier) -> None:
    who = known_fighter(play.game, command.combatant)
    held = play.game.fighters[who].modifiers
    if command.name not in (names := [each.name for each in held]):
        raise Refusal("no_such_modifier", f"{play.game.name(who)} has no {command.name!r}. {suggest('', names)}")
    left = tuple(each for each in held if each.name != command.name)
    play.emit(ev.ModifiersEnded(who, (command.name,), left, removed=True))


def recover(play: Play[C], command: cmd.Recover) -> None:
    conflict, who = play.game, known_fighter(play.game, command.combatant)
    profile, fighter, emitted = conflict.profiles[who], conflict.fighters[who], len(play.events)
    everything = command.wounds is None and command.repair is None
    healed = Counter(fighter.wounds if everything else command.wounds)
    if missing := healed - Counter(fighter.wounds):
        raise Refusal("no_such_wound", f"{profile.name} has no such {next(iter(missing))} wound to heal.")
    wounds = tuple((Counter(fighter.wounds) - healed).elements())
    mended = fighter.armor if everything else command.repair or ()
    earned = asdict(command.artha)
    fighter = replace(
        fighter,
        wounds=wounds if healed else fighter.wounds,
        toll=ratings.toll_of(conflict.options, wounds, profile.reflexes),
        armor={
            place: replace(piece, lost=0, left=piece.left + piece.lost) if place in mended else piece
            for place, piece in fighter.armor.items()
        },
        artha=Artha(**{kind: min(held + earned[kind], MAX_ARTHA) for kind, held in asdict(fighter.artha).items()}),
    )
    if fighter.out in ("incapacitated", "dying") and not downfall(profile, fighter):
        fighter = revived(conflict, fighter)
    set_character(play, who, profile, fighter, recovery=True)
    if len(play.events) == emitted:
        raise Refusal("no_change", f"{profile.name} has nothing to recover from.")
