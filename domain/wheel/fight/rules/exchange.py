"""The course of an exchange: what is due next, the reveal of each volley, and the meeting of its actions."""

from collections.abc import Callable

from msgspec.structs import replace

from tiltyard.domain.engine.api import Pick, Reason
from tiltyard.domain.wheel import checks
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.fight.rules import clash, effects, forfeits, harm, position, scripts
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS, title
from tiltyard.domain.wheel.fight.state import VOLLEYS, Fight, P
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.fight import Act
from tiltyard.events.wheel.moves import Move

Work = Callable[[P], None]


def _work(fight: Fight) -> Work | None:
    if fight.offers:
        return None
    if fight.checks:
        return checks.resolve
    if fight.effects:
        return effects.settle
    if len(fight.sides()) < 2:
        return _end
    if fight.reacting:
        return harm.react
    if fight.shaken:
        return harm.test_steel
    if harm.fled(fight):
        return harm.count_fled
    if fight.phase == "clash":
        return clash.resolve
    if fight.phase == "volley":
        return _go_on
    if fight.phase == "forfeit":
        return None if fight.may_forfeit else _reveal
    if position.next_due(fight):
        return position.contest
    if fight.phase == "position":
        return _call_scripts
    return None if scripts.unready(fight) else _reveal


def due(fight: Fight) -> bool:
    return _work(fight) is not None


def step(play: P) -> bool:
    """A commit holds one reveal, or one slot with all that follows from it, or the top of an exchange."""
    work = _work(play.game)
    assert work is not None
    work(play)
    return _work(play.game) in (None, _go_on, _reveal, checks.resolve)


def start(play: P) -> None:
    """A test is a step of its own, so that it can wait for artha or real dice, unless nobody is at the table yet."""
    _begin(play)
    while (work := _work(play.game)) in (_call_scripts, position.contest):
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


def _reveal(play: P) -> None:
    fight = play.game
    number = fight.volley + 1
    play.emit(wheel_ev.VolleyBegan(number))
    for who in fight.active():
        if fight.tempos[who].ready and (moves := fight.scripts[who][number]) is not None:
            play.emit(wheel_ev.VolleyRevealed(who, number, moves))


def _end_volley(play: P) -> None:
    fight = play.game
    for pair in fight.pairs.values():
        frozen = [who for who in (pair.combatant, pair.foe) if fight.tempos[who].frozen]
        if frozen and pair.advantage != (gainer := pair.other(frozen[0]) if len(frozen) == 1 else ""):
            play.emit(ev.AdvantageTaken(pair.other(frozen[0]), frozen[0], Reason("hesitation_cedes"), bool(gainer)))
    if fight.volley == VOLLEYS:
        _begin(play)
    elif asked := forfeits.who_may(play):
        play.emit(ev.ForfeitsOffered(asked))
    else:
        _reveal(play)


def _moves(fight: Fight) -> dict[str, Move]:
    """The next slot's."""
    found = {}
    for who, tempo in fight.tempos.items():
        if len(tempo.revealed) == fight.volley and len(tempo.revealed[-1]) > fight.slot and fight.fights(who):
            found[who] = tempo.revealed[-1][fight.slot]
    return found


def _go_on(play: P) -> None:
    if moves := _moves(play.game):
        _meet(play, moves)
    else:
        _end_volley(play)


def _meet(play: P, moves: dict[str, Move]) -> None:
    fight, step = play.game, OpenStep(play, "exchange")
    acts = {who: _act(step, who, move) for who, move in moves.items()}
    step.wait()
    play.emit(ev.ActionsMet(fight.slot + 1, acts))
    for who, act in acts.items():
        if not act.instead and ACTIONS[act.move.action].category == "aggressive":
            position.engage(play, who, act.move.target, "attack_engages")


def _act(step: OpenStep, who: str, move: Move) -> Act:
    fight = step.play.game
    fighter, tempo = fight.fighters[who], fight.tempos[who]
    if fight.actions_left(who) <= 0:
        return Act(move, "wounds", tempo.strikes)
    if fighter.hesitation:
        return Act(move, "hesitation")
    if fighter.lost_actions:
        return Act(move, "lost")
    if move.part > 1 and not (tempo.begun and (tempo.begun.action, tempo.begun.part) == (move.action, move.part - 1)):
        return Act(move, "broken")
    if move.action == "avoid" and fighter.stance == "aggressive":
        return Act(move, "flinch")
    if move.target and not (fight.reaches(who, move.target) if move.action != "command" else fight.fights(move.target)):
        move = replace(move, target=_new_target(step, who, move))
        if not move.target and move.action != "change_stance":
            return Act(move, "no_target")
    return Act(move, "", scripts.strikes_after(tempo.strikes, move))


def _new_target(step: OpenStep, who: str, move: Move) -> str:
    """The pick holds for the rest of the exchange, for every action aimed at the one who has gone."""
    fight = step.play.game
    others = fight.allies(who) if move.action == "command" else fight.targets(who)
    if len(others) < 2:
        return "".join(others)
    picks = [
        *(Pick(other, fight.name(other)) for other in others),
        Pick("@none", "Nobody: lose the action"),
    ]
    text = f"The target of {fight.name(who)}'s {title(move.action)} has gone. Who now?"
    return step.choose(who, "retarget", f"{who}/{move.target}", text, picks).removeprefix("@none")
