"""The library. A joined GM has their campaign's, and a connection with only the host key has the host's."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from tiltyard.domain.campaign import library as shelves
from tiltyard.domain.campaign.conditions import checked_condition, with_condition, without_condition
from tiltyard.domain.campaign.library import Item, Shelf
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.files.encounter import rules_called
from tiltyard.events.commit import LogError
from tiltyard.server.archive import libraries
from tiltyard.server.handlers.session import Session
from tiltyard.server.protocol import messages, results
from tiltyard.server.stores.records import Stored

PAGE_BYTES = 768 * 2**10


async def _library_of(session: Session) -> str:
    if not session.is_gm:
        return libraries.OF_THE_HOST
    return libraries.of_campaign((await session.campaign()).key)


async def read(session: Session, message: messages.ReadLibrary) -> results.LibraryPage:
    library, rules = await _library_of(session), rules_called(message.rules).name
    stored = await libraries.read_shelf(session.node.store, library, rules)
    if session.is_gm:
        # A library with no room for them can still be read.
        with suppress(Refusal):
            stored = await _take_in_opposition(session, library, rules, stored.value) or stored
    shelf = stored.value
    return results.LibraryPage(
        version=stored.version.seq,
        total=len(shelf.items),
        items=_page_of(shelf.items[message.after :]),
        house_rules=shelf.house_rules,
        last_options=shelf.last_options,
        arrivals=shelf.arrivals,
    )


async def _take_in_opposition(session: Session, library: str, rules: str, known: Shelf) -> Stored[Shelf] | None:
    """The foes of each of the GM's encounters as its file had them, whichever client started it."""
    store, foes = session.node.store, {}
    for listing in await session.encounters():
        if listing.rules == rules and listing.encounter not in known.arrivals:
            # A damaged encounter must not close the library.
            with suppress(LogError):
                foes[listing.encounter] = await libraries.opposition_of(store, listing)

    def change(shelf: Shelf) -> Shelf:
        for encounter, items in foes.items():
            if encounter not in shelf.arrivals:
                shelf = shelves.with_arrival(shelves.with_items(shelf, items, "played"), encounter)
        return shelf

    return await libraries.change_shelf(store, library, rules, change) if foes else None


def _page_of(items: Sequence[Item]) -> list[Item]:
    page, size = [], 0
    for item in items:
        size += shelves.size_of(item)
        if size > PAGE_BYTES:
            break
        page.append(item)
    return page


async def keep(session: Session, message: messages.KeepInLibrary) -> results.LibraryVersion:
    library, rules = await _library_of(session), rules_called(message.rules).name
    items = await asyncio.to_thread(shelves.items_of, rules, message.items, message.origin)

    def change(shelf: Shelf) -> Shelf:
        return shelves.with_arrival(shelves.with_items(shelf, items, message.origin), message.arrival)

    stored = await libraries.change_shelf(session.node.store, library, rules, change)
    return results.LibraryVersion(stored.version.seq)


async def remove(session: Session, message: messages.RemoveFromLibrary) -> results.LibraryVersion:
    library, rules, store = await _library_of(session), rules_called(message.rules).name, session.node.store
    names = None if message.everyone else set(message.names)
    try:
        stored = await libraries.change_shelf(store, library, rules, lambda shelf: shelves.without_items(shelf, names))
    except libraries.Damaged:
        if not message.everyone:
            raise
        return results.LibraryVersion((await libraries.start_afresh(store, library)).seq)
    return results.LibraryVersion(stored.version.seq)


async def name_house_rules(session: Session, message: messages.NameHouseRules) -> results.LibraryVersion:
    library, rules, options = await _library_of(session), rules_called(message.rules).name, message.options
    if options is not None:
        options = await asyncio.to_thread(shelves.checked_options, rules, options)
    stored = await libraries.change_shelf(
        session.node.store, library, rules, lambda shelf: shelves.with_house_rules(shelf, message.name, options)
    )
    return results.LibraryVersion(stored.version.seq)


async def read_conditions(session: Session, message: messages.ReadConditions) -> results.Conditions:
    library, rules = await _library_of(session), rules_called(message.rules).name
    return results.Conditions((await libraries.read_shelf(session.node.store, library, rules)).value.conditions)


async def save_condition(session: Session, message: messages.SaveCondition) -> results.Conditions:
    library, rules = await _library_of(session), rules_called(message.rules).name
    name, kind, command = message.name, message.kind, message.command

    def change(shelf: Shelf) -> Shelf:
        if command is None:
            return replace(shelf, conditions=without_condition(shelf.conditions, (name, kind)))
        new = checked_condition(rules, name, kind, command)
        return replace(shelf, conditions=with_condition(shelf.conditions, new))

    stored = await libraries.change_shelf(session.node.store, library, rules, change)
    return results.Conditions(stored.value.conditions)
