"""A new encounter is whole or absent, is made once, and is bounded where it takes no host key."""

import asyncio
from collections import Counter

import pytest

from tests.audit.forging import Forgery
from tests.golden.make import golden
from tests.kit import example
from tests.live import KEY, ServerProcess, Venue, serving
from tests.operations.kit import say
from tests.operations.relay import Relay
from tests.server.kit import opened_duel, opened_log, sql
from tiltyard.clients.client import Client
from tiltyard.clients.host import Host
from tiltyard.server.protocol import messages

NEXT = {"type": "next", "encounter": {"rules": "fight", "name": "Ambush"}}


@pytest.mark.parametrize("message", [messages.Fork(1), messages.Next(NEXT["encounter"])], ids=["fork", "next"])
async def test_a_lost_reply_makes_one_encounter_and_its_links_work(address, message):
    async with serving(address) as venue, Relay(int(venue.url.rstrip("/").rpartition(":")[2])) as relay:
        created, _ = await opened_duel(venue)
        async with Client(f"http://127.0.0.1:{relay.port}/#{created.seats['gm']}") as gm:
            lost = relay.lose_reply(holding=b'"type":"created"')
            made = await gm.ask(message)
        assert lost.done()
        assert {each.encounter for each in await venue.host.encounters()} == {created.encounter, made.encounter}
        there = await venue.wire(made.seats.get("gm", created.seats["gm"]))
        assert there.latest["view"]["encounter"] == made.encounter


@pytest.mark.parametrize("how", ["create", "load"])
async def test_the_host_s_lost_reply_makes_one_encounter_too(venue, how):
    async with Relay(int(venue.url.rstrip("/").rpartition(":")[2])) as relay:
        host, lost = Host(f"http://127.0.0.1:{relay.port}/", KEY), relay.lose_reply(holding=b'"type":"created"')
        made = await (host.create(example("duel")) if how == "create" else host.load(opened_log(1)))
    assert lost.done()
    assert [each.encounter for each in await venue.host.encounters()] == [made.encounter]
    assert set(made.seats) == {"gm", "aldo", "bren", "spectator"}
    assert (await venue.wire(made.invitation)).frames[0]["type"] == "lobby"


async def test_a_create_is_a_repeat_only_with_the_same_long_id_and_the_same_words(venue):
    host, create = await venue.wire(), {"type": "create", "key": KEY, "encounter": example("duel")}
    asked = [{"id": "a" * 16}, {"id": "a" * 16}, {"id": "a" * 16, "seed": 1}, {"id": "1"}, {"id": "1"}, {}, {}]
    first, repeat, *others = [await host.ask(create | more) for more in asked]
    assert repeat == first
    assert len({reply["encounter"] for reply in (first, *others)}) == 6


async def test_a_repeat_does_not_give_out_a_seat_that_someone_has_picked_since(venue):
    host, create = await venue.wire(), {"type": "create", "key": KEY, "encounter": example("duel"), "id": "a" * 16}
    first = await host.ask(create)
    await host.ask({"type": "pick", "token": first["invitation"], "seat": "aldo"})
    assert set((await host.ask(create))["seats"]) == {"gm", "bren", "spectator"}


async def test_a_pick_that_is_sent_again_gets_the_same_seat_and_another_s_does_not(venue):
    created, phone = await venue.host.create(example("duel")), await venue.wire()
    pick = {"type": "pick", "token": created.invitation, "seat": "aldo"}
    first, repeat, another = [await phone.ask(pick | {"id": letter * 16}) for letter in "aab"]
    assert (repeat, another["code"]) == (first, "seat_taken")


async def test_freeing_a_seat_gives_the_gm_no_link_to_it(venue):
    gm = await venue.wire((await venue.host.create(example("duel"))).seats["gm"])
    reply = await gm.command({"type": "free_seat", "seat": "aldo", "text": "He has left."})
    assert (reply["type"], "token" in reply) == ("accepted", False)


async def test_two_devices_that_send_next_together_make_one_encounter(venue):
    created, gm = await opened_duel(venue)
    replies = await asyncio.gather(gm.ask(NEXT), (await venue.wire(created.seats["gm"])).ask(NEXT))
    assert sorted(reply.get("code", "") for reply in replies) == ["", "carried_on"]


