"""One encounter in one node's memory. The store decides what happened: a room only proposes the next commits."""

import asyncio
from collections.abc import Sequence
from time import monotonic
from typing import Any, Protocol

from msgspec import Raw
from msgspec.structs import replace

from tiltyard.domain.engine.core.commands import ExtendDeadlines
from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.log.decide import check_sender, looks_back
from tiltyard.domain.engine.log.referee import following, next_deadline
from tiltyard.domain.engine.log.writing import AppliedCommit, repeats, write
from tiltyard.domain.engine.projection.caches import looks_the_same
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.rulings.erasing import erased_by, without_words
from tiltyard.events import table as ev
from tiltyard.events.base import REFEREE
from tiltyard.events.codec import encode
from tiltyard.events.commit import LogError, Record
from tiltyard.server.archive.reading import Archive, batch_of
from tiltyard.server.clock import now_ms
from tiltyard.server.housekeeping.uptime import Uptime
from tiltyard.server.limits import Allowance
from tiltyard.server.protocol.replies import Accepted
from tiltyard.server.rooms.broadcaster import Broadcaster
from tiltyard.server.rooms.news import WEBHOOK, news
from tiltyard.server.stores.base import Batch, Conflict, Repeated, Unavailable
from tiltyard.server.stores.chain import PAGE
from tiltyard.server.tokens import new_token, token_hash
from tiltyard.server.transport.peer import Peer, framed

ATTEMPTS = 50
AT_A_STRETCH = 5
"""Commits that bots play before other tables get a turn. One command can set off hundreds."""

_RELINKING = (ev.LinkReissued, ev.SeatTaken)
_LINK_REPLACED = "This link was replaced. Ask the GM for the new one."
_SEAT_FREED = "The GM has freed this seat. Anyone with the invitation can pick it."
_LINK_GONE = "This link was replaced, or its campaign's latest encounter was deleted."


class Services(Protocol):
    """What a room needs of its node."""

    uptime: Uptime
    webhooks: tuple[str, ...]

    def salt(self) -> str: ...

    def wrote(self, batch: Batch) -> None: ...


class Lost(Unavailable):
    """The store no longer has the room's last commit: the encounter was deleted, or a failover lost its end."""


def relinked(applied: AppliedCommit) -> list[str]:
    """The seats whose token this commit replaces."""
    return [event.seat for event in applied.commit.events if isinstance(event, _RELINKING)]


def _frees_a_seat(applied: AppliedCommit) -> bool:
    """Its new token goes to nobody. The story says that nobody holds the seat, and the token would show its secrets."""
    return any(type(event) is ev.LinkReissued and event.seat_is == "freed" for event in applied.commit.events)


