"""Tells a group's chat whose move it is, in slow play, through a Discord or Slack webhook."""

import asyncio
import json
import logging
import re
import urllib.request
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlsplit

from tiltyard import __version__
from tiltyard.server.clock import now_ms
from tiltyard.server.node.node import Node
from tiltyard.server.stores.base import WEBHOOK, Ping

log = logging.getLogger("tiltyard")

MAX_CONTENT = 2000
"""Discord's limit. Slack's is higher."""
SPACING = 1.0
"""Slack takes one message a second on a webhook."""
ATTEMPTS = 16
"""With waits that double up to `LONGEST_WAIT`, they span more than two hours."""
LONGEST_WAIT = 1800
ANSWER_WITHIN = 10
CLAIM = ANSWER_WITHIN + 5
"""Seconds after which a ping is taken from a node that has said nothing of it."""
OUTDATED_AFTER = 200
"""Commits after which an unsent ping is no longer news. It also bounds the queue that a flood of nudges can build."""
_GONE = (401, 403, 404, 410)
_SUPPRESS_EMBEDS = 1 << 2


def allowed(url: str, prefixes: Sequence[str]) -> bool:
    """The same scheme and host as a prefix, and a path under its path."""
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w-]+)*/?(\?[\w=&-]*)?", url, re.ASCII):
        return False
    origin, path = _split(url)
    return any(origin == start and path.startswith(under) for start, under in map(_split, prefixes))


def _split(url: str) -> tuple[str, str]:
    scheme, _, rest = url.partition("://")
    host, _, path = rest.partition("?")[0].partition("/")
    return f"{scheme}://{host}".lower(), f"/{path}".rstrip("/") + "/"


def payload(url: str, text: str) -> dict[str, object]:
    """Names stay text: no mention, link or markup can ride in on one."""
    text = " ".join(text.split()).replace("@", "@\u200b").replace("://", ":\u200b//")
    parts = urlsplit(url)
    if (parts.hostname or "").endswith("slack.com") or parts.path.rstrip("/").endswith("/slack"):
        escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return {"text": escaped, "mrkdwn": False, "unfurl_links": False}
    escaped = re.sub(r"[\\*_~`|<>\[\]#]|^-", r"\\\g<0>", text)
    fitted = escaped.encode("utf-16-le")[: 2 * MAX_CONTENT].decode("utf-16-le", "ignore")
    return {"content": fitted, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}


class _StayPut(urllib.request.HTTPRedirectHandler):
    """A redirect could lead to an address that the host did not allow."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _post(url: str, text: str) -> tuple[int, float]:
    """The status, 0 for no answer, and the seconds that the receiver asks us to wait."""
    headers = {"Content-Type": "application/json", "User-Agent": f"Tiltyard/{__version__}"}
    request = urllib.request.Request(url, json.dumps(payload(url, text)).encode(), headers)
    try:
        with urllib.request.build_opener(_StayPut).open(request, timeout=ANSWER_WITHIN) as response:
            return response.status, 0
    except HTTPError as error:
        with error:
            wait = error.headers.get("Retry-After", "")
            return error.code, float(wait) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", wait) else 0
    except (OSError, HTTPException, ValueError):
        return 0, 0


class Pings:
    """Sends the pings that wait in the store. A failing webhook delays neither play nor another table."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._threads = ThreadPoolExecutor(32)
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

    async def _deliver(self, url: str, ping: Ping) -> tuple[int, float]:
        loop = asyncio.get_running_loop()
        if ping.encounter in self._sent_at:
            await asyncio.sleep(self._sent_at[ping.encounter] + SPACING - loop.time())
        try:
            return await loop.run_in_executor(self._threads, _post, url, ping.text)
        finally:
            self._sent_at[ping.encounter] = loop.time()
