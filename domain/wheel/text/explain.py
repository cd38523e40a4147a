"""Why an event came out as it did, from what it stored."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from tiltyard.domain.engine.api import Citation, Event, Names, Reason, Rule, title
from tiltyard.domain.wheel.text import rolls
from tiltyard.domain.wheel.text.story import modifier_words
from tiltyard.events.base import GM
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.rolls import Outcome

_RULE_OF: dict[type[Event], str] = {
    ev.ScriptLocked: "scripts",
    ev.VolleyBegan: "scripts",
    ev.HesitationBegan: "hesitation",
    ev.CheckCalled: "improvised",
    ev.FighterAdjusted: "gm_sets",
}
_RULE_OF_WOUND = {None: "", "superficial": "superficial", "mortal": "mortal"}


class Explainer(Struct, frozen=True):
    """Explains by one conflict's book. The tables are as in `book.py`."""

    book: Mapping[str, Rule]
    labels: Mapping[str, str]
    prefixes: Mapping[str, str]

    def cite(self, *rules: str) -> list[str]:
        """Each rule's text, once. An id that is not in the book, such as "", is passed over."""
        return [Citation(self.book, rule, prints_id=False) for rule in dict.fromkeys(rules) if rule in self.book]

    def source_of(self, reason: Reason) -> str:
        if reason.note:
            return f"{self.prefixes.get(reason.rule, '')} {reason.note}".strip()
        return self.labels.get(reason.rule) or title(reason.rule)

    def event(self, event: Event, names: Names) -> list[str]:
        match event:
            case ev.DamageApplied():
                return self.cite("tolerances", _RULE_OF_WOUND.get(event.wound, "wound_dice"))
            case ev.SteelTested(outcome=outcome) if not outcome.passed:
                failure = rolls.shortfall_lines(outcome, event.hesitation)
                return [*self.test(outcome, names, failure), *self.cite("hesitation")]
            case ev.SteelTested(outcome=outcome) | ev.CheckResolved(outcome=outcome):
                return self.test(outcome, names)
            case ev.FreeTestRolled(outcome=outcome) | ev.FreeRollMended(now=Outcome() as outcome):
                is_tie = outcome.against and outcome.total == outcome.obstacle
                return [*self.test(outcome, {GM: "The GM", **names}), *self.cite("tie" if is_tie else "")]
            case ev.FreePoolRolled(roll=roll) | ev.FreeRollMended(roll=roll):
                return [*rolls.roll_lines(roll, {GM: "The GM", **names}, self.source_of), *self.cite("exponent")]
            case ev.RollShown(roll=roll):
                return rolls.roll_lines(roll, names, self.source_of)
            case ev.FighterEntered(profile=profile):
                return [] if "reflexes" in profile.stated else self.cite("reflexes")
            case ev.ModifierAdded(modifier=modifier):
                return self.cite(modifier.rule) or [modifier_words(modifier)]
            case ev.ModifiersEnded(removed=False):
                return [f"{names[event.combatant]} has used up: {', '.join(event.names)}."]
            case ev.SteelForced(why=why):
                return [f"{names[event.combatant]} must test Steel, for {self.source_of(why)}."]
            case ev.FighterOut() | ev.KnockedDown() | ev.ActionLost():
                return self.cite(event.why.rule)
        return self.cite(_RULE_OF.get(type(event), ""))

    def test(self, outcome: Outcome, names: Names, result: Sequence[str] = ()) -> list[str]:
        """The `result`, which by default is whether it passed, then its figures, and then its rules."""
        return [
            *(result or [rolls.verdict_line(outcome, names)]),
            *rolls.sides_lines(outcome, names, self.source_of),
            f"Before the roll, {names[outcome.roll.pool.combatant]}'s chance was {outcome.odds}%.",
            *self.cite(*_rules_behind(outcome)),
        ]


def _rules_behind(outcome: Outcome) -> list[str]:
    thrown = (outcome.roll, outcome.against) if outcome.against else (outcome.roll,)
    rules = ["versus" if outcome.against else "standard", *(why.rule for why in outcome.reasons)]
    rules += [why.rule for each in thrown for why in (*each.pool.dice, *each.pool.penalties) if why.rule != "exponent"]
    rules += [throw.rule for each in thrown for throw in each.more]
    return [*rules, "halved"] if max(outcome.divisors) > 1 else rules
