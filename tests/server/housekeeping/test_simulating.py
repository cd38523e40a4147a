import asyncio
from multiprocessing import active_children

from tests.kit import example
from tests.live import KEY
from tests.operations.kit import melee
from tests.stores.kit import eventually
from tiltyard.server.housekeeping import simulating


async def outcome_of(wire):
    while (reply := await wire.next())["type"] == "progress":
        pass
    return reply


async def test_tables_take_turns_to_simulate_and_a_turn_changes_no_result(venue, monkeypatch):
    monkeypatch.setattr(simulating, "TURN", 2.0, raising=False)
    long, short = [await venue.wire((await venue.host.create(example(name))).seats["gm"]) for name in ("melee", "duel")]
    await long.send({"type": "simulate", "fights": 2000, "seed": 1})
    await asyncio.sleep(0.1)
    await short.send({"type": "simulate", "fights": 6, "seed": 1})
    shared = await outcome_of(short)
    await long.socket.close()
    await short.send({"type": "simulate", "fights": 6, "seed": 1})
    assert shared["type"] == "answer"
    assert await outcome_of(short) == shared


def test_a_simulation_that_is_taken_up_again_goes_on_with_the_same_fights():
    with simulating.simulation(example("duel"), 5, 1) as whole, simulating.simulation(example("duel"), 5, 1, 3) as rest:
        assert list(whole)[3:] == list(rest)


async def test_a_simulation_that_ends_no_fight_in_its_time_is_refused(venue, monkeypatch):
    monkeypatch.setattr(simulating, "TIME_LIMIT", 0.01, raising=False)
    host = await venue.wire()
    await host.send({"type": "simulate", "key": KEY, "encounter": melee(60), "fights": 2000})
    assert (await outcome_of(host))["code"] == "too_long"


async def test_a_simulation_s_workers_stop_when_its_asker_leaves(venue):
    host = await venue.wire()
    await host.send({"type": "simulate", "key": KEY, "encounter": melee(60), "fights": 2000})
    await eventually(active_children)
    await host.socket.close()
    await eventually(lambda: not active_children())
    assert [frame for frame in host.frames if frame["type"] == "progress"] == []
