"""What one table's heaviest work costs the others, and the node's memory."""

import asyncio
import json
import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from threading import Event, Thread
from typing import Any

from websockets.asyncio.client import connect as connect_many
from websockets.sync.client import ClientConnection, connect

from bench.figures import Figure, Readings, Scale, side_by_side
from bench.growth import grown
from bench.processes import KEY, Server, node, scratch
from bench.recording import Document, Recorder, encounter_for
from bench.stocking import stock
from tiltyard.domain.engine.core.commands import End, Open, TakeBack
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.journal import Journal, creation
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.domain.files.encounter import read_encounter
from tiltyard.server.tokens import salt

LONGEST_HOLD_MS = 100
MOST_MEMORY_MB = 200


def wire(server: Server) -> ClientConnection:
    return connect(f"ws://127.0.0.1:{server.port}/ws", max_size=None, ping_interval=None)


def ask(socket: ClientConnection, **message: object) -> dict[str, Any]:
    socket.send(json.dumps(message))
    while (frame := socket.recv(decode=False)).startswith(b'{"type":"update"'):
        pass
    assert not frame.startswith((b'{"type":"error"', b'{"type":"rejected"')), frame
    # Decoding a large state here would hold up the thread that times the server.
    return {} if frame.startswith(b'{"type":"state"') else json.loads(frame)


@contextmanager
def waits_of(act: Callable[[], object]) -> Iterator[list[float]]:
    """Does `act` again and again meanwhile, and lists how many milliseconds each took."""
    waits, done = [], Event()

    def keep_asking() -> None:
        while not done.wait(0.005) or not waits:
            began = time.perf_counter()
            act()
            waits.append(1000 * (time.perf_counter() - began))

    asking = Thread(target=keep_asking)
    asking.start()
    try:
        yield waits
    finally:
        done.set()
        asking.join()


def cost_of(server: Server, work: Callable[[], object]) -> Readings:
    with wire(server) as other:
        ask(other, type="examples", key=KEY)
        with waits_of(partial(ask, other, type="ping")) as waits:
            began = time.perf_counter()
            work()
            took = time.perf_counter() - began
    return {"hold": max(waits), "ms": 1000 * took, "memory": peak_megabytes(server)}


def peak_megabytes(server: Server) -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]) * 1024 / 1e6


@contextmanager
def node_on_copy(file: Path) -> Iterator[Server]:
    with scratch() as folder:
        with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(folder / "log.db")) as copy:
            source.backup(copy)
        with node(folder / "log.db") as server:
            yield server


def as_gm(file: Path, token: str, **message: object) -> Readings:
    with node_on_copy(file) as server, wire(server) as gm:
        ask(gm, type="join", token=token, recent=0)
        return cost_of(server, partial(ask, gm, **message))


def sixty_engaged() -> Document:
    document = encounter_for("fight")
    sheet, sides = document["combatants"][0], [[f"f{n}" for n in range(first, 60, 2)] for first in (0, 1)]
    fighters = [
        sheet | {"id": f"f{n}", "name": f"F{n}", "side": f"side{n % 2}", "control": "gm", "engages": sides[1 - n % 2]}
        for n in range(60)
    ]
    return document | {"combatants": fighters}


def a_great_melee() -> Readings:
    with scratch() as folder, node(folder / "log.db") as server, wire(server) as gm:
        ask(gm, type="create", key=KEY, encounter=encounter_for("fight"))

        def work() -> None:
            token = ask(gm, type="create", key=KEY, encounter=sixty_engaged())["seats"]["gm"]
            ask(gm, type="join", token=token)
            ask(gm, type="next", encounter=sixty_engaged())

        return cost_of(server, work)


def a_crowd(file: Path, tokens: dict[str, str], size: int) -> Readings:
    async def crowd(port: int, joining: Callable[[], Any]) -> list[float]:
        sockets = [await connect_many(f"ws://127.0.0.1:{port}/ws", max_size=None) for _ in range(size)]
        with joining() as waits:
            for socket in sockets:
                await socket.send(json.dumps({"type": "join", "token": tokens["spectator"]}))
            await asyncio.gather(*(socket.recv(decode=False) for socket in sockets))
        for socket in sockets:
            socket.transport.abort()
        return waits

    with node_on_copy(file) as server, wire(server) as gm:
        ask(gm, type="join", token=tokens["gm"])

        def speak() -> None:
            ask(gm, type="command", id=salt(), command={"type": "say", "text": "Hear ye."})

        return {"hold": max(asyncio.run(crowd(server.port, partial(waits_of, speak))))}


