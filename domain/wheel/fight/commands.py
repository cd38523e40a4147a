"""What a seat can declare in a Fight!, beyond what it can in every conflict."""

from typing import Annotated, Literal

from msgspec import Meta

from tiltyard.domain.engine import api
from tiltyard.domain.engine.api import MAX_COMBATANTS, Amendment, Declaration, GmCommand, Id, commands_in
from tiltyard.domain.wheel import commands as wheel_cmd
from tiltyard.domain.wheel.character.sheet import Entry
from tiltyard.domain.wheel.commands import Ids
from tiltyard.events.wheel.characters import Out, Points, Stance
from tiltyard.events.wheel.moves import Move
from tiltyard.events.wheel.options import Count, Positive

CHOICES = {
    "position": "you vie for the advantage, and do not disengage in its place",
    "retarget": "an action whose target has gone turns on the first foe in reach",
    "split": "a split pool is halved",
    **wheel_cmd.CHOICES,
    "offer": "you offer the torso",
    "spend": "extra successes buy the most that they can",
    "obstacle": "an Assess has the usual obstacle",
    "adjudicate": "play does not wait for the GM after an Assess or a Physical Action",
}
"""The kinds of prompt that `choose` answers, each with what leaving it to standing orders does."""


class Spot(Entry, frozen=True):
    """An action's place in a script, counted from 1."""

    volley: Positive
    action: Positive


class Forfeit(Declaration, frozen=True, tag="forfeit"):
    answers = ("forfeit",)

    give_up: Spot
    change: Spot
    to: Move


class KeepScript(Declaration, frozen=True, tag="keep_script"):
    answers = ("forfeit",)


class Choose(api.Choose, frozen=True, tag="choose"):
    answers = tuple(CHOICES)


class Flee(Declaration, frozen=True, tag="flee"):
    fleeing: bool = True


# The GM


class Pair(GmCommand, frozen=True, tag="pair"):
    """The combatant is engaged with these foes, and no others."""

    combatant: Id
    foes: Ids


class Adjust(wheel_cmd.AdjustCharacter, frozen=True, tag="adjust"):
    stance: Stance | None = None
    down: bool | None = None
    hesitating: Points | None = None
    lost_actions: Points | None = None
    locks: Annotated[dict[Id, Count], Meta(max_length=MAX_COMBATANTS)] | None = None
    advantage: Annotated[dict[Id, Literal["held", "ceded", "neither"]], Meta(max_length=MAX_COMBATANTS)] | None = None
    """By foe."""
    out: Out | None = None
    """Empty brings the fighter back."""


class ChangeAction(Amendment, frozen=True, tag="change_action"):
    """Plays a slot again with another action or target for one fighter."""

    combatant: Id
    to: Move


COMMANDS = (*wheel_cmd.COMMANDS, *commands_in(globals()))
