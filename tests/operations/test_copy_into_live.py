"""A copy into a store that has games of its own, and the second copy of a move."""

import asyncio

import pytest

from tests.kit import example
from tests.live import serving, tiltyard
from tests.operations.kit import say, standoff, stored, verdict_on
from tests.server.kit import opened_duel
from tests.stores.fixtures import on_one_server
from tests.stores.kit import opened, run_sql
from tiltyard.server.stores.copying.marks import PLAIN_HOST_KEY
from tiltyard.server.stores.records import is_record


async def copy(*words):
    return await asyncio.to_thread(tiltyard, "copy", *words)


async def listed(address):
    async with opened(address) as store:
        return {each.encounter for each in await store.listings() if not is_record(each.encounter)}


async def webhook(address, encounter):
    async with opened(address) as store:
        return await store.setting(encounter, "webhook")


async def opens(venue, token):
    return (await (await venue.wire()).ask({"type": "join", "token": token}))["type"] == "state"


@pytest.fixture
def monday(tmp_path):
    return tmp_path / "monday.db"


@on_one_server
async def test_a_backup_brings_back_nothing_deleted_and_leaves_live_settings(address, monday):
    async with serving(address) as venue:
        deleted, live = await venue.host.create(standoff()), await venue.host.create(standoff())
        await copy(address, monday)
        await venue.host.delete(deleted.encounter)
        await venue.node.store.set_setting(live.encounter, "webhook", "set on tuesday")
        done = await copy(monday, address)
    assert await listed(address) == {live.encounter}
    assert await webhook(address, live.encounter) == "set on tuesday"
    assert done.returncode == 1
    assert f"{deleted.encounter} stays deleted" in done.stderr
    assert f"--only {deleted.encounter}" in done.stderr


@on_one_server
async def test_only_brings_back_one_campaign_as_it_was_when_deleted(address, monday):
    async with serving(address) as venue:
        first, other = await venue.host.create(example("alley")), await venue.host.create(standoff())
        sequel = await (await venue.wire(first.seats["gm"])).ask({"type": "next", "encounter": example("alley")})
        gm = await venue.wire(first.seats["gm"])
        said = await gm.command(say("a rude word"))
        await copy(address, monday)
        await gm.command({"type": "erase", "commit": said["seq"]})
        await gm.command({"type": "reissue", "seat": "vex"})
        for encounter in (first.encounter, sequel["encounter"], other.encounter):
            await venue.host.delete(encounter)
        before = await stored(address, sequel["encounter"])
        assert (await copy(monday, address, "--only", first.encounter)).returncode == 0
        assert await listed(address) == {first.encounter, sequel["encounter"]}
        assert await stored(address, sequel["encounter"]) == before
        assert [await opens(venue, first.seats[seat]) for seat in ("gm", "vex")] == [True, False]


@on_one_server
async def test_a_purged_encounter_returns_with_its_last_links_and_never_with_erased_words(address, monday):
    async with serving(address) as venue:
        relinked, erased = await venue.host.create(standoff()), await venue.host.create(standoff())
        gm = await venue.wire(erased.seats["gm"])
        said = await gm.command(say("a rude word"))
        await copy(address, monday)
        await gm.command({"type": "erase", "commit": said["seq"]})
        new = await (await venue.wire(relinked.seats["gm"])).command({"type": "reissue", "seat": "aldo"})
        for each in (relinked, erased):
            await venue.host.delete(each.encounter, for_good=True)
        assert (await copy(monday, address, "--only", relinked.encounter)).returncode == 0
        links = (relinked.seats["aldo"], new["token"], relinked.seats["bren"])
        assert [await opens(venue, link) for link in links] == [False, True, True]
        refused = await copy(monday, address, "--only", erased.encounter)
    assert (refused.returncode, "words that were later erased" in refused.stderr) == (1, True)
    assert await stored(address, erased.encounter) == []


