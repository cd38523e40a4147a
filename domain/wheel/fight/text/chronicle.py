"""What each line of a Fight! is about, for the chronicle."""

from collections.abc import Sequence

from tiltyard.domain.engine.api import Event, Names
from tiltyard.domain.wheel.text import chronicle
from tiltyard.events.wheel import fight as ev


def line_kinds(event: Event, names: Names) -> Sequence[str]:
    match event:
        case ev.ActionResolved() | ev.PositionTested():
            return ("roll",) if event.outcome else ()
        case ev.ArmorTested():
            return ("roll", "gear") if event.worn else ("roll",)
        case ev.WeaponDropped() | ev.WeaponDrawn():
            return ("gear",)
    return chronicle.line_kinds(event)
