"""A change of side, and of the round in which someone enters. Either takes a slot along, and nobody loses a turn."""

from msgspec.structs import replace

from tiltyard.domain.engine.api import Refusal
from tiltyard.domain.narrative.effects import end_effect
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.scene import ride_of
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules import roster
from tiltyard.domain.narrative.structured.state import Game, P, chasing, in_sight
from tiltyard.events.narrative.standing import Combatant, Slot
from tiltyard.events.narrative.structured.driving import Dismounted
from tiltyard.events.narrative.structured.scene import Disengaged, Engaged, SideChanged
from tiltyard.events.narrative.structured.turns import EntrySet


def _state_of(game: Game, slot: Slot) -> str:
    if slot.first_round > game.round:
        return "later"
    return "spent" if slot.number in game.claims else "open"


def _has_had_a_turn(game: Game, combatant: str) -> bool:
    """An ordinary one, in this round."""
    return any(game.claims.get(slot.number) == combatant and not slot.second for slot in game.slots)


def _needs(game: Game, who: Combatant) -> str:
    """The state of a slot that is right for them."""
    if _has_had_a_turn(game, who.profile.id):
        return "spent"
    return "open" if who.acted < game.round else "later"


def _slots_of(game: Game, who: Combatant) -> list[Slot]:
    """Slots belong to a side, so theirs is the one that they used this round, or else one that is left for them."""
    combatant, needed = who.profile.id, _needs(game, who)
    if combatant in game.hidden or combatant in game.unrolled:
        return []

    def fit(slot: Slot) -> tuple[bool, bool, bool, bool]:
        state = _state_of(game, slot)
        return game.claims.get(slot.number) == combatant, state == needed, state != "open", slot.rolled_by == combatant

    # Of slots that fit alike, they take the last, so that no ally's turn comes later.
    shared = [slot for slot in reversed(game.slots) if slot.side == who.profile.side and not slot.second]
    return [max(shared, key=fit), *(slot for slot in game.slots if slot.second and slot.rolled_by == combatant)]


def change_side(play: P, combatant: str, side: str) -> None:
    game = play.game
    who = game.who(combatant)
    was = who.profile.side
    side = roster.fitted(play, replace(who.profile, side=side), roster.others_known_to(game, who)).side
    if side == was:
        return
    other_sides = {other.profile.side for other in game.people.values() if other is not who}
    only_renames_their_side = combatant in game.people and not other_sides & {was, side}
    flees = only_renames_their_side and was == (game.chase.fleeing if game.chase else game.fleeing)
    play.emit(SideChanged(combatant, side, was, tuple(slot.number for slot in _slots_of(game, who)), flees))
    _part_from_allies(play, play.game.who(combatant))
    _leave_a_foes_vehicle(play, play.game.who(combatant))


def _part_from_allies(play: P, who: Combatant) -> None:
    combatant = who.profile.id
    foes = tuple(other for other in who.engaged if play.game.people[other].profile.side != who.profile.side)
    if foes != who.engaged:
        play.emit(Disengaged(combatant), *[Engaged(combatant, foe) for foe in foes])


def _leave_a_foes_vehicle(play: P, who: Combatant) -> None:
    """In a chase everyone is where their side is, so one vehicle cannot hold two sides."""
    game, combatant = play.game, who.profile.id
    ride = ride_of(game, combatant) if chasing(game) else None
    if ride and any(game.people[other].profile.side != who.profile.side for other in ride.vehicle.aboard):
        end_effect(play, combatant, "evade", "lost")
        play.emit(Dismounted(combatant))


def _entry_on_offer(game: Game, who: Combatant) -> cmd.Entry | None:
    """What the GM can change their entry to. Nothing, once they have had this round's turn."""
    combatant = who.profile.id
    if not game.round or game.round_over or who.out or combatant not in game.people:
        return None
    if combatant in game.unrolled:
        return "next_round" if combatant in game.entering_now else "now"
    if _has_had_a_turn(game, combatant) or who.turn:
        return None
    return "next_round" if who.acted < game.round else "now"


def set_entry(play: P, command: cmd.SetEntry) -> None:
    game = play.game
    who = in_sight(game, command.combatant)
    if (on_offer := _entry_on_offer(game, who)) != command.enters:
        name = the(who.profile)
        problem = f"{name:is} set for that already." if on_offer else f"{name:is} not waiting for a turn."
        raise Refusal("no_change", problem)
    unused = tuple(slot.number for slot in _slots_of(game, who) if slot.number not in game.claims)
    play.emit(EntrySet(command.combatant, command.enters == "now", unused))
