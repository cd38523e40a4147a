"""What a group that plays by post is told through its webhook. Every projection here must be a spectator's."""

from collections.abc import Collection, Sequence
from typing import Any

from tiltyard.domain.engine.core.words import duration, rough_duration
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.projection.shown import View, Waiting
from tiltyard.events.base import GM, REFEREE, Event
from tiltyard.events.commit import Commit
from tiltyard.events.table import Nudged

_PAUSES = {
    "unattended": "play is paused, since nobody has played for a while. Any player can resume it.",
    "ruling": "play is paused for a ruling, until the GM resumes it.",
}
"""Play that is paused for another reason waits for nobody."""


def news(before: Projection, after: Projection, commits: Sequence[Commit[Event]]) -> str:
    """What is worth telling of a commit and of those that followed from it. Empty if nothing is."""
    was, now = before.shared_view(), after.shared_view()
    if now.ending and not was.ending:
        return f"{now.name} is over: {now.ending.winner or 'nobody'} won."
    if nudged := [event.seat for event in after.commit(commits[0]).events if type(event) is Nudged]:
        return f"{now.name}: the table is waiting for {after.seat_name(nudged[0])}."
    if (was.slow, was.deadline, was.paused) != (now.slow, now.deadline, now.paused):
        return what_waits(after, commits[-1].time)
    if now.paused:
        return ""
    opened = [decision for prompt, decision in now.waiting.items() if prompt not in was.waiting]
    untold = [decision for decision in opened if not _continues_a_move(decision, was, now, commits)]
    return _over_to(after, untold, commits[-1].time)


def what_waits(public: Projection, time: int) -> str:
    """All that play waits for at that time, for a group that has been told none of it."""
    view = public.shared_view()
    if view.paused:
        return f"{view.name}: {_PAUSES[view.paused]}" if view.paused in _PAUSES else ""
    return _over_to(public, view.waiting.values(), time)


def _continues_a_move(decision: Waiting, was: View[Any], now: View[Any], commits: Sequence[Commit[Event]]) -> bool:
    """Whether it is the rest of what its seat has just begun, as spending advantage is the rest of an attack."""
    play_moved_on = now.round != was.round or any(each.seat == REFEREE and not each.prompt for each in commits)
    if play_moved_on or decision.seat != commits[0].seat:
        return False
    # The GM plays many combatants, and each one's turn is a move of its own.
    return decision.seat != GM or any(each.combatant == decision.combatant for each in was.waiting.values())


def _over_to(public: Projection, decisions: Collection[Waiting], time: int) -> str:
    if not decisions:
        return ""
    names = dict.fromkeys(public.seat_name(decision.seat) for decision in decisions)
    deadlines = [decision.deadline for decision in decisions if decision.deadline]
    time_limit = f", within {_time_left(min(deadlines) - time, public.shared_view().deadline)}" if deadlines else ""
    return f"{public.name}: over to {', '.join(names)}{time_limit}."


def _time_left(milliseconds: int, allowed_seconds: int) -> str:
    has_hardly_begun = milliseconds >= 0.99 * 1000 * allowed_seconds
    return duration(allowed_seconds) if has_hardly_begun else f"about {rough_duration(milliseconds)}"
