"""What a GM carries from one encounter to the next: the party, its links and its webhook."""

from tiltyard.domain.engine.core.commands import LinkEncounters
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.base import REFEREE
from tiltyard.server.archive.campaign import create_next
from tiltyard.server.archive.requests import Request
from tiltyard.server.handlers.session import Session
from tiltyard.server.node.disputes import tell_latest_encounter
from tiltyard.server.protocol import messages, results
from tiltyard.server.protocol.replies import Created
from tiltyard.server.stores.base import WEBHOOK
from tiltyard.server.transport import webhooks


async def party(session: Session, message: messages.Party) -> dict[str, object]:
    room, gm = session.gm_room, session.projection
    if message.whole:
        return await room.log.encounter_file(gm)
    return {"rules": gm.shared_view().rules, "combatants": gm.players()}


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


async def webhook(session: Session, message: messages.Webhook) -> results.WebhookState:
    encounter, node = session.gm_room.encounter, session.node
    if message.url is not None:
        url = message.url.strip()
        if url and not webhooks.allowed(url, node.webhooks):
            where = f"only to {' and '.join(node.webhooks)}" if node.webhooks else "nowhere"
            raise Refusal("webhook_not_allowed", f"The host allows pings {where}. See `serve --allow-webhook`.")
        await node.store.set_setting(encounter, WEBHOOK, url or None)
    return results.WebhookState(await node.store.setting(encounter, WEBHOOK) is not None, node.webhooks)
