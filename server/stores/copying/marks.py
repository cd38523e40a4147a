"""What a store remembers of the copies into it: whether it is only a copy, whether that is whole, and what came."""

from contextlib import suppress
from hashlib import sha256
from typing import Self

import msgspec
from msgspec import Struct

from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import Metadata, Store, Unavailable

_STATE = "copy"
"""The server setting of a store that holds only what copies have written. The first server to use it removes this."""
FINISHED = "finished"
UNFINISHED = "unfinished"
CAMPAIGN_UNFINISHED = "campaign unfinished"

_SERVED = "served"
"""Tells a live store with no encounters yet from a blank one."""

HOST_KEYS = "host_keys"
PLAIN_HOST_KEY = "host_key"
UPTIME = "uptime"


async def state_of(store: Store) -> str | None:
    """None for a store that is more than a copy."""
    return await store.setting("", _STATE)


async def set_state(store: Store, state: str) -> None:
    await store.set_setting("", _STATE, state)


async def has_served(store: Store) -> bool:
    with suppress(LogError):
        return await store.setting("", _SERVED) is not None
    return False


async def is_blank(store: Store) -> bool:
    """Whether nothing shows that a server has ever used it."""
    settings = [await store.setting("", name) for name in (HOST_KEYS, PLAIN_HOST_KEY, UPTIME, _STATE, _SERVED)]
    return not (any(settings) or await store.deletions() or await store.listings())


async def refuse_unfinished(store: Store) -> None:
    state = None
    # Damage here must not put every encounter out of reach.
    with suppress(LogError):
        state = await state_of(store)
    if state in (UNFINISHED, CAMPAIGN_UNFINISHED):
        raise Unavailable(
            "That store is a copy that was never finished, so it may lack encounters. "
            "Run the `tiltyard copy` that made it again, to finish it."
        )


async def start_serving(store: Store) -> None:
    """Raises `Unavailable` for an unfinished copy. Any other store is live from now on."""
    await refuse_unfinished(store)
    # A full or read-only store must still start.
    with suppress(Unavailable, LogError):
        if await store.setting("", _SERVED) is None:
            await store.set_setting("", _SERVED, "yes")
        if await state_of(store):
            await store.set_setting("", _STATE, None)


class Arrival(Struct, frozen=True, array_like=True):
    """An encounter as a copy left it in the target. While it is still so, the next copy may update all of it."""

    head: str
    settings: str
    """Only a digest, so that no old webhook lingers."""
    deleted: bool = False

    @classmethod
    def of(cls, metadata: Metadata, *, deleted: bool = False) -> Self:
        return cls(metadata.listing.head[:16], _digest(msgspec.json.encode(metadata.settings, order="sorted")), deleted)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]


def _arrivals_setting(origin: str) -> str:
    return f"copied_from {_digest(origin.encode(errors='replace'))}"


async def load_arrivals(target: Store, origin: str) -> dict[str, Arrival]:
    """By encounter, what earlier copies from the same source have brought."""
    try:
        return msgspec.json.decode(await target.setting("", _arrivals_setting(origin)) or "{}", type=dict[str, Arrival])
    except (LogError, msgspec.DecodeError):
        return {}


async def save_arrivals(target: Store, origin: str, arrivals: dict[str, Arrival]) -> None:
    await target.set_setting("", _arrivals_setting(origin), msgspec.json.encode(arrivals).decode())
