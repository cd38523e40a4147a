"""What a script may hold, and sealing, unlocking and changing one."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from msgspec.structs import replace

from tiltyard.domain.engine.api import Refusal, key_of, suggest
from tiltyard.domain.wheel.character import gear, ratings
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS, needs_foe, title
from tiltyard.domain.wheel.fight.rules.roster import still_fighting
from tiltyard.domain.wheel.fight.state import VOLLEYS, Fight, P
from tiltyard.domain.wheel.fight.view import Limits, unrevealed
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import Profile, Weapon
from tiltyard.events.wheel.moves import Move, Volley

Forbid = Callable[[str, str], None]
Script = tuple[Volley, ...]

_GEARED = ("great_strike", "block_and_strike", "lock", "throw")


def _refuse(code: str, message: str) -> None:
    raise Refusal(code, message)


def targets(fight: Fight, who: str) -> list[str]:
    """The foes in reach, engaged ones first."""
    engaged = fight.engaged(who)
    return sorted(fight.foes(who), key=lambda foe: foe not in engaged)


def _lack(profile: Profile, weapon: Weapon, action: str) -> tuple[str, str] | None:
    """The refusal that the fighter's gear earns an action."""
    if action == "great_strike" and profile.shield:
        return "two_hands", f"Great Strike takes both hands, and {profile.name} carries a shield."
    if action == "block_and_strike" and not (profile.shield or profile.two_weapons):
        return "shield_needed", "Block and Strike needs a shield or two-weapon training."
    if action in ("lock", "throw") and weapon.name != gear.FIST and (profile.shield or weapon.hands == 2):
        return "free_hand", f"{title(action)} needs a free hand, and {profile.name} has none."
    return None


def _draw_cost(fight: Fight, who: str, weapon: Weapon) -> int:
    readied = weapon.readied and weapon.name not in fight.fighters[who].dropped
    return fight.options.readied_cost if readied else _cost(fight, "draw_weapon")


def _cost(fight: Fight, action: str) -> int:
    return fight.options.costs.get(action, ACTIONS[action].cost)


def _unfinished(fight: Fight, who: str) -> Move | None:
    """The move that the last exchange left half done."""
    begun = fight.tempos[who].begun
    return None if _doomed(fight, who) else begun


def _doomed(fight: Fight, who: str) -> int:
    fighter = fight.fighters[who]
    return fighter.hesitation + fighter.lost_actions


def _rest_of(begun: Move | None) -> tuple[Move, ...]:
    return tuple(replace(begun, part=part) for part in range(begun.part + 1, begun.cost + 1)) if begun else ()


def limits(fight: Fight, who: str) -> Limits:
    profile, weapon, foes, allies = fight.profiles[who], fight.weapon(who), targets(fight, who), fight.allies(who)
    barred = {action: lack[1] for action in _GEARED if (lack := _lack(profile, weapon, action))}
    if not foes:
        aimed = [name for name, action in ACTIONS.items() if action.target == "foe" and name != "change_stance"]
        barred |= dict.fromkeys(aimed, "No foe is in reach.")
    if not allies:
        barred["command"] = "There is no ally to command."
    return Limits(
        barred,
        tuple(foes),
        tuple([foe for foe in fight.engaged(who) if foe in foes]),
        tuple(allies),
        {name: _draw_cost(fight, who, each) for name, each in profile.weapons.items()},
        None if weapon.speed == "X" else weapon.speed,
        0 if _doomed(fight, who) else fight.tempos[who].strikes,
        _rest_of(_unfinished(fight, who)),
        _doomed(fight, who),
    )


def _action_of(move: Move) -> str:
    action = move.action if move.action in ACTIONS else key_of(move.action)
    if action not in ACTIONS:
        raise Refusal("no_such_action", f"{move.action!r} is not an action. {suggest(action, ACTIONS)}")
    return action


def _target(fight: Fight, who: str, move: Move) -> str:
    friendly = ACTIONS[move.action].target == "ally"
    if not (friendly or needs_foe(move)):
        return ""
    if not friendly and fight.reaches(who, move.target):
        return move.target
    name, among = title(move.action), fight.allies(who) if friendly else fight.foes(who)
    if move.target in among:
        return move.target
    if not move.target:
        likely = among if friendly else [foe for foe in fight.engaged(who) if foe in among] or among
        if len(likely) == 1 or (not among and move.action == "change_stance"):
            return "".join(likely)
        if likely:
            raise Refusal("target_needed", f"{name} has one target. {suggest('', among)}")
        raise Refusal("no_target", f"{name} needs {'an ally' if friendly else 'a foe in reach'}, and there is none.")
    if move.target not in fight.fighters:
        raise Refusal("no_target", f"There is no fighter {move.target!r}. {suggest(move.target, among)}")
    whom = fight.name(move.target)
    if not fight.fights(move.target):
        raise Refusal("no_target", f"{whom} is not in the fight.")
    if friendly or fight.profiles[move.target].side == fight.profiles[who].side:
        raise Refusal("no_target", f"{name} is aimed at {'an ally' if friendly else 'a foe'}, and {whom} is not one.")
    raise Refusal("out_of_reach", f"{whom} has disengaged, and is out of reach until someone engages again.")


