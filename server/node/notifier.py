"""Tells a group's chat whose move it is, in slow play, through a Discord or Slack webhook."""

import asyncio
import logging
from contextlib import suppress

from tiltyard.server.clock import now_ms
from tiltyard.server.node.node import Node
from tiltyard.server.node.webhook import Webhook
from tiltyard.server.stores.base import Notification
from tiltyard.server.transport.webhooks import ANSWER_WITHIN, Outcome, post

log = logging.getLogger("tiltyard")

SPACING = 1.0
"""Slack takes one message a second on a webhook."""
ATTEMPTS = 16
"""With waits that double up to `LONGEST_WAIT`, they span more than two hours."""
LONGEST_WAIT = 1800
BRIEF_WAIT = 60
"""Seconds of waiting out a rate limit that are no trouble to show the GM."""
TOGETHER = 32
"""Webhooks that are called at once."""
CLAIM = ANSWER_WITHIN + 5
"""Seconds after which a notification that one node has claimed is free for another."""
OUTDATED_AFTER = 200
"""Commits after which a notification is no longer news. This also bounds the queue that a flood of nudges builds."""


def _wait_after(notification: Notification, outcome: Outcome) -> float:
    return min(max(outcome.retry_after, SPACING * 2.0**notification.attempts), LONGEST_WAIT)


class Notifier:
    """Sends the notifications that wait in the store. A failing webhook delays neither play nor another table."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._slots = asyncio.Semaphore(TOGETHER)
        self._sending: set[str] = set()
        """The encounters that have a notification on its way."""
        self._sent_at: dict[str, float] = {}
        """By address."""

    async def run(self) -> None:
        node = self._node
        while True:
            node.notification_stored.clear()
            if node.webhooks and not node.draining:
                await node.supervisor.guarded("", self._claim)
            with suppress(TimeoutError):
                async with asyncio.timeout(SPACING):
                    await node.notification_stored.wait()

    async def _claim(self) -> None:
        node, clock = self._node, asyncio.get_running_loop().time()
        self._sent_at = {url: at for url, at in self._sent_at.items() if at > clock - SPACING}
        for notification in await node.store.claim_notifications(now_ms(), now_ms() + 1000 * CLAIM):
            if notification.encounter not in self._sending:
                self._sending.add(notification.encounter)
                node.supervisor.spawn_guarded(notification.encounter, self._send, notification)

    async def _send(self, notification: Notification) -> None:
        # A node that is stopping waits a little for this, as for a command, so that the outcome is stored.
        self._node.in_flight += 1
        try:
            await self._attempt(notification)
        finally:
            self._node.in_flight -= 1
            self._sending.remove(notification.encounter)
        self._node.notification_stored.set()

    async def _attempt(self, notification: Notification) -> None:
        """Afterwards the notification is either postponed or dropped."""
        store, encounter = self._node.store, notification.encounter
        webhook, listing = await Webhook.of(store, encounter, self._node.webhooks), await store.listing(encounter)
        is_news = listing is not None and listing.seq - notification.seq < OUTDATED_AFTER
        if not (is_news and webhook.usable_url):
            await store.drop_notification(notification)
            return
        outcome = await self._deliver(webhook.usable_url, notification.text)
        if await webhook.was_replaced():
            # The outcome says nothing of the new address, and what waits now is meant for that one.
            await store.postpone_notification(notification, now_ms())
            return
        await self._postpone_or_drop(notification, outcome)
        is_brief_rate_limit = outcome.status == 429 and _wait_after(notification, outcome) <= BRIEF_WAIT
        if not is_brief_rate_limit:
            await webhook.learn_from(outcome)

    async def _postpone_or_drop(self, notification: Notification, outcome: Outcome) -> None:
        store = self._node.store
        may_pass_later = outcome.status in (0, 429) or outcome.status >= 500
        if may_pass_later and notification.attempts + 1 < ATTEMPTS:
            await store.postpone_notification(notification, now_ms() + int(1000 * _wait_after(notification, outcome)))
            return
        if not outcome.delivered:
            log.warning("a ping for encounter %s failed with status %d", notification.encounter, outcome.status)
        await store.drop_notification(notification)

    async def _deliver(self, url: str, text: str) -> Outcome:
        loop = asyncio.get_running_loop()
        if url in self._sent_at:
            await asyncio.sleep(self._sent_at[url] + SPACING - loop.time())
        try:
            async with self._slots:
                return await post(url, text)
        finally:
            self._sent_at[url] = loop.time()
