"""Sends generated bad frames and files to a server and the command line, both under a memory cap.

    python -m tests.operations.bad_input --count 100000 --seed 1

Only what is refused counts. An input that turns out valid is played, and so moves the encounter to other states.
A finding is a crash, a hang, a traceback, or a change to the store by something that was refused.
"""

import argparse
import asyncio
import io
import json
import resource
import signal
import sqlite3
import sys
import tempfile
import time
import traceback
from base64 import b64encode
from collections import Counter
from contextlib import closing, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from random import Random

from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from tests.kit import EXAMPLES, Game, example
from tests.live import KEY, ROOT, Venue
from tests.operations.kit import NodeProcess, metrics_of, stored, verdict_on
from tests.operations.shapes import shaped
from tests.operations.spoiling import spoiled_bytes, spoiled_file, spoiled_log, spoiled_value, with_wild_numbers
from tiltyard.clients.cli.main import main as command_line
from tiltyard.clients.wire import Refused
from tiltyard.domain.engine.core.commands import TABLE_COMMANDS
from tiltyard.domain.engine.registry import rule_set
from tiltyard.server.handlers.connection import HANDLERS
from tiltyard.server.protocol.messages import Simulate
from tiltyard.server.stores.copying.marks import UPTIME

MEMORY_CAP = 2**30
HANG = 30
INPUTS_AT_ONE_TABLE = 400

ENCOUNTERS = sorted(EXAMPLES.glob("*.toml"))
SHEETS = sorted((ROOT / "tests" / "files" / "samples").iterdir())
HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: table\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def opened_log(name):
    game = Game(example(name)).play_out(rounds=2)
    if not game.table.scene.ending:
        game.gm("end")
    game.gm("open")
    return game.journal.export("gm")


