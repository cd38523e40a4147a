"""A campaign closes over an encounter that is deleted or taken back, and Next happens once."""

import asyncio

import pytest

from tests.kit import example
from tests.live import serving, tiltyard
from tests.operations.faults.site import NoAnswer
from tests.server.campaigns.house import House, as_host, join
from tests.server.campaigns.kit import Group, bandit, last_words_to


@pytest.fixture
async def three(venue):
    group = await Group.start(venue)
    await group.go_on()
    await group.go_on()
    return group


@pytest.mark.parametrize(("deleted", "left"), [(0, [1, 2]), (1, [0, 2]), (2, [0, 1])])
async def test_the_campaign_closes_over_a_gap_and_opens_again(three, deleted, left):
    earlier, later = (three.encounters[place] for place in left)
    await three.venue.host.delete(three.encounters[deleted])
    view = await three.view("aldo")
    assert (view["encounter"], view["previous"], view["next"]) == (later, earlier, "")
    assert (await three.view("aldo", earlier))["next"] == later
    assert (await three.first_frame("aldo", three.encounters[deleted]))["code"] == "deleted"
    await three.venue.host.undelete(three.encounters[deleted])
    views = [await three.view("aldo", at) for at in three.encounters]
    assert [view["next"] for view in views] == [*three.encounters[1:], ""]


async def test_a_next_is_taken_back_once_and_play_goes_on_where_it_was(three):
    _, second, third = three.encounters
    await three.pick("aldo")
    await three.send("adjust", combatant="aldo", wounds=["light"], text="In the third.")
    page = await three.venue.wire(three.links["aldo"])
    assert await three.ask("take_back_next") == {"encounter": second}
    assert "The GM has taken this encounter back." in (await last_words_to(page))["message"]
    frame = await three.first_frame("aldo")
    assert (frame["view"]["encounter"], frame["view"]["paused"], frame["prompts"][0]["kind"]) == (second, "", "script")
    assert "wounds" not in (await three.sheets())["aldo"]
    assert await three.pick("aldo") == "seat_taken"
    assert [each.encounter for each in await three.venue.host.deleted()] == [third]
    assert (await three.ask("take_back_next"))["code"] == "not_newest"


async def test_a_newcomer_stays_when_the_encounter_that_she_joined_in_is_deleted(venue):
    group = await Group.start(venue)
    cara = bandit()["combatants"][0] | {"id": "cara", "name": "Cara", "control": "player"}
    await venue.host.delete(await group.go_on({"combatants": [cara]}))
    assert (await group.view("cara"))["sitting_out"] == {"cara": "Cara"}
    await group.go_on(bring=["cara"])
    assert list(await group.sheets()) == ["aldo", "bren", "cara"]


async def test_the_records_go_with_the_last_encounter_and_come_back_with_any(three, tmp_path):
    host, store = three.venue.host, three.venue.node.store
    await three.ask("library", rules="fight")
    for encounter in three.encounters:
        await host.delete(encounter)
    assert (await three.first_frame("aldo"))["code"] == "bad_token"
    assert (await store.listings(), len(await host.deleted())) == ([], 3)
    await host.undelete(three.encounters[1])
    assert (await three.view("aldo"))["encounter"] == three.encounters[1]
    for encounter in three.encounters:
        await host.delete(encounter, for_good=True)
    assert b"Aldo" not in b"".join(path.read_bytes() for path in tmp_path.glob("log.db*"))


async def test_two_nodes_that_are_sent_next_together_make_one_encounter(address):
    async with serving(address) as one, serving(address) as other:
        group = await Group.start(one)
        for length in (2, 3, 4):
            devices = [await venue.wire(group.links["gm"]) for venue in (one, other)]
            sent = (
                each.ask({"type": "next", "id": f"{length}-{n}", "encounter": bandit()})
                for n, each in enumerate(devices)
            )
            replies = await asyncio.gather(*sent)
            assert sorted(reply.get("code", "created") for reply in replies) == ["carried_on", "created"]
            assert len(await one.host.encounters()) == length


@pytest.mark.parametrize("writes_before", range(4))
async def test_a_kill_at_any_write_of_next_leaves_all_of_it_or_none(tmp_path, writes_before):
    """The writes are the new log, the record, the new log's finishing, and the old log's last word."""
    house = House(tmp_path, tmp_path / "store.db")
    await house.start()
    try:
        first = await house.ask(as_host("create", encounter=example("duel")))
        going_on = join(first["seats"]["gm"], first["encounter"]), {"type": "next", "id": "once", "encounter": bandit()}
        house.site.node.doom_at_write(writes_before, 0)
        with pytest.raises(NoAnswer):
            await house.ask(*going_on)
        await house.start_afresh()
        has_gone_on = writes_before > 0
        assert (await house.ask(join(first["seats"]["aldo"])))["view"]["name"] == (
            "Ambush" if has_gone_on else "Duel at the ford"
        )
        assert bool((await house.ask(going_on[0]))["view"]["next"]) == has_gone_on
        second = await house.ask(*going_on)
        listed = (await house.ask(as_host("list")))["result"]["encounters"]
        assert {each["encounter"] for each in listed} == {first["encounter"], second["encounter"]}
    finally:
        house.stop()


async def test_the_command_line_takes_a_next_back(three):
    done = await asyncio.to_thread(tiltyard, "next", three.venue.host.link_to(three.links["gm"]), "--take-back")
    assert done.stdout == "Ambush is deleted, and the party is back at the encounter before it.\n"
    assert (await three.view())["encounter"] == three.encounters[1]
