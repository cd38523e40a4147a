"""Tells a group's chat whose move it is, in slow play, through a Discord or Slack webhook."""

import asyncio
import logging
from contextlib import suppress

from tiltyard.server.clock import now_ms
from tiltyard.server.node.node import Node
from tiltyard.server.stores.base import WEBHOOK, Notification
from tiltyard.server.stores.campaigns import settings_home
from tiltyard.server.transport.webhooks import ANSWER_WITHIN, Outcome, allowed, post

log = logging.getLogger("tiltyard")

SPACING = 1.0
"""Slack takes one message a second on a webhook."""
ATTEMPTS = 16
"""With waits that double up to `LONGEST_WAIT`, they span more than two hours."""
LONGEST_WAIT = 1800
TOGETHER = 32
"""Webhooks that are called at once."""
CLAIM = ANSWER_WITHIN + 5
"""Seconds after which a notification that one node has claimed is free for another."""
OUTDATED_AFTER = 200
"""Commits after which a notification is no longer news. This also bounds the queue that a flood of nudges builds."""
_GONE = (401, 403, 404, 410)


class Notifier:
    """Sends the notifications that wait in the store. A failing webhook delays neither play nor another table."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._slots = asyncio.Semaphore(TOGETHER)
        self._sending: set[str] = set()
        """The encounters that have a notification on its way."""
        self._sent_at: dict[str, float] = {}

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
        self._sent_at = {encounter: at for encounter, at in self._sent_at.items() if at > clock - SPACING}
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
        home = await settings_home(store, encounter)
        url, listing = await store.setting(home, WEBHOOK), await store.listing(encounter)
        is_news = listing is not None and listing.seq - notification.seq < OUTDATED_AFTER
        if is_news and url and allowed(url, self._node.webhooks):
            status, retry_after = await self._deliver(url, notification)
            may_pass_later = status in (0, 429) or status >= 500
            if may_pass_later and notification.attempts + 1 < ATTEMPTS:
                wait = min(retry_after or SPACING * 2**notification.attempts, LONGEST_WAIT)
                await store.postpone_notification(notification, now_ms() + int(1000 * wait))
                return
            if status in _GONE:
                # Discord restricts a sender who keeps calling a webhook that is gone.
                await store.swap_setting(home, WEBHOOK, url, None)
            if not 200 <= status < 300:
                log.warning("a ping for encounter %s failed with status %d", encounter, status)
        await store.drop_notification(notification)

    async def _deliver(self, url: str, notification: Notification) -> Outcome:
        loop = asyncio.get_running_loop()
        if notification.encounter in self._sent_at:
            await asyncio.sleep(self._sent_at[notification.encounter] + SPACING - loop.time())
        try:
            async with self._slots:
                return await post(url, notification.text)
        finally:
            self._sent_at[notification.encounter] = loop.time()
