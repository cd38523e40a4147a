"""Nothing is written to a Redis whose settings could lose it."""

import asyncio
import re

import pytest

from tests.live import free_port, serving, tiltyard
from tests.operations.kit import say, standoff
from tests.stores.kit import batch, opened, record
from tests.stores.redis_kit import contents, owned_by, reading, refusal_of, refused, succeeds
from tests.stores.redis_servers import DURABLE, RedisServer, cluster_of, wait_for
from tiltyard.server.stores.base import Unavailable

RELEASED_RULES = "~tiltyard:* &tiltyard:* +@all -@dangerous"


@pytest.fixture
def stock_redis(program, tmp_path):
    with RedisServer(program("redis-server"), tmp_path) as server:
        yield server


def as_user(server, rules):
    server.do("ACL", "SETUSER", "table", "reset", "on", ">pass", *rules.split())
    return server.url.replace("//", "//table:pass@")


def test_the_server_does_not_start_on_a_stock_redis_and_names_what_to_change(stock_redis):
    ran = tiltyard("serve", "--port", free_port(), "--store", stock_redis.url, timeout=30)
    assert ran.returncode == 2
    assert "it has appendonly no, appendfsync everysec" in ran.stderr
    assert contents(stock_redis) == {}


async def test_the_command_in_the_refusal_mends_it(stock_redis):
    stock_redis.do("CONFIG", "SET", "maxmemory-policy", "allkeys-lru", "no-appendfsync-on-rewrite", "yes")
    [mend] = re.findall("`(CONFIG SET .*?)`", await refusal_of(stock_redis.url))
    stock_redis.do(*mend.split())
    async with opened(stock_redis.url) as store:
        await store.append(batch(1))


async def test_copy_does_not_write_to_a_stock_redis(stock_redis, tmp_path):
    async with serving(source := tmp_path / "live.db") as venue:
        await venue.host.create(standoff())
    ran = await asyncio.to_thread(tiltyard, "copy", source, stock_redis.url)
    assert (ran.returncode, contents(stock_redis)) == (2, {})
    assert "appendonly yes" in ran.stderr


@pytest.mark.parametrize(
    ("name", "wrong", "right"),
    [
        ("appendonly", "no", "yes"),
        ("appendfsync", "everysec", "always"),
        ("no-appendfsync-on-rewrite", "yes", "no"),
        ("maxmemory-policy", "allkeys-lru", "noeviction"),
    ],
)
async def test_while_a_setting_is_wrong_writes_are_refused_and_reads_work(own_redis, name, wrong, right):
    async with opened(own_redis.url) as store:
        await store.append(batch(1, tokens={"gm": "gms"}))
        own_redis.do("CONFIG", "SET", name, wrong)
        words = await refused(lambda: store.set_setting("", "probe", "1"))
        assert f"it has {name} {wrong}. Run `CONFIG SET {name} {right}`" in words
        before = contents(own_redis)
        for write in (store.append(batch(2, tokens={"gm": "new"})), store.discard("ford", 1, 2), store.check()):
            with pytest.raises(Unavailable, match=name):
                await write
        assert (await store.holder("gms"), await store.read("ford", 0, 9)) == (("ford", "gm"), [record(1)])
        async with reading(own_redis.url) as source:
            assert await source.listings() == [batch(1).listing]
        assert contents(own_redis) == before
        own_redis.do("CONFIG", "SET", name, right)
        await succeeds(lambda: store.append(batch(2)))


async def test_not_one_command_is_accepted_by_a_redis_that_comes_back_with_other_settings(own_redis):
    async with serving(own_redis.url) as venue:
        aldo = await venue.wire((await venue.host.create(standoff())).seats["aldo"])
        own_redis.kill()
        own_redis.words[own_redis.words.index("always")] = "no"
        own_redis.start()
        for _ in range(10):
            assert (await aldo.command(say())).get("code") == "unavailable"
            await asyncio.sleep(0.05)
        own_redis.do("CONFIG", "SET", "appendfsync", "always")
        await succeeds(venue.node.store.check)
        assert (await aldo.command(say()))["type"] == "accepted"


