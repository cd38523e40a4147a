"""Several nodes on one store. Nothing is sticky: each seat may come through any of them."""

import asyncio
from functools import partial
from itertools import pairwise
from unittest.mock import ANY

from msgspec.structs import replace

from tests.live import serving
from tests.operations.kit import commits_in, melee, nodes_on, say, skirmish, standoff, stored, verdict_on
from tests.operations.relay import Relay
from tests.stores.fixtures import on_one_server, on_redis
from tests.stores.kit import eventually, opened
from tiltyard.server.app import Settings, running
from tiltyard.server.rooms import presence
from tiltyard.server.stores.copying.store import copy_store
from tiltyard.server.stores.redis import notices


async def spread(nodes, created, seats, **join):
    return [await nodes[n % len(nodes)].wire(created.seats[seat], **join) for n, seat in enumerate(seats)]


def answer(wire):
    [prompt] = wire.latest["prompts"]
    return wire.command(prompt["default"], "the-answer", prompt["id"])


async def hears_online(wire, seats):
    while await wire.next() != {"type": "presence", "online": seats}:
        pass


async def test_six_scripts_sent_at_once_through_three_nodes_are_each_accepted_once(address):
    fighters = [f"f{n}" for n in range(6)]
    async with nodes_on(address, 3) as nodes:
        created = await nodes[0].host.create(melee(6))
        wires = await spread(nodes, created, fighters)
        assert [wire.latest["prompts"][0]["kind"] for wire in wires] == ["script"] * 6
        replies = await asyncio.gather(*map(answer, wires))
        assert [reply["type"] for reply in replies] == ["accepted"] * 6
        records = await stored(address, created.encounter)
        for wire in wires:
            await wire.reach(len(records))
            assert [entry["seq"] for entry in wire.entries] == list(range(1, len(records) + 1))
            assert wire.latest["head"] == records[-1].hash
        played = [(entry["seat"], entry["seq"]) for entry in wires[0].entries if entry["id"] == "the-answer"]
        assert sorted(played) == [(seat, reply["seq"]) for seat, reply in zip(fighters, replies, strict=True)]
        assert verdict_on(records).first_bad is None


async def test_of_two_claims_on_one_slot_exactly_one_wins(address):
    async with nodes_on(address, 2) as nodes:
        created = await nodes[0].host.create(skirmish(2), seed=1, bots=["gm"])
        wires = await spread(nodes, created, ["p0", "p1"])
        assert [wire.latest["prompts"][0]["kind"] for wire in wires] == ["claim"] * 2
        replies = await asyncio.gather(*map(answer, wires))
        outcomes = [
            (reply.get("code", "accepted"), [prompt["kind"] for prompt in wire.latest["prompts"]])
            for reply, wire in zip(replies, wires, strict=True)
        ]
        assert sorted(outcomes) == [("accepted", ["turn"]), ("stale_prompt", [])]


async def test_one_command_sent_through_every_node_is_played_once(address):
    async with nodes_on(address, 3) as nodes:
        created = await nodes[0].host.create(standoff())
        tabs = await spread(nodes, created, ["aldo"] * 3)
        seq = tabs[0].latest["seq"] + 1
        replies = await asyncio.gather(*(tab.command(say(), "once") for tab in tabs))
        assert replies == [{"type": "accepted", "id": "once", "seq": seq}] * 3
        assert [tab.latest["seq"] for tab in tabs] == [seq] * 3
        assert (await tabs[1].command(say("Other words."), "once"))["code"] == "id_reused"
        assert len(await stored(address, created.encounter)) == seq


async def test_a_replaced_link_dies_on_every_node(address):
    async with nodes_on(address, 2) as nodes:
        created = await nodes[0].host.create(standoff())
        gm, aldo = await spread(nodes, created, ["gm", "aldo"])
        token = (await gm.command({"type": "reissue", "seat": "aldo"}))["token"]
        assert (await aldo.next())["code"] == "link_replaced"
        await aldo.socket.wait_closed()
        assert (await nodes[1].wire(created.seats["aldo"])).frames[-1]["code"] == "bad_token"
        assert (await nodes[1].wire(token)).latest["view"]["you"]["seat"] == "aldo"


async def test_a_replaced_link_plays_nothing_on_a_node_that_has_not_relayed_yet(own_redis):
    async with nodes_on(own_redis.url, 2) as nodes:
        created = await nodes[0].host.create(standoff())
        gm, aldo = await spread(nodes, created, ["gm", "aldo"])
        own_redis.do("ACL", "SETUSER", "default", "-publish")
        seq = (await gm.command({"type": "reissue", "seat": "aldo"}))["seq"]
        assert (await aldo.command(say()))["code"] == "link_replaced"
        assert len(await stored(own_redis.url, created.encounter)) == seq


async def test_a_deletion_reaches_every_node(address):
    async with nodes_on(address, 2) as nodes:
        created = await nodes[0].host.create(standoff())
        aldo = await nodes[1].wire(created.seats["aldo"])
        await nodes[0].host.delete(created.encounter)
        assert (await aldo.next())["code"] == "deleted"
        assert nodes[1].node.rooms.in_memory == {}


@on_redis
async def test_presence_crosses_nodes(address):
    async with nodes_on(address, 2) as nodes:
        created = await nodes[0].host.create(standoff())
        gm = await nodes[0].wire(created.seats["gm"], presence=True)
        aldo = await nodes[1].wire(created.seats["aldo"])
        await hears_online(gm, ["aldo", "gm"])
        late = await nodes[0].wire()
        assert (await late.ask({"type": "pick", "token": created.invitation, "seat": "aldo"}))["code"] == "seat_taken"
        await aldo.socket.close()
        await hears_online(gm, ["gm"])


