"""An encounter's search index. It holds every seat's lines, so only a viewer's `Chapter` of it may be handed on."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.chronicle.chapter import Chapter, Standing, Stay
from tiltyard.domain.chronicle.found import Person
from tiltyard.domain.chronicle.lines import Line, lines_of
from tiltyard.domain.chronicle.sections import Section, is_for_register
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table, Undone
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.projection.history import with_words_of
from tiltyard.domain.engine.projection.secrecy import is_public, readable_seals
from tiltyard.domain.engine.projection.shown import Entry
from tiltyard.events.base import GM, SPECTATOR, Event
from tiltyard.events.codec import encode
from tiltyard.events.commit import GENESIS, Commit, hash_of
from tiltyard.events.table import Enrolled

T = Table[Any]
Readers = tuple[str, ...]

STRETCH = 500
"""The most commits whose lines are packed together."""


class Known(Struct, frozen=True, array_like=True):
    """A combatant, and the viewers who have heard of them."""

    person: Person
    readers: Readers


class Index(Struct, frozen=True):
    """The default is that of an empty log."""

    seq: int = 0
    head: str = GENESIS
    """Of the last commit that it holds."""
    basis: str = ""
    """The `basis_of` the state by which its lines were told."""
    as_of: int = 0
    """The last commit of that state."""
    viewers: Readers = ()
    stretches: tuple[tuple[Section, ...], ...] = ()
    known: tuple[Known, ...] = ()
    stays: dict[str, Stay] = {}
    undone: tuple[Undone, ...] = ()
    verdicts: tuple[int, ...] = ()

    def chapter(self, encounter: str, viewer: str) -> Chapter:
        # Someone with no seat in this encounter, as when they sat it out, reads what a spectator does.
        reader = viewer if viewer in self.viewers else SPECTATOR
        stretches = [[section for section in stretch if reader in section.readers] for stretch in self.stretches]
        people = [each.person for each in self.known if reader in each.readers]
        return Chapter(encounter, stretches, people, self.stays, self.undone, self.verdicts)


def basis_of(rules: Rules, table: T) -> str:
    """Stands for all of a state that bears on how earlier commits read. While it holds, an index need only grow.

    An erasure is not in the state. The store empties the index with each.
    """
    house = table.house
    sides = {who: tally.side for who, tally in rules.tally(table.game).items()}
    return hash_of(encode((house.names, house.plural, list(house.seats), house.opened, house.shown, sides)))


class Indexer:
    """Adds commits to an index. `table` is the encounter's latest state, which says who may read what."""

    def __init__(self, rules: Rules, table: T, earlier: Index) -> None:
        """It starts afresh unless the `earlier` index reads as it would now. `seq` says where it goes on."""
        self._rules, self._table, self._basis = rules, table, basis_of(rules, table)
        self._viewers = (*table.house.seats, SPECTATOR)
        if earlier.basis != self._basis or earlier.seq > table.seq:
            earlier = Index()
        self.seq, self._head = earlier.seq, earlier.head
        self._stretches = list(earlier.stretches)
        self._known = {each.person.id: each.readers for each in earlier.known}
        self._stays = dict(earlier.stays)
        self._unpacked: dict[tuple[Readers, bool], list[Line]] = {}
        if self.seq % STRETCH:
            self._unpacked = {(each.readers, each.is_register): each.lines() for each in self._stretches.pop()}

    def add(self, commit: Commit[Event], head: str, first: Commit[Event]) -> list[str]:
        """Returns the players' characters who first appear in it. Call `note_arrivals` with those.

        `first` is the commit that it was `first_played_as`, whose words are found with it too.
        """
        readers_of: dict[Line, Readers] = {}
        for readers, entry in self._entries(commit, first):
            for line in lines_of(self._rules, entry, self._table.house.names):
                readers_of[line] = readers_of.get(line, ()) + readers
            for event in entry.events:
                if type(event) is Enrolled:
                    self._known[event.combatant] = tuple(sorted({*self._known.get(event.combatant, ()), *readers}))
        for line, readers in readers_of.items():
            self._unpacked.setdefault((tuple(sorted(readers)), is_for_register(line)), []).append(line)
        self.seq, self._head = commit.seq, head
        if self.seq % STRETCH == 0:
            self._stretches.append(self._packed())
            self._unpacked = {}
        enrolled = [event.combatant for event in commit.events if type(event) is Enrolled]
        return [who for who in enrolled if who in self._table.house.seats and who not in self._stays]

    def note_arrivals(self, characters: Iterable[str], then: T) -> None:
        """`then` is the state after the commit in which they appear."""
        for who in characters:
            if (standing := self._standing(who, then)) is not None:
                self._stays[who] = Stay(then.seq, then.time, standing, None)

    def index(self, as_left: T) -> Index:
        """`as_left` is the state in which the party left the encounter, or else the latest."""
        house = self._table.house
        return Index(
            self.seq,
            self._head,
            self._basis,
            self._table.seq,
            self._viewers,
            (*self._stretches, self._packed()) if self.seq % STRETCH else tuple(self._stretches),
            tuple(Known(Person(who, house.names[who], who in house.seats), by) for who, by in self._known.items()),
            {who: replace(stay, left_with=self._standing(who, as_left)) for who, stay in self._stays.items()},
            self._table.scene.undone,
            tuple(dispute.verdict_at for dispute in house.disputes.values() if dispute.verdict_at),
        )

    def _entries(self, commit: Commit[Event], first: Commit[Event]) -> Iterator[tuple[Readers, Entry]]:
        """The commit as each viewer's projection has it. Those who may open the same seals share one entry."""
        notes_are_unsealed = commit.rules == 1
        groups: dict[object, Readers] = {}
        if is_public(commit) and not notes_are_unsealed:
            groups[None] = self._viewers
        else:
            for viewer in self._viewers:
                sight = readable_seals(self._table, viewer, commit), notes_are_unsealed and viewer == GM
                groups[sight] = (*groups.get(sight, ()), viewer)
        for readers in groups.values():
            entry = self._entry(readers[0], commit)
            if first is commit:
                yield readers, entry
            else:
                yield from (((reader,), with_words_of(self._entry(reader, first), entry)) for reader in readers)

    def _entry(self, viewer: str, commit: Commit[Event]) -> Entry:
        return Projection(self._rules, self._table, viewer).entry(commit)

    def _packed(self) -> tuple[Section, ...]:
        return tuple(Section.of(readers, lines) for (readers, _), lines in self._unpacked.items())

    def _standing(self, who: str, table: T) -> Standing | None:
        if who not in self._rules.tally(table.game):
            return None
        holdings = self._rules.holdings(self._rules.blind(table.game), who)
        return {kind: dict(values) for kind, values in holdings.items()}
