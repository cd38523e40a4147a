"""Where Redis has replicas, nothing is accepted or shown before they have it."""

import asyncio
import signal

import pytest

from tests.live import serving
from tests.operations.kit import NodeProcess, commits_in, say, standoff
from tests.stores.kit import batch, eventually, opened, record
from tests.stores.redis_kit import calls_of, owned_by, reading, refusal_of, refused, succeeds
from tests.stores.redis_servers import Replicated, cluster_of, has_replica, wait_for
from tiltyard.server.stores.base import Repeated, Unavailable


async def accepted(wire, command, id):
    async def attempt():
        reply = await wire.command(command, id)
        return reply["type"] == "accepted" and reply

    return await eventually(attempt)


async def test_a_failover_to_a_lagging_replica_loses_nothing_that_was_accepted_or_seen(replicated):
    async with serving(replicated.url) as venue, serving(replicated.url) as other:
        created = await venue.host.create(standoff())
        gm, bren = await venue.wire(created.seats["gm"]), await other.seat(created.seats["bren"])
        before = (await gm.command(say(), "before"))["seq"]
        await eventually(lambda: replicated.replica.do("XLEN", f"tiltyard:{{{created.encounter}}}:log") == before)
        replicated.lag()
        replies = [await gm.command(say(), id) for id in ("lagging", "lagging", "later")]
        seen = bren.seq
        replicated.promote()
        kept = [commit["id"] for commit in await commits_in(replicated.url, created.encounter)]
        assert [reply["id"] for reply in replies if reply["type"] == "accepted" and reply["id"] not in kept] == []
        assert seen == len(kept) == before

        assert (await accepted(gm, say(), "lagging"))["seq"] == before + 1
        await bren.until(lambda: bren.seq == before + 1)
        assert not bren.broken_receipts


async def test_a_link_that_was_replaced_stays_dead_after_a_failover(replicated):
    async with serving(replicated.url) as venue:
        created = await venue.host.create(standoff())
        gm = await venue.wire(created.seats["gm"])
        await eventually(lambda: replicated.replica.do("EXISTS", f"tiltyard:{{{created.encounter}}}:tokens"))
        replicated.lag()
        reply = await gm.command(reissue := {"type": "reissue", "seat": "aldo"}, "revoke")
        replicated.promote()
        if reply["type"] != "accepted":
            assert reply["code"] == "unavailable"
            await accepted(gm, reissue, "revoke")
    async with serving(replicated.url) as venue:
        assert (await venue.wire(created.seats["aldo"])).frames[0].get("code") == "bad_token"


async def test_a_write_that_the_replica_lacks_is_not_found_read_or_heard_until_it_has_it(replicated):
    async with opened(replicated.url) as store, opened(replicated.url) as other:
        await store.append(batch(1, tokens={"gm": "gms"}))
        hints, heard = [], []
        other.follow("ford", True)
        watching = asyncio.create_task(other.watch(hints.append, lambda _: None, lambda *told: heard.append(told)))
        await eventually(lambda: hints)
        heard.clear()
        replicated.lag()
        with pytest.raises(Unavailable, match="0 of its 1 replicas"):
            await store.append(second := batch(2, commands=[("gm", "x", 2)], snapshot=b"state"))
        assert replicated.primary.do("XLEN", "tiltyard:{ford}:log") == 2
        async with opened(replicated.url) as started_meanwhile:
            asks = [
                ask
                for node in (store, other, started_meanwhile)
                for ask in (
                    node.append(second),
                    node.find("ford", "gm", "x"),
                    node.read("ford", 0, 9),
                    node.listing("ford"),
                    node.snapshot("ford", 9),
                    node.holder("gms"),
                    node.set_setting("ford", "webhook", None),
                    node.discard("ford", 1, 2),
                    node.check(),
                )
            ]
            assert {type(each) for each in await asyncio.gather(*asks, return_exceptions=True)} == {Unavailable}
        assert [told for told in heard if told[1][-1].seq == 2] == []
        watching.cancel()
        replicated.catch_up()
        await succeeds(store.check)
        with pytest.raises(Repeated):
            await store.append(second)


async def test_a_replica_counts_from_the_moment_that_it_has_joined(program, tmp_path):
    with Replicated(program("redis-server"), tmp_path) as servers:
        async with opened(servers.url) as store:
            await store.append(batch(1))
            servers.add_replica()
            servers.lag()
            with pytest.raises(Unavailable, match="replicas"):
                await store.append(batch(2))