async def test_a_damaged_encounter_is_deleted_and_put_back_from_a_backup(tmp_path, monday):
    async with serving(live := tmp_path / "live.db") as venue:
        created = await venue.host.create(standoff())
    await copy(live, monday)
    run_sql(live, "update commits set body = cast(replace(body, 'Aldo', 'Odla') as blob)")
    assert "The damage is in the target" in (await copy(monday, live)).stderr
    async with serving(live) as venue:
        await venue.host.delete(created.encounter)
        assert (await copy(monday, live, "--only", created.encounter)).returncode == 0
        assert await opens(venue, created.seats["aldo"])
    assert verdict_on(await stored(live, created.encounter)).first_bad is None


async def test_only_fetches_what_the_source_could_restore_and_nothing_of_the_server(venue, tmp_path, monday):
    deleted, _ = await venue.host.create(standoff()), await venue.host.create(standoff())
    await venue.host.delete(deleted.encounter)
    await venue.node.store.set_setting("", "host_keys", "a-hash")
    unknown = await copy(tmp_path / "log.db", monday, "--only", "nobody")
    assert (unknown.returncode, monday.exists()) == (2, False)
    assert (await copy(tmp_path / "log.db", monday, "--only", deleted.encounter)).returncode == 0
    assert await listed(monday) == {deleted.encounter}
    assert run_sql(monday, "select * from settings where name = 'host_keys'") == []


@on_one_server
@pytest.mark.parametrize("target", ["unused", "in use"])
async def test_the_second_copy_of_a_move_carries_a_deletion_and_a_webhook(venue, tmp_path, address, target):
    own = set()
    if target == "in use":
        async with serving(address) as new:
            own = {(await new.host.create(standoff())).encounter}
    deleted, purged, kept = [await venue.host.create(standoff()) for _ in range(3)]
    await venue.node.store.set_setting(kept.encounter, "webhook", "old")
    await copy(tmp_path / "log.db", address)
    last = await (await venue.wire(deleted.seats["aldo"])).command(say())
    await venue.host.delete(deleted.encounter)
    await venue.host.delete(purged.encounter, for_good=True)
    await venue.node.store.set_setting(kept.encounter, "webhook", "new")
    assert (await copy(tmp_path / "log.db", address)).returncode == 0
    assert await listed(address) == {kept.encounter, *own}
    assert await webhook(address, kept.encounter) == "new"
    async with serving(address) as new:
        await new.host.undelete(deleted.encounter)
        assert (await new.wire(deleted.seats["aldo"])).latest["seq"] == last["seq"]
        await copy(tmp_path / "log.db", address)
    assert deleted.encounter in await listed(address)


async def test_what_the_new_server_has_played_or_set_outlasts_the_second_copy(venue, tmp_path):
    old, new = tmp_path / "log.db", tmp_path / "new.db"
    played, hooked = await venue.host.create(standoff()), await venue.host.create(standoff())
    await copy(old, new)
    async with serving(new) as elsewhere:
        await (await elsewhere.wire(played.seats["aldo"])).command(say())
        await elsewhere.node.store.set_setting(hooked.encounter, "webhook", "set on the new server")
    await venue.host.delete(played.encounter)
    await venue.node.store.set_setting(hooked.encounter, "webhook", "set on the old server")
    await copy(old, new)
    assert await listed(new) == {played.encounter, hooked.encounter}
    assert await webhook(new, hooked.encounter) == "set on the new server"


async def test_a_backup_made_again_follows_an_undone_deletion_and_an_old_one_undoes_nothing(venue, tmp_path, monday):
    live, sunday = tmp_path / "log.db", tmp_path / "sunday.db"
    created = await venue.host.create(standoff())
    await venue.host.delete(created.encounter)
    for backup in (sunday, monday):
        await copy(live, backup)
    assert await listed(monday) == set()
    await venue.host.undelete(created.encounter)
    assert [(await copy(live, monday)).returncode, (await copy(sunday, live)).returncode] == [0, 0]
    assert await listed(monday) == await listed(live) == {created.encounter}


