"""Copies the settings of the whole server: the hashes of its host keys, and its heartbeat."""

from contextlib import suppress

from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import Store
from tiltyard.server.stores.copying.marks import HOST_KEYS, PLAIN_HOST_KEY, UPTIME
from tiltyard.server.tokens import token_hash


async def hash_plain_key(store: Store) -> None:
    """A backup of version 1 holds the host key itself, and may never meet a server that would see to that."""
    if await store.setting("", PLAIN_HOST_KEY):
        await _set_key_hashes(store, await _key_hashes(store))
        await store.set_setting("", PLAIN_HOST_KEY, None)


async def carry_server_settings(source: Store, target: Store, *, keeps_own_keys: bool) -> None:
    hashes = await _key_hashes(source)
    if keeps_own_keys:
        hashes |= await _key_hashes(target)
    await _set_key_hashes(target, hashes)
    # A heartbeat that is lost counts as an outage, which is the safe way to be wrong.
    with suppress(LogError):
        if uptime := await source.setting("", UPTIME):
            await target.set_setting("", UPTIME, uptime)


async def _key_hashes(store: Store) -> set[str]:
    hashes = set((await store.setting("", HOST_KEYS) or "").split())
    if plain := await store.setting("", PLAIN_HOST_KEY):
        hashes.add(token_hash(plain))
    return hashes


async def _set_key_hashes(store: Store, hashes: set[str]) -> None:
    await store.set_setting("", HOST_KEYS, " ".join(sorted(hashes)) or None)
