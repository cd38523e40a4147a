"""The state of an encounter. A rewind restores `game` and `scene`; `house` and `dice` only ever go forward."""

from typing import Generic, Literal, TypeVar

from msgspec import Struct

from tiltyard.events.base import GM
from tiltyard.events.commit import GENESIS
from tiltyard.events.corrections import EarlierEncounterTold, Figures, ReplayBegan
from tiltyard.events.table import EncounterEnded, Face, KeptRoll, Offer, Renamed, Request, RollId, StreamName, Verdict

G = TypeVar("G")

STREAMS: tuple[StreamName, ...] = ("public", "hidden")


class Sealed(Struct, frozen=True, gc=False):
    """A secret that is not revealed yet. The salt is empty for a reader who may not open it."""

    seq: int
    seal: str
    salt: str
    owner: str = ""
    value: str = ""
    """The secret's field and value as a JSON object, where the engine holds it and this reader may open it."""


class Held(Struct, frozen=True, gc=False):
    """Suspended play: a command, or else the step that is due. It is played again once it waits for nothing."""

    seat: str
    prompt: str
    command: str
    """As JSON. Empty for a step."""
    picks: dict[str, str]
    """The answers so far, by path."""
    offers: tuple[Offer, ...] = ()
    """The choices that are still open."""

    # Real dice, as `FacesAsked` has them. `dice` is empty once they are given.
    combatant: str = ""
    dice: tuple[str, ...] = ()
    why: str = ""
    roll: RollId | None = None
    after: int = 0

    @property
    def is_waiting(self) -> bool:
        return bool(self.dice or self.offers)

    def offer_marked(self, mark: str) -> Offer:
        return next(offer for offer in self.offers if mark_of(offer) == mark)


def mark_of(offer: Offer) -> str:
    """The mark of the ask that stands for it. A prompt's id is split at its colons."""
    return offer.about.replace(":", "/")


class Undone(Struct, frozen=True, gc=False, array_like=True):
    """The play between two commits no longer counts."""

    after: int
    by: int
    """The commit that went back."""
    taken_back: bool


class Scene(Struct, frozen=True, gc=False):
    """The table's part of the state that a rewind restores."""

    started: bool = False
    ending: EncounterEnded | None = None
    sealed: dict[str, Sealed] = {}
    """By topic."""
    held: Held | None = None
    enrolled: tuple[str, ...] = ()
    settled: dict[str, Figures] = {}
    """By earlier encounter, as much of its difference as the GM has applied or declined."""
    undone: tuple[Undone, ...] = ()
    """Since a rewind restores this too, going back to before another rewind brings back what that one undid."""
    party_spans_sides: bool = False
    renamed: tuple[Renamed, ...] = ()

    def undoing_of(self, seq: int) -> Undone | None:
        return next((each for each in self.undone if each.after < seq < each.by), None)


class Seat(Struct, frozen=True, gc=False):
    orders: tuple[str, ...]
    taken: bool = False
    """Someone has picked it from the invitation, or played from it."""
    bot: bool = False
    added_entropy: bool = False
    allowed: tuple[str, ...] = ()
    """Codes of refusals that the GM has waived, once each.

    The state has only those of version 1 of the rules, which never lapse. A view adds the public `Leave`s that stand.
    """


class Leave(Struct, frozen=True, gc=False):
    """A seat may break a rule in one answer, while all of these prompts are open."""

    seat: str
    code: str
    prompts: tuple[str, ...]
    secret: bool = False
    request: Request | None = None
    """The only upkeep that it covers."""


class Refused(Struct, frozen=True, gc=False):
    """A refusal that a seat has challenged."""

    code: str
    prompt: str
    message: str = ""
    command: str = ""
    waivable: bool = True


class Dispute(Struct, frozen=True, gc=False):
    seat: str
    commit: int | None = None
    code: str = ""
    """The refusal, where no commit is challenged. Empty where it is a secret."""
    verdict: Verdict | None = None
    verdict_at: int | None = None
    without_ruling: bool = False
    proposal: str = ""
    """As JSON, the latest correction that was proposed."""
    proposed_by: str = ""


class Replay(Struct, frozen=True, gc=False):
    """A correction that is still being played, or a take-back that hidden play had followed."""

    began: ReplayBegan
    left_at: int
    """The last commit before play went back."""
    waiting: tuple[int, ...]
    """The commits that are still to be repeated."""
    repeated_at: int
    """The commit that made the latest repeat."""


class Plural(str):
    """A name that takes a plural verb, as a group's may."""


class FormerName(Struct, frozen=True, gc=False):
    combatant: str
    name: str
    plural: bool
    until: int
    """The first commit that has another name for them."""