async def test_a_paused_replica_holds_writes_back_until_it_wakes(replicated):
    async with opened(replicated.url) as store:
        await store.append(batch(1))
        replicated.replica.process.send_signal(signal.SIGSTOP)
        with pytest.raises(Unavailable, match="replicas"):
            await store.set_setting("ford", "forks", "1")
        replicated.replica.process.send_signal(signal.SIGCONT)
        await succeeds(lambda: store.append(batch(2)))


async def test_a_replica_that_is_gone_counts_through_restarts_until_it_is_retired(replicated):
    async with opened(replicated.url) as store:
        await store.append(batch(1))
    replicated.replica.kill()
    replicated.primary.kill()
    replicated.primary.start()
    async with opened(replicated.url) as store:
        with pytest.raises(Unavailable, match="`DEL tiltyard:replicas`"):
            await store.append(batch(2))
        async with reading(replicated.url) as backup:
            assert await backup.read("ford", 0, 9) == [record(1)]
        replicated.primary.do("DEL", "tiltyard:replicas")
        await succeeds(lambda: store.append(batch(2)))


def test_a_node_starts_and_stays_up_while_a_replica_is_away(replicated, tmp_path):
    with NodeProcess(replicated.url, tmp_path):
        pass
    replicated.replica.kill()
    with NodeProcess(replicated.url, tmp_path) as node:
        wait_for(lambda: "DEL tiltyard:replicas" in node.output.read_text(), "the cause in the log")
        assert node.process.poll() is None


async def test_a_replica_that_joins_while_nobody_plays_is_counted(program, tmp_path):
    with Replicated(program("redis-server"), tmp_path) as servers:
        async with opened(servers.url) as store:
            servers.add_replica()
            await eventually(lambda: servers.primary.do("EXISTS", "tiltyard:replicas"))
            servers.replica.kill()
            with pytest.raises(Unavailable, match="replicas"):
                await store.append(batch(1))


async def test_each_promoted_replica_takes_writes_and_then_waits_for_its_own(replicated):
    async with opened(replicated.url) as store:
        await store.append(batch(1))
        replicated.promote()
        await succeeds(lambda: store.append(batch(2)))
        replicated.add_replica()
        await store.append(batch(3))
        replicated.lag()
        with pytest.raises(Unavailable, match="replicas"):
            await store.append(batch(4, by="lost"))
        replicated.promote()
        await succeeds(lambda: store.append(batch(4)))
        assert await store.read("ford", 0, 9) == [record(seq) for seq in (1, 2, 3, 4)]


async def test_a_replica_is_not_taken_for_a_primary(replicated):
    async with opened(replicated.url) as store:
        await store.append(batch(1))
    assert "is a replica" in await refusal_of(replicated.replica.url)
    async with reading(replicated.replica.url) as backup:
        assert await backup.read("ford", 0, 9) == [record(1)]


async def test_writes_that_come_together_share_one_wait_and_with_no_replica_there_is_none(replicated, own_redis):
    for server, waits in ((replicated.primary, 1), (own_redis, 0)):
        async with opened(server.url) as store:
            await asyncio.gather(*(store.append(batch(1, encounter=f"e{n}")) for n in range(50)))
            server.do("CONFIG", "RESETSTAT")
            await asyncio.gather(*(store.append(batch(2, encounter=f"e{n}")) for n in range(50)))
            assert (calls_of(server, "xadd"), calls_of(server, "wait")) == (50, waits)


async def test_a_clusters_replica_counts_until_the_cluster_forgets_it(program, tmp_path):
    with cluster_of(program("redis-server"), tmp_path, replicas=1) as servers:
        *primaries, replica = servers
        here, there, replica_id = owned_by(0), owned_by(1), replica.do("CLUSTER", "MYID")
        wait_for(lambda: all("slave" in each.do("CLUSTER", "NODES") for each in primaries), "word of the replica")
        assert has_replica(primaries[0])
        async with opened(primaries[0].url) as store:
            await store.append(batch(1, encounter=here))
            await store.append(batch(1, encounter=there))
            assert replica.do("CLUSTER", "COUNTKEYSINSLOT", replica.do("CLUSTER", "KEYSLOT", here))
        replica.kill()
        async with opened(primaries[0].url) as store:
            assert "CLUSTER FORGET" in await refused(lambda: store.read(here, 0, 9))
            with pytest.raises(Unavailable, match="CLUSTER FORGET"):
                await store.append(batch(2, encounter=here))
            await store.append(batch(2, encounter=there))
            for primary in primaries:
                primary.do("CLUSTER", "FORGET", replica_id)
            await succeeds(lambda: store.append(batch(2, encounter=here)))
