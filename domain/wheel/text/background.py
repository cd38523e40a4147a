"""The figures that an event does not hold all the terms of: those of a sheet, of earlier wounds and of the options."""

from collections import Counter
from collections.abc import Sequence

from tiltyard.domain.engine.api import Event, Figure, Names, title
from tiltyard.domain.wheel.character import ratings
from tiltyard.domain.wheel.character.ratings import MAX_EXPONENT, SEVERITIES, SHADES
from tiltyard.domain.wheel.state import Conflict
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.characters import Profile, Toll
from tiltyard.events.wheel.options import Options, Severity

_NO_WOUND = "no wound"


def background(conflict: Conflict, earlier: Sequence[Event], event: Event, names: Names) -> list[str]:
    options = conflict.options
    match event:
        case ev.FighterEntered(profile=profile):
            return [_reflexes(options, profile), *_tolerances(options, profile)]
        case ev.DamageApplied(combatant=who, wound=wound):
            wounds = (*conflict.fighters[who].wounds, wound) if wound else ()
            return [_wound(options, event), *_toll(options, wounds, event.toll, conflict.profiles[who])]
        case ev.SteelTested(combatant=who, outcome=outcome):
            return [_hesitation(options, conflict.profiles[who], outcome.reasons[0].amount)]
        case ev.FighterOut(how="incapacitated" | "locked") if event.why.note.lower() in ratings.STATS:
            return [_stat_left(conflict, event)]
        case ev.ArthaSpent(combatant=who, kind=kind):
            left, figure = getattr(event.left, kind), Figure(getattr(conflict.fighters[who].artha, kind), "before")
            return [figure.take(event.points, "spent").gives(left, f"{names[who]} has {left} {kind.title()} left")]
    return []


def _mean(options: Options, profile: Profile, stats: Sequence[str], divisor: int) -> Figure:
    figure, shades = Figure(), [ratings.read(profile.stats[stat])[0] for stat in stats]
    for stat, shade in zip(stats, shades, strict=True):
        figure.add(ratings.exponent(profile.stats[stat]), title(stat))
        if len(set(shades)) > 1 and shade != "B":
            figure.add(options.mixed_shade_bonus[SHADES.index(shade) - 1], "its lighter shade")
    return figure.divide_down(divisor, "the average")


def _reflexes(options: Options, profile: Profile) -> str:
    reflexes = ratings.exponent(profile.reflexes)
    if "reflexes" in profile.stated:
        figure = Figure(reflexes, "as the sheet states it")
    else:
        figure = _mean(options, profile, ("perception", "agility", "speed"), options.reflexes_divisor)
    return figure.at_least(1).at_most(MAX_EXPONENT).gives(reflexes, f"Reflexes is {profile.reflexes}")


def _tolerances(options: Options, profile: Profile) -> list[str]:
    if "tolerances" in profile.stated:
        return [f"The sheet states the tolerances: {', '.join(profile.tolerances)}."]
    divisor, forte = options.tolerance_divisor, ratings.exponent(profile.stats["forte"])
    first = Figure(forte, "Forte").divide_down(divisor, "").add(options.superficial_base, "the base")
    last = _mean(options, profile, ("power", "forte"), divisor).add(options.mortal_base, "the base")
    between = [
        Figure(forte, "Forte")
        .divide_up(divisor, "the gap")
        .times(step, "gaps")
        .add(first.value, "superficial")
        .at_most(last.value - options.mortal_gap + step, f"{options.mortal_gap - step} below mortal")
        .at_least(1)
        for step in (1, 2, 3, 4)
    ]
    return [
        figure.gives(ratings.scale(options, limit), f"A {severity} wound takes {limit}")
        for figure, severity, limit in zip((first, *between, last), SEVERITIES, profile.tolerances, strict=True)
    ]


def _wound(options: Options, event: ev.DamageApplied) -> str:
    shade, damage = ratings.read(event.damage)
    figure = Figure(damage, "the damage")
    if shade != "B":
        figure.add(SHADES.index(shade) * options.shade_span, "its lighter shade")
    limits = [(ratings.scale(options, limit), name) for limit, name in zip(event.tolerances, SEVERITIES, strict=True)]
    says = f"{event.damage} is {f'a {event.wound} wound' if event.wound else _NO_WOUND}"
    return figure.look_up([(None, _NO_WOUND), *limits]).gives(figure.value, says, event.wound or _NO_WOUND)


def _toll(options: Options, wounds: Sequence[Severity], toll: Toll, profile: Profile) -> list[str]:
    taken, lines = Counter(wounds), []
    scratches, per_die = taken["superficial"], options.superficials_per_die
    if wounds and toll.dice:
        dice = Figure()
        if scratches:
            dice.add(scratches, "superficial wounds").divide_down(per_die, "to a die")
        for severity, cost in zip(SEVERITIES[1:5], options.wound_dice, strict=True):
            for _ in range(taken[severity]):
                dice.add(cost, f"a {severity} wound")
        reflexes = Figure(ratings.exponent(profile.reflexes), "unwounded").take(toll.dice, "wounds").at_least(1)
        lines.append(dice.gives(toll.dice, f"All wounds now cost {toll.dice}D"))
        lines.append(reflexes.gives(toll.reflexes, f"They leave Reflexes {toll.reflexes}"))
    if wounds and toll.ob:
        ob = Figure(scratches, "superficial wounds")
        if scratches >= per_die:
            ob.take(scratches - scratches % per_die, "those that cost dice instead")
        ob.at_most(1, "they do not add up")
        if options.superficial_ob != 1:
            ob.times(options.superficial_ob, "this encounter's penalty")
        lines.append(ob.gives(toll.ob, f"Obstacles are {toll.ob} higher"))
    return lines


def _hesitation(options: Options, profile: Profile, obstacle: int) -> str:
    if "hesitation" in profile.stated:
        figure = Figure(profile.hesitation, "as the sheet states it")
    else:
        will = ratings.exponent(profile.stats["will"])
        figure = Figure(options.hesitation_base, "the base").take(will, "unwounded Will").at_least(0)
    return figure.gives(obstacle, f"Hesitation is {obstacle}")


def _stat_left(conflict: Conflict, event: ev.FighterOut) -> str:
    stat, fighter = event.why.note, conflict.fighters[event.combatant]
    figure = Figure(ratings.exponent(conflict.profiles[event.combatant].stats[stat.lower()]), stat)
    figure.take(fighter.toll.dice, "wounds")
    if event.how == "locked":
        figure.take(sum(fighter.locks.values()), "Locks")
    return figure.at_least(0).gives(0, f"{stat} is at 0")
