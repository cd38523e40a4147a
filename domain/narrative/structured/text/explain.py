"""Why an event came out as it did, from the event alone."""

from collections.abc import Iterable, Sequence

from tiltyard.domain.engine.api import Citation, Event, Figure, Names, Reason, count
from tiltyard.domain.narrative.structured.book import BOOK
from tiltyard.domain.narrative.structured.text.dice import check_lines
from tiltyard.domain.narrative.structured.text.harm import critical_line, damage_line, gap_line, vehicle_critical_line
from tiltyard.domain.narrative.structured.text.story import harm_words, price_words
from tiltyard.domain.narrative.wording import effect_does, symbols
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
    scene.Placed: "gm_ruling",
    scene.SideChanged: "turncoat",
    turns.EntrySet: "newcomer",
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


def _rules(reasons: Iterable[Reason], named: bool = False) -> list[str]:
    """Each rule once. If `named`, it is led by the particulars that it was applied to."""
    notes: dict[str, dict[str, None]] = {}
    for reason in reasons:
        notes.setdefault(reason.rule, {})[reason.note] = None
    leads = {rule: "; ".join(filter(None, each)) if named else "" for rule, each in notes.items()}
    return [cite(rule, lead and f"{lead}:") for rule, lead in leads.items()]


def _check(event: checks.CheckRolled) -> list[str]:
    net = symbols(event.successes, event.advantages, event.triumphs, event.despairs)
    lines = [*check_lines(event), cite("net", f"Net {net}:"), *_rules(event.reasons, named=True)]
    if any("grade" in reason.of for reason in event.reasons):
        lines.append(cite("upgrades"))
    return [*lines, cite(event.purpose)] if event.purpose in ("initiative", "recovery", "free") else lines


def _price(event: checks.SymbolsSpent) -> str:
    if event.times > 1:
        figure = Figure(event.amount // event.times, "each").times(event.times, "bought")
    else:
        figure = Figure(event.amount, event.label)
    return figure.gives(event.amount, f"It costs {price_words(event.amount, event.symbol)}")


def _resolve(event: harm.ResolveShifted) -> str:
    if not event.compromising and 2 * event.total > event.threshold:
        return "The debate is over."
    verdict = "past half" if event.compromising else "within half"
    figure = Figure(event.total, "strain").times(2, "")
    figure.look_up([(None, "within half"), (event.threshold + 1, "past half")], f"the threshold is {event.threshold}")
    return figure.gives(2 * event.total, f"That is {verdict} the threshold", verdict)


def explain(event: Event, names: Names) -> Sequence[str]:
    match event:
        case checks.CheckRolled():
            return _check(event)
        case harm.DamageApplied() | driving.VehicleDamaged():
            return [damage_line(event), *_rules(event.reasons)]
        case harm.CriticalSuffered(injury=injury):
            severity = cite("critical_effect", f"{injury.roll} is {injury.severity}:")
            return [critical_line(event), *_rules(event.reasons), severity]
        case driving.VehicleCrippled():
            return [vehicle_critical_line(event), *_rules(event.reasons)]
        case driving.GapShifted():
            return [gap_line(event), *_rules(event.reasons)]
        case harm.StrainSpent(amount=amount, reason=reason):
            cost = Figure(amount, f"the price of {reason.note}").gives(amount, f"It costs {harm_words(amount, event)}")
            return [cost, cite(reason.rule), *([cite("strain_as_wounds")] if event.track == "wounds" else [])]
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
        case effects.EffectsProlonged(keys=keys) if keys:
            borne = f"{count(len(keys), 'effect')} on {names[event.combatant]}"
            return [cite("two_turns", f"This turn does not count toward the end of {borne}:")]
        case checks.SymbolsSpent():
            return [_price(event), cite(event.rule)]
        case harm.Healed() | checks.StoryPointsSet():
            return [cite(event.rule)]
        case harm.MinionsCounted():
            return [cite("minions")]
        case harm.Incapacitated(why=why):
            return [cite({"gave_in": "compromise", "dead": "critical_effect"}.get(why, "threshold"))]
        case harm.ResolveShifted():
            return [_resolve(event), cite("compromise")]
        case turns.SlotAdded(slot=slot):
            rule = "second_slot" if slot.second else "newcomer" if slot.first_round > 1 else "initiative"
            return [f"A slot for {slot.side} goes in at place {event.place + 1}.", cite(rule)]
        case turns.SlotSkipped():
            return [f"A slot of {event.side} is skipped.", cite("slot")]
        case turns.TurnStarted():
            return [cite("slot"), cite("free_action")] if event.slot else [cite("free_action")]
    return [cite(_RULE_OF[type(event)])] if type(event) in _RULE_OF else []
