"""All that the table asks of a rule set, and the values that pass between them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from tiltyard.domain.engine.core.commands import (
    MAX_COMBATANTS,
    SECRET_TABLE_COMMANDS,
    TABLE_COMMANDS,
    Amendment,
    Command,
    FreeCommand,
    Id,
    Name,
    RefereeCommand,
    Seconds,
)
from tiltyard.domain.engine.core.refusal import Refusal, wrong
from tiltyard.domain.engine.core.rolls import Attempt
from tiltyard.domain.engine.core.sheet_rules import SheetRules
from tiltyard.domain.engine.core.versions import TABLE_VERSION, Change
from tiltyard.events.base import Event, Reveal, Secret
from tiltyard.events.codec import Codec, encode, union_of
from tiltyard.events.commit import Commit
from tiltyard.events.corrections import Figures
from tiltyard.events.table import TABLE_EVENTS, Entered

if TYPE_CHECKING:
    from tiltyard.domain.engine.core.play import Play

G = TypeVar("G")
V = TypeVar("V")
C = TypeVar("C", bound=Command, covariant=True)
D = TypeVar("D", covariant=True)

Names = Mapping[str, str]
"""Combatants' names by id."""
Holdings = Mapping[str, Mapping[str, str]]
"""By kind of line and then by name, a value in words: {"artha": {"Fate": "2"}}. What would be none is left out."""


