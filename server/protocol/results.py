"""The `result` of an `answer`, where the domain has no type for it. The page's types are generated from these."""

from typing import Any, Literal

from msgspec import Raw, Struct

from tiltyard.domain.campaign.conditions import Condition
from tiltyard.domain.campaign.library import Item
from tiltyard.domain.chronicle.found import Arrival, Hit, Person, Ruling
from tiltyard.domain.engine.core.commands import Command
from tiltyard.domain.engine.core.ruleset import AnyPrompt
from tiltyard.domain.engine.projection.shown import Point, View
from tiltyard.domain.files.faults import Fault
from tiltyard.domain.files.questions import Question
from tiltyard.events.export import Header
from tiltyard.server.protocol.messages import Place
from tiltyard.server.protocol.replies import Deletion, Listing


class Token(Struct, frozen=True):
    token: str


class Links(Struct, frozen=True):
    tokens: dict[str, str]


class Present(Struct, frozen=True):
    encounter: str


class Sharing(Struct, frozen=True):
    addresses: list[str]
    qr: list[str]
    """The rows of the link's QR code, with "1" for a dark square."""


class Entries(Struct, frozen=True):
    entries: list[Raw]


class Drafted(Struct, frozen=True):
    command: Command
    prompt: AnyPrompt


class Moment(Struct, frozen=True):
    at: int
    head: str
    view: View[Any]
    disputes: list[str]


class Undoing(Struct, frozen=True):
    view: View[Any]
    undone: list[Raw]
    seq: int
    """The latest commit when this was worked out."""


class Plot(Struct, frozen=True):
    points: list[Point]
    upto: int


class ExportPage(Struct, frozen=True):
    header: Header
    lines: list[str]


class Recap(Struct, frozen=True):
    markdown: str


class ViewerPart(Struct, frozen=True):
    text: str
    more: bool


class Contents(Struct, frozen=True):
    encounters: list[Listing]
    """Oldest first."""
    characters: list[Person]
    kinds: list[str]
    partial: bool
    """Some of the log has yet to be indexed, so there may be more characters and kinds. Ask again for them."""
    damaged: list[str]
    """The encounters that cannot be read, and are left out."""


class Hits(Struct, frozen=True):
    hits: list[Hit]
    next: Place | None
    """Where the next page starts. A page that has one may be short, or empty."""
    damaged: list[str]


class Register(Struct, frozen=True):
    rulings: list[Ruling]
    next: Place | None
    damaged: list[str]


class Precedents(Struct, frozen=True):
    rulings: list[Ruling]
    partial: bool


class Arrivals(Struct, frozen=True):
    arrivals: list[Arrival]
    partial: bool


class Examples(Struct, frozen=True):
    examples: dict[str, Any]


class Listed(Listing, frozen=True):
    campaign: str
    """Its campaign's key."""
    place: int
    """Rises with each encounter of the campaign. The party is at the highest."""


class ListedDeletion(Deletion, frozen=True):
    campaign: str = ""
    place: int = 0


class Encounters(Struct, frozen=True):
    encounters: list[Listed]
    deleted: list[ListedDeletion]


class FilePart(Struct, frozen=True):
    data: bytes
    size: int
    """Of the whole file."""


class Brought(Struct, frozen=True):
    encounter: str
    """The one that the party is at."""
    name: str
    encounters: int
    commits: int
    """Those that the server lacked."""
    restored: int
    """Encounters that came back from this server's deleted ones."""
    deleted: int
    """Encounters that were deleted here, since they had been where the file was saved."""


class Deleted(Struct, frozen=True):
    deleted: str
    until: int


class Restored(Struct, frozen=True):
    restored: str


class Received(Struct, frozen=True):
    received: int


class FileRead(Struct, frozen=True):
    encounter: dict[str, Any]
    warnings: list[str]


class FoundFault(Struct, frozen=True):
    fault: Fault | None


class Foreseen(Struct, frozen=True):
    story: list[str]
    game: Any


class Vetted(Struct, frozen=True):
    refusal: str
    """Empty if none is foreseen."""


class WorkedOut(Struct, frozen=True):
    game: Any


class OpenQuestions(Struct, frozen=True):
    questions: list[list[Question]]
    """For each sheet, in the order in which they were sent."""


class LibraryPage(Struct, frozen=True):
    version: int
    """Goes up with each change. Pages of two versions do not fit together."""
    total: int
    items: list[Item]
    house_rules: dict[str, dict[str, Any]]
    last_options: dict[str, Any]
    arrivals: tuple[str, ...]


class LibraryVersion(Struct, frozen=True):
    version: int


class Conditions(Struct, frozen=True):
    conditions: tuple[Condition, ...]


class Spelled(Struct, frozen=True):
    key: str


TroubleCause = Literal["removed", "refused", "busy", "certificate", "timeout", "unreachable", "not_allowed"]


class Trouble(Struct, frozen=True):
    """Why pings do not arrive."""

    cause: TroubleCause
    message: str
    since: int = 0
    status: int = 0
    """The webhook's answer, if it gave one."""


class WebhookState(Struct, frozen=True):
    set: bool
    allowed: tuple[str, ...]
    trouble: Trouble | None
