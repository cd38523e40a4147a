"""What every node keeps asking for: the deadlines that have come, and the notifications that wait.

A pointer in either index is `NUMBER:ENCOUNTER`, where the number is the deadline or the notification's commit.
"""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from tiltyard.events.commit import LogError
from tiltyard.server.clock import now_ms
from tiltyard.server.stores.base import ABANDONED_AFTER, MAX_DUE, Notification, Unavailable
from tiltyard.server.stores.redis import keys, scripts
from tiltyard.server.stores.redis.client import PAGE, Client, in_pages
from tiltyard.server.stores.redis.state import state_of


async def point_to_deadline(client: Client, encounter: str, deadline: int) -> None:
    await client.write("ZADD", keys.DEADLINES, deadline, f"{deadline}:{encounter}")


async def point_to_notification(client: Client, encounter: str, seq: int) -> None:
    await client.write("ZADD", keys.NOTIFICATIONS, now_ms(), f"{seq}:{encounter}")


async def point_to_all(client: Client, encounter: str) -> None:
    """For an encounter that comes back, since a deleted one loses its pointers."""
    deadline = (await state_of(client, encounter)).head_field(b"deadline")
    if deadline and deadline.isdigit():
        await client.write_even_if_full("ZADD", keys.DEADLINES, deadline, f"{int(deadline)}:{encounter}")
    with suppress(LogError):
        for _, seq in keys.pairs(await client.read("ZRANGE", keys.part(encounter, "pings"), 0, -1, "WITHSCORES")):
            await client.write_even_if_full("ZADD", keys.NOTIFICATIONS, now_ms(), f"{seq.decode()}:{encounter}")


async def next_deadline(client: Client) -> int | None:
    earliest = await client.peek("ZRANGE", keys.DEADLINES, 0, 0, "WITHSCORES")
    return int(max(0, min(float(earliest[1]), 2**53))) if earliest else None


async def due(client: Client, now: int) -> list[str]:
    found: list[str] = []
    seen: set[bytes] = set()
    skip = 0
    while len(found) < MAX_DUE:
        page = await client.peek("ZREVRANGEBYSCORE", keys.DEADLINES, now, 0, "LIMIT", skip, PAGE)
        fresh = [pointer for pointer in page if pointer not in seen]
        seen.update(fresh)
        found += filter(None, await in_pages(partial(_still_due, client), fresh))
        if len(page) < PAGE:
            break
        # Stale pointers have just been removed, so the same page may now hold others.
        skip += 0 if fresh else PAGE
    return found[:MAX_DUE]


async def _still_due(client: Client, pointer: bytes) -> str | None:
    deadline, _, encounter = pointer.decode(errors="replace").partition(":")

    async def is_current() -> bool:
        state = await state_of(client, encounter)
        return state.live and str(state.metadata().deadline) == deadline

    # One shard that is down must not stop the deadlines on the others.
    with suppress(Unavailable, LogError):
        if await is_current():
            return encounter
        await client.write("ZREM", keys.DEADLINES, pointer)
        # Its append may have landed between the look and the removal.
        if await is_current():
            await client.write_even_if_full("ZADD", keys.DEADLINES, deadline, pointer)
    return None


def stored_notification(seq: int, text: str) -> bytes:
    return keys.with_checksum("ping", f"{seq} {text}")


async def waiting_notifications(client: Client, encounter: str) -> list[Notification]:
    notifications = []
    for stored in await client.read("ZRANGE", keys.part(encounter, "pings"), 0, -1):
        with suppress(LogError):
            notifications.append(_parse_notification(encounter, stored))
    if notifications and (attempts := await client.read("HGET", keys.part(encounter, "sending"), "attempts")):
        notifications[0] = replace(notifications[0], attempts=int(attempts) if attempts.isdigit() else 0)
    return notifications


def _parse_notification(encounter: str, stored: bytes, attempts: int = 0) -> Notification:
    seq, _, text = keys.checked(b"ping", stored).partition(" ")
    return Notification(encounter, int(seq), text, attempts)


async def claim_notifications(client: Client, now: int, until: int) -> list[Notification]:
    pointers: dict[str, list[tuple[bytes, float]]] = {}
    for pointer, written in keys.pairs(await client.peek("ZRANGE", keys.NOTIFICATIONS, 0, -1, "WITHSCORES")):
        encounter = pointer.decode(errors="replace").partition(":")[2]
        pointers.setdefault(encounter, []).append((pointer, float(written)))

    async def claim(encounter: str) -> Notification | None:
        with suppress(Unavailable, LogError):
            if claimed := await client.run(scripts.CLAIM_NOTIFICATION, encounter, now, until):
                return await _read_notification(client, encounter, *claimed)
            await _prune_notifications(client, encounter, pointers[encounter])
        return None

    return list(filter(None, await in_pages(claim, pointers)))


async def _read_notification(client: Client, encounter: str, stored: bytes, attempts: int) -> Notification | None:
    try:
        return _parse_notification(encounter, stored, attempts)
    except LogError:
        # Garbled words are not worth sending, and would hold up the notifications behind them.
        await client.write("ZREM", keys.part(encounter, "pings"), stored)
        return None


async def _prune_notifications(client: Client, encounter: str, pointers: list[tuple[bytes, float]]) -> None:
    """Removes pointers that lead to no notification, unless their batch may still be on its way."""
    state = await state_of(client, encounter)
    reached = state.metadata().listing.seq if state.live else 0
    waiting = (await client.read("ZRANGE", keys.part(encounter, "pings"), 0, -1, "WITHSCORES"))[1::2]
    for pointer, written in pointers:
        seq = pointer.partition(b":")[0]
        on_its_way = seq.isdigit() and int(seq) >= reached and now_ms() < written + ABANDONED_AFTER
        if state.deleted or not (seq in waiting or on_its_way):
            await client.write("ZREM", keys.NOTIFICATIONS, pointer)
    # It may have been restored, or made anew, since the look.
    if state.deleted and (await state_of(client, encounter)).live:
        await point_to_all(client, encounter)


async def drop_notification(client: Client, notification: Notification) -> None:
    await client.run(scripts.DROP_NOTIFICATION, notification.encounter, notification.seq)
    await client.write("ZREM", keys.NOTIFICATIONS, f"{notification.seq}:{notification.encounter}")
