"""The figures of a Fight! that need more than their own event: the options, the weapon, or the action behind them."""

from collections.abc import Sequence
from fractions import Fraction

from tiltyard.domain.engine.api import Event, Figure, Names, count
from tiltyard.domain.wheel.character import ratings
from tiltyard.domain.wheel.fight.rules.actions import name_of
from tiltyard.domain.wheel.fight.rules.harm import LEVELS
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.domain.wheel.text import background as shared
from tiltyard.domain.wheel.text.rolls import extra_line
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import Weapon
from tiltyard.events.wheel.options import Options
from tiltyard.events.wheel.rolls import Outcome


def background(fight: Fight, earlier: Sequence[Event], event: Event, names: Names) -> list[str]:
    options = fight.options
    match event:
        case ev.ActionResolved(outcome=Outcome() as outcome):
            return [*_cell_obstacle(options, outcome), *_prices(options, event.row, outcome)]
        case ev.HitLanded():
            return [*_hit(fight, event), *_cause(fight, names)]
        case ev.ArmorTested():
            return _wear(options, event)
        case ev.LockChanged() if event.why.rule in ("lock", "escape") and fight.effects:
            return [_lock_change(fight, event), *_cause(fight, names)]
        case ev.Rallied() if fight.effects:
            return [_rally(fight, event), *_cause(fight, names)]
        case (
            ev.AdvantageTaken(why=why)
            | wheel_ev.KnockedDown(why=why)
            | wheel_ev.ActionLost(why=why)
            | wheel_ev.ModifierAdded(modifier=why)
        ) if fight.effects and why.rule == fight.effects[0].row:
            action = fight.effects[0]
            is_free = isinstance(event, wheel_ev.ModifierAdded) and action.row != "block"
            prices = _prices(options, action.row, action.outcome) if action.outcome and not is_free else []
            return [*_cause(fight, names), *prices]
    return shared.background(fight, earlier, event, names)


def _cause(fight: Fight, names: Names) -> list[str]:
    """The extras of the action whose effect is being settled. Its test may be in an earlier commit."""
    action = fight.effects[0] if fight.effects else None
    if not (action and action.outcome and action.outcome.passed):
        return []
    return [extra_line(action.outcome, names, f"{names[action.combatant]}'s {name_of(action.row)}")]


def _extra(fight: Fight) -> int:
    outcome = fight.effects[0].outcome
    return outcome.extra if outcome else 0


def _cell_obstacle(options: Options, outcome: Outcome) -> list[str]:
    lines = []
    for why in outcome.reasons:
        # The log holds the foe's exponent only as the last word of the note.
        ability, _, exponent = why.note.rpartition(" ")
        if why.rule in ("cell_half", "cell_whole") and exponent.isdecimal():
            figure = Figure(int(exponent), ability)
            if why.rule == "cell_half":
                figure.divide_up(options.cell_divisor, "")
            lines.append(figure.at_least(1).gives(why.amount, f"The cell gives Ob {why.amount}"))
    return lines


def _prices(options: Options, row: str, outcome: Outcome) -> list[str]:
    """Whether the extras reach each thing that this action's can buy."""
    goods = {
        "push": zip(("the advantage", "a knockdown"), options.push_costs, strict=True),
        "charge": [("a knockdown", options.charge_down_cost)],
        "block": zip(("a die", "an obstacle", "the foe's next action"), options.block_costs, strict=True),
    }
    lines = []
    for thing, cost in goods.get(row, ()) if outcome.passed else ():
        verdict = "enough" if outcome.extra >= cost else "too few"
        figure = Figure(outcome.extra, "extra").look_up([(None, "too few"), (cost, "enough")], f"it takes {cost}")
        lines.append(figure.gives(outcome.extra, f"That is {verdict} for {thing}", verdict))
    return [*lines, "The prices of all that a Block buys add up."] if lines and row == "block" else lines


def _hit(fight: Fight, event: ev.HitLanded) -> list[str]:
    weapon = fight.profiles[event.combatant].weapons.get(event.weapon)
    if weapon is None:
        return []
    power = fight.profiles[event.combatant].stats["power"]
    return [_level(fight.options, event, weapon), _ims(fight.options, event, weapon, power)]


def _level(options: Options, event: ev.HitLanded, weapon: Weapon) -> str:
    spent = {why.rule: why.amount for why in event.reasons if why.of == "extra"}
    figure, level = Figure(event.extra, "extra"), event.level.title()
    if "throw" in spent:
        costs, says = options.throw_costs, f"The Throw's hit is {level}"
        if other := event.extra - spent["throw"]:
            figure.take(other, "not spent on damage")
    else:
        mark, superb = (weapon.add * adds for adds in options.adds)
        costs, says = (0, mark, superb), f"With Add {weapon.add}, the hit is {level}"
        if spent.get("location"):
            figure.take(spent["location"], "to move the hit")
    bands = [(cost, name.title()) for cost, name in zip(costs, LEVELS, strict=True)]
    return figure.look_up(bands).gives(figure.value, says, level)


def _ims(options: Options, event: ev.HitLanded, weapon: Weapon, power: str) -> str:
    place, level = LEVELS.index(event.level), event.level.title()
    damage = next(why.amount for why in event.reasons if why.rule == "ims")
    says = f"The {weapon.name}'s {level} is {damage}"
    if weapon.stated_ims:
        return Figure(weapon.ims[place], "as the sheet states it").gives(damage, says)
    shade, exponent = ratings.read(power)
    figure, share = Figure(exponent, "Power").add(weapon.power, "the weapon"), Fraction(options.ims_percent[place], 100)
    if shade != "B":
        figure.add(options.power_shade_bonus[ratings.SHADES.index(shade) - 1], "Power's lighter shade")
    if share.numerator > 1:
        figure.times(share.numerator, "")
    if share.denominator > 1:
        (figure.divide_up if event.level == "incidental" else figure.divide_down)(share.denominator, "")
    return figure.gives(damage, says)


def _wear(options: Options, event: ev.ArmorTested) -> list[str]:
    armor, figure = event.armor, Figure()
    if event.reroll:
        figure.count_up_to(options.wear_on, [event.reroll], "superior armor's reroll")
    else:
        figure.count_up_to(options.wear_on, event.outcome.roll.faces)
    if armor.quality != "poor":
        figure.at_most(1, f"{armor.quality} armor")
    had = armor.left + event.worn
    lines = [
        figure.at_most(had, "all that it had").gives(event.worn, f"The armor loses {count(event.worn, 'die', 'dice')}")
    ]
    if event.worn:
        lines.append(Figure(had, "before").take(event.worn, "wear").gives(armor.left, f"It has {armor.left}D left"))
    return lines


def _lock_change(fight: Fight, event: ev.LockChanged) -> str:
    change = abs(event.why.amount)
    if event.why.rule == "lock":
        figure = Figure(fight.options.lock_dice, "for a Lock").add(_extra(fight), "extra")
        return figure.gives(change, f"This Lock takes {change}D")
    figure = Figure(_extra(fight), "extra")
    if fight.effects[0].rule == "escape_unopposed":
        figure.add(1, "the success that met the obstacle")
    return figure.at_most(event.dice + change, "all that was held").gives(change, f"The Avoid frees {change}D")


def _rally(fight: Fight, event: ev.Rallied) -> str:
    figure = Figure(fight.fighters[event.combatant].hesitation, "before")
    figure.take(1, "for passing").take(_extra(fight), "extra").at_least(0)
    return figure.gives(event.hesitation, f"The hesitation comes to {count(event.hesitation, 'action')}")
