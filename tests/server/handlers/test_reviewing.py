"""Replay, fork and keeping, over the wire."""

from random import Random

import pytest

from tests.duelling import AVOID, script
from tests.kit import example, plain
from tests.live import serving
from tiltyard.clients.bots import answer_one, is_over, play_table
from tiltyard.clients.client import Refused
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.engine.journal import Journal, rules_of
from tiltyard.domain.engine.projection.project import view
from tiltyard.events.export import read_log
from tiltyard.server.protocol import messages


async def played(venue, name="duel", open_it=True):
    created = await venue.host.create(example(name), seed=2)
    gm, *players = [await venue.seat(token) for seat, token in created.seats.items() if seat != "spectator"]
    await players[0].send({"type": "say", "text": "Regrettable words."})
    await play_table(gm, players, Random(2))
    if open_it:
        await gm.send({"type": "open"})
    for player in players:
        await player.until(lambda: player.seq == gm.seq)  # noqa: B023
    return created, gm, players


def all_ok(log):
    report = verify_text(log.decode())
    return (report.chain, report.dice, report.rules) == ("ok", "ok", "ok")


@pytest.mark.parametrize("name", ["duel", "alley", "firefight"])
async def test_a_replay_gives_the_state_that_each_seat_had_live(venue, name):
    created = await venue.host.create(example(name), seed=4)
    seats = [await venue.seat(token) for token in created.seats.values()]
    live, rng = {}, Random(4)
    while not is_over(seats[0]) and seats[0].seq < 60:
        await answer_one(next(seat for seat in seats if seat.prompts), rng)
        latest = max(seat.seq for seat in seats)
        for seat in seats:
            await seat.until(lambda: seat.seq == latest)  # noqa: B023
            live[seat, latest] = plain(seat.state)
    logs = {seat: read_log((await seat.export()).decode()).records for seat in seats}
    journals = {seat: Journal(rules_of(records[0]), records) for seat, records in logs.items()}
    for (seat, at), seen in live.items():
        assert plain(view(journals[seat].rules, journals[seat].tables[at], seat.seat)) == seen
        assert (await seat.ask(messages.Replay(at)))["view"] == seen


async def test_another_seat_s_eyes_wait_for_the_opening(venue):
    _, gm, (_, bren) = await played(venue, open_it=False)
    with pytest.raises(Refused, match="Until the GM opens"):
        await bren.ask(messages.Replay(3, "aldo"))
    await gm.send({"type": "open"})
    for eyes in ("aldo", "*"):
        assert (await bren.ask(messages.Replay(3, eyes)))["view"]["you"]["secrets"]["aldo"]


async def test_a_preview_shows_what_the_rewind_then_does(venue):
    _, gm, _ = await played(venue, open_it=False)
    seq = gm.seq
    preview = await gm.ask(messages.Preview(3))
    assert (gm.seq, [entry["seq"] for entry in preview["undone"]]) == (seq, list(range(4, seq + 1)))
    await gm.send({"type": "rewind", "to": 3, "text": "From the top."})
    assert gm.state["game"] == preview["view"]["game"]


async def test_the_timeline_ends_with_someone_out(venue):
    _, gm, _ = await played(venue)
    points = (await gm.ask(messages.Timeline()))["points"]
    assert [tally["wounds"] for tally in points[0]["tally"].values()] == [0, 0]
    assert any(tally["out"] for tally in points[-1]["tally"].values())


async def test_a_fork_starts_from_that_commit_with_fresh_dice(venue):
    _, gm, (aldo, _) = await played(venue)
    await gm.send({"type": "erase", "commit": 2})
    forked = await aldo.ask(messages.Fork(2))
    other_gm, *others = [await venue.seat(forked.seats[seat]) for seat in ("gm", "aldo", "bren")]
    assert other_gm.state["game"] == (await gm.ask(messages.Replay(2)))["view"]["game"]
    assert (other_gm.view.name, other_gm.view.seeded) == ("What if: Duel at the ford, from #2", False)
    await others[0].send(script("aldo", AVOID), others[0].prompts[0].id)
    assert b"avoid" not in (await others[1].export()).splitlines()[-1]
    await play_table(other_gm, others, Random(1))
    await other_gm.send({"type": "open"})
    assert all_ok(await other_gm.export())
    assert gm.view.status == "opened"


