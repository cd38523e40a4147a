"""Libraries in the store: the host's, and one for each campaign. Each is a record.

Sheets are much alike, so a library is stored compressed. The store's writer, which every table waits for, then has a
small part of the bytes to write, and zlib does its work in a thread without holding the interpreter.
"""

import asyncio
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import msgspec
from msgspec.structs import replace

from tiltyard.domain.campaign.library import MAX_BYTES, Item, Library, Shelf, merged, opposition_in
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.journal import setup_of
from tiltyard.events.codec import UNREADABLE
from tiltyard.events.commit import LogError
from tiltyard.server.archive.reading import Archive
from tiltyard.server.stores import records
from tiltyard.server.stores.base import Conflict, Full, Listing, Store, Unavailable
from tiltyard.server.stores.chain import commit_with_hash
from tiltyard.server.stores.copying.campaign import campaign_of, is_library
from tiltyard.server.stores.records import Stored, Version, record_id

OF_THE_HOST = record_id("host", "library")
_ATTEMPTS = 20


class Damaged(Refusal):
    """Not a `LogError`, which would close the table of whoever asked."""

    def __init__(self) -> None:
        super().__init__("library_damaged", "The library is damaged in the store. Empty it, or restore a backup.")


def of_campaign(key: str) -> str:
    return record_id("library", key)


async def read_shelf(store: Store, library: str, rules: str) -> Stored[Shelf]:
    stored = await _read(store, library)
    return Stored(stored.value.shelves.get(rules, Shelf()), stored.version)


async def change_shelf(store: Store, library: str, rules: str, change: Callable[[Shelf], Shelf]) -> Stored[Shelf]:
    """If another device writes meanwhile, `change` is given what that one wrote. It may raise `Refusal`."""
    for _ in range(_ATTEMPTS):
        stored = await _read(store, library)
        before = stored.value.shelves.get(rules, Shelf())
        after = await asyncio.to_thread(change, before)
        if after == before:
            return Stored(after, stored.version)
        packed = await asyncio.to_thread(_pack, Library(stored.value.shelves | {rules: after}))
        try:
            return Stored(after, await records.write(store, library, packed, stored.version))
        except Conflict:
            continue
        except Full:
            # A client would go on retrying, and the host's page, where room is made, waits for its library.
            raise Refusal("library_full", "The server's store is full, so the library cannot be changed.") from None
    raise Unavailable("other connections keep changing the same library")


async def opposition_of(store: Store, listing: Listing) -> list[Item]:
    """The foes in the file that created an encounter. The hidden are among them, so this is for its GM alone."""
    archive = await Archive.open(store, listing.encounter)
    return opposition_in(setup_of(archive.rules, await archive.record(1)))


async def start_afresh(store: Store, library: str) -> Version:
    """Writes an empty library over a damaged one."""
    try:
        listing = await store.listing(library)
        version = Version(listing.seq, listing.head) if listing else Version()
        return await records.write(store, library, _pack(Library()), version)
    except LogError:
        raise Damaged from None
    except Conflict:
        raise Unavailable("another connection is changing the same library") from None


async def hand_to_campaign(store: Store, key: str, rules: str, options: dict[str, object]) -> None:
    """Gives a new campaign a copy of the host's shelf, and notes the house rules that it starts with.

    From here on the two are apart. A repeat leaves the campaign's as it is, and a refusal does not undo the encounter.
    """
    with suppress(Refusal):
        hosts = (await read_shelf(store, OF_THE_HOST, rules)).value
        await change_shelf(store, of_campaign(key), rules, lambda own: hosts if own == Shelf() else own)
    with suppress(Refusal):
        await change_shelf(store, OF_THE_HOST, rules, lambda shelf: replace(shelf, last_options=options))


async def merge_after_copy(source: Store, target: Store, encounter: str) -> None:
    """If the campaign's library has changed in both stores, the target's gains what it lacks. Raises `Refusal`."""
    for library in filter(is_library, await campaign_of(source, encounter)):
        listing = await source.listing(library)
        if listing and await target.listing(library):
            if await commit_with_hash(target, library, listing.seq, listing.head):
                return
            for rules, other in (await _read(source, library)).value.shelves.items():
                await change_shelf(target, library, rules, partial(merged, other=other))


async def _read(store: Store, library: str) -> Stored[Library]:
    try:
        stored = await records.read(store, library, bytes)
        if stored is None:
            return Stored(Library(), Version())
        return Stored(await asyncio.to_thread(_unpack, stored.value), stored.version)
    except (LogError, zlib.error, *UNREADABLE):
        raise Damaged from None


def _unpack(packed: bytes) -> Library:
    return msgspec.json.decode(zlib.decompressobj().decompress(packed, MAX_BYTES), type=Library)


def _pack(library: Library) -> bytes:
    encoded = msgspec.json.encode(library)
    if len(encoded) > MAX_BYTES:
        raise Refusal("library_full", f"A library holds {MAX_BYTES // 2**20} MiB. Remove some combatants first.")
    return zlib.compress(encoded, zlib.Z_BEST_SPEED)
