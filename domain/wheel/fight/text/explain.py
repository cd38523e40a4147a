"""Why an event of a Fight! came out as it did, from what it stored."""

from collections.abc import Iterable, Sequence

from tiltyard.domain.engine.api import Event, Figure, Names
from tiltyard.domain.wheel.character import ratings
from tiltyard.domain.wheel.fight.book import BOOK, LABELS, PREFIXES
from tiltyard.domain.wheel.fight.rules import matrix
from tiltyard.domain.wheel.fight.rules.actions import name_of
from tiltyard.domain.wheel.fight.text.story import volley_words
from tiltyard.domain.wheel.text import rolls
from tiltyard.domain.wheel.text.explain import Explainer
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.rolls import Outcome

_SHARED = Explainer(BOOK, LABELS, PREFIXES)
_cite = _SHARED.cite

_GRAPPLES = ("push", "lock", "charge", "throw")
_SPENDERS = (*_GRAPPLES, "strike", "great_strike", "feint", "block", "command")
"""The actions whose extra successes buy something."""
_INSTEAD = {
    "hesitation": "hesitation",
    "flinch": "aggressive",
    "wounds": "reflexes_cut",
    "broken": "broken_move",
    "no_target": "one_target",
}
_RULE_OF: dict[type[Event], str] = {
    ev.ActionForfeited: "forfeit",
    ev.EntryChanged: "gm_entry",
    ev.ScriptTurned: "script_follows",
    ev.FlightDeclared: "flight",
    ev.PairSetAside: "pair_restored",
    ev.PairRestored: "pair_restored",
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
        case ev.ArmorTested(outcome=outcome):
            return _once_each([*_SHARED.test(outcome, names), *_cite("armor_wear")])
        case ev.PositionTested(kind="disengage", outcome=Outcome() as outcome):
            return [*_SHARED.test(outcome, names), *_cite(_tie(outcome), "break_away")]
        case ev.PositionTested(outcome=Outcome() as outcome):
            result = [_position(event, outcome, names)]
            return [*_SHARED.test(outcome, names, result), *_cite(_tie(outcome) and "position_tie", "position")]
        case ev.ActionsMet(acts=acts):
            long = ["long_move" for act in acts.values() if act.move.cost > 1]
            return _cite("slots", *long, *(_INSTEAD.get(act.instead, "") for act in acts.values()))
        case wheel_ev.VolleyScripted(moves=tuple() as moves):
            return [f"{names[event.combatant]}'s volley {event.volley}: {volley_words(moves, names)}."]
        case ev.Engaged(rule=rule) | ev.Parted(rule=rule):
            return _cite(rule)
        case ev.LockChanged(dice=dice, why=why):
            figure = Figure(dice - why.amount, "before").add(why.amount, "taken now" if why.amount > 0 else "freed")
            return [figure.gives(dice, f"The Lock holds {dice}D"), *_cite(why.rule)]
        case ev.AdvantageTaken() | ev.StanceChanged():
            return _cite(event.why.rule)
    return _cite(_RULE_OF[type(event)]) if type(event) in _RULE_OF else _SHARED.event(event, names)


def _once_each(lines: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(lines))


def _tie(outcome: Outcome) -> str:
    """The rule for a tie, if it was one."""
    return "tie" if outcome.against and outcome.total == outcome.obstacle and outcome.needs in (0, 1) else ""


def _position(event: ev.PositionTested, outcome: Outcome, names: Names) -> str:
    """Worked from the winner's side, so that the margin is never less than nothing."""
    totals = [(outcome.total, names[event.combatant]), (outcome.obstacle, names[event.foe])]
    (most, leader), (least, other) = sorted(totals, key=lambda each: -each[0])
    verdict = f"{leader} wins" if most > least else "Nobody wins"
    bands = [(None, "Nobody wins"), (1, f"{leader} wins")]
    figure = Figure(most, leader).take(least, other).look_up(bands, "the higher total wins")
    return figure.gives(most - least, f"{verdict}, with a margin of {most - least}", verdict)


def _action(event: ev.ActionResolved, names: Names) -> list[str]:
    lines, rules, outcome = [], [event.rule], event.outcome
    if event.cell:
        meeting = f"{name_of(event.row)} against {name_of(event.column)}"
        lines.append(f"The cell for {meeting} is {event.cell}: {matrix.meaning(event.cell)}.")
    if outcome:
        result = [rolls.verdict_line(outcome, names)]
        if outcome.passed and event.row in _SPENDERS:
            result.append(rolls.extra_line(outcome, names))
            if outcome.against:
                rules.insert(0, "grapple_extra" if event.row in _GRAPPLES else "margin_extra")
        lines = _SHARED.test(outcome, names, result + lines)
        rules = [_tie(outcome), *rules, event.row]
    if event.column == "nothing":
        rules.append("one_target")
    return _once_each(lines + _cite(*rules))


def _hit(event: ev.HitLanded) -> list[str]:
    damage, notes = Figure(), []
    for why in event.reasons:
        if why.rule == "ims":
            damage.add(why.amount, f"the {event.level.title()} of {why.note}")
        elif why.of == "damage":
            damage.add(why.amount, _SHARED.source_of(why))
        elif why.of == "VA":
            notes.append(f"The {_SHARED.source_of(why)} adds {why.amount} to the VA.")
    line = damage.gives(ratings.exponent(event.damage), f"The damage is {event.damage}")
    return [line, *notes, *_cite(*(why.rule for why in event.reasons))]