def _filled_in(fight: Fight, who: str, move: Move, weapon: Weapon, forbid: Forbid) -> Move:
    """A move's first action, with only the fields that it uses and nothing left to guess."""
    profile, action = fight.profiles[who], _action_of(move)
    if lack := _lack(profile, weapon, action):
        forbid(*lack)
    filled = Move(action, move.target, cost=_cost(fight, action))
    if action == "change_stance":
        usual = fight.fighters[who].stance != "defensive"
        filled = replace(filled, stance=move.stance or ("defensive" if usual else "neutral"))
    elif action == "great_strike":
        filled = replace(filled, bonus=move.bonus or "damage")
    elif action in ("push", "lock"):
        trained = ratings.exponent(profile.skills.get("brawling", "0")) >= ratings.exponent(profile.stats["power"])
        filled = replace(filled, ability=move.ability or ("brawling" if trained else "power"))
    elif action == "charge":
        filled = replace(filled, tackle=move.tackle)
    elif action == "draw_weapon":
        drawn = _to_draw(profile, move.weapon, weapon)
        filled = replace(filled, weapon=drawn.name, cost=_draw_cost(fight, who, drawn))
    elif action == "physical_action":
        filled = replace(filled, what=move.what)
    elif action == "assess":
        if move.cost > fight.options.assess_limit:
            forbid("assess_limit", f"An Assess takes {fight.options.assess_limit} actions at most.")
        filled = replace(filled, what=move.what, cost=max(move.cost, filled.cost))
    return replace(filled, target=_target(fight, who, filled))


def _to_draw(profile: Profile, name: str, in_hand: Weapon) -> Weapon:
    if not name:
        return next((each for each in profile.weapons.values() if each.name not in (in_hand.name, gear.FIST)), in_hand)
    if found := gear.known(name, profile.weapons):
        return profile.weapons.get(name, found[1])
    raise Refusal("no_such_weapon", f"{profile.name} has no {name!r}. {suggest('', profile.weapons)}")


def _sequence(
    fight: Fight, who: str, volleys: Sequence[Volley], begun: Move | None, forbid: Forbid, kept: Sequence[Move] = ()
) -> Script:
    """Numbers each move's parts, and holds the actions to their order. The moves in `kept` were legal when written."""
    profile, weapon = fight.profiles[who], fight.weapon(who)
    run = 0 if _doomed(fight, who) else fight.tempos[who].strikes
    script = []
    for volley in volleys:
        moves: list[Move] = []
        for written in volley:
            if begun and _action_of(written) == begun.action:
                move = _going_on(fight, who, begun, written)
            else:
                if begun:
                    name = title(begun.action)
                    forbid("unfinished_move", f"{name} takes {begun.cost} actions in a row, and has only {begun.part}.")
                legal = any(written is each for each in kept)
                move = replace(written, part=1) if legal else _filled_in(fight, who, written, weapon, forbid)
                if ACTIONS[move.action].first and moves:
                    forbid("charge_first", "A Charge must be the first action of its volley.")
            begun = move if move.part < move.cost else None
            run = run_after(run, move)
            if ACTIONS[move.action].strike and weapon.speed != "X" and run + bool(begun) > weapon.speed:
                forbid("weapon_speed", f"{weapon.name} has speed {weapon.speed}: no more Strikes in a row than that.")
            if move.action == "draw_weapon" and not begun:
                weapon = profile.weapons.get(move.weapon, weapon)
            moves.append(move)
        script.append(tuple(moves))
    return tuple(script)


def _going_on(fight: Fight, who: str, begun: Move, written: Move) -> Move:
    """A move's next action. It can change nothing about the move, but for a target who has gone."""
    if begun.target and written.target not in ("", begun.target):
        if fight.reaches(who, begun.target) or begun.target in fight.allies(who):
            raise Refusal("one_move", f"The actions of one {title(begun.action)} have one target.")
        begun = replace(begun, target=_target(fight, who, replace(begun, target=written.target)))
    if begun.bonus and written.bonus not in (None, begun.bonus):
        raise Refusal("one_move", "A Great Strike's bonus is chosen on its first action.")
    return replace(begun, part=begun.part + 1)


def run_after(run: int, move: Move) -> int:
    """The Strikes in a row once this action is played. A move of several actions counts once."""
    return run + (move.part == move.cost) if ACTIONS[move.action].strike else 0


