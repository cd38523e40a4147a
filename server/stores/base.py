"""What a store promises. Each one passes the same contract tests."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec import Struct

from tiltyard.events.commit import Record
from tiltyard.server.protocol.replies import Deletion, Listing

__all__ = [
    "Batch",
    "Conflict",
    "Deletion",
    "Full",
    "Listing",
    "Metadata",
    "Notification",
    "Repeated",
    "Store",
    "Unavailable",
]

ABANDONED_AFTER = 3_600_000
"""Milliseconds after its last batch at which an unfinished encounter is thrown away."""

MAX_DUE = 500

ROOT = "root"
"""The setting of a fork that names the encounter from which its whole family comes."""

WEBHOOK = "webhook"
"""The setting that says where a campaign's news goes."""

WEBHOOK_TROUBLE = "webhook_trouble"
"""The setting beside `WEBHOOK` that says why the last call to it failed."""


class Unavailable(Exception):
    """The store is down or full. A write that ends so may or may not have happened."""


class Full(Unavailable):
    """The store has no room for the write. Deleting and purging still work."""


class Conflict(Exception):
    """The log's head is not the one that the batch follows. Nothing was written."""


class Repeated(Exception):
    """The seat has used this command id before. Nothing was written."""


class Batch(Struct, frozen=True):
    """Commits that follow one another, and all that is written with them."""

    listing: Listing
    """The encounter after the batch."""
    prev: str
    """The head that the batch follows. `GENESIS` creates the encounter, in place of any unfinished or deleted one.

    The `Deletion` of that one is forgotten.
    """
    records: Sequence[Record]
    commands: Sequence[tuple[str, str, int]] = ()
    """Seat, command id and commit, for each commit that has an id."""
    tokens: Mapping[str, str] = {}
    """By seat, the hash of its new token. The old one dies. A hash that another encounter holds moves here."""
    unlinked: Sequence[str] = ()
    """The seats whose tokens die, with none in their place."""
    erasures: Mapping[int, bytes] = {}
    """By earlier commit, the openings that it keeps. With any, the search index is emptied in the same write."""
    snapshot: bytes | None = None
    """The state after the batch. A cache: a store may lose it."""
    deadline: int | None = None
    """The earliest of its prompts' deadlines."""
    settings: Mapping[str, str] = {}
    """Settings of the encounter to set. Others stay."""
    notification: str = ""
    """Words for the encounter's webhook. They wait in the store until a node has sent them.

    A batch with no records can bring them too, once any others of the same commit are dropped.
    """
    unfinished: bool = False
    """A long log is stored in several batches, and all but the last are unfinished. Until then nobody can reach it.

    It means nothing to an encounter that is live already.
    """


class Notification(Struct, frozen=True):
    """Words that wait to go to an encounter's webhook. The manual and the stored names call it a ping."""

    encounter: str
    seq: int
    """The last commit of its batch."""
    text: str
    attempts: int = 0
    """How often it has been postponed."""


class Metadata(Struct, frozen=True):
    """What an encounter has beside its log, at one moment."""

    listing: Listing
    deadline: int | None
    tokens: dict[str, str]
    settings: dict[str, str]
    notifications: tuple[Notification, ...] = ()
    """Those not yet sent, oldest first."""


def damaged_listing(encounter: str) -> Listing:
    return Listing(encounter, "", "", "damaged", 0, "", 0)


OnChange = Callable[[str], None]
"""Takes an encounter's id. An empty one means any of them."""

OnCommits = Callable[[str, Sequence[Record]], None]
"""Takes an encounter's id, and commits of it that are durable."""


