"""What is erased leaves Redis's files."""

import asyncio
from contextlib import suppress

import pytest

from tests.live import serving
from tests.operations.kit import say, standoff
from tests.stores.kit import batch, eventually, opened
from tests.stores.redis_kit import calls_of, owned_by
from tests.stores.redis_servers import DURABLE, RedisServer, cluster_of

WORDS = "Regrettable words"


def files_with(words, *servers):
    found = []
    for server in servers:
        for path in server.folder.rglob("*"):
            with suppress(FileNotFoundError, IsADirectoryError):
                if words.encode() in path.read_bytes():
                    found.append(path.name)
    return found


def save_plainly(*servers):
    """Puts all into an RDB file too. Compression would hide words from the search."""
    for server in servers:
        server.do("CONFIG", "SET", "rdbcompression", "no")
        server.do("SAVE")


async def rewritten(*servers):
    """Waits until no request is left, and no server is writing a file."""

    def is_done():
        keys = [key for server in servers for key in server.do("KEYS", "tiltyard:rewrites")]
        return not keys and all(server.is_idle() for server in servers)

    await eventually(is_done)


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr("tiltyard.server.stores.redis.store.UPKEEP_EVERY", 0.02)
    monkeypatch.setattr("tiltyard.server.stores.redis.rewriting.PAUSE", 1)


async def test_an_erased_line_leaves_the_files_of_the_primary_and_of_its_replica(replicated):
    servers = replicated.primary, replicated.replica
    async with serving(replicated.url) as venue:
        gm = await venue.wire((await venue.host.create(standoff())).seats["gm"])
        seq = (await gm.command(say(WORDS)))["seq"]
        await gm.command(say("Kind words"))
        await eventually(lambda: files_with("Kind words", replicated.replica) and replicated.replica.is_idle())
        save_plainly(*servers)
        assert len(files_with(WORDS, *servers)) == 4
        assert (await gm.command({"type": "erase", "commit": seq}))["type"] == "accepted"
        await rewritten(*servers)
    assert files_with(WORDS, *servers) == []
    assert len(files_with("Kind words", *servers)) == 4


async def purge(store):
    await store.append(batch(1, encounter="road", openings=WORDS.encode(), snapshot=WORDS.encode(), notification=WORDS))
    await store.discard("road", 1, 2)
    return store.tidy(2)


async def load_over_a_deleted_one(store):
    await store.append(batch(1, encounter="road", openings=WORDS.encode()))
    await store.discard("road", 1, 2)
    return store.append(batch(1, encounter="road"))


async def replace_a_webhook(store):
    await store.set_setting("ford", "webhook", WORDS)
    return store.set_setting("ford", "webhook", "another")


async def replace_a_webhook_in_a_batch(store):
    await store.set_setting("ford", "webhook", WORDS)
    return store.append(batch(2, settings={"webhook": "another"}))


async def remove_the_plain_host_key(store):
    await store.set_setting("", "host_key", WORDS)
    return store.set_setting("", "host_key", None)


@pytest.mark.parametrize(
    "prepare",
    [purge, load_over_a_deleted_one, replace_a_webhook, replace_a_webhook_in_a_batch, remove_the_plain_host_key],
)
async def test_each_removal_of_a_secret_reaches_the_disk(own_redis, eager, prepare):
    async with opened(own_redis.url) as store:
        await store.append(batch(1))
        removal = await prepare(store)
        save_plainly(own_redis)
        assert len(files_with(WORDS, own_redis)) == 2
        await removal
        await rewritten(own_redis)
    assert files_with(WORDS, own_redis) == []


async def test_what_the_first_release_erased_leaves_the_disk_at_the_upgrade(own_redis, eager):
    own_redis.do("SET", "tiltyard:format", 1)
    for openings in (WORDS, "[]"):
        own_redis.do("HSET", "tiltyard:{ford}:openings", 1, openings)
    save_plainly(own_redis)
    assert files_with(WORDS, own_redis)
    async with opened(own_redis.url):
        await rewritten(own_redis)
    assert files_with(WORDS, own_redis) == []


