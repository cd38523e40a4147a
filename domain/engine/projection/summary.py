"""A view as lines for a terminal."""

from typing import Any

from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.projection.shown import View


def summary(rules: Rules, view: View[Any]) -> list[str]:
    if view.ending:
        status = f"over, won by {view.ending.winner}" if view.ending.winner else "over, with no winner"
    elif view.party_table:
        status = "the party's table, where nobody has a turn"
    else:
        status = f"{rules.round_name} {view.round}" if view.status == "playing" else "not started"
    lines = [f"{view.name}: {status}{', paused' if view.paused else ''}.", *rules.describe(view.game)]
    if awaited := [f"{view.names.get(each.combatant, 'the GM')} ({each.kind})" for each in view.waiting.values()]:
        lines.append(f"Waiting for {', '.join(awaited)}.")
    for combatant, secret in view.you.secrets.items() if view.you else ():
        name = view.names.get(combatant, combatant)
        lines += [f"Secret of {name}, {line}" for line in rules.describe_own(secret, view.names)]
    return lines
