"""Where fighters stand: engaging, vying for the advantage, parting, stance and footing."""

from collections.abc import Iterable, Sequence

from tiltyard.domain.engine.api import Pick, Reason
from tiltyard.domain.wheel import rolling
from tiltyard.domain.wheel.character.ratings import LENGTHS
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.dice import pools
from tiltyard.domain.wheel.dice.readings import Reading
from tiltyard.domain.wheel.dice.throws import DIE
from tiltyard.domain.wheel.fight.state import Fight, P, Pair, pair_key
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import Stance
from tiltyard.events.wheel.rolls import Outcome, Pool

_POSITIONS = (Pick("vie", "Vie for the advantage"), Pick("disengage", "Disengage"))


def engage(play: P, who: str, foe: str, rule: str) -> None:
    fight, key = play.game, pair_key(who, foe)
    if key in fight.pairs:
        return
    kept = fight.set_aside.get(key)
    if kept and kept.moment == fight.moment:
        _restore(play, kept.pair)
    else:
        play.emit(ev.Engaged(who, foe, rule))


def _restore(play: P, pair: ev.PairSetAside) -> None:
    one, other = pair.combatant, pair.foe
    play.emit(ev.PairRestored(one, other, pair.advantage, pair.due))
    for held, holder, dice in ((one, other, pair.locks[0]), (other, one, pair.locks[1])):
        if dice and holder not in play.game.fighters[held].locks:
            play.emit(ev.LockChanged(held, holder, dice, Reason("pair_restored", dice)))


def set_aside(play: P, who: str, foe: str, rule: str) -> None:
    """The GM parts a pair, and can still think better of it."""
    fight = play.game
    pair = fight.pairs[pair_key(who, foe)]
    one, other = pair.combatant, pair.foe
    locks = fight.fighters[one].locks.get(other, 0), fight.fighters[other].locks.get(one, 0)
    play.emit(ev.PairSetAside(one, other, pair.advantage, pair.due, locks))
    part(play, who, foe, rule)


def part(play: P, who: str, foe: str, rule: str, out_of_reach: bool = False) -> None:
    if pair_key(who, foe) in play.game.pairs:
        play.emit(ev.Parted(who, foe, rule, out_of_reach))
    for held, holder in ((who, foe), (foe, who)):
        if dice := play.game.fighters[held].locks.get(holder):
            play.emit(ev.LockChanged(held, holder, 0, Reason("lock_ends", -dice)))


def let_go(play: P, holder: str, why: Reason) -> None:
    """Ends every Lock that the fighter holds."""
    for who, fighter in play.game.fighters.items():
        if dice := fighter.locks.get(holder):
            play.emit(ev.LockChanged(who, holder, 0, Reason(why.rule, -dice)))


def take_advantage(play: P, who: str, foe: str, why: Reason) -> None:
    fight = play.game
    if pair_key(who, foe) not in fight.pairs:
        return
    if fight.slot_start and (foe, who) in fight.slot_start.claims:
        play.emit(ev.AdvantageTaken(who, foe, Reason("both_take"), held=False))
    else:
        play.emit(ev.AdvantageTaken(who, foe, why))


def set_stance(play: P, who: str, stance: Stance, why: Reason) -> None:
    if play.game.fighters[who].stance != stance:
        play.emit(ev.StanceChanged(who, stance, why))


def _reach(fight: Fight, who: str) -> int:
    return LENGTHS.index(fight.weapon(who).length)


def disadvantage(fight: Fight, who: str, foe: str) -> Reason:
    """The obstacle that the foe's advantage adds."""
    if fight.advantage(who, foe) != foe:
        return Reason("advantage")
    ob = fight.options.length_ob[_reach(fight, foe)][_reach(fight, who)]
    return Reason("advantage", ob, note=f"{fight.name(foe)}'s {fight.weapon(foe).length} weapon")


def stride_dice(fight: Fight, who: str, foe: str) -> Reason:
    is_faster = fight.profiles[who].stride > fight.profiles[foe].stride
    return Reason("stride", fight.options.stride_dice if is_faster else 0)


