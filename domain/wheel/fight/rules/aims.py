"""Whom an action turns on when its target has gone, or the GM has paired its owner with someone else."""

from collections.abc import Sequence

from msgspec.structs import replace

from tiltyard.domain.wheel.fight.rules.actions import ACTIONS
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.events.wheel.moves import Move

NOBODY = "@none"
"""The pick that gives an action no new target."""


def has_gone(fight: Fight, who: str, move: Move) -> bool:
    return not (move.target in fight.allies(who) if move.action == "command" else fight.reaches(who, move.target))


def is_parted_from(fight: Fight, who: str, foe: str) -> bool:
    """Whether the GM has parted the two since the fighter's script was locked, and they have not met again."""
    return foe in fight.tempos[who].turned_from and foe not in fight.engaged(who)


def _just_parted(fight: Fight, who: str) -> list[str]:
    """The foes whom the GM has taken from the fighter in this exchange."""
    pairs = [each.pair for each in fight.set_aside.values() if each.moment[0] == fight.exchange]
    parted = [
        pair.foe if pair.combatant == who else pair.combatant for pair in pairs if who in (pair.combatant, pair.foe)
    ]
    return [foe for foe in parted if foe not in fight.engaged(who)]


def likeliest_foes(fight: Fight, who: str) -> list[str]:
    """All in reach: those who are faced, the longest first, then the least engaged, and last the ones just parted."""
    foes, parted = fight.foes(who), _just_parted(fight, who)
    faced = [foe for foe in fight.engaged(who) if foe in foes]
    others = [foe for foe in foes if foe not in faced]
    return faced + sorted(others, key=lambda foe: (foe in parted, len(fight.engaged(foe))))


def choice_about(who: str, move: Move) -> str:
    """One choice of a new target covers all of a fighter's actions at the old one."""
    return f"{who}/{move.target}"


def in_place_of_target(fight: Fight, who: str, move: Move, attackers: Sequence[str] = ()) -> list[str] | None:
    """Those whom a locked action can turn on, the likeliest first. None if it keeps its target.

    The `attackers` are those who attack the fighter in this very action.
    """
    if not move.target:
        return None
    picked = fight.picks.get(f"@exchange/retarget/{choice_about(who, move)}", "")
    if has_gone(fight, who, move):
        others = fight.allies(who) if move.action == "command" else fight.targets(who)
        return [picked] if picked in others else others
    if move.target not in fight.tempos[who].turned_from:
        return None
    if picked == NOBODY:
        return []
    if fight.reaches(who, picked) and not is_parted_from(fight, who, picked):
        return None if picked == move.target else [picked]
    if not is_parted_from(fight, who, move.target):
        return None
    foes, engaged = fight.targets(who), fight.engaged(who)
    if any(foe in engaged for foe in foes):
        return [foe for foe in foes if foe in engaged or foe in attackers]
    return sorted(likeliest_foes(fight, who), key=lambda foe: foe not in attackers)


def at_present_foe(fight: Fight, who: str, move: Move) -> Move:
    """A move of an earlier exchange, turned on a foe whom the fighter faces now."""
    engaged, parted = fight.engaged(who), _just_parted(fight, who)
    foes = likeliest_foes(fight, who) if parted else fight.targets(who)
    still_faced = move.target in foes and (move.target in engaged or not (engaged or move.target in parted))
    if still_faced or not foes or ACTIONS[move.action].target != "foe" or move.stance == "aggressive":
        return move
    return replace(move, target=foes[0])


def as_unlocked(fight: Fight, who: str, move: Move) -> Move:
    """A move of this exchange keeps its target, engaged or not, unless that one has left or was taken away."""
    is_stale = not fight.takes_part(move.target) or is_parted_from(fight, who, move.target)
    return at_present_foe(fight, who, move) if is_stale else move
