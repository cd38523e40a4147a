"""What a group that plays by post is told between visits."""

from collections.abc import Sequence
from typing import Any

from tiltyard.domain.engine.core.prompts import Owed, owed
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.log.writing import Written
from tiltyard.domain.engine.projection.story import duration, seat_name
from tiltyard.events.table import Nudged

WEBHOOK = "webhook"
"""The setting that says where an encounter's news goes."""


def news(rules: Rules, before: Table[Any], written: Sequence[Written]) -> str | None:
    """What is worth a ping. It uses only what a spectator sees."""
    table, first = written[-1].table, written[0].commit
    house, ending = table.house, table.scene.ending
    if ending and not before.scene.ending:
        return f"{house.name} is over: {f'{ending.winner} won' if ending.winner else 'nobody won'}."
    if nudged := [event.seat for event in first.events if type(event) is Nudged]:
        return f"{house.name}: the table is waiting for {seat_name(nudged[0], house.names)}."
    # A turn that goes on is the same decision, and whoever has just played is at the table already.
    known = {_decision(debt) for debt in owed(rules, before)} if before.house.slow else set()
    fresh = [d for d in owed(rules, table) if not d.ask.hidden and _decision(d) not in known and d.seat != first.seat]
    if not fresh:
        return None
    seats = ", ".join(dict.fromkeys(seat_name(debt.seat, house.names) for debt in fresh))
    return f"{house.name}: over to {seats}" + (f", within {duration(house.deadline)}." if house.deadline else ".")


def _decision(debt: Owed) -> tuple[str, str, str, str]:
    return debt.seat, debt.ask.kind, debt.ask.combatant, debt.ask.mark
