"""From one fight to the next: importing characters, weighing an encounter, carrying the party on, and pings."""

import asyncio
from contextlib import aclosing
from typing import Any

from msgspec.structs import replace

from tiltyard.domain.sheets.carrying import next_document
from tiltyard.domain.sheets.encounter import read_encounter, tidy_encounter
from tiltyard.domain.sheets.files import document_of
from tiltyard.domain.sheets.importing import Imported, import_files
from tiltyard.domain.simulation import Result, Summary, summarise
from tiltyard.domain.table import commands, project
from tiltyard.domain.table.given import Sent
from tiltyard.domain.table.journal import Journal, creation
from tiltyard.domain.table.play import RESERVED
from tiltyard.domain.table.refusal import Refusal
from tiltyard.domain.table.writing import sent_in
from tiltyard.events.base import GM, REFEREE
from tiltyard.server import pings
from tiltyard.server.node import new_encounter_id
from tiltyard.server.protocol import messages
from tiltyard.server.protocol.replies import Created, Progress
from tiltyard.server.room import Room, now_ms
from tiltyard.server.simulating import batches
from tiltyard.server.visit import Visit


def _gm_room(visit: Visit) -> Room:
    if not visit.is_gm:
        raise Refusal("gm_only", "Only the GM can do that.")
    return visit.room


async def import_(visit: Visit, message: messages.Import) -> Imported:
    return await asyncio.to_thread(import_files, [(file.name, file.data) for file in message.files])


async def read(visit: Visit, message: messages.Read) -> dict[str, object]:
    return {"encounter": await asyncio.to_thread(lambda: tidy_encounter(document_of(message.file.data)))}


async def work_out(visit: Visit, message: messages.WorkOut) -> dict[str, object]:
    """So that a form can show what the rules make of a sheet. Nothing is stored."""

    def game() -> object:
        rules, setup = read_encounter({**message.encounter, "start": False})
        journal = Journal(rules)
        journal.play(creation(new_encounter_id(), setup, None), now_ms(), visit.node.salt)
        return project.view(rules, journal.table, GM).game

    return {"game": await asyncio.to_thread(game)}


async def simulate(visit: Visit, message: messages.Simulate) -> Summary:
    node = visit.node
    document = message.encounter or await _as_it_stands(_gm_room(visit))
    read_encounter(document)
    if node.simulating:
        raise Refusal("busy", "This server is running another simulation. Try again when it has finished.")
    node.simulating = True
    results: list[Result] = []
    seed = node.randomness.getrandbits(63) if message.seed is None else message.seed
    try:
        async with aclosing(batches(document, message.fights, seed)) as played:
            async for batch in played:
                results += batch
                if not visit.peer.open:
                    break
                visit.peer.send(Progress(message.id, len(results), message.fights))
    finally:
        node.simulating = False
    return summarise(results)


async def _as_it_stands(room: Room) -> dict[str, Any]:
    rules = room.archive.rules
    created = sent_in(rules, rules.codec.read(await room.archive.record(1)), erased="").command
    assert isinstance(created, commands.Create)
    return {**created.setup, "combatants": project.party(rules, room.table)}


def _players(room: Room) -> list[dict[str, Any]]:
    return [each for each in project.party(room.archive.rules, room.table) if each["id"] in room.table.house.seats]


async def party(visit: Visit, message: messages.Party) -> dict[str, object]:
    room = _gm_room(visit)
    if message.whole:
        return await _as_it_stands(room)
    return {"rules": room.archive.rules.name, "combatants": _players(room)}


async def next_encounter(visit: Visit, message: messages.Next) -> Created:
    room, node = _gm_room(visit), visit.node
    old, document = room.table.house, message.encounter
    hashes = await node.store.tokens(old.encounter)
    if await node.store.holder(hashes.get(GM, "")) != (old.encounter, GM):
        raise Refusal("carried_on", "The party has gone on from this encounter already. Start from the latest one.")
    rules, setup = read_encounter(next_document(await _as_it_stands(room), _players(room), document, message.party))
    journal = Journal(rules)
    journal.play(creation(new_encounter_id(), setup, None), now_ms(), node.salt)
    new = journal.table.house
    carried = {seat: hashed for seat, hashed in hashes.items() if seat in new.seats or seat in RESERVED}
    journal.play(
        Sent(REFEREE, commands.LinkEncounters(previous=old.encounter, seats=tuple(carried))), now_ms(), node.salt
    )
    for seat in carried:
        if seat != GM and seat in old.seats and old.seats[seat].taken:
            journal.play(Sent(REFEREE, commands.TakeSeat(seat)), now_ms(), node.salt)
    settings = {"previous": old.encounter, pings.SETTING: await node.store.setting(old.encounter, pings.SETTING)}
    for name, value in settings.items():
        await node.store.set_setting(new.encounter, name, value)
    created = await node.keep(rules, journal.written(), carried)
    await room.submit(Sent(REFEREE, commands.LinkEncounters(next=new.encounter)))
    return replace(created, id=message.id)


async def webhook(visit: Visit, message: messages.Webhook) -> dict[str, object]:
    encounter, node = _gm_room(visit).archive.encounter, visit.node
    if message.url is not None:
        url = message.url.strip()
        if url and not pings.allowed(url, node.webhooks):
            where = f"only to {' and '.join(node.webhooks)}" if node.webhooks else "nowhere"
            raise Refusal("webhook_not_allowed", f"The host allows pings {where}. See `serve --allow-webhook`.")
        await node.store.set_setting(encounter, pings.SETTING, url or None)
    return {"set": await node.store.setting(encounter, pings.SETTING) is not None, "allowed": node.webhooks}
