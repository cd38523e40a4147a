"""One campaign goes to another server as one file, and comes back."""

import asyncio
import tempfile
from base64 import b64encode

import pytest

from tests.duelling import AVOID, script
from tests.golden import released
from tests.kit import example
from tests.live import serving, tiltyard
from tests.operations.kit import standoff
from tests.operations.moving.kit import bring, campaign_at, chat, everything_in, go_on, host_asks, save, where
from tests.stores.fixtures import on_one_server
from tests.stores.kit import run_sql

HOOKS = "http://127.0.0.1:9/hooks/"
"""Play is live in these tests, so it is never called."""


@pytest.fixture
async def other(address):
    """A second server, on each kind of store. `venue` is on SQLite."""
    async with serving(address) as other:
        yield other


async def copy(*words):
    return await asyncio.to_thread(tiltyard, "copy", *words)


async def asks(venue, token, **message):
    return (await (await venue.wire(token)).ask(message))["result"]


async def names_in_library(venue, gm_token):
    return [item["name"] for item in (await asks(venue, gm_token, type="library", rules="fight"))["items"]]


async def keep_in_library(venue, gm_token, name):
    sheet = example("duel")["combatants"][0] | {"name": name}
    await asks(venue, gm_token, type="library_keep", rules="fight", items=[{"sheet": sheet}])


async def test_a_fight_in_play_goes_on_at_the_other_server_and_comes_back(venue, other):
    venue.node.webhooks = other.node.webhooks = (HOOKS,)
    first, second = await campaign_at(venue)
    gm, aldo, bren = (first.seats[seat] for seat in ("gm", "aldo", "bren"))
    await keep_in_library(venue, gm, "Ferryman")
    await asks(venue, gm, type="webhook", url=HOOKS + "old")
    locking = await venue.seat(aldo)
    await locking.send(script("aldo", AVOID), locking.prompts[0].id)

    brought = await bring(other, await save(venue, first.encounter))
    assert (brought["encounter"], brought["name"], brought["encounters"]) == (second, "Second", 2)
    assert (await everything_in(other))[0] == (await everything_in(venue))[0]
    assert "Ferryman" in await names_in_library(other, gm)
    assert (await asks(other, gm, type="links"))["tokens"]["invitation"] == first.invitation
    last = await other.seat(bren)
    await last.send(script("bren", AVOID), last.prompts[0].id)
    assert last.view.round == 2

    await go_on(other, gm, "Third")
    await keep_in_library(other, gm, "Troll")
    await asks(other, gm, type="webhook", url=HOOKS + "new")
    new_bren = (await (await other.wire(gm)).command({"type": "reissue", "seat": "bren"}))["token"]
    file = await save(other, second)
    assert (await bring(venue, file))["name"] == "Third"
    assert (await everything_in(venue))[0] == (await everything_in(other))[0]
    await asyncio.wait_for(locking.until(lambda: locking.view.next), 30)
    assert [await where(venue, link) for link in (aldo, bren, new_bren)] == ["Third", "bad_token", "Third"]
    assert {"Ferryman", "Troll"} <= set(await names_in_library(venue, gm))

    before = await everything_in(venue)
    assert (await bring(venue, file))["commits"] == 0
    assert await everything_in(venue) == before


@on_one_server
async def test_the_file_has_nothing_else_of_the_server(other, tmp_path):
    first, second = await campaign_at(other)
    await other.host.create(standoff(name="Somebody else's"))
    await other.host.delete((await other.host.create(standoff(name="Somebody else's"))).encounter)
    await host_asks(other, "library_keep", rules="fight", items=[{"sheet": example("duel")["combatants"][0]}])
    await other.node.store.set_setting("", "host_keys", "a-key's-hash")
    (file := tmp_path / "file.db").write_bytes(await save(other, second))
    stored_ids = {row[0] for row in run_sql(file, "select id from encounters union select encounter from deletions")}
    assert stored_ids == {first.encounter, second, f"record-campaign-{first.encounter}"}
    assert run_sql(file, "select name from settings where encounter = ''") == [("copy",)]
    for secret in ("Somebody else", "a-key's-hash", first.seats["gm"], first.invitation):
        assert secret.encode() not in file.read_bytes()


