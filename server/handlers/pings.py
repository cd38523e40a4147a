"""The GM's webhook, through which a group that plays by post is pinged."""

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.server.handlers.session import Session
from tiltyard.server.protocol import messages, results
from tiltyard.server.stores.base import WEBHOOK
from tiltyard.server.stores.campaigns import settings_home
from tiltyard.server.transport import webhooks


async def webhook(session: Session, message: messages.Webhook) -> results.WebhookState:
    node = session.node
    home = await settings_home(node.store, session.gm_room.encounter)
    if message.url is not None:
        url = message.url.strip()
        if url and not webhooks.allowed(url, node.webhooks):
            where = f"only to {' and '.join(node.webhooks)}" if node.webhooks else "nowhere"
            raise Refusal("webhook_not_allowed", f"The host allows pings {where}. See `serve --allow-webhook`.")
        await node.store.set_setting(home, WEBHOOK, url or None)
    return results.WebhookState(await node.store.setting(home, WEBHOOK) is not None, node.webhooks)
