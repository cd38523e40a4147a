"""Who takes part: entering from a sheet, and the party that goes on to the next encounter."""

from collections.abc import Mapping, Sequence
from itertools import count, islice

from msgspec.structs import replace

from tiltyard.domain.engine.api import (
    Play,
    Refusal,
    Tally,
    as_it_reads,
    cast_told_apart,
    numbered,
    spelled_alike,
    suggest,
    told_apart,
    unnumbered,
    wrong,
)
from tiltyard.domain.wheel.character.notes import public
from tiltyard.domain.wheel.character.profiles import fighter_of, profile_of, sheet_of
from tiltyard.domain.wheel.character.sheet import Sheet
from tiltyard.domain.wheel.state import C, Conflict
from tiltyard.events.table import NotesSealed
from tiltyard.events.wheel import events as ev


def known_fighter(conflict: Conflict, who: str) -> str:
    if who not in conflict.fighters:
        raise Refusal("no_such_combatant", f"There is no fighter {who!r}. {suggest(who, conflict.fighters)}")
    return who


def still_fighting(conflict: Conflict, who: str) -> str:
    if conflict.fighters[known_fighter(conflict, who)].out:
        raise Refusal("out_of_fight", f"{conflict.name(who)} is out of the fight.")
    return who


def side_spelled(conflict: Conflict, side: str) -> str:
    """As the encounter already spells it, so that "Crew" does not fight "crew"."""
    return spelled_alike([*(profile.side for profile in conflict.profiles.values()), side])[-1]


def named_for_file(play: Play[C], sheets: Sequence[Sheet]) -> list[Sheet]:
    """Those who enter alone are told apart. Copies are numbered around them as they enter."""
    alone = iter(cast_told_apart(play, [sheet for sheet in sheets if sheet.count == 1]))
    return [next(alone) if sheet.count == 1 else sheet for sheet in sheets]


def name_apart(play: Play[C], who: str, name: str) -> str:
    """Numbered, if another fighter has it."""
    return told_apart(play, name, [each.name for other, each in play.game.profiles.items() if other != who])


def _copies(play: Play[C], sheet: Sheet, cast: Sequence[Sheet]) -> dict[str, str]:
    """By id, their names. They take the lowest numbers that nobody has had: five more guards are 6 to 10."""
    house, alone = play.table.house, [other for other in cast if other.count == 1]
    # Players whose arrival was undone get their seats back. Any other seat is someone else's.
    seats = [seat for seat in house.seats if sheet.control == "gm" or seat not in house.control]
    ids = {*play.table.scene.enrolled, *seats, *(other.id for other in alone)}
    names = {as_it_reads(profile.name) for profile in play.game.profiles.values()}
    names |= {as_it_reads(other.name) for other in alone}
    if play.context.names_as_written:
        ids, names = set(), set()
    # An id is cut short to leave room for the number.
    every = ((f"{sheet.id[: 37 if n < 100 else 36]}-{n}", numbered(sheet.name, n)) for n in count(1))
    free = ((who, name) for who, name in every if who not in ids and as_it_reads(name) not in names)
    return dict(islice(free, sheet.count))


def enter(play: Play[C], sheet: Sheet, exchange: int, where: str, cast: Sequence[Sheet] = ()) -> list[str]:
    """Returns the ids of the sheet's copies.

    `where` is the sheet's place in its file, for a refusal to name, and `cast` is all of that file's sheets.
    """
    options = play.game.options
    profile = profile_of(options, sheet, where)
    fighter = fighter_of(options, sheet, profile, exchange, where)
    names = _copies(play, sheet, cast) if sheet.count > 1 else {sheet.id: name_apart(play, sheet.id, sheet.name)}
    for who, name in names.items():
        if who in play.game.fighters:
            wrong(f"{where}.id", f"{who!r} is taken.")
        play.enrol(who, name, profile.player)
        play.emit(ev.FighterEntered(who, public(replace(profile, name=name)), fighter))
        if not profile.player:
            play.emit(NotesSealed(who, profile.notes))
    return list(names)


def group_of(conflict: Conflict, who: str) -> str:
    """The "Guard" of "Guard 3", and of the "Guard" that it was copied from. The log marks copies in no other way."""
    group = unnumbered(conflict.name(who))
    names = [profile.name for profile in conflict.profiles.values()]
    return group if any(name != group and unnumbered(name) == group for name in names) else ""


def party(conflict: Conflict) -> list[Sheet]:
    return [_as_they_stand(conflict, who) for who in conflict.profiles]


def _as_they_stand(conflict: Conflict, who: str) -> Sheet:
    """A sheet's first weapon is the one in hand. One that was dropped is picked up afterwards, and put away."""
    profile, fighter = conflict.profiles[who], conflict.fighters[who]
    weapons = {fighter.weapon: conflict.weapon(who)} | profile.weapons
    return sheet_of(who, replace(profile, weapons=weapons, notes=conflict.notes_on(who)), fighter)


def tally(conflict: Conflict) -> Mapping[str, Tally]:
    """Wounds are counted in dice lost. There is no strain."""
    profiles = conflict.profiles
    return {
        who: Tally(profiles[who].side, fighter.toll.dice, 0, fighter.out != "")
        for who, fighter in conflict.fighters.items()
    }
