"""Through a real server: freeing a seat, and erasing what is behind the screen."""

import json

from tests.duelling import AVOID, script
from tests.kit import example


async def test_a_new_link_keeps_the_seat_from_the_invitation_and_freeing_it_kills_that_link(venue):
    created = await venue.host.create(example("duel"), seed=1)
    gm, aldo, guest = await venue.wire(created.seats["gm"]), await venue.wire(created.seats["aldo"]), await venue.wire()
    await aldo.command(script("aldo", AVOID), prompt=aldo.latest["prompts"][0]["id"])
    token = (await gm.command({"type": "reissue", "seat": "aldo"}))["token"]
    pick = {"type": "pick", "token": created.invitation, "seat": "aldo"}
    assert (await guest.ask(pick)).get("code") == "seat_taken"
    assert (await gm.command({"type": "free_seat", "seat": "aldo", "text": "He has left."}))["type"] == "accepted"
    assert (await (await venue.wire()).ask({"type": "join", "token": token}))["code"] == "bad_token"
    newcomer = await venue.wire((await guest.ask(pick))["result"]["token"])
    assert newcomer.latest["view"]["you"]["secrets"]["aldo"]["volleys"]


async def test_an_erased_note_leaves_the_store_and_stays_out_of_a_fork(venue):
    gm = await venue.wire((await venue.host.create(example("duel"), seed=1)).seats["gm"])
    await gm.command({"type": "note", "text": "The ferryman is a spy."})
    assert (await gm.command({"type": "erase", "commit": 2}))["type"] == "accepted"
    await gm.command({"type": "end", "text": "Enough."})
    await gm.command({"type": "open"})
    fork = await venue.wire((await gm.ask({"type": "fork", "at": 2}))["seats"]["gm"])
    for wire in (gm, fork):
        assert "ferryman" not in json.dumps([await wire.ask({"type": kind}) for kind in ("export", "history")])


async def test_a_command_with_words_inside_it_is_played_once_however_often_it_is_sent(venue):
    gm = await venue.wire((await venue.host.create(example("duel"), seed=1)).seats["gm"])
    prompt = next(id for id, awaited in gm.latest["view"]["waiting"].items() if awaited["seat"] == "aldo")
    command = {"type": "act_for", "prompt": prompt, "command": script("aldo", AVOID) | {"text": "He phoned."}}
    assert [(await gm.command(command, "one")).get("seq") for _ in range(2)] == [2, 2]
    await gm.command({"type": "erase", "commit": 2})
    assert (await gm.command(command, "one")).get("seq") == 2
    assert (await gm.command(command | {"prompt": "another"}, "one"))["code"] == "id_reused"
