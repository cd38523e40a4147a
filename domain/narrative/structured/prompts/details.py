"""What a prompt carries besides its choices, so that a client needs no rules of its own."""

from typing import Literal

from msgspec import Struct

from tiltyard.domain.engine.api import Detail
from tiltyard.domain.narrative.dice.odds import Odds
from tiltyard.domain.narrative.structured.rules.budget import Budget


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


class TurnDetail(Detail, frozen=True, tag="turn"):
    """For a turn, a hidden turn, a free maneuver and a free attack. The last two have no budget.

    The prompt's choices are the usual moves, each legal as it stands and paid for in the cheapest way: checks first,
    then abilities and maneuvers, and last the default. `Reference.maneuvers` has the forms for all the others.
    """

    budget: Budget | None
    checks: tuple[ReadyDice, ...]
    story_point: bool = False
    """Whether a story point can upgrade their next check."""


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


class SpendDetail(Detail, frozen=True, tag="spend"):
    symbol: Literal["advantage", "threat"]
    left: int
    special: int
    """Triumphs or Despairs left."""
    prices: tuple[Price, ...]
    """Of the choices, in order. The last choice, "done", has none."""
    purchases: tuple[Purchase, ...] = ()
    """In the order of `prices`."""
