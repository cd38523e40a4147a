"""The shapes in which a viewer is shown an encounter. Their field names are public."""

from collections.abc import Mapping
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from tiltyard.domain.engine.core.ruleset import Tally
from tiltyard.domain.engine.core.state import Dispute, Leave, Move, Seat, Undone
from tiltyard.domain.engine.projection.story import Line
from tiltyard.events.base import Event
from tiltyard.events.corrections import Figures

V = TypeVar("V")
Status = Literal["waiting", "playing", "ended", "opened"]


class Waiting(Struct, frozen=True, omit_defaults=True):
    kind: str
    combatant: str
    seat: str
    deadline: int | None
    holds_act: bool = False
    """A declaration waits for this answer, and no ruling on the game can come before it."""


class Ending(Struct, frozen=True):
    winner: str | None
    how: str


class Earlier(Struct, frozen=True):
    """What an earlier encounter of the campaign asks of the table."""

    name: str
    challenges: int
    difference: Figures
    """What has changed there since the party left, and is not yet applied here or declined."""
    waits_for: tuple[str, ...]
    """The seats that owe an answer in an act that is being played again there."""


class You(Struct, frozen=True, omit_defaults=True):
    seat: str
    secrets: dict[str, Any]
    """By combatant, in the rule set's own form."""
    leaves: tuple[Leave, ...] = ()
    """The GM's leaves that this seat can use now, the secret and the hidden too."""
    refusals: dict[int, str] = {}
    """By the challenge's commit, each secret code that `disputes` leaves out and that this seat may read."""
    allowable: tuple[int, ...] = ()
    """For the GM, the open challenges of a refusal whose command the verdict "allowed" would let through."""


class View(Struct, Generic[V], frozen=True):
    encounter: str
    name: str
    rules: str
    status: Status
    round: int
    ending: Ending | None
    paused: str
    seeded: bool
    typed_dice: bool
    slow: bool
    deadline: int
    seats: dict[str, Seat]
    names: dict[str, str]
    control: dict[str, str]
    waiting: dict[str, Waiting]
    """Who must answer what, by prompt id."""
    disputes: dict[int, Dispute]
    last_move: Move | None
    previous: str
    next: str
    game: V
    you: You | None = None
    sides: dict[str, str] = {}
    round_name: str = ""
    kinds: Mapping[str, str] = {}
    """The rule set's kinds of prompt, each with what standing orders then do, or "" if nothing."""
    undone: tuple[Undone, ...] = ()
    repeats: dict[int, int] = {}
    """For a disputed commit that a correction has undone, the repeat of it that counts."""
    replaying: bool = False
    """A correction waits for an answer, and later play is repeated once it has that."""
    earlier: dict[str, Earlier] = {}
    party_table: bool = False
    """There is no foe, so nobody has a turn and nothing is to be started. The `status` is "waiting"."""
    sitting_out: dict[str, str] = {}
    """By seat, the name of each player's character who is not in the encounter."""
    rematch: str = ""
    """The encounter in which this one is being played again. The message `rematch` gives a link to it."""


class Entry(Struct, frozen=True, omit_defaults=True):
    """A commit as one viewer may read it."""

    seq: int
    time: int
    seat: str
    id: str
    events: tuple[Event, ...]
    story: tuple[Line, ...]
    bot: bool = False
    hidden: bool = False
    aside: bool = False
    """Its story is all about the table and not the game, as a chat line is."""


class Point(Struct, frozen=True):
    """How everyone was faring after one commit, for plots."""

    seq: int
    round: int
    tally: Mapping[str, Tally]


class Character(Struct, frozen=True):
    """A player's character, as the invitation offers it."""

    seat: str
    name: str
    side: str
    taken: bool
