"""Every moment of a log through some pairs of eyes, as the gzipped JSON that `web/replay/offline.js` shows."""

import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace

from tiltyard.domain.audit.history import History
from tiltyard.domain.engine.core.prompts import open_asks
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.log.writing import AppliedCommit
from tiltyard.domain.engine.projection import project, timeline
from tiltyard.domain.engine.projection.explain import explain_commit
from tiltyard.events.codec import encode
from tiltyard.server.protocol.changes import Change, diff

_GZIP = 16 + zlib.MAX_WBITS


class Seen(Struct, omit_defaults=True):
    """One commit through one pair of eyes. The first has the `view`, and the rest its `changes`."""

    entry: Raw
    why: Raw
    changes: list[Change]
    view: project.View[Any] | None = None


def film(history: History, latest: Table[Any], eyes: Mapping[str, int], at: int) -> Iterator[bytes]:
    """`eyes` has each viewer, with the last commit that it is shown. The viewer opens on commit `at`."""
    packer = zlib.compressobj(wbits=_GZIP)
    yield from map(packer.compress, _json_of(history, latest, eyes, at))
    yield packer.flush()


def _json_of(history: History, latest: Table[Any], eyes: Mapping[str, int], at: int) -> Iterator[bytes]:
    """What each pair of eyes saw of a commit stands together, where gzip finds that it is mostly the same."""
    names = {seat: latest.house.names[seat] for seat in eyes if seat in latest.house.names}
    yield b'{"eyes":%b,"at":%d,"names":%b,"commits":[' % (encode(list(eyes)), at, encode(names))
    camera = _Camera(history.rules, latest)
    points: list[timeline.Point] = []
    for applied in history.applied_commits():
        seq = applied.commit.seq
        timeline.extend(points, history.rules, applied.table)
        yield b"," * (seq > 1) + encode(camera.seen(applied, [seat for seat, last in eyes.items() if seq <= last]))
    yield b'],"points":%b}' % encode(points)


class _Camera:
    """Most seats see the same of most commits, so each different sight is worked out once."""

    def __init__(self, rules: Rules, latest: Table[Any]) -> None:
        self._rules, self._in_play = rules, project.before_opening(latest)
        self._shared: dict[bool, project.View[Any]] = {}
        """The last commit's shared view, by whether it is the one behind the GM's screen."""
        self._own: dict[str, tuple[bool, project.You]] = {}
        """By seat, which of those it saw, and its own part."""

    def seen(self, applied: AppliedCommit, seats: list[str]) -> dict[str, Seen]:
        rules, table = self._rules, applied.table
        asks = open_asks(rules, table)
        screens = {seat: project.behind_screen(rules, table, seat) for seat in seats}
        shared = {screen: project.shared_view(rules, table, screen, asks) for screen in set(screens.values())}
        told: dict[bytes, tuple[Raw, Raw]] = {}
        changes: dict[tuple[bool, bool], list[Change]] = {}
        found = {}
        for seat, screen in screens.items():
            readable = encode(project.seen_by(rules, self._in_play, seat, applied.commit))
            if readable not in told:
                told[readable] = self._told(applied, seat)
            you = project.own_view(rules, table, seat)
            if seat in self._own:
                last_screen, last_you = self._own[seat]
                if (last_screen, screen) not in changes:
                    changes[last_screen, screen] = diff(self._shared[last_screen], shared[screen])
                found[seat] = Seen(*told[readable], changes[last_screen, screen] + diff(last_you, you, ("you",)))
            else:
                found[seat] = Seen(*told[readable], [], replace(shared[screen], you=you))
            self._own[seat] = screen, you
        self._shared = shared
        return found

    def _told(self, applied: AppliedCommit, seat: str) -> tuple[Raw, Raw]:
        entry = project.entry_for(self._rules, self._in_play, seat, applied.commit)
        why = explain_commit(self._rules, self._in_play, seat, applied.commit, applied.record.hash)
        return Raw(encode(entry)), Raw(encode(why))
