"""Deletes an encounter, and remembers what had been withdrawn from it: erased words and revoked links.

An older backup still has those. With this memory, `copy` can put the encounter back without bringing them back too.
"""

from contextlib import suppress

import msgspec
from msgspec import Struct

from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import Deletion, Store, Unavailable
from tiltyard.server.stores.chain import erased_by, pages_of

DAYS_KEPT = 7
KEPT_FOR = DAYS_KEPT * 24 * 3600 * 1000
"""Milliseconds for which a deleted encounter can be restored."""


class LastState(Struct, frozen=True):
    """What had been withdrawn from an encounter when it was deleted. It has no words of play, names or tokens."""

    deleted_at: int
    commits: int
    erasures: list[tuple[int, int]]
    """Each commit whose words were erased, and the commit that erased them."""
    tokens: dict[str, str] | None
    """By seat, the hash of its last token. None if they were damaged."""


def _setting(encounter: str) -> str:
    return f"last_state {encounter}"


async def delete(store: Store, encounter: str, time: int, until: int, *, for_good: bool = False) -> None:
    """Works in a full store too."""
    was_there = await store.discard(encounter, time, until)
    state = await read_last_state(store, encounter, time) if was_there else None
    if for_good:
        await store.purge(encounter)
    if state:
        with suppress(Unavailable, LogError):
            await save_last_state(store, encounter, state)


async def read_last_state(store: Store, encounter: str, deleted_at: int) -> LastState | None:
    """Works it out from a deleted encounter that is not yet purged. None if its log is too damaged to tell."""
    commits, erasures, tokens = 0, [], None
    try:
        async for page in pages_of(store, encounter):
            erasures += [(erased, record.seq) for record in page for erased in erased_by(record)]
            commits = page[-1].seq
    except LogError:
        return None
    with suppress(LogError):
        tokens = await store.tokens(encounter)
        # The metadata leaves out tokens that have moved on. If any other part is damaged, the line above stands.
        metadata = await store.metadata(encounter)
        tokens = metadata.tokens if metadata else None
    return LastState(deleted_at, commits, erasures, tokens)


async def save_last_state(store: Store, encounter: str, state: LastState | None) -> None:
    """None forgets it, so that no copy puts the encounter back."""
    await store.set_setting("", _setting(encounter), msgspec.json.encode(state).decode() if state else None)


async def load_last_state(store: Store, deletion: Deletion) -> LastState | None:
    with suppress(LogError, msgspec.DecodeError):
        state = msgspec.json.decode(await store.setting("", _setting(deletion.encounter)) or "", type=LastState)
        # One from an earlier deletion would miss what happened after the encounter was restored.
        return state if state.deleted_at == deletion.time else None
    return None
