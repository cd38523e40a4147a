"""The one gate for secrets. All that leaves the server about an encounter is made here, for one viewer."""

from typing import Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from tiltyard.domain.engine.core.commands import Command
from tiltyard.domain.engine.core.prompts import open_asks, prompt_of
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import AnyPrompt, Ask, Rules
from tiltyard.domain.engine.core.state import Dispute, Leave, Move, Seat, Table
from tiltyard.domain.engine.projection.story import Line, story
from tiltyard.domain.engine.table.leaves import standing
from tiltyard.events.base import EVERYONE, GM, Event, Secret
from tiltyard.events.codec import NO_OPENINGS, decode_openings, encode, mask
from tiltyard.events.commit import Commit, Record, flatten, is_hidden
from tiltyard.events.table import Hidden, Said

T = Table[Any]
V = TypeVar("V")
Status = Literal["waiting", "playing", "ended", "opened"]

ALL_SEEING = "*"
"""The viewer who sees all that a state or commit holds. Only for opened encounters, and for logs already in hand."""


class Waiting(Struct, frozen=True):
    kind: str
    combatant: str
    seat: str
    deadline: int | None


class Ending(Struct, frozen=True):
    winner: str | None
    how: str


class You(Struct, frozen=True, omit_defaults=True):
    seat: str
    secrets: dict[str, Any]
    """By combatant, in the rule set's own form."""
    leaves: tuple[Leave, ...] = ()
    """The GM's leaves that this seat can use now, the secret and the hidden too."""
    refusals: dict[int, str] = {}
    """By the challenge's commit, each secret code that `disputes` leaves out and that this seat may read."""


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
    """Who owes what, by prompt id."""
    disputes: dict[int, Dispute]
    last_move: Move | None
    previous: str
    next: str
    game: V
    you: You | None = None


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


def status_of(table: T) -> Status:
    if table.scene.ending:
        return "opened" if table.house.open else "ended"
    return "playing" if table.scene.started else "waiting"


def behind_screen(rules: Rules, table: T, viewer: str) -> bool:
    """Whether this viewer's shared view is the GM's and not the public one."""
    return (viewer in (GM, ALL_SEEING) or table.house.open) and rules.hides(table.game)


def shared_view(rules: Rules, table: T, screen: bool, asks: list[Ask]) -> View[Any]:
    """The view less its `you`: the same for everyone on one side of the screen."""
    house, ending = table.house, table.scene.ending
    in_sight = rules.tally(table.game)
    return View(
        house.encounter,
        house.name,
        house.rules,
        status_of(table),
        rules.round(table.game),
        Ending(ending.winner, ending.how) if ending else None,
        house.paused,
        house.seeded,
        house.typed_dice,
        house.slow,
        house.deadline,
        _seats(table, asks),
        {combatant: house.names[combatant] for combatant in in_sight},
        {combatant: house.control[combatant] for combatant in in_sight},
        {
            ask.id: Waiting(ask.kind, ask.combatant, ask.seat, house.deadlines.get(ask.id))
            for ask in asks
            if not ask.hidden
        },
        house.disputes,
        table.last_move,
        house.previous,
        house.next,
        rules.view(table.game, screen),
    )


def _seats(table: T, asks: list[Ask]) -> dict[str, Seat]:
    """With the leaves that everyone may know of."""
    seats = table.house.seats
    if not table.house.leaves:
        return seats
    for leave in standing(table, [ask.id for ask in asks if not ask.hidden]):
        seat = seats[leave.seat]
        if not leave.secret and leave.code not in seat.allowed:
            seats = {**seats, leave.seat: replace(seat, allowed=(*seat.allowed, leave.code))}
    return seats


def own_view(rules: Rules, table: T, viewer: str) -> You:
    house = table.house
    everything = house.open or viewer == ALL_SEEING
    readable = [c for c, seat in house.control.items() if everything or seat == viewer]
    if viewer in house.shown and not everything:
        readable += _peeked(table, house.shown[viewer])
    secrets = {c: own for c in readable if (own := rules.own(table.game, c)) is not None}
    refusals = {
        seq: refused.code
        for seq, refused in house.refused.items()
        if not house.disputes[seq].code and may_open(table, viewer, seq, "", (GM, house.disputes[seq].seat))
    }
    return You(viewer, secrets, _own_leaves(rules, table, viewer), refusals)


def _own_leaves(rules: Rules, table: T, seat: str) -> tuple[Leave, ...]:
    if not any(leave.seat == seat for leave in table.house.leaves):
        return ()
    return tuple(
        [leave for leave in standing(table, [ask.id for ask in open_asks(rules, table)]) if leave.seat == seat]
    )


def _peeked(table: T, shown: tuple[str, ...]) -> list[str]:
    """The combatants who have sealed nothing new since they were shown."""
    secrets = [sealed for sealed in table.scene.sealed.values() if sealed.owner]
    unseen = {sealed.owner for sealed in secrets if sealed.seal not in shown}
    return [sealed.owner for sealed in secrets if sealed.owner not in unseen]


