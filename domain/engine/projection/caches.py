"""Work that several viewers' projections have in common, done once for all of them."""

from collections.abc import Sequence
from typing import Any

from tiltyard.domain.engine.core.ruleset import Ask, Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.projection.project import behind_screen, shared_view
from tiltyard.domain.engine.projection.secrecy import is_public, masked, readable_seals
from tiltyard.domain.engine.projection.shown import Entry, View
from tiltyard.domain.engine.projection.story import is_aside, story
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.events.base import Event
from tiltyard.events.codec import encode
from tiltyard.events.commit import Commit, flatten, is_hidden

T = Table[Any]
Seals = tuple[str, ...]


def looks_the_same(old: T, new: T) -> bool:
    """True after a chat line, which changes no view and no prompt and makes nothing due."""
    return (
        old.game is new.game
        and old.house is new.house
        and old.scene is new.scene
        and old.answered is new.answered
        and old.last_move is new.last_move
    )


def entry_of(rules: Rules, table: T, commit: Commit[Event]) -> Entry:
    """The caller must mask the commit first: this shows everything in it."""
    hidden, events = is_hidden(commit), tuple(flatten(commit.events))
    lines = story(rules, events, table.house.cast_at(commit.seq), hidden, table.game)
    aside = is_aside(events, lines)
    return Entry(commit.seq, commit.time, commit.seat, commit.id, events, lines, commit.bot, hidden, aside)


class ViewCache:
    """The shared views and the prompts of one state. It also serves later states that look the same."""

    __slots__ = ("_hides", "_prompts", "_rules", "_shared", "_table", "asks")

    def __init__(self, rules: Rules, table: T, earlier: "ViewCache | None" = None) -> None:
        """The prompts that have not changed since the `earlier` state are taken over from its cache."""
        self._rules, self._table = rules, table
        self.asks: list[Ask] = open_asks(rules, table)
        self._hides = rules.hides(table.game)
        self._shared: dict[bool, View[Any]] = {}
        self._prompts: dict[str, bytes] = {}
        if earlier and earlier._prompts:
            unchanged = {ask.id for ask in self.asks if ask.basis and ask in earlier.asks}
            self._prompts = {id: prompt for id, prompt in earlier._prompts.items() if id in unchanged}

    def shared_view(self, viewer: str) -> View[Any]:
        screen = self._hides and behind_screen(self._rules, self._table, viewer)
        if screen not in self._shared:
            self._shared[screen] = shared_view(self._rules, self._table, screen, self.asks)
        return self._shared[screen]

    def encoded_prompts(self, viewer: str) -> bytes:
        own = [ask for ask in self.asks if ask.seat == viewer]
        for ask in own:
            if ask.id not in self._prompts:
                self._prompts[ask.id] = encode(prompt_of(self._rules, self._table, ask))
        return b"[%b]" % b",".join([self._prompts[ask.id] for ask in own]) if own else b"[]"


class EntryCache:
    """The entries of some new commits. Viewers who may open the same seals share one encoding."""

    __slots__ = ("_commits", "_entries", "_lists", "_private", "_rules", "_table")

    def __init__(self, rules: Rules, table: T, commits: Sequence[Commit[Event]]) -> None:
        self._rules, self._table, self._commits = rules, table, commits
        self._private = [commit for commit in commits if not is_public(commit)]
        self._entries: dict[tuple[int, Seals | None], bytes] = {}
        """By the commit and its readable seals. A public commit has None for those."""
        self._lists: dict[tuple[Seals, ...], bytes] = {}
        """By the readable seals of each private commit."""

    def encoded_entries(self, viewer: str) -> bytes:
        private = self._private
        readable = tuple([readable_seals(self._table, viewer, commit) for commit in private]) if private else ()
        if readable not in self._lists:
            seals = {commit.seq: own for commit, own in zip(private, readable, strict=True)}
            entries = [self._entry(commit, seals.get(commit.seq)) for commit in self._commits]
            self._lists[readable] = b"[%b]" % b",".join(entries)
        return self._lists[readable]

    def _entry(self, commit: Commit[Event], readable: Seals | None) -> bytes:
        if (commit.seq, readable) not in self._entries:
            seen = commit if readable is None else masked(commit, readable)
            self._entries[commit.seq, readable] = encode(entry_of(self._rules, self._table, seen))
        return self._entries[commit.seq, readable]
