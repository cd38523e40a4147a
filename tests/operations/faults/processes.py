"""The command line as processes of its own. Each is forked with its imports done, so a start takes a moment."""

import json
import multiprocessing
import os
import signal
import sys
from contextlib import suppress

from tests import seeding
from tests.live import ENVIRONMENT
from tests.operations.faults import crippled
from tests.stores.kit import eventually
from tiltyard.clients.cli.main import main
from tiltyard.server.stores.redis.store import RedisStore
from tiltyard.server.stores.sqlite.store import SqliteStore

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__])


class Program:
    """One command, which can be started again and again. All that it prints is kept in a file."""

    def __init__(self, output, words, without=None):
        self.output, self._fuse = output, output.with_suffix(".fuse")
        self._words, self._without = [str(word) for word in words], without
        self._process, self._said_before = None, 0

    def start(self):
        self.kill()
        self.output.touch()
        self._said_before = self.output.stat().st_size
        arguments = (self._words, self.output, self._fuse, seeding.salt(), self._without, ENVIRONMENT)
        self._process = _FORKS.Process(target=_run, args=arguments, daemon=True)
        self._process.start()

    @property
    def status(self):
        """None while it runs."""
        return self._process.exitcode

    @property
    def said(self):
        """What it has printed since its latest start."""
        with self.output.open("rb") as file:
            file.seek(self._said_before)
            return file.read().decode(errors="replace")

    async def finish(self):
        """Runs it to its end, and returns its exit status and what it printed."""
        self.start()
        try:
            await eventually(lambda: self.status is not None)
        finally:
            self.kill()
        return self.status, self.said

    def signal(self, number):
        os.kill(self._process.pid, number)

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.join()

    def doom(self, name, seq, delay):
        """It is to die while it stores commit `seq` of an encounter whose name starts so.

        That is `delay` seconds into the write, or else as soon as it is stored. A delay of 0 waits for that.
        """
        _set_fuse(self._fuse, name, seq, delay, 0)

    def doom_at_write(self, writes_before, delay):
        """It is to die while it stores a batch of any kind, after so many others. `delay` is as for `doom`."""
        _set_fuse(self._fuse, "", 0, delay, writes_before)

    def spare(self):
        self._fuse.unlink(missing_ok=True)

    @property
    def met_its_doom(self):
        return self.status in (-signal.SIGALRM, -signal.SIGKILL)


def _set_fuse(fuse, *settings):
    draft = fuse.with_suffix(".draft")
    draft.write_text(json.dumps(settings))
    draft.rename(fuse)


def _run(words, output, fuse, seed, without, environment):
    os.environ.update(environment)
    with output.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    seeding.seed_servers(seed)
    if without:
        getattr(crippled, without)()
    for store in (SqliteStore, RedisStore):
        store.append = _with_fuse(store.append, fuse)
    sys.exit(main(words))


def _with_fuse(append, fuse):
    """A kill from outside would nearly always miss the few milliseconds in which a log is written."""

    async def fused(store, batch):
        with suppress(FileNotFoundError):
            name, seq, delay, writes_before = json.loads(fuse.read_text())
            if writes_before:
                _set_fuse(fuse, name, seq, delay, writes_before - 1)
            elif batch.listing.name.startswith(name) and batch.listing.seq >= seq:
                # SIGALRM has no handler, so the kernel ends the process as for SIGKILL, wherever in the write it is.
                signal.setitimer(signal.ITIMER_REAL, delay)
                try:
                    await append(store, batch)
                finally:
                    os.kill(os.getpid(), signal.SIGKILL)
        await append(store, batch)

    return fused
