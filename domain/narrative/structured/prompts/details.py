"""What a prompt carries besides its choices, so that a client needs no rules of its own."""

from typing import Literal

from msgspec import Struct

from tiltyard.domain.engine.api import Detail
from tiltyard.domain.narrative.dice.odds import Odds
from tiltyard.domain.narrative.structured.commands import Maneuver
from tiltyard.domain.narrative.structured.rules.budget import Budget
from tiltyard.events.narrative.structured.turns import Pay


class Source(Struct, frozen=True, array_like=True):
    amount: int
    of: str
    """A die's name, or "upgrade", "upgrade_difficulty", "remove_setback", "advantage" and the like."""
    why: str


class Dice(Struct, frozen=True):
    pool: str
    sources: tuple[Source, ...]
    odds: Odds


class ReadyDice(Dice, frozen=True):
    """The dice of a ready-made check."""

    choice: int
    """Its place among the prompt's choices."""


class Allowed(Struct, frozen=True):
    """What `weigh` says of a legal maneuver or ability."""


class ManeuverOffer(Struct, frozen=True):
    ways: tuple[Maneuver, ...]
    """One for each target or item that is legal or that the GM could allow, likeliest first. `pay` is left open."""
    why_not: str
    """Empty if the first is legal and of use."""


class ManeuverMenu(Struct, frozen=True):
    """What `weigh` says of an answer that passes: every maneuver that could be made in its place."""

    maneuvers: dict[str, ManeuverOffer]


class AbilityOffer(Struct, frozen=True):
    name: str
    pays: tuple[Pay, ...]
    """For one that costs a maneuver, those of the budget's `pays` that are open to it."""
    why_not: str
    """Why it is not among the choices, or why one of the budget's `pays` is not open to it."""


class Approach(Struct, frozen=True, array_like=True):
    foe: str
    maneuver: Literal["", "engage", "move", "disengage"]
    """The next step toward them. Empty if there is none to make, or nothing to pay for it with."""


class TurnDetail(Detail, frozen=True, tag="turn"):
    """For a turn, a hidden turn, a free maneuver and a free attack. The last two have no budget.

    The prompt's choices are the usual moves, each legal as it stands and paid for in the cheapest way: checks first,
    then abilities and maneuvers, and last the default. `Reference.maneuvers` has the forms for all the others.
    """

    budget: Budget | None
    checks: tuple[ReadyDice, ...]
    story_point: bool = False
    """Whether a story point can upgrade their next check."""
    turn: int = 0
    """How many turns they have begun. It stays the same through all the prompts of one turn."""
    abilities: tuple[AbilityOffer, ...] = ()
    action_limits: tuple[str, ...] = ()
    """In sentences, why an action is lost, barred or dearer than usual."""
    maneuver_limits: tuple[str, ...] = ()
    approaches: tuple[Approach, ...] = ()
    """To each foe, the nearest first."""


class Price(Struct, frozen=True, array_like=True):
    cost: int
    """In advantage or threat. 0 where only a Triumph or Despair buys it."""
    most: int
    """The largest `times`."""


class Purchase(Struct, frozen=True, array_like=True):
    words: str
    """The choice's label, without its price."""
    times: int
    """How often the advantage or threat that is left pays for it. 0 where it takes a Triumph or Despair."""


class FurtherTrigger(Struct, frozen=True):
    """A critical that is bought more than once over."""

    times: int
    bonus: int
    """What that adds to its roll."""
    cost: int
    """In advantage, for all of it."""
    special: int
    """The Triumphs that pay for the rest."""


class SpendDetail(Detail, frozen=True, tag="spend"):
    symbol: Literal["advantage", "threat"]
    left: int
    special: int
    """Triumphs or Despairs left."""
    prices: tuple[Price, ...]
    """Of the choices, in order. The last choice, "done", has none."""
    purchases: tuple[Purchase, ...] = ()
    """In the order of `prices`."""
    further_triggers: tuple[FurtherTrigger, ...] = ()
