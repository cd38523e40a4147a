"""A flipped bit beside an encounter's log is noticed, and harms no other encounter."""

import asyncio
from random import Random

import pytest

from tests.live import serving, tiltyard
from tests.operations.kit import say, standoff
from tests.stores.kit import batch, opened, record
from tests.stores.redis_kit import raw
from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import Deletion

FIELDS = [
    ("head", b"hash"),
    ("head", b"listing"),
    ("head", b"deadline"),
    ("tokens", b"gm"),
    ("settings", b"webhook"),
    ("commands", b"gm:x"),
]


def flipped(data, bit):
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


def furnished(encounter):
    extras = {"tokens": {"gm": f"of {encounter}"}, "settings": {"webhook": "w"}, "commands": [("gm", "x", 1)]}
    return batch(1, encounter=encounter, deadline=5, **extras)


async def statuses(store):
    return {each.encounter: each.status for each in await store.listings()}


@pytest.mark.parametrize(("part", "name"), FIELDS)
async def test_no_flipped_bit_of_a_field_or_of_its_name_goes_unnoticed(shared_redis, part, name):
    [server], key = shared_redis, f"tiltyard:{{ford}}:{part}"
    server.do("FLUSHALL")
    async with opened(server.url) as store:
        await store.append(furnished("ford"))
        with raw(server) as client:
            value = client.hget(key, name)
            flips = [(flipped(name, bit), value) for bit in range(8 * len(name))]
            flips += [(name, flipped(value, bit)) for bit in range(8 * len(value))]
            stored_name = name
            for new_name, new_value in Random(1).sample(flips, min(len(flips), 300)):
                client.pipeline().hdel(key, stored_name).hset(key, stored_name := new_name, new_value).execute()
                with pytest.raises(LogError):
                    await (store.find("ford", "gm", "x") if part == "commands" else store.listing("ford"))
            client.pipeline().hdel(key, stored_name).hset(key, name, value).execute()
        assert await statuses(store) == {"ford": "playing"}


@pytest.mark.parametrize(("part", "name"), FIELDS)
async def test_a_damaged_encounter_is_listed_as_such_and_can_be_deleted(shared_redis, part, name):
    [server], key = shared_redis, f"tiltyard:{{ford}}:{part}"
    server.do("FLUSHALL")
    async with opened(server.url) as store:
        for encounter in ("ford", "road"):
            await store.append(furnished(encounter))
        with raw(server) as client:
            client.hset(key, name, flipped(client.hget(key, name), 0))
        use = {
            b"hash": lambda: store.append(batch(2)),
            b"gm": lambda: store.holder("of ford"),
            b"webhook": lambda: store.swap_setting("ford", "webhook", "w", "another"),
            b"gm:x": lambda: store.append(batch(2, commands=[("gm", "x", 2)])),
        }.get(name, lambda: store.metadata("ford"))
        with pytest.raises(LogError):
            await use()
        assert await statuses(store) == {"ford": "damaged", "road": "playing"}
        assert "road" in await store.due(5)
        assert await store.discard("ford", 1, 2)
        assert await store.holder("of ford") is None
        await store.tidy(2)
        assert (await statuses(store), await store.deletions()) == ({"road": "playing"}, [Deletion("ford", 1)])
        await store.append(furnished("ford"))
        assert await store.holder("of ford") == ("ford", "gm")


async def test_an_encounter_is_listed_though_its_name_in_the_index_is_garbled(own_redis):
    async with opened(own_redis.url) as store:
        await store.append(batch(1))
        with raw(own_redis) as client:
            client.pipeline().srem("tiltyard:encounters", "ford").sadd("tiltyard:encounters", b"\xe6ord").execute()
        assert await statuses(store) == {"ford": "playing"}


async def test_a_log_without_a_head_is_damaged_and_is_not_written_over(own_redis):
    async with opened(own_redis.url) as store:
        await store.append(batch(1))
        own_redis.do("DEL", "tiltyard:{ford}:head")
        with pytest.raises(LogError):
            await store.append(batch(1, by="b"))
        assert (await statuses(store), await store.read("ford", 0, 9)) == ({"ford": "damaged"}, [record(1)])


async def test_a_garbled_ping_is_not_sent_and_holds_up_no_other(own_redis):
    async with opened(own_redis.url) as store:
        await store.append(batch(1, notification="First."))
        await store.append(batch(2, notification="Second."))
        with raw(own_redis) as client:
            [(first, seq)] = client.zpopmin("tiltyard:{ford}:pings")
            client.zadd("tiltyard:{ford}:pings", {flipped(first, 20): seq})
        claimed = [*await store.claim_notifications(1, 2), *await store.claim_notifications(2, 3)]
        assert [notification.text for notification in claimed] == ["Second."]


@pytest.mark.parametrize(("name", "at"), [(b"hash", b""), (b"listing", b"Trouble"), (b"deadline", b"")])
async def test_players_and_the_host_are_told_of_a_damaged_head(own_redis, tmp_path, name, at):
    async with serving(own_redis.url) as venue:
        broken, sound = [await venue.host.create(standoff(deadline=3600)) for _ in range(2)]
    with raw(own_redis) as client:
        stored = client.hget(key := f"tiltyard:{{{broken.encounter}}}:head", name)
        client.hset(key, name, flipped(stored, 8 * stored.index(at) + 1))
    ran = await asyncio.to_thread(tiltyard, "copy", own_redis.url, tmp_path / "backup.db")
    async with serving(own_redis.url) as venue:
        aldo = await venue.wire(broken.seats["aldo"])
        reply = await aldo.command(say()) if aldo.frames[0]["type"] == "state" else aldo.frames[0]
        assert reply.get("code") == "damaged"
        listed = {each.encounter: each.status == "damaged" for each in await venue.host.encounters()}
        assert listed == {broken.encounter: True, sound.encounter: False}
        await venue.host.delete(broken.encounter)
    assert (ran.returncode, f"{broken.encounter} is damaged" in ran.stderr) == (1, True)
    async with opened(tmp_path / "backup.db") as backup:
        assert list(await statuses(backup)) == [sound.encounter]
