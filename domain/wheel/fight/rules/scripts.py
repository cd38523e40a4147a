"""The order that a script's actions must keep, and the scripts that stand in when none is written."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Refusal
from tiltyard.domain.wheel import commands as wheel_cmd
from tiltyard.domain.wheel import scripting
from tiltyard.domain.wheel.fight.rules import aims
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS, name_of
from tiltyard.domain.wheel.fight.rules.moves import action_of, can_turn, cost_of, first_action, later_action
from tiltyard.domain.wheel.fight.state import Fight, P
from tiltyard.domain.wheel.roster import still_fighting
from tiltyard.domain.wheel.scripting import Forbid, Script, laid_out, refuse, spreads
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel.characters import Weapon
from tiltyard.events.wheel.moves import Move, Volley


class Flow(Struct, frozen=True, gc=False):
    """What the actions so far leave for the next one."""

    weapon: Weapon
    strikes: int = 0
    """The run of Strikes."""
    begun: Move | None = None
    """The latest action of a move that is not finished."""


def actions_lost(fight: Fight, who: str) -> int:
    """How many of the fighter's coming actions will be lost or turn into hesitation."""
    fighter = fight.fighters[who]
    return fighter.hesitation + fighter.lost_actions


def flow_now(fight: Fight, who: str) -> Flow:
    """A lost action ends both a run of Strikes and a move that is half done."""
    tempo, weapon = fight.tempos[who], fight.weapon(who)
    return Flow(weapon) if actions_lost(fight, who) else Flow(weapon, tempo.strikes, tempo.begun)


def rest_of(begun: Move | None) -> tuple[Move, ...]:
    """The actions that finish a move."""
    return tuple(replace(begun, part=part) for part in range(begun.part + 1, begun.cost + 1)) if begun else ()


def strikes_after(strikes: int, move: Move) -> int:
    """The Strikes in a row once this action is played. A move of several actions counts once."""
    return strikes + (move.part == move.cost) if ACTIONS[move.action].strike else 0


def read_action(
    fight: Fight, who: str, flow: Flow, written: Move, forbid: Forbid, *, opens_volley: bool, sealed: bool = False
) -> tuple[Move, Flow]:
    """One action as it will be sealed, and what it leaves. One that is `sealed` already keeps its particulars."""
    weapon, begun = flow.weapon, flow.begun
    if begun and action_of(written) == begun.action:
        move = later_action(fight, who, begun, written)
    else:
        if begun:
            name = name_of(begun.action)
            forbid("unfinished_move", f"{name} takes {begun.cost} actions in a row, and has only {begun.part}.")
        move = replace(written, part=1) if sealed else first_action(fight, who, written, weapon, forbid)
        if ACTIONS[move.action].first and not opens_volley:
            forbid("charge_first", "A Charge must be the first action of its volley.")
    unfinished, strikes = move.part < move.cost, strikes_after(flow.strikes, move)
    if ACTIONS[move.action].strike and weapon.speed != "X" and strikes + unfinished > weapon.speed:
        forbid("weapon_speed", f"{weapon.name} has speed {weapon.speed}: no more Strikes in a row than that.")
    if move.action == "draw_weapon" and not unfinished:
        weapon = fight.profiles[who].weapons.get(move.weapon, weapon)
    return move, Flow(weapon, strikes, move if unfinished else None)


def read_volleys(
    fight: Fight, who: str, flow: Flow, volleys: Sequence[Volley], forbid: Forbid, sealed: Sequence[Move] = ()
) -> Script:
    """The moves in `sealed` were legal when they were written, so only their order is checked again."""
    script, sealed_ids = [], set(map(id, sealed))
    for volley in volleys:
        read: list[Move] = []
        for written in volley:
            was_sealed = id(written) in sealed_ids
            move, flow = read_action(fight, who, flow, written, forbid, opens_volley=not read, sealed=was_sealed)
            read.append(move)
        script.append(tuple(read))
    return tuple(script)


def check_length(fight: Fight, who: str, volleys: Sequence[Volley], forbid: Forbid = refuse) -> None:
    scripting.check_shape(volleys, fight.fighters[who].toll.reflexes, f"{fight.name(who)}'s Reflexes", forbid)


def checked(fight: Fight, who: str, volleys: Sequence[Volley], forbid: Forbid = refuse) -> Script:
    """The script as it is sealed, or a refusal that names the rule."""
    check_length(fight, who, volleys, forbid)
    return read_volleys(fight, who, flow_now(fight, who), volleys, forbid)


def for_this_exchange(fight: Fight, who: str, volleys: Sequence[Volley]) -> Script:
    """An earlier exchange's script, or the standing one, turned on the present foe. It spends no Persona."""
    return tuple(
        tuple(aims.at_present_foe(fight, who, replace(move, persona=0)) for move in volley) for volley in volleys
    )


def unlocked(fight: Fight, who: str) -> Script:
    """The script that was locked for this exchange and then taken back, if there is one."""
    return tuple(
        tuple(aims.as_unlocked(fight, who, move) for move in volley) for volley in fight.unrevealed(who).values()
    )


def if_legal(fight: Fight, who: str, volleys: Sequence[Volley]) -> Script:
    """The script as it would be sealed, or else an empty one."""
    try:
        return checked(fight, who, volleys) if volleys else ()
    except Refusal:
        return ()


def to_finish(fight: Fight, who: str) -> tuple[Move, ...]:
    """The actions that must open the script, to finish a move of the last exchange."""
    begun = flow_now(fight, who).begun
    return rest_of(aims.at_present_foe(fight, who, begun) if begun and can_turn(fight, who, begun) else begun)


def default_script(fight: Fight, who: str) -> Script:
    """The draft that was unlocked, or the standing script, or else one that only keeps the fighter safe."""
    for earlier in (unlocked(fight, who), for_this_exchange(fight, who, fight.standing.get(who) or ())):
        if script := if_legal(fight, who, earlier):
            return script
    return safe_script(fight, who, to_finish(fight, who))


def safe_script(fight: Fight, who: str, opening: Sequence[Move]) -> Script:
    fighter, actions = fight.fighters[who], fight.fighters[who].toll.reflexes
    guard = Move("avoid")
    if fighter.stance == "aggressive":
        guard = Move("block", foes[0]) if (foes := fight.targets(who)) else Move("wait")
    moves = list(opening)
    if fighter.down and not actions_lost(fight, who):
        moves += [Move("get_up")] * cost_of(fight, "get_up")
    return laid_out(moves + [guard] * actions, spreads(actions)[0])


def script(play: P, command: wheel_cmd.Script) -> None:
    fight, who = play.game, command.combatant
    scripting.lock(play, who, checked(fight, who, command.volleys, play.forbid), fight.fighters[who].toll.reflexes)


def set_standing(play: P, command: wheel_cmd.StandingScript) -> None:
    fight, who = play.game, still_fighting(play.game, command.combatant)
    # It is for exchanges to come, so what this one has left half done does not bear on it.
    rested = replace(fight, tempos={**fight.tempos, who: replace(fight.tempos[who], begun=None, strikes=0)})
    play.emit(wheel_ev.StandingScriptSet(who, checked(rested, who, command.volleys) if command.volleys else ()))
