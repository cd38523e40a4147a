import asyncio
import sqlite3

import pytest
from websockets.exceptions import ConnectionClosed

from tests.duelling import AVOID, script
from tests.kit import example
from tests.live import serving


async def chat(wire, lines, text="Hello."):
    for _ in range(lines):
        await wire.command({"type": "say", "text": text})


async def test_a_resume_brings_what_came_after(venue):
    seats = (await venue.host.create(example("duel"))).seats
    aldo = await venue.wire(seats["aldo"])
    await chat(aldo, 2)
    mark = aldo.latest
    await chat(aldo, 3)
    again = await venue.wire(seats["aldo"], after=mark["seq"], head=mark["head"])
    assert again.entries == aldo.entries[3:]
    assert "diverged" not in again.latest


async def test_a_long_resume_comes_in_frames_under_a_mebibyte_with_each_entry_once(venue):
    seats = (await venue.host.create(example("duel"))).seats
    aldo = await venue.wire(seats["aldo"])
    await chat(aldo, 420, "x" * 2000)
    talking = asyncio.create_task(chat(aldo, 20))
    bren = await venue.wire(seats["bren"], after=0)
    await talking
    await bren.reach(441)
    assert bren.frames[0]["behind"] > 0
    assert [entry["seq"] for entry in bren.entries] == list(range(1, 442))
    assert len(bren.latest["prompts"]) == 1


async def test_a_fresh_join_brings_the_recent_entries_and_history_the_rest(venue):
    seats = (await venue.host.create(example("duel"))).seats
    await chat(await venue.wire(seats["aldo"]), 5)
    bren = await venue.wire(seats["bren"], recent=2)
    assert [entry["seq"] for entry in bren.entries] == [5, 6]
    older = await bren.ask({"type": "history", "after": 1, "limit": 3})
    assert [entry["seq"] for entry in older["result"]["entries"]] == [2, 3, 4]


@pytest.mark.parametrize("receipt", [{"after": 1, "head": "f" * 64}, {"after": 9, "head": "f" * 64}])
async def test_a_client_that_remembers_another_past_is_told(venue, receipt):
    seats = (await venue.host.create(example("duel"))).seats
    assert (await venue.wire(seats["aldo"], **receipt)).latest["diverged"]


async def test_a_reissued_link_kills_the_old_one_and_keeps_the_script(venue):
    seats = (await venue.host.create(example("duel"))).seats
    gm, aldo = await venue.wire(seats["gm"]), await venue.wire(seats["aldo"])
    await aldo.command(script("aldo", AVOID), prompt=aldo.latest["prompts"][0]["id"])
    token = (await gm.command({"type": "reissue", "seat": "aldo"}))["token"]
    assert (await aldo.next())["code"] == "link_replaced"
    with pytest.raises(ConnectionClosed):
        await aldo.next()
    assert (await venue.wire(seats["aldo"])).frames[0]["code"] == "bad_token"
    back = (await venue.wire(token)).latest
    assert (back["prompts"], "avoid" in str(back["view"]["you"])) == ([], True)


async def test_one_invitation_gives_each_character_to_one_person(venue):
    created = await venue.host.create(example("duel"))
    first, second = await venue.wire(created.invitation), await venue.wire(created.invitation)
    assert [(each["name"], each["taken"]) for each in first.frames[0]["characters"]] == [
        ("Aldo", False),
        ("Bren", False),
    ]
    pick = {"type": "pick", "token": created.invitation, "seat": "aldo"}
    won, lost = sorted(await asyncio.gather(first.ask(pick), second.ask(pick)), key=lambda reply: reply["type"])
    assert lost["code"] == "seat_taken"
    assert (await venue.wire(won["result"]["token"])).latest["view"]["you"]["seat"] == "aldo"
    assert (await venue.wire(created.seats["aldo"])).frames[0]["code"] == "bad_token"
    assert (await first.ask(pick | {"seat": "gm"}))["code"] == "seat_taken"


async def test_a_seat_that_has_played_from_its_own_link_cannot_be_picked(venue):
    created = await venue.host.create(example("duel"))
    bren = await venue.wire(created.seats["bren"])
    await chat(bren, 1)
    await bren.socket.close()
    stranger = await venue.wire()
    assert (await stranger.ask({"type": "pick", "token": created.invitation, "seat": "bren"}))["code"] == "seat_taken"


async def test_presence_goes_only_to_those_who_ask(venue):
    seats = (await venue.host.create(example("duel"))).seats
    gm, quiet = await venue.wire(seats["gm"], presence=True), await venue.wire(seats["bren"])
    await venue.wire(seats["aldo"])
    while (await gm.next())["online"] != ["aldo", "bren", "gm"]:
        pass
    await quiet.ask({"type": "ping"})
    assert [frame["type"] for frame in quiet.frames] == ["state", "answer"]


async def test_no_token_is_stored_or_exported(venue, tmp_path):
    created = await venue.host.create(example("duel"))
    log = await (await venue.seat(created.seats["gm"])).export()
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert created.encounter.encode() in stored
    assert not [token for token in created.seats.values() if token.encode() in stored + log]


@pytest.mark.parametrize("damage", ["delete from snapshots", "update snapshots set state = x'00'", "select 1"])
async def test_snapshots_are_only_a_cache(tmp_path, damage):
    async with serving(tmp_path / "log.db") as venue:
        seats = (await venue.host.create(example("duel"), bots=["aldo", "bren"], seed=3)).seats
        gm = await venue.wire(seats["gm"])
        await chat(gm, 110)
        await gm.command({"type": "rewind", "to": 6, "text": "Again."})
        await chat(gm, 3)
        before = (await venue.wire(seats["gm"])).latest
    with sqlite3.connect(tmp_path / "log.db") as db:
        assert db.execute("select count(*) from snapshots").fetchone()[0] >= 2
        db.execute(damage)
    async with serving(tmp_path / "log.db") as venue:
        assert (await venue.wire(seats["gm"])).latest == before