class Setup(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The fields that every encounter file has. A rule set adds `combatants`, `options` and its own."""

    name: Name = "Encounter"
    rules: str
    start: bool = True
    party_table: bool = False
    """Players' characters who are on several sides are not set fighting, unless the GM plays someone too."""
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

    def is_overdue(self, now: int) -> bool:
        return self.deadline is not None and self.deadline <= now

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
    wounds: int = 0
    strain: int = 0
    out: bool = False


class Entrant(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: Id
    name: Name
    side: Name
    control: Literal["player", "gm"] = "player"


class PlainSetup(Setup, frozen=True, kw_only=True):
    """The encounter file of a rule set whose combatants have no sheet."""

    combatants: Annotated[tuple[Entrant, ...], Meta(max_length=MAX_COMBATANTS)] = ()


def enter_everyone(play: "Play[Any]", setup: PlainSetup) -> None:
    for place, entrant in enumerate(setup.combatants):
        if entrant.id in play.table.house.names:
            wrong(f"combatants[{place}].id", f"two combatants have the id {entrant.id!r}.")
        play.enrol(entrant.id, entrant.name, player=entrant.control == "player")
        play.emit(Entered(entrant.id, entrant.side))


def _whole_state(game: Any, behind_screen: bool) -> Any:
    return game


def _fields_as_lines(value: object) -> list[str]:
    fields = msgspec.to_builtins(value)
    return [f"{name}: {each if isinstance(each, str) else encode(each).decode()}" for name, each in fields.items()]


def _only_numbers(prompt: AnyPrompt, typed: str) -> Command:
    raise Refusal("bad_command", "Type the number of a choice, or press Enter for the default.")


def _any_choice(view: object, prompt: AnyPrompt, rng: Random) -> Command:
    return rng.choice(prompt.choices).command if prompt.choices else prompt.default


def _require_one_secret_field(event: type[Event]) -> None:
    """A second field that defaults to None looks like a secret, and would be public."""
    if issubclass(event, Secret):
        optional = [each.name for each in msgspec.structs.fields(event) if each.default is None]
        if optional != [event.field]:
            raise TypeError(
                f"{event.__name__} must default to None in its secret, {event.field}, and in no other field."
            )


_NUMBERED_DICE = {f"d{sides}": tuple(map(str, range(1, sides + 1))) for sides in (4, 6, 8, 10, 12, 20, 100)}


@dataclass(frozen=True, kw_only=True, eq=False)
class RuleSet(Generic[G, V]):
    """G is the game's state and V its view. Both are trees of frozen structs that msgspec can encode and decode."""

    name: str
    blank: G
    """The state before any event."""
    commands: tuple[type[Command], ...]
    events: tuple[type[Event], ...]
    decide: Callable[["Play[G]", Any], None]
    """Emits the events of one of its `commands`, or raises `Refusal`."""
    evolve: Callable[[G, Event], G]
    """Applies no rule. It copes with a secret that reads as None, and with hidden events that never come."""
    asks: Callable[[G], Sequence[Ask]]
    prompt: Callable[[G, Ask], AnyPrompt]
    tally: Callable[[G], Mapping[str, Tally]]
    """Of every combatant that is not hidden."""
    tell: Callable[[Any, Names], str | None]
    """The event's line in the story, if it has one."""

    # Setting up
    setup: type[Setup] = PlainSetup
    create: Callable[["Play[G]", Any], None] = enter_everyone
    """Takes this rule set's `setup`."""
    most_combatants: int = MAX_COMBATANTS
    start: Callable[["Play[G]"], None] = lambda play: None
    party: Callable[[G], Sequence[Struct]] | None = None
    """The combatants as they stand now, as entries for the next encounter file. A `PlainSetup` needs none."""
    setup_now: Callable[[G, Any], Setup] | None = None
    """The `setup` that created the encounter, with everyone and everything as it stands now, to save or simulate.

    Without this, only its `combatants` are brought up to date, from `party`.
    """

    # Time
    round: Callable[[G], int] = lambda game: getattr(game, "round", 1)
    round_name: str = "round"
    due: Callable[[G], bool] = lambda game: False
    """Whether the game can go on with no one's answer."""
    step: Callable[["Play[G]"], bool | None] = lambda play: True
    """Plays one small thing that is due. True ends the commit there; otherwise steps share one."""

    # Dice
    dice: Mapping[str, tuple[str, ...]] = field(default_factory=_NUMBERED_DICE.copy)
    """What is printed on each face of each kind of die."""
    act: Callable[[G], str] = lambda game: str(getattr(game, "round", ""))
    """Where play stands. After a rewind, a roll gets its faces back only in the same act. No mark may come twice."""
    weigh: Callable[[G, Ask, Command], Struct | None] = lambda game, ask, command: None
    """What this answer would come to, such as its dice, from no more than its sender may know. Nothing is played.

    For a `FreeCommand` nobody is asked: the ask has the view's `status` as its kind, and the seat as its combatant.
    """
    luck: Callable[[Sequence[Event]], Iterable[Attempt]] = lambda events: ()
    """Each roll that passes or fails among some events of one commit, once. It may be given a single event."""

    # Prompts
    kinds: Mapping[str, str] = field(default_factory=dict)
    """What leaving each kind of prompt to standing orders does. Any other kind that a command answers is added."""
    orders: tuple[str, ...] = ()
    """The kinds that a new seat leaves to standing orders."""
    details: tuple[type[Detail], ...] = ()
    tactics: Callable[[V, AnyPrompt, Random], Command] = _any_choice
    """A bot's answer."""

    # What each seat sees. By default the engine holds every secret, so the whole state is safe to show.
    view: Callable[[G, bool], V] = _whole_state
    """For everyone, or with True for those behind the GM's screen. Neither holds a combatant's own secrets."""
    view_type: Any = None
    """What `view` gives, if that is not the state's own type."""
    hides: Callable[[G], bool] = lambda game: False
    """Whether the GM's view differs from the public one."""
    own: Callable[[G, str], Struct | None] | None = None
    """A combatant's secrets, for whoever may read them. Only a rule set that has this is given secrets to fold."""
    blind: Callable[[G], G] = lambda game: game
    """The state less the combatants' own secrets and whoever is hidden, for work that must not tell of them."""
    secret_commands: tuple[type[Command], ...] | None = None
    """Those that are secret even when they emit no secret, or are refused. See `may_hold_secret`."""

    # Corrections
    mid_act: Callable[[G], bool] = lambda game: False
    """Whether an act is unfinished, as while its symbols are spent. A correction goes back to where it began."""
    amend: Callable[[Amendment, Command, Sequence[Event]], Command] = lambda amendment, declared, events: amendment
    """Is given an act's declaration and events. Returns another declaration, or the amendment to be decided first.

    It raises `DoesNotFit` if the amendment is for another kind of act.
    """
    result: Callable[[Event], object] = lambda event: event
    """What the event comes to, less its working. With None a dry run leaves it out, and with "" it is not compared."""
    went_back: Callable[["Play[G]", G], None] = lambda play, left: None
    """Makes the table fair after play has gone back from the game `left`, in which secrets may have been seen."""
    reopen: Callable[["Play[G]"], None] = lambda play: None
    """Lets play go on after its ending is taken back."""
    carried: Callable[[G], Figures] = lambda game: {}
    """For each combatant in sight, the figures that play changes and that go on to the next encounter."""
    carry: Callable[[G, str, Mapping[str, int]], Sequence[Command]] = lambda game, combatant, changes: ()
    """The rulings that change those figures by so much, for a correction in an encounter that the party has left."""

    # Words
    book: Mapping[str, Rule] = field(default_factory=dict)
    explain: Callable[[Event, Names], Sequence[str]] = lambda event, names: ()
    """Why it came out so, from the event alone. A line that quotes the `book` should be a `Citation`."""
    background: Callable[[G, Sequence[Event], Event, Names], Sequence[str]] | None = None
    """More lines for an event, from the game just before it and the earlier events of its commit.

    Whoever can read the event reads these too, so they may use only what the event's readers could see.
    """
    hindsight: Callable[[G, Event, Iterable[tuple[int, Sequence[Event]]], Names], Sequence[str]] | None = None
    """Lines that point back to earlier play. It gets the recent commits that stand, by number, newest first."""
    key: tuple[str, ...] = ()
    """Sentences that explain the letters on its dice. They go with each explanation that shows such a die."""
    describe: Callable[[V], Sequence[str]] = _fields_as_lines
    """The view as lines for a terminal."""
    describe_own: Callable[[object, Names], Sequence[str]] = lambda secrets, names: _fields_as_lines(secrets)
    """A combatant's secrets, or their JSON, as lines for a terminal."""
    parse: Callable[[AnyPrompt, str], Command] = _only_numbers
    """An answer typed in a terminal."""

    # The chronicle. Without these, every line is still found by its words and by the combatants that its event names.
    line_kinds: Callable[[Event, Names], Sequence[str]] | None = None
    """What the event's line is about, such as "roll". A character's history has "wounds", "artha", "gear", "sheet"."""
    own_line_kinds: tuple[str, ...] = ()
    """Those that `line_kinds` gives beyond the chronicle's own."""
    holdings: Callable[[G, str], Holdings] = lambda game, combatant: {}
    """What a combatant has and suffers, as everyone may know it. Its history shows any change between encounters."""

    tries_each_commit: bool = True
    """Whether a commit is read back and shown before it is stored. Turn it off only for speed, once tests prove it."""

    # Old logs
    version: int = TABLE_VERSION
    """Goes up whenever the same command in the same state could decide differently."""
    changes: tuple[Change, ...] = ()
    """What each version changed in this rule set's own rules. The table's are in `log/changes.py`."""
    without_notes: Callable[[Commit[Event]], Commit[Event]] = lambda commit: commit
    """A commit of version 1 less the notes on the GM's combatants, which that version did not seal."""

    sheets: SheetRules = SheetRules()  # noqa: RUF009  (it is frozen)

    def __post_init__(self) -> None:
        if self.own is not None and self.shows_whole_state:
            raise TypeError(f"{self.name} keeps secrets in its state, so it needs a `view` that leaves them out.")
        for event in self.events:
            _require_one_secret_field(event)
        answered = [kind for command in self.commands for kind in command.answers if kind not in self.kinds]
        filled_in = {
            "kinds": {**self.kinds, **dict.fromkeys(answered, "the default is played")},
            "view_type": self.view_type or type(self.blank),
            "events": tuple(dict.fromkeys((*self.events, Entered))) if self.create is enter_everyone else self.events,
        }
        for name, value in filled_in.items():
            object.__setattr__(self, name, value)

    @property
    def shows_whole_state(self) -> bool:
        """If so, it can hide nothing and nobody."""
        return self.view is _whole_state

    @cached_property
    def always_sealed(self) -> frozenset[type[Command]]:
        """Any other command is sealed when it emits a secret."""
        return frozenset((*SECRET_TABLE_COMMANDS, *(self.secret_commands or ())))

    @cached_property
    def may_hold_secret(self) -> frozenset[type[Command]]:
        """The commands that nothing may tell of before they are decided: not a challenged refusal, nor a wait for dice.

        Where a rule set has secret events and does not list its `secret_commands`, that is all of them.
        """
        has_secrets = any(issubclass(kind, Secret) for kind in self.events)
        if self.secret_commands is None and has_secrets:
            return self.always_sealed.union(self.commands)
        return self.always_sealed

    @cached_property
    def free_command_starts(self) -> tuple[bytes, ...]:
        """How each `FreeCommand` begins in a commit, so that a fold can tell one without decoding it."""
        tags = [kind.__struct_config__.tag for kind in self.commands if issubclass(kind, FreeCommand)]
        return tuple(encode({"type": tag}).removesuffix(b"}") for tag in tags)

    @cached_property
    def known_events(self) -> frozenset[type[Event]]:
        return frozenset((*TABLE_EVENTS, *self.events))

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
