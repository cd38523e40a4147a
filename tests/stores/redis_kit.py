"""Steps that the tests of the Redis store share."""

from contextlib import asynccontextmanager, suppress

import pytest
import redis
from redis.crc import key_slot

from tests.stores.kit import eventually
from tiltyard.server.stores import open_store
from tiltyard.server.stores.base import Unavailable


def owned_by(n):
    """An encounter's id whose keys are on that one of three primaries."""
    return next(name for name in map("e{}".format, range(99)) if key_slot(name.encode()) * 3 // 16384 == n)


async def succeeds(call):
    async def attempt():
        with suppress(Unavailable):
            await call()
            return True

    await eventually(attempt)


async def refusal_of(address, **options):
    with pytest.raises(Unavailable) as caught:
        await open_store(address, **options)
    return str(caught.value)


async def refused(call):
    """Tries until the call raises `Unavailable`, and gives its words."""

    async def attempt():
        try:
            await call()
        except Unavailable as error:
            return str(error)

    return await eventually(attempt)


@asynccontextmanager
async def reading(address):
    """The store as the source of a copy."""
    store = await open_store(address, create=False)
    try:
        yield store
    finally:
        await store.close()


def raw(server):
    """A client that gives bytes."""
    return redis.Redis("127.0.0.1", server.port, protocol=2)


def contents(server):
    with raw(server) as client:
        # The dump of a hash or a set has no fixed order.
        readers = {b"hash": client.hgetall, b"set": client.smembers}
        return {key: readers.get(client.type(key), client.dump)(key) for key in client.scan_iter()}


def calls_of(server, command):
    return server.admin.info("commandstats").get(f"cmdstat_{command}", {}).get("calls", 0)
