"""What free rolls need of a conflict's state."""

from collections.abc import Mapping
from typing import Protocol, TypeVar

from tiltyard.domain.narrative.scene import Scene
from tiltyard.events.narrative.checks import FreeSymbolsLeft
from tiltyard.events.narrative.standing import Combatant


class Company(Scene, Protocol):
    @property
    def people(self) -> Mapping[str, Combatant]: ...
    @property
    def hidden(self) -> Mapping[str, Combatant]: ...
    @property
    def free_rolls(self) -> Mapping[str, FreeSymbolsLeft]:
        """By roller, the latest that `FreeSymbolsLeft` has said."""


C = TypeVar("C", bound=Company)
