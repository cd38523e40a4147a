"""What the server sends."""

from typing import Any

from msgspec import Raw, Struct

from tiltyard.domain.engine.projection.shown import Character
from tiltyard.server.protocol.changes import Change


class Reply(Struct, frozen=True, omit_defaults=True, tag_field="type"):
    pass


class Created(Reply, frozen=True, tag="created"):
    encounter: str
    seats: dict[str, str]
    invitation: str
    id: str = ""


class State(Reply, frozen=True, tag="state"):
    seq: int
    head: str
    view: Any
    prompts: Raw
    entries: Raw
    behind: int = 0
    """Commits still to come in a long resume. Until it is 0, `prompts` is empty."""
    diverged: bool = False
    """The log has no commit `after` with the hash `head`: the past has changed."""
    campaign: str = ""
    """The key of the campaign that the link opens. Empty for a link to this encounter alone."""


class Update(Reply, frozen=True, tag="update"):
    seq: int
    head: str
    changes: list[Change]
    prompts: Raw
    entries: Raw
    behind: int = 0


def encoded_update(seq: int, head: str, changes: bytes, prompts: bytes, entries: bytes) -> bytes:
    """An `Update`, from parts that are encoded already."""
    shape = b'{"type":"update","seq":%d,"head":"%b","changes":%b,"prompts":%b,"entries":%b}'
    return shape % (seq, head.encode(), changes, prompts, entries)


class Lobby(Reply, frozen=True, tag="lobby"):
    """The answer to a `join` with the invitation's token."""

    encounter: str
    name: str
    characters: list[Character]
    encounters: list[str] = []
    """All of the campaign's. A seat's link from any of them is still that seat's."""
    id: str = ""


class Listing(Struct, frozen=True):
    """An encounter as the host's list shows it."""

    encounter: str
    name: str
    rules: str
    status: str
    seq: int
    head: str
    time: int


class Deletion(Struct, frozen=True):
    """What a store remembers for good of a deleted encounter, so that no copy brings it back unasked."""

    encounter: str
    time: int
    until: int = 0
    """While the encounter can be restored, when that ends. Once it is purged, 0."""
    name: str = ""
    """Empty once it is purged."""


class Presence(Reply, frozen=True, tag="presence"):
    online: list[str]


class Accepted(Reply, frozen=True, tag="accepted"):
    id: str
    seq: int
    token: str = ""
    """The new token, after a `reissue`."""


class Answer(Reply, frozen=True, tag="answer"):
    id: str
    result: Any


class Progress(Reply, frozen=True, tag="progress"):
    id: str
    done: int
    total: int


class Rejected(Reply, frozen=True, tag="rejected"):
    id: str
    code: str
    message: str
    retry: float = 0
    """Where the same message may well succeed later: the seconds to wait."""
    waivable: bool = False
    """The command breaks a rule that the GM can waive with `allow`."""
    path: tuple[str | int, ...] = ()
    """Where one value is at fault: the keys and places that lead to it."""
    problem: str = ""
    """The message without that path."""


class Error(Reply, frozen=True, tag="error"):
    code: str
    message: str
    id: str = ""
    retry: float = 0
    path: tuple[str | int, ...] = ()
    problem: str = ""
    """Both are as in a `Rejected`."""
    waivable: bool = False
    """The command that was weighed breaks a rule that the GM can waive."""


AnyReply = Created | State | Update | Lobby | Presence | Accepted | Answer | Progress | Rejected | Error
