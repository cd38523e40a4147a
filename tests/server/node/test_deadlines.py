"""A deadline is played once, and time in which nobody could answer does not count against it."""

import asyncio
import signal
import time

import pytest

from tests.duelling import AVOID, script
from tests.kit import example
from tests.live import ServerProcess, Venue, serving
from tests.operations.kit import commits_in
from tests.stores.kit import eventually

HOUR = 3600


@pytest.fixture
def clock(monkeypatch):
    """Moves the wall clock of the servers in this process on, as a sleep of the machine does."""
    ahead = []
    monkeypatch.setattr("tiltyard.server.clock.time", lambda: time.time() + sum(ahead))
    return ahead.append


def defaults_played(commits):
    return [event["seat"] for commit in commits for event in commit["events"] if event.get("how") == "deadline"]


def deadline_of(wire):
    return wire.latest["prompts"][0]["deadline"] / 1000


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
async def test_a_deadline_that_passes_while_the_server_is_off_is_not_played_at_its_start(tmp_path, stop):
    with ServerProcess(store := tmp_path / "log.db") as server:
        async with Venue(server.url) as venue:
            created = await venue.host.create(example("duel") | {"slow": True, "deadline": 5}, seed=1)
        server.process.send_signal(stop)
        server.process.wait()
    await asyncio.sleep(5.1)
    async with serving(store) as venue:
        aldo = await venue.wire(created.seats["aldo"])
        assert defaults_played(aldo.entries) == []
        assert (await aldo.command(script("aldo", AVOID), prompt=aldo.latest["prompts"][0]["id"]))["type"] == "accepted"
        while not defaults_played(aldo.entries):
            await aldo.next()
        assert defaults_played(aldo.entries) == ["bren"]


async def test_only_the_time_that_the_server_was_off_is_given_back_and_only_once(address, clock):
    async with serving(address) as venue:
        token = (await venue.host.create(example("duel") | {"deadline": 24 * HOUR}, seed=1)).seats["aldo"]
        first = deadline_of(await venue.wire(token))
    for hours_off, hours_owed in [(3, 3), (0, 3), (30, 33)]:
        clock(hours_off * HOUR)
        async with serving(address) as one, serving(address) as two:
            aldo, _ = await one.wire(token), await two.wire(token)
            assert deadline_of(aldo) - first == pytest.approx(hours_owed * HOUR, abs=60)
    assert defaults_played(aldo.entries) == []
    assert any("server was off" in line for entry in aldo.entries for _, line in entry["story"])


async def test_a_node_that_starts_beside_a_running_one_moves_no_deadline(address):
    async with serving(address) as one:
        token = (await one.host.create(example("duel") | {"deadline": 24 * HOUR}, seed=1)).seats["aldo"]
        first = deadline_of(await one.wire(token))
        await eventually(lambda: one.node.store.setting("", "uptime"))
        await asyncio.sleep(1.2)
        async with serving(address) as two:
            assert deadline_of(await two.wire(token)) == first


async def test_the_first_command_after_a_sleep_plays_nobody_s_default(venue, clock):
    aldo = await venue.wire((await venue.host.create(example("duel") | {"deadline": HOUR}, seed=1)).seats["aldo"])
    clock(HOUR + 30)
    await aldo.command(script("aldo", AVOID), prompt=aldo.latest["prompts"][0]["id"])
    assert defaults_played(aldo.entries) == []


async def test_an_encounter_that_is_brought_back_has_its_time_again(venue, clock):
    created, _ = [await venue.host.create(example("duel") | {"deadline": HOUR}, seed=1) for _ in range(2)]
    await venue.host.delete(created.encounter)
    clock(48 * HOUR)
    await venue.node.uptime.update()
    # As if the server had been up all the while.
    await venue.node.store.set_setting("", "uptime", f'{{"next":{2**50}}}')
    clock(2)
    await venue.node.uptime.update()
    await venue.host.undelete(created.encounter)
    assert defaults_played((await venue.wire(created.seats["aldo"])).entries) == []


async def test_a_live_table_s_deadline_goes_ahead_of_a_backlog_that_does_not_stay_in_memory(tmp_path):
    by_post = example("duel") | {"deadline": 3}
    async with serving(store := tmp_path / "log.db") as venue:
        backlog = [(await venue.host.create(by_post, seed=1)).encounter for _ in range(8)]
    async with serving(store) as venue:
        listing, cleared = venue.node.store.listing, asyncio.Event()

        async def slow_listing(encounter):
            if encounter in backlog:
                await cleared.wait()
            return await listing(encounter)

        venue.node.store.listing = slow_listing
        aldo = await venue.wire((await venue.host.create(by_post, seed=1)).seats["aldo"])
        while not defaults_played(aldo.entries):
            await aldo.next()
        cleared.set()

        async def all_played():
            return all([defaults_played(await commits_in(store, encounter)) for encounter in backlog])

        await eventually(all_played)
        async with asyncio.timeout(30):
            await eventually(lambda: len(venue.node.rooms.in_memory) == 1)


async def test_a_deadline_fires_once_across_a_restart_and_two_nodes(tmp_path):
    store = tmp_path / "log.db"
    async with serving(store) as venue:
        seats = (await venue.host.create(example("duel"), seed=1)).seats
        gm, aldo = await venue.seat(seats["gm"]), await venue.seat(seats["aldo"])
        await aldo.send(script("aldo", AVOID), aldo.prompts[0].id)
        await gm.send({"type": "set_pace", "slow": True, "deadline": 1})
    async with serving(store) as one, serving(store), asyncio.timeout(30):
        while (await one.host.encounters())[0].seq == gm.seq:
            await asyncio.sleep(0.05)
        entries = (await one.wire(seats["gm"])).entries
    first_exchange = [entry for entry in entries if entry["seq"] <= gm.seq + 2]
    fired = [event for entry in first_exchange for event in entry["events"] if event["type"] == "ActedFor"]
    assert fired == [{"type": "ActedFor", "seat": "bren", "how": "deadline"}]
