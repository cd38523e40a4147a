"""What a GM does with a campaign: reads its party, takes it on or back, and hands out its links."""

import asyncio

import msgspec

from tiltyard.domain.campaign.party import party_file
from tiltyard.domain.campaign.preview import PartyPreview, preview_party
from tiltyard.server.archive.requests import Request
from tiltyard.server.handlers.session import Session
from tiltyard.server.node.campaigns.deleting import take_next_back
from tiltyard.server.node.campaigns.going_on import go_on
from tiltyard.server.node.rematches import leave_all
from tiltyard.server.protocol import messages, results
from tiltyard.server.protocol.replies import Created
from tiltyard.server.stores import kept_links


async def party(session: Session, message: messages.Party) -> dict[str, object]:
    room, gm = session.gm_room, session.projection
    if message.campaign:
        return msgspec.structs.asdict(await session.party())
    file = await room.log.encounter_file(gm)
    return file if message.whole else party_file(file, gm.players())


async def preview(session: Session, message: messages.PreviewParty) -> PartyPreview:
    return await asyncio.to_thread(preview_party, await session.party(), message.changes, message.was, message.stated)


async def next_encounter(session: Session, message: messages.Next) -> Created:
    room = session.gm_room
    created = await go_on(session.node, room, Request(session.token, message), message)
    await leave_all(session.node, room)
    return created


async def take_back_next(session: Session, message: messages.TakeBackNext) -> results.Present:
    return results.Present(await take_next_back(session.node, session.gm_room, before_closing=session.leave))


async def links(session: Session, message: messages.Links) -> results.Links:
    store, encounter = session.node.store, session.gm_room.encounter
    await kept_links.keep(store, encounter, session.token, message.keep)
    return results.Links(await kept_links.recall(store, encounter, "gm", session.token))
