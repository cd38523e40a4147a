"""A short slice of the fault run, with one fault of each kind, and proof that each kind of check can fail."""

import asyncio
import re

import pytest

from tests.operations.faults.breaking import fail_over, lose_acceptance
from tests.operations.faults.flipping import PARTS, flip_bit
from tests.operations.faults.interrupting import kill_copy, kill_fork, kill_load
from tests.operations.faults.run import Run
from tests.operations.kit import say


@pytest.fixture
def run_on(program, tmp_path):
    return lambda store, **options: Run(tmp_path, 1, store, store != "sqlite" and program("redis-server"), **options)


@pytest.mark.parametrize(("store", "kinds"), [("sqlite", 9), ("redis", 14), ("cluster", 11)])
async def test_nothing_is_lost_doubled_or_silently_changed(run_on, store, kinds):
    async with run_on(store) as run:
        assert await run.findings(kinds) == []
    assert len(run.struck) == kinds


@pytest.mark.parametrize("store", ["sqlite", "redis"])
async def test_a_flipped_bit_in_any_part_is_reported_or_harmless(run_on, store):
    async with run_on(store) as run:
        assert await run.findings(len(PARTS), [flip_bit]) == []
    # A snapshot is only a cache, and is made again.
    assert run.counts["flipped bits that changed nothing"] == 1
    assert run.counts["flipped bits that were reported"] == len(PARTS) - 1


async def all_speak_at_once(run, rng):
    playing = [seat for seats in run.witnesses.values() for seat in seats if seat.connected]
    seats = [seat for seat in playing if seat.seat != "spectator" and not seat.state["ending"]]
    await asyncio.wait([asyncio.create_task(seat.send(say())) for seat in seats * 3], timeout=10)


@pytest.mark.parametrize(
    ("without", "store", "fault", "findings"),
    [
        ("repeat_check", "redis", lose_acceptance, ["was played more than once"]),
        ("head_check", "redis", all_speak_at_once, ["and is not there", "was shown another history"]),
        ("wait_for_replicas", "redis", fail_over, ["and is not there|the log is gone"]),
        ("wait_for_replicas", "cluster", fail_over, ["and is not there|the log is gone"]),
        ("unfinished_batches", "sqlite", kill_load, ["a killed load left an encounter with"]),
        ("unfinished_batches", "sqlite", kill_fork, ["a killed fork left an encounter with"]),
        ("unfinished_batches", "sqlite", kill_copy, ["a killed copy left an encounter with"]),
        ("unfinished_mark", "sqlite", kill_copy, ["a killed copy is not known as unfinished"]),
        ("known_requests", "sqlite", kill_fork, ["a killed fork and its retry made 2 encounters"]),
        ("checks_on_reading", "sqlite", flip_bit, ["silently changed"]),
    ],
)
async def test_the_run_fails_without_a_safeguard(run_on, without, store, fault, findings):
    async with run_on(store, without=without, parts=["script"]) as run:
        found = "\n".join(await run.findings(30, [fault]))
    for finding in findings:
        assert re.search(finding, found)