class Barrage:
    def __init__(self, node, folder, seed):
        self.node, self.folder, self.rng = node, folder, Random(seed)
        self.logs = [opened_log(path.stem) for path in ENCOUNTERS]
        self.refused, self.valid, self.findings = Counter(), 0, {}
        self._version, self._rows = None, set()
        self.weights = {self.command: 50, self.message: 25, self.stream: 3, self.upload: 14, self.local_file: 8}

    async def run(self, count):
        self._wild_numbers(count // 20)
        with closing(sqlite3.connect(self.folder / "log.db")) as self.db:
            while self.refused.total() < count and self.node.process.poll() is None:
                async with Venue(self.node.url) as self.venue:
                    await self._at_one_table(count)
        if self.node.process.poll() is not None:
            self.findings["the server exited"] = self.node.process.returncode
        for error in self.node.errors:
            self.findings.setdefault(f"the server logged {str(error)[-300:]}", error)

    def _wild_numbers(self, most):
        """Chance alone seldom finds the one number in a log that is a count or an index."""
        seen = set()
        forgeries = [each for log in self.logs for each in with_wild_numbers(log, seen)]
        for seq, forgery in self.rng.sample(forgeries, min(len(forgeries), most)):
            self.sent = forgery
            ways = (["verify"], ["replay"], ["replay", "--at", str(seq)], ["explain", str(seq)])
            self.refused["wild_number"] += max(map(self._command_line, ways))

    async def _at_one_table(self, count):
        document = example(self.rng.choice(ENCOUNTERS).stem)
        self.created = await self.venue.host.create(document, self.rng.randrange(1000))
        self.wires = {seat: await self.venue.wire(token) for seat, token in self.created.seats.items()}
        self.outsider = await self.venue.wire(self.created.invitation)
        self.commands = (*TABLE_COMMANDS, *rule_set(document["rules"]).commands * 3)
        self.words = [*self.wires["gm"].latest["view"]["names"], "gm", "nobody", self.created.encounter]
        with suppress(ConnectionClosed):  # A valid command has replaced a link, or deleted the encounter.
            for _ in range(INPUTS_AT_ONE_TABLE):
                if self.refused.total() == count or not await self._one_input():
                    break
        if records := await stored(self.folder / "log.db", self.created.encounter):
            report = verdict_on(records)
            if report.first_bad:
                self.findings[f"a log does not verify: {report.reasons}"] = records[report.first_bad - 1].body
            with suppress(Refused):
                await self.venue.host.delete(self.created.encounter, for_good=True)

    async def _one_input(self):
        """False once the table can change by itself, which would be blamed on an input."""
        [kind] = self.rng.choices(list(self.weights), list(self.weights.values()))
        before = self._contents()
        try:
            refused = await asyncio.wait_for(kind(), HANG)
        except TimeoutError:
            self.findings[f"a {kind.__name__} hung"] = self.sent
            return False
        if not refused:
            self.valid += 1
            return b'"set_pace"' not in self.sent
        self.refused[kind.__name__] += 1
        if self._contents() != before:
            self.findings[f"a refused {kind.__name__} changed the store"] = self.sent
        return True

    def _contents(self):
        """Every stored row but the heartbeat, which the node writes by itself."""
        # The version moves with each change, but also with a checkpoint, which changes nothing.
        if (version := self.db.execute("pragma data_version").fetchone()) != self._version:
            tables = self.db.execute("select name from sqlite_schema where type = 'table'").fetchall()
            rows = {(table, row) for (table,) in tables for row in self.db.execute(f"select * from {table}")}
            self._version, self._rows = version, {(table, row) for table, row in rows if row[:2] != ("", UPTIME)}
        return self._rows

    async def command(self):
        rng = self.rng
        wire = rng.choice(list(self.wires.values()))
        prompt = rng.choice(wire.latest["prompts"] or [{"id": "none", "default": {"type": "say"}}])
        if rng.random() < 0.4:
            command = rng.choice([prompt["default"], *(choice["command"] for choice in prompt.get("choices", ()))])
            command = spoiled_value(command, rng)
        else:
            command = shaped(rng.choice(self.commands), rng, self.words) | {"text": "Because."}
            if "combatant" in command and prompt.get("combatant") and rng.random() < 0.8:
                command["combatant"] = prompt["combatant"]
            command = spoiled_value(command, rng) if rng.random() < 0.3 else command
        kind = "weigh" if rng.random() < 0.1 else "command"
        frame = {"type": kind, "id": rng.randbytes(6).hex(), "prompt": prompt["id"], "command": command}
        return await self._exchange(wire, json.dumps(frame).encode())

    async def message(self):
        rng = self.rng
        kind = rng.choice(list(HANDLERS))
        message = shaped(kind, rng, self.words, optional=0.6)
        message |= {"key": KEY} if "key" in message and rng.random() < 0.5 else {}
        # A simulation that turned out valid would take seconds.
        message |= {"fights": 0, "seed": "none"} if kind is Simulate else {}
        frame = json.dumps(spoiled_value(message, rng) if rng.random() < 0.5 else message).encode()
        wire = rng.choice([self.outsider, *self.wires.values()])
        return await self._exchange(wire, spoiled_bytes(frame, rng) if rng.random() < 0.5 else frame)

    async def upload(self):
        rng, how = self.rng, self.rng.random()
        if how < 0.3:
            message = {"type": "create", "encounter": spoiled_value(example(rng.choice(ENCOUNTERS).stem), rng)}
        elif how < 0.5:
            text = spoiled_bytes(rng.choice(ENCOUNTERS).read_bytes(), rng).decode(errors="replace")
            message = {"type": "create", "encounter": text}
        elif how < 0.85:
            path = rng.choice([*SHEETS, *ENCOUNTERS])
            file = {"name": path.name, "data": b64encode(spoiled_file(path.read_bytes(), rng)).decode()}
            message = {"type": "import", "files": [file]} if path in SHEETS else {"type": "read", "file": file}
        else:
            message = {"type": "load", "text": spoiled_log(rng.choice(self.logs), rng).decode(errors="replace")}
        return await self._exchange(self.outsider, json.dumps(message | {"key": KEY}).encode())

    async def _exchange(self, wire, frame):
        self.sent, wire.frames = frame, [wire.latest] if wire is not self.outsider else []
        await wire.socket.send(frame, text=self.rng.random() < 0.9)
        while (reply := await wire.next())["type"] in ("update", "presence", "progress"):
            pass
        if reply.get("code") in ("server_fault", "damaged", "unavailable"):
            last = self.node.errors[-1:] or [{}]
            self.findings.setdefault(f"{reply['code']}: {last[0].get('error')} {last[0].get('at', [])[-2:]}", frame)
        if reply["type"] == "created":
            await self.venue.host.delete(reply["encounter"], for_good=True)
        return reply["type"] in ("error", "rejected") and reply["code"] not in ("link_replaced", "deleted")

    async def stream(self):
        """Bytes that are not quite HTTP, or not quite websocket frames."""
        frames = Frame(Opcode.TEXT, b'{"type":"ping"}').serialize(mask=True)
        in_handshake = self.rng.random() < 0.5
        self.sent = spoiled_bytes(HANDSHAKE if in_handshake else frames, self.rng)
        reader, writer = await asyncio.open_connection("127.0.0.1", self.node.port)
        with closing(writer), suppress(ConnectionError):
            if not in_handshake:
                writer.write(HANDSHAKE)
                await reader.readuntil(b"\r\n\r\n")
            writer.write(self.sent)
            writer.write_eof()
            heard = await reader.read()
            return b"101 Switching" not in heard and b'"answer"' not in heard
        return True

    async def local_file(self):
        rng = self.rng
        if rng.random() < 0.6:
            self.sent = spoiled_log(rng.choice(self.logs), rng)
            words = rng.choice((["verify"], ["replay"], ["replay", "--at", "3", "--json"], ["explain", "3"]))
        else:
            self.sent, words = spoiled_file(rng.choice([*SHEETS, *ENCOUNTERS]).read_bytes(), rng), ["import"]
        return self._command_line(words)

    def _command_line(self, words):
        path = self.folder / "input"
        path.write_bytes(self.sent)
        signal.alarm(HANG)
        try:
            with redirect_stdout(screen := io.TextIOWrapper(io.BytesIO(), "utf-8")), redirect_stderr(screen):
                return command_line([words[0], str(path), *words[1:]]) != 0
        except (Exception, Hang) as error:
            at = [f"{Path(each.filename).name}:{each.lineno}" for each in traceback.extract_tb(error.__traceback__)]
            self.findings.setdefault(f"{words[0]} raised {type(error).__name__} at {at[-3:]}", self.sent)
            return True
        finally:
            signal.alarm(0)


class Hang(BaseException):
    pass


def _hang(*_):
    raise Hang


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to save the input behind each finding")
    args, began = parser.parse_args(), time.monotonic()
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    signal.signal(signal.SIGALRM, _hang)
    with tempfile.TemporaryDirectory() as folder, NodeProcess(Path(folder) / "log.db", folder) as node:
        barrage = Barrage(node, Path(folder), args.seed)
        await barrage.run(args.count)
        memory = 0 if node.process.poll() else (await metrics_of(node.url)).get("process_resident_memory_bytes", 0)
    print(f"{barrage.refused.total()} refused in {time.monotonic() - began:.0f} s: {dict(barrage.refused)}")
    print(f"{barrage.valid} more were valid. The server ended at {memory / 2**20:.0f} MiB.")
    for n, (finding, cause) in enumerate(barrage.findings.items()):
        print(f"{n}. {finding}\n    {str(cause)[:300]}")
        if args.keep:
            (args.keep / f"finding-{n}").write_bytes(cause if isinstance(cause, bytes) else str(cause).encode())
    print(f"{len(barrage.findings)} findings")
    return bool(barrage.findings)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
