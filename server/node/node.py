"""The parts of one server process, put together."""

import asyncio
from contextlib import suppress
from random import Random
from time import monotonic

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.commit import LogError
from tiltyard.server.clock import now_ms
from tiltyard.server.housekeeping.host_keys import HostKeys
from tiltyard.server.housekeeping.simulating import Simulator
from tiltyard.server.housekeeping.trash import Trash
from tiltyard.server.housekeeping.uptime import Uptime
from tiltyard.server.limits import Limits
from tiltyard.server.metrics import Metrics
from tiltyard.server.node.directory import SWEEP, Directory
from tiltyard.server.node.supervisor import REPORT_EVERY, Supervisor, damage_in_words
from tiltyard.server.stores.base import Batch, Store, Unavailable
from tiltyard.server.stores.campaigns import holder_of
from tiltyard.server.tokens import token_hash


class Node:
    def __init__(self, store: Store, host_keys: HostKeys, limits: Limits, randomness: Random) -> None:
        self.store, self.host_keys, self.limits, self.randomness = store, host_keys, limits, randomness
        self.metrics = Metrics()
        self.uptime = Uptime(store)
        self.trash = Trash(store)
        self.simulator = Simulator()
        self.supervisor = Supervisor(self.metrics, self.trash, self._close_damaged)
        self.rooms = Directory(store, self.supervisor, self, unload_after=limits.idle)
        self.metrics.encounters.set_function(lambda: len(self.rooms.in_memory))
        self.notification_stored = asyncio.Event()
        self.addresses: list[str] = []
        """Where other devices can reach this server."""
        self.webhooks: tuple[str, ...] = ()
        """What a webhook's address must start with."""
        self.test_pings: dict[str, float] = {}
        """By campaign, when its latest test ping went out, if that was just now."""
        self.connections = 0
        """Open websockets."""
        self.metrics.connections.set_function(lambda: self.connections)
        self.draining = False
        """It is about to stop, and takes no new message."""
        self.in_flight = 0
        """Messages that it has not yet answered, and webhooks that it is calling. A stop waits a little for them."""

    def start(self) -> None:
        self.rooms.start()
        self.supervisor.spawn(self._look_after_store())

    async def stop(self) -> None:
        await self.supervisor.stop()
        await self.rooms.presence.finish()
        with suppress(Unavailable, LogError):
            await self.uptime.sign_off()

    def salt(self) -> str:
        return self.randomness.randbytes(16).hex()

    def on_append(self, batch: Batch) -> None:
        self.metrics.commits.inc(len(batch.records))
        if batch.notification:
            self.notification_stored.set()

    async def holder(self, token: str) -> tuple[str, str]:
        """The encounter or the campaign's record that holds a token, and the seat."""
        if found := await holder_of(self.store, token_hash(token)):
            return found
        raise Refusal("bad_token", "This link opens no encounter here. It may have been replaced: ask the GM.")

    def _close_damaged(self, encounter: str, error: LogError) -> None:
        self.rooms.close(encounter, "damaged", damage_in_words(error))

    async def _look_after_store(self) -> None:
        """This also has the store's trouble logged when nobody is playing."""
        guarded, next_check = self.supervisor.guarded, 0.0
        while True:
            await guarded("", self.uptime.update)
            await guarded("", self.host_keys.refresh)
            if monotonic() >= next_check:
                next_check = monotonic() + REPORT_EVERY
                await guarded("", self.store.tidy, now_ms())
                await guarded("", self.store.check)
            await asyncio.sleep(SWEEP)