@on_one_server
async def test_the_page_and_the_command_line_take_each_other_s_files(venue, other, address, tmp_path):
    first = await venue.host.create(example("duel") | {"name": "First"})
    gm, file = first.seats["gm"], tmp_path / "file.db"
    assert (await copy(tmp_path / "log.db", file, "--only", first.encounter)).returncode == 0
    assert (await bring(other, file.read_bytes()))["encounters"] == 1
    await go_on(other, gm, "Second")
    file.write_bytes(await save(other, first.encounter))
    assert (await copy(file, tmp_path / "log.db", "--only", first.encounter)).returncode == 0
    assert await where(venue, first.seats["aldo"]) == "Second"
    await chat(venue, gm)
    assert (await copy(tmp_path / "log.db", address, "--only", first.encounter)).returncode == 0
    assert (await everything_in(other))[0] == (await everything_in(venue))[0]


@on_one_server
async def test_a_file_that_is_older_or_has_gone_another_way_changes_nothing(venue, other, address, tmp_path):
    first, second = await campaign_at(venue)
    gm, file = first.seats["gm"], await save(venue, second)
    await bring(other, file)
    await chat(other, gm, "Only here.")
    before = await everything_in(other)
    refused = await bring(other, file)
    assert refused["code"] == "older"
    assert '"Second" has gone further here' in refused["message"]

    await go_on(venue, gm, "Third")
    file = await save(venue, second)
    refused = await bring(other, file)
    assert refused["code"] == "diverged"
    assert '"Second" has changed differently in each' in refused["message"]
    by_command = await copy(tmp_path / "log.db", address, "--only", second)
    assert (by_command.returncode, "gone on in both places" in by_command.stderr) == (1, True)
    assert await everything_in(other) == before

    await host_asks(other, "delete", encounter=second, campaign=True, for_good=True)
    assert (await bring(other, file))["name"] == "Third"
    assert await where(other, first.seats["aldo"]) == "Third"


@on_one_server
async def test_a_library_that_has_changed_in_both_places_is_merged_once(venue, other, address, tmp_path):
    first, second = await campaign_at(venue)
    gm = first.seats["gm"]
    await keep_in_library(venue, gm, "Ferryman")
    await bring(other, await save(venue, second))
    await keep_in_library(other, gm, "Troll")
    await keep_in_library(venue, gm, "Witch")
    for place, name in ((venue, "Mud"), (other, "Fog")):
        await asks(place, gm, type="condition", rules="fight", name=name, kind="add_modifier", command={"name": name})
    await chat(venue, gm)
    assert [(await bring(other, await save(venue, second)))["commits"] for _ in range(2)] == [1, 0]
    assert sorted(await names_in_library(other, gm)) == ["Ferryman", "Troll", "Witch"]
    assert (await copy(address, tmp_path / "log.db", "--only", second)).returncode == 0
    assert sorted(await names_in_library(venue, gm)) == ["Ferryman", "Troll", "Witch"]
    saved = await asks(venue, gm, type="conditions", rules="fight")
    assert [each["name"] for each in saved["conditions"]] == ["Fog", "Mud"]


@on_one_server
@pytest.mark.parametrize("for_good", [False, True])
async def test_a_campaign_that_was_deleted_once_it_had_left_comes_back(venue, other, for_good):
    first, second = await campaign_at(other)
    await bring(venue, await save(other, second))
    await host_asks(other, "delete", encounter=second, campaign=True, for_good=for_good)
    assert (await other.host.encounters(), await where(other, first.seats["aldo"])) == ([], "bad_token")
    await go_on(venue, first.seats["gm"], "Third")
    assert (await bring(other, await save(venue, second)))["encounters"] == 3
    assert (await everything_in(other))[0] == (await everything_in(venue))[0]
    assert await where(other, first.seats["aldo"]) == "Third"


