"""Each event in the words that a player would use."""

from collections.abc import Callable, Sequence
from typing import Any

from tiltyard.domain.engine.api import Event, Names, count
from tiltyard.domain.wheel.fight.rules.actions import DEFENCES, title
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import Modifier, Toll
from tiltyard.events.wheel.moves import Move
from tiltyard.events.wheel.rolls import Outcome, Roll

_OUT = {
    "incapacitated": "is incapacitated",
    "dying": "is down and dying",
    "locked": "is held fast, and out of the fight",
    "swooned": "swoons",
    "surrendered": "surrenders",
    "fled": "flees the fight",
}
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
_REACTIONS = {"stand": "stands frozen", "fall": "falls prone", "run": "runs", "swoon": ""}
_PASSES = {"strike": "hits", "great_strike": "hits", "feint": "hits", "block": "holds", "counterstrike": "holds"}
_GUARDED = ("block", "counterstrike", "change_stance")
_ORDINALS = ("First", "Second", "Third")


def place(location: str) -> str:
    return location.replace("_", " ")


def move_words(move: Move, names: Names) -> str:
    words = "Tackle" if move.tackle else title(move.action)
    if move.target:
        words += f" {'against' if move.action in _GUARDED else 'at'} {names.get(move.target, move.target)}"
    notes = [move.stance, move.weapon, move.what, move.cost > 1 and f"{move.part} of {move.cost}"]
    return f"{words} ({', '.join(map(str, filter(None, notes)))})" if any(notes) else words


def volley_words(moves: Sequence[Move], names: Names) -> str:
    return ", then ".join([move_words(move, names) for move in moves]) or "nothing"


def faces_words(roll: Roll) -> str:
    return " + ".join([" ".join(map(str, faces)) or "no dice" for faces in (roll.faces, *(t.faces for t in roll.more))])


def _score(outcome: Outcome) -> str:
    steep = [f", and a Disarm must win by {why.amount}" for why in outcome.reasons if why.rule == "cell_steep"]
    return f"{outcome.total} against {'' if outcome.against else 'Ob '}{outcome.obstacle}{''.join(steep)}"


def modifier_words(modifier: Modifier) -> str:
    parts = [f"{modifier.dice:+}D"] * bool(modifier.dice) + [f"{modifier.ob:+} Ob"] * bool(modifier.ob)
    what = f"{title(modifier.ability)} " if modifier.ability else ""
    when = f"on {what}tests" if modifier.lasts == "lasting" else f"on the next {what}{modifier.lasts}"
    return f"{' and '.join(parts) or 'nothing'} {when}"


def toll_words(toll: Toll) -> str:
    return " and ".join([f"−{toll.dice}D"] * bool(toll.dice) + [f"+{toll.ob} Ob"] * bool(toll.ob))


def _actions_met(event: ev.ActionsMet, names: Names) -> str | None:
    notes = [f"{names[who]} {_INSTEAD[act.instead]}." for who, act in event.acts.items() if act.instead]
    notes += [
        f"{names[who]} {'begins' if act.move.part == 1 else 'goes on with'} {title(act.move.action)}."
        for who, act in event.acts.items()
        if not act.instead and act.move.part < act.move.cost
    ]
    heading = f"{_ORDINALS[event.slot - 1]} actions." if event.slot <= len(_ORDINALS) else f"Action {event.slot}."
    return " ".join([heading, *notes])


def _action_resolved(event: ev.ActionResolved, names: Names) -> str:
    subject, outcome = f"{names[event.combatant]}'s {title(event.action)}", event.outcome
    if event.row != event.action:
        subject += f", as a {title(event.row)},"
    if event.column in _COLUMNS and outcome is None:
        met = "attack" if event.row in DEFENCES else "defence"
        return f"{subject} meets no {met} from {names[event.target]}, and has no effect."
    if event.column in _COLUMNS:
        subject += f" against {names[event.target]}, {_COLUMNS[event.column]},"
    elif event.column:
        subject += f" against {names[event.target]}'s {title(event.column)}"
    elif event.target:
        subject += f" {'for' if event.row == 'command' else 'against'} {names[event.target]}"
    if outcome is None:
        return f"{subject} {'is for the GM to rule on' if event.follows else 'has no effect'}."
    return f"{subject} {_PASSES.get(event.row, 'succeeds') if outcome.passed else 'fails'}: {_score(outcome)}."


