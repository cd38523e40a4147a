"""What a group that plays by post is told between visits."""

from collections.abc import Sequence
from typing import Any

from tiltyard.domain.engine.core.prompts import open_asks
from tiltyard.domain.engine.core.ruleset import Ask, Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.core.words import duration
from tiltyard.domain.engine.log.writing import AppliedCommit
from tiltyard.domain.engine.projection.story import seat_name
from tiltyard.events.table import Nudged

WEBHOOK = "webhook"
"""The setting that says where an encounter's news goes."""


def news(rules: Rules, before: Table[Any], applied: Sequence[AppliedCommit]) -> str | None:
    """What is worth a ping. It uses only what a spectator sees."""
    table, first = applied[-1].table, applied[0].commit
    house, ending = table.house, table.scene.ending
    if ending and not before.scene.ending:
        return f"{house.name} is over: {f'{ending.winner} won' if ending.winner else 'nobody won'}."
    if nudged := [event.seat for event in first.events if type(event) is Nudged]:
        return f"{house.name}: the table is waiting for {seat_name(nudged[0], house.names)}."
    # A turn that goes on is the same decision, and whoever has just played is at the table already.
    known = {_decision(ask) for ask in open_asks(rules, before)} if before.house.slow else set()
    fresh = [d for d in open_asks(rules, table) if not d.hidden and _decision(d) not in known and d.seat != first.seat]
    if not fresh:
        return None
    seats = ", ".join(dict.fromkeys(seat_name(ask.seat, house.names) for ask in fresh))
    return f"{house.name}: over to {seats}" + (f", within {duration(house.deadline)}." if house.deadline else ".")


def _decision(ask: Ask) -> tuple[str, str, str, str]:
    return ask.seat, ask.kind, ask.combatant, ask.mark
