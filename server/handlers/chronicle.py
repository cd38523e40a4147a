"""A campaign's past, as the session's seat may read it: encounters, lines, rulings and characters' histories."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from tiltyard.domain.chronicle import history
from tiltyard.domain.chronicle.chapter import Chapter
from tiltyard.domain.chronicle.found import Hit, Person, Ruling
from tiltyard.domain.chronicle.precedent import Precedents
from tiltyard.domain.chronicle.sections import Query
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.codec import encode
from tiltyard.events.commit import LogError
from tiltyard.server.archive.chronicle import ChapterReader, NotIndexedYet
from tiltyard.server.archive.projected import PAGE_BYTES
from tiltyard.server.handlers.session import Session
from tiltyard.server.protocol import messages, results
from tiltyard.server.protocol.messages import Place
from tiltyard.server.stores.base import Listing
from tiltyard.server.stores.chain import END

F = TypeVar("F", Hit, Ruling)

_READ_TOGETHER = 10


class _Walk:
    """Goes through some encounters' chapters from the newest, as far as one answer may."""

    def __init__(self, session: Session, encounters: Sequence[Listing]) -> None:
        self._reader = ChapterReader(session.node.store, session.seat)
        self._encounters = encounters
        self.stopped_at = ""
        """The encounter that has yet to be indexed, if it has stopped early."""
        self.damaged: list[str] = []

    async def __aiter__(self) -> AsyncIterator[Chapter]:
        newest_first = self._encounters[::-1]
        for place, listing in enumerate(newest_first):
            if place % _READ_TOGETHER == 0:
                await self._reader.read_ahead(newest_first[place : place + _READ_TOGETHER])
            try:
                chapter = await self._reader.chapter(listing)
            except NotIndexedYet:
                self.stopped_at = listing.encounter
                return
            except LogError:
                self.damaged.append(listing.encounter)
            else:
                yield chapter
            await asyncio.sleep(0)


async def contents(session: Session, message: messages.Chronicle) -> results.Contents:
    encounters = await session.encounters()
    walk = _Walk(session, encounters)
    people: dict[str, Person] = {}
    kinds: set[str] = set()
    async for chapter in walk:
        for person in chapter.people:
            people.setdefault(person.id, replace(person, encounter=chapter.encounter))
        kinds |= chapter.kinds()
    return results.Contents(encounters, list(people.values()), sorted(kinds), bool(walk.stopped_at), walk.damaged)


async def search(session: Session, message: messages.Search) -> results.Hits:
    query = Query.of(message.words, message.character, message.kinds)
    return results.Hits(*await _page(session, message, lambda chapter, before: chapter.hits(query, before)))


async def rulings(session: Session, message: messages.Rulings) -> results.Register:
    query = Query.of(message.words, message.character)
    return results.Register(*await _page(session, message, lambda chapter, before: chapter.rulings(query, before)))


async def precedents(session: Session, message: messages.Precedents) -> results.Precedents:
    walk, alike = _Walk(session, await session.encounters()), Precedents(message.like)
    async for chapter in walk:
        alike.read(chapter)
    return results.Precedents(alike.best(), bool(walk.stopped_at))


async def arrivals(session: Session, message: messages.Arrivals) -> results.Arrivals:
    walk, who = _Walk(session, await session.encounters()), message.character
    stays = [(chapter.encounter, chapter.stays[who]) async for chapter in walk if who in chapter.stays]
    if walk.stopped_at:
        # The earliest that has been read would pass for the character's first.
        return results.Arrivals([], partial=True)
    return results.Arrivals(list(history.arrivals(reversed(stays)))[::-1], partial=False)


async def _page(
    session: Session, message: messages.Search | messages.Rulings, find: Callable[[Chapter, int], Iterable[list[F]]]
) -> tuple[list[F], Place | None, list[str]]:
    """What is found, where the next page starts, and the damaged encounters. A page never parts a commit's lines."""
    start = message.before
    walk = _Walk(session, _as_far_as(start, await session.encounters()))

    def start_in(encounter: str) -> int:
        return start.commit if start and start.encounter == encounter else END

    page: list[F] = []
    size = 0
    async for chapter in walk:
        for found in find(chapter, start_in(chapter.encounter)):
            if not found:
                await asyncio.sleep(0)
            elif len(page) >= message.limit or size > PAGE_BYTES:
                return page, Place(chapter.encounter, found[0].commit + 1), walk.damaged
            else:
                page += found
                size += len(encode(found))
    return page, Place(walk.stopped_at, start_in(walk.stopped_at)) if walk.stopped_at else None, walk.damaged


def _as_far_as(place: Place | None, encounters: list[Listing]) -> list[Listing]:
    if place is None:
        return encounters
    ids = [listing.encounter for listing in encounters]
    if place.encounter not in ids:
        raise Refusal("unknown_encounter", "This link opens no such encounter. It may have been deleted: search again.")
    return encounters[: ids.index(place.encounter) + 1]
