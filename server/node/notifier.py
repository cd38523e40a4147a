"""Tells a group's chat whose move it is, in slow play, through a Discord or Slack webhook."""

import asyncio
import logging
from contextlib import suppress

from tiltyard.server.clock import now_ms
from tiltyard.server.node.node import Node
from tiltyard.server.stores.base import WEBHOOK, Ping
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
"""Seconds after which a ping is taken from a node that has said nothing of it."""
OUTDATED_AFTER = 200
"""Commits after which an unsent ping is no longer news. It also bounds the queue that a flood of nudges can build."""
_GONE = (401, 403, 404, 410)


class Pings:
    """Sends the pings that wait in the store. A failing webhook delays neither play nor another table."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._slots = asyncio.Semaphore(TOGETHER)
        self._sending: set[str] = set()
        """The encounters that have a ping on its way."""
        self._sent_at: dict[str, float] = {}

    async def run(self) -> None:
        node = self._node
        while True:
            node.ping_stored.clear()
            if node.webhooks and not node.draining:
                await node.supervisor.guarded("", self._claim)
            with suppress(TimeoutError):
                async with asyncio.timeout(SPACING):
                    await node.ping_stored.wait()

    async def _claim(self) -> None:
        node, clock = self._node, asyncio.get_running_loop().time()
        self._sent_at = {encounter: at for encounter, at in self._sent_at.items() if at > clock - SPACING}
        for ping in await node.store.claim_pings(now_ms(), now_ms() + 1000 * CLAIM):
            if ping.encounter not in self._sending:
                self._sending.add(ping.encounter)
                node.supervisor.spawn_guarded(ping.encounter, self._send, ping)

    async def _send(self, ping: Ping) -> None:
        # A node that is stopping waits a little for this, as for a command, so that the outcome is stored.
        self._node.in_flight += 1
        try:
            await self._settle(ping)
        finally:
            self._node.in_flight -= 1
            self._sending.remove(ping.encounter)
        self._node.ping_stored.set()

    async def _settle(self, ping: Ping) -> None:
        store, encounter = self._node.store, ping.encounter
        url, listing = await store.setting(encounter, WEBHOOK), await store.listing(encounter)
        if url and allowed(url, self._node.webhooks) and listing and listing.seq - ping.seq < OUTDATED_AFTER:
            status, asked_to_wait = await self._deliver(url, ping)
            may_yet_pass = status == 0 or status == 429 or status >= 500
            if may_yet_pass and ping.attempts + 1 < ATTEMPTS:
                wait = min(asked_to_wait or SPACING * 2**ping.attempts, LONGEST_WAIT)
                await store.postpone_ping(ping, now_ms() + int(1000 * wait))
                return
            if status in _GONE:
                # Discord restricts a sender who keeps calling a webhook that is gone.
                await store.swap_setting(encounter, WEBHOOK, url, None)
            if not 200 <= status < 300:
                log.warning("a ping for encounter %s failed with status %d", encounter, status)
        await store.drop_ping(ping)

    async def _deliver(self, url: str, ping: Ping) -> Outcome:
        loop = asyncio.get_running_loop()
        if ping.encounter in self._sent_at:
            await asyncio.sleep(self._sent_at[ping.encounter] + SPACING - loop.time())
        try:
            async with self._slots:
                return await post(url, ping.text)
        finally:
            self._sent_at[ping.encounter] = loop.time()