def checked(fight: Fight, who: str, volleys: Sequence[Volley], forbid: Forbid = _refuse) -> Script:
    """The script as it is sealed, or a refusal that names the rule."""
    name, actions, counts = fight.name(who), fight.fighters[who].toll.reflexes, [len(volley) for volley in volleys]
    if len(volleys) != VOLLEYS:
        raise Refusal("three_volleys", f"An exchange has 3 volleys, and this script has {len(volleys)}.")
    if sum(counts) != actions:
        advice = " Fill a spare action with wait." if sum(counts) < actions else ""
        forbid("action_count", f"{name}'s Reflexes give {actions} actions, and this script has {sum(counts)}.{advice}")
    if max(counts) - min(counts) > 1:
        legal = " or ".join("/".join(map(str, spread)) for spread in ratings.spreads(sum(counts)))
        forbid("uneven_volleys", f"Actions are spread evenly, as {legal}, and not {'/'.join(map(str, counts))}.")
    return _sequence(fight, who, volleys, _unfinished(fight, who), forbid)


def laid_out(moves: Sequence[Move], spread: Sequence[int]) -> Script:
    return tuple(tuple(moves[start:end]) for start, end in pairwise(accumulate(spread, initial=0)))


def reusable(fight: Fight, who: str, volleys: Sequence[Volley]) -> Script:
    """An earlier script, turned on a foe who is still there. Empty if it is not legal now."""
    if not volleys:
        return ()
    foes, there = targets(fight, who), fight.active()
    mended = [
        tuple(replace(m, target=foes[0]) if foes and m.target not in there and m.action != "command" else m for m in v)
        for v in volleys
    ]
    try:
        return checked(fight, who, mended)
    except Refusal:
        return ()


def default_script(fight: Fight, who: str) -> Script:
    """The draft that was unlocked, or the standing script, or else one that only keeps the fighter safe."""
    for earlier in (tuple(unrevealed(fight, who).values()), fight.standing.get(who) or ()):
        if script := reusable(fight, who, earlier):
            return script
    fighter, actions = fight.fighters[who], fight.fighters[who].toll.reflexes
    guard = Move("avoid")
    if fighter.stance == "aggressive":
        guard = Move("block", foes[0]) if (foes := targets(fight, who)) else Move("wait")
    rise = [Move("get_up")] * _cost(fight, "get_up") * (fighter.down and not _doomed(fight, who))
    moves = [*_rest_of(_unfinished(fight, who)), *rise, *[guard] * actions]
    return laid_out(moves, ratings.spreads(actions)[0])


def _seal(play: P, who: str, script: Script) -> None:
    """Every volley still to come is sealed, changed or not, so that the log does not show which one changed."""
    play.emit(
        *[wheel_ev.VolleyScripted(who, number, moves) for number, moves in enumerate(script, play.game.volley + 1)]
    )


def script(play: P, command: cmd.Script) -> None:
    volleys = checked(play.game, command.combatant, command.volleys, play.forbid)
    _seal(play, command.combatant, volleys)
    play.emit(wheel_ev.ScriptLocked(command.combatant, play.game.fighters[command.combatant].toll.reflexes))


def unready(fight: Fight) -> list[str]:
    return [who for who in fight.active() if not fight.tempos[who].ready] if fight.phase == "script" else []


def unlock(play: P, command: cmd.Unlock) -> None:
    fight, who = play.game, still_fighting(play.game, command.combatant)
    if not fight.tempos[who].ready:
        raise Refusal("not_locked", f"{fight.name(who)} has no locked script.")
    if not unready(fight):
        raise Refusal("scripts_revealed", "The last script is in, so none can be unlocked.")
    play.emit(wheel_ev.ScriptUnlocked(who))


def set_standing(play: P, command: cmd.StandingScript) -> None:
    fight, who = play.game, still_fighting(play.game, command.combatant)
    # It is for exchanges to come, so what this one has left half done does not bear on it.
    rested = replace(fight, tempos={**fight.tempos, who: replace(fight.tempos[who], begun=None, strikes=0)})
    play.emit(wheel_ev.StandingScriptSet(who, checked(rested, who, command.volleys) if command.volleys else ()))


def keep_script(play: P, command: cmd.KeepScript) -> None:
    play.emit(ev.ScriptKept(command.combatant))


def forfeit(play: P, command: cmd.Forfeit) -> None:
    fight, who = play.game, command.combatant
    volleys = unrevealed(fight, who)
    spots = {(number, n): move for number, moves in volleys.items() for n, move in enumerate(moves, 1)}
    given_up, changed = ((spot.volley, spot.action) for spot in (command.give_up, command.change))
    for volley, action in (given_up, changed):
        if (volley, action) not in spots:
            raise Refusal("no_such_spot", f"Volley {volley} has no unrevealed action {action}.")
    if given_up == changed:
        raise Refusal("same_spot", "One action is forfeited to change another: pick two.")
    kept = [move for spot, move in spots.items() if spot not in (given_up, changed)]
    spots[changed] = command.to
    del spots[given_up]
    rest = [tuple(move for (volley, _), move in spots.items() if volley == number) for number in volleys]
    first = next(iter(spots.values()))
    # What is left may open with the end of a move that the last volley began.
    begun = replace(first, part=first.part - 1) if first.part > 1 and first is not command.to else None
    script = _sequence(fight, who, rest, begun, play.forbid, kept)
    play.emit(ev.ActionForfeited(who))
    _seal(play, who, script)
