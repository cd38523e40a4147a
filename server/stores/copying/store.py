"""Copies one store into another, byte for byte, while play goes on in either.

A target that no server has used is only a copy, and follows its source in everything but going back. A live one keeps
all that is its own: its later commits, its settings and links, and its deletions.
"""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress
from typing import Literal

from msgspec import Struct

from tiltyard.events.commit import LogError
from tiltyard.server.clock import now_ms
from tiltyard.server.stores import deleting
from tiltyard.server.stores.base import Conflict, Deletion, Listing, Metadata, Repeated, Store
from tiltyard.server.stores.chain import commit_with_hash, is_sound
from tiltyard.server.stores.copying import marks
from tiltyard.server.stores.copying.campaign import campaign_of, is_library, members_of
from tiltyard.server.stores.copying.forks import has_erased_words
from tiltyard.server.stores.copying.log import Diverged, LogCopy, TargetDamaged, Vanished
from tiltyard.server.stores.copying.marks import Arrival
from tiltyard.server.stores.copying.moving import Comparison, carry_deletion, compare
from tiltyard.server.stores.copying.settings import carry_server_settings, hash_plain_key
from tiltyard.server.stores.records import VALUE, is_record

_ERASED = "The source has words that were later erased."


class Copied(Struct, frozen=True):
    encounter: str
    outcome: Literal["copied", "unchanged", "restored", "deleted", "differs", "damaged", "stays deleted"]
    commits: int = 0
    """How many were written."""
    reason: str = ""
    """Why it was left out, if it was."""


async def copy_store(
    source: Store, target: Store, *, only: str = "", origin: str = "", destination: str = ""
) -> AsyncGenerator[Copied, None]:
    """Each encounter arrives whole, as it stood at one moment. One that the target has the start of is caught up.

    `only` names an encounter whose campaign is all that is wanted. `origin` and `destination` are lasting names of the
    source and the target, by which a live target knows the second copy of a move, or a move back.

    With `only`, it raises `CannotMove` for a campaign that has gone on in both stores. One that has gone on in the
    source alone brings its settings and its deletions too. A library that the target has changed stays as it is,
    for the caller to merge.
    """
    await marks.refuse_unfinished(source)
    campaign = await compare(source, target, only) if only else Comparison()
    state = marks.FINISHED if await marks.is_blank(target) else await marks.state_of(target)
    # One campaign does not finish a copy of everything.
    sets_state = state is not None and not (only and state == marks.UNFINISHED)
    if sets_state:
        await marks.set_state(target, marks.CAMPAIGN_UNFINISHED if only else marks.UNFINISHED)
    arrivals = await marks.load_arrivals(target, origin)
    has_served = await marks.has_served(source)
    departures = await marks.load_arrivals(source, destination) if destination and has_served else {}
    copy = _StoreCopy(source, target, dict(arrivals), departures, is_only_a_copy=state is not None, only=only)
    copy.brings_settings |= bool(campaign.ahead)
    try:
        async for copied in copy.run():
            yield copied
        for deletion in campaign.deleted if not campaign.behind else ():
            if await carry_deletion(source, target, deletion):
                yield Copied(deletion.encounter, "deleted")
    finally:
        if not only and copy.arrivals != arrivals:
            await marks.save_arrivals(target, origin, copy.arrivals)
    if sets_state:
        await marks.set_state(target, marks.FINISHED)


