"""Whole fights at many tables at once, on SQLite and on Redis."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from statistics import fmean

import redis

from bench.chat import FLOOR, chatter
from bench.driver import driving
from bench.figures import Figure, Readings, Scale, side_by_side
from bench.processes import durable_redis, node, scratch
from bench.recording import RULES, Recorder, Recording, encounter_for, whole_fight
from tiltyard.domain.engine.projection.project import view
from tiltyard.events.codec import encode

WAVES = 2


def on_sqlite(fights: Sequence[Recording]) -> Readings:
    with scratch() as folder, node(folder / "log.db") as server, driving(server) as driver:
        driver.play_waves([fights[:10]])
        return driver.play_waves([fights] * WAVES)


def on_redis(fights: Sequence[Recording]) -> Readings:
    with durable_redis() as store, node(f"redis://127.0.0.1:{store.port}") as server, driving(server) as driver:
        driver.play_waves([fights[:10]])
        return driver.play_waves([fights] * WAVES)


def redis_commands(fights: Sequence[Recording], nodes: int) -> Readings:
    """Redis's own count, which takes in those that a script runs."""
    with durable_redis() as store, redis.Redis(port=store.port, host="127.0.0.1") as admin, ExitStack() as stack:
        servers = [stack.enter_context(node(f"redis://127.0.0.1:{store.port}")) for _ in range(nodes)]
        driver = stack.enter_context(driving(*servers))
        driver.seat(fights)
        admin.config_resetstat()
        commits = driver.play()["commits"]
        return {"a_commit": admin.info("stats")["total_commands_processed"] / commits}


def mean_view_bytes(rules: str, fights: int) -> float:
    sizes = []
    for seed in range(fights):
        recorder = Recorder(encounter_for(rules), seed)
        while recorder.answer():
            sizes += [len(encode(view(recorder.rules, recorder.journal.table, seat))) for seat in recorder.seats]
    return fmean(sizes)


def measure(scale: Scale) -> Iterator[Figure]:
    fights = {rules: [whole_fight(encounter_for(rules), seed) for seed in range(scale.tables)] for rules in RULES}
    works = {FLOOR: partial(chatter, FLOOR, scale.tables, scale.seconds)}
    for rules in RULES:
        works |= {rules: partial(on_sqlite, fights[rules]), f"{rules} on Redis": partial(on_redis, fights[rules])}
    found = side_by_side(scale.runs, works)
    floor = found[FLOOR]["cpu_us"]
    for rules in RULES:
        cpu, commits, update = (found[rules][name] for name in ("cpu_us", "commits", "update_bytes"))
        yield Figure(f"Play ({rules}), CPU a command", cpu, floor, "the durable floor", "µs", 4)
        yield Figure(f"Play ({rules}), CPU a commit", cpu / commits, floor, "the durable floor", "µs")
        yield Figure(f"Play ({rules}) on Redis", found[f"{rules} on Redis"]["cpu_us"], cpu, "on SQLite", "µs", 1.5)
        yield Figure(
            f"Play ({rules}), an update", update, mean_view_bytes(rules, scale.tables), "a view", "bytes", 0.25
        )
    some = fights["structured"][:30]
    counts = side_by_side(scale.runs, {str(nodes): partial(redis_commands, some, nodes) for nodes in (1, 4)})
    one, four = (counts[nodes]["a_commit"] for nodes in "14")
    yield Figure("Redis commands a commit, four nodes", four, one, "one node", "commands", 1.05)
