"""What a group that plays by post is told through its webhook."""

from tiltyard.domain.engine.core.words import duration
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.events.base import Event
from tiltyard.events.commit import Commit
from tiltyard.events.table import Nudged


def news(before: Projection, after: Projection, commit: Commit[Event]) -> str:
    """What is worth telling of a commit and of those that followed from it. The projections must be a spectator's."""
    was, now = before.shared_view(), after.shared_view()
    if now.ending and not was.ending:
        return f"{now.name} is over: {now.ending.winner or 'nobody'} won."
    if nudged := [event.seat for event in after.commit(commit).events if type(event) is Nudged]:
        return f"{now.name}: the table is waiting for {after.seat_name(nudged[0])}."
    told_already = before.decisions() if was.slow else []
    new_decisions = [decision for decision in after.decisions() if decision not in told_already]
    # Whoever has just played is at the table already.
    names = [after.seat_name(decision.seat) for decision in new_decisions if decision.seat != commit.seat]
    if not names:
        return ""
    time_limit = f", within {duration(now.deadline)}" if now.deadline else ""
    return f"{now.name}: over to {', '.join(dict.fromkeys(names))}{time_limit}."
