"""The GM sets a value, adds a modifier, or lets a fighter recover."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from tiltyard.domain.engine.api import Reason, Refusal, suggest
from tiltyard.domain.wheel.character import gear, ratings
from tiltyard.domain.wheel.character.notes import public
from tiltyard.domain.wheel.character.profiles import armor_of, profile_of, sheet_of
from tiltyard.domain.wheel.character.sheet import Sheet
from tiltyard.domain.wheel.checks import known_ability
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.rules import harm, position
from tiltyard.domain.wheel.fight.rules.roster import known_fighter, side_spelled
from tiltyard.domain.wheel.fight.state import Fight, P, pair_key
from tiltyard.events.table import Enrolled, NotesSealed
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import Artha, Fighter, Modifier, Profile

MAX_MODIFIERS = 20
MAX_ARTHA = 99

_RULED = Reason("gm_sets")
_LAID_OVER = ("stats", "skills", "related", "armor", "wounds", "artha")
_FIGHTER_FIELDS = {
    "wounds": "wounds",
    "artha": "artha",
    "stance": "stance",
    "down": "down",
    "hesitating": "hesitation",
    "lost_actions": "lost_actions",
}


def adjust(play: P, command: cmd.Adjust) -> None:
    fight, who = play.game, known_fighter(play.game, command.combatant)
    told = len(play.events)
    try:
        profile = _profile(fight, who, command)
        fighter = _fighter(fight, who, profile, command)
    except Refusal as refusal:
        code = "bad_value" if refusal.code == "bad_encounter" else refusal.code
        raise Refusal(code, refusal.message.removeprefix(".")) from None
    if profile.name != fight.name(who):
        play.emit(Enrolled(who, profile.name, play.table.seat_of(who)))
    _set(play, who, profile, fighter)
    for other in fight.engaged(who):
        if fight.profiles[other].side == profile.side:
            position.part(play, who, other, "gm_sets")
    for foe, how in (command.advantage or {}).items():
        _set_advantage(play, who, known_fighter(fight, foe), how)
    if command.out and command.out != fighter.out:
        harm.put_out(play, who, command.out, _RULED)
    elif command.out is None and (command.wounds or command.stats or command.locks):
        harm.count_casualties(play, [who])
    if len(play.events) == told:
        raise Refusal("no_change", f"That changes nothing about {profile.name}.")


def _profile(fight: Fight, who: str, command: cmd.Adjust) -> Profile:
    sheet = sheet_of(who, fight.profiles[who], fight.fighters[who])
    fields = [name for name in Sheet.__struct_fields__ if name not in _LAID_OVER]
    given = {name: value for name in fields if (value := getattr(command, name, None)) is not None}
    sheet = replace(
        sheet,
        **given,
        stats=replace(sheet.stats, **{str(stat): rating for stat, rating in (command.stats or {}).items()}),
        skills=sheet.skills | (command.skills or {}),
        related=sheet.related | (command.related or {}),
    )
    return profile_of(fight.options, replace(sheet, side=side_spelled(fight, sheet.side)), "")


def _fighter(fight: Fight, who: str, profile: Profile, command: cmd.Adjust) -> Fighter:
    given = {field: value for name, field in _FIGHTER_FIELDS.items() if (value := getattr(command, name)) is not None}
    fighter = replace(fight.fighters[who], **given)
    weapon = fighter.weapon if fighter.weapon in profile.weapons else next(iter(profile.weapons))
    if command.weapon is not None:
        if not (found := gear.known(command.weapon, profile.weapons)):
            raise Refusal("no_such_weapon", f"{profile.name} has no {command.weapon!r}. {suggest('', profile.weapons)}")
        weapon = found[0]
    locks = fighter.locks | {known_fighter(fight, holder): dice for holder, dice in (command.locks or {}).items()}
    if who in locks:
        raise Refusal("bad_value", "locks: a fighter cannot hold a Lock on themselves.")
    fighter = replace(
        fighter,
        weapon=weapon,
        dropped=tuple(name for name in fighter.dropped if name != weapon and name in profile.weapons),
        armor=fighter.armor | armor_of(fight.options, command.armor, "armor"),
        locks={holder: dice for holder, dice in locks.items() if dice},
    )
    return _revived(fight, fighter) if command.out == "" else fighter


def _revived(fight: Fight, fighter: Fighter) -> Fighter:
    """Back at once while scripts are being written, and otherwise at the next exchange."""
    if not fighter.out:
        return fighter
    return replace(fighter, out="", enters=max(fight.exchange + (fight.phase not in ("position", "script")), 1))


def _set_advantage(play: P, who: str, foe: str, how: str) -> None:
    fight = play.game
    if pair_key(who, foe) not in fight.pairs:
        raise Refusal("not_engaged", f"{fight.name(who)} and {fight.name(foe)} are not engaged. Pair them first.")
    holder, other = (foe, who) if how == "ceded" else (who, foe)
    play.emit(ev.AdvantageTaken(holder, other, _RULED, held=how != "neither"))


def _set(play: P, who: str, profile: Profile, fighter: Fighter, recovery: bool = False) -> None:
    fight = play.game
    fighter = replace(fighter, toll=ratings.toll_of(fight.options, fighter.wounds, profile.reflexes))
    was, now = (
        dict(
            _values("", {**_plain(one), **_plain(other), "hesitation": one.hesitation, "hesitating": other.hesitation})
        )
        for one, other in ((fight.profiles[who], fight.fighters[who]), (profile, fighter))
    )
    changes = [wheel_ev.Change(what, was.get(what, "none"), now.get(what, "none")) for what in {**was, **now}]
    changes = [change for change in changes if change.was != change.now]
    if (profile, fighter) != (fight.profiles[who], fight.fighters[who]):
        play.emit(wheel_ev.FighterAdjusted(who, tuple(changes), public(profile), fighter, recovery))
        # Only a fighter who entered under version 1 of the rules has the GM's notes in their profile.
        if public(profile) != profile:
            play.emit(NotesSealed(who, profile.notes))


def _plain(value: Profile | Fighter) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(value)
    return {name: each for name, each in fields.items() if name not in ("toll", "stated", "enters")}


def _values(path: str, value: object) -> Iterator[tuple[str, str]]:
    """Every single value in words, by what a player would call it. A weapon or a piece of armor is one value."""
    if isinstance(value, dict) and path.startswith("weapons "):
        yield (
            path.removeprefix("weapons "),
            "{skill}, {length}, IMS {ims[0]}/{ims[1]}/{ims[2]}, Add {add}, VA {va}, speed {speed}".format(**value),
        )
    elif isinstance(value, dict) and path.startswith("armor "):
        yield path, "{name}, {left}D".format(**value)
    elif isinstance(value, dict):
        for name, each in value.items():
            yield from _values(
                f"{path} {name.replace('_', ' ')}".removeprefix("stats").removeprefix("skills").strip(), each
            )
    elif isinstance(value, tuple | list):
        yield path, ", ".join(map(str, value)) or "none"
    else:
        yield (
            path,
            ("yes" if value else "no") if isinstance(value, bool) else "none" if value in (None, "") else str(value),
        )


def add_modifier(play: P, command: cmd.AddModifier) -> None:
    fight, who = play.game, known_fighter(play.game, command.combatant)
    if not (command.dice or command.ob):
        raise Refusal("no_change", "A modifier needs `dice` or `ob`.")
    if len(fight.fighters[who].modifiers) >= MAX_MODIFIERS:
        raise Refusal("too_many_modifiers", f"A fighter holds {MAX_MODIFIERS} modifiers at most.")
    ability = known_ability(fight, who, command.ability) if command.ability else ""
    modifier = Modifier(
        command.name, command.dice, command.ob, "lasting" if command.lasting else "test", "gm_modifier", ability
    )
    play.emit(wheel_ev.ModifierAdded(who, modifier))


def remove_modifier(play: P, command: cmd.RemoveModifier) -> None:
    who = known_fighter(play.game, command.combatant)
    held = play.game.fighters[who].modifiers
    if command.name not in (names := [each.name for each in held]):
        raise Refusal("no_such_modifier", f"{play.game.name(who)} has no {command.name!r}. {suggest('', names)}")
    left = tuple(each for each in held if each.name != command.name)
    play.emit(wheel_ev.ModifiersEnded(who, (command.name,), left, removed=True))


def recover(play: P, command: cmd.Recover) -> None:
    fight, who = play.game, known_fighter(play.game, command.combatant)
    profile, fighter, told = fight.profiles[who], fight.fighters[who], len(play.events)
    whole = command.wounds is None and command.repair is None
    healed = Counter(fighter.wounds if whole else command.wounds)
    if missing := healed - Counter(fighter.wounds):
        raise Refusal("no_such_wound", f"{profile.name} has no such {next(iter(missing))} wound to heal.")
    wounds = tuple((Counter(fighter.wounds) - healed).elements())
    mended = fighter.armor if whole else command.repair or ()
    earned = asdict(command.artha)
    fighter = replace(
        fighter,
        wounds=wounds if healed else fighter.wounds,
        toll=ratings.toll_of(fight.options, wounds, profile.reflexes),
        armor={
            place: replace(piece, lost=0, left=piece.left + piece.lost) if place in mended else piece
            for place, piece in fighter.armor.items()
        },
        artha=Artha(**{kind: min(held + earned[kind], MAX_ARTHA) for kind, held in asdict(fighter.artha).items()}),
    )
    if fighter.out in ("incapacitated", "dying") and not harm.downfall(profile, fighter):
        fighter = _revived(fight, fighter)
    _set(play, who, profile, fighter, recovery=True)
    if len(play.events) == told:
        raise Refusal("no_change", f"{profile.name} has nothing to recover from.")
