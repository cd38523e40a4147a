"""Runs a node's background tasks, and reports their failures without flooding the log."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from time import monotonic
from typing import Any, TypeVar, TypeVarTuple

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.commit import LogError
from tiltyard.server.housekeeping.trash import Trash
from tiltyard.server.metrics import Metrics
from tiltyard.server.rooms.room import HeadLost
from tiltyard.server.stores.base import Full, Unavailable
from tiltyard.server.tasks import stop_all

log = logging.getLogger("tiltyard")

REPORT_EVERY = 10.0
"""Seconds before the same trouble is logged again, or work that failed is tried again."""

A = TypeVarTuple("A")
T = TypeVar("T")


def damage_in_words(error: LogError) -> str:
    """Never the error's own message, which may quote a secret that it could not read."""
    return f"This encounter's log is damaged{f' at commit {error.seq}' if error.seq else ''}. Tell the host."


class Supervisor:
    def __init__(self, metrics: Metrics, trash: Trash, on_damage: Callable[[str, LogError], None]) -> None:
        self._metrics, self._trash, self._on_damage = metrics, trash, on_damage
        self._tasks: set[asyncio.Task[Any]] = set()
        self._retry_at: dict[str, float] = {}
        """By encounter, for those on which work has failed."""
        self._store_reported_until = 0.0

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def spawn_guarded(self, encounter: str, work: Callable[[*A], Awaitable[None]], *arguments: *A) -> None:
        self.spawn(self.guarded(encounter, work, *arguments))

    async def guarded(self, encounter: str, work: Callable[[*A], Awaitable[None]], *arguments: *A) -> None:
        """Reports a failure in place of raising it: one encounter's trouble must not stop the work on the others."""
        try:
            await work(*arguments)
        except (Refusal, HeadLost):
            pass
        except Unavailable as error:
            self.store_failed(error)
        except LogError as error:
            self.found_damage(encounter, error)
            self._on_damage(encounter, error)
        except Exception:
            self._note_failure(encounter)
            log.exception("work on an encounter failed", extra={"encounter": encounter})

    async def stop(self) -> None:
        await stop_all(self._tasks)
        # A task that met a full store as it stopped has spawned another.
        await stop_all(self._tasks)

    def store_failed(self, error: Unavailable) -> None:
        if isinstance(error, Full):
            self.spawn(self._trash.make_room())
        if monotonic() >= self._store_reported_until:
            self._store_reported_until = monotonic() + REPORT_EVERY
            log.warning("the store is unavailable", extra={"cause": str(error)})

    def found_damage(self, encounter: str, error: LogError) -> None:
        if not self.failed_lately(encounter):
            self._note_failure(encounter)
            self._metrics.damaged.inc()
            log.error("an encounter is damaged", extra={"encounter": encounter, "commit": error.seq})

    def failed_lately(self, encounter: str) -> bool:
        return monotonic() < self._retry_at.get(encounter, 0)

    def _note_failure(self, encounter: str) -> None:
        now = monotonic()
        self._retry_at = {other: at for other, at in self._retry_at.items() if at > now}
        self._retry_at[encounter] = now + REPORT_EVERY
