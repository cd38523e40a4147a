"""Every moment of a log through some pairs of eyes, as the gzipped JSON that `web/replay/offline.js` shows."""

import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace

from tiltyard.domain.audit.history import History
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.log.writing import AppliedCommit
from tiltyard.domain.engine.projection.caches import ViewCache
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.projection.shown import Point, View, You
from tiltyard.events.base import SPECTATOR
from tiltyard.events.codec import encode
from tiltyard.server.protocol.changes import Change, diff

_GZIP = 16 + zlib.MAX_WBITS


class Seen(Struct, omit_defaults=True):
    """One commit through one pair of eyes. The first has the `view`, and the rest its `changes`."""

    entry: Raw
    why: Raw
    changes: list[Change]
    view: View[Any] | None = None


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
    points: list[Point] = []
    for applied in history.applied_commits():
        seq = applied.commit.seq
        Projection(history.rules, applied.table, SPECTATOR).extend_timeline(points)
        yield b"," * (seq > 1) + encode(camera.seen(applied, [seat for seat, last in eyes.items() if seq <= last]))
    yield b'],"points":%b}' % encode(points)


class _Camera:
    """Most seats see the same of most commits, so each different sight is worked out once."""

    def __init__(self, rules: Rules, latest: Table[Any]) -> None:
        self._rules, self._latest = rules, latest
        self._in_play: dict[str, Projection] = {}
        self._last: dict[str, tuple[View[Any], You]] = {}
        """By seat, its shared view and its own part at the last commit."""

    def seen(self, applied: AppliedCommit, seats: list[str]) -> dict[str, Seen]:
        views, last = ViewCache(self._rules, applied.table), self._last.copy()
        told: dict[bytes, tuple[Raw, Raw]] = {}
        changes: dict[tuple[int, int], list[Change]] = {}
        found = {}
        for seat in seats:
            if seat not in self._in_play:
                self._in_play[seat] = Projection(self._rules, self._latest, seat).in_play()
            reader, then = self._in_play[seat], Projection(self._rules, applied.table, seat, views)
            readable = encode(reader.commit(applied.commit))
            if readable not in told:
                why = reader.explanation(applied.commit, applied.record.hash)
                told[readable] = Raw(encode(reader.entry(applied.commit))), Raw(encode(why))
            shared, you = self._last[seat] = then.shared_view(), then.own_view()
            if seat in last:
                last_shared, last_you = last[seat]
                if (step := (id(last_shared), id(shared))) not in changes:
                    changes[step] = diff(last_shared, shared)
                found[seat] = Seen(*told[readable], changes[step] + diff(last_you, you, ("you",)))
            else:
                found[seat] = Seen(*told[readable], [], replace(shared, you=you))
        return found
