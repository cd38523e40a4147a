"""What a longer log, more combatants and more spectators cost."""

import json
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean
from time import perf_counter

from msgspec.structs import replace
from websockets.sync.client import ClientConnection, connect

from bench.driver import driving
from bench.figures import Figure, Readings, Scale, side_by_side
from bench.processes import node, scratch
from bench.real_play import on_sqlite
from bench.recording import RULES, Document, Recorder, Recording, encounter_for, whole_fight
from bench.stocking import stock
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.engine.core.commands import End, Open
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.journal import Journal
from tiltyard.events.export import read_log

DEEP_TABLES = 8
REPEATS = 40


def grown(rules: str, commits: int, seed: int = 0) -> Recorder:
    recorder = Recorder(encounter_for(rules), seed)
    recorder.play_to(commits)
    return recorder


def next_fights(file: Path, rules: str, commits: int, tables: int) -> list[Recording]:
    """Stores logs of about this length, and records one more whole fight for each."""
    recorders = [grown(rules, commits, seed) for seed in range(tables)]
    for recorder in recorders:
        recorder.start_again()
        recorder.steps.clear()
    tokens = stock(file, [recorder.journal for recorder in recorders])
    for recorder in recorders:
        while recorder.answer():
            pass
    return [Recording(each.seats, each.steps, tokens=own) for each, own in zip(recorders, tokens, strict=True)]


def play_on(file: Path, rules: str, fights: list[Recording]) -> Readings:
    with scratch() as folder, node(shutil.copy(file, folder)) as server, driving(server) as driver:
        driver.play_waves([[whole_fight(encounter_for(rules), seed) for seed in range(len(fights))]])
        return driver.play_waves([fights])


def opened_export(journal: Journal) -> str:
    copy = Journal(journal.rules, journal.records)
    for command in [Open()] if copy.table.scene.ending else [End(text="Enough."), Open()]:
        copy.play(CommandEnvelope("gm", command), 0, lambda: "0" * 32)
    return copy.export("gm").decode()


def offline(journal: Journal, text: str) -> Readings:
    began = perf_counter()
    Journal(journal.rules, read_log(text).records)
    replayed = perf_counter()
    report = verify_text(text)
    assert (report.chain, report.dice, report.rules) == ("ok", "ok", "ok"), report
    return {"Replay": 1000 * (replayed - began), "Verify": 1000 * (perf_counter() - replayed)}


def joins_and_jumps(file: Path, token: str, commits: int) -> Readings:
    def timed(socket: ClientConnection, **message: object) -> float:
        began = perf_counter()
        socket.send(json.dumps(message))
        assert not socket.recv(decode=False).startswith(b'{"type":"error"')
        return 1000 * (perf_counter() - began)

    rng = Random(0)
    with node(file) as server, connect(f"ws://127.0.0.1:{server.port}/ws", max_size=None) as socket:
        joins = [timed(socket, type="join", token=token) for _ in range(REPEATS)]
        jumps = [timed(socket, type="replay", at=rng.randint(1, commits)) for _ in range(REPEATS)]
    return {"First join": joins[0], "Join": fmean(joins[1:]), "Jump to a commit": fmean(jumps)}


def tenfold(document: Document) -> Document:
    """The same five seats, and nine copies of each combatant for the GM to play."""
    copies = [
        each | {"id": f"{each['id']}-{n}", "name": f"{each['name']} {n}", "control": "gm"}
        for each in document["combatants"]
        for n in range(2, 11)
    ]
    return document | {"combatants": document["combatants"] + copies}


def _command_cost(scale: Scale, folder: Path, rules: str) -> Iterator[Figure]:
    works = {}
    for commits in (scale.short_log, scale.long_log):
        file = folder / f"{rules}-{commits}.db"
        fights = next_fights(file, rules, commits, min(scale.tables, DEEP_TABLES))
        works[f"commit {commits:,}"] = partial(play_on, file, rules, fights)
    (short, early), (long, late) = side_by_side(scale.runs, works).items()
    yield Figure(f"A command ({rules}) at {long}", late["cpu_us"], early["cpu_us"], f"at {short}", "µs", 1.2)


def _log_length(scale: Scale, folder: Path, rules: str) -> Iterator[Figure]:
    works = {}
    for commits in (scale.long_log // 10, scale.long_log):
        file, journal = folder / f"{rules}-{commits}-alone.db", grown(rules, commits).journal
        works[f"offline {commits}"] = partial(offline, journal, opened_export(journal))
        works[f"online {commits}"] = partial(joins_and_jumps, file, stock(file, [journal])[0]["gm"], commits)
    short_offline, short_online, long_offline, long_online = side_by_side(scale.runs, works).values()
    for short, long, target in [(short_offline, long_offline, 12), (short_online, long_online, 2)]:
        for name in short:
            yield Figure(f"{name} ({rules}), ten times the log", long[name], short[name], "a tenth", "ms", target)


def _crowd(scale: Scale, rules: str) -> Iterator[Figure]:
    document, seeds = encounter_for(rules), range(max(scale.tables // 10, 1))
    plain = [whole_fight(document, seed) for seed in seeds]
    fights = {
        "combatants": (plain, [whole_fight(tenfold(document), seed) for seed in seeds]),
        "spectators": [[replace(each, seats=each.seats + ["spectator"] * n) for each in plain] for n in (5, 50)],
    }
    for what, (few, many) in fights.items():
        works = {"few": partial(on_sqlite, few), "many": partial(on_sqlite, many)}
        before, after = side_by_side(scale.runs, works).values()
        cpu, sent = (after[name] / before[name] for name in ("cpu_us", "bytes"))
        yield Figure(f"Ten times the {what} ({rules}), CPU", cpu, sent, "the bytes sent", "times", 1)


def measure(scale: Scale) -> Iterator[Figure]:
    with scratch() as folder:
        for rules in RULES:
            yield from _command_cost(scale, folder, rules)
            yield from _log_length(scale, folder, rules)
            yield from _crowd(scale, rules)