def a_backlog(file: Path) -> Readings:
    """How late a live table's deadline is, on a node that has just started."""
    with node_on_copy(file) as server, wire(server) as gm:
        token = ask(gm, type="create", key=KEY, encounter=encounter_for("fight") | {"deadline": 2})["seats"]["gm"]
        due = time.perf_counter() + 2
        ask(gm, type="join", token=token)
        while b'"how":"deadline"' not in gm.recv(decode=False):
            pass
        late = 1000 * (time.perf_counter() - due)
        return {"late": late, "memory": peak_megabytes(server)}


def overdue_tables(count: int) -> list[Journal]:
    rules, setup = read_encounter(encounter_for("fight") | {"deadline": 60})
    journals = [Journal(rules) for _ in range(count)]
    for number, journal in enumerate(journals):
        journal.play(creation(f"overdue{number}", setup, number), 0, salt)
    return journals


def with_take_backs(count: int) -> Journal:
    journal = Recorder(encounter_for("fight"), 0).journal
    for _ in range(count):
        ask = open_asks(journal.rules, journal.table)[0]
        journal.play(CommandEnvelope(ask.seat, prompt_of(journal.rules, journal.table, ask).default, ask.id), 0, salt)
        journal.play(CommandEnvelope(ask.seat, TakeBack()), 0, salt)
    return journal


def first_join(file: Path, token: str) -> Readings:
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("delete from snapshots")
    with node_on_copy(file) as server, wire(server) as gm:
        ask(gm, type="create", key=KEY, encounter=encounter_for("fight"))
        return cost_of(server, partial(ask, gm, type="join", token=token, recent=0))


def _hold(name: str, found: Readings) -> Figure:
    return Figure(f"{name}, longest wait", found["hold"], LONGEST_HOLD_MS, "0.1 s", "ms", 1)


def _memory(name: str, found: Readings) -> Figure:
    return Figure(f"{name}, peak memory", found["memory"], MOST_MEMORY_MB, "200 MB", "MB", 1)


def _take_backs(scale: Scale, folder: Path) -> Iterator[Figure]:
    works = {}
    for count in (scale.long_log // 100, scale.long_log // 10):
        file = folder / f"take-backs-{count}.db"
        works[f"{count:,}"] = partial(first_join, file, stock(file, [with_take_backs(count)])[0]["gm"])
    (few, short), (many, long) = side_by_side(scale.runs, works).items()
    yield Figure(f"A load with {many} take-backs, no snapshots", long["ms"], short["ms"], f"with {few}", "ms", 12)


def _longest_log(scale: Scale, folder: Path) -> Iterator[Figure]:
    journal, file = grown("fight", 10 * scale.long_log).journal, folder / "longest.db"
    last = journal.table.seq
    for command in [Open()] if journal.table.scene.ending else [End(text="Enough."), Open()]:
        journal.play(CommandEnvelope("gm", command), 0, salt)
    [tokens] = stock(file, [journal])
    del journal
    rewind = {"type": "rewind", "to": 1, "text": "From the top."}
    works = {
        "rewind": partial(as_gm, file, tokens["gm"], type="command", id="again", command=rewind),
        "fork": partial(as_gm, file, tokens["gm"], type="fork", at=last),
        "crowd": partial(a_crowd, file, tokens, scale.crowd // 2),
    }
    found = side_by_side(scale.runs, works)
    yield _hold(f"A rewind over {last:,} commits", found["rewind"])
    yield _hold(f"A fork of {last:,} commits", found["fork"])
    yield _memory(f"A fork of {last:,} commits", found["fork"])
    yield _hold(f"{scale.crowd // 2} spectators join, the GM's", found["crowd"])


def measure(scale: Scale) -> Iterator[Figure]:
    with scratch() as folder:
        yield from _take_backs(scale, folder)
        yield _hold("Create, join and next with 60 engaged", side_by_side(scale.runs, {"": a_great_melee})[""])
        stock(file := folder / "overdue.db", overdue_tables(count := 10 * scale.crowd))
        [found] = side_by_side(scale.runs, {"": partial(a_backlog, file)}).values()
        yield Figure(f"{count:,} overdue tables, a live one is late", found["late"], 1000, "1 s", "ms", 1)
        yield _memory(f"{count:,} overdue tables", found)
        yield from _longest_log(scale, folder)
