"""What only Redis can do to a store: passwords, TLS, full memory, lost replies, moving slots and failover."""

import asyncio

import pytest
from redis.crc import key_slot

from tests.live import free_port
from tests.operations.relay import Relay
from tests.stores.kit import batch, eventually, opened, record
from tests.stores.redis_kit import owned_by, reading, refusal_of, succeeds
from tests.stores.redis_servers import DURABLE, RedisServer, certificate, cluster_of
from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import Full, Repeated, Unavailable


async def test_tls_and_a_password(program, tmp_path):
    cert, key = certificate(program("openssl"), tmp_path)
    port, password = free_port(), "s3cret/#@"
    flags = ("--tls-port", port, "--tls-cert-file", cert, "--tls-key-file", key, "--tls-auth-clients", "no")
    flags += ("--requirepass", password)
    with RedisServer(program("redis-server"), tmp_path, *DURABLE, *flags, password=password):
        untrusted = f"rediss://:s3cret%2F%23%40@127.0.0.1:{port}/2"
        trusted = f"{untrusted}?ssl_ca_certs={cert}"
        async with opened(trusted) as store, opened(trusted) as other:
            heard = []
            other.follow("ford", True)
            watching = asyncio.create_task(
                other.watch(heard.append, lambda _: None, lambda name, _: heard.append(name))
            )
            await eventually(lambda: heard)
            await store.append(batch(1))
            await eventually(lambda: len(heard) == 2)
            watching.cancel()
            assert await other.read("ford", 0, 9) == [record(1)]
        wrong = {
            "certificate": untrusted,
            "password": trusted.replace("s3cret", "s3cret-not"),
            "percent-encoded": trusted.replace("%2F%23%40", "/#@"),
        }
        for cause, address in wrong.items():
            words = await refusal_of(address)
            assert cause in words
            assert "s3cret" not in words


async def test_a_missing_password_is_named(program, tmp_path):
    with RedisServer(program("redis-server"), tmp_path, "--requirepass", "s3cret", password="s3cret") as server:
        assert "authentication required" in (await refusal_of(server.url)).lower()


async def test_a_full_redis_writes_no_part_of_a_batch_and_can_still_delete(own_redis):
    async with opened(own_redis.url) as store:
        await store.append(batch(1))
        await store.append(batch(1, encounter="road", tokens={"gm": "gms"}))
        own_redis.do("CONFIG", "SET", "maxmemory", 1)
        for call in (store.append(batch(2, 3, commands=[("gm", "x", 2)], erasures={1: b"[]"})), store.check()):
            with pytest.raises(Full):
                await call
        assert (await store.read("ford", 0, 9), await store.find("ford", "gm", "x")) == ([record(1)], None)
        assert await store.discard("road", 1, 2)
        own_redis.do("CONFIG", "SET", "maxmemory", 0)
        await store.append(batch(2))


async def test_deleting_gives_a_full_redis_room(own_redis):
    async with opened(own_redis.url) as store:
        await store.append(batch(1))
        await store.append(batch(1, 40, "road", openings=b"x" * 100_000, tokens={"gm": "gms"}, deadline=1))
        await store.set_setting("ford", "webhook", "https://hooks.test/1")
        own_redis.do("CONFIG", "SET", "maxmemory", own_redis.admin.info("memory")["used_memory"] - 2_000_000)
        writes = (
            store.append(batch(2)),
            store.append(batch(1, encounter="mill")),
            store.set_setting("ford", "forks", "1"),
            store.swap_setting("", "uptime", None, "1"),
            store.save_snapshot("ford", 1, b"state"),
        )
        for write in writes:
            with pytest.raises(Full):
                await write
        await store.set_setting("ford", "webhook", None)
        assert await store.discard("road", 1, 2)
        assert await store.restore("road")
        assert await store.due(1) == ["road"]
        assert await store.discard("road", 1, 2)
        await store.purge("road")
        await store.check()
        await store.append(batch(2))


async def test_a_redis_that_commits_have_filled_says_that_it_is_full(own_redis):
    async with opened(own_redis.url) as store:
        own_redis.do("CONFIG", "SET", "maxmemory", own_redis.admin.info("memory")["used_memory"] + 2_000_000)
        await store.check()
        with pytest.raises(Full):
            for seq in range(1, 100):
                await store.append(batch(seq, openings=b"x" * 60_000))
        with pytest.raises(Full):
            await store.check()


async def test_a_redis_that_was_emptied_under_a_node_is_still_known_as_a_store(own_redis):
    async with opened(own_redis.url) as store:
        own_redis.do("FLUSHALL")
        await store.append(batch(1))
    async with reading(own_redis.url) as source:
        assert await source.read("ford", 0, 9) == [record(1)]