def pair_off(play: P, fighters: Iterable[str]) -> None:
    """Each of them who has no foe takes the least engaged. Dice settle every tie, so the file's order has no say."""
    free = [who for who in fighters if play.game.takes_part(who)]
    while free := [who for who in free if not play.game.engaged(who)]:
        fight = play.game
        active = fight.active()
        who = _by_dice(play, free) if len(active) > 2 else free[0]
        side = fight.profiles[who].side
        foes_of = {foe: len(fight.engaged(foe)) for foe in active if fight.profiles[foe].side != side}
        if not foes_of:
            return
        least = min(foes_of.values())
        engage(play, who, _by_dice(play, [foe for foe in foes_of if foes_of[foe] == least]), "least_engaged")


def _by_dice(play: P, among: Sequence[str]) -> str:
    """Reads the dice as a number in base 6, and rolls again on a number that would favour the first few."""
    dice = next(count for count in range(4) if 6**count >= len(among))
    while True:
        faces = play.roll("", (DIE,) * dice, "pairing").faces
        number: int = sum((face - 1) * 6**place for place, face in enumerate(faces))
        if number < 6**dice - 6**dice % len(among):
            return among[number % len(among)]


def next_due(fight: Fight) -> Pair | None:
    for pair in fight.pairs.values():
        if pair.due and fight.takes_part(pair.combatant) and fight.takes_part(pair.foe):
            return pair
    return None


def is_even(fight: Fight) -> bool:
    """Whether the next pair's weapons are of one length, so that they need no test."""
    pair = next_due(fight)
    return pair is not None and _reach(fight, pair.combatant) == _reach(fight, pair.foe)


def contest(play: P) -> None:
    """The next pair's test at the top of an exchange."""
    fight, pair = play.game, next_due(play.game)
    assert pair is not None and pair.due
    one, other = pair.combatant, pair.foe
    leaving = [who for who in _leavers(play) if who in (one, other)] if pair.due == "vie" else []
    if leaving:
        _disengage(play, leaving[0], pair.other(leaving[0]), opposed=len(leaving) == 1)
    elif is_even(fight):
        play.emit(ev.PositionTested(one, other, pair.due))
    else:
        favoured = pair.advantage if pair.due == "vie" else max(one, other, key=lambda who: _reach(fight, who))
        outcome = _versus(play, one, other, favoured)
        play.emit(ev.PositionTested(one, other, pair.due, outcome))
        winner = one if outcome.passed else other
        if outcome.total != outcome.obstacle and winner != pair.advantage:
            take_advantage(play, winner, pair.other(winner), Reason("position"))


def _leavers(play: P) -> list[str]:
    """Who disengages in place of vying. All are asked at once."""
    fight, step, leaving = play.game, OpenStep(play, "exchange"), []
    if fight.exchange < fight.options.disengage_from:
        return []
    vying = [who for pair in fight.pairs.values() if pair.due == "vie" for who in (pair.combatant, pair.foe)]
    for who in dict.fromkeys(vying):
        text = f"Does {fight.name(who)} stay in the fight, or break away?"
        if fight.fighters[who].fleeing or step.choose(who, "position", who, text, _POSITIONS) == "disengage":
            leaving.append(who)
    step.wait()
    return leaving


def _disengage(play: P, who: str, foe: str, opposed: bool) -> None:
    outcome = _versus(play, who, foe, "") if opposed else None
    play.emit(ev.PositionTested(who, foe, "disengage", outcome))
    for leaver in (who,) if opposed else (who, foe):
        set_stance(play, leaver, "neutral", Reason("stance_reset"))
    if outcome is None or outcome.passed:
        part(play, who, foe, "break_away", out_of_reach=True)
    else:
        take_advantage(play, foe, who, Reason("break_away_fails"))


def _versus(play: P, one: str, other: str, favoured: str) -> Outcome:
    """Speed against Speed, as `one` reads it. The `favoured` fighter adds dice for weapon length."""
    fight = play.game
    for_one_step, for_more = fight.options.length_dice
    length_dice = for_more if abs(_reach(fight, one) - _reach(fight, other)) > 1 else for_one_step
    wanted: dict[str, Pool] = {}
    for who, foe in ((one, other), (other, one)):
        dice = [stride_dice(fight, who, foe), Reason("length_dice", length_dice if who == favoured else 0)]
        wanted[f"{who}/{foe}/position"] = pools.pool_of(fight, who, "speed", dice)
    ours, theirs = wanted
    outcome = rolling.test(OpenStep(play, "pair"), wanted, [Reading(ours, theirs), Reading(theirs, ours)])[0]
    for who in (one, other):
        pools.use_up_modifiers(play, who, ["speed"])
    return outcome
