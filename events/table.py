"""Events that happen under every rule set."""

from typing import ClassVar, Literal

from msgspec import Raw, Struct, field

from tiltyard.events import campaign, corrections  # noqa: F401  (their events are among `TableEvent`'s subclasses)
from tiltyard.events.base import Event, Reveal, Secret, TableEvent, Time, Value

StreamName = Literal["public", "hidden"]
Verdict = Literal["upheld", "corrected", "rewound", "allowed", "replayed", "moot"]


# The encounter's life


class EncounterCreated(TableEvent, frozen=True):
    format: int
    encounter: str
    name: str
    rules: str
    orders: tuple[str, ...]
    """The kinds of prompt that a new seat leaves to its standing orders."""
    seeded: bool = False


class PartyGathered(TableEvent, frozen=True):
    """The encounter is created with no foe in it."""

    combatants: tuple[str, ...]
    across_sides: bool = False
    """Their sides do not make them foes."""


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


class RematchBegan(TableEvent, frozen=True):
    """The same encounter is being played again, as `encounter`. That is no part of this one's campaign."""

    encounter: str


class EncountersLinked(TableEvent, frozen=True):
    """This encounter's place in a campaign. The links of `seats` open the earlier one too."""

    previous: str = ""
    next: str = ""
    seats: tuple[str, ...] = ()
    left_at: int = 0
    """With `next`, the commit after which the party was read. Left out: this one."""


class PlayPaused(TableEvent, frozen=True):
    why: Literal["unattended", "ruling", "left"]


class PlayResumed(TableEvent, frozen=True):
    pass


class PaceSet(TableEvent, frozen=True):
    slow: bool
    deadline: int
    """Seconds to answer a prompt, or 0 for as long as it takes."""


class DeadlinesSet(TableEvent, frozen=True):
    deadlines: dict[str, Time]
    """Every running deadline, by prompt id."""
    later_by: int = 0
    """The milliseconds by which they all moved, because the server was off."""


# Seats


class Enrolled(TableEvent, frozen=True):
    combatant: str
    name: str
    seat: str
    plural: bool = False


class Renamed(TableEvent, frozen=True):
    """Unlike an `Enrolled`, it is play, which a rewind undoes."""

    combatant: str
    name: str
    was: str
    plural: bool = False
    was_plural: bool = False
    retold: bool = False
    """Earlier lines of the story take the new name too."""


class Entered(Event, frozen=True):
    """For a rule set with no `create` of its own, which folds it."""

    combatant: str
    side: str


class SeatTaken(TableEvent, frozen=True):
    seat: str


class LinkReissued(TableEvent, frozen=True):
    """The seat's link dies."""

    seat: str
    seat_is: Literal["", "taken", "freed"] = ""
    """Whether the invitation can pick it now. Empty for a link that is no seat's, and in version 1 of the rules."""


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
    """A chat line, or the words that came with a command. Sealed, though all may read it, so that it can be erased.

    A hidden commit always ends with one, sealed for the GM alone, and empty if the command had no words.
    """

    field: ClassVar[str] = "text"
    shown_to = "everyone"

    seat: str
    text: str | None = None


class Erased(TableEvent, frozen=True):
    commit: int
    partly: bool = False
    """Version 1 of the rules wrote some of its words into the hashed bytes, where they stay."""


class NotesSealed(Secret, frozen=True):
    """The notes on the sheet of a GM's combatant, which the rule set folds. Empty ones are sealed too."""

    field: ClassVar[str] = "notes"
    shown_to = "gm"

    combatant: str
    notes: str | None = None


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


class RollId(Value, frozen=True, array_like=True):
    """With its combatant, this tells one roll from every other. A roll that is played again has the same id."""

    act: str
    """Where play stood, as the rule set marks it: a round, or a slot of a volley."""
    purpose: str
    number: int
    """From 1, among the combatant's rolls for that purpose in that act."""


class KeptRoll(Value, frozen=True, array_like=True):
    """Faces that wait for their roll to be played again."""

    roll: RollId
    faces: tuple[Face, ...]


class DiceRolled(TableEvent, frozen=True):
    combatant: str
    faces: tuple[Face, ...]
    stream: StreamName = "public"
    kept: bool = False
    """The faces are not used yet: they wait until a suspended roll is played again."""
    roll: RollId | None = None
    """None in version 1 of the rules, whose rolls had no identity."""
    after: int = 0
    """How many of the roll's earlier faces stand before these. Any others are replaced."""


class DiceReused(TableEvent, frozen=True):
    """Kept faces stood in for fresh ones."""

    combatant: str
    faces: tuple[Face, ...]
    stream: StreamName = "public"
    roll: RollId | None = None


