"""Settings of the whole server that it can do without, and makes again."""

import logging
from contextlib import suppress

from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import Store, Unavailable

log = logging.getLogger("tiltyard")


async def read_or_clear(store: Store, name: str) -> str | None:
    """A damaged one is logged and removed, since it would otherwise stop every table."""
    try:
        return await store.setting("", name)
    except LogError:
        log.error("a setting of the server is damaged, and is removed", extra={"setting": name})
        with suppress(Unavailable):
            await store.set_setting("", name, None)
        return None
