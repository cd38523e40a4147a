"""Keeps a backup of a fork from bringing back words that have since been erased from what it copied."""

from tiltyard.events.commit import Record
from tiltyard.server.stores.base import ROOT, Store
from tiltyard.server.stores.chain import erased_by, pages_of, same_commit_in


async def has_erased_words(source: Store, target: Store, fork: str) -> bool:
    """Whether the source's fork has words that an encounter which it descends from has lost in the target."""
    if not (root := await source.setting(fork, ROOT)):
        return False
    for relative in {root, *await target.family(root)} - {fork}:
        first_own, erased = await _first_own_commit_and_erasures(target, relative)
        if first_own and await same_commit_in(source, fork, first_own):
            for seq in erased:
                [after_erasure] = await target.read(relative, seq - 1, 1)
                copy = await same_commit_in(source, fork, after_erasure)
                if copy and len(copy.openings) > len(after_erasure.openings):
                    return True
    return False


async def _first_own_commit_and_erasures(store: Store, encounter: str) -> tuple[Record | None, list[int]]:
    """The first commit that is the encounter's own, which all its descendants have, and the commits that it erased."""
    first_own, erased = None, []
    async for page in pages_of(store, encounter):
        for record in page:
            if record.seq == 1 or b'"EncounterForked"' in record.body:
                first_own = record
            erased += erased_by(record)
    return first_own, erased