def _position_tested(event: ev.PositionTested, names: Names) -> str | None:
    one, other, outcome = names[event.combatant], names[event.foe], event.outcome
    if outcome is None:
        return None
    if event.kind == "disengage":
        return f"{one} tries to disengage from {other}{'' if outcome.passed else ', and fails'}: {_score(outcome)}."
    return f"{one} and {other} {'close in' if event.kind == 'engage' else 'vie for position'}: {_score(outcome)}."


def _lock_changed(event: ev.LockChanged, names: Names) -> str:
    held, holder = names[event.combatant], names[event.holder]
    if not event.dice:
        return f"{held} is free of {holder}'s Lock."
    return f"{holder}'s Lock on {held} {'takes' if event.why.amount > 0 else 'loosens to'} −{event.dice}D."


def _armor_tested(event: ev.ArmorTested, names: Names) -> str:
    wear = f" It loses {count(event.worn, 'die', 'dice')}." if event.worn else ""
    verdict = "turns the blow" if event.outcome.passed else "fails"
    return f"{names[event.combatant]}'s armor {verdict}: {_score(event.outcome)}.{wear}"


def _damage_applied(event: wheel_ev.DamageApplied, names: Names) -> str:
    name = names[event.combatant]
    if event.wound is None:
        return f"{name} shrugs off {event.damage}."
    toll = toll_words(event.toll)
    return f"{name} takes a {event.wound} wound{f', and is at {toll}' if toll and event.wound != 'mortal' else ''}."


def _steel_tested(event: wheel_ev.SteelTested, names: Names) -> str:
    name, outcome = names[event.combatant], event.outcome
    if outcome.passed:
        return f"{name}'s Steel holds: {_score(outcome)}."
    actions = count(outcome.obstacle - outcome.total, "action")
    return f"{name}'s Steel fails: {_score(outcome)}, for {actions} of hesitation."


def _adjusted(event: wheel_ev.FighterAdjusted, names: Names) -> str:
    changes = "; ".join(f"{change.what} from {change.was} to {change.now}" for change in event.changes)
    lead = f"{names[event.combatant]} recovers" if event.recovery else f"The GM changes {names[event.combatant]}"
    return f"{lead}: {changes}." if changes else f"{lead}."


def _roll_shown(event: wheel_ev.RollShown, names: Names) -> str:
    roll = event.roll
    name, what = names[roll.pool.combatant], title(event.key.rpartition("/")[2])
    return f"{name} rolls {faces_words(roll)} for {what}: {count(roll.successes, 'success', 'successes')}."


def _choice_made(event: wheel_ev.ChoiceMade, names: Names) -> str | None:
    if event.kind in ("split", "help", "retarget", "offer") and event.pick.id != "no":
        return f"{names[event.combatant]} {'offers' if event.kind == 'offer' else 'chooses'}: {event.pick.label}."
    return None