@pytest.mark.parametrize("how", ["load", "fork"])
async def test_a_kill_during_a_long_write_leaves_nothing_and_it_can_be_done_again(tmp_path, how):
    log, store = opened_log(3000), tmp_path / "log.db"

    async def write(venue):
        if how == "load":
            return (await venue.host.load(log)).encounter
        return (await (await venue.wire(seats["gm"], recent=0)).ask({"type": "fork", "at": 3001}))["encounter"]

    with ServerProcess(store) as server:
        async with Venue(server.url) as venue:
            seats = (await venue.host.load(log)).seats if how == "fork" else {}
            before, [(commits,)] = await venue.host.encounters(), sql(store, "select count(*) from commits")
            writing = asyncio.create_task(write(venue))
            while sql(store, "select count(*) from commits") == [(commits,)]:
                await asyncio.sleep(0.001)
            server.kill()
            await asyncio.gather(writing, return_exceptions=True)
    async with serving(store) as venue:
        left = [each for each in await venue.host.encounters() if each not in before]
        if not left:
            again = await write(venue)
            left = [each for each in await venue.host.encounters() if each.encounter == again]
        assert [each.seq for each in left] == [3004 if how == "load" else 3002]


async def test_forks_are_bounded_when_sent_together_to_two_nodes_and_a_delete_gives_one_back(address):
    async with serving(address) as one, serving(address) as two:
        created, gm = await opened_duel(one)
        wires = [await venue.wire(created.seats["aldo"]) for venue in (one, two) * 15]
        await asyncio.gather(*(wire.ask({"type": "fork", "at": 1}) for wire in wires))
        assert len(await one.host.encounters()) <= 21
        while (reply := await gm.ask({"type": "fork", "at": 1}))["type"] == "created":
            pass
        forks = [each.encounter for each in await one.host.encounters() if each.encounter != created.encounter]
        assert (reply["code"], len(forks)) == ("too_many_forks", 20)
        await one.host.delete(forks[0])
        assert (await gm.ask({"type": "fork", "at": 1}))["type"] == "created"


async def test_what_follows_a_fork_counts_as_a_fork(venue):
    _, gm = await opened_duel(venue)
    token = (await gm.ask({"type": "fork", "at": 1}))["seats"]["gm"]
    replies = Counter([(await (await venue.wire(token)).ask(NEXT)).get("code", "created") for _ in range(25)])
    assert replies == {"created": 19, "too_many_forks": 6}


async def test_a_campaign_is_bounded(venue, monkeypatch):
    monkeypatch.setattr("tiltyard.server.archive.campaign.MAX_CAMPAIGN", 2)
    created, gm = await opened_duel(venue)
    assert (await gm.ask(NEXT))["type"] == "created"
    assert (await (await venue.wire(created.seats["gm"])).ask(NEXT))["code"] == "campaign_too_long"


async def test_a_seat_in_play_on_another_server_cannot_be_picked(address):
    async with serving(address) as one, serving(address) as two:
        created = await one.host.create(example("duel"))
        stranger, aldo = await two.wire(created.invitation), await one.wire(created.seats["aldo"])
        await aldo.ask({"type": "ping"})
        assert (await stranger.ask({"type": "pick", "token": created.invitation, "seat": "aldo"}))[
            "code"
        ] == "seat_taken"
        assert (await aldo.command(say()))["type"] == "accepted"


@pytest.mark.parametrize("time", [-(2**63) - 1, 2**63])
@pytest.mark.parametrize("of", ["commit", "deadline"])
async def test_a_log_with_a_time_that_no_store_can_hold_is_refused(venue, of, time):
    log = Forgery(golden("by-post"))
    commit, event = log.find("DeadlinesSet")
    if of == "commit":
        log.commits[-1]["time"] = time
    else:
        event["deadlines"] = dict.fromkeys(event["deadlines"], time)
    reply = await (await venue.wire()).ask({"type": "load", "key": KEY, "text": log.rehash().text})
    assert reply["code"] == "bad_log"
    assert f"Commit {len(log.commits) if of == 'commit' else commit['seq']} " in reply["message"]
    assert await venue.host.encounters() == []
