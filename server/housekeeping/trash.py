"""Deleted encounters. They can be restored for a week, unless the store needs their room."""

import asyncio
import logging
from contextlib import suppress

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.commit import LogError
from tiltyard.server.clock import now_ms
from tiltyard.server.stores import deleting
from tiltyard.server.stores.base import Deletion, Full, Store, Unavailable
from tiltyard.server.stores.deleting import DAYS_KEPT, KEPT_FOR

log = logging.getLogger("tiltyard")


class Trash:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._making_room = asyncio.Lock()

    async def contents(self) -> list[Deletion]:
        """What can be restored, the latest deletion first."""
        return sorted((each for each in await self._store.deletions() if each.until), key=lambda each: -each.time)

    async def delete(self, encounter: str, *, for_good: bool, time: int = 0) -> int:
        """Returns the time until which it can be restored, or 0. Those that are deleted together share a `time`."""
        store, now = self._store, time or now_ms()
        can_be_deleted = await self._is_live(encounter) or (for_good and await self._is_in_trash(encounter))
        if not can_be_deleted:
            raise Refusal("unknown_encounter", f"There is no encounter {encounter!r} here.")
        # The host of a full store deletes to make room. Older deletions give theirs first.
        await self.make_room()
        for_good = for_good or await self._is_full()
        until = now + KEPT_FOR
        await deleting.delete(store, encounter, now, until, for_good=for_good)
        log.info("an encounter was deleted", extra={"encounter": encounter, "for_good": for_good})
        return 0 if for_good else until

    async def restore(self, encounter: str) -> None:
        if await self._store.restore(encounter):
            log.info("an encounter was restored", extra={"encounter": encounter})
        elif not await self._is_live(encounter):
            raise Refusal(
                "unknown_encounter",
                f"There is no deleted encounter {encounter!r} here. One is kept for {DAYS_KEPT} days. After that, "
                f"`tiltyard copy BACKUP STORE --only {encounter}` brings it back from a backup.",
            )

    async def make_room(self) -> None:
        """Purges the oldest deletions for as long as the store is full. Live games matter more than they do."""
        if self._making_room.locked():
            return
        async with self._making_room:
            with suppress(Unavailable, LogError):
                while await self._is_full() and (contents := await self.contents()):
                    oldest = contents[-1].encounter
                    await self._store.purge(oldest)
                    log.warning("a deleted encounter was purged to make room", extra={"encounter": oldest})

    async def _is_in_trash(self, encounter: str) -> bool:
        return any(each.encounter == encounter for each in await self.contents())

    async def _is_live(self, encounter: str) -> bool:
        try:
            return await self._store.listing(encounter) is not None
        except LogError:
            return True

    async def _is_full(self) -> bool:
        try:
            await self._store.check()
        except Unavailable as trouble:
            return isinstance(trouble, Full)
        return False
