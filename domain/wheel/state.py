"""The state that every conflict of Burning Wheel keeps. Each conflict's own state extends `Conflict`."""

from typing import TypeVar

from msgspec import Struct

from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.characters import Fighter, Profile, Weapon
from tiltyard.events.wheel.moves import Volley
from tiltyard.events.wheel.options import Options
from tiltyard.events.wheel.rolls import Roll


class Progress(Struct, frozen=True, gc=False):
    """What the table has seen of a character's scripts."""

    ready: bool = False
    revealed: tuple[Volley, ...] = ()
    last: tuple[Volley, ...] = ()
    """What the exchange before revealed."""


class OpenChoice(Struct, frozen=True, gc=False):
    number: int
    """Its place among all the choices of the encounter. It marks the choice's prompt."""
    choice: ev.ChoiceOffered


class Conflict(Struct, frozen=True, gc=False):
    options: Options = Options()
    profiles: dict[str, Profile] = {}
    fighters: dict[str, Fighter] = {}

    exchange: int = 0
    volley: int = 0
    scripting: bool = False
    """Whether scripts have been called for, and no volley is revealed yet."""
    progress: dict[str, Progress] = {}

    # Secrets. One that this reader may not open is None.
    scripts: dict[str, dict[int, Volley | None]] = {}
    standing: dict[str, tuple[Volley, ...] | None] = {}
    notes: dict[str, str] = {}
    """On the GM's characters. Version 1 of the rules kept them in `profiles`."""

    # A step that needs an answer stops, and is played again from its top with what is noted here.
    # Each is kept under a path whose first part names the step.
    offers: dict[str, OpenChoice] = {}
    picks: dict[str, str] = {}
    rolls: dict[str, Roll] = {}
    choices_offered: int = 0

    free_rolls: dict[str, ev.LeftOpen] = {}
    """By who made it. Nothing waits for these."""
    free_rolls_made: int = 0

    # What waits its turn
    checks: tuple[ev.CheckCalled, ...] = ()
    shaken: tuple[str, ...] = ()
    """Those who must test Steel."""
    reacting: tuple[str, ...] = ()
    """Those who have failed Steel, and must say how they hesitate."""

    def name(self, who: str) -> str:
        return self.profiles[who].name

    def notes_on(self, who: str) -> str:
        profile = self.profiles[who]
        return profile.notes if profile.player else self.notes.get(who, profile.notes)

    def weapon(self, who: str) -> Weapon:
        return self.profiles[who].weapons[self.fighters[who].weapon]

    def takes_part(self, who: str) -> bool:
        """Whether the character has entered, and is not out."""
        fighter = self.fighters.get(who)
        return fighter is not None and not fighter.out and fighter.enters <= (self.exchange or 1)

    def active(self) -> list[str]:
        """All who take part."""
        exchange = self.exchange or 1
        return [who for who, fighter in self.fighters.items() if not fighter.out and fighter.enters <= exchange]

    def entry_exchange(self) -> int:
        """The first that a character can still join: this one until its volleys begin, and then the next."""
        return self.exchange + 1 if self.volley else max(self.exchange, 1)

    def sides(self) -> set[str]:
        """Those with anyone left, even one who has yet to enter."""
        return {self.profiles[who].side for who, fighter in self.fighters.items() if not fighter.out}

    def allies(self, who: str) -> list[str]:
        side = self.profiles[who].side
        return [other for other in self.active() if other != who and self.profiles[other].side == side]

    def choice(self, mark: str) -> ev.ChoiceOffered:
        """The open one that an ask with this mark stands for."""
        return next(offer.choice for offer in self.offers.values() if str(offer.number) == mark)

    def unrevealed(self, who: str) -> dict[int, Volley]:
        """The volleys that are sealed and that this reader may open, by number."""
        return {number: moves for number, moves in self.scripts.get(who, {}).items() if moves is not None}


C = TypeVar("C", bound=Conflict)
