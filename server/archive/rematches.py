"""Rematches in the store. A rematch is a new encounter that starts as an ended one did, with the same seats.

It is outside that encounter's campaign, so nothing that happens in it reaches the party. It shares no commit, secret or
seed with it either, so the encounter need not have been opened.
"""

import asyncio
import hmac
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from tiltyard.domain.engine.core.commands import CarrySeats, HandOver, SeatBot
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.journal import Journal, creation, setup_of
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.files.encounter import read_encounter
from tiltyard.events.base import GM, REFEREE
from tiltyard.events.campaign import CarriedSeat
from tiltyard.server.archive.creating import Salt
from tiltyard.server.archive.forks import Forks, name_in_family, require_space_in_family
from tiltyard.server.archive.reading import Archive
from tiltyard.server.archive.requests import Request
from tiltyard.server.archive.writing import one_page, store_new_log
from tiltyard.server.clock import now_ms
from tiltyard.server.protocol.messages import Message
from tiltyard.server.stores.base import ROOT
from tiltyard.server.tokens import new_token

File = dict[str, Any]

_EARLIER_TITLE = re.compile(r"^Rematch( \d+)?: ")


def token_in(rematch: str, token: str) -> str:
    """The rematch's token for whoever has this one. Only they can work it out, since a store holds hashes alone."""
    return hmac.digest(token.encode(), f"rematch:{rematch}".encode(), "sha256").hex()[:32]


class RematchRequest(Request):
    """`known` has, by seat, the ended encounter's tokens that the sender has. Their holders need no new link.

    Every other token is random. The sender may be a player, who could work out any that followed from their message.
    """

    def __init__(self, credential: str, message: Message, known: Mapping[str, str]) -> None:
        super().__init__(credential, message)
        self._sources = defaultdict(new_token, known)

    def token(self, seat: str) -> str:
        return token_in(self.encounter, self._sources[seat])


class Rematches:
    """Those of one encounter, whose state is `ended`."""

    def __init__(self, parent: Archive, ended: Table[Any]) -> None:
        self._parent, self._store, self._ended = parent, parent.store, ended

    async def standing(self) -> str:
        """The one that the log names, if it is still on this server. A loaded log may name any encounter."""
        named = self._ended.house.rematch
        is_here = named and await self._store.listing(named)
        return named if is_here and await self._store.setting(named, ROOT) == await Forks(self._parent).root() else ""

    async def create(self, request: Request, asker: str, salt: Salt) -> None:
        root, house = await Forks(self._parent).root(), self._ended.house
        admit = partial(require_space_in_family, self._store, root, request.encounter)
        await admit()
        file, latecomers = await self._as_it_started()
        file |= {
            "name": await name_in_family(self._store, root, "Rematch", _EARLIER_TITLE.sub("", house.name)),
            "start": True,
            "party_table": False,
            "slow": house.slow,
            "deadline": house.deadline,
            "typed_dice": house.typed_dice,
        }
        journal = await asyncio.to_thread(self._first_commits, request.encounter, file, latecomers, asker, salt)
        pages = one_page(journal.applied_commits())
        await store_new_log(self._store, request, journal.rules, pages, settings={ROOT: root}, admit=admit)

    async def _as_it_started(self) -> tuple[File, list[File]]:
        """The file of the moment at which play started, and the players' characters who came later, as they came."""
        rules = self._parent.rules
        created = setup_of(rules, await self._parent.record(1))
        before_start: Table[Any] | None = None
        arrivals: dict[str, Table[Any]] = {}
        async for applied in self._parent.replay_from(Table(rules.blank), self._ended.seq):
            table = applied.table
            if not table.scene.started:
                before_start = table
            for who in table.scene.enrolled:
                if who not in arrivals and who in table.house.seats:
                    arrivals[who] = table

        def file_at(table: Table[Any]) -> File:
            return Projection(rules, table, GM).encounter_file(created)

        # A rule set that cannot write its characters out starts again from its first file.
        with suppress(Refusal):
            file = file_at(before_start) if before_start else created
            started_at = before_start.seq if before_start else 1
            late = [who for who in self._ended.scene.enrolled if who in arrivals and arrivals[who].seq > started_at]
            return file, [sheet for who in late for sheet in file_at(arrivals[who])["combatants"] if sheet["id"] == who]
        return created, []

    def _first_commits(self, encounter: str, file: File, latecomers: list[File], asker: str, salt: Salt) -> Journal:
        rules, setup = read_encounter(
            {**file, "combatants": [*file["combatants"], *latecomers]} if latecomers else file
        )
        journal = Journal(rules)
        journal.append(creation(encounter, setup, None), now_ms(), salt)
        # The seats come before any play, so that the first roll already follows their standing orders.
        for envelope in self._seating(journal.table, asker, salt()):
            journal.append(envelope, now_ms(), salt)
        journal.tick(now_ms(), salt)
        return journal

    def _seating(self, fresh: Table[Any], asker: str, mark: str) -> Iterator[CommandEnvelope]:
        """Everyone plays whom they played at the end. A player who asks for a rematch takes over from their own bot."""
        house = self._ended.house
        seats = {
            name: CarriedSeat(house.names.get(name, ""), taken=name in (GM, asker), orders=seat.orders)
            for name, seat in house.seats.items()
        }
        yield CommandEnvelope(REFEREE, CarrySeats(seats, mark))
        for who in self._parent.rules.tally(fresh.game):
            if house.control.get(who, fresh.seat_of(who)) != fresh.seat_of(who):
                yield CommandEnvelope(GM, HandOver(who, house.control[who]))
        for name, seat in house.seats.items():
            if seat.bot and (name == GM or name != asker):
                yield CommandEnvelope(GM, SeatBot(name))
