"""What a script is made of."""

from typing import Annotated, Literal

from msgspec import Meta

from tiltyard.events.base import Value
from tiltyard.events.wheel.characters import Stance
from tiltyard.events.wheel.options import Word


class Move(Value, frozen=True, forbid_unknown_fields=True):
    """One action of a script. A move that costs several stands that many times."""

    action: Word
    target: Word = ""
    stance: Stance | None = None
    """For Change Stance."""
    weapon: Annotated[str, Meta(max_length=80)] = ""
    """For Draw Weapon."""
    bonus: Literal["damage", "va"] | None = None
    """For Great Strike."""
    ability: Literal["power", "brawling"] | None = None
    """For Push and Lock."""
    tackle: bool = False
    """For Charge."""
    what: Annotated[str, Meta(max_length=120)] = ""
    """What a Physical Action does, or an Assess asks."""
    cost: Annotated[int, Meta(ge=1, le=6)] = 1
    """The script chooses it for Assess. The referee fills in every other."""
    part: Annotated[int, Meta(ge=1, le=6)] = 1
    """Which of the move's actions this is. The referee fills it in."""
    persona: Annotated[int, Meta(ge=0, le=99)] = 0
    """The points to spend on the move's roll, if it comes to one."""


Volley = tuple[Move, ...]