class Room:
    __slots__ = (
        "_services",
        "allowances",
        "archive",
        "broadcaster",
        "creating",
        "door",
        "lock",
        "stale",
        "table",
        "told_on_joining",
        "used",
    )

    def __init__(self, archive: Archive, table: Table[Any], services: Services) -> None:
        self.archive = archive
        self.table = table
        self.broadcaster = Broadcaster(archive.rules)
        self.lock = asyncio.Lock()
        """Held by whoever moves `table` on, or needs it to stand still."""
        self.door = asyncio.Lock()
        """Joins and exports queue here for `lock`, so that a command waits for one of them and not for a crowd."""
        self.creating = asyncio.Lock()
        """Held by whoever makes a fork or the next encounter from this one."""
        self.told_on_joining: dict[str, dict[int, Raw]] = {}
        """By seat and commit, the entries that recent joins were sent. A crowd needs the same ones."""
        self.stale = False
        """The store may hold commits that `table` lacks."""
        self.allowances: dict[str, Allowance] = {}
        self.used = monotonic()
        self._services = services

    def projection(self, viewer: str) -> Projection:
        return Projection(self.archive.rules, self.table, viewer)

    def is_due(self, now: int) -> bool:
        deadline = next_deadline(self.table)
        return deadline is not None and deadline <= now

    async def submit(
        self, envelope: CommandEnvelope, sender: Peer | None = None, *, acknowledge: bool = True, token: str = ""
    ) -> Accepted:
        """Plays a command once, however often it is sent.

        `sender` gets the update and then the acceptance. Without `acknowledge`, the caller sends the acceptance.
        If the command replaces a link, `token` is the new one, by default a random one.
        """
        async with self.lock:
            for _ in range(ATTEMPTS):
                if self.stale:
                    await self._catch_up()
                await self.turn_away_dead_links(self.table)
                if sender and sender.dismissed:
                    # Its link may have been replaced while the command waited, or by a commit that has only now come.
                    raise Refusal("link_replaced", "This connection was closed before its command was played.")
                try:
                    if self.table.house.deadlines:
                        await self._make_up_for_outages()
                    return await self._append(await self._decide(envelope), sender if acknowledge else None, token)
                except Conflict:
                    self.stale = True
                except (Refusal, Repeated, Unavailable) as trouble:
                    # A repeat is looked for only now, so that a new command costs no read. It outranks any refusal.
                    if accepted := await self._first_answer(envelope):
                        if sender and acknowledge:
                            sender.send(accepted)
                        return accepted
                    # The sender may have seen a later state through another node.
                    if isinstance(trouble, Unavailable) or not await self._catch_up():
                        raise
            raise Unavailable("other nodes keep getting there first")

    async def attend(self) -> None:
        """Takes in what other nodes wrote, then plays whatever is due."""
        async with self.lock:
            await self._catch_up()
            await self.turn_away_dead_links(self.table)
            try:
                await self._make_up_for_outages()
                if applied := await self._follow_up(self.table, now_ms()):
                    await self._append(applied, None)
            except Conflict:
                await self._catch_up()

    async def refresh(self, heard: Sequence[Record] = ()) -> None:
        """`heard` are commits that another node has stored. They save a read if they follow from the head."""
        async with self.lock:
            try:
                applied = self.archive.follow(self.table, heard)
            except LogError:
                applied = []
            if applied:
                await self._take_in(applied)
            else:
                await self._catch_up()

    async def turn_away_dead_links(self, table: Table[Any]) -> None:
        """Links that have gone on with the party are replaced in a later encounter, of which this log says nothing."""
        if not table.house.next:
            return
        for link in {peer.link for peer in self.broadcaster.peers()}:
            if await self.archive.store.holder(link) is None:
                for peer in self.broadcaster.peers():
                    if peer.link == link:
                        peer.turn_away("bad_token", _LINK_GONE)

    async def _take_in(self, applied: list[AppliedCommit]) -> None:
        """Moves on by commits that are in the store already."""
        await self.turn_away_dead_links(applied[-1].table)
        self._advance(applied, None, b"")

    async def _make_up_for_outages(self) -> None:
        """Comes before any other commit, since only the outages after a table's last commit are owed to it."""
        if owed := await self._services.uptime.time_owed(self.table):
            context = Context(now_ms(), self._services.salt)
            extension = write(self.archive.rules, self.table, CommandEnvelope(REFEREE, ExtendDeadlines(owed)), context)
            await self._append([extension], None)

    async def _decide(self, envelope: CommandEnvelope) -> list[AppliedCommit]:
        rules, table, past = self.archive.rules, self.table, None
        if span := looks_back(table, envelope.command):
            check_sender(table, envelope)
            past = await self.archive.past(span)
        context = Context(now_ms(), self._services.salt, past)
        if past and len(past.commits) > PAGE:
            first = await asyncio.to_thread(write, rules, table, envelope, context)
        else:
            first = write(rules, table, envelope, context)
        if looks_the_same(table, first.table):
            return [first]
        return [first, *await self._follow_up(first.table, context.now)]

    async def _follow_up(self, table: Table[Any], now: int) -> list[AppliedCommit]:
        done = []
        for applied in following(self.archive.rules, table, Context(now, self._services.salt)):
            done.append(applied)
            if len(done) % AT_A_STRETCH == 0:
                await asyncio.sleep(0)
        return done

    async def _append(self, applied: list[AppliedCommit], sender: Peer | None, token: str = "") -> Accepted:
        archive, first = self.archive, applied[0]
        tokens, erasures = {}, {}
        for seat in relinked(first):
            token = token or new_token()
            tokens[seat] = token_hash(token)
        for seq in erased_by(first.commit):
            erasures[seq] = without_words(archive.rules, await archive.record(seq)).openings
        ping = await self._ping_for(applied) if applied[-1].table.house.slow else ""
        batch = batch_of(archive.rules, archive.encounter, self.table, applied)
        batch = replace(batch, tokens=tokens, erasures=erasures, ping=ping)
        # Stays set if the store's answer is unclear.
        stale, self.stale = self.stale, True
        await archive.store.append(batch)
        self.stale = stale
        if sender and first.commit.seat in tokens:
            sender.link = tokens[first.commit.seat]
        accepted = Accepted(first.commit.id, first.commit.seq, "" if not tokens or _frees_a_seat(first) else token)
        self._advance(applied, sender, framed(encode(accepted)) if sender else b"")
        self._services.wrote(batch)
        return accepted

    async def _ping_for(self, applied: list[AppliedCommit]) -> str:
        archive = self.archive
        text = self._services.webhooks and news(archive.rules, self.table, applied)
        return text if text and await archive.store.setting(archive.encounter, WEBHOOK) else ""

    async def _catch_up(self) -> bool:
        self.stale = True
        try:
            applied = [each async for page in self.archive.onward(self.table) for each in page]
        except LogError:
            await self._require_head()
            raise
        if applied:
            await self._take_in(applied)
        else:
            await self._require_head()
        self.stale = False
        return bool(applied)

    async def _require_head(self) -> None:
        store, encounter = self.archive.store, self.archive.encounter
        found = await store.read(encounter, self.table.seq - 1, 1)
        if not found or found[0].hash != self.table.head or await store.listing(encounter) is None:
            raise Lost(f"commit {self.table.seq} is gone")

    def _advance(self, applied: list[AppliedCommit], sender: Peer | None, receipt: bytes) -> None:
        old, self.table, self.used = self.table, applied[-1].table, monotonic()
        if not looks_the_same(old, self.table) or any(erased_by(each.commit) for each in applied):
            self.told_on_joining = {}
        for each in applied:
            for seat in relinked(each):
                for peer in self.broadcaster.peers(seat):
                    if peer is not sender:
                        peer.turn_away("link_replaced", _SEAT_FREED if _frees_a_seat(each) else _LINK_REPLACED)
        self.broadcaster.show(old, self.table, [each.commit for each in applied], sender, receipt)

    async def _first_answer(self, envelope: CommandEnvelope) -> Accepted | None:
        archive = self.archive
        seq = await archive.store.find(archive.encounter, envelope.seat, envelope.id) if envelope.id else None
        if seq is None:
            return None
        await self._catch_up()
        if not repeats(archive.rules, archive.rules.codec.read(await archive.record(seq)), envelope):
            raise Refusal("id_reused", f"This seat used the id {envelope.id!r} for another command, in commit {seq}.")
        return Accepted(envelope.id, seq)
