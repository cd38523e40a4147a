"""Gets erased words off Redis's disks, where they stay until the append-only file and the RDB file are written anew.

A request for that is stored before the words are removed, so it outlives the node that made it. One node at a time
serves all the requests that have gathered.
"""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from time import monotonic

from redis.exceptions import ResponseError

from tiltyard.server.clock import now_ms
from tiltyard.server.stores.base import Full, Unavailable
from tiltyard.server.stores.redis import keys
from tiltyard.server.stores.redis.client import Client
from tiltyard.server.stores.redis.guard import Access, info_fields, online_replicas
from tiltyard.server.stores.redis.shards import Address, Shard

log = logging.getLogger("tiltyard")

LEASE = 30_000
"""Milliseconds after which a node that asked for a rewrite, or began one, is taken for dead."""
PAUSE = 10_000
"""Milliseconds from the end of one rewrite to the next, or ten times as long as it took if that is more."""
POLL = 0.05


@asynccontextmanager
async def rewrite_after(client: Client, *, needed: bool = True) -> AsyncIterator[None]:
    """Goes around a write that removes something which must not stay on disk."""
    if not needed:
        yield
        return
    request = secrets.token_hex(8)
    await client.write_even_if_full("ZADD", keys.REWRITES, now_ms() + LEASE, request)
    yield
    with suppress(Unavailable):
        # Under a new name, since a rewrite that began too early may be about to strike out the first.
        await client.write_even_if_full("ZADD", keys.REWRITES, 0, secrets.token_hex(8))
        await client.write("ZREM", keys.REWRITES, request)


async def rewrite_if_asked(client: Client) -> None:
    requests = await client.peek("ZRANGEBYSCORE", keys.REWRITES, "-inf", now_ms(), "LIMIT", 0, 5000)
    if not requests or not await client.write_even_if_full("SET", keys.REWRITING, "", "NX", "PX", LEASE):
        return
    # A replica must have the removals before it rewrites its files.
    with suppress(Full):
        await client.check()
    began = monotonic()
    outcomes = [await _rewrite_with_replicas(client, address) for address in client.shards.primaries]
    pause = max(PAUSE, int((monotonic() - began) * 10_000))
    await client.write_even_if_full("SET", keys.REWRITING, "", "PX", pause if all(outcomes) else 6 * pause)
    if all(outcomes):
        await client.write_even_if_full("ZREM", keys.REWRITES, *requests)


async def _rewrite_with_replicas(client: Client, address: Address) -> bool:
    """Whether this server's own files are clean. A replica that nodes cannot reach is only named in the log."""
    shard = client.shards.at(address)
    try:
        info = await _info(shard)
        if info.get("aof_enabled") == "1":
            await _write_anew(shard, "BGREWRITEAOF", "aof_last_bgrewrite_status")
        # Redis does not say whether it has an RDB file. A sync with a replica leaves one, even under `save ""`.
        await _write_anew(shard, "BGSAVE", "rdb_last_bgsave_status")
    except (Unavailable, ResponseError) as error:
        cause = f"{shard.name} needs BGREWRITEAOF and BGSAVE: {error}"
        log.warning("erased words are still on a disk", extra={"cause": cause})
        return False
    for replica in online_replicas(info):
        await _rewrite_with_replicas(client, replica)
    return True


async def _write_anew(shard: Shard, command: str, status: str) -> None:
    """A job that is running already began too early, so it is waited out and another is started."""
    while True:
        before = await _when_idle(shard)
        try:
            await shard.send(Access.UNGUARDED, command)
            break
        except ResponseError:
            if not _is_busy(await _info(shard)):
                raise
    after = await _when_idle(shard)
    if after.get(status) != "ok" or after.get("run_id") != before.get("run_id"):
        raise Unavailable(f"its {command} failed, and its own log says why")


async def _when_idle(shard: Shard) -> dict[str, str]:
    while _is_busy(info := await _info(shard)):
        await asyncio.sleep(POLL)
    return info


def _is_busy(info: dict[str, str]) -> bool:
    return "1" in map(info.get, ("aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress"))


async def _info(shard: Shard) -> dict[str, str]:
    return info_fields(await shard.send(Access.UNGUARDED, "INFO"))
