"""Logs of a chosen length, and a count of what a server reads."""

import sqlite3
from contextlib import closing

from tests.duelling import AVOID, Duel, script
from tests.kit import example
from tests.operations.kit import say

END = {"type": "end", "text": "Dusk."}


def opened_log(lines):
    """The export of a duel in which nobody did more than talk."""
    duel = Duel()
    for _ in range(lines):
        duel.send("aldo", say())
    duel.gm("end")
    duel.send("gm", {"type": "open"})
    return duel.journal.export("gm").decode()


async def opened_duel(venue, *words):
    """Aldo says each of `words`, from commit 2 on. Returns what was created, and the GM's wire."""
    created = await venue.host.create(example("duel"), seed=1)
    aldo, gm = await venue.wire(created.seats["aldo"]), await venue.wire(created.seats["gm"])
    for text in words:
        await aldo.command(say(text))
    for command in (END, {"type": "open"}):
        assert (await gm.command(command))["type"] == "accepted"
    return created, gm


async def take_back_scripts(aldo, times):
    for _ in range(times):
        await aldo.command(script("aldo", AVOID), prompt=aldo.latest["prompts"][0]["id"])
        assert (await aldo.command({"type": "take_back"}))["type"] == "accepted"


def sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


class Reads:
    """Counts the commits that a node reads from its store. Past `most`, a read fails, so that runaway work ends."""

    def __init__(self, node, most=10**9):
        self.commits, self._most, self._read = 0, most, node.store.read
        node.store.read = self

    async def __call__(self, *asked):
        found = await self._read(*asked)
        self.commits += len(found)
        assert self.commits <= self._most, f"more than {self._most} commits were read"
        return found
