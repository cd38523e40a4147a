"""Who takes part: entering from a sheet, and the party that goes on to the next encounter."""

from collections.abc import Mapping

from msgspec.structs import replace

from tiltyard.domain.engine.api import Play, Refusal, Tally, spelled_alike, suggest, wrong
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


def enter(play: Play[C], sheet: Sheet, exchange: int, where: str) -> list[str]:
    """Returns the ids of the sheet's copies. `where` is the sheet's place in its file, for a refusal to name."""
    options = play.game.options
    profile = profile_of(options, sheet, where)
    fighter = fighter_of(options, sheet, profile, exchange, where)
    # An id and a name are cut short to leave room for the number.
    copies = {f"{sheet.id[:37]}-{n}": f"{sheet.name[:77]} {n}" for n in range(1, sheet.count + 1)}
    names = copies if sheet.count > 1 else {sheet.id: sheet.name}
    for who, name in names.items():
        if who in play.game.fighters:
            wrong(f"{where}.id", f"{who!r} is taken.")
        play.enrol(who, name, profile.player)
        play.emit(ev.FighterEntered(who, public(replace(profile, name=name)), fighter))
        if not profile.player:
            play.emit(NotesSealed(who, profile.notes))
    return list(names)


def group_of(name: str) -> str:
    """The "Guard" of "Guard 3", or "" for a name with no number. The log marks a sheet's copies in no other way."""
    group, _, number = name.rpartition(" ")
    return group if number.isdecimal() else ""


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
