"""Commits on their way into the store."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.core.play import INVITATION
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.log.referee import next_deadline
from tiltyard.domain.engine.log.writing import AppliedCommit
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.events.base import SPECTATOR
from tiltyard.events.commit import LogError
from tiltyard.server.archive import snapshots
from tiltyard.server.archive.requests import Request
from tiltyard.server.protocol.replies import Created
from tiltyard.server.stores.base import Batch, Conflict, Full, Listing, Repeated, Store, Unavailable
from tiltyard.server.tokens import token_hash

log = logging.getLogger("tiltyard")

Pages = AsyncIterator[Sequence[AppliedCommit]]


def batch_of(rules: Rules, encounter: str, before: Table[Any], applied: Sequence[AppliedCommit]) -> Batch:
    """The commits that follow the state `before`, as a store takes them."""
    table = applied[-1].table
    public = Projection(rules, table, SPECTATOR)
    return Batch(
        Listing(encounter, public.name, rules.name, public.listed_status, table.seq, table.head, table.time),
        before.head,
        [each.record for each in applied],
        [(each.commit.seat, each.commit.id, each.commit.seq) for each in applied if each.commit.id],
        snapshot=snapshots.pack(rules, table) if snapshots.is_due(before, table) else None,
        deadline=next_deadline(table),
    )


async def one_page(commits: Sequence[AppliedCommit]) -> Pages:
    yield commits


async def store_new_log(
    store: Store,
    request: Request,
    rules: Rules,
    pages: Pages,
    *,
    settings: Mapping[str, str] = {},
    admit: Callable[[], Awaitable[None]] | None = None,
) -> Created:
    """Stores a new encounter whole or not at all, and once however often it is asked for.

    Nobody can reach the encounter until its last batch, which has the links.

    `admit` may raise `Refusal`. It is asked once other nodes can count this encounter, so that two of them cannot both
    take the last place.
    """
    encounter = request.encounter
    before: Table[Any] = Table(rules.blank)
    unstored: list[AppliedCommit] = []
    try:
        async for page in pages:
            for applied in page:
                is_first = before.seq == 0
                must_admit = is_first and admit is not None
                if unstored and (must_admit or snapshots.is_due(before, unstored[-1].table)):
                    batch = batch_of(rules, encounter, before, unstored)
                    await store.append(replace(batch, unfinished=True, settings=settings if is_first else {}))
                    if is_first and admit:
                        await admit()
                    before, unstored = unstored[-1].table, []
                unstored.append(applied)
        seats = [*unstored[-1].table.house.seats, SPECTATOR, INVITATION]
        hashes = {seat: token_hash(request.token(seat)) for seat in seats}
        settings = {**settings, **request.kept_links()}
        await store.append(replace(batch_of(rules, encounter, before, unstored), tokens=hashes, settings=settings))
    except (Conflict, Repeated):
        if earlier := await request.earlier_reply(store):
            return earlier
        raise Unavailable("another connection is storing the same encounter") from None
    except (Refusal, LogError, Full):
        if before.seq or admit:
            with suppress(Unavailable):
                await store.purge(encounter)
        raise
    log.info("an encounter was created", extra={"encounter": encounter, "rules": rules.name})
    return request.reply(seats)


async def finish_log(store: Store, encounter: str) -> None:
    """Lets an encounter that is stored whole, but as unfinished, be reached. Any other stays as it is."""
    with suppress(Conflict, LogError):
        held = None if await store.listing(encounter) else await store.metadata(encounter)
        if held and all(deletion.encounter != encounter for deletion in await store.deletions()):
            await store.append(Batch(held.listing, held.listing.head, (), deadline=held.deadline))
            log.info("an encounter was created", extra={"encounter": encounter, "rules": held.listing.rules})
