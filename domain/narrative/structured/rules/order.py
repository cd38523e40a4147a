"""Initiative, slots and rounds: all that goes on between one answer and the next."""

from collections.abc import Callable

from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason
from tiltyard.domain.narrative.character.figures import has
from tiltyard.domain.narrative.defense import soak_of
from tiltyard.domain.narrative.dice.pools import plain_plan, roll_check
from tiltyard.domain.narrative.effects import counts_turns, effects_on, lapse, lapsing, on_next_check, start_effect
from tiltyard.domain.narrative.grammar import named_after
from tiltyard.domain.narrative.harm import suffer
from tiltyard.domain.narrative.structured.rules import driving
from tiltyard.domain.narrative.structured.state import Game, P, chasing, sides_standing
from tiltyard.events.narrative.checks import AttackSettled, ChanceClosed, CheckRolled
from tiltyard.events.narrative.effects import BoostsCollected, EffectsProlonged
from tiltyard.events.narrative.harm import Incapacitated
from tiltyard.events.narrative.sheets import Modifier
from tiltyard.events.narrative.standing import Combatant, Slot, Turn
from tiltyard.events.narrative.structured.scene import FieldHeld
from tiltyard.events.narrative.structured.turns import RoundStarted, SlotAdded, SlotSkipped, TurnEnded, TurnStarted

AutomaticStep = Callable[[P], None]


def open_slot(game: Game) -> Slot | None:
    if not game.round_over:
        for slot in game.slots:
            if slot.number not in game.claims and slot.first_round <= game.round:
                return slot
    return None


def claimants(game: Game, slot: Slot) -> list[Combatant]:
    if slot.second:
        owner = game.people[slot.rolled_by]
        return [] if owner.out else [owner]
    waiting = [
        who
        for combatant, who in game.people.items()
        if who.acted < game.round and who.profile.side == slot.side and not who.out and combatant not in game.unrolled
    ]
    return [who for who in waiting if not has(who, "last_slot")] or waiting


def _newcomer(game: Game) -> Combatant | None:
    for combatant in game.unrolled:
        if not game.people[combatant].out:
            return game.people[combatant]
    return None


def next_step(game: Game) -> AutomaticStep | None:
    """What happens next, if it needs nobody's answer."""
    if game.roll:
        return None
    if game.may_be_over and game.kind != "plain" and len(sides_standing(game)) < 2:
        return _end_with_one_side
    chase = chasing(game)
    if chase and chase.gap in (driving.CAUGHT, driving.AWAY):
        return driving.end_chase
    if game.chances:
        return _drop_chance if game.people[game.chances[0].combatant].out else None
    if _newcomer(game):
        return _roll_initiative
    if game.acting:
        return _end_fallen_turn if game.people[game.acting].out else None
    if game.kind == "driving" and game.chase is None:
        return driving.begin_chase
    slot = open_slot(game)
    if slot is None:
        return _next_round if sides_standing(game) else None
    if chase and chase.round < game.round:
        return driving.open_chase_round
    return _fill_slot if len(claimants(game, slot)) < 2 else None


def _end_with_one_side(play: P) -> None:
    # The threat of a winning roll can fell the roller too, and that does not undo the win.
    winner = next(iter(sides_standing(play.game)), play.game.fell_last or None)
    play.emit(FieldHeld(winner))
    how = "the other side gives in" if play.game.kind == "debate" else "the last side standing"
    play.end(winner, how if winner else "nobody is left")


def _drop_chance(play: P) -> None:
    play.emit(ChanceClosed(play.game.chances[0].combatant, taken=False))


def _end_fallen_turn(play: P) -> None:
    end_turn(play, play.game.acting)


def _roll_initiative(play: P) -> None:
    who = _newcomer(play.game)
    assert who is not None
    rolled = roll_check(play, plain_plan(who, "initiative", "cool" if who.profile.ready else "vigilance"))
    now = who.profile.id in play.game.entering_now
    add_slot(play, who, rolled, now)
    if who.second_slot:
        add_slot(play, who, None, now)


def add_slot(play: P, who: Combatant, rolled: CheckRolled | None, now: bool = False) -> None:
    """With no roll, it is a nemesis's second slot, which comes after all the others."""
    game, profile = play.game, who.profile
    number = max([slot.number for slot in game.slots], default=0) + 1
    slot = Slot(number, profile.side, profile.id, game.round + (not now), second=rolled is None)
    if rolled:
        slot = replace(
            slot, successes=rolled.successes, advantages=rolled.advantages, player=profile.control == "player"
        )

    def rank(slot: Slot) -> tuple[bool, int, int, bool]:
        return not slot.second, slot.successes, slot.advantages, slot.player

    play.emit(SlotAdded(slot, sum(rank(other) >= rank(slot) for other in game.slots)))


