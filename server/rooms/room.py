"""One encounter in one node's memory. The store decides what happened: a room only proposes the next commits."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import Any, Protocol, Self

from msgspec import Raw
from msgspec.structs import replace

from tiltyard.domain.engine.core.commands import Command, ExtendDeadlines
from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.log.decide import check_sender, past_needed_by
from tiltyard.domain.engine.log.referee import following, next_deadline
from tiltyard.domain.engine.log.writing import AppliedCommit, repeats, write
from tiltyard.domain.engine.projection.caches import EntryCache, ViewCache, looks_the_same
from tiltyard.domain.engine.projection.gate import Place, Projection
from tiltyard.domain.engine.rulings.erasing import erased_by, without_words
from tiltyard.domain.engine.rulings.replay import past_of_replay
from tiltyard.events import table as ev
from tiltyard.events.base import REFEREE, SPECTATOR
from tiltyard.events.codec import encode
from tiltyard.events.commit import LogError, Record
from tiltyard.server.archive.forks import Forks
from tiltyard.server.archive.projected import ProjectedLog
from tiltyard.server.archive.reading import Archive
from tiltyard.server.archive.rematches import Rematches
from tiltyard.server.archive.writing import batch_of
from tiltyard.server.clock import now_ms
from tiltyard.server.housekeeping.uptime import Uptime
from tiltyard.server.limits import TokenBucket
from tiltyard.server.protocol.replies import Accepted
from tiltyard.server.rooms.broadcaster import Broadcaster
from tiltyard.server.rooms.commands import read_command
from tiltyard.server.rooms.news import news, what_waits
from tiltyard.server.stores.base import WEBHOOK, Batch, Conflict, Listing, Repeated, Store, Unavailable
from tiltyard.server.stores.campaigns import holder_of, settings_home
from tiltyard.server.stores.chain import PAGE, commit_with_hash
from tiltyard.server.tokens import new_token, token_hash
from tiltyard.server.transport.peer import Peer
from tiltyard.server.transport.sockets import framed

ATTEMPTS = 50
"""Times that a command is decided anew because another node appended first."""
COMMITS_PER_TURN = 5
"""Commits that bots play before other tables get a turn. One command can set off hundreds."""

_RELINKING = (ev.LinkReissued, ev.SeatTaken)
_LINK_REPLACED = "This link was replaced. Ask the GM for the new one."
_SEAT_FREED = "The GM has freed this seat. Anyone with the invitation can pick it."
_LINK_GONE = "This link was replaced, or its character has left the campaign."


class Services(Protocol):
    """What a room needs of its node."""

    uptime: Uptime
    webhooks: tuple[str, ...]

    def salt(self) -> str: ...

    def on_append(self, batch: Batch) -> None: ...


class HeadLost(Unavailable):
    """The store no longer has the room's last commit: the encounter was deleted, or a failover lost its end."""


def _relinked_seats(applied: AppliedCommit) -> list[str]:
    """The seats whose token this commit replaces."""
    return [event.seat for event in applied.commit.events if isinstance(event, _RELINKING)]


def _frees_a_seat(applied: AppliedCommit) -> bool:
    """A freed seat's new token goes to nobody, since it would show the secrets of a seat that nobody holds."""
    return any(type(event) is ev.LinkReissued and event.seat_is == "freed" for event in applied.commit.events)


