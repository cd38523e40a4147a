"""Kills in the middle of `load`, `fork` and `copy`. They must leave all or nothing, and a retry just one."""

import tempfile
from pathlib import Path

from tests.live import serving
from tests.operations.faults.checker import require
from tests.operations.faults.long_logs import IN_PLAY, forking, joining, loading, long_log
from tests.operations.faults.site import NoAnswer, patiently
from tests.stores.kit import opened

LONGEST_WRITE = 0.004
MOMENTS = [(seq, is_stored) for seq in (1, 101, IN_PLAY + 1) for is_stored in (False, True)]
"""During and just after the first batch, one in the middle, and the last."""


def _doom(run, rng, program, what, name):
    seq, is_stored = run.deal(what, MOMENTS)
    program.doom(name, seq, 0 if is_stored else rng.uniform(1e-5, LONGEST_WRITE))


async def kill_load(run, rng):
    text, records = long_log(name := run.new_name("Loaded"))
    await _kill_node_during(run, rng, "load", name, [loading(text)], records, len(records))


async def kill_fork(run, rng):
    parent, records = await run.parent("Forked")
    messages = forking(parent, run.new_name("Forked"))
    await _kill_node_during(run, rng, "fork", "Forked", messages, records[:IN_PLAY], IN_PLAY + 1)


async def _kill_node_during(run, rng, what, name, messages, records, length):
    before = await _named(run, name)
    async with run.borrowed_site(rng) as site:
        _doom(run, rng, site.node, what, name)

        async def attempt():
            if site.node.status is None:
                reply = (await site.ask_once(*messages))[-1]
                require(False, f"a {what} was answered before it was stored: {reply}")

        await patiently(attempt, NoAnswer)
        require(site.node.met_its_doom, f"a node exited with {site.node.status} during a {what}")
        site.node.spare()
        await site.start()
    left = await _named(run, name) - before
    run.counts[f"killed {what}s that left {'all' if left else 'nothing'}"] += 1
    for encounter in left:
        await _require_whole(run, what, encounter, records, length)
    created = (await run.ask(*messages))[-1]
    require(created["type"] == "created", f"a killed {what} cannot be sent again: {created}")
    made = await _named(run, name) - before
    require(made == {created["encounter"]}, f"a killed {what} and its retry made {len(made)} encounters")
    await _require_playable(run, what, created["encounter"], created["seats"], records, length)


async def kill_copy(run, rng):
    text, records = long_log(name := run.new_name("Copied"))
    with tempfile.TemporaryDirectory(dir=run.folder) as folder:
        await run.deal("direction", (_kill_backup, _kill_restore))(run, rng, Path(folder), name, text, records)


async def _kill_restore(run, rng, folder, name, text, records):
    """From a file into the store that is in play."""
    async with serving(folder / "backup.db") as venue:
        created = await venue.host.load(text)
    encounter = created.encounter
    copy = run.program(folder / "copy.log", "copy", folder / "backup.db", run.address, "--only", encounter)
    await _kill_copy(run, rng, copy, "restore", name)
    left = await _named(run, name)
    run.counts[f"killed restores that left {'all' if left else 'nothing'}"] += 1
    if left:
        await _require_whole(run, "copy", encounter, records, len(records))
    await _until_status(copy, lambda: copy.status == 0)
    require(await _named(run, name) == {encounter}, "a killed copy and its retry did not make one encounter")
    await _require_playable(run, "copy", encounter, created.seats, records, len(records))


async def _kill_backup(run, rng, folder, name, text, records):
    """From the store that is in play into a file."""
    [created] = await run.ask(loading(text))
    encounter, backup = created["encounter"], folder / "backup.db"
    copy = run.program(folder / "copy.log", "copy", run.address, backup, "--only", encounter)
    await _kill_copy(run, rng, copy, "backup", name)
    status, said = await run.program(folder / "restore.log", "copy", backup, folder / "restored.db").finish()
    require(status and "never finished" in said, f"a killed copy is not known as unfinished: {status} {said}")
    run.counts["killed backups that were refused as unfinished"] += 1
    await _until_status(copy, lambda: copy.status == 0)
    ours = await run.reading(lambda store: store.metadata(encounter))
    async with opened(backup) as store:
        require(
            [each.encounter for each in await store.listings()] == [encounter], "a retried copy lacks its encounter"
        )
        require(await store.read(encounter, 0, 2**31) == records, "a retried copy has other commits")
        require(await store.metadata(encounter) == ours, "a retried copy has other links or settings")
    await run.shelve(encounter, records)


async def _kill_copy(run, rng, copy, what, name):
    _doom(run, rng, copy, what, name)
    await _until_status(copy, lambda: copy.met_its_doom)
    copy.spare()


async def _until_status(copy, is_wanted):
    """A copy stops when another fault takes its store away, and is then run again."""

    async def attempt():
        _, said = await copy.finish()
        require("Traceback" not in said, f"a copy crashed: {said}")
        if not is_wanted():
            raise NoAnswer(said)

    await patiently(attempt, NoAnswer)


async def _named(run, name):
    return {each["encounter"] for each in await run.listed() if each["name"].startswith(name)}


async def _require_whole(run, what, encounter, records, length):
    found = await run.records(encounter)
    is_whole = len(found) == length and found[: len(records)] == records
    require(is_whole, f"a killed {what} left an encounter with {len(found)} of its {length} commits")
    return found


async def _require_playable(run, what, encounter, seats, records, length):
    found = await _require_whole(run, what, encounter, records, length)
    require(seats.keys() == {"gm", "aldo", "bren", "spectator"}, f"a retried {what} has only the links {list(seats)}")
    for state in await run.ask(*map(joining, seats.values())):
        require(state.get("head") == found[-1].hash, f"a link of a retried {what} gives {str(state)[:200]}")
    await run.shelve(encounter, found)