async def test_ordinary_writes_ask_for_no_rewrite(own_redis):
    async with opened(own_redis.url) as store:
        await store.append(batch(1, settings={"webhook": "one"}))
        await store.set_setting("ford", "webhook", "one")
        await store.set_setting("", "host_key", None)
        await store.set_setting("", "uptime", "1")
        await store.swap_setting("", "uptime", "1", "2")
        await store.discard("ford", 1, 2)
        assert own_redis.do("KEYS", "tiltyard:rewrit*") == []


async def test_a_rewrite_that_was_already_running_does_not_count(own_redis, eager):
    async with opened(own_redis.url) as store:
        await store.append(batch(1, openings=WORDS.encode()))
        own_redis.do("CONFIG", "SET", "rdbcompression", "no", "rdb-key-save-delay", 200_000)
        own_redis.do("BGREWRITEAOF")
        own_redis.do("CONFIG", "SET", "rdb-key-save-delay", 0)
        await store.append(batch(2, erasures={1: b"[]"}))
        await rewritten(own_redis)
    assert files_with(WORDS, own_redis) == []


async def test_many_erasures_on_two_nodes_share_one_rewrite_and_the_next_has_to_wait(own_redis):
    async with opened(own_redis.url) as store, opened(own_redis.url) as other:
        own_redis.do("SET", "tiltyard:rewriting", "")
        await store.append(batch(1))
        for seq in range(2, 22):
            await (store, other)[seq % 2].append(batch(seq, erasures={1: b"[]"}))
        own_redis.do("DEL", "tiltyard:rewriting")
        await rewritten(own_redis)
        assert (calls_of(own_redis, "bgrewriteaof"), calls_of(own_redis, "bgsave")) == (1, 1)
        assert own_redis.do("PTTL", "tiltyard:rewriting") > 0


async def test_another_node_rewrites_for_one_that_died_as_it_erased(own_redis, eager, monkeypatch):
    monkeypatch.setattr("tiltyard.server.stores.redis.rewriting.LEASE", 200)
    async with opened(own_redis.url) as dying:
        await dying.append(batch(1, openings=WORDS.encode()))
        save_plainly(own_redis)
        erasing = asyncio.create_task(dying.append(batch(2, erasures={1: b"[]"})))
        while own_redis.do("XLEN", "tiltyard:{ford}:log") < 2:
            await asyncio.sleep(0)
        erasing.cancel()
    assert files_with(WORDS, own_redis)
    async with opened(own_redis.url):
        await rewritten(own_redis)
    assert files_with(WORDS, own_redis) == []


async def test_every_primary_of_a_cluster_is_rewritten(program, tmp_path, eager):
    with cluster_of(program("redis-server"), tmp_path) as servers:
        async with opened(servers[0].url) as store:
            names = [owned_by(n) for n in range(3)]
            for name in names:
                await store.append(batch(1, encounter=name, openings=WORDS.encode()))
            save_plainly(*servers)
            assert len(files_with(WORDS, *servers)) == 6
            for name in names:
                await store.append(batch(2, encounter=name, erasures={1: b"[]"}))
            await rewritten(*servers)
        assert files_with(WORDS, *servers) == []


async def test_where_redis_allows_no_rewrite_the_log_says_so_and_the_request_stays(program, tmp_path, eager, caplog):
    with RedisServer(program("redis-server"), tmp_path, *DURABLE, "--rename-command", "BGREWRITEAOF", "") as managed:
        async with opened(managed.url) as store:
            await store.append(batch(1))
            await store.append(batch(2, erasures={1: b"[]"}))
            await eventually(lambda: "erased words are still on a disk" in caplog.text)
        assert managed.do("EXISTS", "tiltyard:rewrites")