async def test_a_crashed_nodes_seats_lapse(own_redis, monkeypatch):
    monkeypatch.setattr(presence, "LEASE", 0.6)
    async with serving(own_redis.url) as node, opened(own_redis.url) as crashed:
        created = await node.host.create(standoff())
        gm = await node.wire(created.seats["gm"], presence=True)
        await crashed.exchange_presence(created.encounter, ["aldo"], 600)
        await hears_online(gm, ["aldo", "gm"])
        await crashed.exchange_presence(created.encounter, ["aldo"], 0.2)
        await hears_online(gm, ["gm"])


async def test_a_commit_whose_notice_was_lost_still_arrives(own_redis, monkeypatch):
    monkeypatch.setattr(presence, "LEASE", 0.6)
    async with nodes_on(own_redis.url, 2) as nodes:
        gm, aldo = await spread(nodes, await nodes[0].host.create(standoff()), ["gm", "aldo"])
        own_redis.do("ACL", "SETUSER", "default", "-publish")
        await aldo.reach((await gm.command(say()))["seq"])
        assert aldo.latest["head"] == gm.latest["head"]


async def test_a_deadline_is_played_once_across_restarts_and_nodes(address):
    async with serving(address) as node:
        created = await node.host.create(standoff(), seed=1)
        gm = await node.wire(created.seats["gm"])
        [(prompt, awaited)] = gm.latest["view"]["waiting"].items()
        await gm.command({"type": "set_pace", "slow": True, "deadline": 1})
    await asyncio.sleep(1)

    async def played_by_deadline(least):
        marked = {"type": "ActedFor", "seat": ANY, "how": "deadline"}
        found = [commit for commit in await commits_in(address, created.encounter) if marked in commit["events"]]
        return len(found) >= least and found

    # Nobody joins: the nodes must find each deadline in the store, and all of them race for it.
    for count, least in ((3, 1), (2, 2)):
        async with nodes_on(address, count):
            played = await eventually(partial(played_by_deadline, least))
    assert (played[0]["seat"], played[0]["prompt"], played[0]["events"][0]["seat"]) == (
        "referee",
        prompt,
        awaited["seat"],
    )
    assert len({commit["prompt"] for commit in played}) == len(played)
    # A node that lost a race does not take the next prompt in its place.
    assert all(later["time"] - earlier["time"] >= 1000 for earlier, later in pairwise(played))
    assert verdict_on(await stored(address, created.encounter)).first_bad is None


@on_one_server
async def test_every_node_takes_the_host_key_that_the_first_one_made(address):
    async with running(Settings(store=address, port=0)) as one, running(Settings(store=address, port=0)) as two:
        assert one.host_key == two.host_key
        assert len(one.host_key) == 32


async def test_no_node_reads_redis_to_follow_another_ones_commits(own_redis, monkeypatch):
    monkeypatch.setattr(notices, "GRACE", 600)
    async with nodes_on(own_redis.url, 4) as nodes:
        wires = await spread(nodes, await nodes[0].host.create(standoff()), ["gm", "aldo", "bren", "spectator"])
        await eventually(lambda: own_redis.admin.pubsub_numsub(*own_redis.admin.pubsub_channels() or [""])[0][1] == 4)
        own_redis.do("CONFIG", "RESETSTAT")
        for n in range(60):
            seq = (await wires[n % 3].command(say()))["seq"]
            for wire in wires:
                await wire.reach(seq)
        calls = {name: stats["calls"] for name, stats in own_redis.admin.info("commandstats").items()}
    assert calls["cmdstat_xadd"] == 60
    # Reading would take 180. A node does read when its subscription begins, and that may fall inside the count.
    assert calls.get("cmdstat_xrange", 0) < 20


async def test_commits_are_read_from_the_store_when_their_writer_cannot_pass_them_on(own_redis, monkeypatch):
    monkeypatch.setattr(presence, "LEASE", 600)
    async with (
        Relay(own_redis.port) as relay,
        serving(f"redis://127.0.0.1:{relay.port}") as cut_off,
        serving(own_redis.url) as other,
    ):
        gm, aldo = await spread([cut_off, other], await other.host.create(standoff()), ["gm", "aldo"])
        seq = aldo.latest["seq"]
        relay.lose_reply(to=b"appended")
        await gm.send({"type": "command", "id": "once", "command": say()})
        for wire in (aldo, gm):
            await wire.reach(seq + 1)
            assert wire.entries[-1]["id"] == "once"


async def test_a_copy_in_another_database_of_one_redis_is_another_table(own_redis):
    async with serving(own_redis.url) as live, serving(f"{own_redis.url}/1") as trial:
        created = await live.host.create(standoff())
        assert [each.outcome async for each in copy_store(live.node.store, trial.node.store)] == ["copied"]
        here, there = await spread([live, trial], created, ["gm", "gm"])
        await eventually(lambda: len(own_redis.admin.pubsub_channels()) == 2)
        await there.command(say(), "trial")
        await here.command(say(), "live")
        assert [entry["id"] for entry in here.entries if entry["id"]] == ["live"]


async def test_commits_that_do_not_follow_from_the_head_send_a_node_to_the_store(tmp_path, venue):
    created = await venue.host.create(standoff())
    gm = await venue.wire(created.seats["gm"])
    await gm.command(say())
    records = await stored(tmp_path / "log.db", created.encounter)
    room = venue.node.rooms.in_memory[created.encounter]
    for relayed in (records[-1:], records[:1], [replace(records[-1], seq=len(records) + 1, body=b"{")]):
        await room.refresh(relayed)
        assert (room.seq, room.head) == (len(records), records[-1].hash)