class _StoreCopy:
    def __init__(
        self,
        source: Store,
        target: Store,
        arrivals: dict[str, Arrival],
        departures: dict[str, Arrival],
        *,
        is_only_a_copy: bool,
        only: str,
    ) -> None:
        """`arrivals` is what earlier copies brought to the target, and `departures` what they took the other way."""
        self._source, self._target = source, target
        self.arrivals, self._departures = arrivals, departures
        self._is_only_a_copy, self._only = is_only_a_copy, only
        self.brings_settings = is_only_a_copy
        """The source's settings replace the target's, even where the target has changed them."""
        self._deleted_in_source: dict[str, Deletion] = {}
        self._deleted_in_target: dict[str, Deletion] = {}
        self._listed_in_target: set[str] = set()
        self._differing: set[str] = set()

    async def run(self) -> AsyncIterator[Copied]:
        try:
            await hash_plain_key(self._target)
            if not self._only and (self._is_only_a_copy or not await self._target.listings()):
                await carry_server_settings(self._source, self._target, keeps_own_keys=not self._is_only_a_copy)
        except LogError as error:
            yield Copied("The list of host keys", "damaged", reason=str(error))
        done: set[tuple[str, bool]] = set()
        # Meanwhile an encounter may be deleted, or a campaign's links may move to one that the first listing lacked.
        while fresh := [job for job in await self._list_jobs() if job not in done]:
            encounters = [job for job in fresh if not is_record(job[0])]
            # Records go last, and again after any later encounter, so that no link leads to one that has not arrived.
            done = {job for job in done if not (encounters and is_record(job[0]))}.union(encounters or fresh)
            for encounter, is_deleted in encounters or fresh:
                copied = await self._copy_one(encounter, is_deleted=is_deleted)
                if copied and copied.outcome == "differs":
                    self._differing.add(encounter)
                if copied and (encounters or copied.outcome in ("differs", "damaged")):
                    yield copied

    async def _list_jobs(self) -> list[tuple[str, bool]]:
        """Each encounter that is wanted, and whether it is to end up deleted."""
        self._listed_in_target = {each.encounter for each in await self._target.listings()}
        self._deleted_in_source = {each.encounter: each for each in await self._source.deletions()}
        self._deleted_in_target = {each.encounter: each for each in await self._target.deletions()}
        if self._only:
            return [(encounter, False) for encounter in await campaign_of(self._source, self._only)]
        live = [(listing.encounter, False) for listing in await self._source.listings()]
        return [*live, *((encounter, True) for encounter in self._deleted_in_source)]

    async def _copy_one(self, encounter: str, *, is_deleted: bool) -> Copied | None:
        try:
            # Where the target has played on by itself, its own links and order of encounters stand.
            if is_record(encounter) and self._differing.intersection(await members_of(self._source, encounter)):
                return None
            if is_deleted:
                return await self._copy_deletion(self._deleted_in_source[encounter])
            if deletion := self._deleted_in_target.get(encounter):
                return await self._copy_over_deletion(deletion)
            return await self._copy_live(encounter)
        except Vanished:
            is_listed = any(each.encounter == encounter for each in await self._source.listings())
            return Copied(encounter, "damaged", reason="It is listed, but cannot be found.") if is_listed else None
        except (Diverged, Conflict, Repeated):
            if self._only and is_library(encounter):
                return None
            return Copied(encounter, "differs", reason="The target has commits of it that the source lacks.")
        except TargetDamaged as error:
            remedy = "Copy to a new file." if self._is_only_a_copy else "Delete it there, then copy with --only."
            return Copied(encounter, "damaged", reason=f"The damage is in the target. {error} {remedy}")
        except LogError as error:
            if encounter not in self._deleted_in_target:
                # This takes away the pages that went ahead. A live encounter is never purged.
                await self._target.purge(encounter)
            return Copied(encounter, "damaged", reason=str(error))

    async def _live_in_target(self, encounter: str) -> Metadata | None:
        try:
            return await self._target.metadata(encounter) if await self._target.listing(encounter) else None
        except LogError as error:
            raise TargetDamaged(str(error)) from None

    async def _copy_live(self, encounter: str) -> Copied:
        in_target = await self._live_in_target(encounter)
        if not in_target and encounter in self._listed_in_target:
            return _stays_deleted(encounter)
        if not in_target and await self._has_erased_words(encounter):
            return _left_out(encounter, _ERASED)
        listing = in_target.listing if in_target else None
        log = LogCopy(self._source, self._target, encounter, in_target=listing, stream=not in_target)
        metadata = await log.read()
        follows_source = not in_target or self.brings_settings or self._has_settings_as_copied(in_target)
        # A record's value goes with its commits, whatever becomes of its other settings.
        value = {VALUE: metadata.settings[VALUE]} if is_record(encounter) else {}
        tokens = await self._movable_tokens(metadata.tokens)
        await log.finish(metadata, tokens, value if in_target else metadata.settings)
        if in_target and follows_source:
            for name in {*metadata.settings, *in_target.settings}:
                if metadata.settings.get(name) != in_target.settings.get(name):
                    await self._target.set_setting(encounter, name, metadata.settings.get(name))
        if follows_source or encounter in self.arrivals:
            self.arrivals[encounter] = Arrival.of(metadata)
        return Copied(encounter, "copied" if log.commits else "unchanged", log.commits)

    def _has_settings_as_copied(self, in_target: Metadata) -> bool:
        copied = [each.settings for each in self._last_copies(in_target.listing.encounter)]
        return Arrival.of(in_target).settings in copied

    def _last_copies(self, encounter: str) -> list[Arrival]:
        """How the encounter stood in both stores after the latest copy in each direction."""
        return [copies[encounter] for copies in (self.arrivals, self._departures) if encounter in copies]

    async def _has_erased_words(self, encounter: str) -> bool:
        try:
            return not self._is_only_a_copy and await has_erased_words(self._source, self._target, encounter)
        except LogError as error:
            raise LogError(f"It cannot be checked against what it was forked from. {error}") from None

    async def _movable_tokens(self, tokens: dict[str, str]) -> dict[str, str]:
        """Leaves out those that open an encounter of the target's own, or one that has gone further there."""
        free = {}
        for seat, token in tokens.items():
            with suppress(LogError):
                holder = await self._target.holder(token)
                if not holder or await self._source_has_all_of(holder[0]):
                    free[seat] = token
        return free

    async def _source_has_all_of(self, encounter: str) -> bool:
        if not (in_target := await self._target.listing(encounter)):
            return True
        return await commit_with_hash(self._source, encounter, in_target.seq, in_target.head) is not None

    async def _copy_deletion(self, deletion: Deletion) -> Copied | None:
        """The target gets what is needed to restore it, for as long as the source could."""
        encounter = deletion.encounter
        if encounter in self._deleted_in_target:
            return None
        try:
            in_target = await self._live_in_target(encounter)
        except TargetDamaged:
            return None
        if in_target and not self._is_as_copied(in_target, deletion):
            return None
        # A live target would serve a new encounter between its arrival and its deletion.
        if deletion.until > now_ms() and (in_target or self._is_only_a_copy):
            try:
                await self._copy_live(encounter)
            except (Diverged, Conflict, Repeated):
                return None
            except (LogError, TargetDamaged, Vanished):
                await self._target.purge(encounter)
        # One that the source has purged is left for the target's server to purge, so that a backup keeps it.
        was_live = await self._target.discard(encounter, deletion.time, deletion.until or deletion.time)
        if state := await deleting.load_last_state(self._source, deletion):
            await deleting.save_last_state(self._target, encounter, state)
        if was_live and (metadata := await self._target.metadata(encounter)):
            self.arrivals[encounter] = Arrival.of(metadata, deleted=True)
        return Copied(encounter, "deleted") if in_target else None

    def _is_as_copied(self, in_target: Metadata, deletion: Deletion) -> bool:
        """Whether the target has the encounter only from the source, and has neither played nor restored it."""
        if self._is_only_a_copy:
            return in_target.listing.time <= deletion.time
        last_copies = self._last_copies(deletion.encounter)
        was_restored = any(each.deleted for each in last_copies)
        return not was_restored and Arrival.of(in_target).head in [each.head for each in last_copies]

    async def _copy_over_deletion(self, deletion: Deletion) -> Copied:
        """The target has deleted an encounter that is wanted from the source."""
        encounter = deletion.encounter
        # The deletion came from this source, which has since undone it.
        is_undone = encounter in self.arrivals and self.arrivals[encounter].deleted
        if not (self._only or is_undone):
            return _stays_deleted(encounter)
        if deletion.until and await is_sound(self._target, encounter) and await self._target.restore(encounter):
            del self._deleted_in_target[encounter]
            # It may well have gone further than the backup.
            with suppress(Diverged):
                return Copied(encounter, "restored", (await self._copy_live(encounter)).commits)
            return Copied(encounter, "restored")
        return await self._rebuild(deletion)

    async def _rebuild(self, deletion: Deletion) -> Copied:
        """Puts the source's in place of one that is purged or damaged, unless that would undo a withdrawal."""
        encounter = deletion.encounter
        log = LogCopy(self._source, self._target, encounter, in_target=None, stream=False)
        metadata = await log.read()
        tokens = metadata.tokens
        in_source = self._deleted_in_source.get(encounter)
        is_up_to_date = metadata.listing.time > deletion.time or (in_source and in_source.time >= deletion.time)
        if not is_up_to_date:
            last = await deleting.load_last_state(self._target, deletion)
            if deletion.until and not last:
                last = await deleting.read_last_state(self._target, encounter, deletion.time)
            if risk := _what_would_return(last, metadata.listing.seq):
                return _left_out(encounter, risk)
            if last and last.tokens is not None and last.commits >= metadata.listing.seq:
                tokens = {seat: token for seat, token in last.tokens.items() if seat in metadata.tokens}
        if await self._has_erased_words(encounter):
            return _left_out(encounter, _ERASED)
        await log.finish(metadata, await self._movable_tokens(tokens), metadata.settings)
        self.arrivals.pop(encounter, None)
        return Copied(encounter, "copied", log.commits)


async def risk_of_return(source: Store, target: Store, listing: Listing, purged: Deletion | None) -> str:
    """Why a copy would leave out this encounter, which the target has purged or never had. Empty if it would not."""
    if purged and listing.time <= purged.time:
        last = await deleting.load_last_state(target, purged)
        if risk := _what_would_return(last, listing.seq):
            return risk
    return _ERASED if await has_erased_words(source, target, listing.encounter) else ""


def _what_would_return(last: deleting.LastState | None, commits: int) -> str:
    """Why a log of this many commits may not take the deleted one's place. Empty if it may."""
    if last is None:
        return "The target cannot tell which of its words were erased, or which of its links were revoked."
    if any(erased <= commits < erasing for erased, erasing in last.erasures):
        return _ERASED
    if last.tokens is None and last.commits > commits:
        return "The target cannot tell which of its links were revoked."
    return ""


def _left_out(encounter: str, risk: str) -> Copied:
    remedy = "To have it as the source does, copy it into a new store, and serve that."
    return Copied(encounter, "stays deleted", reason=f"{risk} {remedy}")


def _stays_deleted(encounter: str) -> Copied:
    return Copied(encounter, "stays deleted", reason=f"To have it back in the target, copy with --only {encounter}.")
