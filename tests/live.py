"""Real servers for tests: in this process, or as a process of its own that can be killed."""

import asyncio
import atexit
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import deque
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from itertools import cycle, islice
from pathlib import Path

from websockets.asyncio.client import connect

from tests import seeding
from tiltyard.clients.client import Client
from tiltyard.clients.host import Host
from tiltyard.server.app import Settings, running
from tiltyard.server.limits import Limits

ROOT = Path(__file__).parent.parent
KEY = "a-host-key-for-tests"

# The default store and the host key live in the user's folders. No test, and nothing that one starts, may touch those.
_HOME = Path(tempfile.mkdtemp(prefix="tiltyard-user-"))
USER_FOLDERS = {"XDG_DATA_HOME": str(_HOME / "data"), "XDG_CONFIG_HOME": str(_HOME / "config")}
os.environ.update(USER_FOLDERS)
atexit.register(shutil.rmtree, _HOME, ignore_errors=True)

ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT), "TILTYARD_HOST_KEY": KEY}

# These are below the ports of outgoing connections, one of which could take a port before its server has started.
_TEST_PORTS = range(20_000, 32_000)
_ports_in_turn = cycle(_TEST_PORTS)
_claims = deque()
_MOST_CLAIMS = 200


def free_port():
    """A port that no other test is given, even in another process, while its server is not yet up or is restarting.

    The claim is a UDP socket of the same number, which does not stand in the way of TCP.
    """
    if len(_claims) == _MOST_CLAIMS:
        _claims.popleft().close()
    claim = socket.socket(type=socket.SOCK_DGRAM)
    for port in islice(_ports_in_turn, len(_TEST_PORTS)):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            claim.bind(("127.0.0.1", port))
            _claims.append(claim)
            return port
    raise OSError(f"No port is free in {_TEST_PORTS}.")


def tiltyard(*words, **options):
    """Runs the command line to its end."""
    options = {"env": ENVIRONMENT, "capture_output": True, "text": True, "timeout": 120, **options}
    return subprocess.run([sys.executable, "-m", "tiltyard", *map(str, words)], **options)


class Wire:
    """A client that knows nothing but the protocol."""

    def __init__(self, socket):
        self.socket = socket
        self.frames = []

    async def send(self, message):
        await self.socket.send(message if isinstance(message, str | bytes) else json.dumps(message))

    async def next(self):
        self.frames.append(json.loads(await asyncio.wait_for(self.socket.recv(), 30)))
        return self.frames[-1]

    async def ask(self, message):
        """The reply, past any updates."""
        await self.send(message)
        while (reply := await self.next())["type"] in ("update", "presence"):
            pass
        return reply

    async def command(self, command, id=None, prompt=None):
        frame = {"type": "command", "id": id or os.urandom(8).hex(), "command": command}
        return await self.ask(frame | ({"prompt": prompt} if prompt else {}))

    async def reach(self, seq):
        while self.latest["seq"] < seq:
            await self.next()

    @property
    def latest(self):
        return next(frame for frame in reversed(self.frames) if frame["type"] in ("state", "update"))

    @property
    def entries(self):
        return [entry for frame in self.frames for entry in frame.get("entries", ())]


class Venue(AsyncExitStack):
    """A server's address, and the clients that a test has opened to it."""

    def __init__(self, url, node=None):
        super().__init__()
        self.url, self.node, self.host = url, node, Host(url, KEY)

    async def wire(self, token=None, **join):
        wire = Wire(await self.enter_async_context(connect(self.host.link.socket, close_timeout=0.2, max_queue=None)))
        if token:
            await wire.ask({"type": "join", "token": token, **join})
        return wire

    async def seat(self, token):
        return await self.enter_async_context(Client(self.host.link_to(token)))


@asynccontextmanager
async def serving(store, port=0, **limits):
    limits = Limits(**{"rate": 0, **limits})
    settings = Settings(store=str(store), port=port, host_key=KEY, limits=limits, randomness=seeding.fresh())
    async with running(settings) as server, Venue(server.url, server.node) as venue:
        yield venue


class ServerProcess:
    def __init__(self, store, *flags, key=KEY):
        """With an empty `key`, the server finds or makes its own."""
        self.environment = ENVIRONMENT | {"TILTYARD_HOST_KEY": key}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        self.words = ["serve", "--port", self.port, "--store", store, "--rate-limit", 0, *flags]
        self.process = None

    def start(self):
        command = [*seeding.command_line(), *map(str, self.words)]
        self.process = subprocess.Popen(command, env=self.environment, stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            try:
                with urllib.request.urlopen(f"{self.url}healthz", timeout=30):
                    return self
            except OSError:
                time.sleep(0.05)
        raise AssertionError(f"the server exited with {self.process.returncode}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()
