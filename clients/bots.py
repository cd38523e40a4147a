"""Bots that play a seat from its view and prompts alone."""

from collections.abc import Mapping, Sequence
from random import Random

from tiltyard.clients.client import Client
from tiltyard.clients.wire import Refused
from tiltyard.server.protocol.reading import Command, bot_command

MAX_ROUNDS = 100

_DRAW = {"type": "end", "text": f"A bot run is a draw after {MAX_ROUNDS} rounds, or when nobody can act."}


def is_over(client: Client) -> bool:
    return client.state["ending"] is not None


def _is_drawn(gm: Client) -> bool:
    state = gm.state
    return bool(
        state["round"] > MAX_ROUNDS or (state["status"] == "playing" and not state["waiting"] and not gm.prompts)
    )


async def answer_one(client: Client, rng: Random) -> None:
    """Answers the seat's first prompt. Another seat may get there first, as with a slot, and that is no fault."""
    prompt = client.prompts[0]
    try:
        await client.send(bot_command(client.view, prompt, rng), prompt.id)
    except Refused:
        if any(still.id == prompt.id for still in client.prompts):
            await _send_unless_overtaken(client, prompt.default, prompt.id)


async def _send_unless_overtaken(client: Client, command: Command | Mapping[str, str], prompt: str | None) -> None:
    try:
        await client.send(command, prompt)
    except Refused as refusal:
        if refusal.code not in ("stale_prompt", "ended", "not_paused"):
            raise


async def play_seat(client: Client, rng: Random) -> None:
    """Plays one seat until the encounter ends. The GM's bot calls the draw."""

    def calls_draw() -> bool:
        return client.seat == "gm" and _is_drawn(client)

    while True:
        await client.until(lambda: is_over(client) or client.prompts or calls_draw())
        if is_over(client):
            return
        await (_send_unless_overtaken(client, _DRAW, None) if calls_draw() else answer_one(client, rng))


async def play_table(gm: Client, players: Sequence[Client], rng: Random) -> None:
    """Plays every seat to the end, one answer at a time in seat order, so that one seed gives one story."""
    seats = [gm, *players]
    while not is_over(gm):
        if _is_drawn(gm):
            await gm.send(_DRAW)
        elif prompted := next((seat for seat in seats if seat.prompts), None):
            await answer_one(prompted, rng)
        else:
            raise Refused("one_side", "There is nothing to play: an encounter needs two sides in sight.")
        latest = max(seat.seq for seat in seats)
        for seat in seats:
            await seat.until(lambda: seat.seq >= latest)  # noqa: B023
