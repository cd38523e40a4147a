"""Runs a simulation on every core, in processes that yield to live play."""

import asyncio
import os
import signal
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, islice
from multiprocessing import get_context
from multiprocessing.connection import Connection
from time import monotonic

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.simulation.fights import Result, play_fights, seeds_for

TIME_LIMIT = 120.0
"""Seconds that a server gives to one simulation. It then answers with the fights that are done."""
TURN = 3.0
"""Seconds that one simulation runs while another table's waits."""
_POLL = 0.1


@contextmanager
def simulation(document: object, fights: int, seed: int, done: int = 0) -> Iterator[Iterator[Result]]:
    """The results after the first `done`, in one order on any number of cores.

    Reading them raises `Refusal`. Leaving the block stops the workers in mid-fight, which an executor cannot do.
    """
    # A forked worker would hold the server's sockets open.
    context = get_context("spawn")
    count = min(_cores(), fights - done)
    pipes = []
    with ExitStack() as workers:
        for number in range(count):
            ours, theirs = context.Pipe(duplex=False)
            share = slice(done + number, None, count)
            worker = context.Process(target=_work, args=(document, fights, seed, share, theirs), daemon=True)
            with theirs:
                worker.start()
            workers.callback(worker.join)
            workers.callback(worker.kill)
            pipes.append(ours)
        yield map(_received, islice(cycle(pipes), fights - done))


class Simulator:
    """A server's simulations. One runs at a time, and the tables that want one take turns."""

    def __init__(self) -> None:
        self._cores = asyncio.Lock()
        self._waiting_or_running = 0
        self._asker_locks: dict[str, asyncio.Lock] = {}
        self._requests: Counter[str] = Counter()

    async def run(
        self, asker: str, document: object, fights: int, seed: int, progress: Callable[[int], None]
    ) -> list[Result]:
        """Raises `Refusal`. Cancelling it stops the workers. An asker's further simulations wait behind its first."""
        results: list[Result] = []
        time_left = TIME_LIMIT
        self._requests[asker] += 1
        try:
            async with self._asker_locks.setdefault(asker, asyncio.Lock()):
                while len(results) < fights and time_left > 0:
                    time_left -= await self._take_turn(document, fights, seed, results, progress, time_left)
        finally:
            self._requests -= Counter([asker])
            if asker not in self._requests:
                del self._asker_locks[asker]
        if not results:
            raise Refusal("too_long", f"Not one fight ended in {TIME_LIMIT:g} seconds. Try it with fewer combatants.")
        return results

    async def _take_turn(
        self,
        document: object,
        fights: int,
        seed: int,
        results: list[Result],
        progress: Callable[[int], None],
        time_left: float,
    ) -> float:
        """Adds to `results` until they are complete or the turn is over, and returns the seconds that it ran."""
        self._waiting_or_running += 1
        try:
            async with self._cores:
                began = monotonic()
                playing = asyncio.create_task(_play(document, fights, seed, results, progress))
                try:
                    while not playing.done() and monotonic() - began < self._length_of_turn(time_left):
                        await asyncio.wait([playing], timeout=_POLL)
                    if playing.done():
                        playing.result()
                finally:
                    playing.cancel()
                    await asyncio.wait([playing])
                return monotonic() - began
        finally:
            self._waiting_or_running -= 1

    def _length_of_turn(self, time_left: float) -> float:
        others_wait = self._waiting_or_running > 1
        return min(TURN, time_left) if others_wait else time_left


async def _play(
    document: object, fights: int, seed: int, results: list[Result], progress: Callable[[int], None]
) -> None:
    with simulation(document, fights, seed, len(results)) as played:
        while result := await asyncio.to_thread(next, played, None):
            results.append(result)
            progress(len(results))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _work(document: object, fights: int, seed: int, share: slice, pipe: Connection) -> None:
    # Ctrl-C is for the parent alone, or every worker would print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    # The pipe breaks if the parent is killed, so no worker outlives it by more than a fight.
    with suppress(BrokenPipeError):
        try:
            for result in play_fights(document, seeds_for(seed, fights)[share]):
                pipe.send(result)
        except Refusal as refusal:
            pipe.send((refusal.code, refusal.message))


def _received(pipe: Connection) -> Result:
    try:
        sent: Result | tuple[str, str] = pipe.recv()
    except EOFError:
        raise Refusal("simulation_failed", "A process of the simulation stopped before it had finished.") from None
    if isinstance(sent, tuple):
        raise Refusal(*sent)
    return sent
