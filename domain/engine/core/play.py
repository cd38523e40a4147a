"""A decision in progress: the events so far, and the state that they lead to."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from tiltyard.domain.engine.core import rolls
from tiltyard.domain.engine.core.commands import MAX_COMBATANTS, MAX_DICE
from tiltyard.domain.engine.core.context import Context
from tiltyard.domain.engine.core.dice import face_of
from tiltyard.domain.engine.core.evolve import evolve
from tiltyard.domain.engine.core.refusal import BrokenRule, Refusal
from tiltyard.domain.engine.core.ruleset import Ask, Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.events import table as ev
from tiltyard.events.base import GM, REFEREE, SPECTATOR, Event, Reveal
from tiltyard.events.corrections import PlayedAgain

G = TypeVar("G")

INVITATION = "invitation"
ONE_FIGHT = "one_fight"
"""The link that shows one encounter as a spectator sees it, and no other of its campaign."""
RESERVED = (GM, SPECTATOR, REFEREE, INVITATION, ONE_FIGHT)


class Rolled(Struct, frozen=True):
    faces: tuple[int, ...]
    """In the order of the dice, each from 1 to its number of sides."""
    typed: bool


class Suspended(Exception):
    """Play needs someone's answer or real dice. Once it has them, the same command or step is played from its top.

    What was emitted so far is taken back, and `asked` takes its place. With no `asked`, the events stand.
    """

    def __init__(self, asked: ev.FacesAsked | ev.PicksAsked | None = None) -> None:
        self.asked = asked


class Play(Generic[G]):
    """What a rule set decides through. Nothing outside it changes, so a refusal half-way leaves no trace."""

    __slots__ = (
        "ask",
        "context",
        "events",
        "halts_at",
        "hidden",
        "leaves",
        "may_wait",
        "picks",
        "prompt",
        "repeats",
        "rules",
        "seals_command",
        "seat",
        "secret",
        "suppose",
        "table",
        "waived",
    )

    def __init__(self, rules: Rules, table: Table[G], seat: str, context: Context) -> None:
        self.rules = rules
        self.table = table
        self.seat = seat
        """The seat that is being played, which the GM or the referee may be standing in for."""
        self.context = context
        self.prompt = ""
        self.ask: Ask | None = None
        """What the command answers."""
        self.events: list[Event] = []
        self.hidden = False
        """Set before emitting, this hides the whole commit, which must then change nothing that others see.

        It starts True for the answer to a hidden ask.
        """
        self.secret = False
        """Whether the rule set is deciding a secret command, such as a script."""
        self.seals_command: bool | None = None
        """Whether the log seals the command. Left at None, it does if a command of the rule set's emits a secret."""
        self.may_wait = True
        """Whether play may be suspended. That writes the command down in public."""
        self.picks: dict[str, str] = {}
        """The answers that this command or step had while it was suspended, by path."""
        self.leaves: tuple[str, ...] = ()
        """The codes of the rules that the GM has let this command break."""
        self.waived: tuple[str, ...] = ()
        self.repeats: PlayedAgain | None = None
        """Set if a replay is deciding the command again."""
        self.halts_at: tuple[str, ev.RollId | None] | None = None
        """In a replay, the roll before which the GM made a ruling while its dice were awaited."""
        self.suppose: Callable[[rolls.Unrolled], Sequence[int]] | None = None
        """In a dry run, this gives faces in place of the seed and of real dice."""

    @property
    def game(self) -> G:
        """The game, with every event emitted so far."""
        return self.table.game

    def emit(self, *events: Event) -> None:
        rules = self.rules
        for event in events:
            if type(event) not in rules.known_events:
                raise BrokenRule(f"{rules.name} emits {type(event).__name__}, which is not among its `events`.")
            if self.hidden and rules.shows_whole_state and type(event) in rules.events:
                raise BrokenRule(f"{rules.name} plays behind the screen, so it needs a `view` that leaves that out.")
            self.table = evolve(rules, self.table, event, self.table.seq + 1)
        self.events += events

    def reveal(self, kind: type[Reveal], combatant: str) -> Any:
        """Emits `kind` with the secret of the same field that the engine holds for the combatant, and returns it."""
        sealed = self.table.scene.sealed.get(f"{kind.field}:{combatant}")
        if sealed is None or not sealed.value:
            raise BrokenRule(f"{self.rules.name} reveals a {kind.field} that {combatant} has not sealed.")
        fields = {"combatant": combatant, **msgspec.json.decode(sealed.value)}
        event = msgspec.convert(fields, kind, str_keys=True)
        self.emit(event)
        return getattr(event, kind.field)

    def forbid(self, code: str, message: str) -> None:
        """Refuses by a rule that the GM may waive, and returns if they have. For the impossible, raise `Refusal`."""
        if code in self.waived:
            return
        seat = self.table.house.seats.get(self.seat)
        if code in self.leaves:
            # Whether a secret breaks a rule is part of the secret. Its leave lapses with its prompt.
            if not self.secret:
                self.emit(ev.RuleWaived(self.seat, code, self.hidden))
        elif seat and code in seat.allowed and not self.hidden:
            # A leave of version 1 is in everyone's view, and only this event ends it.
            self.emit(ev.RuleWaived(self.seat, code))
        else:
            raise Refusal(code, message, waivable=True)
        self.waived += (code,)

    def keeps(self, combatant: str, kind: str) -> bool:
        """Whether the combatant's seat wants to be asked this kind of prompt, or leaves it to standing orders."""
        orders = self.table.orders_for(combatant)
        if self.repeats and kind != "roll":
            orders = self.repeats.orders.get(combatant, orders)
        return kind not in orders

    def enrol(self, combatant: str, name: str, player: bool, plural: bool = False) -> None:
        """Gives a combatant its name in the story, and a seat of its own if a player plays it."""
        if combatant in RESERVED:
            raise Refusal("reserved_id", f"{combatant!r} is the name of a seat: give {name} another id.")
        house = self.table.house
        if not player and combatant in house.seats and combatant not in house.control:
            raise Refusal(
                "reserved_id", f"{combatant!r} is {house.names[combatant]}, who sits out: give {name} another id."
            )
        most = min(self.rules.most_combatants, MAX_COMBATANTS)
        if combatant not in house.control and len(house.control) >= most:
            raise Refusal("too_many_combatants", f"An encounter holds {most} combatants at most.")
        seat = combatant if player else GM
        if self.repeats:
            # Seats do not go back, so a combatant who was handed over since stays with that seat.
            seat = self.table.house.control.get(combatant, seat)
        self.emit(ev.Enrolled(combatant, name, seat, plural))

    def rename(self, combatant: str, name: str, plural: bool = False, retold: bool = False) -> None:
        """From this commit on, or if `retold` from its start, the story has this name for an enrolled combatant."""
        house = self.table.house
        self.emit(ev.Renamed(combatant, name, house.names[combatant], plural, combatant in house.plural, retold))

    def end(self, winner: str | None, how: str) -> None:
        """Ends the encounter. `how` is a short phrase for the story: "the last side standing"."""
        self.emit(ev.EncounterEnded(winner, how))

    @contextmanager
    def behind_screen(self) -> Iterator[None]:
        """Hides part of a public commit. That there is such a part shows, so use it whether or not it is empty."""
        outer, was_hidden = self.events, self.hidden
        self.events, self.hidden = [], True
        try:
            yield
        finally:
            outer += self.events if was_hidden else [ev.Hidden(ev.Inside(tuple(self.events)))]
            self.events, self.hidden = outer, was_hidden

    def roll(
        self, combatant: str, dice: Sequence[str], why: str, scoring: rolls.Scoring | None = None, asked_as: str = ""
    ) -> Rolled:
        """Throws one die of each kind listed. `why` finishes "Roll for ...", and is part of the roll's identity.

        `asked_as` takes its place in that prompt alone, so it can hold what a correction may change, as an obstacle.
        """
        if len(dice) > MAX_DICE:
            raise Refusal("too_many_dice", f"A pool holds {MAX_DICE} dice at most, and this one has {len(dice)}.")
        name: ev.StreamName = "hidden" if self.hidden else "public"
        stream = self.table.dice.stream(name)
        roll = rolls.next_id(stream, combatant, self.rules.act(self.game), why)
        own_faces = rolls.kept_for(stream.rolls, combatant, roll)
        kept = own_faces + stream.kept.get(combatant, ())
        faces = rolls.match_faces(dice, kept)
        missing = tuple([die for die, face in zip(dice, faces, strict=True) if face is None] if kept else dice)
        if self.halts_at == (combatant, roll):
            raise Suspended(ev.FacesAsked(combatant, tuple(dice), asked_as or why, roll=roll))
        if missing and self.suppose:
            values = self.suppose(rolls.Unrolled(combatant, missing, why, scoring, len(missing) < len(dice)))
            fresh = tuple(map(ev.Face, missing, values, count(stream.counter)))
        elif missing and self._throws_real_dice(combatant):
            raise Suspended(ev.FacesAsked(combatant, missing, asked_as or why, roll=roll, after=len(own_faces)))
        else:
            fresh = self.fresh_faces(name, missing)
        if len(missing) < len(dice):
            self.emit(ev.DiceReused(combatant, tuple([face for face in faces if face]), name, roll))
        if fresh:
            self.emit(ev.DiceRolled(combatant, fresh, name, roll=roll, after=len(own_faces)))
        unused = iter(fresh)
        thrown = [face or next(unused) for face in faces] if kept else fresh
        is_typed = bool(kept) and any(face.typed for face in thrown)
        return Rolled(tuple([face.value for face in thrown]), is_typed)

    def fresh_faces(self, name: ev.StreamName, dice: Sequence[str]) -> tuple[ev.Face, ...]:
        stream = self.table.dice.stream(name)
        if stream.seed is None:
            raise Refusal("no_seed", "This copy of the log does not hold the seed of its dice.")
        seed, entropy, sides = stream.seed, self.table.dice.entropy, self.rules.dice
        return tuple(
            [
                ev.Face(die, face_of(seed, entropy, counter, len(sides[die])), counter)
                for counter, die in enumerate(dice, stream.counter)
            ]
        )

    def _throws_real_dice(self, combatant: str) -> bool:
        allowed = self.table.house.typed_dice and self.may_wait and not self.hidden
        if not (allowed and combatant != "" and self.keeps(combatant, "roll")):
            return False
        is_a_bot = self.table.house.seats[self.table.seat_of(combatant)].bot
        return self.context.bots_throw or not is_a_bot