async def test_the_pointers_of_old_deadlines_never_hide_one_that_is_due(own_redis):
    async with opened(own_redis.url) as store:
        await store.append(batch(1, deadline=1))
        own_redis.admin.zadd("tiltyard:deadlines", {f"{time}:ford": time for time in range(2, 1200)})
        assert await store.due(2000) == ["ford"]
    assert own_redis.admin.zrange("tiltyard:deadlines", 0, -1) == ["1:ford"]


async def test_a_write_whose_reply_is_lost_is_not_sent_again_and_is_found_as_a_repeat(own_redis):
    async with Relay(own_redis.port) as relay, opened(f"redis://127.0.0.1:{relay.port}") as store:
        await store.append(batch(1))
        relay.lose_reply(to=b"EVALSHA")
        with pytest.raises(Unavailable):
            await store.append(again := batch(2, commands=[("aldo", "x", 2)]))
        await succeeds(store.check)
        with pytest.raises(Repeated):
            await store.append(again)
        assert await store.read("ford", 1, 9) == [record(2)]


async def test_a_key_of_the_wrong_type_damages_only_its_encounter(own_redis):
    async with opened(own_redis.url) as store:
        for name in ("ford", "road"):
            await store.append(batch(1, encounter=name, deadline=1))
        own_redis.do("SET", "tiltyard:{ford}:head", "scribble")
        with pytest.raises(LogError):
            await store.append(batch(2))
        assert {each.encounter: each.status for each in await store.listings()} == {
            "ford": "damaged",
            "road": "playing",
        }
        assert await store.due(1) == ["road"]
        assert await store.discard("ford", 1, 2)


async def test_a_newer_format_and_an_empty_source_are_refused(own_redis):
    assert "no Tiltyard store" in await refusal_of(own_redis.url, create=False)
    own_redis.do("SET", "tiltyard:format", 3)
    assert "newer Tiltyard" in await refusal_of(own_redis.url)


async def test_a_purge_leaves_no_key_behind_but_the_deletion(own_redis):
    async with opened(own_redis.url) as store:
        await store.append(batch(1, tokens={"gm": "old"}, commands=[("gm", "x", 1)], openings=b"[1]", deadline=1))
        await store.append(batch(2, tokens={"gm": "new"}, snapshot=b"state", deadline=2, notification="Go."))
        await store.set_setting("ford", "root", "road")
        await store.exchange_presence("ford", ["gm"], 60)
        await store.discard("ford", 1, 2)
        await store.purge("ford")
        await store.due(3)
        await store.claim_notifications(3, 4)
    left = {*own_redis.do("KEYS", "*")} - {"tiltyard:rewrites", "tiltyard:rewriting"}
    assert left == {"tiltyard:format", "tiltyard:deletions", "tiltyard:{ford}:deletion"}


async def test_an_encounter_is_served_while_its_slot_moves(program, tmp_path):
    with cluster_of(program("redis-server"), tmp_path) as servers:
        old, new = servers[:2]
        name = owned_by(0)
        slot, (old_id, new_id) = key_slot(name.encode()), (each.do("CLUSTER", "MYID") for each in (old, new))
        async with opened(old.url) as store:
            await store.append(batch(1, encounter=name, commands=[("gm", "x", 1)]))
            new.do("CLUSTER", "SETSLOT", slot, "IMPORTING", old_id)
            old.do("CLUSTER", "SETSLOT", slot, "MIGRATING", new_id)
            keys = old.do("CLUSTER", "GETKEYSINSLOT", slot, 99)
            old.do("MIGRATE", "127.0.0.1", new.port, "", 0, 60_000, "KEYS", *keys)
            assert await store.find(name, "gm", "x") == 1
            for server in (new, old, servers[2]):
                server.do("CLUSTER", "SETSLOT", slot, "NODE", new_id)
            await store.append(batch(2, encounter=name))
            assert await store.read(name, 0, 9) == [record(1), record(2)]


async def test_a_failover_is_followed_and_other_primaries_serve_meanwhile(program, tmp_path):
    with cluster_of(program("redis-server"), tmp_path, replicas=1) as servers:
        primary, replica = servers[0], servers[3]
        here, there = owned_by(0), owned_by(1)
        async with opened(primary.url) as store:
            await store.append(batch(1, encounter=there))
            await store.append(batch(1, encounter=here))
            await eventually(lambda: replica.do("CLUSTER", "COUNTKEYSINSLOT", key_slot(here.encode())))
            primary.kill()
            with pytest.raises(Unavailable):
                await store.append(batch(2, encounter=here))
            await store.append(batch(2, encounter=there))
            replica.do("CLUSTER", "FAILOVER", "TAKEOVER")
            await succeeds(lambda: store.append(batch(2, encounter=here)))
            assert await store.read(here, 0, 9) == [record(1), record(2)]
