"""A delete can be undone, and what is erased is gone from the forks too."""

import asyncio

import pytest

from tests.duelling import AVOID, script
from tests.kit import example
from tests.live import KEY, serving, tiltyard
from tests.operations.kit import say
from tests.server.kit import END, opened_duel, opened_log
from tiltyard.clients.client import Refused
from tiltyard.domain.audit.verify import verify_text

DAY = 24 * 3600 * 1000


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir() if path.is_file())


async def test_a_fight_deleted_in_play_comes_back_with_its_links_and_its_locked_script(address):
    async with serving(address) as one, serving(address) as two:
        created = await one.host.create(example("duel"), seed=1)
        aldo = await two.wire(created.seats["aldo"])
        await aldo.command(script("aldo", AVOID), prompt=aldo.latest["prompts"][0]["id"])
        before = (await one.wire(created.seats["aldo"])).latest
        until = await one.host.delete(created.encounter)
        assert (await aldo.next())["code"] == "deleted"
    async with serving(address) as venue:
        [deleted] = await venue.host.deleted()
        assert (deleted.name, deleted.until, until - deleted.time) == ("Duel at the ford", until, 7 * DAY)
        assert await venue.host.encounters() == []
        await venue.host.undelete(created.encounter)
        aldo = await venue.wire(created.seats["aldo"])
        assert aldo.latest == before
        assert (await aldo.command(say()))["type"] == "accepted"
        assert await venue.host.deleted() == []


@pytest.mark.parametrize("how", ["at once", "from the deleted", "after a week"])
async def test_what_is_deleted_for_good_leaves_the_disk(venue, tmp_path, how):
    created, _ = await opened_duel(venue, "Regrettable words.")
    if how != "at once":
        until = await venue.host.delete(created.encounter)
        await venue.node.store.tidy(until - 1)
        assert b"Regrettable" in on_disk(tmp_path)
    if how == "after a week":
        await venue.node.store.tidy(until + 1)
    else:
        assert await venue.host.delete(created.encounter, for_good=True) == 0
    assert b"Regrettable" not in on_disk(tmp_path)
    with pytest.raises(Refused, match="from a backup"):
        await venue.host.undelete(created.encounter)


async def test_a_deleted_encounter_can_be_loaded_again(venue):
    log = opened_log(2)
    await venue.host.delete((await venue.host.load(log)).encounter)
    assert (await venue.wire((await venue.host.load(log)).seats["gm"])).latest["seq"] == 6
    assert await venue.host.deleted() == []


async def test_the_command_line_says_how_to_undo_a_delete(venue):
    encounter = (await venue.host.create(example("duel"))).encounter

    async def run(*words):
        return (await asyncio.to_thread(tiltyard, *words, "--server", f"{venue.url}#host={KEY}")).stdout

    assert "--undo brings it back" in await run("delete", encounter)
    assert f"{encounter}  until " in await run("list")
    assert "is back" in await run("delete", encounter, "--undo")
    assert "is not deleted" in await run("delete", encounter, "--undo")
    assert "for good" in await run("delete", encounter, "--for-good")
    assert encounter not in await run("list")


async def fork_of(venue, wire, at):
    """The GM's wire to a new fork, ended and opened so that it can be forked in turn."""
    made = await wire.ask({"type": "fork", "at": at})
    gm = await venue.wire(made["seats"]["gm"])
    for command in (END, {"type": "open"}):
        await gm.command(command)
    return made, gm


async def export_of(venue, token):
    return (await (await venue.seat(token)).export()).decode()


async def test_an_erasure_reaches_forks_their_forks_and_deleted_ones(venue, tmp_path):
    created, gm = await opened_duel(venue, "Regrettable words.", "Kind words.")
    child, child_gm = await fork_of(venue, gm, 3)
    grandchild, _ = await fork_of(venue, child_gm, 4)
    deleted, _ = await fork_of(venue, gm, 2)
    too_early, _ = await fork_of(venue, gm, 1)
    for each in (deleted, too_early):
        await venue.host.delete(each["encounter"])
    aldo = await venue.wire(created.seats["aldo"])
    assert (await aldo.command({"type": "erase", "commit": 2}))["type"] == "accepted"
    assert b"Regrettable" not in on_disk(tmp_path)
    for fork in (child, grandchild):
        log = await export_of(venue, fork["seats"]["gm"])
        report = verify_text(log)
        assert ("Regrettable" in log, "Kind words." in log, report.chain, report.rules) == (False, True, "ok", "ok")
    assert [each.encounter for each in await venue.host.deleted()] == [too_early["encounter"]]


async def test_the_gm_of_a_fork_erases_only_from_it_and_its_own_forks(address):
    async with serving(address) as venue:
        created, gm = await opened_duel(venue, "Aldo's words.")
        (child, child_gm), (sibling, _) = await fork_of(venue, gm, 2), await fork_of(venue, gm, 2)
        grandchild, _ = await fork_of(venue, child_gm, 3)
        await child_gm.command({"type": "erase", "commit": 2})
        tokens = [created.seats["gm"], *(each["seats"]["gm"] for each in (sibling, child, grandchild))]
        assert ["Aldo's words." in await export_of(venue, token) for token in tokens] == [True, True, False, False]


async def test_an_erasure_during_a_fork_reaches_it(venue):
    created = await venue.host.load(opened_log(400))
    gm, aldo = await venue.wire(created.seats["gm"]), await venue.wire(created.seats["aldo"])
    append, begun, erased = venue.node.store.append, asyncio.Event(), asyncio.Event()

    async def held_append(batch):
        if batch.listing.encounter != created.encounter:
            begun.set()
            await erased.wait()
        await append(batch)

    venue.node.store.append = held_append
    forking = asyncio.create_task(gm.ask({"type": "fork", "at": 400}))
    await begun.wait()
    await aldo.command({"type": "erase", "commit": 2})
    erased.set()
    lines = (await export_of(venue, (await forking)["seats"]["gm"])).splitlines()
    assert ["Have at you!" in line for line in lines[2:4]] == [False, True]
