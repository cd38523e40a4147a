"""What a client sends. `docs/protocol.md` describes each message and its reply."""

from typing import Annotated, Any

from msgspec import Meta, Raw, Struct

from tiltyard.domain.campaign.library import MAX_ITEMS, Offered, Origin
from tiltyard.domain.engine.core.commands import MAX_COMBATANTS, Id, Label, Name, Seed, Seq

Credential = Annotated[str, Meta(max_length=500)]
MessageId = Annotated[str, Meta(max_length=200)]
Count = Annotated[int, Meta(ge=0, le=2**31)]
PartyIds = Annotated[tuple[Id, ...], Meta(max_length=200)]
Edits = Annotated[dict[Id, Annotated[dict[str, Any], Meta(max_length=100)]], Meta(max_length=200)]
"""Fields of a sheet, by the id of one of the party's characters or vehicles."""

RECENT = 500
MAX_FIGHTS = 2000


class Message(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="type"):
    id: MessageId = ""
    """Comes back in the reply."""


class SeatMessage(Message, frozen=True):
    """Needs a `join` first."""


class HostMessage(Message, frozen=True, kw_only=True):
    key: Credential = ""


class GmMessage(Message, frozen=True, kw_only=True):
    """From a joined GM, or with the host key."""

    key: Credential = ""


class FormMessage(GmMessage, frozen=True):
    """From anyone who has joined, or with the host key. Its answer holds nothing of any encounter."""


class Ping(Message, frozen=True, tag="ping"):
    pass


# Playing


class Join(Message, frozen=True, tag="join"):
    token: Credential
    after: Count | None = None
    head: Credential | None = None
    recent: Annotated[int, Meta(ge=0, le=RECENT)] = RECENT
    """Without `after`: how many of the latest entries to bring."""
    presence: bool = False
    encounter: Label = ""
    """An earlier encounter of the link's campaign."""
    watch: bool = False
    """With the invitation: joins as a spectator."""


class Pick(Message, frozen=True, tag="pick"):
    """Trades the invitation's token for a seat's."""

    token: Credential
    seat: Id


class Submit(SeatMessage, frozen=True, tag="command"):
    command: Raw
    prompt: Label | None = None


class Draft(SeatMessage, frozen=True, tag="draft"):
    prompt: Label


class Weigh(SeatMessage, frozen=True, tag="weigh"):
    prompt: Label
    """Empty for a command that answers none."""
    command: Raw


class Foresee(SeatMessage, frozen=True, tag="foresee"):
    command: Raw


class Vet(SeatMessage, frozen=True, tag="vet"):
    command: Raw


class Share(SeatMessage, frozen=True, tag="share"):
    link: Annotated[str, Meta(max_length=500)] = ""


# Looking back


class History(SeatMessage, frozen=True, tag="history"):
    after: Count = 0
    limit: Annotated[int, Meta(ge=1, le=RECENT)] = 100
    seat: Label | None = None


class Replay(SeatMessage, frozen=True, tag="replay"):
    at: Seq
    seat: Label | None = None


class Explain(SeatMessage, frozen=True, tag="explain"):
    commit: Seq
    seat: Label | None = None


class Preview(SeatMessage, frozen=True, tag="preview"):
    """Of a rewind `to` a commit, or of a `correction` to the act that a `commit` belongs to."""

    to: Seq | None = None
    commit: Seq | None = None
    correction: dict[str, Any] | None = None


class Timeline(SeatMessage, frozen=True, tag="timeline"):
    after: Count = 0


class Export(SeatMessage, frozen=True, tag="export"):
    after: Count = 0


class Recap(SeatMessage, frozen=True, tag="recap"):
    pass


class Luck(SeatMessage, frozen=True, tag="luck"):
    campaign: bool = False
    """Over every encounter that the link opens, with the GM's combatants as one."""


class Viewer(SeatMessage, frozen=True, tag="viewer"):
    part: Count = 0
    every_seat: bool = False
    """With all the secrets of an encounter that is over and opened."""


class Party(SeatMessage, frozen=True, tag="party"):
    whole: bool = False
    """The whole encounter file, with the opposition and the house rules."""
    campaign: bool = False
    """The campaign's `Party` in place of a file, with those who sit out."""


class Fork(SeatMessage, frozen=True, tag="fork"):
    at: Seq
    name: Name | None = None


class Rematch(SeatMessage, frozen=True, tag="rematch"):
    """Begins the rematch of an encounter that has ended, or follows the one that has begun."""


# The chronicle

MAX_SEARCH = 200
Words = Annotated[str, Meta(max_length=MAX_SEARCH)]
PageSize = Annotated[int, Meta(ge=1, le=RECENT)]


class Place(Struct, frozen=True, forbid_unknown_fields=True):
    """Where a page starts: just before this commit."""

    encounter: Label
    commit: Count


class Chronicle(SeatMessage, frozen=True, tag="chronicle"):
    pass


class Search(SeatMessage, frozen=True, tag="search"):
    words: Words = ""
    character: Label = ""
    kinds: Annotated[tuple[Label, ...], Meta(max_length=20)] = ()
    """A line may be of any one of them."""
    before: Place | None = None
    limit: PageSize = 50


class Rulings(SeatMessage, frozen=True, tag="rulings"):
    words: Words = ""
    character: Label = ""
    before: Place | None = None
    limit: PageSize = 50


class Precedents(SeatMessage, frozen=True, tag="precedents"):
    like: Annotated[str, Meta(max_length=5000)] = ""
    """The words of the dispute in hand."""


