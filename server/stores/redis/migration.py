"""The store's format, and the way from format 1 to 2.

Format 2 adds checksums and the index of families. Each step of the migration can be done twice, or by several nodes at
once, and every reader takes a field with or without its checksum. After a crash, the next start finishes it.
"""

from contextlib import suppress
from functools import partial

from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import ROOT, Unavailable
from tiltyard.server.stores.redis import keys, scripts
from tiltyard.server.stores.redis.client import Client, in_pages
from tiltyard.server.stores.redis.guard import Word
from tiltyard.server.stores.redis.rewriting import rewrite_after

FORMAT = 2
FIELDS_AT_ONCE = 100


async def stored_format(client: Client) -> int | None:
    found = await client.peek("GET", keys.FORMAT)
    if found not in (None, b"1", b"2"):
        version = found.decode(errors="replace")[:20]
        raise Unavailable(f"A newer Tiltyard wrote to that Redis (store version {version}). Upgrade to use it.")
    return found and int(found)


async def bring_up_to_date(client: Client, found: int | None) -> None:
    if found is None:
        await client.write("SETNX", keys.FORMAT, FORMAT)
    elif found < FORMAT or await client.peek("EXISTS", keys.MIGRATING):
        await client.write_even_if_full("SET", keys.MIGRATING, found)
        # From here on, an older release refuses the store. It would take the checksums for damage.
        await client.write_even_if_full("SET", keys.FORMAT, FORMAT)
        # Format 1 left erased words and deleted encounters on disk.
        async with rewrite_after(client):
            await in_pages(partial(_migrate, client), await client.encounters())
        await client.write("DEL", keys.MIGRATING)


async def _migrate(client: Client, encounter: str) -> None:
    # The head goes first: its checksum keeps a node of the older release from appending. Damage is left as it is.
    for name in ("head", "tokens", "settings", "commands"):
        with suppress(LogError):
            await _add_checksums(client, keys.part(encounter, name), twins=name == "commands")
    with suppress(LogError):
        if root := await client.read("HGET", keys.part(encounter, "settings"), ROOT):
            await client.write_even_if_full("SADD", keys.family(keys.checked(ROOT.encode(), root)), encounter)


async def _add_checksums(client: Client, key: str, *, twins: bool) -> None:
    cursor = None
    while cursor != b"0":
        cursor, flat = await client.read("HSCAN", key, cursor or 0, "COUNT", FIELDS_AT_ONCE)
        words: list[Word] = []
        for name, stored in keys.pairs(flat):
            if keys.is_text(name + stored):
                words += (name, keys.with_checksum(name, stored), keys.twin_of(name) if twins else "")
        if words:
            await client.evaluate(scripts.ADD_CHECKSUMS, [key], *words)
