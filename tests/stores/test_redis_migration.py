"""A Redis that the first release wrote becomes format 2, whatever happens meanwhile."""

import asyncio
import json
from itertools import count

import pytest

from tests.golden.released import restore
from tests.stores.fixtures import on_redis
from tests.stores.kit import batch, opened
from tests.stores.redis_kit import contents, raw, reading
from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import Unavailable
from tiltyard.server.stores.redis.guard import Access
from tiltyard.server.stores.redis.shards import Shards


async def everything_in(store):
    found = {}
    for listing in await store.listings():
        log = await store.read(encounter := listing.encounter, 0, 2**31)
        held = await store.metadata(encounter)
        commits = [commit for record in log if (commit := json.loads(record.body))["id"]]
        used = await asyncio.gather(*(store.find(encounter, commit["seat"], commit["id"]) for commit in commits))
        assert used == [commit["seq"] for commit in commits]
        found[encounter] = held, log, {await store.holder(token) for token in held.tokens.values()}
    return found


def fields_in(server):
    with raw(server) as client:
        return {key: client.hgetall(key) for key in client.scan_iter(_type="hash")}


@on_redis
async def test_nothing_changes_but_that_forks_are_found_by_their_root(address):
    restore(address)
    async with reading(address) as source:
        before = await everything_in(source)
    roots = {name: held.settings["root"] for name, (held, _, _) in before.items() if "root" in held.settings}
    assert roots
    async with opened(address) as store:
        assert await everything_in(store) == before
        for root in roots.values():
            assert await store.family(root) == sorted(fork for fork in roots if roots[fork] == root)


async def test_the_source_of_a_copy_is_not_touched(own_redis):
    restore(own_redis.url)
    before = contents(own_redis)
    async with reading(own_redis.url) as source:
        assert await everything_in(source)
        with pytest.raises(Unavailable, match="only to be read"):
            await source.append(batch(1))
    assert contents(own_redis) == before


async def test_nodes_may_migrate_together_and_on_a_full_redis(own_redis):
    async def start():
        async with opened(own_redis.url) as store:
            return await everything_in(store)

    restore(own_redis.url)
    async with reading(own_redis.url) as source:
        before = await everything_in(source)
    own_redis.do("CONFIG", "SET", "maxmemory", 1)
    assert await asyncio.gather(start(), start(), start()) == [before] * 3
    assert (own_redis.do("GET", "tiltyard:format"), own_redis.do("EXISTS", "tiltyard:migrating")) == ("2", 0)


def small_format_1(server):
    """A fork, as the first release laid it out."""
    server.do("FLUSHALL")
    listing = {"encounter": "ford", "name": "Ford", "rules": "fight", "status": "playing", "seq": 1, "head": "a1"}
    server.do("SET", "tiltyard:format", 1)
    server.do("SADD", "tiltyard:encounters", "ford")
    server.do("LPUSH", "tiltyard:token:gms", "ford")
    server.do("XADD", "tiltyard:{ford}:log", "1-0", "hash", "a1", "body", '{"seq":1,"seat":"gm","id":"x"}')
    head = {"hash": "a1", "listing": json.dumps({**listing, "time": 7}), "deadline": ""}
    parts = {"head": head, "tokens": {"gm": "gms"}, "settings": {"root": "road"}, "commands": {"gm:x": 1}}
    for part, fields in parts.items():
        server.admin.hset(f"tiltyard:{{ford}}:{part}", mapping=fields)


async def test_a_node_may_die_before_any_one_write_and_the_next_start_finishes(own_redis, monkeypatch):
    small_format_1(own_redis)
    async with opened(own_redis.url) as store:
        whole, migrated = await everything_in(store), fields_in(own_redis)
    send = Shards.send
    for last in count():
        small_format_1(own_redis)
        writes = count()

        async def dying(self, access, *words, writes=writes, last=last):
            if access is Access.WRITE and next(writes) >= last:
                raise Unavailable("The node is dead.")
            return await send(self, access, *words)

        with monkeypatch.context() as patch:
            patch.setattr(Shards, "send", dying)
            try:
                async with opened(own_redis.url):
                    break
            except Unavailable:
                pass
        async with reading(own_redis.url) as source:
            assert await everything_in(source) == whole
        async with opened(own_redis.url) as store:
            assert (fields_in(own_redis), await store.family("road")) == (migrated, ["ford"])
    assert last >= 8


async def test_what_was_migrated_has_checksums_and_damage_from_before_stays_with_its_encounter(own_redis):
    small_format_1(own_redis)
    own_redis.do("SADD", "tiltyard:encounters", "mill")
    own_redis.do("SET", "tiltyard:{mill}:head", "scribble")
    async with opened(own_redis.url) as store:
        assert [(each.encounter, each.status) for each in await store.listings()] == [
            ("ford", "playing"),
            ("mill", "damaged"),
        ]
        await store.append(batch(2))
        with raw(own_redis) as client:
            key = "tiltyard:{ford}:commands"
            client.pipeline().hset(key, "gm:y", client.hget(key, "gm:x")).hdel(key, "gm:x").execute()
        with pytest.raises(LogError):
            await store.find("ford", "gm", "x")
