"""The GM's webhook, through which a group that plays by post is pinged."""

from time import monotonic

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.server.handlers.session import Session
from tiltyard.server.node.node import Node
from tiltyard.server.node.webhook import Webhook
from tiltyard.server.protocol import messages, results
from tiltyard.server.transport import webhooks

BETWEEN_TESTS = 5
"""Seconds from one test ping of a campaign to the next."""


async def webhook(session: Session, message: messages.Webhook) -> results.WebhookState:
    room, node = session.gm_room, session.node
    hook = await Webhook.of(node.store, room.encounter, node.webhooks)
    if message.url is not None:
        url = message.url.strip() or None
        if url:
            _require_allowed(node, url)
        is_working_already = url == hook.url and not await hook.trouble()
        if not is_working_already:
            await hook.save(url)
            await room.announce()
    return await hook.state()


async def test_ping(session: Session, message: messages.TestPing) -> results.WebhookState:
    """It is sent at once, past any pings that wait, so that the reply can say how it went."""
    room, node = session.gm_room, session.node
    hook = await Webhook.of(node.store, room.encounter, node.webhooks)
    if hook.url is None:
        raise Refusal("no_webhook", "There is no webhook to test. Save its address first.")
    _require_allowed(node, hook.url)
    _count_test(node, hook.home)
    was_failing = await hook.trouble() is not None
    outcome = await webhooks.post(hook.url, f"{session.projection.name}: this is a test. Pings will come here.")
    if not await hook.was_replaced():
        await hook.learn_from(outcome)
    if was_failing and outcome.delivered:
        await room.announce()
    return await hook.state()


def _require_allowed(node: Node, url: str) -> None:
    if not webhooks.allowed(url, node.webhooks):
        where = f"only to {' and '.join(node.webhooks)}" if node.webhooks else "nowhere"
        raise Refusal("webhook_not_allowed", f"The host allows pings {where}. See `serve --allow-webhook`.")


def _count_test(node: Node, campaign: str) -> None:
    now = monotonic()
    node.test_pings = {each: at for each, at in node.test_pings.items() if now - at < BETWEEN_TESTS}
    if campaign in node.test_pings:
        raise Refusal("too_soon", f"A test ping has just been sent. Wait {BETWEEN_TESTS} seconds before the next.")
    node.test_pings[campaign] = now
