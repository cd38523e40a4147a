"""Keeps the links that a GM hands out, so that another device of the GM's can show them too.

A store holds no token that could be used as it stands. Each of these is masked with a value that takes the GM's own
token, or the host key, to work out.
"""

import hmac
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

import msgspec

from tiltyard.domain.engine.core.play import INVITATION, ONE_FIGHT
from tiltyard.events.base import SPECTATOR
from tiltyard.server.stores import campaigns
from tiltyard.server.stores.base import Store, Unavailable
from tiltyard.server.stores.campaigns import KEPT_LINKS
from tiltyard.server.tokens import token_hash

Keeper = Literal["gm", "host"]
Masked = dict[Keeper, dict[str, str]]
"""By whose credential masks it, and then by seat."""

HANDED_OUT = (INVITATION, SPECTATOR, ONE_FIGHT)
_KEPT_FOR_ONE_FIGHT = "kept_link_to_one_fight"


def first_setting(credentials: Mapping[Keeper, str], tokens: Mapping[str, str]) -> dict[str, str]:
    """The setting that keeps a new encounter's links."""
    masked = {
        keeper: {seat: _xor(token, credential, token_hash(token)) for seat, token in tokens.items()}
        for keeper, credential in credentials.items()
    }
    return {KEPT_LINKS: msgspec.json.encode(masked).decode()}


async def recall(store: Store, encounter: str, keeper: Keeper, credential: str) -> dict[str, str]:
    """By seat, the tokens that still work."""
    found = {}
    for seat, link in (await _working_links(store, encounter)).items():
        masked = _decoded(await store.setting(*await _place_of(store, encounter, seat))).get(keeper, {})
        if seat in masked and token_hash(token := _xor(masked[seat], credential, link)) == link:
            found[seat] = token
    return found


async def keep(store: Store, encounter: str, gm_token: str, tokens: Mapping[str, str]) -> None:
    """Passes over any token that is not its seat's. If the store takes no write, the GM can make a new link."""
    for seat, link in (await _working_links(store, encounter)).items():
        if token_hash(tokens.get(seat, "")) == link:
            home, name = await _place_of(store, encounter, seat)
            before = _decoded(await store.setting(home, name))
            masked = before | {"gm": before.get("gm", {}) | {seat: _xor(tokens[seat], gm_token, link)}}
            if masked != before:
                with suppress(Unavailable):
                    await store.set_setting(home, name, msgspec.json.encode(masked).decode())


async def _working_links(store: Store, encounter: str) -> dict[str, str]:
    links = await store.tokens(encounter) | await campaigns.links_of(store, await campaigns.find(store, encounter))
    return {seat: links[seat] for seat in HANDED_OUT if seat in links}


async def _place_of(store: Store, encounter: str, seat: str) -> tuple[str, str]:
    if seat == ONE_FIGHT:
        return encounter, _KEPT_FOR_ONE_FIGHT
    return await campaigns.settings_home(store, encounter), KEPT_LINKS


def _decoded(setting: str | None) -> Masked:
    return msgspec.json.decode(setting or "{}", type=Masked)


def _xor(token: str, credential: str, link: str) -> str:
    """Masks a token, or unmasks it. No two tokens share a mask, since the token's own hash goes into it."""
    mask = hmac.digest(credential.encode(), link.encode(), "sha256")
    return bytes(a ^ b for a, b in zip(bytes.fromhex(token), mask, strict=False)).hex()
