"""A ruling that moves a fighter's counts up or down, so that it keeps whatever play has done to them meanwhile."""

from collections import Counter

from msgspec.structs import asdict, replace

from tiltyard.domain.engine.api import Refusal
from tiltyard.domain.wheel.character.profiles import armor_entry
from tiltyard.domain.wheel.character.sheet import MAX_WOUNDS, ArmorEntry, Place
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.domain.wheel.roster import known_fighter
from tiltyard.events.wheel.characters import Artha, Fighter
from tiltyard.events.wheel.options import Severity

MOST = 99


def _moved(count: int, by: int) -> int:
    return min(max(count + by, 0), MOST)


def worked_in(fight: Fight, command: cmd.Adjust) -> cmd.Adjust:
    """The same ruling, with each count of its `by` set to the value that it comes to."""
    if command.by is None:
        return command
    by, fighter = command.by, fight.fighters[known_fighter(fight, command.combatant)]
    values: dict[str, object] = {}
    if by.wounds:
        values["wounds"] = _wounds(fighter, by)
    if by.artha:
        held = asdict(fighter.artha)
        values["artha"] = Artha(**held | {kind: _moved(held[kind], points) for kind, points in by.artha.items()})
    if by.armor_lost:
        values["armor"] = _armor(fighter, by)
    if by.locks:
        values["locks"] = {foe: _moved(fighter.locks.get(foe, 0), dice) for foe, dice in by.locks.items()}
    if by.hesitating:
        values["hesitating"] = _moved(fighter.hesitation, by.hesitating)
    if by.lost_actions:
        values["lost_actions"] = _moved(fighter.lost_actions, by.lost_actions)
    for field in values:
        if getattr(command, field) is not None:
            raise Refusal("bad_value", f"{field}: a ruling sets this or moves it with `by`, and cannot do both.")
    return replace(command, by=None, **values)


def _wounds(fighter: Fighter, by: cmd.Counts) -> tuple[Severity, ...]:
    """Those that stay keep their order, and the latest of a severity is the first to go."""
    wounds, change = list(reversed(fighter.wounds)), Counter(by.wounds)
    for severity in (-change & Counter(wounds)).elements():
        wounds.remove(severity)
    return (*reversed(wounds), *change.elements())[:MAX_WOUNDS]


def _armor(fighter: Fighter, by: cmd.Counts) -> dict[Place, ArmorEntry]:
    return {
        place: armor_entry(replace(piece, lost=_moved(piece.lost, by.armor_lost[place])))
        for place, piece in fighter.armor.items()
        if place in by.armor_lost
    }
