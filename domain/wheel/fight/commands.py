"""What a seat can declare in a Fight!, beyond what it can in every conflict."""

# ruff: noqa: RUF012  (msgspec copies an empty default for each struct)

from typing import Annotated, Literal

from msgspec import Meta

from tiltyard.domain.engine import api
from tiltyard.domain.engine.api import MAX_COMBATANTS, Amendment, Declaration, GmCommand, Id, commands_in
from tiltyard.domain.wheel import commands as wheel_cmd
from tiltyard.domain.wheel.character.sheet import Entry
from tiltyard.domain.wheel.commands import Ids
from tiltyard.events.wheel.characters import Location, Out, Points, Stance
from tiltyard.events.wheel.moves import Move
from tiltyard.events.wheel.options import Count, Positive, Severity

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


Difference = Annotated[int, Meta(ge=-99, le=99)]
Entrance = Literal["now", "next", "held_back"]


class Counts(Entry, frozen=True):
    """Each is added to the count as it stands when the ruling arrives. None goes below 0."""

    wounds: dict[Severity, Difference] = {}
    artha: dict[Literal["fate", "persona", "deeds"], Difference] = {}
    armor_lost: dict[Location, Difference] = {}
    locks: Annotated[dict[Id, Difference], Meta(max_length=MAX_COMBATANTS)] = {}
    hesitating: Difference = 0
    lost_actions: Difference = 0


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
    reaction: Literal["stand", "run"] | None = None
    """How they hesitate."""
    enters: Entrance | None = None
    """Any but "now" takes a fighter who has entered out of the fight until then."""
    by: Counts | None = None


class ChangeAction(Amendment, frozen=True, tag="change_action"):
    """Plays a slot again with another action or target for one fighter."""

    combatant: Id
    to: Move


COMMANDS = (*wheel_cmd.COMMANDS, *commands_in(globals()))
