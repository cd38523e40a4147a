"""The course of an exchange: what is due next, the reveal of each volley, and the meeting of its actions."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from tiltyard.domain.engine.api import Pick, Reason
from tiltyard.domain.wheel import scripting, steel
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.fight.rules import aims, clash, effects, forfeits, harm, position, scripts
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS, name_of
from tiltyard.domain.wheel.fight.rules.gm import rulings
from tiltyard.domain.wheel.fight.state import Fight, P
from tiltyard.domain.wheel.scripting import VOLLEYS
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.fight import Act
from tiltyard.events.wheel.moves import Move

Work = Callable[[P], None]


def _next_work(fight: Fight) -> Work | None:
    if fight.offers:
        return None
    if fight.checks:
        return rulings.resolve_check
    if fight.effects:
        return effects.settle
    if len(fight.sides()) < 2:
        return _end
    if fight.reacting:
        return harm.react
    if fight.shaken:
        return steel.test
    if harm.who_has_fled(fight):
        return harm.let_flee
    if fight.phase == "clash":
        return clash.resolve
    if fight.phase == "volley":
        return _next_slot
    if fight.phase == "forfeit":
        return None if fight.may_forfeit else scripting.reveal
    if fight.waits_for_held_back():
        return None
    if position.next_due(fight):
        return position.contest
    if fight.phase == "position":
        return _call_scripts
    return None if scripting.unready(fight) else scripting.reveal


def due(fight: Fight) -> bool:
    return _next_work(fight) is not None


def step(play: P) -> bool:
    """A commit holds one reveal, or one slot with all that follows from it, or the top of an exchange."""
    work = _next_work(play.game)
    assert work is not None
    work(play)
    return _next_work(play.game) in (None, _next_slot, scripting.reveal, rulings.resolve_check)


def start(play: P) -> None:
    """A test is a step of its own, so that it can wait for artha or real dice, unless nobody is at the table yet."""
    _begin(play)
    while (work := _next_work(play.game)) in (_call_scripts, position.contest):
        if work is position.contest and play.table.seq and not position.is_even(play.game):
            return
        step(play)


def _begin(play: P) -> None:
    play.emit(wheel_ev.ExchangeBegan(play.game.exchange + 1))
    position.pair_off(play, [who for who, fighter in play.game.fighters.items() if not fighter.fleeing])


def _call_scripts(play: P) -> None:
    play.emit(wheel_ev.ScriptsCalled())


def _end(play: P) -> None:
    sides = play.game.sides()
    play.end(*((sides.pop(), "the last side standing") if sides else (None, "no side is left standing")))


def _end_volley(play: P) -> None:
    fight = play.game
    for pair in fight.pairs.values():
        frozen = [who for who in (pair.combatant, pair.foe) if fight.tempos[who].frozen]
        # If both hesitated for the whole volley, neither is left with the advantage.
        gainer = pair.other(frozen[0]) if len(frozen) == 1 else ""
        if frozen and pair.advantage != gainer:
            play.emit(ev.AdvantageTaken(pair.other(frozen[0]), frozen[0], Reason("hesitation_cedes"), bool(gainer)))
    if fight.volley == VOLLEYS:
        _begin(play)
    elif asked := forfeits.who_may(play):
        play.emit(ev.ForfeitsOffered(asked))
    else:
        scripting.reveal(play)


def _next_moves(fight: Fight) -> dict[str, Move]:
    """Each fighter's move for the volley's next slot."""
    found = {}
    for who, progress in fight.progress.items():
        revealed = progress.revealed
        if len(revealed) == fight.volley and len(revealed[-1]) > fight.slot and fight.takes_part(who):
            found[who] = revealed[-1][fight.slot]
    return found


def _next_slot(play: P) -> None:
    if moves := _next_moves(play.game):
        _meet(play, moves)
    else:
        _end_volley(play)


def _meet(play: P, moves: dict[str, Move]) -> None:
    fight, step = play.game, OpenStep(play, "exchange")
    acts = {who: _unplayed(fight, who, move) or _aimed(step, who, move) for who, move in moves.items()}
    step.wait()
    play.emit(ev.ActionsMet(fight.slot + 1, acts))
    for who, act in acts.items():
        if not act.instead and ACTIONS[act.move.action].category == "aggressive":
            position.engage(play, who, act.move.target, "attack_engages")


def _unplayed(fight: Fight, who: str, move: Move) -> Act | None:
    """What stands in the action's place, if something keeps the fighter from playing it at anyone."""
    fighter, tempo = fight.fighters[who], fight.tempos[who]
    if fight.actions_left(who) <= 0:
        return Act(move, "wounds", tempo.strikes)
    if fighter.hesitation:
        return Act(move, "hesitation")
    if fighter.lost_actions:
        return Act(move, "lost")
    begun = tempo.begun
    follows_on = begun and (begun.action, begun.part) == (move.action, move.part - 1)
    if move.part > 1 and not follows_on:
        return Act(move, "broken")
    if move.action == "avoid" and fighter.stance == "aggressive":
        return Act(move, "flinch")
    return None


def attackers_of(fight: Fight, who: str) -> list[str]:
    """Those who attack the fighter in the slot that is about to be played."""
    return [foe for foe, move in _next_moves(fight).items() if _attacked_by(fight, foe, move) == who]


def _attacked_by(fight: Fight, who: str, move: Move) -> str:
    """Whom the action attacks, if it is an attack and its target is not in doubt."""
    if ACTIONS[move.action].category != "aggressive" or _unplayed(fight, who, move):
        return ""
    others = aims.in_place_of_target(fight, who, move)
    return move.target if others is None else others[0] if len(others) == 1 else ""


def _aimed(step: OpenStep[Fight], who: str, move: Move) -> Act:
    fight, scripted_at = step.play.game, move.target
    attackers = attackers_of(fight, who) if aims.is_parted_from(fight, who, scripted_at) else ()
    if (others := aims.in_place_of_target(fight, who, move, attackers)) is not None:
        move = replace(move, target=_new_target(step, who, move, others))
        if not move.target and move.action != "change_stance":
            return Act(move, "no_target")
    is_turned = move.target not in ("", scripted_at)
    return Act(move, "", scripts.strikes_after(fight.tempos[who].strikes, move), turned=is_turned)


def _new_target(step: OpenStep[Fight], who: str, move: Move, others: Sequence[str]) -> str:
    """The pick holds for the rest of the exchange, for every action aimed at the one who has gone."""
    fight = step.play.game
    if len(others) < 2:
        return others[0] if others else ""
    picks = [
        *(Pick(other, fight.name(other)) for other in others),
        Pick(aims.NOBODY, "Nobody: lose the action"),
    ]
    text = f"The target of {fight.name(who)}'s {name_of(move.action)} has gone. Who now?"
    if not aims.has_gone(fight, who, move):
        text = f"{fight.name(who)} no longer faces {fight.name(move.target)}. Who meets the {name_of(move.action)}?"
    return step.choose(who, "retarget", aims.choice_about(who, move), text, picks).removeprefix(aims.NOBODY)
