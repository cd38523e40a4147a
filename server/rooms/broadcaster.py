"""Everyone who is looking at one encounter, and what each has been shown.

Views, changes and entries are worked out once for each audience that may see something different, not once a client.
"""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.core.prompts import open_asks, prompt_of
from tiltyard.domain.engine.core.ruleset import Ask, Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.projection import project
from tiltyard.domain.engine.projection.project import View, You
from tiltyard.events.base import Event
from tiltyard.events.codec import encode
from tiltyard.events.commit import Commit
from tiltyard.server.protocol.changes import Change, diff
from tiltyard.server.protocol.replies import Presence, encoded_update
from tiltyard.server.transport.peer import Peer, framed

T = Table[Any]
Seals = tuple[str, ...]

_NOTHING = b"[]"


def looks_the_same(old: T, new: T) -> bool:
    """True after a chat line, which changes no view and no prompt and makes nothing due."""
    return (
        old.game is new.game
        and old.house is new.house
        and old.scene is new.scene
        and old.answered is new.answered
        and old.last_move is new.last_move
    )


class ViewCache:
    """One state as its viewers see it."""

    __slots__ = ("_asks", "_hides", "_prompts", "_rules", "_shared", "table")

    def __init__(self, rules: Rules, table: T, last: "ViewCache | None" = None) -> None:
        self._rules, self.table = rules, table
        self._asks: list[Ask] = open_asks(rules, table)
        self._hides = rules.hides(table.game)
        self._shared: dict[bool, View[Any]] = {}
        self._prompts: dict[str, bytes] = {}
        if last and last._prompts:
            same = {ask.id for ask in self._asks if ask.basis and ask in last._asks}
            self._prompts = {id: prompt for id, prompt in last._prompts.items() if id in same}

    def shared(self, seat: str) -> View[Any]:
        screen = self._hides and project.behind_screen(self._rules, self.table, seat)
        if screen not in self._shared:
            self._shared[screen] = project.shared_view(self._rules, self.table, screen, self._asks)
        return self._shared[screen]

    def you(self, seat: str) -> You:
        return project.own_view(self._rules, self.table, seat)

    def prompts(self, seat: str) -> bytes:
        owing = [ask for ask in self._asks if ask.seat == seat]
        for ask in owing:
            if ask.id not in self._prompts:
                self._prompts[ask.id] = encode(prompt_of(self._rules, self.table, ask))
        return b"[%b]" % b",".join([self._prompts[ask.id] for ask in owing]) if owing else _NOTHING


class EntryCache:
    """New commits as each viewer reads them. Most hold nothing that is kept from anyone, and are told once."""

    __slots__ = ("_commits", "_private", "_rules", "_table", "_told", "_whole")

    def __init__(self, rules: Rules, table: T, commits: Sequence[Commit[Event]]) -> None:
        self._rules, self._table, self._commits = rules, table, commits
        self._private = [commit for commit in commits if not project.is_public(commit)]
        self._told: dict[tuple[int, Seals | None], bytes] = {}
        self._whole: dict[tuple[Seals, ...], bytes] = {}

    def entries(self, seat: str) -> bytes:
        private = self._private
        readable = tuple([project.readable_seals(self._table, seat, commit) for commit in private]) if private else ()
        if readable not in self._whole:
            seals = {commit.seq: own for commit, own in zip(private, readable, strict=True)}
            self._whole[readable] = b"[%b]" % b",".join([self._entry(c, seals.get(c.seq)) for c in self._commits])
        return self._whole[readable]

    def _entry(self, commit: Commit[Event], readable: Seals | None) -> bytes:
        if (commit.seq, readable) not in self._told:
            seen = commit if readable is None else project.masked(commit, readable)
            self._told[commit.seq, readable] = encode(project.entry(self._rules, self._table, seen))
        return self._told[commit.seq, readable]


class Audience:
    """The clients of one seat."""

    __slots__ = ("peers", "prompts", "shared", "you")

    def __init__(self, views: ViewCache, seat: str) -> None:
        self.peers: list[Peer] = []
        self.shared, self.you, self.prompts = views.shared(seat), views.you(seat), views.prompts(seat)

    @property
    def view(self) -> View[Any]:
        return replace(self.shared, you=self.you)


class Broadcaster:
    __slots__ = ("_rules", "_views", "seats")

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._views: ViewCache | None = None
        self.seats: dict[str, Audience] = {}

    def admit(self, table: T, seat: str, peer: Peer) -> Audience:
        if seat not in self.seats:
            self._views = self._views or ViewCache(self._rules, table)
            self.seats[seat] = Audience(self._views, seat)
        self.seats[seat].peers.append(peer)
        return self.seats[seat]

    def remove(self, seat: str, peer: Peer) -> None:
        audience = self.seats.get(seat)
        if audience and peer in audience.peers:
            audience.peers.remove(peer)
            if not audience.peers:
                del self.seats[seat]
        if not self.seats:
            self._views = None

    def peers(self, seat: str | None = None) -> list[Peer]:
        return [peer for name, audience in self.seats.items() if seat in (None, name) for peer in audience.peers]

    def announce(self, online: list[str]) -> None:
        frame = framed(encode(Presence(online)))
        for peer in self.peers():
            if peer.wants_presence:
                peer.write(frame)

    def show(self, old: T, new: T, commits: Sequence[Commit[Event]], sender: Peer | None, receipt: bytes) -> None:
        """Sends everyone the update. The sender's `receipt` goes out in the same write."""
        if not self.seats:
            return
        changes = {} if looks_the_same(old, new) else self._move_on(new)
        entries = EntryCache(self._rules, new, commits)
        frames: dict[tuple[bytes, bytes, bytes], bytes] = {}
        for seat, audience in self.seats.items():
            parts = changes.get(seat, _NOTHING), audience.prompts, entries.entries(seat)
            if (frame := frames.get(parts)) is None:
                frame = frames[parts] = framed(encoded_update(new.seq, new.head, *parts))
            for peer in audience.peers:
                peer.write(frame + receipt if peer is sender else frame)

    def _move_on(self, table: T) -> dict[str, bytes]:
        """Brings each audience to this state, and returns by seat what changed in its view."""
        views = self._views = ViewCache(self._rules, table, self._views)
        common: dict[tuple[int, int], tuple[list[Change], bytes]] = {}
        changes = {}
        for seat, audience in self.seats.items():
            shared, you = views.shared(seat), views.you(seat)
            if (step := (id(audience.shared), id(shared))) not in common:
                found = diff(audience.shared, shared)
                common[step] = found, encode(found)
            found, changes[seat] = common[step]
            if you != audience.you:
                changes[seat] = encode(found + diff(audience.you, you, ("you",)))
            audience.shared, audience.you, audience.prompts = shared, you, views.prompts(seat)
        return changes
