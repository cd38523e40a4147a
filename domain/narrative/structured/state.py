"""The state of a structured encounter, and how to find people in it."""

from msgspec import Struct, field

from tiltyard.domain.engine.api import Play, Refusal, suggest
from tiltyard.domain.narrative.structured.setup import Switches
from tiltyard.events.narrative.checks import ChanceGiven, CheckRolled
from tiltyard.events.narrative.sheets import Band, Facet, Kind, Modifier, Options, Vehicle
from tiltyard.events.narrative.standing import Combatant, Roll, Slot, Use
from tiltyard.events.narrative.structured.driving import VehicleOut


class Ride(Struct, frozen=True):
    vehicle: Vehicle
    driver: str = ""
    out: VehicleOut = ""
    driven: int = 0
    """The last round in which a driver's action was used."""
    uses: dict[str, Use] = {}


class Chase(Struct, frozen=True):
    fleeing: str
    gap: int
    round: int = 0
    """The last one whose opening checks were made."""
    over: bool = False


class LatestAttack(Struct, frozen=True):
    check: CheckRolled
    before: "Game"


class Memo(Struct, dict=True):
    """Holds an encounter's latest views, so that they go when it does. It stores and compares as empty."""


class Game(Struct, frozen=True):
    kind: Kind = "combat"
    options: Options = Switches().resolved()
    grid: bool = False
    range: Band = "medium"
    fleeing: str = ""
    people: dict[str, Combatant] = {}
    hidden: dict[str, Combatant] = {}
    """Kept apart, so that nothing public can read them by accident."""
    secrets: dict[str, dict[Facet, str]] = {}
    notes: dict[str, str] = {}
    """On the GM's combatants. Version 1 of the rules kept them in each profile."""
    environment: dict[str, Modifier] = {}
    rides: dict[str, Ride] = {}
    chase: Chase | None = None
    story_players: int = 0
    story_gm: int = 0

    unrolled: tuple[str, ...] = ()
    """Who has yet to roll initiative."""
    slots: tuple[Slot, ...] = ()
    claims: dict[int, str] = {}
    """Who took each slot this round. A skipped one is empty."""
    round: int = 0
    round_over: bool = True
    acting: str = ""
    passed: dict[str, int] = {}
    """Boosts for the next ally to act, by giver."""
    shaken: bool = False
    """Someone fell or left since the encounter last ended, so it may be over."""
    fell_last: str = ""
    """The side of whoever was the latest to fall."""

    roll: Roll | None = None
    rolls: int = 0
    bought: tuple[str, ...] = ()
    wounding_hits: int = 0
    chances: tuple[ChanceGiven, ...] = ()
    attack: LatestAttack | None = None
    """For as long as the GM can move it to another target."""
    memo: Memo = field(default_factory=Memo)

    def who(self, combatant: str) -> Combatant:
        return self.people.get(combatant) or self.hidden[combatant]


P = Play[Game]
Objection = tuple[str, str]
"""A refusal's code and words, for a rule that the GM may waive."""


def uphold(play: P, *objections: Objection | None) -> None:
    for objection in objections:
        if objection:
            play.forbid(*objection)


def in_sight(game: Game, combatant: str | None) -> Combatant:
    """A hidden combatant gets the same answer as one who does not exist."""
    if found := game.people.get(combatant or ""):
        return found
    problem = f"There is no {combatant!r} here." if combatant else "This needs a `target`."
    raise Refusal("unknown_target", f"{problem} {suggest(combatant or '', game.people)}")


def foes(game: Game, who: Combatant) -> list[Combatant]:
    side = who.profile.side
    return [other for other in game.people.values() if other.profile.side != side and not other.out]


def allies(game: Game, who: Combatant) -> list[Combatant]:
    side, own = who.profile.side, who.profile.id
    return [
        other for name, other in game.people.items() if other.profile.side == side and name != own and not other.out
    ]


def sides_standing(game: Game) -> list[str]:
    return list(dict.fromkeys([who.profile.side for who in game.people.values() if not who.out]))


def ride_of(game: Game, combatant: str) -> Ride | None:
    for ride in game.rides.values():
        if combatant in ride.vehicle.aboard:
            return ride
    return None


def chasing(game: Game) -> Chase | None:
    return game.chase if game.chase and not game.chase.over else None
