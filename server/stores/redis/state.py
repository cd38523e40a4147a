"""All that Redis holds of one encounter beside its log, read at one moment and checked."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from tiltyard.events.codec import UNREADABLE, encode
from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import ABANDONED_AFTER, Deletion, Listing, Metadata
from tiltyard.server.stores.redis import keys, scripts
from tiltyard.server.stores.redis.client import Client

_decode_listing = msgspec.json.Decoder(Listing).decode
_decode_deletion = msgspec.json.Decoder(Deletion).decode


def stored_form(deletion: Deletion) -> bytes:
    return keys.with_checksum("deletion", encode(deletion))


def _checked(flat: list[bytes] | None) -> dict[str, str]:
    if flat is None:
        raise LogError("Something other than Tiltyard has changed its keys in Redis.")
    return keys.checked_fields(flat)


class State(Struct, frozen=True):
    """The properties never raise, so that a damaged encounter can be listed and deleted."""

    encounter: str
    stored_head: list[bytes] | None
    stored_tokens: list[bytes] | None
    stored_settings: list[bytes] | None
    stored_deletion: bytes | None
    exists: int
    """It has a head or a log."""

    @property
    def deleted(self) -> bool:
        return self.stored_deletion is not None

    @property
    def live(self) -> bool:
        return bool(self.exists) and not self.deleted and self.head_field(b"unfinished") is None

    @property
    def deletion(self) -> Deletion | None:
        if self.stored_deletion is None:
            return None
        with suppress(LogError, *UNREADABLE):
            return _decode_deletion(keys.checked(b"deletion", self.stored_deletion))
        return Deletion(self.encounter, 0)

    @property
    def expiry(self) -> int | None:
        """When it is to be purged, if it is deleted or unfinished."""
        if not self.exists:
            return None
        if deletion := self.deletion:
            return deletion.until
        last_batch = self.head_field(b"unfinished")
        if last_batch is None:
            return None
        return int(last_batch) + ABANDONED_AFTER if last_batch.isdigit() else 0

    @property
    def name(self) -> str:
        """Empty if the listing is damaged."""
        with suppress(LogError, *UNREADABLE):
            stored = dict(keys.pairs(self.stored_head or [])).get(b"listing", b"")
            return _decode_listing(keys.checked(b"listing", stored)).name
        return ""

    def head_field(self, name: bytes) -> bytes | None:
        """Its checksum is not checked."""
        stored = dict(keys.pairs(self.stored_head or [])).get(name)
        return stored and stored.partition(b"\xff")[0]

    def tokens(self) -> dict[str, str]:
        return _checked(self.stored_tokens)

    def settings(self) -> dict[str, str]:
        return _checked(self.stored_settings)

    def metadata(self) -> Metadata:
        head = _checked(self.stored_head)
        with suppress(KeyError, ValueError, *UNREADABLE):
            listing = _decode_listing(head["listing"])
            deadline = int(head["deadline"]) if head["deadline"] else None
            if (listing.encounter, listing.head) == (self.encounter, head["hash"]):
                return Metadata(listing, deadline, self.tokens(), self.settings())
        raise LogError("Its listing in the store cannot be read.")


async def state_of(client: Client, encounter: str) -> State:
    return State(encounter, *await client.run(scripts.STATE, encounter))
