"""What a seat can declare under every rule set, and the base of each rule set's own commands.

Commands are stored in commits, so they are a format too: a released one only gains fields with defaults.
"""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct, field

from tiltyard.events.campaign import CarriedSeat
from tiltyard.events.corrections import Figures, Stop

MAX_TEXT = 2000
MAX_COMBATANTS = 60
MAX_DICE = 100
MAX_DEADLINE = 30 * 24 * 3600

Id = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9_-]*$(?!\n)", max_length=40)]
Key = Annotated[str, Meta(pattern=r"^[a-z0-9_]+$(?!\n)", max_length=60)]
"""A skill or the like. A file may spell it as people do: "Ranged (Light)" reads as "ranged_light"."""
Name = Annotated[str, Meta(min_length=1, max_length=80)]
Label = Annotated[str, Meta(max_length=120)]
"""Short words that stay in the public bytes, such as a modifier's name. Unlike `text`, they cannot be erased."""
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Seq = Annotated[int, Meta(ge=1, le=2**31)]
Seconds = Annotated[int, Meta(ge=0, le=MAX_DEADLINE)]
Seed = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Nested = dict[str, Any]
"""A command inside a command. It is read against the encounter's rule set."""


class Command(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="type"):
    answers: ClassVar[tuple[str, ...]] = ()
    """The kinds of prompt that this answers. With none, it can be sent at any time."""
    needs_text: ClassVar[bool] = False
    after_end: ClassVar[bool] = False
    """Whether a player may send it once the encounter has ended, as for recovery."""
    before_start: ClassVar[bool] = False
    """Whether a player may send it before the encounter has started, as at the party's table."""

    text: Text = ""
    """Free words. The table logs them as a `Said`, which can be erased, so no rule may read or copy them."""

    @property
    def holds_secret(self) -> bool:
        """For a command that is only sometimes secret. One that always is belongs in `secret_commands`."""
        return False


class Declaration(Command, frozen=True):
    """A command for one combatant, from the seat that plays it."""

    combatant: Id


class Choose(Declaration, frozen=True):
    """Answers a `Step`'s choice. A rule set subclasses it with a tag, and with the kinds of choice as `answers`."""

    pick: Label


class Upkeep(Declaration, frozen=True):
    """Keeps a sheet up to date. The GM may send it for anyone. In a fight, a player needs the GM's leave."""

    leave: ClassVar[str] = "sheet_change_mid_fight"
    """The code of that leave. It answers no prompt, so the leave lasts until it is used."""
    needs_leave: ClassVar[str] = "While the encounter is under way, this needs the GM's leave: "
    """How its refusal begins. The rest tells what is asked for."""


class FreeCommand(Command, frozen=True):
    """Play beside the encounter, such as a roll that no turn calls for. Any seat can send it at any time.

    It answers no prompt and must open none, so nobody waits for it.
    """

    @property
    def spends(self) -> str | None:
        """For one that spends on an earlier roll: what, as "Fate", or "" if it only lets the roll stand."""
        return None


class GmCommand(Command, frozen=True):
    """Running the encounter: only the GM may, and no reason is owed."""


class Ruling(GmCommand, frozen=True):
    """The GM overrides the rules, in public and with `text` for a reason."""

    needs_text = True


class Amendment(Ruling, frozen=True, kw_only=True):
    """A ruling about an act that has been played, such as its target. The act is played again with it."""

    commit: Seq | None = None
    """Any commit of the act. Left out: the latest act that it fits."""


class RefereeCommand(Command, frozen=True):
    """Sent by the server alone."""


# Anyone with a seat


class Say(Command, frozen=True, tag="say"):
    needs_text = True


class Erase(Command, frozen=True, tag="erase"):
    commit: Seq


class AddEntropy(Command, frozen=True, tag="add_entropy"):
    value: Annotated[str, Meta(pattern=r"^[0-9a-f]{16,64}$(?!\n)")]


