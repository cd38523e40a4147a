"""Cost follows the job, and one table never holds up another. Work is counted here, and timed in `bench/`."""

import asyncio
import threading
from random import Random

import pytest

from tests.duelling import Duel
from tests.kit import example, plain
from tests.live import serving
from tests.operations.kit import melee, say
from tests.server.kit import Reads, opened_log, sql, take_back_scripts
from tiltyard.domain.engine.journal import Journal
from tiltyard.domain.engine.projection import project


@pytest.mark.parametrize("snapshots", ["delete from snapshots", "update snapshots set state = 'another build'"])
async def test_a_load_with_no_snapshots_reads_the_log_twice_and_the_next_load_only_its_end(tmp_path, snapshots):
    async with serving(store := tmp_path / "log.db") as venue:
        token = (await venue.host.create(example("duel"), seed=1)).seats["aldo"]
        await take_back_scripts(await venue.wire(token), 250)
        before = (await venue.wire(token, recent=0)).latest
    sql(store, snapshots)
    for most in (2 * 501 + 10, 420):
        async with serving(store) as venue:
            Reads(venue.node, most)
            assert (await venue.wire(token, recent=0)).latest == before


async def test_every_moment_of_a_log_of_tangled_rewinds_is_the_one_that_was_played(tmp_path):
    duel, rng = Duel(), Random(5)
    while duel.table.seq < 450:
        if rng.random() < 0.2 and duel.table.seq > 1:
            duel.gm("rewind", to=rng.randrange(1, duel.table.seq))
        elif duel.open_asks():
            duel.play_default()
        else:
            duel.send("aldo", say())
    duel.gm("rewind", to=1)
    duel.gm("end")
    duel.send("gm", {"type": "open"})
    async with serving(store := tmp_path / "log.db") as venue:
        token = (await venue.host.load(duel.journal.export("gm").decode())).seats["gm"]
        gm = await venue.wire(token)
        for snapshots in ("select 1", "delete from snapshots where seq % 2", "delete from snapshots"):
            sql(store, snapshots)
            for at in rng.sample(range(1, duel.table.seq), 12):
                Reads(venue.node, most=2 * at + 20)
                seen = (await gm.ask({"type": "replay", "at": at}))["result"]["view"]
                assert seen == plain(project.view(duel.rules, duel.journal.tables[at], "gm"))
                del venue.node.store.read


async def test_take_backs_add_two_snapshots_to_a_hundred_commits_at_most_and_stay_cheap(venue, tmp_path):
    aldo = await venue.wire((await venue.host.create(example("duel"), seed=1)).seats["aldo"])
    await take_back_scripts(aldo, 199)
    assert sql(tmp_path / "log.db", "select count(*) from snapshots")[0][0] <= 2 * 3
    Reads(venue.node, most=410)
    await take_back_scripts(aldo, 1)


@pytest.mark.parametrize("seat", ["spectator", "aldo"])
async def test_who_may_rewind_is_checked_before_the_log_is_read(venue, seat):
    wire = await venue.wire((await venue.host.load(opened_log(150))).seats[seat])
    reads = Reads(venue.node)
    assert (await wire.command({"type": "rewind", "to": 1, "text": "Again."}))["code"] in ("spectator", "gm_only")
    assert reads.commits <= 1


async def test_a_replay_stops_when_its_asker_leaves(venue, tmp_path):
    gm = await venue.wire((await venue.host.load(opened_log(500))).seats["gm"])
    sql(tmp_path / "log.db", "delete from snapshots")
    read, began, outcome = venue.node.store.read, asyncio.Event(), asyncio.get_running_loop().create_future()

    async def slow_read(*asked):
        began.set()
        try:
            await asyncio.sleep(10)
        except asyncio.CancelledError:
            outcome.set_result("stopped")
            raise
        venue.node.store.read = read
        outcome.set_result("ran on")
        return await read(*asked)

    venue.node.store.read = slow_read
    await gm.send({"type": "replay", "at": 500})
    await began.wait()
    await gm.socket.close()
    assert await outcome == "stopped"


async def test_a_crowd_that_joins_together_shares_one_read_and_lets_a_command_past(venue):
    created = await venue.host.load(opened_log(400))
    gm, crowd = await venue.wire(created.seats["gm"]), [await venue.wire() for _ in range(60)]
    reads = Reads(venue.node)
    for wire in crowd:
        await wire.send({"type": "join", "token": created.seats["spectator"]})
    line = (await gm.command(say()))["seq"]
    states = [await wire.next() for wire in crowd]
    assert sum(state["seq"] < line for state in states) < 30
    assert all([entry["seq"] for entry in state["entries"]] == list(range(1, state["seq"] + 1)) for state in states)
    assert reads.commits < 4 * 400


async def test_a_join_is_not_sent_words_that_the_join_before_it_was_and_that_are_erased_since(venue):
    created = await venue.host.load(opened_log(1))
    gm = await venue.wire(created.seats["gm"])
    assert "Have at you" in str((await venue.wire(created.seats["spectator"])).frames)
    await gm.command({"type": "erase", "commit": 2})
    assert "Have at you" not in str((await venue.wire(created.seats["spectator"])).frames)


async def test_an_encounter_is_set_up_off_the_loop(venue, monkeypatch):
    threads, play = set(), Journal.play
    monkeypatch.setattr(Journal, "play", lambda *given: threads.add(threading.current_thread()) or play(*given))
    gm = await venue.wire((await venue.host.create(melee(4))).seats["gm"])
    assert (await gm.ask({"type": "next", "encounter": {"rules": "fight"}}))["type"] == "created"
    assert threads and threading.main_thread() not in threads
