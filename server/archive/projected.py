"""An encounter's stored log for those who send it to a client. Whatever it reads passes through a projection."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from msgspec import Raw

from tiltyard.domain.engine.core.commands import Nested, TellOfEarlier
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.journal import setup_of
from tiltyard.domain.engine.projection.dry_run import DryRun
from tiltyard.domain.engine.projection.explain import Explanation, looked_back_on, played_from
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.projection.shown import Entry, Point
from tiltyard.events.base import GM
from tiltyard.events.codec import encode
from tiltyard.events.export import line_of
from tiltyard.server.archive.reading import Archive

PAGE_BYTES = 768 * 1024
"""Keeps a frame under the 1 MiB that many websocket libraries accept by default."""


class ProjectedLog:
    """A `reader` is a projection of the latest state, since that state says which secrets may be read by now."""

    __slots__ = ("_archive",)

    def __init__(self, archive: Archive) -> None:
        self._archive = archive

    async def hash_of(self, seq: int) -> str:
        return (await self._archive.record(seq)).hash

    async def projection_at(self, seq: int, viewer: str) -> Projection:
        return Projection(self._archive.rules, await self._archive.state_at(seq), viewer)

    async def entries(self, reader: Projection, after: int, upto: int) -> AsyncIterator[Entry]:
        async for record in self._archive.records(after, upto):
            yield reader.entry(self._archive.rules.codec.read(record))

    async def page_of_entries(
        self, reader: Projection, after: int, upto: int, cache: dict[int, Raw] | None = None
    ) -> list[Raw]:
        """As many entries as fit in one frame. `cache` holds this reader's by commit, and gains those that are made."""
        cache = {} if cache is None else cache
        page: list[Raw] = []
        size = 0
        while after < upto and after + 1 in cache and size <= PAGE_BYTES:
            after += 1
            page.append(cache[after])
            size += len(page[-1])
        if size <= PAGE_BYTES:
            async for entry in self.entries(reader, after, upto):
                cache[entry.seq] = Raw(encode(entry))
                page.append(cache[entry.seq])
                size += len(page[-1])
                if size > PAGE_BYTES:
                    break
        return page

    async def page_of_export(self, reader: Projection, after: int) -> list[str]:
        """As many lines as fit in one frame, even if escaping them doubles their size."""
        lines, size = [], 0
        async for record in self._archive.records(after, reader.seq):
            lines.append(line_of(reader.exported(record)).decode())
            size += len(lines[-1])
            if size > PAGE_BYTES // 2:
                break
        return lines

    async def explanation(self, reader: Projection, seq: int) -> Explanation:
        record = await self._archive.record(seq)
        read = self._archive.rules.codec.read
        commit = read(record)
        remarking = [read(await self._archive.record(each)) for each in reader.commits_remarking_on(seq)]
        span = looked_back_on(self._archive.rules, commit)
        earlier = [each async for each in self._archive.records(span.start - 1, span.stop - 1)] if span else []
        before = await self._archive.state_at(played_from(commit))
        return reader.explanation(commit, record.hash, before, remarking, lambda at: read(earlier[at - span.start]))

    async def dry_run(self, reader: Projection, commit: int, correction: Nested | None) -> DryRun:
        past = await self._archive.past(reader.past_for_dry_run())
        return await asyncio.to_thread(reader.dry_run, past, commit, correction)

    async def news_for_later(self, now: Projection) -> TellOfEarlier:
        return now.news_for_later(await self.projection_at(now.party_left_at, now.viewer))

    async def timeline(self, viewer: str, after: int, upto: int) -> list[Point]:
        archive = self._archive
        points: list[Point] = []
        async for applied in archive.replay_from(await archive.state_at(min(after, upto)), upto):
            Projection(archive.rules, applied.table, viewer).extend_timeline(points)
        return points

    async def first_file(self, gm: Projection) -> dict[str, Any]:
        """The file that created the encounter, as it was then. Raises `Refusal` for another viewer."""
        if gm.viewer != GM:
            raise Refusal("gm_only", "Only the GM can do that.")
        return setup_of(self._archive.rules, await self._archive.record(1))

    async def last_sheets(self, gm: Projection) -> list[dict[str, Any]]:
        """Of the players' characters who have been taken out of the encounter, as each was just before."""
        archive, departed = self._archive, gm.departed()
        last_seen: dict[str, Table[Any]] = {}
        if departed:
            async for applied in archive.replay_from(Table(archive.rules.blank), gm.seq):
                in_sight = archive.rules.tally(applied.table.game)
                last_seen |= {who: applied.table for who in departed if who in in_sight}
        then = {who: Projection(archive.rules, table, gm.viewer) for who, table in last_seen.items()}
        return [sheet for who, party in then.items() for sheet in party.players() if sheet["id"] == who]

    async def encounter_file(self, gm: Projection) -> dict[str, Any]:
        """The file that created the encounter, as things stand now. Raises `Refusal` for another viewer."""
        return gm.encounter_file(await self.first_file(gm))