class RevealSeed(Command, frozen=True, tag="reveal_seed"):
    pass


class SetOrders(Command, frozen=True, tag="set_orders"):
    orders: Annotated[tuple[Id, ...], Meta(max_length=40)]


class SeatBot(Command, frozen=True, tag="seat_bot"):
    seat: Id
    playing: bool = True


class Nudge(Command, frozen=True, tag="nudge"):
    seat: Id


class TakeBack(Command, frozen=True, tag="take_back"):
    pass


class Challenge(Command, frozen=True, tag="challenge"):
    needs_text = True

    commit: Seq
    correction: Nested | None = None
    """The ruling that the challenger asks for."""


class Propose(Command, frozen=True, tag="propose"):
    """Shows the table a correction before the verdict. It comes from the challenger or the GM."""

    challenge: Seq
    correction: Nested


class ChallengeRefusal(Command, frozen=True, tag="challenge_refusal"):
    command: Nested
    prompt: Label = ""


class GiveFaces(Command, frozen=True, tag="roll"):
    """The faces of real dice, in the order asked. With none, the server rolls."""

    answers = ("roll",)

    faces: Annotated[tuple[Annotated[int, Meta(ge=0, le=1000)], ...], Meta(max_length=MAX_DICE)] = ()


class Resume(Command, frozen=True, tag="resume"):
    pass


# The GM


class Start(GmCommand, frozen=True, tag="start"):
    pass


class Note(GmCommand, frozen=True, tag="note"):
    """A private note. To everyone else it looks like any other hidden commit."""

    needs_text = True


class Reissue(GmCommand, frozen=True, tag="reissue"):
    seat: Id


class HandOver(GmCommand, frozen=True, tag="hand_over"):
    combatant: Id
    seat: Id


class MoveOn(GmCommand, frozen=True, tag="move_on"):
    prompt: Label


class ActFor(GmCommand, frozen=True, tag="act_for"):
    prompt: Label
    command: Nested


class SetPace(GmCommand, frozen=True, tag="set_pace"):
    slow: bool = False
    deadline: Seconds = 0


class AllowTypedDice(GmCommand, frozen=True, tag="allow_typed_dice"):
    allowed: bool = True


class Leave(GmCommand, frozen=True, tag="leave"):
    """The group has gone back from this rematch. Nobody is asked anything until the GM resumes it."""


class Open(GmCommand, frozen=True, tag="open"):
    pass


class End(Ruling, frozen=True, tag="end"):
    winner: Name | None = None


class Reopen(Ruling, frozen=True, tag="reopen"):
    pass


class Peek(Ruling, frozen=True, tag="peek"):
    combatant: Id


class Allow(Ruling, frozen=True, tag="allow"):
    """Lets a seat break the rule behind a refusal's code, in its next answer."""

    seat: Id
    code: Id
    prompt: Label = ""
    """The prompt that the refused command answered. Left out: whichever the seat answers first of those it owes."""


class FreeSeat(Ruling, frozen=True, tag="free_seat"):
    """Kills a seat's link, and lets the invitation pick it with all of its secrets."""

    seat: Id


class Rewind(Ruling, frozen=True, tag="rewind"):
    to: Seq
    reroll: bool = False
    previewed: Seq | None = None
    """The `seq` of the preview that the GM saw. If anyone has played since, the command is refused."""


class PlayAgain(Ruling, frozen=True, tag="play_again"):
    """A correction that nobody has asked for."""

    commit: Seq
    correction: Nested | None = None
    previewed: Seq | None = None


class CarryDifference(Ruling, frozen=True, tag="carry_difference"):
    """Applies to the party what has changed in an earlier encounter since they left it, or declines to."""

    encounter: Label
    apply: bool = True


class Redeclare(Amendment, frozen=True, tag="redeclare"):
    """The act is played again with this command in place of its declaration."""

    command: Nested


