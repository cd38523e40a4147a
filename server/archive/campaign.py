"""Starts a campaign's next encounter, and moves the party's links on to it."""

import asyncio
from functools import partial
from typing import Any

from tiltyard.domain.campaign.carrying import next_document
from tiltyard.domain.engine.core.commands import LinkEncounters, TakeSeat
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.play import RESERVED
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.journal import Journal
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.events.base import GM, REFEREE
from tiltyard.server.archive.creating import Salt, start_journal
from tiltyard.server.archive.forks import require_space_in_family
from tiltyard.server.archive.requests import Request
from tiltyard.server.archive.writing import one_page, store_new_log
from tiltyard.server.clock import now_ms
from tiltyard.server.protocol.messages import Next
from tiltyard.server.protocol.replies import Created
from tiltyard.server.stores.base import PREVIOUS, ROOT, WEBHOOK, Store

MAX_CAMPAIGN = 1000
_PLACE = "place"
"""The setting that counts an encounter's place in its campaign."""


async def create_next(
    store: Store, request: Request, message: Next, salt: Salt, *, gm: Projection, last_file: dict[str, Any]
) -> Created:
    """`gm` is the GM's projection of the last encounter, and `last_file` is that encounter as it stands."""
    last = gm.shared_view()
    hashes = await store.tokens(last.encounter)
    if await store.holder(hashes.get(GM, "")) != (last.encounter, GM):
        raise Refusal("carried_on", "The party has gone on from this encounter already. Start from the latest one.")
    settings = await _settings_after(store, last.encounter)
    pace = {"slow": last.slow, "deadline": last.deadline, "typed_dice": last.typed_dice}

    def first_commits() -> Journal:
        document = next_document(last_file | pace, gm.players(), message.encounter, message.party)
        journal = start_journal(request.encounter, document, salt)
        seats = tuple(seat for seat in hashes if seat in journal.table.house.seats or seat in RESERVED)
        taken = [seat for seat in seats if seat != GM and gm.is_taken(seat)]
        link = LinkEncounters(previous=last.encounter, seats=seats)
        for command in (link, *map(TakeSeat, taken), *gm.news_to_pass_on()):
            journal.play(CommandEnvelope(REFEREE, command), now_ms(), salt)
        return journal

    journal = await asyncio.to_thread(first_commits)
    carried = {seat: hashes[seat] for seat in journal.table.house.carried}
    follows_a_fork = ROOT in settings
    admit = partial(require_space_in_family, store, settings[ROOT], request.encounter) if follows_a_fork else None
    pages = one_page(journal.applied_commits())
    return await store_new_log(store, request, journal.rules, pages, carried=carried, settings=settings, admit=admit)


async def _settings_after(store: Store, previous: str) -> dict[str, str]:
    """The settings of the encounter that follows. `next` takes no host key, so a campaign's length is bounded."""
    place = int(await store.setting(previous, _PLACE) or 1) + 1
    if place > MAX_CAMPAIGN:
        raise Refusal(
            "campaign_too_long",
            f"A campaign holds {MAX_CAMPAIGN:,} encounters. Save the party, and have the host start a new one with it.",
        )
    inherited = {name: value for name in (WEBHOOK, ROOT) if (value := await store.setting(previous, name))}
    return {**inherited, PREVIOUS: previous, _PLACE: str(place)}
