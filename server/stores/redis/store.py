"""A store in Redis Streams, on one server or a Cluster. `keys.py` says how its keys hang together."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import closing, suppress
from itertools import chain
from typing import Self

import msgspec

from tiltyard.events.codec import encode
from tiltyard.events.commit import GENESIS, LogError, Record
from tiltyard.server.clock import now_ms
from tiltyard.server.stores.base import (
    ABANDONED_AFTER,
    ROOT,
    Batch,
    Conflict,
    Deletion,
    Listing,
    Metadata,
    Notification,
    OnChange,
    OnCommits,
    Repeated,
    Store,
    Unavailable,
    damaged_listing,
)
from tiltyard.server.stores.redis import deleting, keys, migration, scripts, timers, tokens
from tiltyard.server.stores.redis.client import Client, in_pages
from tiltyard.server.stores.redis.guard import Access, Word
from tiltyard.server.stores.redis.keys import with_checksum
from tiltyard.server.stores.redis.notices import NoticeReader, Notices
from tiltyard.server.stores.redis.rewriting import rewrite_after, rewrite_if_asked
from tiltyard.server.stores.redis.state import State, state_of
from tiltyard.server.stores.redis.subscription import Subscription
from tiltyard.server.tasks import stop_all

SECRET_SETTINGS = ("webhook", "host_key")
"""Those whose old value must leave the disk when it is removed or replaced."""
UPKEEP_EVERY = 1.0


def _rows(rows: Collection[Sequence[Word]]) -> list[Word]:
    """A table as the `APPEND` script takes it."""
    return [len(rows), *chain(*rows)]


def _fields(values: Mapping[str, str | bytes | int]) -> list[tuple[str, bytes]]:
    return [(name, with_checksum(name, value)) for name, value in values.items()]


class RedisStore(Store):
    def __init__(self, client: Client) -> None:
        self._client = client
        self._subscription = Subscription(client.shards)
        self._node = secrets.token_hex(8)
        self._notices = Notices()
        self._upkeep: list[asyncio.Task[None]] = []

    @classmethod
    async def open(cls, url: str, *, create: bool) -> Self:
        """Without `create` it is only read, as it is: in an older format too, and whatever its settings."""
        store = cls(client := Client(url, read_only=not create))
        try:
            await client.shards.discover()
            found = await migration.stored_format(client)
            if create:
                if faults := await client.inspect():
                    raise Unavailable("\n".join(faults))
                await migration.bring_up_to_date(client, found)
                # The inspection counts a replica that joins while nobody plays.
                chores = (Client.inspect, rewrite_if_asked)
                store._upkeep = [asyncio.create_task(store._repeat(chore)) for chore in chores]
            elif found is None:
                raise Unavailable("That Redis holds no Tiltyard store.")
        except BaseException:
            await store.close()
            raise
        return store

    async def _repeat(self, chore: Callable[[Client], Awaitable[object]]) -> None:
        while True:
            await asyncio.sleep(UPKEEP_EVERY)
            with suppress(Unavailable, LogError):
                await chore(self._client)

    async def append(self, batch: Batch) -> None:
        encounter = batch.listing.encounter
        await self._write_pointers(batch)
        async with rewrite_after(self._client, needed=await self._removes_secrets(batch)):
            outcome, dead_tokens = await self._write(batch)
        if batch.prev != GENESIS and outcome == b"appended" and batch.records:
            channel = self._channel(encounter)
            self._client.shards.send_and_forget(channel, "PUBLISH", channel, self._notices.commits(batch.records))
        with suppress(Unavailable, LogError):
            await self._tidy_after(batch, {each.decode(errors="replace") for each in dead_tokens})
            if outcome != b"appended" and not batch.unfinished:
                await deleting.reindex(self._client, encounter)

    async def _write_pointers(self, batch: Batch) -> None:
        client, encounter = self._client, batch.listing.encounter
        writes = [client.write("LPUSH", keys.token(token), encounter) for token in batch.tokens.values()]
        if batch.prev == GENESIS:
            writes.append(client.write("SADD", keys.ENCOUNTERS, encounter))
            # Someone may have emptied this Redis since the node started.
            writes.append(client.write("SETNX", keys.FORMAT, migration.FORMAT))
        if ROOT in batch.settings:
            writes.append(client.write("SADD", keys.family(batch.settings[ROOT]), encounter))
        if batch.unfinished:
            writes.append(client.write("ZADD", keys.EXPIRIES, "LT", now_ms() + ABANDONED_AFTER, encounter))
        if batch.deadline is not None:
            writes.append(timers.point_to_deadline(client, encounter, batch.deadline))
        if batch.notification:
            writes.append(timers.point_to_notification(client, encounter, batch.listing.seq))
        if writes:
            await asyncio.gather(*writes)

    async def _removes_secrets(self, batch: Batch) -> bool:
        encounter = batch.listing.encounter
        if batch.prev == GENESIS:
            replaced = await self._state(encounter)
            return bool(replaced.exists) and not replaced.live
        changes = [await self._replaces_secret(encounter, name, value) for name, value in batch.settings.items()]
        return bool(batch.erasures) or any(changes)

    async def _write(self, batch: Batch) -> tuple[bytes, list[bytes]]:
        """Whether the batch `appended`, `continued` an unfinished log or `replaced` one, and the tokens that died."""
        listing, encounter = batch.listing, batch.listing.encounter
        head = {
            "hash": listing.head,
            "listing": encode(listing),
            "deadline": "" if batch.deadline is None else batch.deadline,
        }
        commands = [(keys.command(seat, command_id), seq) for seat, command_id, seq in batch.commands]
        words: list[Word] = [
            "" if batch.prev == GENESIS else batch.prev,
            listing.seq,
            with_checksum("unfinished", now_ms()) if batch.unfinished else "",
            batch.snapshot or "",
            timers.stored_notification(listing.seq, batch.notification) if batch.notification else "",
            self._channel(encounter),
            self._notices.appended(listing.head),
            *_rows([list(chain(*_fields(head)))]),
            *_rows([(record.seq, record.hash, record.body, record.openings) for record in batch.records]),
            *_rows([(name, with_checksum(name, seq), keys.twin_of(name)) for name, seq in commands]),
            *_rows(_fields(batch.tokens)),
            *_rows([(seat,) for seat in batch.unlinked]),
            *_rows(batch.erasures.items()),
            *_rows(_fields(batch.settings)),
        ]
        try:
            reply = await self._client.run(scripts.APPEND, encounter, *words)
        except Unavailable:
            # The write may land yet, and then this node must hear of it like any other.
            self._notices.change_signature()
            raise
        # Damage looks like either refusal, and the reads raise `LogError` for it.
        if reply == b"repeated":
            await in_pages(lambda command: self.find(encounter, *command[:2]), batch.commands)
            raise Repeated
        if reply == b"conflict":
            await self.listing(encounter)
            raise Conflict
        return reply[0], reply[1]

    async def _tidy_after(self, batch: Batch, dead_tokens: set[str]) -> None:
        client, encounter = self._client, batch.listing.encounter
        if dead_tokens or batch.tokens:
            moves = (tokens.holder(client, token) for token in batch.tokens.values())
            await asyncio.gather(tokens.forget(client, encounter, dead_tokens - {*batch.tokens.values()}), *moves)
        # The pointer of a deadline that has passed already may have been swept before the append landed.
        if batch.deadline is not None and batch.deadline <= now_ms():
            await timers.point_to_deadline(client, encounter, batch.deadline)

    async def read(self, encounter: str, after: int, limit: int) -> list[Record]:
        rows = await self._client.run(scripts.READ, encounter, after + 1, limit) if limit > 0 else ()
        return [Record(int(seq), head.decode(errors="replace"), body, openings) for seq, head, body, openings in rows]

    async def find(self, encounter: str, seat: str, command_id: str) -> int | None:
        name = keys.command(seat, command_id)
        try:
            return await self._find(encounter, name)
        except LogError:
            # Listings cannot go through every command id, so they are told which one to look at.
            with suppress(Unavailable, LogError):
                if (await self._state(encounter)).live:
                    head = keys.part(encounter, "head")
                    await self._client.write_even_if_full("HSET", head, "suspect", with_checksum("suspect", name))
            raise

    async def _find(self, encounter: str, name: bytes) -> int | None:
        stored, twin = await self._client.read("HMGET", keys.part(encounter, "commands"), name, keys.twin_of(name))
        if stored is None and twin is None:
            return None
        if stored is None or not (seq := keys.checked(name, stored)).isdecimal():
            raise LogError("One of its command ids in the store cannot be read.")
        return int(seq)

    async def snapshot(self, encounter: str, at: int) -> bytes | None:
        with suppress(LogError):
            found = await self._client.read("ZREVRANGEBYSCORE", keys.part(encounter, "snapshots"), at, 0, "LIMIT", 0, 1)
            return next(iter(found), None)
        return None

    async def save_snapshot(self, encounter: str, seq: int, snapshot: bytes) -> None:
        await self._client.run(scripts.SAVE_SNAPSHOT, encounter, seq, snapshot)

    async def drop_snapshots(self, encounter: str) -> None:
        await self._client.write("UNLINK", keys.part(encounter, "snapshots"))

    async def search_index(self, encounter: str) -> bytes:
        with suppress(LogError):
            return await self._client.read("HGET", keys.part(encounter, "search"), "index") or b""
        return b""

    async def save_search_index(self, encounter: str, seq: int, index: bytes) -> bool:
        return bool(await self._client.run(scripts.SAVE_SEARCH_INDEX, encounter, seq, index))

    async def holder(self, token_hash: str) -> tuple[str, str] | None:
        match await tokens.holder(self._client, token_hash):
            case (state, seat) if state.live:
                return state.encounter, seat
        return None

    async def tokens(self, encounter: str) -> dict[str, str]:
        return keys.checked_fields(await self._client.read("HGETALL", keys.part(encounter, "tokens")))

    async def metadata(self, encounter: str) -> Metadata | None:
        state = await self._state(encounter)
        if not state.exists:
            return None
        metadata = await self._checked_metadata(state)
        # A token may have moved on, and a crash have kept it from leaving.
        for seat, token in list(metadata.tokens.items()):
            with suppress(LogError):
                if (found := await tokens.holder(self._client, token)) and found[0].encounter != encounter:
                    del metadata.tokens[seat]
        waiting = await timers.waiting_notifications(self._client, encounter)
        return msgspec.structs.replace(metadata, notifications=tuple(waiting))

    async def listing(self, encounter: str) -> Listing | None:
        state = await self._state(encounter)
        return (await self._checked_metadata(state)).listing if state.live else None

    async def listings(self) -> list[Listing]:
        async def listed(encounter: str) -> Listing | None:
            state = await self._state(encounter)
            try:
                return (await self._checked_metadata(state)).listing if state.live else None
            except LogError:
                return damaged_listing(encounter)

        return list(filter(None, await in_pages(listed, await self._client.encounters())))

    async def _state(self, encounter: str) -> State:
        return await state_of(self._client, encounter)

    async def _checked_metadata(self, state: State) -> Metadata:
        metadata = state.metadata()
        if suspect := state.head_field(b"suspect"):
            await self._find(state.encounter, suspect)
        return metadata

    async def family(self, root: str) -> list[str]:
        def belongs(state: State) -> bool:
            with suppress(LogError):
                return state.settings().get(ROOT) == root
            return True

        states = await in_pages(self._state, sorted(await self._client.members(keys.family(root))))
        return [state.encounter for state in states if state.exists and belongs(state)]

    async def due(self, now: int) -> list[str]:
        return await timers.due(self._client, now)

    async def next_deadline(self) -> int | None:
        return await timers.next_deadline(self._client)

    async def claim_notifications(self, now: int, until: int) -> list[Notification]:
        return await timers.claim_notifications(self._client, now, until)

    async def postpone_notification(self, notification: Notification, until: int) -> None:
        await self._client.run(scripts.POSTPONE_NOTIFICATION, notification.encounter, notification.seq, until)

    async def drop_notification(self, notification: Notification) -> None:
        await timers.drop_notification(self._client, notification)

    async def discard(self, encounter: str, time: int, until: int) -> bool:
        notice = self._channel(encounter), self._notices.deleted()
        return await deleting.discard(self._client, encounter, time, until, *notice)

    async def restore(self, encounter: str) -> bool:
        return await deleting.restore(self._client, encounter)

    async def purge(self, encounter: str) -> None:
        await deleting.purge(self._client, await self._state(encounter))

    async def deletions(self) -> list[Deletion]:
        return await deleting.deletions(self._client)

    async def tidy(self, now: int) -> None:
        await deleting.tidy(self._client, now)

    async def setting(self, encounter: str, name: str) -> str | None:
        if encounter:
            return keys.checked_fields(await self._client.read("HGETALL", keys.part(encounter, "settings"))).get(name)
        # A node must be able to start, and to say what is wrong, while a replica is away.
        stored = await self._client.peek("HGET", keys.SETTINGS, name)
        return None if stored is None else keys.checked(name.encode(), stored)

    async def set_setting(self, encounter: str, name: str, value: str | None) -> None:
        await self._change_setting(encounter, name, "anything", "", value)

    async def swap_setting(self, encounter: str, name: str, old: str | None, new: str | None) -> bool:
        return await self._change_setting(encounter, name, "nothing" if old is None else "value", old or "", new)

    async def _change_setting(self, encounter: str, name: str, expects: str, old: str, new: str | None) -> bool:
        script = scripts.REMOVE_SETTING if new is None else scripts.SET_SETTING
        names = [keys.part(encounter, each) for each in script.keys] if encounter else [keys.SETTINGS]
        if encounter and name == ROOT and new is not None:
            await self._client.write("SADD", keys.family(new), encounter)
        async with rewrite_after(self._client, needed=await self._replaces_secret(encounter, name, new)):
            changed = await self._client.evaluate(script, names, name, expects, old, with_checksum(name, new or ""))
        if not changed:
            # Damage looks like another value, and this read raises `LogError` for it.
            await self.setting(encounter, name)
        return bool(changed)

    async def _replaces_secret(self, encounter: str, name: str, new: str | None) -> bool:
        with suppress(LogError):
            return name in SECRET_SETTINGS and await self.setting(encounter, name) not in (None, new)
        return True

    async def watch(self, on_change: OnChange, on_presence: OnChange, on_commits: OnCommits) -> None:
        with closing(NoticeReader(self._notices, on_change, on_presence, on_commits)) as reader:
            await self._subscription.listen(
                lambda channel, message: reader.on_message(keys.encounter_of(channel), message)
            )

    def follow(self, encounter: str, wanted: bool) -> None:
        self._subscription.want(self._channel(encounter), wanted)

    def _channel(self, encounter: str) -> str:
        # A server's databases share their channels, and a copy in another one has the same encounters.
        return keys.part(encounter, str(self._client.shards.database))

    async def exchange_presence(self, encounter: str, seats: Collection[str], lease: float) -> set[str]:
        here = " ".join(sorted(seats))
        words = (self._node, here, int(lease * 1000), self._channel(encounter), self._notices.presence())
        others = await self._client.run(scripts.EXCHANGE_PRESENCE, encounter, *words, access=Access.UNGUARDED)
        return set(others.decode().split())

    async def check(self) -> None:
        await self._client.check()

    async def close(self) -> None:
        await stop_all(self._upkeep)
        await self._client.shards.close()
