"""Why an event came out as it did, from what it stored."""

from collections.abc import Iterable, Sequence

from tiltyard.domain.engine.api import Citation, Event, Names, Reason, count
from tiltyard.domain.wheel.character import ratings
from tiltyard.domain.wheel.dice.odds import penalty_of
from tiltyard.domain.wheel.fight.book import BOOK
from tiltyard.domain.wheel.fight.rules import matrix
from tiltyard.domain.wheel.fight.rules.actions import title
from tiltyard.domain.wheel.fight.text.story import faces_words, modifier_words, toll_words, volley_words
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.rolls import Outcome, Roll

_INSTEAD = {
    "hesitation": "hesitation",
    "flinch": "aggressive",
    "wounds": "reflexes_cut",
    "broken": "broken_move",
    "no_target": "one_target",
}
_RULES: dict[type[Event], str] = {
    wheel_ev.ScriptLocked: "scripts",
    wheel_ev.VolleyBegan: "scripts",
    ev.ActionForfeited: "forfeit",
    ev.FlightDeclared: "flight",
    ev.GotUp: "get_up",
    ev.WeaponDropped: "disarm",
    ev.WeaponDrawn: "draw_weapon",
    wheel_ev.HesitationBegan: "hesitation",
    ev.Rallied: "command",
    wheel_ev.CheckCalled: "improvised",
    wheel_ev.FighterAdjusted: "gm_sets",
}
_LABELS = {
    "wound_dice": "wounds",
    "superficial": "superficial wounds",
    "unskilled_ob": "being unskilled",
    "cell_ob": "the cell",
    "defensive": "defensive stance",
    "aggressive": "aggressive stance",
    "down": "being down",
    "split": "the other half",
    "length_dice": "weapon length",
    "armor_wear": "wear",
    "gm_modifier": "the GM",
    "improvised": "the GM",
    "steel": "Hesitation",
    "assess_ob": "Assess",
    "escape_unopposed": "no opposition",
}
_PREFIXES = {
    "unskilled": "the root of unskilled",
    "cell_half": "half",
    "help": "help by",
    "related": "related",
    "advantage": "the advantage of",
    "va": "the VA of",
    "shield_va": "the VA of",
}


def cite(*rules: str) -> list[str]:
    return [Citation(BOOK, rule, prints_id=False) for rule in dict.fromkeys(rules) if rule in BOOK]


def source_of(reason: Reason) -> str:
    if reason.note:
        return f"{_PREFIXES.get(reason.rule, '')} {reason.note}".strip()
    return _LABELS.get(reason.rule) or title(reason.rule)


def _sum(reasons: Iterable[Reason], unit: str = "") -> str:
    return ", ".join(f"{each.amount:{'+' if n else ''}}{unit} from {source_of(each)}" for n, each in enumerate(reasons))


def _roll(roll: Roll, names: Names) -> str:
    pool = roll.pool
    thrown = f"{faces_words(roll)}{', real dice' if roll.typed else ''}"
    successes = count(roll.successes, "success", "successes")
    dice = f"{pool.size}D ({_sum(pool.dice, 'D')})"
    return f"{names[pool.combatant]} rolls {dice}: {thrown}. On {pool.needs} or more, that is {successes}."


def _total(roll: Roll, divisor: int, total: int, names: Names) -> list[str]:
    pool = roll.pool
    if not pool.penalties and divisor == 1:
        return []
    less = f", less {penalty_of(pool)} ({_sum(pool.penalties, ' Ob')})" if pool.penalties else ""
    return [
        f"{names[pool.combatant]} counts {roll.successes}{less}{f', divided by {divisor}' * (divisor > 1)}: {total}."
    ]


def _test(outcome: Outcome, names: Names) -> list[str]:
    roll, other = outcome.roll, outcome.against
    lines = [_roll(roll, names)]
    if other is None:
        lines.append(f"The obstacle is {outcome.obstacle} ({_sum((*outcome.reasons, *roll.pool.penalties))}).")
    else:
        lines += [*_total(roll, outcome.divisors[0], outcome.total, names), _roll(other, names)]
        lines += _total(other, outcome.divisors[1], outcome.obstacle, names)
        margin = f"The margin is {outcome.total - outcome.obstacle}, and it needs {outcome.needs} or more"
        lines.append(f"{margin}{''.join(f' ({why.note} is {why.amount})' for why in outcome.reasons)}.")
    extra = f" with {outcome.extra} extra" if outcome.extra else ""
    lines.append(f"It {'passes' if outcome.passed else 'fails'}{extra}. Its chance was {outcome.odds}%.")
    rolls = (roll, other) if other else (roll,)
    rules = [why.rule for each in rolls for why in (*each.pool.dice, *each.pool.penalties) if why.rule != "exponent"]
    rules += [throw.rule for each in rolls for throw in each.more]
    halved = ["halved"] * (max(outcome.divisors) > 1)
    return lines + cite("versus" if other else "standard", *(why.rule for why in outcome.reasons), *rules, *halved)


