"""Commands and scripts as the store sends them, with Redis's errors turned into the store's own."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

from redis.exceptions import NoScriptError, OutOfMemoryError, ResponseError

from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import Full, Unavailable
from tiltyard.server.stores.redis import keys, scripts
from tiltyard.server.stores.redis.guard import Access, Word
from tiltyard.server.stores.redis.scripts import Script
from tiltyard.server.stores.redis.shards import Address, Shards

PAGE = 100
"""Encounters that are worked on together. More would hold up the tables in play."""
_FULL = "Redis is full: it has reached its maxmemory. Raise that, or delete encounters."

T = TypeVar("T")
R = TypeVar("R")


async def in_pages(work: Callable[[T], Awaitable[R]], items: Iterable[T]) -> list[R]:
    """The result for each item. Those of a page share their round trips."""
    results: list[R] = []
    remaining = iter(items)
    while page := list(islice(remaining, PAGE)):
        results += await asyncio.gather(*map(work, page))
    return results


def _store_error(error: ResponseError) -> Exception:
    if isinstance(error, OutOfMemoryError):
        return Full(_FULL)
    if "WRONGTYPE" in str(error) or "ID specified in XADD" in str(error):
        return LogError("Something other than Tiltyard has changed its keys in Redis.")
    return Unavailable(f"Redis refused a command: {str(error).partition(', with args')[0]}")


class Client:
    def __init__(self, url: str, *, read_only: bool) -> None:
        """A read-only client is the source of a copy, which must work whatever the settings and replicas are."""
        self.shards = Shards(url)
        self.read_only = read_only

    async def peek(self, verb: str, key: str, *words: Word) -> Any:
        """A read that does not wait for replicas, since no player is told what it finds."""
        return await self._send(Access.UNGUARDED, key, verb, key, *words)

    async def read(self, verb: str, key: str, *words: Word) -> Any:
        return await self._send(Access.READ, key, verb, key, *words)

    async def write(self, verb: str, key: str, *words: Word) -> Any:
        return await self._send(Access.WRITE, key, verb, key, *words)

    async def write_even_if_full(self, verb: str, key: str, *words: Word) -> Any:
        return await self.evaluate(scripts.ONE_COMMAND, [key], verb, *words)

    async def members(self, key: str) -> list[str]:
        return [member.decode(errors="replace") for member in await self.peek("SMEMBERS", key)]

    async def encounters(self) -> list[str]:
        """The index could be damaged, and a scan could miss a slot that moves, so it takes what either finds."""
        found = set(await self.members(keys.ENCOUNTERS))
        for address in self.shards.primaries:
            cursor = None
            while cursor != b"0":
                scan = ("SCAN", cursor or 0, "MATCH", keys.EVERY_HEAD, "COUNT", 2000)
                cursor, heads = await self._send(Access.UNGUARDED, self.shards.own_key(address), *scan)
                found.update(keys.encounter_of(head.decode(errors="replace")) for head in heads)
        return sorted(found)

    async def run(self, script: Script, encounter: str, *words: Word, access: Access | None = None) -> Any:
        """Runs a script on the keys of one encounter."""
        prefix = keys.part(encounter, "")
        return await self.evaluate(script, [prefix + name for name in script.keys], *words, access=access)

    async def evaluate(self, script: Script, names: list[str], *words: Word, access: Access | None = None) -> Any:
        access = self._allowed(access or (Access.WRITE if script.writes else Access.READ))
        try:
            try:
                return await self.shards.send(access, names[0], "EVALSHA", script.sha, len(names), *names, *words)
            except NoScriptError:
                return await self.shards.send(access, names[0], "EVAL", script.source, len(names), *names, *words)
        except ResponseError as error:
            raise _store_error(error) from None

    async def inspect(self) -> list[str]:
        """What is wrong with the settings of each primary that can be reached."""

        async def fault_at(address: Address) -> str:
            shard = self.shards.at(address)
            with suppress(Unavailable, ResponseError):
                await shard.send(Access.INSPECTION, "PING")
            return shard.guard.unsafe

        return list(filter(None, await in_pages(fault_at, self.shards.primaries)))

    async def check(self) -> None:
        """Raises unless every primary takes writes now, and its replicas have all that it has."""
        for address in self.shards.primaries:
            self.shards.at(address).guard.expire_inspection()
        own_keys = map(self.shards.own_key, self.shards.primaries)
        await in_pages(lambda key: self.evaluate(scripts.TAKES_WRITES, [key]), own_keys)
        if any(self.shards.at(address).guard.nearly_full for address in self.shards.primaries):
            raise Full(_FULL)

    async def _send(self, access: Access, key: str, *command: Word) -> Any:
        try:
            return await self.shards.send(self._allowed(access), key, *command)
        except ResponseError as error:
            raise _store_error(error) from None

    def _allowed(self, access: Access) -> Access:
        if not self.read_only:
            return access
        if access is Access.WRITE:
            raise Unavailable("That Redis was opened only to be read.")
        return Access.UNGUARDED
