"""Reads the party from a campaign's present encounter, and stores the encounter that follows."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import replace

from tiltyard.domain.campaign.carrying import Plan, next_document, refuse_lost_encounter
from tiltyard.domain.campaign.party import Party, party_after
from tiltyard.domain.engine.core.commands import CarrySeats, LinkEncounters
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.refusal import Refusal, suggest
from tiltyard.domain.engine.journal import Journal, creation
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.files.encounter import read_encounter
from tiltyard.events.base import GM, REFEREE
from tiltyard.server.archive.creating import Salt
from tiltyard.server.archive.forks import require_space_in_family
from tiltyard.server.archive.projected import ProjectedLog
from tiltyard.server.archive.requests import Request
from tiltyard.server.archive.writing import batch_of
from tiltyard.server.clock import now_ms
from tiltyard.server.protocol.messages import Next
from tiltyard.server.stores.base import ROOT, Store
from tiltyard.server.stores.campaigns import CAMPAIGN, Campaign, Member, Retired, links_of

MAX_CAMPAIGN = 1000
MAX_CHARACTERS = 100
MAX_BELONGINGS = 100
"""`next` takes no host key, so a campaign's length and its party are bounded."""


async def party_now(before: Party, gm: Projection, log: ProjectedLog) -> Party:
    """`gm` and `log` are the present encounter's. Raises `Refusal` if its rule set carries no party."""
    return party_after(before, await log.encounter_file(gm), gm.players(), await log.last_sheets(gm))


async def brought_up_to_date(campaign: Campaign, gm: Projection, log: ProjectedLog, *, mark: str) -> Campaign:
    """The campaign with the party and the seats as they stand in this encounter. Nothing is stored."""
    record, encounter, party = campaign.record, gm.shared_view().encounter, campaign.record.party
    with suppress(Refusal):
        party = await party_now(party, gm, log)
    # A seat is left with no character if their entrance was rewound.
    seats = {name: seat for name, seat in gm.seats_to_carry().items() if seat.taken or name in party.characters}
    order = campaign.encounters.index
    joined_in = {name: min(record.joined_in.get(name, encounter), encounter, key=order) for name in seats}
    return campaign.with_record(
        party=party,
        seats=record.seats | seats,
        seats_mark=mark,
        joined_in=record.joined_in | joined_in,
        disputed=gm.place.has_news_of,
    )


async def store_next(
    store: Store, campaign: Campaign, request: Request, message: Next, salt: Salt, *, gm: Projection, log: ProjectedLog
) -> Campaign:
    """Stores the next encounter unfinished, and returns the campaign as it will be once the party is there."""
    last = gm.shared_view()
    if last.replaying:
        raise Refusal("replay_under_way", "A correction is still being played, so the party is not yet as it will be.")
    if len(campaign.encounters) >= MAX_CAMPAIGN:
        raise Refusal(
            "campaign_too_long",
            f"A campaign holds {MAX_CAMPAIGN:,} encounters. Save the party, and have the host start a new one with it.",
        )
    # This is the one reading of the party that may not fail quietly.
    gm.party()
    campaign = await brought_up_to_date(campaign, gm, log, mark=salt())
    retired = _retiring(campaign, message.retire, await links_of(store, campaign))
    member = Member(request.encounter, last.encounter, gm.seq, retired)
    campaign = _without(campaign, message.retire).with_record(members=(*campaign.record.members, member))
    if sum(map(len, campaign.record.party.belongings.values())) > MAX_BELONGINGS:
        raise Refusal("party_too_big", f"A party keeps {MAX_BELONGINGS} vehicles and the like. Retire some of them.")
    journal = await asyncio.to_thread(_first_commits, campaign, request.encounter, message, salt, gm)
    arrived = Projection(journal.rules, journal.table, GM).seats_to_carry()
    if len(arrived) > MAX_CHARACTERS + 1:
        raise Refusal("party_too_big", f"A campaign holds {MAX_CHARACTERS} players' characters. Retire some of them.")
    await _store_unfinished(store, journal, campaign.key, await store.setting(last.encounter, ROOT))
    joined_in = dict.fromkeys(arrived, request.encounter) | campaign.record.joined_in
    return campaign.with_record(seats=campaign.record.seats | arrived, joined_in=joined_in)


def _retiring(campaign: Campaign, retired: tuple[str, ...], links: Mapping[str, str]) -> dict[str, Retired]:
    """What it takes to undo the retirement of those characters."""
    record = campaign.record
    known = dict.fromkeys(id for id in (*record.seats, *record.party.members()) if id != GM)
    for id in retired:
        if id not in known:
            raise Refusal("unknown_seat", f"The campaign has no character {id!r} to retire. {suggest(id, known)}")
    return {
        who: Retired(record.seats[who], record.joined_in[who], links.get(who, ""), record.party.characters.get(who))
        for who in retired
        if who in record.seats
    }


def _without(campaign: Campaign, retired: tuple[str, ...]) -> Campaign:
    record = campaign.record
    return campaign.with_record(
        party=record.party.without(retired),
        seats={name: seat for name, seat in record.seats.items() if name not in retired},
        joined_in={name: first for name, first in record.joined_in.items() if name not in retired},
    )


def _first_commits(campaign: Campaign, encounter: str, message: Next, salt: Salt, gm: Projection) -> Journal:
    record = campaign.record
    rules, setup = read_encounter(next_document(record.party, message.encounter, _plan_of(message)))
    journal = Journal(rules)
    journal.append(creation(encounter, setup, None), now_ms(), salt)
    link = LinkEncounters(previous=gm.shared_view().encounter)
    retired = tuple(each.seat.name for each in record.members[-1].retired.values())
    # The seats come before any play, so that the first roll already follows their standing orders.
    for command in (link, CarrySeats(record.seats, record.seats_mark, retired), *gm.news_to_pass_on()):
        journal.append(CommandEnvelope(REFEREE, command), now_ms(), salt)
    journal.tick(now_ms(), salt)
    refuse_lost_encounter(journal.rules, journal.table)
    return journal


def _plan_of(message: Next) -> Plan:
    return Plan(
        party=message.party,
        changes=message.changes,
        was=message.was,
        sit_out=[id for id in message.sit_out if id not in message.retire],
        bring=message.bring,
        new_session=message.new_session,
        whole_options=message.whole_options,
    )


async def _store_unfinished(store: Store, journal: Journal, key: str, root: str | None) -> None:
    """What follows a fork counts among its family."""
    encounter = journal.table.house.encounter
    batch = batch_of(journal.rules, encounter, journal.tables[0], journal.applied_commits())
    await store.append(replace(batch, unfinished=True, settings={CAMPAIGN: key} | ({ROOT: root} if root else {})))
    if root:
        try:
            await require_space_in_family(store, root, encounter)
        except Refusal:
            await store.purge(encounter)
            raise