class House(Struct, frozen=True, gc=False):
    """The part that a rewind leaves alone: who is at the table, how they play, and what they have disputed."""

    encounter: str = ""
    name: str = ""
    rules: str = ""
    seeded: bool = False
    typed_dice: bool = False
    first_orders: tuple[str, ...] = ()
    """The standing orders that a new seat starts with."""
    names: dict[str, str] = {}
    plural: tuple[str, ...] = ()
    former_names: tuple[FormerName, ...] = ()
    """The oldest first."""
    control: dict[str, str] = {}
    """The seat that plays each combatant."""
    seats: dict[str, Seat] = {}
    slow: bool = False
    deadline: int = 0
    deadlines: dict[str, int] = {}
    paused: Literal["", "unattended", "ruling", "left"] = ""
    opened: int = 0
    """The commit before which every secret is public."""
    open: bool = False
    """Opened, and nothing has been played since."""
    shown: dict[str, tuple[str, ...]] = {}
    """Seals that a seat was shown by a peek or a hand-over."""
    confided: dict[str, tuple[str, ...]] = {}
    """By seat, the seals of secrets that a person left with it, though nobody may be marked as holding it."""
    handed: tuple[str, ...] = ()
    """The seats that were handed another's combatant."""
    leaves: tuple[Leave, ...] = ()
    """Every leave that has not been used, including those that have lapsed."""
    disputes: dict[int, Dispute] = {}
    """By the commit that made the challenge."""
    refused: dict[int, Refused] = {}
    """By the same commit, each challenged refusal that this reader may open."""
    replay: Replay | None = None
    repeats: dict[int, int] = {}
    """For a commit that a dispute names, the one that a replay has put in its place."""
    rewound: int = 0
    """The last commit that went back, reopened or forked. Every prompt gets a new id there."""
    previous: str = ""
    """The campaign's encounter before this one, which the `carried` seats' links also open."""
    carried: tuple[str, ...] = ()
    next: str = ""
    left_at: int = 0
    """The commit at which the party went on to `next`."""
    earlier: dict[str, EarlierEncounterTold] = {}
    seats_mark: str = ""
    """The mark of the last `SeatsCarried`."""
    last_rematch: str = ""
    last_rematch_at: int = 0

    @property
    def rematch(self) -> str:
        """The rematch of the ending that stands. One from before a rewind, a reopening or a fork is not that."""
        return self.last_rematch if self.last_rematch_at > self.rewound else ""

    @property
    def cast(self) -> dict[str, str]:
        """The names, for telling the story."""
        return {**self.names, **{c: Plural(self.names[c]) for c in self.plural}} if self.plural else self.names

    def cast_at(self, seq: int) -> dict[str, str]:
        """The names that people had in that commit, so that a line of the story reads as it did then."""
        if not self.former_names:
            return self.cast
        later = [former for former in reversed(self.former_names) if former.until > seq]
        return self.cast | {each.combatant: Plural(each.name) if each.plural else each.name for each in later}


class Stream(Struct, frozen=True, gc=False):
    """The dice of one seed. Hidden rolls have a stream of their own, so that no gap in the counter tells of them."""

    seed: str | None = None
    sealed: Sealed | None = None
    counter: int = 0
    sealed_at: int = 0
    """The counter when this seed was sealed."""
    kept: dict[str, tuple[Face, ...]] = {}
    """By combatant, the faces that version 1 of the rules kept. They belong to no roll."""
    rolls: dict[str, tuple[KeptRoll, ...]] = {}
    """By combatant, the rolls that were undone or suspended, with their faces."""
    act: str = ""
    made: dict[str, int] = {}
    """How many rolls that act has had, by combatant and purpose. A rewind restores these two."""


class Dice(Struct, frozen=True, gc=False):
    public: Stream = Stream()
    hidden: Stream = Stream()
    entropy: str = ""
    """The players' values so far, joined by commas."""

    def stream(self, name: StreamName) -> Stream:
        return self.public if name == "public" else self.hidden

    def with_stream(self, name: StreamName, stream: Stream) -> "Dice":
        return Dice(stream, self.hidden, self.entropy) if name == "public" else Dice(self.public, stream, self.entropy)


class Move(Struct, frozen=True, gc=False):
    seq: int
    seat: str


def asked_of(prompt_id: str) -> str:
    """The "kind:combatant" that starts a prompt's id. Ids are stored as text, so their form cannot change."""
    return prompt_id.rsplit(":", 2)[0]


class Table(Struct, Generic[G], frozen=True, gc=False):
    game: G
    scene: Scene = Scene()
    house: House = House()
    dice: Dice = Dice()
    seq: int = 0
    head: str = GENESIS
    time: int = 0
    answered: dict[str, int] = {}
    """The commit that last answered each "kind:combatant". Prompt ids are made from it, so none comes twice."""
    last_move: Move | None = None
    """The command that can still be taken back."""
    attended: int = 0
    """The round in which a person last played."""
    played: int = 0
    """The last commit that was play or a ruling, and not just talk or seating."""

    def seat_of(self, combatant: str) -> str:
        return self.house.control.get(combatant, GM)

    def orders_for(self, combatant: str) -> tuple[str, ...]:
        """The standing orders of the seat that plays it. With nobody named, the GM's."""
        return self.house.seats[self.seat_of(combatant)].orders

    def standing(self, seq: int) -> int | None:
        """The commit if it counts, or else a repeat of it that does. Only a disputed commit's repeats are known."""
        while self.scene.undoing_of(seq):
            if seq not in self.house.repeats:
                return None
            seq = self.house.repeats[seq]
        return seq

    @property
    def under_way(self) -> bool:
        return self.scene.started and self.scene.ending is None