def party(rules: Rules, table: T) -> list[dict[str, Any]]:
    """Everyone as they stand now, as entries of an encounter file. For the GM alone: it has the hidden too."""
    return msgspec.json.decode(encode(rules.party(table.game)), type=list[dict[str, Any]])


def view(rules: Rules, table: T, viewer: str) -> View[Any]:
    shared = shared_view(rules, table, behind_screen(rules, table, viewer), open_asks(rules, table))
    return replace(shared, you=own_view(rules, table, viewer))


def prompts(rules: Rules, table: T, viewer: str) -> list[AnyPrompt]:
    return [prompt_of(rules, table, ask) for ask in open_asks(rules, table) if ask.seat == viewer]


def answerable(rules: Rules, table: T, viewer: str) -> list[AnyPrompt]:
    """The viewer's own prompts, and for the GM those that `act_for` can answer."""
    blind = replace(table, game=rules.blind(table.game))
    asks = _within_reach(rules, table, viewer)
    return [prompt_of(rules, table if ask.seat == viewer else blind, ask) for ask in asks]


def _within_reach(rules: Rules, table: T, viewer: str) -> list[Ask]:
    return [ask for ask in open_asks(rules, table) if ask.seat == viewer or (viewer == GM and not ask.private)]


def weighed(rules: Rules, table: T, viewer: str, prompt: str, command: Command) -> Struct:
    for ask in _within_reach(rules, table, viewer):
        if ask.id == prompt:
            game = table.game if ask.seat == viewer else rules.blind(table.game)
            if ask.kind in command.answers and (dice := rules.weigh(game, ask, command)):
                return dice
            raise Refusal("no_dice", "That answer has no pool to show.")
    raise Refusal("stale_prompt", "This seat owes no such prompt.")


def may_open(table: T, viewer: str, seq: int, seal: str, to: tuple[str, ...]) -> bool:
    """Whether, as things stand in `table`, the viewer may read a secret sealed in commit `seq`."""
    house = table.house
    return (
        EVERYONE in to
        or viewer in to
        or viewer == ALL_SEEING
        or seq < house.opened
        or seal in house.shown.get(viewer, ())
    )


def is_public(commit: Commit[Event]) -> bool:
    """Whether every viewer's entry is the whole of its events."""
    return not [event for event in commit.events if isinstance(event, Secret) and EVERYONE not in event.to]


def before_opening(table: T) -> T:
    """The table as if the GM had never opened it, to read an entry as a seat read it in play."""
    return replace(table, house=replace(table.house, opened=0, open=False))


def readable_seals(table: T, viewer: str, commit: Commit[Event]) -> tuple[str, ...]:
    """The commit's seals that the viewer may open. Viewers with the same answer read the same entry."""
    sealed = [(event.seal, event.to) for event in commit.events if isinstance(event, Secret)]
    if commit.sealed:
        sealed.append((commit.sealed.seal, commit.sealed.to))
    return tuple([seal for seal, to in sealed if may_open(table, viewer, commit.seq, seal, to)])


def masked(commit: Commit[Event], readable: tuple[str, ...]) -> Commit[Event]:
    """The commit with every secret taken out but the readable ones."""
    events = [mask(e) if isinstance(e, Secret) and e.seal not in readable else e for e in commit.events]
    command = Raw(b"null") if commit.sealed and commit.sealed.seal not in readable else commit.command
    if is_hidden(commit):
        # The seal of its words is there whether or not it has any. Only words that the viewer can read are a line.
        opened = any(type(event) is Hidden and event.inside is not None for event in events)
        events = [event for event in events if type(event) is not Said or (opened and event.text != "")]
    return replace(commit, events=tuple(events), command=command)


def seen_by(rules: Rules, table: T, viewer: str, commit: Commit[Event]) -> Commit[Event]:
    """Any commit of the log, as the viewer may read it."""
    seen = masked(commit, readable_seals(table, viewer, commit))
    notes_are_unsealed = commit.rules == 1
    if notes_are_unsealed and not may_open(table, viewer, commit.seq, seal="", to=(GM,)):
        return rules.without_notes(seen)
    return seen


def entry(rules: Rules, table: T, commit: Commit[Event]) -> Entry:
    """The caller must mask the commit first: this shows everything in it."""
    hidden, events = is_hidden(commit), tuple(flatten(commit.events))
    lines = story(rules, events, table.house.cast, whole=hidden)
    return Entry(commit.seq, commit.time, commit.seat, commit.id, events, lines, commit.bot, hidden)


def entry_for(rules: Rules, table: T, viewer: str, commit: Commit[Event]) -> Entry:
    return entry(rules, table, seen_by(rules, table, viewer, commit))


def record_for(rules: Rules, table: T, viewer: str, record: Record) -> Record:
    """The stored commit with only the viewer's openings: a line of their export."""
    if record.openings == NO_OPENINGS:
        return record
    readable = readable_seals(table, viewer, rules.codec.read(replace(record, openings=NO_OPENINGS)))
    return replace(record, openings=encode([o for o in decode_openings(record.openings) if o.seal in readable]))