def _end_round_for(play: P, combatant: str, ended: int) -> None:
    who = play.game.who(combatant)
    dies = who.out != "dead" and any(who.effects[key].condition == "dying" for key in lapsing(who, "round_end", ended))
    lapse(play, combatant, "round_end", ended)
    if dies:
        play.emit(Incapacitated(combatant, "dead"))


def _next_round(play: P) -> None:
    game = play.game
    due = [c for c, who in game.people.items() if who.effects and lapsing(who, "round_end", game.round)]
    for combatant in due:
        _end_round_for(play, combatant, game.round)
    # A death may have ended the encounter, so `next_step` must run again before a round can start.
    if not due:
        play.emit(RoundStarted(game.round + 1))
        driving.stop_stalled(play)


def _fill_slot(play: P) -> None:
    slot = open_slot(play.game)
    assert slot is not None
    if able := claimants(play.game, slot):
        start_turn(play, able[0].profile.id, slot)
    else:
        play.emit(SlotSkipped(slot.number, slot.side))


def start_turn(play: P, combatant: str, slot: Slot | None) -> None:
    game = play.game
    who = game.who(combatant)
    free = int(not has(who, "no_free_maneuver"))
    _count_one_turn_a_round(play, who)
    play.emit(TurnStarted(combatant, game.round, slot.number if slot else None, free, bool(slot and slot.second)))
    lapse(play, combatant, "turn_start", who.turns + 1)
    if slot and game.passed:
        _collect_boosts(play, who)
    for effect in who.effects.values():
        if effect.prolonged:
            continue
        name = effect.modifier.name
        if effect.condition == "burning":
            burn = [
                Reason("burn", effect.amount, note=name),
                Reason("soak", -soak_of(who, effects_on(game, who)), note="soak"),
            ]
            suffer(play, combatant, "wounds", burn)
        elif effect.condition == "bleeding":
            suffer(play, combatant, "wounds", [Reason(effect.rule, 1, note=name)])
            suffer(play, combatant, "strain", [Reason(effect.rule, 1, note=name)])


def acts_twice(game: Game, combatant: str) -> bool:
    return any(slot.second and slot.rolled_by == combatant and slot.first_round <= game.round for slot in game.slots)


def _count_one_turn_a_round(play: P, who: Combatant) -> None:
    """With two turns a round, only every other one counts toward an effect's end. Fire and bleeding strike once too."""
    combatant = who.profile.id
    if who.second_slot and acts_twice(play.game, combatant):
        timed = {key: effect for key, effect in who.effects.items() if counts_turns(effect)}
        if timed:
            play.emit(EffectsProlonged(combatant, tuple(key for key, effect in timed.items() if not effect.prolonged)))


def _collect_boosts(play: P, who: Combatant) -> None:
    game, own = play.game, who.profile
    givers = tuple([c for c in game.passed if c != own.id and game.people[c].profile.side == own.side])
    if givers:
        play.emit(BoostsCollected(own.id, givers))
    for giver in givers:
        boost = Modifier(name=named_after(game.people[giver].profile, "advantage"), boost=min(game.passed[giver], 10))
        # `who` is from before the turn began, so their next turn is this one.
        start_effect(play, own.id, on_next_check(who, "spending", boost))


def settle_attack(play: P) -> None:
    if play.game.attack and not play.hidden:
        play.emit(AttackSettled())


def end_turn(play: P, combatant: str) -> None:
    settle_attack(play)
    play.emit(TurnEnded(combatant))
    lapse(play, combatant, "turn_end", play.game.who(combatant).turns)


def hidden_may_act(game: Game, who: Combatant) -> bool:
    return not who.out and (who.turn is not None or who.acted < game.round)


def open_hidden_turn(play: P, combatant: str) -> None:
    """Nothing public may touch a hidden combatant, so their time passes when they next act."""
    game = play.game
    turn = game.who(combatant).turn
    if turn and turn.round == game.round:
        return
    if turn:
        end_turn(play, combatant)
    _end_round_for(play, combatant, game.round - 1)
    start_turn(play, combatant, None)


def as_their_turn_opens(game: Game, who: Combatant) -> Combatant:
    """A hidden combatant as `open_hidden_turn` will find them, for their prompt."""
    if who.turn and who.turn.round == game.round:
        return who
    gone = (*lapsing(who, "turn_start", who.turns + 1), *lapsing(who, "turn_end", who.turns))
    who = replace(who, effects={key: effect for key, effect in who.effects.items() if key not in gone})
    return replace(who, turn=Turn(game.round, int(not has(who, "no_free_maneuver"))), turns=who.turns + 1)


ROLLING: tuple[AutomaticStep, ...] = (_roll_initiative, driving.open_chase_round)
"""These steps get a commit of their own, so that each command's commit holds only its own dice."""
