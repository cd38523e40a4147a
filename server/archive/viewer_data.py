"""Every moment of a log as some viewers saw it: the gzipped JSON that `web/replay/offline.js` shows."""

import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace

from tiltyard.domain.audit.history import History
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.log.writing import AppliedCommit
from tiltyard.domain.engine.projection.caches import ViewCache
from tiltyard.domain.engine.projection.explain import played_from
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.projection.secrecy import ALL_SEEING
from tiltyard.domain.engine.projection.shown import Point, View, You
from tiltyard.events.base import SPECTATOR
from tiltyard.events.codec import encode
from tiltyard.server.protocol.changes import Change, diff

_GZIP = 16 + zlib.MAX_WBITS


class SeenCommit(Struct, omit_defaults=True):
    """One commit as one viewer saw it. The first has the `view`, and the rest its `changes`."""

    entry: Raw
    why: Raw
    changes: list[Change]
    view: View[Any] | None = None


def every_viewer(latest: Table[Any]) -> dict[str, int]:
    """All eyes, as `replay_data` takes them, or none unless the encounter is opened and over.

    While play goes on after an opening, a file that is passed around would show what is hidden again. And what came
    after the opening, such as a GM's note, is still secret, so all eyes but a spectator's end there.
    """
    house = latest.house
    if not (house.opened and latest.scene.ending):
        return {}
    return {**dict.fromkeys([ALL_SEEING, *house.seats], house.opened), SPECTATOR: latest.seq}


def replay_data(history: History, latest: Table[Any], viewers: Mapping[str, int], at: int) -> Iterator[bytes]:
    """The replay opens on commit `at`.

    `viewers` gives the last commit that each sees with its own eyes. It sees any later ones as a spectator did.
    """
    packer = zlib.compressobj(wbits=_GZIP)
    yield from map(packer.compress, _json_of(history, latest, viewers, at))
    yield packer.flush()


def _json_of(history: History, latest: Table[Any], viewers: Mapping[str, int], at: int) -> Iterator[bytes]:
    """All viewers' copies of a commit stand together, where gzip finds that they are mostly the same."""
    names = {seat: latest.house.names[seat] for seat in viewers if seat in latest.house.names}
    yield b'{"viewers":%b,"own_eyes_until":%b,' % (encode(list(viewers)), encode(dict(viewers)))
    yield b'"at":%d,"names":%b,"commits":[' % (at, encode(names))
    recorder = _Recorder(history, latest, viewers)
    points: list[Point] = []
    for folded in history.folded(history.records):
        applied = AppliedCommit(folded.record, folded.commit, folded.after)
        Projection(history.rules, applied.table, SPECTATOR).extend_timeline(points)
        separator = b"," if applied.commit.seq > 1 else b""
        yield separator + encode(
            recorder.record(applied, folded.earlier.get(played_from(folded.commit), folded.before))
        )
    yield b'],"points":%b}' % encode(points)


class _Recorder:
    """Takes each commit in turn. Most viewers see the same of it, so what they share is worked out once."""

    def __init__(self, history: History, latest: Table[Any], viewers: Mapping[str, int]) -> None:
        rules = history.rules
        self._history, self._rules, self._own_eyes_until = history, rules, viewers
        self._log_readers = {seat: Projection(rules, latest, seat).in_play() for seat in (*viewers, SPECTATOR)}
        self._views: dict[str, tuple[View[Any], You]] = {}
        """By viewer, the shared view and the viewer's own part of it, after the last commit."""

    def record(self, applied: AppliedCommit, before: Table[Any]) -> dict[str, SeenCommit]:
        view_cache = ViewCache(self._rules, applied.table)
        # This copy keeps the old views alive, so that their ids can be the keys of `shared_changes`.
        views_before = self._views.copy()
        shared_changes: dict[tuple[int, int], list[Change]] = {}
        worded: dict[bytes, tuple[Raw, Raw]] = {}
        seen = {}
        for viewer, last in self._own_eyes_until.items():
            reader = self._log_readers[viewer if applied.commit.seq <= last else SPECTATOR]
            readable = encode(reader.commit(applied.commit))
            if readable not in worded:
                worded[readable] = self._entry_and_explanation(reader, applied, before)
            projection = Projection(self._rules, applied.table, reader.viewer, view_cache)
            if len(self._own_eyes_until) == 1 and viewer == SPECTATOR:
                # The view at an opening has all that was hidden, which a file for spectators alone must not.
                projection = projection.in_play()
            shared, you = self._views[viewer] = projection.shared_view(), projection.own_view()
            if viewer not in views_before:
                seen[viewer] = SeenCommit(*worded[readable], [], replace(shared, you=you))
                continue
            shared_before, you_before = views_before[viewer]
            pair = id(shared_before), id(shared)
            if pair not in shared_changes:
                shared_changes[pair] = diff(shared_before, shared)
            seen[viewer] = SeenCommit(*worded[readable], shared_changes[pair] + diff(you_before, you, ("you",)))
        return seen

    def _entry_and_explanation(self, reader: Projection, applied: AppliedCommit, before: Table[Any]) -> tuple[Raw, Raw]:
        """The page draws an explanation's `lines`, so its `steps` are left out."""
        remarking = map(self._history.commit, reader.commits_remarking_on(applied.commit.seq))
        whole = reader.explanation(applied.commit, applied.record.hash, before, remarking, self._history.commit)
        explanation = replace(whole, steps=[])
        return Raw(encode(reader.entry(applied.commit))), Raw(encode(explanation))
