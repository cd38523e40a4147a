"""Nodes as processes of their own, and encounters with enough seats to race."""

import asyncio
import json
import subprocess
import sys
import urllib.request
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from urllib.error import HTTPError

from prometheus_client.parser import text_string_to_metric_families

from tests import seeding
from tests.kit import example
from tests.live import ENVIRONMENT, free_port, serving
from tests.stores.kit import opened
from tests.stores.redis_servers import wait_for
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.engine.journal import Journal, rules_of

TILTYARD = (sys.executable, "-m", "tiltyard")


def say(text="Have at you!"):
    return {"type": "say", "text": text}


def standoff(**settings):
    """Two players on opposite sides of a structured encounter, for tests in which the rules do not matter."""
    alley = example("alley")
    pair = [{**alley["combatants"][0], "id": id, "name": id.title(), "side": id} for id in ("aldo", "bren")]
    return {**alley, "combatants": pair, **settings}


def melee(fighters=6):
    """A Fight! in which every fighter has a seat."""
    duel = example("duel")
    sheets = [{**duel["combatants"][n % 2], "id": f"f{n}", "name": f"Fighter {n}"} for n in range(fighters)]
    return {**duel, "combatants": sheets}


def skirmish(players=2):
    """A structured encounter in which the players share their side's slots."""
    alley = example("alley")
    crew = [{**alley["combatants"][0], "id": f"p{n}", "name": f"Player {n}"} for n in range(players)]
    return {**alley, "combatants": [*crew, *alley["combatants"][1:]]}


@asynccontextmanager
async def nodes_on(address, count):
    async with AsyncExitStack() as stack:
        yield [await stack.enter_async_context(serving(address)) for _ in range(count)]


def get_now(url, **options):
    """The status and the body."""
    try:
        with urllib.request.urlopen(url, timeout=60, **options) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        with error:
            return error.code, error.read().decode()


async def get(url, **options):
    return await asyncio.to_thread(get_now, url, **options)


async def metrics_of(url):
    samples = [s for family in text_string_to_metric_families((await get(f"{url}metrics"))[1]) for s in family.samples]
    return {" ".join([sample.name, *sample.labels.values()]): sample.value for sample in samples}


async def stored(address, encounter):
    """The whole log, read from the store with no node between."""
    async with opened(address) as store:
        return await store.read(encounter, 0, 2**31)


async def commits_in(address, encounter):
    return [json.loads(record.body) for record in await stored(address, encounter)]


def verdict_on(records):
    """What `tiltyard verify` says of the GM's export. Raises `LogError` if the records do not even fold."""
    return verify_text(Journal(rules_of(records[0]), records).export("gm").decode())


class NodeProcess:
    """`tiltyard serve`, with all that it prints kept in a file."""

    def __init__(self, store, folder, *flags, program=None, environment=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        self.output = Path(folder) / f"node-{self.port}.log"
        self.words = [*map(str, ("serve", "--port", self.port, "--rate-limit", 0, *flags))]
        self.environment = {**ENVIRONMENT, "TILTYARD_STORE": str(store), **(environment or {})}
        self.program, self.process = program, None

    def start(self):
        with self.output.open("ab") as output:
            self.process = subprocess.Popen(
                [*(self.program or seeding.command_line()), *self.words],
                env=self.environment,
                stdout=output,
                stderr=output,
            )
        try:
            wait_for(self._answers, "a node")
        except BaseException:
            self.kill()
            raise
        return self

    def _answers(self):
        assert self.process.poll() is None, self.output.read_text()
        try:
            return get_now(f"{self.url}healthz")
        except OSError:
            return None

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return [json.loads(line) for line in self.output.read_text().splitlines() if line.startswith("{")]

    @property
    def errors(self):
        tracebacks = [line for line in self.output.read_text().splitlines() if line.startswith("Traceback")]
        return [*tracebacks, *(line for line in self.log if line["level"] in ("error", "critical"))]

    __enter__ = start

    def __exit__(self, *_):
        self.kill()
