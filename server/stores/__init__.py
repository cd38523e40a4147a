"""Where commits are kept."""

import re
from pathlib import Path

from tiltyard.server.stores.base import Store, Unavailable
from tiltyard.server.stores.sqlite.store import SqliteStore

_HOST_AND_PORT = re.compile(r"(.*@)?(\[[^/]*\]|[\w.-]*):\d+(/\d*)?(\?.*)?")
_PASSWORD_AND_HOST = re.compile(r"[^/\\]*:[^/\\]*@[\w.-]+(/\d*)?")


def file_of(address: str) -> Path | None:
    """None for Redis. Raises `Unavailable` for an address that is neither, and never repeats its password."""
    if address.lower().startswith(("redis://", "rediss://")):
        return None
    if "://" in address or address.lower().startswith(("redis:", "rediss:")):
        raise Unavailable("A store is the path of a SQLite file, or an address that starts with redis:// or rediss://.")
    if _HOST_AND_PORT.fullmatch(address) or _PASSWORD_AND_HOST.fullmatch(address):
        raise Unavailable(
            "That store looks like a server's address. For Redis, write redis:// before it. "
            "For a SQLite file of that name, write ./ before it."
        )
    return Path(address).expanduser()


async def open_store(address: str, *, create: bool = True) -> Store:
    """Without `create` it is a source: it must exist, and is only read. Raises `Unavailable` with the cause."""
    if (path := file_of(address)) is None:
        from tiltyard.server.stores.redis.store import RedisStore

        return await RedisStore.open(address, create=create)
    if not create and not path.is_file():
        raise Unavailable(f"There is no store at {path}. `tiltyard serve` names its store as it starts.")
    return await SqliteStore.open(path, create=create)
