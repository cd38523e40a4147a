"""The index from a token's hash to the encounter that holds it."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from tiltyard.events.commit import LogError
from tiltyard.server.stores.base import Unavailable
from tiltyard.server.stores.redis import keys, scripts
from tiltyard.server.stores.redis.client import Client
from tiltyard.server.stores.redis.state import State, state_of


async def holder(client: Client, token_hash: str) -> tuple[State, str] | None:
    """The live or deleted encounter that holds a token, and the seat.

    A token that moves is with two encounters for a moment. The later has it, and the move is finished here.
    """
    listed = await client.read("LRANGE", keys.token(token_hash), 0, -1)
    pointers = list(dict.fromkeys(each.decode(errors="replace") for each in listed))
    for place, encounter in enumerate(pointers):
        state = await state_of(client, encounter)
        if not (state.live or state.deleted):
            continue
        try:
            tokens = state.tokens()
        except LogError:
            if state.deleted:
                return None
            raise
        for seat, held in tokens.items():
            if held == token_hash:
                await _take_from(client, pointers[place + 1 :], token_hash)
                return state, seat
    return None


async def _take_from(client: Client, encounters: list[str], token_hash: str) -> None:
    for encounter in encounters:
        with suppress(Unavailable, LogError):
            await client.run(scripts.GIVE_UP_TOKEN, encounter, token_hash)
            await client.write("LREM", keys.token(token_hash), 0, encounter)


async def forget(client: Client, encounter: str, hashes: Iterable[str]) -> None:
    """Drops the pointers of tokens that have died in this encounter."""
    await asyncio.gather(*(client.evaluate(scripts.DROP_POINTERS, [keys.token(each)], encounter) for each in hashes))
