"""Deleting an encounter, bringing it back, and removing it for good. All of it works on a full Redis."""

from contextlib import suppress
from functools import partial

from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import ROOT, Deletion, Unavailable
from tiltyard.server.stores.redis import keys, scripts, timers, tokens
from tiltyard.server.stores.redis.client import Client, in_pages
from tiltyard.server.stores.redis.rewriting import rewrite_after
from tiltyard.server.stores.redis.state import State, state_of, stored_form


async def discard(client: Client, encounter: str, time: int, until: int, channel: str, notice: bytes) -> bool:
    before = await state_of(client, encounter)
    await client.write_even_if_full("SADD", keys.DELETIONS, encounter)
    await client.write_even_if_full("ZADD", keys.EXPIRIES, "LT", until, encounter)
    restorable, for_good = Deletion(encounter, time, until, before.name), Deletion(encounter, time)
    words = (stored_form(restorable), stored_form(for_good), channel, notice)
    found = await client.run(scripts.DISCARD, encounter, *words)
    with suppress(Unavailable):
        await reindex(client, encounter)
    return bool(found)


async def restore(client: Client, encounter: str) -> bool:
    await timers.point_to_all(client, encounter)
    if not await client.run(scripts.RESTORE, encounter):
        return False
    with suppress(Unavailable):
        # While it was still deleted, another node may have swept the pointers away again.
        await timers.point_to_all(client, encounter)
        await reindex(client, encounter)
    return True


async def purge(client: Client, state: State) -> None:
    encounter, deletion = state.encounter, state.deletion
    anything_left = state.exists or state.stored_settings or (deletion and deletion.until)
    if state.live or not anything_left:
        return
    for_good = stored_form(Deletion(encounter, deletion.time)) if deletion else b""
    seen = (state.stored_deletion or b"", state.head_field(b"unfinished") or b"")
    async with rewrite_after(client):
        held = await client.run(scripts.PURGE, encounter, *seen, for_good)
    if held is None:
        return
    with suppress(Unavailable):
        await tokens.forget(client, encounter, (each.decode(errors="replace") for each in held))
        await _unlist(client, state)
        await reindex(client, encounter)


async def _unlist(client: Client, purged: State) -> None:
    indexes = [keys.ENCOUNTERS]
    with suppress(LogError):
        if root := purged.settings().get(ROOT):
            indexes.append(keys.family(root))
    for index in indexes:
        await client.write("SREM", index, purged.encounter)
    # The same id may have been loaded again meanwhile.
    if (await state_of(client, purged.encounter)).exists:
        for index in indexes:
            await client.write_even_if_full("SADD", index, purged.encounter)


async def reindex(client: Client, encounter: str) -> None:
    """Brings the indexes of deletions and expiries in line with the encounter, even if it changes meanwhile."""
    indexed = None
    while True:
        state = await state_of(client, encounter)
        if indexed == (state.deleted, state.expiry):
            return
        indexed = state.deleted, state.expiry
        await client.write_even_if_full("SADD" if state.deleted else "SREM", keys.DELETIONS, encounter)
        if state.expiry is None:
            await client.write("ZREM", keys.EXPIRIES, encounter)
        else:
            await client.write_even_if_full("ZADD", keys.EXPIRIES, state.expiry, encounter)


async def deletions(client: Client) -> list[Deletion]:
    states = await in_pages(partial(state_of, client), sorted(await client.members(keys.DELETIONS)))
    return [deletion for state in states if (deletion := state.deletion)]


async def tidy(client: Client, now: int) -> None:
    for member in await client.peek("ZRANGEBYSCORE", keys.EXPIRIES, "-inf", now):
        state = await state_of(client, member.decode(errors="replace"))
        if state.expiry is not None and state.expiry <= now:
            await purge(client, state)
        else:
            await reindex(client, state.encounter)
