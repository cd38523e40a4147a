"""The state of a Fight!."""

from typing import Literal

from msgspec import Struct

from tiltyard.domain.engine.api import Play
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import Fighter, Profile, Weapon
from tiltyard.events.wheel.fight import Act
from tiltyard.events.wheel.moves import Move, Volley
from tiltyard.events.wheel.options import Options
from tiltyard.events.wheel.rolls import Roll

VOLLEYS = 3

Phase = Literal["waiting", "position", "script", "forfeit", "volley", "clash"]


class Tempo(Struct, frozen=True, gc=False):
    """How far one fighter is through the exchange. All of it is public."""

    ready: bool = False
    reflexes: int = 0
    """As they were when the script was locked."""
    used: int = 0
    strikes: int = 0
    """The run of Strikes so far."""
    begun: Move | None = None
    """The latest part of a move that is not finished."""
    frozen: bool | None = None
    """Whether every action of this volley has been hesitation. None before the first."""
    revealed: tuple[Volley, ...] = ()
    last: tuple[Volley, ...] = ()
    """What the exchange before revealed."""


class Pair(Struct, frozen=True, gc=False):
    combatant: str
    foe: str
    advantage: str = ""
    due: Literal["", "engage", "vie"] = ""

    def other(self, one: str) -> str:
        return self.foe if one == self.combatant else self.combatant


class Offer(Struct, frozen=True, gc=False):
    number: int
    choice: wheel_ev.ChoiceOffered


class SlotStart(Struct, frozen=True, gc=False):
    """How things stood before a slot's effects, kept until the last of them is settled."""

    fighters: dict[str, Fighter]
    pairs: dict[str, Pair]
    claims: tuple[tuple[str, str], ...] = ()
    """Who has taken the advantage from whom since."""


def pair_key(one: str, other: str) -> str:
    return f"{one}+{other}" if one < other else f"{other}+{one}"


class Fight(Struct, frozen=True, gc=False):
    options: Options = Options()
    profiles: dict[str, Profile] = {}
    fighters: dict[str, Fighter] = {}
    tempos: dict[str, Tempo] = {}
    pairs: dict[str, Pair] = {}
    apart: tuple[str, ...] = ()
    """The keys of pairs that are out of each other's reach."""

    phase: Phase = "waiting"
    exchange: int = 0
    volley: int = 0
    slot: int = 0
    acts: dict[str, Act] = {}
    may_forfeit: tuple[str, ...] = ()

    # Secrets. One that this reader may not open is None.
    scripts: dict[str, dict[int, Volley | None]] = {}
    standing: dict[str, tuple[Volley, ...] | None] = {}
    notes: dict[str, str] = {}
    """On the GM's fighters. Version 1 of the rules kept them in `profiles`."""

    # A step that needs an answer stops, and is played again from its top with what is noted here.
    offers: dict[str, Offer] = {}
    """By what each is about: a path whose first part names the step."""
    offered: int = 0
    picks: dict[str, str] = {}
    rolls: dict[str, Roll] = {}

    # What waits its turn
    checks: tuple[wheel_ev.CheckCalled, ...] = ()
    effects: tuple[ev.ActionResolved, ...] = ()
    shaken: tuple[str, ...] = ()
    reacting: tuple[str, ...] = ()
    before: SlotStart | None = None

    def name(self, who: str) -> str:
        return self.profiles[who].name

    def notes_on(self, who: str) -> str:
        profile = self.profiles[who]
        return profile.notes if profile.player else self.notes.get(who, profile.notes)

    def weapon(self, who: str) -> Weapon:
        return self.profiles[who].weapons[self.fighters[who].weapon]

    def fights(self, who: str) -> bool:
        fighter = self.fighters.get(who)
        return fighter is not None and not fighter.out and fighter.enters <= (self.exchange or 1)

    def active(self) -> list[str]:
        exchange = self.exchange or 1
        return [who for who, fighter in self.fighters.items() if not fighter.out and fighter.enters <= exchange]

    def sides(self) -> set[str]:
        """Those with anyone left, even one who has yet to enter."""
        return {self.profiles[who].side for who, fighter in self.fighters.items() if not fighter.out}

    def allies(self, who: str) -> list[str]:
        side = self.profiles[who].side
        return [other for other in self.active() if other != who and self.profiles[other].side == side]

    def reaches(self, who: str, other: str) -> bool:
        hostile = self.fights(other) and self.profiles[other].side != self.profiles[who].side
        return hostile and not (self.apart and pair_key(who, other) in self.apart)

    def foes(self, who: str) -> list[str]:
        """Those in reach."""
        side = self.profiles[who].side
        hostile = [other for other in self.active() if self.profiles[other].side != side]
        return [other for other in hostile if pair_key(who, other) not in self.apart] if self.apart else hostile

    def engaged(self, who: str) -> list[str]:
        return [pair.other(who) for pair in self.pairs.values() if who in (pair.combatant, pair.foe)]

    def targets(self, who: str) -> list[str]:
        """The foes in reach, engaged ones first."""
        engaged = self.engaged(who)
        return sorted(self.foes(who), key=lambda foe: foe not in engaged)

    def advantage(self, who: str, foe: str) -> str:
        """Which of the two holds it, if either does."""
        pair = self.pairs.get(pair_key(who, foe))
        return pair.advantage if pair else ""

    def choice(self, mark: str) -> wheel_ev.ChoiceOffered:
        """The open one that an ask with this mark stands for."""
        return next(offer.choice for offer in self.offers.values() if str(offer.number) == mark)

    def unrevealed(self, who: str) -> dict[int, Volley]:
        """The volleys that are sealed and that this reader may open, by number."""
        return {number: moves for number, moves in self.scripts.get(who, {}).items() if moves is not None}

    def actions_left(self, who: str) -> int:
        """In this exchange's script, once wounds have cut its end off."""
        tempo = self.tempos[who]
        cut = max(tempo.reflexes - self.fighters[who].toll.reflexes, 0)
        volleys = (*tempo.revealed, *self.scripts.get(who, {}).values())
        return sum([len(moves) for moves in volleys if moves]) - cut - tempo.used


P = Play[Fight]
