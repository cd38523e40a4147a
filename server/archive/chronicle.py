"""Each encounter's search index in the store: made when it is first wanted, and brought up to date by each search.

A node keeps none of it in memory, so what the store has dropped, as it does with each erasure, is gone for every node.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from weakref import WeakValueDictionary
from zlib import crc32

import msgspec

from tiltyard import __version__
from tiltyard.domain.chronicle.chapter import Chapter
from tiltyard.domain.chronicle.index import Index, Indexer
from tiltyard.domain.chronicle.lines import Line
from tiltyard.domain.engine.core.evolve import repeated_by
from tiltyard.domain.engine.core.refusal import BrokenRule
from tiltyard.domain.engine.registry import rule_set, rule_set_names
from tiltyard.events.base import SPECTATOR
from tiltyard.events.commit import LogError
from tiltyard.server.archive.reading import Archive
from tiltyard.server.stores.base import Listing, Store, Unavailable, damaged_listing
from tiltyard.server.stores.chain import commit_with_hash

COMMITS_PER_ANSWER = 500
"""How many are indexed for one message. Its connection's commands wait behind it, so the rest is left for the next."""
COMMITS_PER_TURN = 10
"""How many are indexed before other tables get a turn."""

_COST_OF_LOADING = 100
"""An encounter's state takes about as long to load as so many commits take to index."""
_CHECKSUM_BYTES = 4
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Index).decode

_being_indexed: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()
"""By store and encounter. Those who search at once share the work."""


class NotIndexedYet(Exception):
    """This answer has done its share of the indexing. The next message goes on from there."""


class ChapterReader:
    """Reads chapters as one viewer, for one answer."""

    def __init__(self, store: Store, viewer: str) -> None:
        self._store, self._viewer = store, viewer
        self._allowance = COMMITS_PER_ANSWER
        self._read_ahead: dict[str, Index] = {}

    async def read_ahead(self, listings: Sequence[Listing]) -> None:
        """Reads these indexes together, for the next calls of `chapter`. That costs far less on Redis."""
        indexes = await asyncio.gather(*map(self._stored, listings))
        self._read_ahead = {listing.encounter: index for listing, index in zip(listings, indexes, strict=True)}

    async def chapter(self, listing: Listing) -> Chapter:
        """It is no older than the listing. Raises `NotIndexedYet`, or `LogError` if the encounter is damaged."""
        if listing == damaged_listing(listing.encounter):
            raise LogError("Its listing in the store is damaged.")
        index = self._read_ahead.pop(listing.encounter, None) or await self._stored(listing)
        if index.head != listing.head:
            async with _being_indexed.setdefault((id(self._store), listing.encounter), asyncio.Lock()):
                index = await self._brought_up_to_date(listing)
        return index.chapter(listing.encounter, self._viewer)

    async def _stored(self, listing: Listing) -> Index:
        with suppress(LogError):
            return _unpack(listing.rules, await self._store.search_index(listing.encounter))
        return Index()

    async def _brought_up_to_date(self, listing: Listing) -> Index:
        if self._allowance <= 0:
            raise NotIndexedYet
        archive = await Archive.open(self._store, listing.encounter)
        table = await archive.latest_state(listing)
        # This is read after the state. An erasure before that has emptied it, and one after that stops the saving.
        index = await self._stored(listing)
        if index.head == table.head:
            return index
        if index.seq and not await _may_grow(index, archive, table.seq):
            index = Index()
        as_left = await archive.state_at(table.house.left_at) if table.house.next else table
        indexer = Indexer(archive.rules, table, index)
        began_at = indexer.seq
        # Stopping early spares little once the state is loaded, so each encounter may have a whole share.
        await _add_commits(indexer, archive, min(table.seq, began_at + COMMITS_PER_ANSWER))
        self._allowance -= indexer.seq - began_at + _COST_OF_LOADING
        index = indexer.index(as_left)
        is_saved = await self._save(listing, table.seq, index)
        if index.seq == table.seq:
            return index
        if is_saved:
            raise NotIndexedYet
        # The next message would have to start again, as when the store is full.
        await _add_commits(indexer, archive, table.seq)
        return indexer.index(as_left)

    async def _save(self, listing: Listing, seq: int, index: Index) -> bool:
        try:
            is_saved = await self._store.save_search_index(listing.encounter, seq, _pack(listing.rules, index))
        except (Unavailable, LogError):
            is_saved = False
        if not is_saved:
            # Work that is not kept brings the next message no nearer, so it must not use up this one's share.
            self._allowance = COMMITS_PER_ANSWER
        return is_saved


async def index_ahead(store: Store, encounter: str) -> None:
    """For an encounter that the party has left, so that a campaign's first search finds most of the work done."""
    with suppress(LogError, Unavailable):
        while listing := await store.listing(encounter):
            with suppress(NotIndexedYet):
                await ChapterReader(store, SPECTATOR).chapter(listing)
                return


async def _may_grow(index: Index, archive: Archive, upto: int) -> bool:
    """Whether it is of this very log, and nothing has been done behind the screen since.

    Only some hidden play calls for a new index, such as a new foe or an erasure. But a player can tell when one is
    being made, so all hidden play gets one.
    """
    if not await commit_with_hash(archive.store, archive.encounter, index.seq, index.head):
        return False
    async for record in archive.records(index.as_of, upto):
        if b'"Hidden"' in record.body:
            return False
    return True


async def _add_commits(indexer: Indexer, archive: Archive, upto: int) -> None:
    async for record in archive.records(indexer.seq, upto):
        first = commit = archive.rules.codec.read(record)
        while earlier := repeated_by(first):
            first = archive.rules.codec.read(await archive.record(earlier))
        if newcomers := indexer.add(commit, record.hash, first):
            indexer.note_arrivals(newcomers, await archive.state_at(record.seq))
        if record.seq % COMMITS_PER_TURN == 0:
            await asyncio.sleep(0)
    if indexer.seq != upto:
        raise LogError(f"Commit {indexer.seq + 1} is missing.", indexer.seq + 1)


def _pack(rules: str, index: Index) -> bytes:
    packed = _encode(index)
    return _checksum(rules, packed) + packed


def _unpack(rules: str, stored: bytes) -> Index:
    """An empty index, for one that another build made or that has changed since."""
    checksum, packed = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return _decode(packed) if packed and checksum == _checksum(rules, packed) else Index()


def _checksum(rules: str, packed: bytes) -> bytes:
    return crc32(packed, crc32(_mark(rules))).to_bytes(_CHECKSUM_BYTES)


@cache
def _mark(rules: str) -> bytes:
    """Names the build, whose wording the lines have, and the shape of an index."""
    version = 0
    with suppress(BrokenRule):
        version = rule_set(rules).version if rules in rule_set_names() else 0
    shapes = [msgspec.inspect.type_info(each) for each in (Index, Line)]
    return sha256(f"{__version__} {version} {shapes}".encode()).digest()