class GiveVerdict(Ruling, frozen=True, tag="verdict"):
    challenge: Seq
    verdict: Literal["upheld", "corrected", "rewound", "allowed", "replayed"]
    correction: Nested | None = None
    """With "replayed", the ruling that the act is played again with. With "corrected", one that is made now."""
    to: Seq | None = None
    """With "rewound": the commit to go back to, if not the one before the challenged one."""
    previewed: Seq | None = None


# The server


class Create(RefereeCommand, frozen=True, tag="create"):
    encounter: Label
    setup: Nested
    seed: Seed | None = None


class Proceed(RefereeCommand, frozen=True, tag="proceed"):
    pass


class Pause(RefereeCommand, frozen=True, tag="pause"):
    pass


class PlayDefault(RefereeCommand, frozen=True, tag="play_default"):
    prompt: Label


class EndReplay(RefereeCommand, frozen=True, tag="end_replay"):
    stopped_at: Seq | None = None
    why: Stop | None = None


class HandBack(RefereeCommand, frozen=True, tag="hand_back"):
    """In a replay, repeats what a rule set did to make the table fair after a rewind, such as unlocking scripts."""


class TellOfEarlier(RefereeCommand, frozen=True, tag="tell_of_earlier"):
    encounter: Label
    name: Name
    challenges: int
    difference: Figures | None
    """None while a correction is under way there. The last that was told then holds."""
    waits_for: tuple[str, ...] = ()
    settled: Figures = field(default_factory=dict)


class RevealDice(RefereeCommand, frozen=True, tag="reveal_dice"):
    """Reveals the seed of the public dice once the encounter has ended."""


class TakeSeat(RefereeCommand, frozen=True, tag="take_seat"):
    seat: Id
    follows: bool = False
    """It is taken by whoever held it in the encounter that this is a rematch of, so what it holds is theirs."""


class BeginRematch(RefereeCommand, frozen=True, tag="begin_rematch"):
    encounter: Label
    instead_of: str = ""
    """An earlier rematch that is no longer on the server."""


class Fork(RefereeCommand, frozen=True, tag="fork"):
    encounter: Label
    name: Name
    erased: tuple[Seq, ...] = ()
    """Copied commits whose words the parent erased later on."""


class EraseCopy(RefereeCommand, frozen=True, tag="erase_copy"):
    """Erases, in a fork, a copied commit whose words the parent has erased."""

    commit: Seq


class ExtendDeadlines(RefereeCommand, frozen=True, tag="extend_deadlines"):
    """Gives back the time in which the server was off, and nobody could answer."""

    by: Annotated[int, Meta(ge=1, le=2**53)]
    """Milliseconds."""


class LinkEncounters(RefereeCommand, frozen=True, tag="link_encounters"):
    previous: Label = ""
    next: Label = ""
    seats: tuple[Id, ...] = ()
    left_at: int = 0


class SetNeighbours(RefereeCommand, frozen=True, tag="set_neighbours"):
    previous: Label
    next: Label


class CarrySeats(RefereeCommand, frozen=True, tag="carry_seats"):
    seats: dict[Id, CarriedSeat]
    mark: Label
    retired: tuple[Name, ...] = ()


class EmptySeats(RefereeCommand, frozen=True, tag="empty_seats"):
    pass


def commands_in(namespace: dict[str, Any]) -> tuple[type[Command], ...]:
    """The tagged commands that a module defines, given its `globals()`."""
    return tuple(
        kind
        for kind in namespace.values()
        if isinstance(kind, type)
        and issubclass(kind, Command)
        and kind.__module__ == namespace["__name__"]
        and kind.__struct_config__.tag != kind.__name__
    )


def tag_of(command: Command) -> str:
    return str(command.__struct_config__.tag)


TABLE_COMMANDS = commands_in(globals())
SECRET_TABLE_COMMANDS = (ActFor, ChallengeRefusal, Create)
"""Each holds another command or a whole encounter, so the log seals it for its sender."""