class Store(ABC):
    """Any method may raise `Unavailable`, or `LogError` for an encounter whose stored form is broken.

    An encounter is unfinished, live or deleted. `listing`, `listings`, `holder`, `due` and `claim_notifications` know
    only live ones. The other reads give whatever the store still holds. Times are milliseconds since 1970.
    """

    @abstractmethod
    async def append(self, batch: Batch) -> None:
        """Returns once the batch is durable. Raises `Repeated` ahead of `Conflict`, and `Conflict` if it is deleted."""

    @abstractmethod
    async def read(self, encounter: str, after: int, limit: int) -> list[Record]:
        """The commits after number `after`, in order."""

    @abstractmethod
    async def find(self, encounter: str, seat: str, command_id: str) -> int | None:
        """The commit that this command made."""

    @abstractmethod
    async def snapshot(self, encounter: str, at: int) -> bytes | None:
        """The latest snapshot of commit `at` or an earlier one."""

    @abstractmethod
    async def save_snapshot(self, encounter: str, seq: int, snapshot: bytes) -> None:
        """Stores a snapshot of a live encounter, in place of any other of that commit."""

    @abstractmethod
    async def drop_snapshots(self, encounter: str) -> None: ...

    @abstractmethod
    async def search_index(self, encounter: str) -> bytes:
        """Empty if there is none. It is a cache: a store may lose it, and a copy leaves it behind."""

    @abstractmethod
    async def save_search_index(self, encounter: str, seq: int, index: bytes) -> bool:
        """Stores a live encounter's index, made when its log ended at commit `seq`, and says whether it did.

        It does not if a later batch has erased words, which this index may hold, or if a later index is stored.
        """

    @abstractmethod
    async def holder(self, token_hash: str) -> tuple[str, str] | None:
        """The encounter and seat that a token opens."""

    @abstractmethod
    async def tokens(self, encounter: str) -> dict[str, str]:
        """By seat, the hash of its token."""

    @abstractmethod
    async def metadata(self, encounter: str) -> Metadata | None: ...

    @abstractmethod
    async def listing(self, encounter: str) -> Listing | None: ...

    @abstractmethod
    async def listings(self) -> list[Listing]:
        """One whose listing is broken has the status `damaged`, and does not keep the others from being listed."""

    @abstractmethod
    async def family(self, root: str) -> list[str]:
        """The encounters whose `ROOT` setting is this one, be they unfinished, live, or deleted and not yet purged."""

    @abstractmethod
    async def due(self, now: int) -> list[str]:
        """Up to `MAX_DUE` encounters whose deadline has come, the latest deadline first."""

    @abstractmethod
    async def next_deadline(self) -> int | None:
        """The earliest deadline of any live encounter. It is asked each second, so a store may answer too early."""

    @abstractmethod
    async def claim_notifications(self, now: int, until: int) -> list[Notification]:
        """Each encounter's oldest notification, unless it is put off beyond `now`. Each is then put off to `until`.

        So one node at a time sends an encounter's notifications, in order, and another takes over if that node dies. A
        call that finds nothing writes nothing.
        """

    @abstractmethod
    async def postpone_notification(self, notification: Notification, until: int) -> None:
        """Puts it off to `until`, and counts an attempt."""

    @abstractmethod
    async def drop_notification(self, notification: Notification) -> None: ...

    @abstractmethod
    async def discard(self, encounter: str, time: int, until: int) -> bool:
        """Deletes a live or damaged encounter so that it can be restored up to `until`. False if there was none.

        It records the `Deletion` in either case, unless one is recorded already.
        """

    @abstractmethod
    async def restore(self, encounter: str) -> bool:
        """Makes a deleted encounter live again, with its links, and forgets the deletion. Says whether it could."""

    @abstractmethod
    async def purge(self, encounter: str) -> None:
        """Removes all of a deleted or unfinished encounter but its `Deletion`, from the disk too. A live one stays."""

    @abstractmethod
    async def deletions(self) -> list[Deletion]: ...

    @abstractmethod
    async def tidy(self, now: int) -> None:
        """Purges deleted encounters whose time is up, and abandoned unfinished ones. With none, it writes nothing."""

    @abstractmethod
    async def setting(self, encounter: str, name: str) -> str | None:
        """A value kept outside the log. The server's own have an empty `encounter`."""

    @abstractmethod
    async def set_setting(self, encounter: str, name: str, value: str | None) -> None:
        """None removes it. A secret that it replaces, such as a webhook, leaves the disk too."""

    @abstractmethod
    async def swap_setting(self, encounter: str, name: str, old: str | None, new: str | None) -> bool:
        """Sets it only if it is `old`, and says whether it did. None stands for no value."""

    @abstractmethod
    async def watch(self, on_change: OnChange, on_presence: OnChange, on_commits: OnCommits) -> None:
        """Runs until cancelled, and reports what other nodes may have done to the followed encounters.

        `on_change` is for a write or a deletion, and `on_presence` for a seat that came or went. Both are only hints to
        read the store. In place of the first, a store may pass the commits themselves to `on_commits`. These can come
        late, out of order or not at all, so they count only where they follow from the head.
        """

    def follow(self, encounter: str, wanted: bool) -> None:  # noqa: B027
        """Starts or stops `watch`'s reports on it. A store that reports on every encounter has nothing to do."""

    @abstractmethod
    async def exchange_presence(self, encounter: str, seats: Collection[str], lease: float) -> set[str]:
        """Says for `lease` seconds which seats are at this node, and returns those at others."""

    @abstractmethod
    async def check(self) -> None:
        """Raises `Unavailable` unless the store takes writes: `Full` if it lacks room. Its message is for the host."""

    @abstractmethod
    async def close(self) -> None: ...
