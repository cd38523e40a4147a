"""Each event of a Fight! in the words that a player would use."""

from collections.abc import Callable, Sequence
from typing import Any

from tiltyard.domain.engine.api import Event, Names, count
from tiltyard.domain.wheel.character.ratings import exponent
from tiltyard.domain.wheel.fight.rules.actions import DEFENCES, name_of
from tiltyard.domain.wheel.free import text as free_text
from tiltyard.domain.wheel.text import story
from tiltyard.domain.wheel.text.story import cause_words, score_words
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import HELD_BACK
from tiltyard.events.wheel.moves import Move

_INSTEAD = {
    "hesitation": "hesitates",
    "flinch": "hesitates, since an aggressive stance cannot Avoid",
    "wounds": "is too hurt for this action",
    "lost": "loses this action",
    "broken": "cannot finish the move",
    "no_target": "has no target",
}
_COLUMNS = {
    "nothing": "unopposed",
    "physical_action": "who is busy",
    "hesitating": "who hesitates",
    "running": "who runs",
}
"""These stand for several things, such as an action aimed at someone else, so the story does not name them."""
_PASSES = {"strike": "hits", "great_strike": "hits", "feint": "hits", "block": "holds", "counterstrike": "holds"}
_GUARDED = ("block", "counterstrike", "change_stance")
_ADVANTAGES = {
    "position": "the test for position",
    "break_away_fails": "a failure to break away",
    "hesitation_cedes": "a volley of hesitation",
    "both_take": "each took it from the other",
}
_ORDINALS = ("First", "Second", "Third")


def _aim_words(move: Move, names: Names) -> str:
    return f"{'against' if move.action in _GUARDED else 'at'} {names.get(move.target, move.target)}"


def _move_words(move: Move, names: Names) -> str:
    words = "Tackle" if move.tackle else name_of(move.action)
    if move.target:
        words += f" {_aim_words(move, names)}"
    part = f"{move.part} of {move.cost}" if move.cost > 1 else ""
    persona = f"with {move.persona} Persona" if move.persona else ""
    notes = [note for note in (move.stance, move.weapon, move.what, part, persona) if note]
    return f"{words} ({', '.join(notes)})" if notes else words


def volley_words(moves: Sequence[Move], names: Names) -> str:
    return ", then ".join([_move_words(move, names) for move in moves]) or "nothing"


def _actions_met(event: ev.ActionsMet, names: Names) -> str | None:
    notes = [f"{names[who]} {_INSTEAD[act.instead]}." for who, act in event.acts.items() if act.instead]
    notes += [
        f"{names[who]}'s {name_of(act.move.action)} is now {_aim_words(act.move, names)}."
        for who, act in event.acts.items()
        if act.turned
    ]
    notes += [
        f"{names[who]} {'begins' if act.move.part == 1 else 'goes on with'} {name_of(act.move.action)}."
        for who, act in event.acts.items()
        if not act.instead and act.move.part < act.move.cost
    ]
    heading = f"{_ORDINALS[event.slot - 1]} actions." if event.slot <= len(_ORDINALS) else f"Action {event.slot}."
    return " ".join([heading, *notes])


def _action_resolved(event: ev.ActionResolved, names: Names) -> str:
    subject, outcome = f"{names[event.combatant]}'s {name_of(event.action)}", event.outcome
    if event.row != event.action:
        subject += f", as a {name_of(event.row)},"
    if event.column in _COLUMNS and outcome is None:
        met = "attack" if event.row in DEFENCES else "defence"
        return f"{subject} meets no {met} from {names[event.target]}, and has no effect."
    if event.column in _COLUMNS:
        subject += f" against {names[event.target]}, {_COLUMNS[event.column]},"
    elif event.column:
        subject += f" against {names[event.target]}'s {name_of(event.column)}"
    elif event.target:
        subject += f" {'for' if event.row == 'command' else 'against'} {names[event.target]}"
    if outcome is None:
        return f"{subject} {'is for the GM to rule on' if event.follows else 'has no effect'}."
    verdict = _PASSES.get(event.row, "succeeds") if outcome.passed else "fails"
    margin = "".join(
        [f", and a Disarm must win by {why.amount}" for why in outcome.reasons if why.rule == "cell_steep"]
    )
    return f"{subject} {verdict}: {score_words(outcome)}{margin}."


def _position_tested(event: ev.PositionTested, names: Names) -> str | None:
    one, other, outcome = names[event.combatant], names[event.foe], event.outcome
    if outcome is None:
        return None
    if event.kind == "disengage":
        return (
            f"{one} tries to disengage from {other}{'' if outcome.passed else ', and fails'}: {score_words(outcome)}."
        )
    meeting = f"{one} and {other} {'close in' if event.kind == 'engage' else 'vie for position'}"
    winner = one if outcome.passed else "nobody" if outcome.total == outcome.obstacle else other
    return f"{meeting}, and {winner} wins: {score_words(outcome)}."


def _advantage_taken(event: ev.AdvantageTaken, names: Names) -> str:
    one, other = names[event.combatant], names[event.foe]
    cause = _ADVANTAGES.get(event.why.rule) or cause_words(event.why)
    if event.held:
        return f"{one} has the advantage over {other}, from {cause}."
    return f"Neither {one} nor {other} has the advantage, after {cause}."


