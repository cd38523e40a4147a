"""What a client is given: the view, and the details of prompts. With these it needs no rules of its own."""

from typing import Literal

from msgspec import Struct

from tiltyard.domain.engine.api import Detail
from tiltyard.domain.narrative.dice.odds import Odds
from tiltyard.events.narrative.sheets import Band, Characteristic, Facet, Kind, Modifier, Options, Profile, Vehicle
from tiltyard.events.narrative.standing import Injury, Out, Square, Use
from tiltyard.events.narrative.structured.driving import VehicleOut
from tiltyard.events.narrative.structured.turns import Pay

SlotState = Literal["coming", "open", "playing", "done", "skipped", "next_round"]


class EffectCard(Struct, frozen=True):
    name: str
    does: str
    lasts: str


class Card(Struct, frozen=True):
    """One combatant."""

    sheet: Profile
    hidden: bool
    wounds: int
    wound_threshold: int
    """Of the whole group, for minions."""
    strain: int
    strain_threshold: int | None
    """None for those who take strain as wounds."""
    standing: int
    out: Out
    acted: bool
    """They have no ordinary turn left this round."""
    soak: int
    melee_defense: int
    ranged_defense: int
    pools: dict[str, str]
    """Their own dice in each skill on the sheet, as colour letters. Any other has its characteristic in `g`."""
    prone: bool
    at: Square | None
    """None without a map."""
    engaged: tuple[str, ...]
    held: tuple[str, ...]
    uses: dict[str, Use]
    effects: dict[str, EffectCard]
    injuries: dict[str, Injury]
    riding: str
    motivations: dict[Facet, str | None]
    """None until it is uncovered."""
    compromising: bool
    may_recover: bool


class SlotCard(Struct, frozen=True):
    side: str
    successes: int
    advantages: int
    rolled_by: str
    second: bool
    state: SlotState
    claimed_by: str


class Budget(Struct, frozen=True):
    """What is left of a turn, and what more would cost."""

    combatant: str
    actions: int
    more_actions: int
    """How many can still be bought."""
    action_strain: int
    maneuvers: int
    """How many the limit still allows."""
    free_maneuvers: int
    maneuver_strain: int
    pays: tuple[Pay, ...]
    """The ways in which the next maneuver can be paid for, cheapest first."""
    text: str


class Symbols(Struct, frozen=True):
    """What is still to be spent of a roll."""

    combatant: str
    advantage: int
    triumph: int
    threat: int
    despair: int


class VehicleCard(Struct, frozen=True):
    sheet: Vehicle
    """With its speed, hull, strain, criticals and who is aboard as they are now."""
    driver: str
    out: VehicleOut
    driven: bool
    uses: dict[str, Use]


class ChaseCard(Struct, frozen=True):
    fleeing: str
    gap: int
    track: tuple[str, ...]
    """The name of each gap, from caught to away."""


class StoryPoints(Struct, frozen=True):
    players: int
    gm: int


class ManeuverForm(Struct, frozen=True):
    label: str
    does: str
    fields: tuple[str, ...]
    """The fields of `maneuver` that it reads."""


class Reference(Struct, frozen=True):
    """What never changes, for forms."""

    skills: dict[str, Characteristic]
    opposed_by: dict[str, str]
    dice: dict[str, str]
    """Each die's name, by its colour letter."""
    maneuvers: dict[str, ManeuverForm]
    adjustable: dict[str, tuple[str, ...]]
    """The values that `adjust` sets on a "combatant" (and any skill), a "vehicle" and the "scene"."""


class GameView(Struct, frozen=True):
    kind: Kind
    options: Options
    grid: bool
    combatants: dict[str, Card]
    ranges: dict[str, dict[str, Band]]
    """From each combatant to each foe. Empty in a debate or a plain scene."""
    order: tuple[str, ...]
    """The keys of `slots`, first to last."""
    slots: dict[str, SlotCard]
    turn: Budget | None
    spending: Symbols | None
    may_retarget: str
    """Whose attack the GM can still move with `retarget`, if anyone's."""
    story_points: StoryPoints
    passed_boosts: dict[str, int]
    """By who passed them on to the next ally to act."""
    environment: dict[str, Modifier]
    vehicles: dict[str, VehicleCard]
    chase: ChaseCard | None
    reference: Reference


class Secrets(Struct, frozen=True):
    motivations: dict[Facet, str]


class Source(Struct, frozen=True, array_like=True):
    amount: int
    of: str
    """A die's name, or "upgrade", "upgrade_difficulty", "remove_setback", "advantage" and the like."""
    why: str


class Dice(Struct, frozen=True):
    pool: str
    sources: tuple[Source, ...]
    odds: Odds


class Offer(Dice, frozen=True):
    """The dice of a ready-made check."""

    choice: int
    """Its place among the prompt's choices."""


class TurnDetail(Detail, frozen=True, tag="turn"):
    """For a turn, a hidden turn, a free maneuver and a free attack. The last two have no budget.

    The prompt's choices are the usual moves, each legal as it stands and paid for in the cheapest way: checks first,
    then abilities and maneuvers, and last the default. `Reference.maneuvers` has the forms for all the others.
    """

    budget: Budget | None
    checks: tuple[Offer, ...]


class Price(Struct, frozen=True, array_like=True):
    cost: int
    """In advantage or threat. 0 where only a Triumph or Despair buys it."""
    most: int
    """The largest `times`."""


class SpendDetail(Detail, frozen=True, tag="spend"):
    symbol: Literal["advantage", "threat"]
    left: int
    special: int
    """Triumphs or Despairs left."""
    prices: tuple[Price, ...]
    """Of the choices, in order. The last choice, "done", has none."""
