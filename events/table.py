"""Events that happen under every rule set."""

from typing import ClassVar, Literal

from msgspec import Raw

from tiltyard.events.base import Event, Reveal, Secret, Value

StreamName = Literal["public", "hidden"]
Verdict = Literal["upheld", "corrected", "rewound", "allowed"]


class TableEvent(Event, frozen=True):
    """An event that the table folds itself. A rule set's `evolve` never sees one."""


# The encounter's life


class EncounterCreated(TableEvent, frozen=True):
    format: int
    encounter: str
    name: str
    rules: str
    orders: tuple[str, ...]
    """The kinds of prompt that a new seat leaves to its standing orders."""
    seeded: bool = False


class EncounterStarted(TableEvent, frozen=True):
    pass


class EncounterEnded(TableEvent, frozen=True):
    winner: str | None
    """A side, or None for a draw."""
    how: str


class EncounterReopened(TableEvent, frozen=True):
    pass


class EncounterOpened(TableEvent, frozen=True):
    """From here on, everyone may read every secret of every earlier commit."""


class EncounterForked(TableEvent, frozen=True):
    """The commits before this one are a copy of `parent`'s."""

    encounter: str
    parent: str
    name: str


class EncountersLinked(TableEvent, frozen=True):
    """This encounter's place in a campaign. The links of `seats` open the earlier one too."""

    previous: str = ""
    next: str = ""
    seats: tuple[str, ...] = ()


class PlayPaused(TableEvent, frozen=True):
    why: Literal["unattended", "ruling"]


class PlayResumed(TableEvent, frozen=True):
    pass


class PaceSet(TableEvent, frozen=True):
    slow: bool
    deadline: int
    """Seconds to answer a prompt, or 0 for as long as it takes."""


class DeadlinesSet(TableEvent, frozen=True):
    deadlines: dict[str, int]
    """Every running deadline, by prompt id, in milliseconds since 1970."""
    later_by: int = 0
    """The milliseconds by which they all moved, because the server was off."""


# Seats


class Enrolled(TableEvent, frozen=True):
    combatant: str
    name: str
    seat: str
    plural: bool = False


class SeatTaken(TableEvent, frozen=True):
    seat: str


class LinkReissued(TableEvent, frozen=True):
    seat: str


class HandedOver(TableEvent, frozen=True):
    combatant: str
    seat: str


class OrdersSet(TableEvent, frozen=True):
    seat: str
    orders: tuple[str, ...]


class BotSeated(TableEvent, frozen=True):
    seat: str
    playing: bool


class ActedFor(TableEvent, frozen=True):
    """The commit answers a prompt of `seat`, which did not send it."""

    seat: str
    how: Literal["gm", "moved_on", "orders", "deadline"]


class Nudged(TableEvent, frozen=True):
    seat: str


# Words and secrets


class Said(Secret, frozen=True):
    """A chat line, or the words that came with a command. Sealed, though all may read it, so that it can be erased."""

    field: ClassVar[str] = "text"
    shown_to = "everyone"

    seat: str
    text: str | None = None


class Erased(TableEvent, frozen=True):
    commit: int


class Inside(Value, frozen=True):
    """What a `Hidden` event hides. Where it hides a whole commit, the prompt and command are here too."""

    events: tuple[Event, ...]
    prompt: str = ""
    command: Raw = Raw(b"null")


class Hidden(Secret, frozen=True):
    """The GM did something."""

    field: ClassVar[str] = "inside"
    shown_to = "gm"

    inside: Inside | None = None


class SealsShown(TableEvent, frozen=True):
    """`seat` may now read these secrets of `combatant`."""

    seat: str
    combatant: str
    seals: tuple[str, ...]


# Dice


class SeedCommitted(Secret, frozen=True):
    field: ClassVar[str] = "seed"
    shown_to = "nobody"

    stream: StreamName
    seed: str | None = None

    def topic(self) -> str:
        return f"seed:{self.stream}"


class SeedRevealed(Reveal, frozen=True):
    field: ClassVar[str] = "seed"

    stream: StreamName
    seed: str

    def topic(self) -> str:
        return f"seed:{self.stream}"


class EntropyAdded(TableEvent, frozen=True):
    seat: str
    value: str


class TypedDiceSet(TableEvent, frozen=True):
    allowed: bool


class Face(Value, frozen=True, array_like=True):
    die: str
    value: int
    """From 1 to the die's number of sides."""
    counter: int
    typed: bool = False


class DiceRolled(TableEvent, frozen=True):
    combatant: str
    faces: tuple[Face, ...]
    stream: StreamName = "public"
    kept: bool = False
    """The faces are not used yet: they wait while someone types in the rest of a roll."""


class DiceReused(TableEvent, frozen=True):
    """Kept faces stood in for fresh ones."""

    combatant: str
    faces: tuple[Face, ...]
    stream: StreamName = "public"


class FacesKept(TableEvent, frozen=True):
    """All the faces that wait to be used before fresh ones, by combatant."""

    faces: dict[str, tuple[Face, ...]]
    stream: StreamName = "public"


class FacesAsked(TableEvent, frozen=True):
    """Play waits for real dice. `command` (as JSON) is the declaration that needs them, if one does."""

    combatant: str
    dice: tuple[str, ...]
    why: str
    seat: str = ""
    prompt: str = ""
    command: str = ""


class FacesGiven(TableEvent, frozen=True):
    pass


class RollReleased(TableEvent, frozen=True):
    """What waited for real dice goes ahead."""


# Rulings and disputes


class Ruled(TableEvent, frozen=True):
    """Marks the commit as the GM's ruling. The commit's `Said` is the reason."""

    ruling: str


class Allowed(TableEvent, frozen=True):
    seat: str
    code: str


class RuleWaived(TableEvent, frozen=True):
    seat: str
    code: str


class Rewound(TableEvent, frozen=True):
    """The game is again as it was after commit `to`."""

    to: int
    how: Literal["rewind", "reroll", "take_back"] = "rewind"


class Challenged(TableEvent, frozen=True):
    seat: str
    commit: int


class RefusalChallenged(TableEvent, frozen=True):
    """`command` (as JSON) and `message` are empty where the refused command is a secret."""

    seat: str
    code: str
    command: str = ""
    message: str = ""


class VerdictGiven(TableEvent, frozen=True):
    challenge: int
    verdict: Verdict


TABLE_EVENTS: tuple[type[Event], ...] = (
    *TableEvent.__subclasses__(),
    Said,
    Hidden,
    SeedCommitted,
    SeedRevealed,
)