class Arrivals(SeatMessage, frozen=True, tag="arrivals"):
    character: Id


# Hosting


class Create(HostMessage, frozen=True, tag="create"):
    encounter: dict[str, Any] | str
    """The document, or a file's text."""
    seed: Seed | None = None
    bots: Annotated[tuple[Id, ...], Meta(max_length=100)] = ()
    """Seats that the server plays."""
    library: bool = False
    """The new campaign gets a copy of the host's library."""


class Examples(HostMessage, frozen=True, tag="examples"):
    pass


class ListEncounters(HostMessage, frozen=True, tag="list"):
    pass


class GmLink(HostMessage, frozen=True, tag="gm_link"):
    encounter: Label


class Delete(HostMessage, frozen=True, tag="delete"):
    encounter: Label
    for_good: bool = False
    """Leaves nothing to restore."""
    campaign: bool = False
    """Deletes every encounter of its campaign."""


class Undelete(HostMessage, frozen=True, tag="undelete"):
    encounter: Label
    campaign: bool = False
    """Also brings back those that were deleted together with it."""


class SaveCampaign(HostMessage, frozen=True, tag="save_campaign"):
    """A part of the file of this encounter's campaign. The server makes the file when it is asked for byte 0."""

    encounter: Label
    at: Count = 0


class BringCampaign(HostMessage, frozen=True, tag="bring_campaign"):
    """A part of a campaign's file, from byte `at`. The server reads the whole once it has `size` bytes."""

    data: bytes
    size: Annotated[int, Meta(ge=0)]
    at: Count = 0


class Load(HostMessage, frozen=True, tag="load"):
    """A part of an opened export. The server reads the whole once a part comes without `more`."""

    text: str
    more: bool = False


# The library


class ReadLibrary(GmMessage, frozen=True, tag="library"):
    rules: Label
    after: Count = 0
    """How many items the client has had."""


class KeepInLibrary(GmMessage, frozen=True, tag="library_keep"):
    rules: Label
    items: Annotated[tuple[Offered, ...], Meta(max_length=MAX_ITEMS)]
    origin: Origin = "imported"
    arrival: Label = ""
    """A mark to add to the library's `arrivals`."""


class RemoveFromLibrary(GmMessage, frozen=True, tag="library_remove"):
    rules: Label
    names: Annotated[tuple[Name, ...], Meta(max_length=MAX_ITEMS)] = ()
    everyone: bool = False


class NameHouseRules(GmMessage, frozen=True, tag="house_rules"):
    rules: Label
    name: Name
    options: dict[str, Any] | None
    """None removes the set of that name."""


class ReadConditions(GmMessage, frozen=True, tag="conditions"):
    rules: Label


class SaveCondition(GmMessage, frozen=True, tag="condition"):
    rules: Label
    name: Name
    kind: Label
    """The command's `type`."""
    command: dict[str, Any] | None
    """None forgets the condition of that name and kind."""


# Campaigns


class File(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=255)]
    data: bytes
    """Base64 on the wire."""


class Import(GmMessage, frozen=True, tag="import"):
    files: Annotated[tuple[File, ...], Meta(min_length=1, max_length=50)]


class Read(GmMessage, frozen=True, tag="read"):
    file: File
    unfinished: bool = False
    """The file goes to a form, so text and numbers may be wrong or missing."""


class FindFault(GmMessage, frozen=True, tag="find_fault"):
    encounter: dict[str, Any]


class WorkOut(GmMessage, frozen=True, tag="work_out"):
    encounter: dict[str, Any]
    alone: bool = False
    """The form shows one combatant at most, so a refusal need not say which it is about."""


class Form(FormMessage, frozen=True, tag="form"):
    rules: Label


class Questions(GmMessage, frozen=True, tag="questions"):
    rules: Label
    sheets: tuple[dict[str, Any], ...]


class Spell(FormMessage, frozen=True, tag="spell"):
    name: Label


class Simulate(GmMessage, frozen=True, tag="simulate"):
    encounter: dict[str, Any] | None = None
    """Without one: the joined encounter, with everyone as they stand now."""
    fights: Annotated[int, Meta(ge=1, le=MAX_FIGHTS)] = 200
    seed: Seed | None = None


class Next(SeatMessage, frozen=True, tag="next"):
    encounter: dict[str, Any]
    party: bool = True
    """Adds the party as it stands. `docs/carrying.md` describes this field and those below."""
    retire: PartyIds = ()
    """Characters and vehicles that leave the campaign for good. Their links stop working."""
    changes: Edits = {}
    was: Edits = {}
    sit_out: PartyIds = ()
    bring: PartyIds = ()
    new_session: bool = False
    whole_options: bool = False


class PreviewParty(SeatMessage, frozen=True, tag="preview_party"):
    changes: Edits = {}
    was: Edits = {}
    stated: Annotated[tuple[dict[str, Any], ...], Meta(max_length=MAX_COMBATANTS)] = ()
    """Sheets from a file, of which any may describe one of the party."""


class TakeBackNext(SeatMessage, frozen=True, tag="take_back_next"):
    pass


class Links(SeatMessage, frozen=True, tag="links"):
    keep: Annotated[dict[Id, Credential], Meta(max_length=10)] = {}
    """By seat, tokens that this device has, and that the server may lack."""


class Webhook(SeatMessage, frozen=True, tag="webhook"):
    url: Annotated[str, Meta(max_length=500)] | None = None
    """Empty removes it, and None changes nothing."""


class TestPing(SeatMessage, frozen=True, tag="test_ping"):
    pass
