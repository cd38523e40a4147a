"""Finds a campaign of the first release, which had no record: each encounter only named the one before it."""

from contextlib import suppress

from tiltyard.events.base import GM
from tiltyard.events.commit import LogError
from tiltyard.server.stores import campaigns
from tiltyard.server.stores.base import Store
from tiltyard.server.stores.records import is_record

PREVIOUS = "previous"
"""The setting that names the encounter before this one."""


async def chain_of(store: Store, encounter: str) -> list[str]:
    """The live encounters of its chain, oldest first. It reads every listing, so keep the result.

    Two devices that sent `next` together left a branch that no link leads to. That branch is a chain of its own.
    """
    times = {each.encounter: each.time for each in await store.listings() if not is_record(each.encounter)}
    previous = {}
    for each in times:
        with suppress(LogError):
            before = await store.setting(each, PREVIOUS)
            if before in times and not (await campaigns.find(store, before)).is_stored:
                previous[each] = before
    root = _back_from(encounter, previous)[0]
    last_ones = set(previous) - set(previous.values())
    chains = [chain for last in last_ones if (chain := _back_from(last, previous))[0] == root]
    ranked = [(await _holds_gm_link(store, chain[-1]), times[chain[-1]], chain) for chain in chains]
    main = max(ranked)[2] if ranked else []
    return main if encounter in main else [encounter]


def _back_from(last: str, previous: dict[str, str]) -> list[str]:
    chain = [last]
    while (before := previous.get(chain[-1])) and before not in chain:
        chain.append(before)
    return chain[::-1]


async def _holds_gm_link(store: Store, encounter: str) -> bool:
    with suppress(LogError):
        return GM in await store.tokens(encounter)
    return False