class FacesKept(TableEvent, frozen=True):
    """All the faces that wait to be used before fresh ones, by combatant."""

    faces: dict[str, tuple[Face, ...]]
    """Those that version 1 of the rules rolled. They serve any roll of their combatant's."""
    stream: StreamName = "public"
    rolls: dict[str, tuple[KeptRoll, ...]] = field(default_factory=dict)


# Suspended play


class Pick(Value, frozen=True):
    id: str
    label: str
    odds: int | None = None
    """The chance in percent that the test goes this combatant's way."""


class Offer(Value, frozen=True):
    """A choice that is put to someone in the middle of a step."""

    combatant: str
    kind: str
    about: str
    """The path under which the step looks for the answer."""
    text: str
    picks: tuple[Pick, ...]
    default: str
    gm: bool = False


class FacesAsked(TableEvent, frozen=True):
    """Play waits for real dice. `command` (as JSON) is the declaration that needs them, if one does."""

    combatant: str
    dice: tuple[str, ...]
    why: str
    seat: str = ""
    prompt: str = ""
    command: str = ""
    roll: RollId | None = None
    after: int = 0
    """How many faces the roll has already."""
    picks: dict[str, str] = field(default_factory=dict)
    """The answers that the suspended play has had so far, by path."""


class PicksAsked(TableEvent, frozen=True):
    """Play waits for answers. The other fields are as in `FacesAsked`."""

    offers: tuple[Offer, ...]
    seat: str = ""
    prompt: str = ""
    command: str = ""
    picks: dict[str, str] = field(default_factory=dict)


class Picked(TableEvent, frozen=True):
    combatant: str
    about: str
    pick: Pick


class FacesGiven(TableEvent, frozen=True):
    pass


class RollReleased(TableEvent, frozen=True):
    """What waited for real dice or for answers goes ahead."""


# Rulings and disputes


class Ruled(TableEvent, frozen=True):
    """Marks the commit as the GM's ruling. The commit's `Said` is the reason."""

    ruling: str


class Request(Struct, frozen=True):
    """A change to a sheet, or a handover, that a player has asked leave for."""

    told: str
    """What it would come to, in the words that the GM read."""
    command: str
    """JSON, or empty if it holds a secret."""


class Allowed(TableEvent, frozen=True):
    """The GM's leave to break the rule behind a refusal's code."""

    seat: str
    code: str
    prompts: tuple[str, ...] | None = None
    """It is good for one answer, while all of these are open. Version 1 of the rules gave leaves that never lapse."""
    request: Request | None = None
    """The upkeep that was asked for. The leave then covers nothing else."""


class AllowedInSecret(Secret, frozen=True):
    """The same for a secret answer, such as a script. No event says whether it was used."""

    field: ClassVar[str] = "code"
    shown_to = "seat_and_gm"

    seat: str
    prompts: tuple[str, ...]
    code: str | None = None

    def owner(self) -> str:
        return self.seat


class RuleWaived(TableEvent, frozen=True):
    seat: str
    code: str
    hidden: bool = False
    """By a hidden combatant, so it must leave alone the leaves that others can see."""
    request: Request | None = None
    """That of the leave which is used."""


class Rewound(TableEvent, frozen=True):
    """The game is again as it was after commit `to`."""

    to: int
    how: Literal["rewind", "reroll", "take_back"] = "rewind"
    renews: tuple[str, ...] | None = None
    """The "kind:combatant" of each prompt that gets a new id. With None, all do."""


class Challenged(TableEvent, frozen=True):
    seat: str
    commit: int


class RefusalChallenged(TableEvent, frozen=True):
    """`command` is JSON. Version 1 of the rules wrote this for a secret command too, with only its `code`."""

    seat: str
    code: str
    command: str = ""
    message: str = ""
    prompt: str = ""
    """The prompt that the refused command answered, if any."""
    waivable: bool = True
    """Whether a leave would have let the command through."""


class RefusalChallengedInSecret(Secret, frozen=True):
    """The refused command is a secret, so the rule that it breaks is one too. The GM is told it, in order to rule."""

    field: ClassVar[str] = "code"
    shown_to = "seat_and_gm"

    seat: str
    prompt: str = ""
    code: str | None = None

    def owner(self) -> str:
        return self.seat


class VerdictGiven(TableEvent, frozen=True):
    challenge: int
    verdict: Verdict
    without_ruling: bool = False
    """The GM says "corrected", and this commit changes nothing."""


TABLE_EVENTS: tuple[type[Event], ...] = (
    *TableEvent.__subclasses__(),
    Said,
    NotesSealed,
    AllowedInSecret,
    RefusalChallengedInSecret,
    Hidden,
    SeedCommitted,
    SeedRevealed,
)
