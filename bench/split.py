"""Where a command's time goes: its three stages, timed in one process with no sockets."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from functools import partial
from time import process_time
from typing import Any, cast

from bench.figures import Figure, Readings, Scale, side_by_side
from bench.processes import scratch
from bench.recording import RULES, Recorder, encounter_for
from tiltyard.domain.engine.core.commands import Say
from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.log.referee import follow_up
from tiltyard.domain.engine.log.writing import envelope_of, write
from tiltyard.events.base import REFEREE
from tiltyard.server.archive.reading import Archive
from tiltyard.server.archive.writing import batch_of
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores import open_store
from tiltyard.server.tokens import salt

CHAT = "chat"
LINES = 30


class Listener:
    def write(self, frames: bytes) -> None:
        pass


class Timed:
    """One table, which plays recorded commands again."""

    def __init__(self, work: str, seed: int) -> None:
        recorder = Recorder(encounter_for(RULES[0] if work == CHAT else work), seed)
        self.rules, self.applied = recorder.rules, recorder.journal.applied_commits()
        self.before = recorder.journal.tables[0]
        self.table, unused = recorder.journal.table, cast(Any, None)
        self.room = Room(Archive(unused, self.table.house.encounter, self.rules), self.table, services=unused)
        for seat in recorder.seats:
            self.room.add_client(seat, cast(Any, Listener()))
        while work != CHAT and recorder.answer():
            pass
        played = [each for each in recorder.journal.commits[self.table.seq :] if each.seat != REFEREE]
        chat = [CommandEnvelope("gm", Say(text="Have at you!"), id=str(line)) for line in range(LINES)]
        self.commands = [envelope_of(self.rules, commit, "") for commit in played] or chat

    def decide(self, turn: int) -> None:
        context, self.before = Context(0, salt), self.table
        first = write(self.rules, self.table, self.commands[turn], context)
        is_chat = bool(self.commands[turn].command.text)
        self.applied = [first] if is_chat else [first, *follow_up(self.rules, first.table, context)]

    def show(self) -> None:
        self.table = self.applied[-1].table
        self.room.advance(self.applied)


async def stages(work: str, count: int) -> Readings:
    tables, took = [Timed(work, seed) for seed in range(count)], Counter[str]()
    with scratch() as folder:
        store = await open_store(str(folder / "log.db"))

        async def append(playing: list[Timed]) -> None:
            batches = [batch_of(each.rules, each.table.house.encounter, each.before, each.applied) for each in playing]
            await asyncio.gather(*map(store.append, batches))

        await append(tables)
        for turn in range(max(len(each.commands) for each in tables)):
            playing, began = [each for each in tables if turn < len(each.commands)], process_time()
            for each in playing:
                each.decide(turn)
            decided = process_time()
            await append(playing)
            stored = process_time()
            for each in playing:
                each.show()
            took.update(rules=decided - began, store=stored - decided, views=process_time() - stored)
        await store.close()
    return {stage: 1e6 * seconds / sum(len(each.commands) for each in tables) for stage, seconds in took.items()}


def measure(scale: Scale) -> Iterator[Figure]:
    works = {work: partial(lambda work: asyncio.run(stages(work, scale.tables)), work) for work in (CHAT, *RULES)}
    for work, found in side_by_side(scale.runs, works).items():
        for stage, cost in found.items():
            yield Figure(f"Stage of a command ({work}), {stage}", cost, sum(found.values()), "all three", "µs")
