"""What a GM carries from one encounter to the next: the party and its links."""

from tiltyard.domain.campaign.party import party_file
from tiltyard.domain.engine.core.commands import LinkEncounters
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.events.base import REFEREE
from tiltyard.server.archive.campaign import create_next
from tiltyard.server.archive.requests import Request
from tiltyard.server.handlers.session import Session
from tiltyard.server.node.disputes import tell_latest_encounter
from tiltyard.server.protocol import messages
from tiltyard.server.protocol.replies import Created


async def party(session: Session, message: messages.Party) -> dict[str, object]:
    room, gm = session.gm_room, session.projection
    file = await room.log.encounter_file(gm)
    return file if message.whole else party_file(file, gm.players())


async def next_encounter(session: Session, message: messages.Next) -> Created:
    node, room, request = session.node, session.gm_room, Request(session.token, message)
    async with room.creation_lock:
        created = await request.earlier_reply(node.store)
        if created is None:
            gm = session.projection
            last_file = await room.log.encounter_file(gm)
            created = await create_next(node.store, request, message, node.salt, gm=gm, last_file=last_file)
        if room.next_encounter != created.encounter:
            await room.submit(CommandEnvelope(REFEREE, LinkEncounters(next=created.encounter)))
    await tell_latest_encounter(node, room)
    return created
