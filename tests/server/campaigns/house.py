"""A server in a process of its own, which can be killed at a chosen write, restarted, and moved to another store."""

from itertools import count

from tests.live import KEY, free_port
from tests.operations.faults.processes import Program
from tests.operations.faults.site import NoAnswer, Site
from tests.seeding import salt

LONGEST_WRITE = 0.002


class _NoRelay:
    port = 0


class House:
    def __init__(self, folder, store):
        self._folder, self._moves = folder, count(1)
        self.sites = []
        self._open(store)

    def _open(self, store):
        port = free_port()
        words = ["serve", "--port", port, "--store", store, "--rate-limit", 0]
        self.store, self.site = store, Site(Program(self._folder / f"node-{port}.log", words), port, _NoRelay, None)
        self.sites.append(self.site)

    async def start(self):
        await self.site.start()

    def stop(self):
        self.site.node.kill()

    async def move(self, encounter):
        """Copies that encounter's campaign to a new store while it is being served, and serves the copy instead."""
        target = self._folder / f"moved-{next(self._moves)}.db"
        copy = Program(self._folder / "copy.log", ["copy", self.store, target, "--only", encounter])
        status, said = await copy.finish()
        assert status == 0, said
        self.stop()
        self._open(target)
        await self.start()

    async def ask(self, *messages):
        """The last reply, which is the first refusal if there is one."""
        return (await self.site.ask_once(*messages))[-1]

    async def ask_doomed(self, rng, *messages):
        """As `ask`, but the server dies during or just after one of its next few writes, and is started again.

        None if it died before it answered.
        """
        node = self.site.node
        node.doom_at_write(rng.randrange(4), rng.choice([0, rng.uniform(1e-5, LONGEST_WRITE)]))
        try:
            return await self.ask(*messages)
        except NoAnswer:
            await self.start_afresh()
            return None
        finally:
            if node.status is None:
                node.spare()

    async def start_afresh(self):
        self.stop()
        self.site.node.spare()
        await self.start()

    @property
    def errors(self):
        return [error for site in self.sites for error in site.errors]


def join(token, encounter=""):
    return {"type": "join", "token": token, "encounter": encounter, "recent": 0}


def command(type, prompt=None, **fields):
    return {"type": "command", "id": salt(), "prompt": prompt, "command": {"type": type, **fields}}


def as_host(type, **fields):
    return {"type": type, "key": KEY, "id": salt(), **fields}
