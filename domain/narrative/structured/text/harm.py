"""The arithmetic that a harmful event holds whole: damage, a critical, and the gap of a chase."""

from collections.abc import Sequence

from tiltyard.domain.engine.api import Figure, Reason
from tiltyard.domain.narrative.criticals import TABLE
from tiltyard.domain.narrative.gear import SCALE
from tiltyard.domain.narrative.structured.rules.driving import AWAY, CAUGHT, SEVERITIES
from tiltyard.domain.narrative.structured.text.story import GAPS, harm_words
from tiltyard.events.narrative.harm import CriticalSuffered, DamageApplied
from tiltyard.events.narrative.structured.driving import GapShifted, VehicleCrippled, VehicleDamaged

_ONLY_WORDS = ("into_melee", "stun_damage")
"""These say where the damage goes, and not how much it is."""


def damage_line(event: DamageApplied | VehicleDamaged) -> str:
    figure = Figure()
    for why in event.reasons:
        if why.rule == "vehicle_scale" and why.note == "personal scale":
            figure.divide_down(SCALE, "personal damage on a vehicle")
        elif why.rule == "vehicle_scale":
            figure.times(SCALE, "a vehicle's damage on a person")
        elif why.rule == "blast_minions" and figure.value:
            figure.times(why.amount // figure.value + 1, "minions in the blast")
        elif why.rule in ("soak", "vehicle_damage"):
            figure.take(-why.amount, why.note)
        elif why.rule in ("pierce", "breach"):
            figure.add(why.amount, f"ignored by {why.note}")
        elif why.rule == "change_speed":
            figure.add(why.amount + 1, "the change of speed").take(1, "the first is free")
        elif why.rule not in _ONLY_WORDS:
            figure.add(why.amount, why.note)
    return figure.at_least(0).gives(event.amount, f"It deals {harm_words(event.amount, event)}")


def _rolled(reasons: Sequence[Reason]) -> tuple[Figure, list[tuple[str, str]]]:
    """The sum of a critical, and its die."""
    figure = Figure()
    for why in reasons:
        if why.rule != "past_wounds":
            figure.add(why.amount, why.note)
    return figure, [("d100", str(why.amount)) for why in reasons[:1] if why.note == "d100"]


def critical_line(event: CriticalSuffered) -> str:
    """Of the long table, it shows the row that was found and those beside it."""
    injury, (figure, dice) = event.injury, _rolled(event.reasons)
    figure.at_least(1).at_most(TABLE[-1].up_to)
    bands = [(TABLE[place - 1].up_to + 1 if place else 1, row.name) for place, row in enumerate(TABLE)]
    found = sum(least <= figure.value for least, _ in bands) - 1
    figure.look_up(bands[max(found - 1, 0) : found + 2])
    return figure.gives(injury.roll, f"The critical is {injury.roll}, {injury.name}", injury.name, dice)


def vehicle_critical_line(event: VehicleCrippled) -> str:
    (figure, dice), severity = _rolled(event.reasons), event.severity.capitalize()
    starts = [None, *(most + 1 for most, _ in SEVERITIES)]
    names = [*(name.capitalize() for _, name in SEVERITIES), "Fatal"]
    figure.look_up(list(zip(starts, names, strict=True)))
    return figure.gives(event.roll, f"The total is {event.roll}, which is {severity}", severity, dice)


def gap_line(event: GapShifted) -> str:
    figure = Figure(event.was, f"it was {GAPS[event.was]}")
    for why in event.reasons:
        figure.add(why.amount, why.note)
    figure.at_least(CAUGHT).at_most(AWAY).look_up(list(enumerate(GAPS)))
    return figure.gives(event.gap, f"The gap is {event.gap}, {GAPS[event.gap]}", GAPS[event.gap])
