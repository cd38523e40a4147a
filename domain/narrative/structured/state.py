"""The state of a structured encounter, and how to find people in it."""

from msgspec import Struct

from tiltyard.domain.engine.api import Play, Refusal, suggest
from tiltyard.domain.narrative.scene import Ride
from tiltyard.domain.narrative.structured.setup import Switches
from tiltyard.events.narrative.checks import ChanceGiven, CheckRolled, FreeSymbolsLeft
from tiltyard.events.narrative.sheets import Band, Facet, Kind, Modifier, Options
from tiltyard.events.narrative.standing import Combatant, Roll, Slot


class Chase(Struct, frozen=True):
    fleeing: str
    gap: int
    round: int = 0
    """The last one whose opening checks were made."""
    over: bool = False


class LatestAttack(Struct, frozen=True):
    check: CheckRolled
    before: "Game"
    """The state just before its check, which a change of target goes back to."""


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
    """Each combatant's motivations, as far as this copy of the log holds them."""
    notes: dict[str, str] = {}
    """On the GM's combatants. Version 1 of the rules kept them in each profile."""
    environment: dict[str, Modifier] = {}
    rides: dict[str, Ride] = {}
    chase: Chase | None = None
    story_players: int = 0
    story_gm: int = 0
    brought_points: tuple[str, ...] = ()
    """Who brought their story point in an earlier encounter of the session."""

    unrolled: tuple[str, ...] = ()
    """Who has yet to roll initiative."""
    entering_now: tuple[str, ...] = ()
    """Those of them whose slot will be in play at once."""
    slots: tuple[Slot, ...] = ()
    claims: dict[int, str] = {}
    """Who took each slot this round. A skipped one is empty."""
    round: int = 0
    round_over: bool = True
    acting: str = ""
    passed: dict[str, int] = {}
    """Boosts for the next ally to act, by giver."""
    may_be_over: bool = False
    """Someone fell or left since the encounter last ended, so it may be over."""
    fell_last: str = ""
    """The side of whoever was the latest to fall."""

    roll: Roll | None = None
    """The check whose symbols are being spent."""
    rolls: int = 0
    """How many checks have had symbols to spend. It tells one spending prompt from the next."""
    bought: tuple[str, ...] = ()
    """The option of each purchase that `roll` has paid for."""
    wounding_hits: int = 0
    """How many hits of that roll got past soak. Each allows a critical."""
    chances: tuple[ChanceGiven, ...] = ()
    """The free maneuvers and attacks that wait to be taken or declined, in order."""
    attack: LatestAttack | None = None
    """For as long as the GM can move it to another target."""
    free_rolls: dict[str, FreeSymbolsLeft] = {}
    """By roller, the symbols of their latest roll that no prompt called for. Nothing waits for these."""

    def who(self, combatant: str) -> Combatant:
        return self.people.get(combatant) or self.hidden[combatant]


P = Play[Game]


def in_sight(game: Game, combatant: str | None) -> Combatant:
    """A hidden combatant gets the same answer as one who does not exist."""
    if found := game.people.get(combatant or ""):
        return found
    problem = f"There is no {combatant!r} here." if combatant else "This needs a `target`."
    raise Refusal("unknown_target", f"{problem} {suggest(combatant or '', game.people)}")


def ruled_on(play: P, combatant: str) -> Combatant:
    """A ruling on a hidden combatant is itself hidden."""
    if who := play.game.hidden.get(combatant):
        play.hidden = True
        return who
    return in_sight(play.game, combatant)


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


def chasing(game: Game) -> Chase | None:
    return game.chase if game.chase and not game.chase.over else None
