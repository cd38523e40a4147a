"""A Fight! encounter as a file holds it."""

from typing import Annotated

from msgspec import Meta

from tiltyard.domain.engine.api import MAX_COMBATANTS, Setup
from tiltyard.domain.wheel.character.sheet import Sheet
from tiltyard.events.wheel.options import Options


class FightSetup(Setup, frozen=True, kw_only=True):
    combatants: Annotated[tuple[Sheet, ...], Meta(max_length=MAX_COMBATANTS)] = ()
    options: Options = Options()
