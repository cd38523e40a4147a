"""The command that hands an item over, and the GM's leave that any upkeep needs in a fight."""

from typing import Any, Literal

from msgspec.structs import replace

from tiltyard.domain.engine.core.commands import Id, Upkeep
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.state import Leave
from tiltyard.domain.engine.upkeep.edits import UPKEEP_LINES
from tiltyard.domain.engine.upkeep.lists import ItemName
from tiltyard.events.base import GM
from tiltyard.events.codec import encode
from tiltyard.events.table import Request, RuleWaived
from tiltyard.events.upkeep import ItemHanded, SheetEdited


class HandItem(Upkeep, frozen=True, tag="hand_item"):
    """A rule set whose characters have items lists this among its commands."""

    leave = "handover_mid_fight"

    target: Id
    item: ItemName
    kind: Literal["weapon", "armor", "shield", "gear"] | None = None
    """Needed only where two kinds of thing share the name."""


def announce(play: Play[Any], command: Upkeep, event: SheetEdited | ItemHanded) -> None:
    """Emits what the story tells. Without leave it refuses in the same words, so the GM knows what is asked for.

    Call it once the command is known to be sound, or the GM would be asked to allow what then fails.
    """
    if play.table.under_way and play.seat != GM:
        told = UPKEEP_LINES[type(event)](event, play.table.house.cast)
        request = Request(told or "", "" if command.holds_secret else encode(replace(command, text="")).decode())
        # A repeat is given a leave of its own.
        if Leave(play.seat, command.leave, (), request=request) in play.table.house.leaves and not play.repeats:
            play.emit(RuleWaived(play.seat, command.leave, request=request))
        else:
            play.forbid(command.leave, f"{command.needs_leave}{told}")
    play.emit(replace(event, by_gm=play.seat == GM))