async def test_a_promoted_replica_is_checked_too(replicated):
    async with opened(replicated.url) as store:
        await store.append(batch(1))
        replicated.replica.do("CONFIG", "SET", "appendfsync", "no")
        replicated.promote()
        await succeeds(lambda: store.read("ford", 0, 9))
        with pytest.raises(Unavailable, match="appendfsync no"):
            await store.append(batch(2))


async def test_each_primary_of_a_cluster_is_checked_and_so_is_one_that_joins(program, tmp_path):
    with cluster_of(program("redis-server"), tmp_path) as servers:
        servers[2].do("CONFIG", "SET", "appendfsync", "no")
        assert f":{servers[2].port} could lose" in await refusal_of(servers[0].url)
        servers[2].do("CONFIG", "SET", "appendfsync", "always")
        flags = ("--cluster-enabled", "yes", "--cluster-port", bus := free_port())
        with RedisServer(program("redis-server"), tmp_path, *flags) as joiner:
            async with opened(servers[0].url) as store:
                servers[0].do("CLUSTER", "MEET", "127.0.0.1", joiner.port, bus)
                joiner_id, everyone = joiner.do("CLUSTER", "MYID"), (joiner, *servers)
                wait_for(lambda: all(each.do("CLUSTER", "NODES").count(" connected") == 4 for each in everyone), "it")
                wait_for(lambda: all(joiner_id in each.do("CLUSTER", "NODES") for each in everyone), "its name")
                slot = joiner.do("CLUSTER", "KEYSLOT", name := owned_by(0))
                joiner.do("CLUSTER", "BUMPEPOCH")
                for server in everyone:
                    server.do("CLUSTER", "SETSLOT", slot, "NODE", joiner_id)
                with pytest.raises(Unavailable):
                    await store.append(batch(1, encounter=name))
                assert f":{joiner.port} could lose" in await refused(store.check)
                assert joiner.do("DBSIZE") == 0
                await store.append(batch(1, encounter=owned_by(1)))


async def test_the_released_acl_is_refused_with_rules_that_work(own_redis):
    address = as_user(own_redis, RELEASED_RULES)
    [rules] = re.findall("`(~.*?)`", await refusal_of(f"{address}?assume_durable=yes"))
    own_redis.do("ACL", "LOG", "RESET")
    async with opened(as_user(own_redis, rules)) as store:
        await store.append(batch(1, tokens={"gm": "gms"}, deadline=1, snapshot=b"state", notification="Go."))
        assert (await store.holder("gms"), await store.due(1)) == (("ford", "gm"), ["ford"])
        assert len(await store.claim_notifications(1, 2)) == len(await store.listings()) == 1
        await store.check()
        assert await store.discard("ford", 1, 2)
        await store.purge("ford")
        await asyncio.to_thread(wait_for, lambda: not own_redis.do("EXISTS", "tiltyard:rewrites"), "the rewrite")
    assert own_redis.admin.acl_log() == []


async def test_where_config_is_hidden_the_host_may_vouch_but_not_for_what_is_seen_to_be_wrong(program, tmp_path):
    hidden = ("--rename-command", "CONFIG", "")
    with RedisServer(program("redis-server"), tmp_path, *DURABLE, *hidden) as managed:
        words = await refusal_of(managed.url)
        assert "does not show whether it has appendfsync always, no-appendfsync-on-rewrite no." in words
        assert "?assume_durable=yes" in words
        await refusal_of(f"{managed.url}?assume_durable=no")
        async with opened(f"{managed.url}?assume_durable=yes") as store:
            await store.append(batch(1))
    with RedisServer(program("redis-server"), tmp_path, "--maxmemory-policy", "volatile-lru", *hidden) as managed:
        words = await refusal_of(f"{managed.url}?assume_durable=yes")
        assert "it has appendonly no, maxmemory-policy volatile-lru" in words
