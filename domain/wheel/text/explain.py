"""Why an event came out as it did, from what it stored."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from tiltyard.domain.engine.api import Citation, Event, Names, Reason, Rule, count
from tiltyard.domain.wheel.character import ratings
from tiltyard.domain.wheel.character.abilities import title
from tiltyard.domain.wheel.dice.odds import penalty_of
from tiltyard.domain.wheel.text.story import faces_words, modifier_words, toll_words
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.rolls import Outcome, Roll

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
                return self._damage(event)
            case ev.SteelTested(outcome=outcome) | ev.CheckResolved(outcome=outcome):
                return self.test(outcome, names)
            case ev.RollShown(roll=roll):
                return [self._roll(roll, names)]
            case ev.FighterEntered(profile=profile):
                worked_out = [] if "reflexes" in profile.stated else self.cite("reflexes")
                return [f"Tolerances: {', '.join(profile.tolerances)}.", *worked_out]
            case ev.ModifierAdded(modifier=modifier):
                return self.cite(modifier.rule) or [modifier_words(modifier)]
            case ev.ModifiersEnded(removed=False):
                return [f"{names[event.combatant]} has used up: {', '.join(event.names)}."]
            case ev.SteelForced(why=why):
                return [f"{names[event.combatant]} must test Steel, for {self.source_of(why)}."]
            case ev.FighterOut(why=why) if why.note:
                return [f"{why.note} is at 0.", *self.cite(why.rule)]
            case ev.FighterOut() | ev.KnockedDown() | ev.ActionLost():
                return self.cite(event.why.rule)
        return self.cite(_RULE_OF.get(type(event), ""))

    def test(self, outcome: Outcome, names: Names) -> list[str]:
        roll, other = outcome.roll, outcome.against
        lines = [self._roll(roll, names)]
        if other is None:
            lines.append(f"The obstacle is {outcome.obstacle} ({self._sum((*outcome.reasons, *roll.pool.penalties))}).")
        else:
            lines += self._total(roll, outcome.divisors[0], outcome.total, names)
            lines.append(self._roll(other, names))
            lines += self._total(other, outcome.divisors[1], outcome.obstacle, names)
            margin = f"The margin is {outcome.total - outcome.obstacle}, and it needs {outcome.needs} or more"
            lines.append(f"{margin}{''.join(f' ({why.note} is {why.amount})' for why in outcome.reasons)}.")
        extra = f" with {outcome.extra} extra" if outcome.extra else ""
        lines.append(f"It {'passes' if outcome.passed else 'fails'}{extra}. Its chance was {outcome.odds}%.")
        return lines + self.cite(*_rules_behind(outcome))

    def _sum(self, reasons: Iterable[Reason], unit: str = "") -> str:
        """Every amount but the first has its sign."""
        parts = (f"{why.amount:{'+' if n else ''}}{unit} from {self.source_of(why)}" for n, why in enumerate(reasons))
        return ", ".join(parts)

    def _roll(self, roll: Roll, names: Names) -> str:
        pool = roll.pool
        thrown = f"{faces_words(roll)}{', real dice' if roll.typed else ''}"
        successes = count(roll.successes, "success", "successes")
        dice = f"{pool.size}D ({self._sum(pool.dice, 'D')})"
        return f"{names[pool.combatant]} rolls {dice}: {thrown}. On {pool.needs} or more, that is {successes}."

    def _total(self, roll: Roll, divisor: int, total: int, names: Names) -> list[str]:
        """A line for one side of a versus test, if its successes do not count as they stand."""
        pool = roll.pool
        less = f", less {penalty_of(pool)} ({self._sum(pool.penalties, ' Ob')})" if pool.penalties else ""
        divided = f", divided by {divisor}" if divisor > 1 else ""
        return [f"{names[pool.combatant]} counts {roll.successes}{less}{divided}: {total}."] if less or divided else []

    def _damage(self, event: ev.DamageApplied) -> list[str]:
        limits = ", ".join(f"{name} {limit}" for name, limit in zip(ratings.SEVERITIES, event.tolerances, strict=True))
        lines = [f"{event.damage} against the tolerances: {limits}."]
        if toll := toll_words(event.toll):
            lines.append(f"All wounds now cost {toll}, and leave Reflexes {event.toll.reflexes}.")
        return lines + self.cite("tolerances", _RULE_OF_WOUND.get(event.wound, "wound_dice"))


def _rules_behind(outcome: Outcome) -> list[str]:
    rolls = (outcome.roll, outcome.against) if outcome.against else (outcome.roll,)
    rules = ["versus" if outcome.against else "standard", *(why.rule for why in outcome.reasons)]
    rules += [why.rule for each in rolls for why in (*each.pool.dice, *each.pool.penalties) if why.rule != "exponent"]
    rules += [throw.rule for each in rolls for throw in each.more]
    return [*rules, "halved"] if max(outcome.divisors) > 1 else rules