async def test_each_fork_in_a_family_has_a_name_of_its_own(venue):
    created = await venue.host.create({**example("duel"), "name": "Duel " + "at the ford " * 6})

    async def forks_of(token, *commits):
        gm = await venue.seat(token)
        await gm.send({"type": "end", "text": "Enough."})
        await gm.send({"type": "open"})
        return [await gm.ask(messages.Fork(at)) for at in commits]

    first, _ = await forks_of(created.seats["gm"], 1, 1)
    await forks_of(first.seats["gm"], 2)
    assert sorted(each.name for each in await venue.host.encounters() if each.encounter != created.encounter) == [
        "What if 2: Duel at the ford at the ford at the ford at the ford at the…, from #1",
        "What if 3: Duel at the ford at the ford at the ford at the ford at the…, from #2",
        "What if: Duel at the ford at the ford at the ford at the ford at the f…, from #1",
    ]


async def test_a_fork_would_leak_secrets_before_the_opening(venue):
    _, gm, _ = await played(venue, open_it=False)
    with pytest.raises(Refused, match="opened"):
        await gm.ask(messages.Fork(2))


@pytest.mark.parametrize("name", ["duel", "alley"])
async def test_an_opened_export_loads_into_another_server_and_plays_on(venue, tmp_path, name):
    created, gm, players = await played(venue, name)
    log = await players[0].export()
    async with serving(tmp_path / "other.db") as other:
        loaded = await other.host.load(log.decode().replace("\n", "\r\n"))
        there = await other.seat(loaded.seats["gm"])
        # One commit more says that the seats are free here.
        assert (loaded.encounter, there.seq) == (created.encounter, gm.seq + 1)
        assert await there.ask(messages.Replay(gm.seq)) == await gm.ask(messages.Replay(gm.seq))
        assert await there.ask(messages.Replay(5)) == await gm.ask(messages.Replay(5))
        with pytest.raises(Refused, match="already"):
            await other.host.load(log.decode())
        await there.send({"type": "rewind", "to": 2, "reroll": True, "text": "Again."})
        await play_table(there, [await other.seat(loaded.seats[each.seat]) for each in players], Random(3))
        await there.send({"type": "open"})
        assert all_ok(await there.export())


async def test_a_sealed_or_forged_log_is_not_loaded(venue, tmp_path):
    _, gm, _ = await played(venue, open_it=False)
    log = (await gm.export()).decode()
    async with serving(tmp_path / "other.db") as other:
        with pytest.raises(Refused, match="Only an opened"):
            await other.host.load(log)
        with pytest.raises(Refused, match="commit 2"):
            await other.host.load(log.replace("Regrettable", "Kind"))
        assert await other.host.encounters() == []


async def test_an_erased_line_is_in_no_later_join_or_export(venue):
    created, gm, _ = await played(venue)
    await gm.send({"type": "erase", "commit": 2})
    assert "Regrettable" not in str((await venue.wire(created.seats["aldo"])).frames)
    log = await gm.export()
    assert b"Regrettable" not in log
    assert all_ok(log)


async def test_the_host_lists_and_deletes_encounters(venue):
    kept, doomed = [await venue.host.create(example(name)) for name in ("duel", "alley")]
    assert {each.name for each in await venue.host.encounters()} == {"Duel at the ford", "Trouble in the alley"}
    vex = await venue.wire(doomed.seats["vex"])
    await venue.host.delete(doomed.encounter)
    assert (await vex.next())["code"] == "deleted"
    assert (await venue.wire(doomed.seats["vex"])).frames[0]["code"] == "bad_token"
    assert [each.encounter for each in await venue.host.encounters()] == [kept.encounter]


async def test_the_host_gives_a_gm_who_lost_their_link_a_new_one(venue):
    created = await venue.host.create(example("duel"))
    link = await venue.host.gm_link(created.encounter)
    assert (await venue.seat(link.partition("#")[2])).seat == "gm"
    assert (await venue.wire(created.seats["gm"])).frames[0]["code"] == "bad_token"
