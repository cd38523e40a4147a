"""Each event in the words that a player would use."""

from collections.abc import Callable, Sequence
from typing import Any

from tiltyard.domain.engine.api import UPKEEP_LINES, Event, Names, Reason, count, listed, title
from tiltyard.domain.wheel.character.differences import is_a_weapon
from tiltyard.domain.wheel.dice.throws import label_of
from tiltyard.domain.wheel.text.recovery import recovery_words
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.characters import Modifier, Toll
from tiltyard.events.wheel.rolls import Outcome, Roll

_OUT = {
    "incapacitated": "is incapacitated{}",
    "dying": "is down and dying",
    "locked": "is held fast{}, and out of the fight",
    "swooned": "swoons",
    "surrendered": "surrenders",
    "fled": "flees the fight",
}
_CAUSES = {"hesitation": "hesitating", "charge_fails": "a failed Charge", "gm_sets": "the GM's ruling"}
_REACTIONS = {"stand": "stands frozen", "fall": "falls prone", "run": "runs", "swoon": ""}


def faces_words(roll: Roll) -> str:
    throws = roll.faces, *[throw.faces for throw in roll.more]
    return " + ".join([" ".join(map(str, faces)) or "no dice" for faces in throws])


def score_words(outcome: Outcome) -> str:
    return f"{outcome.total} against {'' if outcome.against else 'Ob '}{outcome.obstacle}"


def _both(first: str, second: str) -> str:
    return f"{first} and {second}" if first and second else first or second


def modifier_words(modifier: Modifier) -> str:
    amount = _both(f"{modifier.dice:+}D" if modifier.dice else "", f"{modifier.ob:+} Ob" if modifier.ob else "")
    what = f"{title(modifier.ability)} " if modifier.ability else ""
    when = f"on {what}tests" if modifier.lasts == "lasting" else f"on the next {what}{modifier.lasts}"
    return f"{amount or 'nothing'} {when}"


def toll_words(toll: Toll) -> str:
    return _both(f"−{toll.dice}D" if toll.dice else "", f"+{toll.ob} Ob" if toll.ob else "")


def cause_words(why: Reason) -> str:
    """What brought an effect about. Any rule that is not listed is an action."""
    return why.note or _CAUSES.get(why.rule) or f"a {title(why.rule)}"


def _out(event: ev.FighterOut, names: Names) -> str:
    stat = f", with no {event.why.note} left" if event.why.note else ""
    return f"{names[event.combatant]} {_OUT[event.how].format(stat)}."


def _roll_shown(event: ev.RollShown, names: Names) -> str:
    roll = event.roll
    name, successes = names[roll.pool.combatant], count(roll.successes, "success", "successes")
    return f"{name} rolls {faces_words(roll)} for {label_of(event.key)}: {successes}."


def _damage_applied(event: ev.DamageApplied, names: Names) -> str:
    name = names[event.combatant]
    attacker = names.get(event.source)
    if event.wound is None:
        return f"{name} shrugs off {event.damage}{f' from {attacker}' if attacker else ''}."
    cause = f"{attacker}'s blow" if attacker else f"{event.damage} damage"
    toll = toll_words(event.toll) if event.wound != "mortal" else ""
    return f"{name} takes a {event.wound} wound from {cause}{f', and is at {toll}' if toll else ''}."


def _steel_tested(event: ev.SteelTested, names: Names) -> str:
    name, outcome = names[event.combatant], event.outcome
    if outcome.passed:
        return f"{name}'s Steel holds: {score_words(outcome)}."
    actions = count(outcome.obstacle - outcome.total, "action")
    return f"{name}'s Steel fails: {score_words(outcome)}, for {actions} of hesitation."


def _adjusted(event: ev.FighterAdjusted, names: Names) -> str:
    name = names[event.combatant]
    if event.recovery:
        return recovery_words(name, event)
    gained = [change for change in event.changes if change.was == "none" and is_a_weapon(change.now)]
    lost = [change for change in event.changes if change.now == "none" and is_a_weapon(change.was)]
    rest = [change for change in event.changes if change not in gained + lost and not _takes_up(change, gained)]
    figures = "; ".join(f"{change.what} from {change.was} to {change.now}" for change in rest)
    arms = [f"{verb} {_weapons(each)}" for verb, each in (("now has", gained), ("no longer has", lost)) if each]
    lines = [f"The GM changes {name}: {figures}." if rest else "", f"{name} {', and '.join(arms)}." if arms else ""]
    return " ".join(filter(None, lines)) or f"The GM changes {name}."


def _takes_up(change: ev.Change, gained: Sequence[ev.Change]) -> bool:
    """That the one new weapon is in hand goes without saying."""
    return change.what == "weapon" and [each.what for each in gained] == [change.now]


def _weapons(changes: Sequence[ev.Change]) -> str:
    return listed([f"{'an' if change.what[:1].lower() in 'aeiou' else 'a'} {change.what}" for change in changes])


LINES: dict[type[Event], Callable[[Any, Names], str | None]] = {
    ev.FighterRemoved: lambda e, n: f"The GM takes {n[e.combatant]} out of the encounter.",
    ev.FighterOut: _out,
    ev.FighterCameTo: lambda e, n: f"{n[e.combatant]} is no longer incapacitated.",
    ev.ExchangeBegan: lambda e, n: f"Exchange {e.exchange}.",
    ev.ScriptLocked: lambda e, n: f"{n[e.combatant]} locks a script.",
    ev.ScriptUnlocked: lambda e, n: f"{n[e.combatant]} unlocks the script.",
    ev.StandingScriptSet: lambda e, n: f"{n[e.combatant]} changes their standing script.",
    ev.VolleyBegan: lambda e, n: f"Volley {e.volley}.",
    ev.RollShown: _roll_shown,
    ev.ArthaSpent: lambda e, n: f"{n[e.combatant]} spends {e.points} {e.kind.title()}.",
    ev.ModifierAdded: lambda e, n: f"{n[e.combatant]} has {modifier_words(e.modifier)}, from {e.modifier.name}.",
    ev.ModifiersEnded: lambda e, n: f"{e.names[0]} no longer bears on {n[e.combatant]}." if e.removed else None,
    ev.ActionLost: lambda e, n: f"{n[e.combatant]} will lose the next action, from {cause_words(e.why)}.",
    ev.KnockedDown: lambda e, n: f"{n[e.combatant]} is down, from {cause_words(e.why)}.",
    ev.DamageApplied: _damage_applied,
    ev.SteelTested: _steel_tested,
    ev.HesitationBegan: lambda e, n: _REACTIONS[e.reaction] and f"{n[e.combatant]} {_REACTIONS[e.reaction]}.",
    ev.FighterAdjusted: _adjusted,
    **UPKEEP_LINES,
    ev.CheckCalled: lambda e, n: f"The GM calls for {n[e.combatant]}'s {title(e.ability)} at Ob {e.obstacle}.",
    ev.CheckResolved: lambda e, n: (
        f"{e.label}: {n[e.combatant]} {'passes' if e.outcome.passed else 'fails'}, {score_words(e.outcome)}."
    ),
}
"""A conflict adds its own, and those that name its actions."""