class Room:
    """A room keeps its state to itself. The rest of the server reads it through `projection` and `log`."""

    __slots__ = (
        "_archive",
        "_services",
        "_table",
        "_views",
        "broadcaster",
        "creation_lock",
        "encounter",
        "join_entries",
        "last_used",
        "lock",
        "rate_limits",
        "reader_queue",
        "stale",
    )

    def __init__(self, archive: Archive, table: Table[Any], services: Services) -> None:
        self._archive, self._table, self._services = archive, table, services
        self._views: ViewCache | None = None
        """What the clients' projections share. A room with no clients has none."""
        self.encounter = archive.encounter
        self.broadcaster = Broadcaster()
        self.lock = asyncio.Lock()
        """Held by whoever moves the state on, or needs it to stand still."""
        self.reader_queue = asyncio.Lock()
        """Joins and exports queue here for `lock`, so that a command waits for one of them and not for a crowd."""
        self.creation_lock = asyncio.Lock()
        """Held by whoever makes a fork, a rematch or the next encounter from this one."""
        self.join_entries: dict[str, dict[int, Raw]] = {}
        """By seat and commit, the entries that recent joins were sent. A crowd needs the same ones."""
        self.stale = False
        """The store may hold commits that the state lacks."""
        self.rate_limits: dict[str, TokenBucket] = {}
        """On commands, by seat."""
        self.last_used = monotonic()

    @classmethod
    async def load(cls, store: Store, listing: Listing, services: Services) -> Self:
        archive = await Archive.open(store, listing.encounter)
        return cls(archive, await archive.latest_state(listing), services)

    @property
    def seq(self) -> int:
        return self._table.seq

    @property
    def head(self) -> str:
        return self._table.head

    @property
    def log(self) -> ProjectedLog:
        return ProjectedLog(self._archive)

    @property
    def forks(self) -> Forks:
        return Forks(self._archive)

    @property
    def rematches(self) -> Rematches:
        return Rematches(self._archive, self._table)

    @property
    def place(self) -> Place:
        return self.projection(SPECTATOR).place

    def projection(self, viewer: str) -> Projection:
        return Projection(self._archive.rules, self._table, viewer, self._views)

    def require_commit(self, seq: int) -> None:
        if seq > self.seq:
            raise Refusal("no_such_commit", f"The log ends at commit {self.seq}.")

    def read_command(self, raw: Raw) -> Command:
        return read_command(self._archive.rules, self._table.game, raw)

    def add_client(self, seat: str, peer: Peer) -> None:
        self._views = self._views or ViewCache(self._archive.rules, self._table)
        self.broadcaster.add(self.projection(seat), peer)

    def remove_client(self, seat: str, peer: Peer) -> None:
        self.broadcaster.remove(seat, peer)
        if not self.broadcaster.seats:
            self._views = None

    def is_due(self, now: int) -> bool:
        deadline = next_deadline(self._table)
        return deadline is not None and deadline <= now

    async def submit(
        self, envelope: CommandEnvelope, sender: Peer | None = None, *, acknowledge: bool = True, token: str = ""
    ) -> Accepted:
        """Plays a command once, however often it is sent.

        `sender` gets the update and then the acceptance. Without `acknowledge`, the caller sends the acceptance.
        If the command replaces a link, `token` is the new one, by default a random one.
        """
        async with self.lock:
            return await self.submit_holding_lock(envelope, sender, acknowledge=acknowledge, token=token)

    async def submit_holding_lock(
        self, envelope: CommandEnvelope, sender: Peer | None = None, *, acknowledge: bool = True, token: str = ""
    ) -> Accepted:
        for _ in range(ATTEMPTS):
            if self.stale:
                await self.catch_up()
            await self.turn_away_dead_links()
            if sender and sender.dismissed:
                # Its link may have been replaced while the command waited, or by a commit that has only now come.
                raise Refusal("link_replaced", "This connection was closed before its command was played.")
            try:
                if self._table.house.deadlines:
                    await self._make_up_for_outages()
                return await self._append(await self._decide(envelope), sender, token, acknowledge=acknowledge)
            except Conflict:
                self.stale = True
            except (Refusal, Repeated, Unavailable) as failure:
                # A repeat is looked for only now, so that a new command costs no read. It outranks any refusal.
                if accepted := await self._earlier_answer(envelope):
                    if sender and acknowledge:
                        sender.send(accepted)
                    return accepted
                # The sender may have seen a later state through another node.
                if isinstance(failure, Unavailable) or not await self.catch_up():
                    raise
        raise Unavailable("other nodes keep getting there first")

    async def play_due(self) -> None:
        """Takes in what other nodes wrote, then plays whatever is due."""
        async with self.lock:
            await self.catch_up()
            await self.turn_away_dead_links()
            try:
                await self._make_up_for_outages()
                if applied := await self._follow_up(self._table, now_ms()):
                    await self._append(applied, None)
            except Conflict:
                await self.catch_up()

    async def announce(self) -> None:
        """Queues one ping for the decisions that wait now, if play is by post and there is a webhook.

        It takes the place of this encounter's unsent pings, which may be waiting long to be tried again.
        """
        store = self._archive.store
        async with self.lock:
            for _ in range(ATTEMPTS):
                await self.catch_up()
                text = what_waits(self.projection(SPECTATOR), now_ms()) if self._table.house.slow else ""
                if not (text and await self._has_webhook() and (stored := await store.metadata(self.encounter))):
                    return
                if stored.listing.head != self.head:
                    continue
                for unsent in stored.notifications:
                    await store.drop_notification(unsent)
                batch = Batch(stored.listing, self.head, (), deadline=stored.deadline, notification=text)
                with suppress(Conflict):
                    await store.append(batch)
                    self._services.on_append(batch)
                    return
            raise Unavailable("other nodes keep getting there first")

    async def refresh(self, relayed: Sequence[Record] = ()) -> None:
        """`relayed` are commits that another node has stored. They save a read if they follow from the head."""
        async with self.lock:
            try:
                applied = self._archive.fold_relayed(self._table, relayed)
            except LogError:
                applied = []
            if applied:
                await self._take_in(applied)
            else:
                await self.catch_up()

    async def turn_away_dead_links(self) -> None:
        """Links that have gone on with the party are replaced in a later encounter, of which this log says nothing."""
        if self._table.house.next:
            await self._check_links()

    def advance(self, applied: list[AppliedCommit], sender: Peer | None = None, receipt: bytes = b"") -> None:
        """Moves on by commits that are durable, and tells the clients."""
        rules, table = self._archive.rules, applied[-1].table
        views_changed = not looks_the_same(self._table, table)
        self._table, self.last_used = table, monotonic()
        if views_changed or any(erased_by(each.commit) for each in applied):
            self.join_entries = {}
        if not self.broadcaster.seats:
            return
        for each in applied:
            for seat in _relinked_seats(each):
                for peer in self.broadcaster.peers():
                    if peer.link == seat and peer is not sender:
                        peer.turn_away("link_replaced", _SEAT_FREED if _frees_a_seat(each) else _LINK_REPLACED)
        changes = {}
        if views_changed:
            self._views = ViewCache(rules, table, self._views)
            changes = self.broadcaster.update_views(self.projection)
        entries = EntryCache(rules, table, [each.commit for each in applied])
        self.broadcaster.send_update(table.seq, table.head, changes, entries, sender, receipt)

    async def _check_links(self) -> None:
        for link in {peer.token_hash for peer in self.broadcaster.peers()}:
            if await holder_of(self._archive.store, link) is None:
                for peer in self.broadcaster.peers():
                    if peer.token_hash == link:
                        peer.turn_away("bad_token", _LINK_GONE)

    async def _take_in(self, applied: list[AppliedCommit]) -> None:
        """Moves on by commits that are in the store already."""
        if self._table.house.next or applied[-1].table.house.next:
            await self._check_links()
        self.advance(applied)

    async def _make_up_for_outages(self) -> None:
        """Comes before any other commit, since only the outages after the last commit are made up for."""
        deadline = next_deadline(self._table)
        if deadline is not None and (lost := await self._services.uptime.extension(deadline, self._table.time)):
            context = Context(now_ms(), self._services.salt)
            envelope = CommandEnvelope(REFEREE, ExtendDeadlines(lost))
            await self._append([write(self._archive.rules, self._table, envelope, context)], None)

    async def _decide(self, envelope: CommandEnvelope) -> list[AppliedCommit]:
        rules, table, past = self._archive.rules, self._table, None
        if span := past_needed_by(table, envelope):
            check_sender(table, envelope)
            past = await self._archive.past(span)
        context = Context(now_ms(), self._services.salt, past)
        is_long_job = past is not None and len(past.commits) > PAGE
        if is_long_job:
            first = await asyncio.to_thread(write, rules, table, envelope, context)
        else:
            first = write(rules, table, envelope, context)
        if looks_the_same(table, first.table):
            return [first]
        return [first, *await self._follow_up(first.table, context.now)]

    async def _follow_up(self, table: Table[Any], now: int) -> list[AppliedCommit]:
        done, span = [], past_of_replay(table)
        context = Context(now, self._services.salt, await self._archive.past(span) if span else None)
        for applied in following(self._archive.rules, table, context):
            done.append(applied)
            if len(done) % COMMITS_PER_TURN == 0:
                await asyncio.sleep(0)
        return done

    async def _append(
        self, applied: list[AppliedCommit], sender: Peer | None, token: str = "", *, acknowledge: bool = True
    ) -> Accepted:
        archive, first = self._archive, applied[0]
        tokens, erasures = {}, {}
        for seat in _relinked_seats(first):
            token = token or new_token()
            tokens[seat] = token_hash(token)
        for seq in erased_by(first.commit):
            erasures[seq] = without_words(archive.rules, await archive.record(seq)).openings
        notification = await self._news_of(applied) if applied[-1].table.house.slow else ""
        batch = batch_of(archive.rules, archive.encounter, self._table, applied)
        batch = replace(batch, tokens=tokens, erasures=erasures, notification=notification)
        # If the append fails, the batch may be in the store all the same, and the room stays stale.
        was_stale, self.stale = self.stale, True
        await archive.store.append(batch)
        self.stale = was_stale
        if sender and first.commit.seat in tokens:
            sender.token_hash = tokens[first.commit.seat]
        hands_out_token = bool(tokens) and not _frees_a_seat(first)
        accepted = Accepted(first.commit.id, first.commit.seq, token if hands_out_token else "")
        self.advance(applied, sender, framed(encode(accepted)) if sender and acknowledge else b"")
        self._services.on_append(batch)
        return accepted

    async def _news_of(self, applied: list[AppliedCommit]) -> str:
        """Empty if there is none, or no webhook to tell."""
        if not self._services.webhooks:
            return ""
        after = Projection(self._archive.rules, applied[-1].table, SPECTATOR)
        text = news(self.projection(SPECTATOR), after, [each.commit for each in applied])
        return text if text and await self._has_webhook() else ""

    async def _has_webhook(self) -> bool:
        store = self._archive.store
        return bool(
            self._services.webhooks and await store.setting(await settings_home(store, self.encounter), WEBHOOK)
        )

    async def catch_up(self) -> bool:
        """Takes in the store's later commits, and says whether there were any. The caller holds `lock`."""
        self.stale = True
        try:
            applied = [each async for each in self._archive.replay_from(self._table)]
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
        store, encounter = self._archive.store, self._archive.encounter
        if not await commit_with_hash(store, encounter, self.seq, self.head) or await store.listing(encounter) is None:
            raise HeadLost(f"commit {self._table.seq} is gone")

    async def _earlier_answer(self, envelope: CommandEnvelope) -> Accepted | None:
        """The acceptance of the same command, if it has been played before."""
        archive = self._archive
        seq = await archive.store.find(archive.encounter, envelope.seat, envelope.id) if envelope.id else None
        if seq is None:
            return None
        await self.catch_up()
        if not repeats(archive.rules, archive.rules.codec.read(await archive.record(seq)), envelope):
            raise Refusal("id_reused", f"This seat used the id {envelope.id!r} for another command, in commit {seq}.")
        return Accepted(envelope.id, seq)
