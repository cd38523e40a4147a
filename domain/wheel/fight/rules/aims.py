"""Whom an action turns on when its target has gone, or the GM has paired its owner with someone else."""

from msgspec.structs import replace

from tiltyard.domain.wheel.fight.rules.actions import ACTIONS
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.events.wheel.moves import Move


def has_gone(fight: Fight, who: str, move: Move) -> bool:
    return not (move.target in fight.allies(who) if move.action == "command" else fight.reaches(who, move.target))


def is_parted_from(fight: Fight, who: str, foe: str) -> bool:
    """Whether the GM has parted the two since the fighter's script was locked, and they have not met again."""
    return foe in fight.tempos[who].turned_from and foe not in fight.engaged(who)


def in_place_of_target(fight: Fight, who: str, move: Move) -> list[str] | None:
    """Those whom a locked action can turn on, the likeliest first. None if it keeps its target."""
    if not move.target:
        return None
    if has_gone(fight, who, move):
        return fight.allies(who) if move.action == "command" else fight.targets(who)
    if not is_parted_from(fight, who, move.target):
        return None
    foes, engaged = fight.targets(who), fight.engaged(who)
    return [foe for foe in foes if foe in engaged] or sorted(foes, key=lambda foe: foe == move.target)


def at_present_foe(fight: Fight, who: str, move: Move) -> Move:
    """A move of an earlier exchange, turned on a foe whom the fighter faces now."""
    foes, engaged = fight.targets(who), fight.engaged(who)
    still_faced = move.target in foes and (move.target in engaged or not engaged)
    if still_faced or not foes or ACTIONS[move.action].target != "foe" or move.stance == "aggressive":
        return move
    return replace(move, target=foes[0])


def as_unlocked(fight: Fight, who: str, move: Move) -> Move:
    """A move of this exchange keeps its target, engaged or not, unless that one has left or was taken away."""
    is_stale = not fight.takes_part(move.target) or is_parted_from(fight, who, move.target)
    return at_present_foe(fight, who, move) if is_stale else move
