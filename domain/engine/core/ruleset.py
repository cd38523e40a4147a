"""All that the table asks of a rule set, and the values that pass between them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Struct

from tiltyard.domain.engine.core.commands import TABLE_COMMANDS, Command, Name, RefereeCommand, Seconds
from tiltyard.domain.engine.core.sheet_rules import SheetRules
from tiltyard.domain.engine.core.versions import Change
from tiltyard.events.base import Event, Reveal, Secret
from tiltyard.events.codec import Codec, union_of
from tiltyard.events.commit import Commit

if TYPE_CHECKING:
    from tiltyard.domain.engine.core.play import Play

G = TypeVar("G")
V = TypeVar("V")
C = TypeVar("C", bound=Command, covariant=True)
D = TypeVar("D", covariant=True)

Names = Mapping[str, str]
"""Combatants' names by id."""


class Setup(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The fields that every encounter file has. A rule set adds `combatants`, `options` and its own."""

    name: Name = "Encounter"
    rules: str
    start: bool = True
    typed_dice: bool = False
    slow: bool = False
    deadline: Seconds = 0


class Rule(Struct, frozen=True):
    origin: Literal["source", "published", "ruling"]
    text: str


class Detail(Struct, frozen=True, tag_field="type"):
    """What a form or a bot needs to answer one kind of prompt, beyond the ready-made choices."""


class Choice(Struct, Generic[C], frozen=True):
    label: str
    command: C


class Prompt(Struct, Generic[C, D], frozen=True, omit_defaults=True):
    """An `Ask` put into words, with its legal answers."""

    id: str
    kind: str
    combatant: str
    text: str
    default: C
    choices: tuple[Choice[C], ...] = ()
    detail: D | None = None
    deadline: int | None = None
    hidden: bool = False
    heading: str = ""
    """Stands for `text` in a client that draws the `detail`, where `text` goes on to put that into words."""


AnyPrompt = Prompt[Command, Detail]


class Ask(Struct, frozen=True):
    """A decision that play waits for. Whether one exists must never depend on a secret, unless it is `hidden`."""

    kind: str
    combatant: str
    """Empty for a decision that is the GM's own."""
    mark: str = ""
    """Tells this ask from earlier ones of its kind and combatant, as "r2s3": a late answer to those must fail."""
    gm: bool = False
    """The GM answers, whoever plays the combatant."""
    hidden: bool = False
    """Only the GM knows of it, play does not wait for it, and its answer is a hidden commit."""
    private: bool = False
    """Its prompt or refusals would tell a secret, so the GM cannot answer it for the seat."""
    basis: tuple[object, ...] = ()
    """All of the state that its prompt is made from, if the rule set says. While that holds, the prompt is reused."""

    # The engine fills these in.
    id: str = ""
    seat: str = ""
    deadline: int | None = None

    def prompt(
        self,
        text: str,
        default: Command,
        choices: Sequence[Choice[Command]] = (),
        detail: Detail | None = None,
        heading: str = "",
    ) -> AnyPrompt:
        """`default` must be legal: it is played when a deadline passes or the GM moves on."""
        return Prompt(
            self.id,
            self.kind,
            self.combatant,
            text,
            default,
            tuple(choices),
            detail,
            self.deadline,
            self.hidden,
            heading,
        )


class Tally(Struct, frozen=True):
    """How one combatant is faring, for plots and simulations."""

    side: str
    wounds: int
    strain: int
    out: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class RuleSet(Generic[G, V]):
    """G is the game's state and V its view. Both are trees of frozen structs that msgspec can encode and decode."""

    name: str
    version: int
    """Goes up whenever the same command in the same state could decide differently."""
    changes: tuple[Change, ...] = ()
    """What each version changed in this rule set's own rules. The table's are in `changes.py`."""
    round_name: str
    setup: type[Setup]
    events: tuple[type[Event], ...]
    commands: tuple[type[Command], ...]
    details: tuple[type[Detail], ...]
    view_type: type[V]
    dice: Mapping[str, tuple[str, ...]]
    """What is printed on each face of each kind of die."""
    book: Mapping[str, Rule]
    kinds: Mapping[str, str]
    """Every kind of prompt, with what leaving it to standing orders does."""
    orders: tuple[str, ...]
    """The kinds that a new seat leaves to standing orders."""
    blank: G

    # Deciding. These emit through the `Play`, and raise `Refusal`.
    create: Callable[["Play[G]", Any], None]
    """Takes this rule set's `setup`."""
    start: Callable[["Play[G]"], None]
    decide: Callable[["Play[G]", Command], None]
    due: Callable[[G], bool]
    """Whether the game can go on with no one's answer."""
    step: Callable[["Play[G]"], bool]
    """Plays one small thing that is due. True ends the commit there; otherwise steps share one."""

    evolve: Callable[[G, Event], G]
    """Holds no rules, and copes with a secret that reads as None and with hidden events that never come."""

    # Reading the state
    asks: Callable[[G], Sequence[Ask]]
    prompt: Callable[[G, Ask], AnyPrompt]
    round: Callable[[G], int]
    tally: Callable[[G], Mapping[str, Tally]]
    """Of every combatant that is not hidden."""
    hides: Callable[[G], bool]
    """Whether the GM's view differs from the public one."""
    view: Callable[[G, bool], V]
    """For everyone, or with True for those behind the GM's screen. Neither holds a combatant's own secrets."""
    own: Callable[[G, str], Struct | None]
    """A combatant's secrets, for whoever may read them."""
    party: Callable[[G], Sequence[Struct]]
    """The combatants as they stand now, as entries for the next encounter file."""

    # Words
    tell: Callable[[Event, Names], str | None]
    """The event's line in the story, if it has one."""
    explain: Callable[[Event, Names], Sequence[str]]
    """Why it came out so, from the event alone. A line that quotes the `book` should be a `Citation`."""
    describe: Callable[[V], Sequence[str]]
    """The view as lines for a terminal."""
    describe_own: Callable[[object, Names], Sequence[str]]
    """What `own` gave, or its JSON, as lines for a terminal."""
    parse: Callable[[AnyPrompt, str], Command]
    """An answer typed in a terminal."""

    tactics: Callable[[V, AnyPrompt, Random], Command]
    """A bot's answer."""
    weigh: Callable[[G, Ask, Command], Struct | None] = lambda game, ask, command: None
    """The dice that this answer would roll, if any, from no more than its sender may know."""

    act: Callable[[G], str] = lambda game: str(getattr(game, "round", ""))
    """Where play stands. After a rewind, a roll gets its faces back only in the same act. No mark may come twice."""

    blind: Callable[[G], G] = lambda game: game
    """The state less the combatants' own secrets, if any bears on a prompt that is not `private`."""

    without_notes: Callable[[Commit[Event]], Commit[Event]] = lambda commit: commit
    """A commit of version 1 less the notes on the GM's combatants, which that version did not seal."""

    sheets: SheetRules = SheetRules()  # noqa: RUF009  (it is frozen)

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.events)

    @cached_property
    def plain_events(self) -> frozenset[type[Event]]:
        """Those that change the game and nothing of the table's."""
        return frozenset(kind for kind in self.events if not issubclass(kind, Secret | Reveal))

    @cached_property
    def command_type(self) -> Any:
        return union_of((*TABLE_COMMANDS, *self.commands))

    @cached_property
    def seat_command_type(self) -> Any:
        """Less the server's own, which no hint should offer."""
        return union_of([kind for kind in (*TABLE_COMMANDS, *self.commands) if not issubclass(kind, RefereeCommand)])

    @cached_property
    def decode_command(self) -> Callable[[bytes | str | msgspec.Raw], Command]:
        return msgspec.json.Decoder(self.command_type).decode


Rules = RuleSet[Any, Any]
