"""The command that hands an item over, and the GM's leave that any upkeep needs in a fight."""

from typing import Any, Literal

from tiltyard.domain.engine.core.commands import Id, Upkeep
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.upkeep.lists import ItemName
from tiltyard.events.base import GM


class HandItem(Upkeep, frozen=True, tag="hand_item"):
    """A rule set whose characters have items lists this among its commands."""

    leave = "handover_mid_fight"

    target: Id
    item: ItemName
    kind: Literal["weapon", "armor", "shield", "gear"] | None = None
    """Needed only where two kinds of thing share the name."""


def require_leave(play: Play[Any], command: Upkeep, deed: str) -> None:
    """Call it once the command is known to be sound, so that the GM is not asked to allow what would then fail."""
    if play.table.under_way and play.seat != GM:
        play.forbid(command.leave, f"{deed} needs the GM's leave while the encounter is under way.")
