"""A campaign's webhook: its address, and what last went wrong with it, which is kept for the GM to see."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Self

import msgspec

from tiltyard.events.codec import UNREADABLE, encode
from tiltyard.server.clock import now_ms
from tiltyard.server.protocol.results import Trouble, TroubleCause, WebhookState
from tiltyard.server.stores.base import WEBHOOK, WEBHOOK_TROUBLE, Store
from tiltyard.server.stores.campaigns import settings_home
from tiltyard.server.transport.webhooks import ANSWER_WITHIN, Outcome, allowed

_GONE = (401, 403, 404, 410)
_SILENCES = {
    "certificate": "The webhook's server has a certificate that this server does not trust.",
    "timeout": f"The webhook did not answer within {ANSWER_WITHIN} seconds.",
    "unreachable": "The webhook could not be reached from this server.",
}
_NOT_ALLOWED = "The host does not allow pings to the saved address. See `serve --allow-webhook`."


class Webhook:
    def __init__(self, store: Store, home: str, url: str | None, prefixes: Sequence[str]) -> None:
        self._store, self._prefixes = store, tuple(prefixes)
        self.home = home
        """The stored id that has its settings."""
        self.url = url

    @classmethod
    async def of(cls, store: Store, encounter: str, prefixes: Sequence[str]) -> Self:
        """`prefixes` are those that the host allows."""
        home = await settings_home(store, encounter)
        return cls(store, home, await store.setting(home, WEBHOOK), prefixes)

    @property
    def usable_url(self) -> str | None:
        """None also if the host has stopped allowing it, or the campaign has come from a server that did."""
        return self.url if self.url and allowed(self.url, self._prefixes) else None

    async def state(self) -> WebhookState:
        is_barred = self.url and not self.usable_url
        trouble = Trouble("not_allowed", _NOT_ALLOWED) if is_barred else await self.trouble()
        return WebhookState(self.url is not None, self._prefixes, trouble)

    async def trouble(self) -> Trouble | None:
        with suppress(*UNREADABLE):
            return msgspec.json.decode(await self._store.setting(self.home, WEBHOOK_TROUBLE) or "", type=Trouble)
        return None

    async def save(self, url: str | None) -> None:
        """None removes it."""
        await self._store.set_setting(self.home, WEBHOOK, url)
        self.url = url
        await self._keep_trouble(None)

    async def was_replaced(self) -> bool:
        return await self._store.setting(self.home, WEBHOOK) != self.url

    async def learn_from(self, outcome: Outcome) -> None:
        """Stores what a call has shown."""
        # The trouble comes first, so that no crash leaves a webhook removed and the GM untold.
        await self._keep_trouble(None if outcome.delivered else _trouble_of(outcome))
        # Discord restricts a sender who keeps calling a webhook that is gone.
        url = None if outcome.status in _GONE else outcome.address or self.url
        if url != self.url and await self._store.swap_setting(self.home, WEBHOOK, self.url, url):
            self.url = url

    async def _keep_trouble(self, trouble: Trouble | None) -> None:
        """The same trouble again keeps the time at which it began."""
        known = await self.trouble()
        if (known and known.message) != (trouble and trouble.message):
            await self._store.set_setting(self.home, WEBHOOK_TROUBLE, encode(trouble).decode() if trouble else None)


def _trouble_of(outcome: Outcome) -> Trouble:
    if outcome.silence:
        return Trouble(outcome.silence, _SILENCES[outcome.silence], now_ms())
    cause, meaning = _meaning_of(outcome.status)
    return Trouble(cause, f"The webhook answered {outcome.status}: {meaning}", now_ms(), outcome.status)


def _meaning_of(status: int) -> tuple[TroubleCause, str]:
    if status in _GONE:
        return "removed", "it was deleted, or its address is wrong. It is no longer called, so save a new one."
    if status == 429:
        return "busy", "it is getting too many messages."
    if status >= 500:
        return "busy", "the chat service has a fault of its own."
    if 300 <= status < 400:
        return "refused", "it has moved, and redirects are not followed. Save its new address."
    return "refused", "it would not take the message. Check its address."
