"""Copies one encounter, as it stood at one moment, while play goes on in the source."""

from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from tiltyard.events.commit import GENESIS, LogError, Record
from tiltyard.server.stores.base import Batch, Holdings, Listing, Store
from tiltyard.server.stores.chain import Chain, erased_by, pages_of, require_sealed

PINGS_CARRIED = 5
"""The latest unsent pings go as one message, which a chat service refuses if it is very long."""


class Diverged(Exception):
    """The target has commits of the encounter that the source lacks."""


class TargetDamaged(Exception):
    """The damage is not in the source."""


class Vanished(Exception):
    """The source has purged the encounter meanwhile."""


class LogCopy:
    """Call `read`, and then `finish`. Nothing shows in the target until that has written its one batch.

    With `stream`, earlier pages go ahead as unfinished batches. That is for an encounter that the target has never had:
    any other must change all at once, so what it lacks is gathered in memory.
    """

    def __init__(self, source: Store, target: Store, encounter: str, *, there: Listing | None, stream: bool) -> None:
        self._source, self._target, self._encounter = source, target, encounter
        self._there, self._stream = there, stream
        self._chain = Chain()
        self._prev = there.head if there else GENESIS
        self._records: dict[int, Record] = {}
        self._commands: list[tuple[str, str, int]] = []
        self._erasures: dict[int, bytes] = {}
        self._last_snapshot: bytes | None = None
        self.commits = 0
        """How many the target lacked."""

    async def read(self) -> Holdings:
        """Reads and checks the source's log. Returns what the source had beside it at that moment."""
        held = await self._holdings()
        if self._there:
            await self._compare(self._there, held.listing)
        while True:
            async for page in pages_of(self._source, self._encounter, self._chain.seq, held.listing.seq):
                await self._take(page, held.listing)
            # A log that is purged meanwhile is not a damaged one.
            await self._holdings()
            self._chain.require_end(held.listing)
            # A later erasure may have taken words from these commits, and then the copy needs the commit that says so.
            if not await self._has_erasure_after(held.listing.seq):
                return held
            held = await self._holdings()

    async def finish(self, held: Holdings, tokens: Mapping[str, str], settings: Mapping[str, str]) -> None:
        if not self._records:
            return
        unsent = [ping.text for ping in held.pings if not self._there or ping.seq > self._there.seq]
        linked = await self._target.tokens(self._encounter) if self._there else {}
        last = replace(
            await self._batch(held.listing),
            tokens=tokens,
            # Those links have gone on with the party, and may have been revoked since.
            unlinked=[seat for seat in linked if seat not in held.tokens],
            settings=settings,
            erasures=self._erasures,
            deadline=held.deadline,
            ping=" ".join(unsent[-PINGS_CARRIED:]),
        )
        await self._target.append(last)

    async def _holdings(self) -> Holdings:
        if not (held := await self._source.holdings(self._encounter)):
            raise Vanished
        return held

    async def _compare(self, there: Listing, ours: Listing) -> None:
        """Checks that the target's log is the start of the source's."""
        if there.seq > ours.seq:
            raise Diverged
        their_chain = Chain()
        async for page in pages_of(self._source, self._encounter, upto=there.seq):
            for record in page:
                self._chain.add(record)
            try:
                theirs = await self._target.read(self._encounter, their_chain.seq, len(page))
                for record in theirs:
                    their_chain.add(record)
                if len(theirs) < len(page):
                    their_chain.require_end(there)
            except LogError as error:
                raise TargetDamaged(str(error)) from None
            if their_chain.head != self._chain.head:
                raise Diverged
        await self._holdings()
        self._chain.require_end(there)

    async def _take(self, page: list[Record], listing: Listing) -> None:
        if self._stream and self._records:
            await self._target.append(replace(await self._batch(listing), unfinished=True))
            self._prev, self._records, self._commands = self._chain.head, {}, []
        for record in page:
            link = self._chain.add(record)
            self._records[record.seq] = record
            self.commits += 1
            if link.id:
                self._commands.append((link.seat, link.id, link.seq))
            for seq in erased_by(record):
                await self._read_again(seq)

    async def _read_again(self, seq: int) -> None:
        """The words of this commit may have been read, or copied on an earlier day, before they were erased."""
        for record in await self._source.read(self._encounter, seq - 1, 1):
            require_sealed(record)
            if seq in self._records:
                self._records[seq] = replace(self._records[seq], openings=record.openings)
            else:
                self._erasures[seq] = record.openings

    async def _has_erasure_after(self, seq: int) -> bool:
        async for page in pages_of(self._source, self._encounter, seq):
            if any(map(erased_by, page)):
                return True
        return False

    async def _batch(self, listing: Listing) -> Batch:
        snapshot = None
        # It is only a cache, which the server checks for itself.
        with suppress(LogError):
            snapshot = await self._source.snapshot(self._encounter, self._chain.seq)
        is_new, self._last_snapshot = snapshot != self._last_snapshot, snapshot
        return Batch(
            replace(listing, seq=self._chain.seq, head=self._chain.head),
            self._prev,
            list(self._records.values()),
            self._commands,
            snapshot=snapshot if is_new else None,
        )