async def test_a_campaign_that_went_on_in_both_stores_keeps_the_live_tables_links(venue, tmp_path):
    old, new = tmp_path / "log.db", tmp_path / "new.db"
    first = await venue.host.create(example("alley"))
    await copy(old, new)
    await (await venue.wire(first.seats["gm"])).ask({"type": "next", "encounter": example("alley")})
    async with serving(new) as elsewhere:
        await (await elsewhere.wire(first.seats["vex"])).command(say())
        await copy(old, new)
        assert (await elsewhere.wire(first.seats["vex"])).latest["view"]["encounter"] == first.encounter


@on_one_server
@pytest.mark.parametrize("revoked", ["before the party goes on", "after"])
async def test_a_second_copy_leaves_no_revoked_link_in_an_earlier_encounter(address, monday, revoked):
    async with serving(monday) as venue:
        first = await venue.host.create(example("alley"))
        await copy(monday, address)
        steps = [
            {"type": "command", "id": "a", "command": {"type": "reissue", "seat": "vex"}},
            {"type": "next", "encounter": example("alley")},
        ]
        for step in reversed(steps) if revoked == "after" else steps:
            assert (await (await venue.wire(first.seats["gm"])).ask(step))["type"] in ("accepted", "created")
        assert (await copy(monday, address)).returncode == 0
    async with serving(address) as venue:
        assert [await opens(venue, first.seats[seat]) for seat in ("gm", "vex")] == [True, False]
        assert await venue.node.store.tokens(first.encounter) == {}


async def test_a_copy_takes_the_host_key_out_of_a_backup_of_the_first_release(tmp_path, monday):
    async with serving(tmp_path / "live.db") as venue:
        await venue.host.create(standoff())
    async with serving(monday) as venue:
        await venue.host.create(standoff())
    async with opened(monday) as store:
        await store.set_setting("", PLAIN_HOST_KEY, "the-key-in-the-clear")
    assert (await copy(tmp_path / "live.db", monday)).returncode == 0
    assert b"the-key-in-the-clear" not in monday.read_bytes()


@on_one_server
async def test_a_move_back_carries_what_was_deleted_and_set_meanwhile(address, monday):
    async with serving(monday) as venue:
        deleted, purged, kept = [await venue.host.create(standoff()) for _ in range(3)]
    await copy(monday, address)
    async with serving(address) as venue:
        await (await venue.wire(deleted.seats["aldo"])).command(say())
        await venue.host.delete(deleted.encounter)
        await venue.host.delete(purged.encounter, for_good=True)
        await venue.node.store.set_setting(kept.encounter, "webhook", "set while away")
    assert "Deleted in the target, as in the source: 2." in (await copy(address, monday)).stdout
    assert (await listed(monday), await webhook(monday, kept.encounter)) == ({kept.encounter}, "set while away")
    async with serving(monday) as venue:
        await venue.host.undelete(deleted.encounter)
    await copy(address, monday)
    assert deleted.encounter in await listed(monday)


@on_one_server
@pytest.mark.parametrize(("erased_in", "comes_back"), [("parent", False), ("sibling", True)])
async def test_a_purged_fork_does_not_return_with_words_that_its_parent_has_erased(
    address, monday, erased_in, comes_back
):
    async with serving(address) as venue:
        _, gm = await opened_duel(venue, "a rude word")
        fork, sibling = [await gm.ask({"type": "fork", "at": 2}) for _ in range(2)]
        await copy(address, monday)
        await venue.host.delete(fork["encounter"], for_good=True)
        eraser = gm if erased_in == "parent" else await venue.wire(sibling["seats"]["gm"])
        assert (await eraser.command({"type": "erase", "commit": 2}))["type"] == "accepted"
        done = await copy(monday, address, "--only", fork["encounter"])
    assert ("words that were later erased" not in done.stderr) == comes_back
    assert (fork["encounter"] in await listed(address)) == comes_back
