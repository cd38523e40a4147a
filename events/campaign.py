"""Events by which a campaign's record tells an encounter's log what it needs to know."""

from msgspec import Struct

from tiltyard.events.base import TableEvent


class CarriedSeat(Struct, frozen=True, omit_defaults=True):
    name: str = ""
    """Of its character. The GM's seat has none."""
    taken: bool = False
    orders: tuple[str, ...] = ()
    bot: bool = False


class SeatsCarried(TableEvent, frozen=True):
    """The campaign's seats, as their players last left them."""

    seats: dict[str, CarriedSeat]
    mark: str
    """Tells this reading of the campaign's seats from any other, so that it is carried once."""
    sitting_out: tuple[str, ...] = ()
    """The seats that are new here, and whose characters are not in the encounter."""
    retired: tuple[str, ...] = ()
    """The names of those who have left the campaign on the way here."""


class NeighboursChanged(TableEvent, frozen=True):
    """An encounter before or after this one has left the campaign, or come back into it."""

    previous: str
    next: str
    is_present_again: bool = False


class SeatsEmptied(TableEvent, frozen=True):
    """The log has come from another server, where its players' links stayed."""
