"""A combatant as upkeep leaves them."""

from tiltyard.events.base import Event
from tiltyard.events.narrative.sheets import Facet, Profile
from tiltyard.events.narrative.standing import Use


class CombatantUpdated(Event, frozen=True):
    """An edit of the sheet, or a handover, sets these parts. Their harm is not among them."""

    combatant: str
    profile: Profile
    held: tuple[str, ...]
    uses: dict[str, Use]
    motivations: dict[Facet, str | None]
    """None for one that is a secret."""
