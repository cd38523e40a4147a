"""What the story tells of a sheet's upkeep, in any game system. The system's own event then sets the character."""

from typing import Literal

from tiltyard.events.base import Event, Value


class Edit(Value, frozen=True):
    """One difference on a sheet."""

    how: Literal["changed", "gained", "lost", "rewritten", "sealed"]
    what: str
    """The figure or the text that differs, as "sword" or "notes". For a gain or a loss, its kind, as "weapon"."""
    item: str = ""
    """What is gained or lost, or the item whose figure has changed."""
    was: str = ""
    now: str = ""


class SheetEdited(Event, frozen=True):
    combatant: str
    edits: tuple[Edit, ...]
    """With the figures that followed."""
    by_gm: bool = False


class ItemHanded(Event, frozen=True):
    combatant: str
    target: str
    kind: str
    item: str
    renamed: str = ""
    """Its name from now on, where the target had something else of the same name."""
    by_gm: bool = False


UPKEEP_EVENTS: tuple[type[Event], ...] = (SheetEdited, ItemHanded)
