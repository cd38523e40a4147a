"""Why an event of a Fight! came out as it did, from what it stored."""

from collections.abc import Iterable, Sequence

from tiltyard.domain.engine.api import Event, Names
from tiltyard.domain.wheel.fight.book import BOOK, LABELS, PREFIXES
from tiltyard.domain.wheel.fight.rules import matrix
from tiltyard.domain.wheel.fight.rules.actions import name_of
from tiltyard.domain.wheel.fight.text.story import volley_words
from tiltyard.domain.wheel.text.explain import Explainer
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.rolls import Outcome

_SHARED = Explainer(BOOK, LABELS, PREFIXES)
_cite = _SHARED.cite

_INSTEAD = {
    "hesitation": "hesitation",
    "flinch": "aggressive",
    "wounds": "reflexes_cut",
    "broken": "broken_move",
    "no_target": "one_target",
}
_RULE_OF: dict[type[Event], str] = {
    ev.ActionForfeited: "forfeit",
    ev.FlightDeclared: "flight",
    ev.GotUp: "get_up",
    ev.WeaponDropped: "disarm",
    ev.WeaponDrawn: "draw_weapon",
    ev.Rallied: "command",
}


def explain(event: Event, names: Names) -> Sequence[str]:
    match event:
        case ev.ActionResolved():
            return _action(event, names)
        case ev.HitLanded():
            return _hit(event)
        case ev.ArmorTested(outcome=outcome, reroll=reroll, armor=armor):
            wear = f"It is {armor.quality}{f', the reroll is {reroll}' if reroll else ''}, and {armor.left}D are left."
            return _once_each([wear, *_SHARED.test(outcome, names), *_cite("armor_wear")])
        case ev.PositionTested(kind=kind, outcome=Outcome() as outcome):
            return [*_SHARED.test(outcome, names), *_cite("break_away" if kind == "disengage" else "position")]
        case ev.ActionsMet(acts=acts):
            long = ["long_move" for act in acts.values() if act.move.cost > 1]
            return _cite("slots", *long, *(_INSTEAD.get(act.instead, "") for act in acts.values()))
        case wheel_ev.VolleyScripted(moves=tuple() as moves):
            return [f"{names[event.combatant]}'s volley {event.volley}: {volley_words(moves, names)}."]
        case ev.Engaged(rule=rule) | ev.Parted(rule=rule):
            return _cite(rule)
        case ev.AdvantageTaken() | ev.StanceChanged() | ev.LockChanged():
            return _cite(event.why.rule)
    return _cite(_RULE_OF[type(event)]) if type(event) in _RULE_OF else _SHARED.event(event, names)


def _once_each(lines: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(lines))


def _action(event: ev.ActionResolved, names: Names) -> list[str]:
    lines, rules = [], [event.rule]
    if event.cell:
        meeting = f"{name_of(event.row)} against {name_of(event.column)}"
        lines.append(f"The cell for {meeting} is {event.cell}: {matrix.meaning(event.cell)}.")
    if event.outcome:
        lines += _SHARED.test(event.outcome, names)
        rules.append(event.row)
    if event.column == "nothing":
        rules.append("one_target")
    return _once_each(lines + _cite(*rules))


def _hit(event: ev.HitLanded) -> list[str]:
    lines = [f"It has {event.extra} extra."]
    for why in event.reasons:
        if why.rule == "ims":
            lines.append(f"{why.note}. The {event.level.title()} is {why.amount}.")
        elif why.amount and why.of == "extra":
            bought = "the location" if why.rule == "location" else "damage"
            lines.append(f"{why.amount} extra spent on {bought} ({_SHARED.source_of(why)}).")
        elif why.amount:
            lines.append(f"{why.amount:+} {why.of} ({_SHARED.source_of(why)}).")
    return lines + _cite(*(why.rule for why in event.reasons))
