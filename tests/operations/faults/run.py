"""Keeps four tables in play, deals out the faults, and gathers what went wrong."""

import asyncio
import secrets
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from random import Random

from tests import seeding
from tests.kit import example
from tests.live import KEY, free_port
from tests.operations.faults import breaking
from tests.operations.faults.checker import Finding, Witness, findings_in, require
from tests.operations.faults.flipping import PARTS, flip_bit
from tests.operations.faults.interrupting import kill_copy, kill_fork, kill_load
from tests.operations.faults.long_logs import loading, long_log
from tests.operations.faults.processes import Program
from tests.operations.faults.site import PATIENCE, NoAnswer, Site, patiently
from tests.operations.kit import melee, say, skirmish
from tests.operations.relay import Relay
from tests.stores.kit import eventually
from tests.stores.redis_servers import Replicated, cluster_of
from tiltyard.clients.bots import answer_one, is_over
from tiltyard.clients.links import Link
from tiltyard.clients.wire import Refused
from tiltyard.server.stores import open_store
from tiltyard.server.stores.base import Unavailable

NODES = 3
TABLES = (melee(3), skirmish(2), example("duel"), example("firefight"))
THINKING = 0.4
"""The longest that a bot waits between commands."""
PLAY_BETWEEN_FAULTS = 12
"""Accepted commands from the start of one fault to the start of the next."""
AT_ONCE = 6
SHELF = 12
"""Finished encounters stay through later faults, until there are more than this. Then they are checked and deleted."""

_ON_ANY_STORE = (
    *(breaking.kill_node, breaking.pause_node),
    *(breaking.cut_clients, breaking.half_open_clients, breaking.lose_acceptance),
    *(kill_load, kill_fork, kill_copy, flip_bit),
)
_ON_REDIS = (*_ON_ANY_STORE, breaking.kill_redis, breaking.fail_over)
FAULTS = {
    "sqlite": _ON_ANY_STORE,
    "redis": (*_ON_REDIS, breaking.cut_store, breaking.half_open_store, breaking.lose_store_reply),
    # A Cluster tells nodes its servers' own addresses, so no relay can stand between.
    "cluster": _ON_REDIS,
}


