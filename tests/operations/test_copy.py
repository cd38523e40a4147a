"""Backing up, restoring and moving a store."""

import asyncio
import sqlite3
from contextlib import closing
from random import Random

from tests.kit import example
from tests.live import serving, tiltyard
from tests.operations.kit import say, standoff, stored, verdict_on
from tests.stores.fixtures import on_one_server, on_redis
from tests.stores.kit import opened
from tiltyard.clients.bots import play_seat
from tiltyard.server.stores.copying.store import copy_store


async def copy(source, target, only=""):
    async with opened(source) as ours, opened(target) as theirs:
        return {each.encounter: each async for each in copy_store(ours, theirs, only=only, origin=str(source))}


async def everything_in(address):
    async with opened(address) as store:
        names = [each.encounter for each in await store.listings()]
        kept = {name: (await store.metadata(name), await store.read(name, 0, 2**31)) for name in names}
        return kept, await store.setting("", "host_keys")


@on_redis
async def test_a_move_to_redis_and_back_keeps_every_hash_link_secret_and_command_id(address, tmp_path):
    async with serving(first := tmp_path / "first.db") as venue:
        await venue.node.store.set_setting("", "host_keys", "a-hash")
        timed = await venue.host.create({**example("alley"), "deadline": 3600}, bots=["gm"], seed=1)
        alley = await venue.host.create(example("alley"))
        vex, gm = await venue.wire(timed.seats["vex"]), await venue.wire(alley.seats["gm"])
        [prompt] = vex.latest["prompts"]
        answered = await vex.command(prompt["default"], "my-answer", prompt["id"])
        for _ in range(230):
            await vex.command(say())
        view = (await venue.wire(timed.seats["vex"])).latest["view"]
        sequel = await gm.ask({"type": "next", "encounter": example("alley")})
    await copy(first, address)
    await copy(address, back := tmp_path / "back.db")
    assert await everything_in(first) == await everything_in(address) == await everything_in(back)

    async with serving(address) as venue:
        vex = await venue.wire(timed.seats["vex"])
        assert vex.latest["view"] == view
        assert await vex.command(prompt["default"], "my-answer", prompt["id"]) == answered
        assert (await venue.wire(alley.seats["vex"])).latest["view"]["encounter"] == sequel["encounter"]
        earlier = await venue.wire(alley.seats["vex"], encounter=alley.encounter)
        assert earlier.latest["view"]["encounter"] == alley.encounter


@on_one_server
async def test_a_backup_made_during_play_restores_to_a_fight_that_can_be_finished(address, tmp_path):
    async with serving(address) as venue:
        created = await venue.host.create(example("duel"), seed=1)
        aldo = await venue.seat(created.seats["aldo"])
        backup = asyncio.create_task(asyncio.to_thread(tiltyard, "copy", address, tmp_path / "monday.db"))
        while not backup.done():
            await aldo.send({"type": "erase", "commit": (await aldo.send(say())).seq})
            await asyncio.sleep(0.02)
    assert (backup.result().returncode, backup.result().stderr) == (0, "")
    assert backup.result().stdout.startswith("Encounters copied: 1.")
    records = await stored(tmp_path / "monday.db", created.encounter)
    assert records[-1].hash == aldo.receipts[len(records)]

    await copy(tmp_path / "monday.db", restored := tmp_path / "restored.db")
    async with serving(restored) as venue:
        seats = [await venue.seat(created.seats[name]) for name in ("gm", "aldo", "bren")]
        await asyncio.gather(*(play_seat(seat, Random(1)) for seat in seats))
    assert verdict_on(await stored(restored, created.encounter)).first_bad is None


async def test_a_second_copy_catches_up_with_erasures_and_new_links(venue, tmp_path):
    source, target = tmp_path / "log.db", tmp_path / "copy.db"
    created = await venue.host.create(standoff())
    gm = await venue.wire(created.seats["gm"])
    said = await gm.command(say("a rude word"))
    await copy(source, target)
    assert (await copy(source, target))[created.encounter].outcome == "unchanged"
    await gm.command({"type": "erase", "commit": said["seq"]})
    await gm.command({"type": "reissue", "seat": "aldo"})
    assert (await copy(source, target))[created.encounter].commits == 2
    assert await everything_in(target) == await everything_in(source)
    assert b"a rude word" not in target.read_bytes()


async def test_nothing_is_overwritten_and_what_is_left_out_is_named(venue, tmp_path):
    source, target = tmp_path / "log.db", tmp_path / "copy.db"
    played_on = await venue.host.create(standoff())
    await copy(source, target)
    async with serving(target) as elsewhere:
        await (await elsewhere.wire(played_on.seats["gm"])).command(say())
    before = await stored(target, played_on.encounter)
    damaged, sound = [await venue.host.create(standoff()) for _ in range(2)]
    with closing(sqlite3.connect(source)) as db, db:
        db.execute("update commits set body = replace(body, 'Aldo', 'Odla') where encounter = ?", (damaged.encounter,))

    done = await asyncio.to_thread(tiltyard, "copy", source, target)
    assert done.returncode == 1
    assert f"{played_on.encounter} differs" in done.stderr
    assert f"{damaged.encounter} is damaged. Commit 1" in done.stderr
    assert (await everything_in(target))[0].keys() == {played_on.encounter, sound.encounter}
    assert await stored(target, played_on.encounter) == before


async def test_putting_back_an_earlier_encounter_leaves_the_links_with_the_latest(venue, tmp_path):
    live, backup = tmp_path / "log.db", tmp_path / "monday.db"
    first = await venue.host.create(example("alley"))
    await copy(live, backup)
    sequel = await (await venue.wire(first.seats["gm"])).ask({"type": "next", "encounter": example("alley")})
    await venue.host.delete(first.encounter, for_good=True)
    assert (await copy(backup, live, only=first.encounter))[first.encounter].outcome == "copied"
    assert (await venue.wire(first.seats["vex"])).latest["view"]["encounter"] == sequel["encounter"]
    assert (await venue.wire(first.seats["vex"], encounter=first.encounter)).latest["view"]["next"] == sequel[
        "encounter"
    ]


def test_a_source_that_is_not_there_makes_no_file(tmp_path):
    done = tiltyard("copy", "mistyped.db", "backup.db", cwd=tmp_path)
    said = "tiltyard copy: There is no store at mistyped.db. `tiltyard serve` names its store as it starts.\n"
    assert (done.returncode, done.stderr) == (2, said)
    assert list(tmp_path.iterdir()) == []