_LINES: dict[type[Event], Callable[[Any, Names], str | None]] = {
    wheel_ev.FighterEntered: lambda e, n: (
        f"{n[e.combatant]} {'fights' if e.fighter.enters == 1 else f'enters in exchange {e.fighter.enters},'} "
        f"for {e.profile.side}: {e.fighter.weapon}, Reflexes {e.profile.reflexes}."
    ),
    wheel_ev.FighterRemoved: lambda e, n: f"The GM takes {n[e.combatant]} out of the encounter.",
    ev.FlightDeclared: lambda e, n: f"{n[e.combatant]} {'tries' if e.fleeing else 'no longer tries'} to flee.",
    wheel_ev.FighterOut: lambda e, n: f"{n[e.combatant]} {_OUT[e.how]}.",
    wheel_ev.ExchangeBegan: lambda e, n: f"Exchange {e.exchange}.",
    wheel_ev.ScriptLocked: lambda e, n: f"{n[e.combatant]} locks a script.",
    wheel_ev.ScriptUnlocked: lambda e, n: f"{n[e.combatant]} unlocks the script.",
    wheel_ev.StandingScriptSet: lambda e, n: f"{n[e.combatant]} changes their standing script.",
    ev.ActionForfeited: lambda e, n: f"{n[e.combatant]} forfeits an action to change another.",
    ev.ScriptKept: lambda e, n: f"{n[e.combatant]} keeps to the script.",
    wheel_ev.VolleyBegan: lambda e, n: f"Volley {e.volley}.",
    wheel_ev.VolleyRevealed: lambda e, n: (
        f"{n[e.combatant]} reveals {volley_words(e.moves, n)}." if e.moves else f"{n[e.combatant]} has no action."
    ),
    ev.ActionsMet: _actions_met,
    ev.ActionResolved: _action_resolved,
    wheel_ev.ChoiceMade: _choice_made,
    wheel_ev.RollShown: _roll_shown,
    wheel_ev.ArthaSpent: lambda e, n: f"{n[e.combatant]} spends {e.points} {e.kind.title()}.",
    wheel_ev.ModifierAdded: lambda e, n: f"{n[e.combatant]} has {modifier_words(e.modifier)}, from {e.modifier.name}.",
    wheel_ev.ModifiersEnded: lambda e, n: f"{e.names[0]} no longer bears on {n[e.combatant]}." if e.removed else None,
    wheel_ev.ActionLost: lambda e, n: f"{n[e.combatant]} will lose the next action.",
    ev.Engaged: lambda e, n: f"{n[e.combatant]} engages {n[e.foe]}.",
    ev.Parted: lambda e, n: (
        f"{n[e.combatant]} {'gets out of reach of' if e.out_of_reach else 'no longer faces'} {n[e.foe]}."
    ),
    ev.PositionTested: _position_tested,
    ev.AdvantageTaken: lambda e, n: (
        f"{n[e.combatant]} has the advantage over {n[e.foe]}."
        if e.held
        else f"Neither {n[e.combatant]} nor {n[e.foe]} has the advantage."
    ),
    ev.StanceChanged: lambda e, n: f"{n[e.combatant]} is in {e.stance} stance.",
    wheel_ev.KnockedDown: lambda e, n: f"{n[e.combatant]} is down.",
    ev.GotUp: lambda e, n: f"{n[e.combatant]} gets up.",
    ev.WeaponDropped: lambda e, n: f"{n[e.combatant]} drops the {e.weapon}.",
    ev.WeaponDrawn: lambda e, n: f"{n[e.combatant]} now fights with the {e.weapon}.",
    ev.LockChanged: _lock_changed,
    ev.HitLanded: lambda e, n: (
        f"{n[e.combatant]}'s {e.weapon} lands {'an' if e.level == 'incidental' else 'a'} {e.level.title()} hit "
        f"on {n[e.target]}'s {place(e.location)}, for {e.damage}."
    ),
    ev.ArmorTested: _armor_tested,
    wheel_ev.DamageApplied: _damage_applied,
    wheel_ev.SteelTested: _steel_tested,
    wheel_ev.HesitationBegan: lambda e, n: _REACTIONS[e.reaction] and f"{n[e.combatant]} {_REACTIONS[e.reaction]}.",
    ev.Rallied: lambda e, n: (
        f"{n[e.by]} rallies {n[e.combatant]}, who has {count(e.hesitation, 'action')} of hesitation left."
    ),
    wheel_ev.FighterAdjusted: _adjusted,
    wheel_ev.CheckCalled: lambda e, n: f"The GM calls for {n[e.combatant]}'s {title(e.ability)} at Ob {e.obstacle}.",
    wheel_ev.CheckResolved: lambda e, n: (
        f"{e.label}: {n[e.combatant]} {'passes' if e.outcome.passed else 'fails'}, {_score(e.outcome)}."
    ),
}


def tell(event: Event, names: Names) -> str | None:
    line = _LINES.get(type(event))
    return line(event, names) if line else None