class Run(AsyncExitStack):
    def __init__(self, folder, seed, store, redis_program="redis-server", without=None, parts=tuple(PARTS)):
        """`without` names a safeguard in `crippled`, and `parts` are those in which bits may flip."""
        super().__init__()
        seeding.begin(seed)
        self.folder, self.store, self.parts = Path(folder), store, parts
        self.kinds, self.address = FAULTS[store], str(self.folder / "log.db")
        self.redis, self.replicated, self.sites, self.troubles = [], None, [], []
        self.struck, self.counts = Counter(), Counter()
        self.store_lock = asyncio.Lock()
        self.witnesses = {}
        """By encounter, the clients of those that are in play."""
        self.damaged = set()
        """The encounters in which a bit was flipped."""
        self._seed, self._redis_program, self._without = seed, redis_program, without
        self._rng, self._numbers, self._ending = Random(seed), count(seed * 10_000), False
        self._decks, self._parents, self._shelf, self._accepted_earlier = {}, {}, {}, 0
        self._one_of_a_kind = defaultdict(asyncio.Lock)
        self._spare_nodes = asyncio.Semaphore(NODES - 1)

    async def findings(self, faults, kinds=None):
        """All that went wrong. It stops dealing faults at the first."""
        await self._start()
        tables = [asyncio.create_task(self._noting(self._keep_playing(document))) for document in TABLES]
        try:
            await self._noting(self._strike(faults, kinds or self.kinds))
            self._ending = True
            if (await asyncio.wait(tables, timeout=15 if self.troubles else PATIENCE))[1]:
                self.troubles.append("play stalled")
        finally:
            for table in tables:
                table.cancel()
            await asyncio.gather(*tables, return_exceptions=True)
        await self._noting(self._last_checks())
        return self.troubles

    # What a fault may use.

    @property
    def accepted(self):
        in_play = sum(len(witness.accepted) for seats in self.witnesses.values() for witness in seats)
        return self._accepted_earlier + in_play

    def deal(self, deck, cards):
        """Every card comes once before any comes again. Each deck has its own order."""
        if deck not in self._decks:
            rng = Random(f"{self._seed} {deck}")
            self._decks[deck] = (card for _ in count() for card in rng.sample(cards, len(cards)))
        return next(self._decks[deck])

    def new_name(self, start):
        return f"{start} {next(self._numbers)}."

    def program(self, output, *words):
        return Program(output, words, self._without)

    @asynccontextmanager
    async def borrowed_site(self, rng):
        """One whose process no other fault is stopping. Play always has a node left."""
        async with self._spare_nodes:
            site = rng.choice([site for site in self.sites if not site.borrowed])
            require(site.node.status is None, f"a node is down: {site.node.said[-1000:]}")
            site.borrowed = True
            try:
                yield site
            finally:
                site.borrowed = False

    @asynccontextmanager
    async def whole_store(self):
        """Redis has recovered from any earlier fault, and play has gone on since."""
        async with self.store_lock:
            await self._some_play()
            yield

    async def ask(self, *messages):
        """Sends the same to one node after another, until it has the replies."""

        def attempt():
            return self._rng.choice([site for site in self.sites if not site.borrowed]).ask_once(*messages)

        return await patiently(attempt, NoAnswer)

    async def listed(self):
        [reply] = await self.ask({"type": "list", "key": KEY})
        require("result" in reply, f"the encounters cannot be listed: {reply}")
        return reply["result"]["encounters"]

    async def reading(self, question):
        """Asks the store, with no node between."""

        async def attempt():
            store = await open_store(self.address, create=False)
            try:
                return await question(store)
            finally:
                await store.close()

        return await patiently(attempt, Unavailable)

    async def records(self, encounter):
        return await self.reading(lambda store: store.read(encounter, 0, 2**31))

    async def parent(self, name):
        """The links and the commits of a long, opened encounter that lasts for the whole run."""
        if name not in self._parents:
            text, records = long_log(name)
            self._parents[name] = (await self.ask(loading(text)))[0], records
        return self._parents[name]

    async def shelve(self, encounter, records):
        self._shelf[encounter] = _digest(records)
        while len(self._shelf) > SHELF:
            oldest = next(iter(self._shelf))
            await self._require_unchanged(oldest, self._shelf.pop(oldest))
            await self.delete(oldest)

    async def delete(self, encounter):
        [reply] = await self.ask({"type": "delete", "key": KEY, "encounter": encounter, "for_good": True})
        # An earlier try may have lost only its answer.
        require(reply.get("code") in (None, "unknown_encounter"), f"{encounter} cannot be deleted: {reply}")

    # The run itself.

    async def _start(self):
        if self.store == "redis":
            self.replicated = self.enter_context(Replicated(self._redis_program, self.folder)).add_replica()
            self.redis, self.address = [self.replicated.primary, self.replicated.replica], self.replicated.url
        elif self.store == "cluster":
            self.redis = self.enter_context(cluster_of(self._redis_program, self.folder, replicas=1))
            self.address = self.redis[1].url
        for _ in range(NODES):
            back = self.replicated and await self.enter_async_context(Relay(self.replicated.port))
            store, port = f"redis://127.0.0.1:{back.port}" if back else self.address, free_port()
            words = ("serve", "--port", port, "--store", store, "--rate-limit", 0)
            node = self.program(self.folder / f"node-{port}.log", *words)
            self.callback(node.kill)
            self.sites.append(Site(node, port, await self.enter_async_context(Relay(port)), back))
            await self.sites[-1].start()

    async def _noting(self, work):
        try:
            await work
        except* Finding as found:
            self.troubles += map(str, found.exceptions)
        except* (Refused, ConnectionError) as failed:
            self.troubles += [f"a client gave up: {error}" for error in failed.exceptions]
        except* TimeoutError as late:
            self.troubles += [f"{work.__name__} stalled: {error}" for error in late.exceptions]

    async def _strike(self, faults, kinds):
        room = asyncio.Semaphore(AT_ONCE)

        async def strike(fault, rng):
            async with self._one_of_a_kind[fault]:
                if not self.troubles:
                    await self._noting(fault(self, rng))
                    self.struck[fault.__name__] += 1
            room.release()

        async with asyncio.TaskGroup() as striking:
            for number in range(faults):
                await room.acquire()
                await self._some_play()
                if self.troubles:
                    break
                striking.create_task(strike(self.deal("fault", kinds), Random(f"{self._seed} {number}")))

    async def _some_play(self):
        enough = self.accepted + PLAY_BETWEEN_FAULTS
        await eventually(lambda: self.accepted >= enough or self.troubles)

    async def _keep_playing(self, document):
        while not self._ending:
            await self._play(document, next(self._numbers))

    async def _play(self, document, seed):
        create = {"type": "create", "id": secrets.token_hex(16), "key": KEY, "encounter": document, "seed": seed}
        [created] = await self.ask(create)
        require(created["type"] == "created", f"an encounter cannot be created: {created}")
        seats = self.witnesses[created["encounter"]] = []
        async with AsyncExitStack() as stack:
            for n, token in enumerate(created["seats"].values(), seed):
                links = [str(Link(self.sites[(n + step) % NODES].url, token)) for step in range(NODES)]
                seats.append(await stack.enter_async_context(Witness(*links, patience=PATIENCE)))
            async with asyncio.TaskGroup() as bots:
                for seat in seats:
                    if seat.seat != "spectator":
                        bots.create_task(self._bot(seat, Random(f"{seed} {seat.seat}")))
            last = (await next(seat for seat in seats if seat.seat == "gm").send({"type": "open"})).seq
            for seat in seats:
                await seat.until(lambda seat=seat: seat.seq >= last)
        await self._check(created["encounter"])

    async def _bot(self, seat, rng):
        while not is_over(seat):
            if self._ending and seat.seat == "gm":
                with suppress(Refused):
                    await seat.send({"type": "end", "text": "The run is over."})
            elif seat.prompts and rng.random() < 0.8:
                await answer_one(seat, rng)
            else:
                # Unlike an answer, which dies with its prompt, a chat line has only its id to keep it single.
                await seat.send(say())
            await asyncio.sleep(rng.random() * THINKING)

    async def _check(self, encounter):
        """Then its clients are forgotten, so that a longer run takes no more memory."""
        records, seats = await self.records(encounter), self.witnesses[encounter]
        findings = await asyncio.to_thread(list, findings_in(records, seats))
        self.troubles += [f"{encounter}: {finding}" for finding in findings]
        self._accepted_earlier += sum(len(seat.accepted) for seat in self.witnesses.pop(encounter))
        resumes = sum(seat.joins - 1 for seat in seats)
        self.counts.update(encounters=1, clients=len(seats), commits=len(records), resumes=resumes)
        await self.shelve(encounter, records)

    async def _require_unchanged(self, encounter, digest):
        require(_digest(await self.records(encounter)) == digest, f"{encounter} changed after it was finished")

    async def _last_checks(self):
        for error in (error for site in self.sites for error in site.errors):
            if (error["message"], error.get("encounter") in self.damaged) != ("an encounter is damaged", True):
                self.troubles.append(f"a node logged {error}")
        for encounter in list(self.witnesses):
            self.troubles.append(f"{encounter} was never finished, which may explain its other findings")
            await self._check(encounter)
        kept = self._shelf | {created["encounter"]: _digest(records) for created, records in self._parents.values()}
        for encounter, digest in kept.items():
            await self._require_unchanged(encounter, digest)
        # A fault that made a finding has left its own encounter behind.
        if not self.troubles:
            odd = {each["encounter"] for each in await self.listed()} ^ kept.keys()
            require(not odd, f"these were made twice, came back or are not listed: {sorted(odd)}")


def _digest(records):
    return sha256(b"".join(record.hash.encode() + record.body + record.openings for record in records)).digest()
