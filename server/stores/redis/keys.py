"""The names of the keys, and the checksums on what they hold.

All that is true of an encounter is under one hash tag, and changes in one script. The indexes cannot share that tag, so
they hold only pointers: written before what they point to, removed after it, and checked against the encounter when
they are read. A crash can leave a pointer to nothing, but nothing without one.
"""

from hashlib import blake2b
from urllib.parse import quote, unquote
from zlib import crc32

from tiltyard.events.commit import LogError

FORMAT = "tiltyard:format"
MIGRATING = "tiltyard:migrating"
SETTINGS = "tiltyard:settings"
REPLICAS = "tiltyard:replicas"
REWRITES = "tiltyard:rewrites"
REWRITING = "tiltyard:rewriting"

# The indexes.
ENCOUNTERS = "tiltyard:encounters"
DEADLINES = "tiltyard:deadlines"
NOTIFICATIONS = "tiltyard:pings"
DELETIONS = "tiltyard:deletions"
EXPIRIES = "tiltyard:expiries"

EVERY_HEAD = "tiltyard:{*}:head"

_MARK = b"\xff\xff"
"""No UTF-8 text has this byte, and one flipped bit cannot remove both."""


def part(encounter: str, name: str) -> str:
    """One of an encounter's keys. A loaded log names its own id, so braces are escaped."""
    return f"tiltyard:{{{encounter if encounter.isalnum() else quote(encounter, safe='')}}}:{name}"


def encounter_of(key: str) -> str:
    return unquote(key.removeprefix("tiltyard:{").partition("}")[0])


def token(token_hash: str) -> str:
    """A list of the encounters that may hold the token, the latest first."""
    return f"tiltyard:token:{token_hash}"


def family(root: str) -> str:
    return f"tiltyard:family:{root}"


def command(seat: str, command_id: str) -> bytes:
    return f"{seat}:{command_id}".encode()


def twin_of(command: bytes) -> bytes:
    """A second field for a used command id. Without it, an id with a flipped bit would only look unused."""
    return _MARK + blake2b(command, digest_size=8).digest()


def is_text(stored: bytes) -> bool:
    """Format 1 stored bare text, with no checksums or twins."""
    return stored.decode(errors="ignore").encode() == stored


def with_checksum(name: str | bytes, value: str | bytes | int) -> bytes:
    """What to store in the field `name`. The checksum covers the name too."""
    field = name if isinstance(name, bytes) else name.encode()
    text = value if isinstance(value, bytes) else str(value).encode()
    return b"%s%s%08x" % (text, _MARK, crc32(text, crc32(field)))


def checked(name: bytes, stored: bytes) -> str:
    """The value of a field. Raises `LogError` if it or its name has changed since it was stored."""
    text = stored.partition(_MARK)[0]
    if is_text(name + text) and (stored == text or stored == with_checksum(name, text)):
        return text.decode()
    raise LogError("What the store keeps beside its log fails its checksum.")


def pairs(flat: list[bytes]) -> list[tuple[bytes, bytes]]:
    return list(zip(flat[::2], flat[1::2], strict=True))


def checked_fields(flat: list[bytes]) -> dict[str, str]:
    return {name.decode(errors="replace"): checked(name, stored) for name, stored in pairs(flat)}
