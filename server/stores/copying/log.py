"""Copies one encounter, as it stood at one moment, while play goes on in the source."""

from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from tiltyard.events.commit import GENESIS, LogError, Record
from tiltyard.server.stores.base import Batch, Listing, Metadata, Store
from tiltyard.server.stores.chain import ChainChecker, erased_by, pages_of, require_sealed

NOTIFICATIONS_CARRIED = 5
"""The latest unsent notifications go as one message, which a chat service refuses if it is very long."""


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

    def __init__(
        self, source: Store, target: Store, encounter: str, *, in_target: Listing | None, stream: bool
    ) -> None:
        self._source, self._target, self._encounter = source, target, encounter
        self._in_target, self._stream = in_target, stream
        self._chain = ChainChecker()
        self._prev = in_target.head if in_target else GENESIS
        self._records: dict[int, Record] = {}
        self._commands: list[tuple[str, str, int]] = []
        self._erasures: dict[int, bytes] = {}
        self._last_snapshot: bytes | None = None
        self.commits = 0
        """How many the target lacked."""

    async def read(self) -> Metadata:
        """Reads and checks the source's log. Returns what the source had beside it at that moment."""
        metadata = await self._metadata()
        if self._in_target:
            await self._compare(self._in_target, metadata.listing)
        while True:
            async for page in pages_of(self._source, self._encounter, self._chain.seq, metadata.listing.seq):
                await self._add_page(page, metadata.listing)
            # A log that is purged meanwhile is not a damaged one.
            await self._metadata()
            self._chain.require_end(metadata.listing)
            # A later erasure may have taken words from these commits, and then the copy needs the commit that says so.
            if not await self._has_erasure_after(metadata.listing.seq):
                return metadata
            metadata = await self._metadata()

    async def finish(self, metadata: Metadata, tokens: Mapping[str, str], settings: Mapping[str, str]) -> None:
        if not self._records:
            return
        copied_upto = self._in_target.seq if self._in_target else 0
        unsent = [each.text for each in metadata.notifications if each.seq > copied_upto]
        linked = await self._target.tokens(self._encounter) if self._in_target else {}
        last = replace(
            await self._batch(metadata.listing),
            tokens=tokens,
            # Those links have gone on with the party, and may have been revoked since.
            unlinked=[seat for seat in linked if seat not in metadata.tokens],
            settings=settings,
            erasures=self._erasures,
            deadline=metadata.deadline,
            notification=" ".join(unsent[-NOTIFICATIONS_CARRIED:]),
        )
        await self._target.append(last)

    async def _metadata(self) -> Metadata:
        if not (metadata := await self._source.metadata(self._encounter)):
            raise Vanished
        return metadata

    async def _compare(self, in_target: Listing, ours: Listing) -> None:
        """Checks that the target's log is the start of the source's."""
        if in_target.seq > ours.seq:
            raise Diverged
        their_chain = ChainChecker()
        async for page in pages_of(self._source, self._encounter, upto=in_target.seq):
            for record in page:
                self._chain.add(record)
            try:
                theirs = await self._target.read(self._encounter, their_chain.seq, len(page))
                for record in theirs:
                    their_chain.add(record)
                if len(theirs) < len(page):
                    their_chain.require_end(in_target)
            except LogError as error:
                raise TargetDamaged(str(error)) from None
            if their_chain.head != self._chain.head:
                raise Diverged
        await self._metadata()
        self._chain.require_end(in_target)

    async def _add_page(self, page: list[Record], listing: Listing) -> None:
        if self._stream and self._records:
            await self._target.append(replace(await self._batch(listing), unfinished=True))
            self._prev, self._records, self._commands = self._chain.head, {}, []
        for record in page:
            heading = self._chain.add(record)
            self._records[record.seq] = record
            self.commits += 1
            if heading.id:
                self._commands.append((heading.seat, heading.id, heading.seq))
            for seq in erased_by(record):
                await self._read_after_erasure(seq)

    async def _read_after_erasure(self, seq: int) -> None:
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