@on_one_server
async def test_a_next_that_was_taken_back_elsewhere_is_taken_back_here(venue, other, tmp_path):
    first, second = await campaign_at(other)
    await bring(venue, await save(other, second))
    await asks(venue, first.seats["gm"], type="take_back_next")
    async with serving(tmp_path / "third.db") as third:
        await bring(third, await save(venue, first.encounter))
        brought = await bring(other, await save(third, first.encounter))
    assert (brought["name"], brought["deleted"]) == ("First", 1)
    assert await where(other, first.seats["aldo"]) == "First"
    assert [each.encounter for each in await other.host.deleted()] == [second]


@on_one_server
async def test_erased_words_go_with_the_move_and_no_old_file_brings_them_back(venue, other):
    first, second = await campaign_at(venue)
    said = await chat(venue, first.seats["gm"], "a rude word")
    await bring(other, old := await save(venue, second))
    await (await venue.wire(first.seats["gm"])).command({"type": "erase", "commit": said["seq"]})
    await bring(other, new := await save(venue, second))
    assert (b"a rude word" in old, b"a rude word" in new) == (True, False)
    assert "a rude word" not in str(await everything_in(other))
    await host_asks(other, "delete", encounter=second, campaign=True, for_good=True)
    assert "words that were later erased" in (await bring(other, old))["message"]
    assert await other.host.encounters() == []


@on_one_server
async def test_the_list_groups_a_campaign_and_it_is_deleted_and_brought_back_whole(other):
    first, second = await campaign_at(other)
    third, lone = await go_on(other, first.seats["gm"], "Third"), await other.host.create(standoff())
    await other.host.delete(second)
    listed = await host_asks(other, "list")
    assert {each["encounter"]: (each["campaign"], each["place"]) for each in listed["encounters"]} == {
        first.encounter: (first.encounter, 1),
        third: (first.encounter, 3),
        lone.encounter: (lone.encounter, 1),
    }
    assert [each["campaign"] for each in listed["deleted"]] == [first.encounter]
    before = await everything_in(other)
    await host_asks(other, "delete", encounter=third, campaign=True)
    assert [each.encounter for each in await other.host.encounters()] == [lone.encounter]
    await host_asks(other, "undelete", encounter=first.encounter, campaign=True)
    assert await everything_in(other) == before


@on_one_server
async def test_a_chain_of_the_first_release_is_listed_as_a_campaign_and_moves(venue, address):
    known = released.restore(address)["encounters"]
    chain = [known[f"campaign-{number}"]["encounter"] for number in (1, 2, 3)]
    async with serving(address) as old:
        listed = (await host_asks(old, "list"))["encounters"]
        places = {each["place"]: each["encounter"] for each in listed if each["campaign"] == chain[0]}
        assert places == dict(enumerate(chain, 1))
        brought = await bring(venue, await save(old, chain[1]))
    assert (brought["encounter"], brought["encounters"]) == (chain[2], 3)
    assert await where(venue, known["campaign-3"]["tokens"]["gm"]) == brought["name"]


async def test_parts_come_in_order_and_no_file_is_left_behind(venue, tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setattr("tiltyard.server.handlers.moving.PART", 10_000)
    _, second = await campaign_at(venue)
    file, wire = await save(venue, second), await venue.wire()
    assert (await bring(venue, file))["commits"] == 0
    part = {"data": b64encode(file[:100]).decode(), "size": len(file)}
    assert await host_asks(venue, "bring_campaign", wire, **part) == {"received": 100}
    assert (await host_asks(venue, "bring_campaign", wire, **part, at=200))["code"] == "out_of_order"
    assert (await host_asks(venue, "bring_campaign", wire, data="", size=2**40))["code"] == "too_big"
    assert (await host_asks(venue, "save_campaign", wire, encounter="nobody"))["code"] == "unknown_encounter"
    assert list(folder.iterdir()) == []
    await host_asks(venue, "save_campaign", wire, encounter=second)
    assert len(list(folder.iterdir())) == 1
    await wire.socket.close()
    async with asyncio.timeout(30):
        while list(folder.iterdir()):
            await asyncio.sleep(0.01)
