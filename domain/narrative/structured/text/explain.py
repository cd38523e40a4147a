"""Why an event came out as it did, from the event alone."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from tiltyard.domain.engine.api import Citation, Event, Names, Reason, count
from tiltyard.domain.narrative.dice.faces import LETTERS
from tiltyard.domain.narrative.structured.book import BOOK
from tiltyard.domain.narrative.wording import COUNTED, effect_does, symbols
from tiltyard.events.narrative import checks, effects, harm
from tiltyard.events.narrative.structured import driving, scene, turns

_ENDINGS = {
    "used": "a check used it up",
    "lapsed": "its time ran out, or its bearer moved",
    "lost": "something else was done, or threat took it away",
    "removed": "the GM removed it",
    "healed": "its injury was healed",
}
_MANEUVER_RULES = {"take_cover": "cover", "move_away": "move", "drop_prone": "prone"}
_PAID = {
    "free": "It was a free maneuver.",
    "strain": "It was paid for with strain.",
    "action": "It was paid for with an action.",
    None: "It came outside their own turn, and counts toward nothing.",
}
_RULE_OF: dict[type[Event], str] = {
    scene.FieldHeld: "last_side",
    scene.ValueAdjusted: "gm_ruling",
    checks.DieAdded: "gm_ruling",
    checks.AttackWithdrawn: "retarget",
    turns.ActionExchanged: "exchange",
    turns.IncidentalMade: "incidental",
    turns.AbilityActivated: "ability",
    harm.MotivationUncovered: "motivation",
    driving.VehicleStateChanged: "vehicle_damage",
    driving.ChaseEnded: "chase_gap",
}


def cite(rule: str, lead: str = "") -> str:
    return Citation(BOOK, rule, lead)


def _sum(reasons: Iterable[Reason]) -> list[str]:
    """A line for each rule: what it brought and from where, then its words."""
    lines = []
    for rule, cited in groupby(reasons, attrgetter("rule")):
        parts = [_part(note, same) for note, same in groupby(cited, attrgetter("note"))]
        lines.append(cite(rule, f"{', '.join(parts)}:"))
    return lines


def _part(note: str, reasons: Iterable[Reason]) -> str:
    amounts = " and ".join([COUNTED.get(r.of, "{:+}").format(r.amount) for r in reasons if r.amount or r.of])
    if amounts:
        return f"{amounts} ({note})" if note else amounts
    return note[:1].upper() + note[1:] or "+0"


def _check(event: checks.CheckRolled) -> list[str]:
    faces = ", ".join(f"{LETTERS[die]} {face}" for die, face in zip(event.pool, event.faces, strict=True))
    net = symbols(event.successes, event.advantages, event.triumphs, event.despairs)
    lines = [*_sum(event.reasons), f"The pool {event.pool} showed {faces or 'nothing'}.", cite("net", f"Net {net}:")]
    return [*lines, cite(event.purpose)] if event.purpose in ("initiative", "recovery") else lines


def explain(event: Event, names: Names) -> Sequence[str]:
    match event:
        case checks.CheckRolled():
            return _check(event)
        case harm.DamageApplied() | driving.VehicleDamaged():
            total = f"That comes to {event.amount}, and makes {event.total} {event.track} of {event.threshold}."
            return [*_sum(event.reasons), total]
        case harm.CriticalSuffered(injury=injury):
            return [*_sum(event.reasons), cite("critical_effect", f"{injury.roll} is {injury.severity}:")]
        case driving.VehicleCrippled() | driving.GapShifted():
            return _sum(event.reasons)
        case harm.StrainSpent(reason=reason):
            return [cite(reason.rule), *([cite("strain_as_wounds")] if event.track == "wounds" else [])]
        case turns.ActionGained(reason=reason):
            return [cite(reason.rule, f"That makes {count(event.total, 'action')} this turn:"), cite("action_limit")]
        case turns.ManeuverMade(maneuver=maneuver):
            rule = _MANEUVER_RULES.get(maneuver, maneuver)
            return [cite("maneuver_limit", _PAID[event.pay]), *([cite(rule)] if rule in BOOK else [])]
        case effects.EffectStarted(effect=effect):
            does = effect_does(effect) or "no effect on dice"
            return [f"{effect.modifier.name} starts for {names[event.combatant]}: {does}.", cite(effect.rule)]
        case effects.EffectEnded():
            return [f"{event.name} ends for {names[event.combatant]}: {_ENDINGS[event.why]}.", cite(event.rule)]
        case checks.SymbolsSpent() | harm.Healed() | checks.StoryPointsSet():
            return [cite(event.rule)]
        case harm.MinionsCounted():
            return [cite("minions", f"{event.wounds} wounds at {event.threshold} each leave {event.standing}:")]
        case harm.Incapacitated(why=why):
            return [cite({"gave_in": "compromise", "dead": "critical_effect"}.get(why, "threshold"))]
        case harm.ResolveShifted():
            return [cite("compromise", f"{event.total} of {event.threshold}:")]
        case turns.SlotAdded(slot=slot):
            rule = "second_slot" if slot.second else "newcomer" if slot.first_round > 1 else "initiative"
            return [f"A slot for {slot.side} goes in at place {event.place + 1}.", cite(rule)]
        case turns.SlotSkipped():
            return [f"A slot of {event.side} is skipped.", cite("slot")]
        case turns.TurnStarted():
            return [cite("slot"), cite("free_action")] if event.slot else [cite("free_action")]
    return [cite(_RULE_OF[type(event)])] if type(event) in _RULE_OF else []
