"""A Fight!'s rolls, for the luck table. One roll can be read in several tests, and counts once."""

from collections.abc import Iterator, Sequence

from tiltyard.domain.engine.api import Attempt, Event
from tiltyard.domain.wheel.dice import luck
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.rolls import Outcome


def attempts_in(events: Sequence[Event]) -> Iterator[Attempt]:
    slot: list[ev.ActionResolved] = []
    for event in events:
        match event:
            case ev.ActionResolved():
                slot.append(event)
            case ev.SlotResolved():
                yield from _attempts_of_slot(slot)
                slot = []
            case ev.PositionTested(kind="disengage", outcome=Outcome() as outcome):
                # A tie holds whoever tries to leave.
                yield from luck.attempt_of(outcome)
                yield from luck.attempt_against(outcome, needs=0)
            case _:
                yield from luck.attempts_in([event])
    yield from _attempts_of_slot(slot)


def _attempts_of_slot(actions: Sequence[ev.ActionResolved]) -> Iterator[Attempt]:
    """An action counts against its first foe. A roll that only resists one passes if that action fails."""
    first_tests: dict[tuple[str, str], Outcome] = {}
    for action in actions:
        if action.outcome:
            first_tests.setdefault((action.combatant, action.row), action.outcome)
    counted = [outcome.roll for outcome in first_tests.values()]
    for outcome in first_tests.values():
        yield from luck.attempt_of(outcome)
    for outcome in (action.outcome for action in actions if action.outcome):
        if outcome.against and outcome.against not in counted:
            counted.append(outcome.against)
            yield from luck.attempt_against(outcome, 1 - outcome.needs)