def _action(event: ev.ActionResolved, names: Names) -> list[str]:
    lines = []
    if event.cell:
        meeting = f"{title(event.row)} against {title(event.column)}"
        lines.append(f"The cell for {meeting} is {event.cell}: {matrix.meaning(event.cell)}.")
    lines += _test(event.outcome, names) if event.outcome else []
    return list(
        dict.fromkeys(
            [
                *lines,
                *cite(event.rule, *[event.row] * bool(event.outcome), *["one_target"] * (event.column == "nothing")),
            ]
        )
    )


def _hit(event: ev.HitLanded) -> list[str]:
    lines = [f"It has {event.extra} extra."]
    for why in event.reasons:
        if why.rule == "ims":
            lines.append(f"{why.note}. The {event.level.title()} is {why.amount}.")
        elif why.amount:
            spent = f"{why.amount} extra spent on {'the location' if why.rule == 'location' else 'damage'}"
            lines.append(f"{spent if why.of == 'extra' else f'{why.amount:+} {why.of}'} ({source_of(why)}).")
    return lines + cite(*(why.rule for why in event.reasons))


def _damage(event: wheel_ev.DamageApplied) -> list[str]:
    limits = ", ".join(f"{name} {limit}" for name, limit in zip(ratings.SEVERITIES, event.tolerances, strict=True))
    lines = [f"{event.damage} against the tolerances: {limits}."]
    if toll := toll_words(event.toll):
        lines.append(f"All wounds now cost {toll}, and leave Reflexes {event.toll.reflexes}.")
    return lines + cite(
        "tolerances", {"superficial": "superficial", "mortal": "mortal", None: ""}.get(event.wound, "wound_dice")
    )


def explain(event: Event, names: Names) -> Sequence[str]:
    match event:
        case ev.ActionResolved():
            return _action(event, names)
        case ev.HitLanded():
            return _hit(event)
        case wheel_ev.DamageApplied():
            return _damage(event)
        case ev.ArmorTested(outcome=outcome, reroll=reroll, armor=armor):
            wear = f"It is {armor.quality}{f', the reroll is {reroll}' if reroll else ''}, and {armor.left}D are left."
            return list(dict.fromkeys([wear, *_test(outcome, names), *cite("armor_wear")]))
        case wheel_ev.SteelTested(outcome=outcome) | wheel_ev.CheckResolved(outcome=outcome):
            return _test(outcome, names)
        case ev.PositionTested(kind=kind, outcome=Outcome() as outcome):
            return [*_test(outcome, names), *cite("break_away" if kind == "disengage" else "position")]
        case wheel_ev.RollShown(roll=roll):
            return [_roll(roll, names)]
        case ev.ActionsMet(acts=acts):
            long = ["long_move" for act in acts.values() if act.move.cost > 1]
            return cite("slots", *long, *(_INSTEAD.get(act.instead, "") for act in acts.values()))
        case wheel_ev.VolleyScripted(moves=tuple() as moves):
            return [f"{names[event.combatant]}'s volley {event.volley}: {volley_words(moves, names)}."]
        case wheel_ev.FighterEntered(profile=profile):
            return [
                f"Tolerances: {', '.join(profile.tolerances)}.",
                *cite(*["reflexes"] * ("reflexes" not in profile.stated)),
            ]
        case wheel_ev.ModifierAdded(modifier=modifier):
            return cite(modifier.rule) or [modifier_words(modifier)]
        case wheel_ev.ModifiersEnded(removed=False):
            return [f"{names[event.combatant]} has used up: {', '.join(event.names)}."]
        case wheel_ev.SteelForced(why=why):
            return [f"{names[event.combatant]} must test Steel, for {source_of(why)}."]
        case ev.Engaged(rule=rule) | ev.Parted(rule=rule):
            return cite(rule)
        case wheel_ev.FighterOut(why=why):
            return [*[f"{why.note} is at 0."] * bool(why.note), *cite(why.rule)]
        case (
            ev.AdvantageTaken() | ev.StanceChanged() | wheel_ev.KnockedDown() | ev.LockChanged() | wheel_ev.ActionLost()
        ):
            return cite(event.why.rule)
    return cite(_RULES.get(type(event), ""))