def _lock_changed(event: ev.LockChanged, names: Names) -> str:
    held, holder = names[event.combatant], names[event.holder]
    if not event.dice:
        return f"{held} is free of {holder}'s Lock."
    return f"{holder}'s Lock on {held} {'takes' if event.why.amount > 0 else 'loosens to'} −{event.dice}D."


def _armor_tested(event: ev.ArmorTested, names: Names) -> str:
    armor = event.armor
    piece = f"{names[event.combatant]}'s {armor.name or 'armor'} on the {event.location.replace('_', ' ')}"
    wear = f" It loses {count(event.worn, 'die', 'dice')}, and has {armor.left} left." if event.worn else ""
    return f"{piece} {'turns the blow' if event.outcome.passed else 'fails'}: {score_words(event.outcome)}.{wear}"


def _choice_made(event: wheel_ev.ChoiceMade, names: Names) -> str | None:
    if event.kind == "retarget":
        return f"{names[event.combatant]} chooses a new target: {event.pick.label}."
    if event.kind in ("split", "help", "offer") and event.pick.id != "no":
        return f"{names[event.combatant]} {'offers' if event.kind == 'offer' else 'chooses'}: {event.pick.label}."
    return None


def _entered(event: wheel_ev.FighterEntered, names: Names) -> str:
    enters = event.fighter.enters
    when = {1: "fights", HELD_BACK: "is held back, ready to fight"}.get(enters, f"enters in exchange {enters},")
    return f"{names[event.combatant]} {when} for {event.profile.side}: {event.fighter.weapon}, {_reflexes(event)}."


def _entry_changed(event: ev.EntryChanged, names: Names) -> str:
    name = names[event.combatant]
    if event.enters == HELD_BACK:
        return f"{name} is held back until the GM says."
    return f"{name} enters the fight." if event.at_once else f"{name} enters in exchange {event.enters}."


def _pair_restored(event: ev.PairRestored, names: Names) -> str:
    advantage = f", and {names[event.advantage]} still has the advantage" if event.advantage else ""
    return f"{names[event.combatant]} faces {names[event.foe]} again{advantage}."


def _reflexes(event: wheel_ev.FighterEntered) -> str:
    """A card shows what wounds have left of them."""
    rating, left = event.profile.reflexes, event.fighter.toll.reflexes
    return f"Reflexes {rating}" + (f", cut to {left} by wounds" if left < exponent(rating) else "")


_LINES: dict[type[Event], Callable[[Any, Names], str | None]] = {
    **story.LINES,
    **free_text.LINES,
    wheel_ev.FighterEntered: _entered,
    ev.EntryChanged: _entry_changed,
    ev.PairRestored: _pair_restored,
    ev.FlightDeclared: lambda e, n: f"{n[e.combatant]} {'tries' if e.fleeing else 'no longer tries'} to flee.",
    ev.ActionForfeited: lambda e, n: f"{n[e.combatant]} forfeits an action to change another.",
    ev.ScriptKept: lambda e, n: f"{n[e.combatant]} keeps to the script.",
    ev.ScriptTurned: lambda e, n: f"Anything that {n[e.combatant]} has scripted at {n[e.foe]} follows the new pairing.",
    wheel_ev.VolleyRevealed: lambda e, n: (
        f"{n[e.combatant]} reveals {volley_words(e.moves, n)}." if e.moves else f"{n[e.combatant]} has no action."
    ),
    ev.ActionChanged: lambda e, n: (
        f"{n[e.combatant]}'s action is {volley_words([e.move], n)}, and not {volley_words([e.was], n)}."
    ),
    ev.ActionsMet: _actions_met,
    ev.ActionResolved: _action_resolved,
    wheel_ev.ChoiceMade: _choice_made,
    ev.Engaged: lambda e, n: f"{n[e.combatant]} engages {n[e.foe]}.",
    ev.Parted: lambda e, n: (
        f"{n[e.combatant]} {'gets out of reach of' if e.out_of_reach else 'no longer faces'} {n[e.foe]}."
    ),
    ev.PositionTested: _position_tested,
    ev.AdvantageTaken: _advantage_taken,
    ev.StanceChanged: lambda e, n: f"{n[e.combatant]} is in {e.stance} stance.",
    ev.GotUp: lambda e, n: f"{n[e.combatant]} gets up.",
    ev.WeaponDropped: lambda e, n: f"{n[e.combatant]} drops the {e.weapon}.",
    ev.WeaponDrawn: lambda e, n: f"{n[e.combatant]} now fights with the {e.weapon}.",
    ev.LockChanged: _lock_changed,
    ev.HitLanded: lambda e, n: (
        f"{n[e.combatant]}'s {e.weapon} lands {'an' if e.level == 'incidental' else 'a'} {e.level.title()} hit "
        f"on {n[e.target]}'s {e.location.replace('_', ' ')}, for {e.damage}."
    ),
    ev.ArmorTested: _armor_tested,
    ev.Rallied: lambda e, n: (
        f"{n[e.by]} rallies {n[e.combatant]}, who has {count(e.hesitation, 'action')} of hesitation left."
    ),
}


def tell(event: Event, names: Names) -> str | None:
    line = _LINES.get(type(event))
    return line(event, names) if line else None
