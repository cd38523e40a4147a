"""Makes a recap, a luck table or a viewer from a stored log, a little at a time, so that other tables play on."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from time import monotonic
from typing import Any, Self, TypeVar

from tiltyard.domain.audit.history import History
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.sharing.luck import LuckCounter, RollFinder, with_the_gm_as_one
from tiltyard.domain.sharing.public import spectator_in_play
from tiltyard.domain.sharing.recap import Recap
from tiltyard.events.base import SPECTATOR
from tiltyard.events.export import Log
from tiltyard.events.packed import PackedRecords
from tiltyard.server.archive.reading import Archive
from tiltyard.server.archive.viewer_data import every_viewer, replay_data
from tiltyard.server.stores.base import Store
from tiltyard.server.transport.viewer_page import Label, viewer_page

T = TypeVar("T")

MAX_COMMITS = 20_000
"""In a log that the server makes a recap or a viewer of. The command line has no limit."""
TURN = 0.002
"""Seconds of work between two chances for other tables."""


class SharedLog:
    """One encounter as it stood when this was opened. It hands out only what a spectator may read."""

    __slots__ = ("_archive", "_latest")

    def __init__(self, archive: Archive, latest: Table[Any]) -> None:
        self._archive, self._latest = archive, latest

    @classmethod
    async def open(cls, store: Store, encounter: str, seq: int) -> Self:
        archive = await Archive.open(store, encounter)
        return cls(archive, await archive.state_at(seq))

    async def count_rolls(self, counter: LuckCounter, gm_as_one: bool) -> None:
        """It counts none if the log turns out to be damaged."""
        rules = self._archive.rules
        finder = RollFinder(rules, self._latest)
        records = self._archive.records(0, self._latest.seq)
        rolls = [roll async for record in records for roll in finder.rolls_in(rules.codec.read(record))]
        async for roll in _in_turns(rolls):
            counter.add(with_the_gm_as_one(roll) if gm_as_one else roll)

    async def recap(self) -> str:
        history = await self._export_for(spectator_in_play(self._archive.rules, self._latest), "recap LOG")
        recap = Recap(history)
        async for folded in _in_turns(history.folded(history.records)):
            recap.add(folded)
        return recap.markdown()

    async def viewer(self, every_seat: bool) -> AsyncIterator[bytes]:
        """The file's bytes, in small pieces."""
        rules, latest = self._archive.rules, self._latest
        viewers = every_viewer(latest) if every_seat else {SPECTATOR: latest.seq}
        if not viewers:
            raise Refusal("sealed", "A viewer holds every seat's secrets only once the encounter is over and opened.")
        reader = Projection(rules, latest, SPECTATOR) if every_seat else spectator_in_play(rules, latest)
        history = await self._export_for(reader, "replay LOG --html FILE")
        label = Label(latest.seq, latest.head, secrets_of="", run="")
        data = replay_data(history, latest, viewers, at=1)
        async for piece in _in_turns(viewer_page(latest.house.name, latest.house.rules, label, data)):
            yield piece

    async def _export_for(self, reader: Projection, command: str) -> History:
        if reader.seq > MAX_COMMITS:
            words = f"The server does this for {MAX_COMMITS:,} commits at most. Export the log, and run"
            raise Refusal("too_long", f"{words} `tiltyard {command}`.")
        records = PackedRecords()
        async for record in self._archive.records(0, reader.seq):
            records.extend([reader.exported(record)])
        return await asyncio.to_thread(History, Log(reader.export_header(), records))


async def _in_turns(items: Iterable[T]) -> AsyncIterator[T]:
    turn_ends = monotonic() + TURN
    for item in items:
        yield item
        if monotonic() > turn_ends:
            await asyncio.sleep(0)
            turn_ends = monotonic() + TURN
