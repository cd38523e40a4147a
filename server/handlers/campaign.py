"""From one fight to the next: importing characters, weighing an encounter, carrying the party on, and pings."""

import asyncio
from functools import partial
from typing import Any

from tiltyard.domain.campaign.carrying import next_document
from tiltyard.domain.engine.core import commands
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.play import RESERVED
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.journal import Journal, creation
from tiltyard.domain.engine.log.writing import sent_in
from tiltyard.domain.engine.projection import project
from tiltyard.domain.engine.table.seating import is_taken
from tiltyard.domain.files.documents import document_of
from tiltyard.domain.files.encounter import read_encounter, tidy_encounter
from tiltyard.domain.files.importing.batch import Imported, import_files
from tiltyard.domain.simulation.summary import Summary, summarise
from tiltyard.events.base import GM, REFEREE
from tiltyard.server.archive.writing import Request, at_hand, keep, made_by
from tiltyard.server.clock import now_ms
from tiltyard.server.handlers.session import Session
from tiltyard.server.node import webhooks
from tiltyard.server.node.forks import require_room
from tiltyard.server.node.node import Node
from tiltyard.server.protocol import messages, results
from tiltyard.server.protocol.replies import Created, Progress
from tiltyard.server.rooms.news import WEBHOOK
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores.base import PREVIOUS, ROOT, Store

MAX_CAMPAIGN = 1000
_PLACE = "place"
"""The setting that counts an encounter's place in its campaign."""
_PROGRESS_FRAMES = 100


def _gm_room(session: Session) -> Room:
    if not session.is_gm:
        raise Refusal("gm_only", "Only the GM can do that.")
    return session.room


async def import_(session: Session, message: messages.Import) -> Imported:
    return await asyncio.to_thread(import_files, [(file.name, file.data) for file in message.files])


async def read(session: Session, message: messages.Read) -> results.FileRead:
    warnings: list[str] = []
    encounter = await asyncio.to_thread(lambda: tidy_encounter(document_of(message.file.data, warnings)))
    return results.FileRead(encounter, warnings)


async def work_out(session: Session, message: messages.WorkOut) -> results.WorkedOut:
    """So that a form can show what the rules make of a sheet. Nothing is stored."""

    def game() -> object:
        rules, setup = read_encounter({**message.encounter, "start": False})
        journal = Journal(rules)
        journal.play(creation("trial", setup, None), now_ms(), session.node.salt)
        return project.view(rules, journal.table, GM).game

    return results.WorkedOut(await asyncio.to_thread(game))


async def simulate(session: Session, message: messages.Simulate) -> Summary:
    node, fights = session.node, message.fights
    document = message.encounter or await _as_it_stands(_gm_room(session))
    await asyncio.to_thread(read_encounter, document)
    seed = node.randomness.getrandbits(63) if message.seed is None else message.seed
    step = -(-fights // _PROGRESS_FRAMES)

    def progress(done: int) -> None:
        if done % step == 0 or done == fights:
            session.peer.send(Progress(message.id, done, fights))

    asker = session.room.archive.encounter if session.is_gm else "the host"
    return summarise(await node.simulator.run(asker, document, fights, seed, progress))


async def _as_it_stands(room: Room) -> dict[str, Any]:
    rules = room.archive.rules
    created = sent_in(rules, rules.codec.read(await room.archive.record(1)), erased="").command
    assert isinstance(created, commands.Create)
    return {**created.setup, "combatants": room.projection(GM).party()}


def _players(room: Room) -> list[dict[str, Any]]:
    return [each for each in room.projection(GM).party() if each["id"] in room.table.house.seats]


async def party(session: Session, message: messages.Party) -> dict[str, object]:
    room = _gm_room(session)
    if message.whole:
        return await _as_it_stands(room)
    return {"rules": room.archive.rules.name, "combatants": _players(room)}


async def next_encounter(session: Session, message: messages.Next) -> Created:
    room, request = _gm_room(session), Request(session.token, message)
    async with room.creating:
        created = await made_by(session.node.store, request) or await _start_next(session.node, room, request, message)
        if room.table.house.next != created.encounter:
            await room.submit(CommandEnvelope(REFEREE, commands.LinkEncounters(next=created.encounter)))
    return created


async def _start_next(node: Node, room: Room, request: Request, message: messages.Next) -> Created:
    store, table, old = node.store, room.table, room.table.house
    hashes = await store.tokens(old.encounter)
    if await store.holder(hashes.get(GM, "")) != (old.encounter, GM):
        raise Refusal("carried_on", "The party has gone on from this encounter already. Start from the latest one.")
    settings = await _settings_after(store, old.encounter)
    pace = {"slow": old.slow, "deadline": old.deadline, "typed_dice": old.typed_dice}
    previous, players = await _as_it_stands(room) | pace, _players(room)

    def first_commits() -> Journal:
        rules, setup = read_encounter(next_document(previous, players, message.encounter, message.party))
        journal = Journal(rules)
        journal.play(creation(request.encounter, setup, None), now_ms(), node.salt)
        seats = tuple(seat for seat in hashes if seat in journal.table.house.seats or seat in RESERVED)
        taken = [seat for seat in seats if seat != GM and seat in old.seats and is_taken(table, seat)]
        for command in (commands.LinkEncounters(previous=old.encounter, seats=seats), *map(commands.TakeSeat, taken)):
            journal.play(CommandEnvelope(REFEREE, command), now_ms(), node.salt)
        return journal

    journal = await asyncio.to_thread(first_commits)
    carried = {seat: hashes[seat] for seat in journal.table.house.carried}
    admit = partial(require_room, store, settings[ROOT], request.encounter) if ROOT in settings else None
    pages = at_hand(journal.applied_commits())
    return await keep(store, request, journal.rules, pages, carried=carried, settings=settings, admit=admit)


async def holder_of_link(node: Node, room: Room, seat: str) -> Room:
    """The encounter that the seat's link has moved on to. Only there can it be replaced."""
    while (following := room.table.house.next) and await node.store.listing(following):
        # A loaded log could name any encounter as its next, so the store must agree.
        if await node.store.setting(following, PREVIOUS) != room.archive.encounter:
            break
        later = await node.room(following)
        if seat not in later.table.house.carried:
            break
        room = later
    return room


async def _settings_after(store: Store, previous: str) -> dict[str, str]:
    """Those of the encounter that follows. `next` takes no host key, so a campaign's length is bounded."""
    place = int(await store.setting(previous, _PLACE) or 1) + 1
    if place > MAX_CAMPAIGN:
        raise Refusal(
            "campaign_too_long",
            f"A campaign holds {MAX_CAMPAIGN:,} encounters. Save the party, and have the host start a new one with it.",
        )
    inherited = {name: value for name in (WEBHOOK, ROOT) if (value := await store.setting(previous, name))}
    return {**inherited, PREVIOUS: previous, _PLACE: str(place)}


async def webhook(session: Session, message: messages.Webhook) -> results.WebhookState:
    encounter, node = _gm_room(session).archive.encounter, session.node
    if message.url is not None:
        url = message.url.strip()
        if url and not webhooks.allowed(url, node.webhooks):
            where = f"only to {' and '.join(node.webhooks)}" if node.webhooks else "nowhere"
            raise Refusal("webhook_not_allowed", f"The host allows pings {where}. See `serve --allow-webhook`.")
        await node.store.set_setting(encounter, WEBHOOK, url or None)
    return results.WebhookState(await node.store.setting(encounter, WEBHOOK) is not None, node.webhooks)
