"""Gets a command to the Redis server that holds its key: the only one, or a primary of a Cluster.

The library's connections are used bare. Its clients take a connection for each command in flight, and may send a write
again after an unclear answer. Here commands that arrive together share one round trip, and so one sync of Redis's disk.
"""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from time import monotonic
from typing import Any, NamedTuple

import hiredis
from redis.asyncio.connection import Connection, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.crc import key_slot
from redis.exceptions import AskError, ClusterDownError, MovedError, ReadOnlyError, RedisError, ResponseError

from tiltyard.server.stores.base import Unavailable
from tiltyard.server.stores.redis.guard import REPLICATED, VOUCH, Access, Command, Guard, Word

TIMEOUT = 3.0
RETRY_AFTER = 0.1
"""Seconds after a failure in which commands are refused without another try."""
REDIRECTS = 5

Address = tuple[str, int]

BROKEN = (RedisError, OSError)


class _Request(NamedTuple):
    access: Access
    command: Command
    done: asyncio.Future[Any]

    def settle(self, reply: Any) -> None:
        if self.done.done():
            return
        if isinstance(reply, Exception):
            self.done.set_exception(reply)
        else:
            self.done.set_result(reply)


class Shard:
    """One server, and one connection to it."""

    def __init__(self, connection: Connection, own_key: Callable[[], str], *, vouched: bool) -> None:
        self.name = f"Redis at {connection.host}:{connection.port}"
        self.guard = Guard(self.name, self._round_trip, own_key, vouched=vouched)
        self._connection = connection
        self._waiting: list[_Request] = []
        self._sender: asyncio.Task[None] | None = None
        self._failure, self._failed_at = "", -RETRY_AFTER

    def send(self, access: Access, *command: Word) -> asyncio.Future[Any]:
        """Ends in the reply, in Redis's own `ResponseError`, or in `Unavailable`. Cancelled, it is still sent."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append(_Request(access, command, done))
        if self._sender is None:
            self._sender = asyncio.create_task(self._send_waiting())
        return done

    async def close(self) -> None:
        if self._sender:
            await self._sender
        await self._connection.disconnect(nowait=True)

    async def _send_waiting(self) -> None:
        try:
            while self._waiting:
                group, self._waiting = self._waiting, []
                if monotonic() >= self._failed_at + RETRY_AFTER:
                    try:
                        await self._exchange(group)
                    except Exception as error:
                        await self._hang_up(str(error) or f"no answer in {TIMEOUT:g} seconds")
                for request in group:
                    if not request.done.done():
                        request.settle(Unavailable(self._failure))
        finally:
            self._sender = None

    async def _exchange(self, group: list[_Request]) -> None:
        guard = self.guard
        if any(request.access is not Access.UNGUARDED for request in group):
            await guard.inspect_if_due()
        allowed = []
        for request in group:
            if refusal := guard.refusal(request.access):
                request.settle(Unavailable(refusal))
            else:
                allowed.append(request)
        commands = [request.command for request in allowed]
        if any(request.access in REPLICATED for request in allowed):
            replies, unreplicated = await guard.send_and_wait(commands)
        else:
            replies, unreplicated = await self._round_trip(commands), ""
        for request, reply in zip(allowed, replies, strict=True):
            request.settle(Unavailable(unreplicated) if unreplicated and request.access in REPLICATED else reply)

    async def _round_trip(self, commands: Sequence[Command]) -> list[Any]:
        connection, replies = self._connection, list[Any]()
        if not commands:
            return replies
        async with asyncio.timeout(TIMEOUT):
            # The connection's own packer checks each word in Python first, which costs more than all the rest.
            packed = b"".join(map(hiredis.pack_command, commands))  # type: ignore[arg-type]
            await connection.send_packed_command(packed, False)
            for _ in commands:
                try:
                    replies.append(await connection.read_response())
                except ResponseError as refusal:
                    replies.append(refusal)
        return replies

    async def _hang_up(self, cause: str) -> None:
        self._failure, self._failed_at = f"{self.name}: {cause}", monotonic()
        # The next connection may lead to another server, or to this one with other settings.
        self.guard.expire_inspection()
        # Replies that came later would be taken for those of the next commands.
        with suppress(*BROKEN):
            await self._connection.disconnect(nowait=True)


class Shards:
    def __init__(self, url: str) -> None:
        try:
            self._options: dict[str, Any] = dict(parse_url(url))
            self._vouched = self._options.pop(VOUCH, "") == "yes"
            self._connection_class: type[Connection] = self._options.pop("connection_class", Connection)
            self._seed: Address = (self._options.pop("host", "localhost"), self._options.pop("port", 6379))
            self.connection_to(self._seed)
        except (ValueError, TypeError, RedisError):
            # The library's words may quote a part of the password.
            raise Unavailable(
                "That Redis address cannot be read. It looks like redis://:PASSWORD@HOST:PORT/DB, "
                "with any of / ? # @ in the password percent-encoded."
            ) from None
        self.database: int = self._options.get("db", 0)
        self._shards: dict[Address, Shard] = {}
        self._slots: list[Address] = []
        """On a Cluster, the primary of each slot."""
        self._own_keys: dict[Address, str] = {}
        self._slot_refresh: asyncio.Task[None] | None = None
        self.primaries = [self._seed]
        self._known = [self._seed]

    def connection_to(self, address: Address) -> Connection:
        fixed: dict[str, Any] = {
            "protocol": 2,
            "decode_responses": False,
            "socket_timeout": None,
            "retry": Retry(NoBackoff(), 0),
        }
        return self._connection_class(host=address[0], port=address[1], **self._options | fixed)

    def at(self, address: Address) -> Shard:
        if address not in self._shards:
            connection = self.connection_to(address)
            self._shards[address] = Shard(connection, partial(self.own_key, address), vouched=self._vouched)
        return self._shards[address]

    def own_key(self, address: Address) -> str:
        """An unused key that this primary would hold."""
        if address not in self._own_keys:
            names = (f"tiltyard:scratch:{n}" for n in count())
            holds_none = address not in self.primaries
            self._own_keys[address] = next(name for name in names if holds_none or self._primary_of(name) == address)
        return self._own_keys[address]

    async def discover(self) -> None:
        try:
            await self._read_slots(self._seed)
        except ResponseError:
            # It is no Cluster. If it only would not say, its first redirect will.
            return

    async def send(self, access: Access, key: str, *command: Word) -> Any:
        """Raises `ResponseError` or `Unavailable`. Only a command that Redis says it has not run is sent again."""
        address, asking = self._primary_of(key), False
        for _ in range(REDIRECTS):
            shard = self.at(address)
            try:
                if asking:
                    shard.send(Access.UNGUARDED, "ASKING").cancel()
                return await shard.send(access, *command)
            except AskError as redirect:
                address, asking = (redirect.host or address[0], redirect.port), not isinstance(redirect, MovedError)
                if not asking:
                    self._refresh_slots()
            except (Unavailable, ClusterDownError, ReadOnlyError) as error:
                if self._slots:
                    self._refresh_slots()
                elif isinstance(error, ReadOnlyError) or shard.guard.is_replica:
                    # After a failover, the same name may lead to the new primary.
                    await self._shards.pop(address, shard).close()
                raise
        raise Unavailable("Redis keeps redirecting a command.")

    def send_and_forget(self, key: str, *command: Word) -> None:
        """Sends a command whose answer or failure does not matter."""
        self.at(self._primary_of(key)).send(Access.UNGUARDED, *command).cancel()

    def _primary_of(self, key: str) -> Address:
        return self._slots[key_slot(key.encode())] if self._slots else self._seed

    def _refresh_slots(self) -> None:
        if self._slot_refresh is None or self._slot_refresh.done():
            self._slot_refresh = asyncio.create_task(self._ask_known_servers())

    async def close(self) -> None:
        if self._slot_refresh:
            self._slot_refresh.cancel()
        for shard in list(self._shards.values()):
            await shard.close()

    async def _ask_known_servers(self) -> None:
        for address in self._known:
            with suppress(Unavailable, ResponseError):
                await self._read_slots(address)
                break
        await asyncio.sleep(RETRY_AFTER)

    async def _read_slots(self, asked: Address) -> None:
        slots, known = [asked] * 16384, [asked, self._seed]
        for first, last, *servers in await self.at(asked).send(Access.UNGUARDED, "CLUSTER", "SLOTS"):
            # A server that does not know its own address leaves it out.
            addresses = [(host.decode() if host else asked[0], port) for host, port, *_ in servers]
            slots[first : last + 1] = [addresses[0]] * (last + 1 - first)
            known += addresses
        self._slots, self.primaries, self._known = slots, list(dict.fromkeys(slots)), list(dict.fromkeys(known))
        self._own_keys.clear()
