"""The state of a Fight!."""

# ruff: noqa: RUF012  (msgspec copies an empty default for each value, but ruff cannot see that the base is a Struct)

from typing import Literal

from msgspec import Struct

from tiltyard.domain.engine.api import Play
from tiltyard.domain.wheel.state import Conflict
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import HELD_BACK, Fighter
from tiltyard.events.wheel.fight import Act
from tiltyard.events.wheel.moves import Move

Phase = Literal["waiting", "position", "script", "forfeit", "volley", "clash"]


class Tempo(Struct, frozen=True, gc=False):
    """How far one fighter is through the exchange's actions. All of it is public."""

    reflexes: int = 0
    """As they were when the script was locked."""
    used: int = 0
    """The actions that have been played or lost."""
    strikes: int = 0
    """The run of Strikes so far."""
    begun: Move | None = None
    """The latest part of a move that is not finished."""
    frozen: bool | None = None
    """Whether every action of this volley has been hesitation. None before the first."""
    turned_from: tuple[str, ...] = ()
    """The foes from whom the GM has parted the fighter since the script was locked."""


class Pair(Struct, frozen=True, gc=False):
    combatant: str
    foe: str
    advantage: str = ""
    due: Literal["", "engage", "vie"] = ""
    """The test for the advantage that the two have yet to make."""

    def other(self, one: str) -> str:
        return self.foe if one == self.combatant else self.combatant


class SetAside(Struct, frozen=True, gc=False):
    moment: tuple[int, int, int]
    """It holds until play moves on from there."""
    pair: ev.PairSetAside


class SlotStart(Struct, frozen=True, gc=False):
    """How things stood before a slot's effects, kept until the last of them is settled."""

    fighters: dict[str, Fighter]
    pairs: dict[str, Pair]
    claims: tuple[tuple[str, str], ...] = ()
    """Who has taken the advantage from whom since."""


def pair_key(one: str, other: str) -> str:
    return f"{one}+{other}" if one < other else f"{other}+{one}"


class Fight(Conflict, frozen=True, gc=False):
    phase: Phase = "waiting"
    tempos: dict[str, Tempo] = {}
    pairs: dict[str, Pair] = {}
    apart: tuple[str, ...] = ()
    """The keys of pairs that are out of each other's reach."""
    slot: int = 0
    acts: dict[str, Act] = {}
    may_forfeit: tuple[str, ...] = ()
    effects: tuple[ev.ActionResolved, ...] = ()
    """The slot's actions whose effects wait their turn."""
    slot_start: SlotStart | None = None
    lost_to: dict[str, str] = {}
    """For each fighter, the rule that last cost them an action. It is only told, and decides nothing."""
    set_aside: dict[str, SetAside] = {}
    """By key, how the pairs stood that the GM has parted."""

    @property
    def moment(self) -> tuple[int, int, int]:
        return self.exchange, self.volley, self.slot

    def is_held_back(self, who: str) -> bool:
        return self.fighters[who].enters == HELD_BACK

    def waits_for_held_back(self) -> bool:
        """Whether no exchange can be fought until the GM brings someone in."""
        if self.volley or not any(fighter.enters == HELD_BACK for fighter in self.fighters.values()):
            return False
        coming = [who for who, fighter in self.fighters.items() if not (fighter.out or self.is_held_back(who))]
        return len({self.profiles[who].side for who in coming}) < 2

    def reaches(self, who: str, other: str) -> bool:
        hostile = self.takes_part(other) and self.profiles[other].side != self.profiles[who].side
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
        foes = self.foes(who)
        if len(foes) > 1:
            engaged = self.engaged(who)
            foes.sort(key=lambda foe: foe not in engaged)
        return foes

    def advantage(self, who: str, foe: str) -> str:
        """Which of the two holds it, if either does."""
        pair = self.pairs.get(pair_key(who, foe))
        return pair.advantage if pair else ""

    def actions_left(self, who: str) -> int:
        """In this exchange's script, once wounds have cut its end off."""
        tempo = self.tempos[who]
        cut = max(tempo.reflexes - self.fighters[who].toll.reflexes, 0)
        volleys = (*self.progress[who].revealed, *self.scripts.get(who, {}).values())
        return sum([len(moves) for moves in volleys if moves]) - cut - tempo.used


P = Play[Fight]
