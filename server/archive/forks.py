"""Forks in the store. A fork copies an opened encounter up to some commit, and goes its own way from there.

An encounter, its forks and rematches, theirs, and the encounters that follow any of those are a family. The first is
its root.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from tiltyard.domain.engine.core.commands import Fork
from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.log.referee import follow_up
from tiltyard.domain.engine.log.writing import write
from tiltyard.domain.engine.prompts.asking import open_asks
from tiltyard.domain.engine.rulings.erasing import commits_without_words, erased_by, without_words
from tiltyard.events.base import REFEREE
from tiltyard.events.commit import LogError, Record
from tiltyard.events.table import DiceReused, DiceRolled, EncounterCreated, EncounterEnded, EncounterForked, Ruled
from tiltyard.server.archive.creating import Salt
from tiltyard.server.archive.reading import Archive
from tiltyard.server.archive.requests import Request
from tiltyard.server.archive.writing import Pages, store_new_log
from tiltyard.server.clock import now_ms
from tiltyard.server.protocol.replies import Created
from tiltyard.server.stores.base import ROOT, Store
from tiltyard.server.stores.chain import same_commit_in

MAX_FORKS = 20
"""In one family. Any seat may fork, so their number is bounded."""
MAX_NAME = 80


async def require_space_in_family(store: Store, root: str, newcomer: str) -> None:
    others = set(await store.family(root)) - {newcomer}
    if len(others) >= MAX_FORKS:
        others -= {deletion.encounter for deletion in await store.deletions()}
    if len(others) >= MAX_FORKS:
        raise Refusal(
            "too_many_forks",
            f"An encounter may have {MAX_FORKS} forks and rematches, counting those that follow them. "
            "Ask the host to delete some.",
        )


async def name_in_family(store: Store, root: str, word: str, original: str, ending: str = "") -> str:
    """Such as "What if 2: Duel at the ford, from #12". The number comes first, since a phone clips a long name."""
    taken = set()
    for relative in await store.family(root):
        with suppress(LogError):
            if listing := await store.listing(relative):
                taken.add(listing.name.partition(":")[0])
    titles = (word if number == 1 else f"{word} {number}" for number in count(1))
    start = f"{next(title for title in titles if title not in taken)}: {original}"
    space = MAX_NAME - len(ending)
    return (start if len(start) <= space else start[: space - 1] + "…") + ending


class Forks:
    """The forks of one encounter, their parent."""

    def __init__(self, parent: Archive) -> None:
        self._parent, self._store = parent, parent.store

    async def root(self) -> str:
        return await self._store.setting(self._parent.encounter, ROOT) or self._parent.encounter

    async def create(self, request: Request, at: int, name: str | None, salt: Salt) -> Created:
        root = await self.root()
        admit = partial(require_space_in_family, self._store, root, request.encounter)
        await admit()
        at = await self._playable_from(at)
        pages = self._forked_log(at, request.encounter, name or await self._new_name(root, at), salt)
        return await store_new_log(self._store, request, self._parent.rules, pages, settings={ROOT: root}, admit=admit)

    async def erased_since(self, seq: int) -> AsyncIterator[int]:
        """The parent's commits whose words were erased by a commit after `seq`."""
        async for record in self._parent.records(seq):
            for erased in erased_by(self._parent.rules.codec.read(record)):
                yield erased

    async def test_for_words_of(self, seq: int) -> Callable[[str], Awaitable[bool]]:
        """Gives a test of whether a member of the family copied the parent's commit, and still has its words."""
        original, first_own = await self._parent.record(seq), await self._first_own_commit()

        async def has_words(relative: str) -> bool:
            is_descendant = await same_commit_in(self._store, relative, first_own) is not None
            copy = await same_commit_in(self._store, relative, original) if is_descendant else None
            return copy is not None and len(without_words(self._parent.rules, copy).openings) < len(copy.openings)

        return has_words

    async def _playable_from(self, at: int) -> int:
        """`at`, or if it was over by then, the last moment before the deciding roll at which someone had a move."""
        rules = self._parent.rules
        if not (await self._parent.state_at(at)).scene.ending:
            return at
        last_move = before_last_roll = before_ending = 0
        async for applied in self._parent.replay_from(Table(rules.blank), at):
            kinds = {type(event) for event in applied.commit.events}
            if kinds & {DiceRolled, DiceReused}:
                before_last_roll = last_move
            if EncounterEnded in kinds:
                before_ending = last_move if Ruled in kinds else before_last_roll or last_move
            if not applied.table.scene.ending and any(not ask.hidden for ask in open_asks(rules, applied.table)):
                last_move = applied.table.seq
        if not before_ending:
            raise Refusal("ended", f"It was over by commit {at}, and nobody had a move before that.")
        return before_ending

    async def _new_name(self, root: str, at: int) -> str:
        # A fork's first commit is its parent's, so this name holds no earlier "What if".
        first = self._parent.rules.codec.read(await self._parent.record(1))
        original = next(event.name for event in first.events if type(event) is EncounterCreated)
        return await name_in_family(self._store, root, "What if", original, f", from #{at}")

    async def _forked_log(self, at: int, encounter: str, name: str, salt: Salt) -> Pages:
        rules = self._parent.rules
        table: Table[Any] = Table(rules.blank)
        erased: list[int] = []
        async for applied in self._parent.replay_from(table, at):
            erased += commits_without_words([applied.commit])
            table = applied.table
            yield [applied]
        if table.seq != at:
            raise LogError(f"Commit {table.seq + 1} is missing.", table.seq + 1)
        context = Context(now_ms(), salt)
        first = write(rules, table, CommandEnvelope(REFEREE, Fork(encounter, name, tuple(erased))), context)
        yield [first, *follow_up(rules, first.table, context)]

    async def _first_own_commit(self) -> Record:
        """The first commit that the parent did not copy from another. Each of its descendants has that one too."""
        parent = self._parent
        if parent.encounter != await self.root():
            async for record in parent.records(0):
                events = parent.rules.codec.read(record).events if b'"EncounterForked"' in record.body else ()
                if any(type(event) is EncounterForked and event.encounter == parent.encounter for event in events):
                    return record
        return await parent.record(1)
