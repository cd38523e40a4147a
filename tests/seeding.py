"""Every test has a seed, which is its own name. Salts come from it, and so do the dice of an unseeded encounter.

`python -m tests.seeding SEED WORDS...` is the command line, with a server that draws from that seed.
"""

import runpy
import sys
from random import Random

from msgspec.structs import replace

from tiltyard.server import app

_source = Random(0)


def begin(name):
    _source.seed(name)


def salt():
    return _source.randbytes(16).hex()


def fresh():
    """A generator of its own for each server, so that two nodes, or a node and its restart, never share a salt."""
    return Random(salt())


def command_line():
    return [sys.executable, "-m", "tests.seeding", salt()]


def seed_servers(seed):
    """For a process of its own, before it imports the command that serves."""
    seeded, running = Random(seed), app.running
    app.running = lambda settings: running(replace(settings, randomness=seeded))


if __name__ == "__main__":
    seed_servers(sys.argv.pop(1))
    runpy.run_module("tiltyard", run_name="__main__")
