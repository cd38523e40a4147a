"""A rematch over the wire: what it starts from, who gets to it, and what it leaves alone."""

import asyncio
from random import Random

import pytest

from tests.duelling import STRIKE_FIRST, script
from tests.kit import example
from tests.server.handlers.test_reviewing import all_ok, played
from tests.server.kit import END
from tiltyard.clients.bots import play_table
from tiltyard.clients.client import Refused
from tiltyard.server.archive.requests import Request
from tiltyard.server.protocol import messages


async def to_rematch(venue, client):
    return await venue.seat((await client.ask(messages.Rematch()))["token"])


async def seats_of(venue, created, *seats):
    return [await venue.seat(created.seats[seat]) for seat in seats]


async def sheets(gm):
    """Less who engages whom, which the first dice decide."""
    return [sheet | {"engages": ()} for sheet in (await gm.ask(messages.Party(whole=True)))["combatants"]]


async def told(client):
    entries = (await client.ask(messages.History()))["entries"]
    return [event for entry in entries for event in entry["events"]]


@pytest.mark.parametrize("name", ["duel", "melee", "firefight", "chase", "debate"])
async def test_it_starts_as_the_encounter_did_and_plays_to_a_log_that_verifies(venue, name):
    _, gm, players = await played(venue, name, open_it=False)
    again = await to_rematch(venue, gm)
    fresh = await venue.seat((await venue.host.create(example(name))).seats["gm"])
    assert await sheets(again) == await sheets(fresh) != await sheets(gm)
    assert again.view.name == f"Rematch: {gm.view.name}"
    assert (again.view.status, again.view.round, again.view.seeded) == ("playing", 1, False)
    followers = [await to_rematch(venue, player) for player in players]
    assert [each.view.you.seat for each in followers] == [each.view.you.seat for each in players]
    await play_table(again, followers, Random(1))
    for table in (again, gm):
        await table.send({"type": "open"})
        assert all_ok(await table.export())
    assert (await to_rematch(venue, again)).view.name == f"Rematch 2: {gm.view.name}"


async def test_seats_keep_their_bots_orders_and_characters_and_a_latecomer_is_there_from_the_start(venue):
    duel = example("duel") | {"start": False, "typed_dice": True}
    created = await venue.host.create(duel)
    gm, aldo = await seats_of(venue, created, "gm", "aldo")

    async def add(id, control):
        sheet = duel["combatants"][1] | {"id": id, "name": id.title(), "control": control}
        await gm.send({"type": "add_combatant", "sheet": sheet, "text": "Enters."})

    await add("guard", "gm")
    await gm.send({"type": "start"})
    await add("reserve", "gm")
    await add("cade", "player")
    await gm.send({"type": "hand_over", "combatant": "guard", "seat": "aldo"})
    await gm.send({"type": "seat_bot", "seat": "bren"})
    await aldo.send({"type": "set_orders", "orders": []})
    await gm.send(END)
    await to_rematch(venue, gm)
    view = (await to_rematch(venue, aldo)).view
    assert view.control == {"aldo": "aldo", "bren": "bren", "guard": "aldo", "cade": "cade"}
    assert [name for name, seat in view.seats.items() if seat.bot] == ["bren"]
    assert (view.seats["aldo"].orders, view.typed_dice, view.status) == ((), True, "playing")


async def test_the_campaign_and_its_party_stay_as_they_were(venue):
    _, gm, _ = await played(venue, open_it=False)
    party = await gm.ask(messages.Party(campaign=True))
    again = await to_rematch(venue, gm)
    await again.send(END)
    assert await gm.ask(messages.Party(campaign=True)) == party
    assert (gm.view.next, again.view.previous) == ("", "")
    assert [each["name"] for each in (await gm.ask(messages.Chronicle()))["encounters"]] == ["Duel at the ford"]


async def test_only_the_gm_begins_one_and_each_link_leads_to_its_own_seat(venue):
    created = await venue.host.create(example("duel"))
    gm, aldo, phone, bren, watcher = await seats_of(venue, created, "gm", "aldo", "aldo", "bren", "spectator")
    with pytest.raises(Refused, match="once the encounter has ended"):
        await gm.ask(messages.Rematch())
    await gm.send(END)
    for client in (aldo, watcher):
        with pytest.raises(Refused, match="Only the GM"):
            await client.ask(messages.Rematch())
    again = await to_rematch(venue, gm)
    first, second = await asyncio.gather(aldo.ask(messages.Rematch()), phone.ask(messages.Rematch()))
    assert first == second
    assert (await to_rematch(venue, watcher)).view.you.seat == "spectator"
    assert len(await venue.host.encounters()) == 2

    one_fight = await venue.seat((await gm.send({"type": "reissue", "seat": "one_fight"})).token)
    with pytest.raises(Refused, match="one encounter"):
        await one_fight.ask(messages.Rematch())

    invitation = (await again.ask(messages.Links()))["tokens"]["invitation"]
    await (await venue.wire()).ask({"type": "pick", "token": invitation, "seat": "bren"})
    with pytest.raises(Refused, match="taken"):
        await bren.ask(messages.Rematch())


async def test_a_player_whose_gm_is_a_bot_begins_one_and_gets_no_seat_but_their_own(venue):
    created = await venue.host.create(example("duel"), bots=["gm", "bren"])
    gm, aldo = await seats_of(venue, created, "gm", "aldo")
    await gm.send(END)
    again = await to_rematch(venue, aldo)
    assert [prompt.kind for prompt in again.prompts] == ["script"]
    assert again.state["game"]["tempos"]["bren"]["ready"]
    assert "bren" not in again.view.you.secrets
    assert (await to_rematch(venue, gm)).view.you.seat == "gm"


async def test_a_new_ending_or_a_deleted_rematch_makes_way_for_another(venue):
    [gm] = await seats_of(venue, await venue.host.create(example("duel")), "gm")
    await gm.send(END)
    first = (await to_rematch(venue, gm)).view.encounter
    await gm.send({"type": "reopen", "text": "Not yet."})
    assert gm.view.rematch == ""
    await gm.send(END)
    second = (await to_rematch(venue, gm)).view.encounter
    await venue.host.delete(second)
    third = (await to_rematch(venue, gm)).view.encounter
    assert (len({first, second, third}), gm.view.rematch) == (3, third)


async def test_a_fork_from_after_the_end_starts_before_the_deciding_roll(venue):
    _, gm, _ = await played(venue)
    fork = await venue.seat((await gm.ask(messages.Fork(gm.seq - 1))).seats["gm"])
    assert (fork.view.status, bool(fork.view.waiting)) == ("playing", True)
    start = int(fork.view.name.rpartition("#")[2])
    later = (await gm.ask(messages.History(after=start)))["entries"]
    rolls = [entry["seq"] for entry in later if any(event["type"] == "DiceRolled" for event in entry["events"])]
    assert [entry["seq"] for entry in later if entry["seat"] != "referee" and entry["seq"] <= rolls[-1]] == [start + 1]


async def test_a_bot_is_not_asked_for_the_real_dice_that_its_player_throws(venue):
    created = await venue.host.create(example("duel") | {"typed_dice": True}, seed=1)
    gm, aldo, bren = await seats_of(venue, created, "gm", "aldo", "bren")
    await bren.send({"type": "set_orders", "orders": []})
    await bren.send(script("bren", STRIKE_FIRST), bren.prompts[0].id)
    await gm.send({"type": "seat_bot", "seat": "bren"})
    await aldo.send(script("aldo", STRIKE_FIRST), aldo.prompts[0].id)
    events = await told(gm)
    assert "bren" in [event["combatant"] for event in events if event["type"] == "DiceRolled"]
    assert [event for event in events if event["type"] == "FacesAsked"] == []


async def test_a_latecomer_on_a_square_that_another_started_from_does_not_stop_it(venue):
    file = example("alley")
    vex, toughs = (sheet | {"at": [x, 0]} for x, sheet in enumerate(file["combatants"]))
    [gm] = await seats_of(venue, await venue.host.create(file | {"combatants": [vex, toughs]}), "gm")
    await gm.send({"type": "add_combatant", "sheet": vex | {"id": "cade", "name": "Cade"}, "text": "Late."})
    await gm.send(END)
    assert list((await to_rematch(venue, gm)).view.names) == ["vex", "toughs", "cade"]


async def test_in_a_campaign_it_starts_with_the_wounds_that_the_party_brought(venue):
    created, first, _ = await played(venue, "alley", open_it=False)
    await first.send({"type": "adjust", "combatant": "vex", "figures": {"wounds": 3, "strain": 0}, "text": "Stitched."})
    await first.ask(messages.Next({"name": "Ambush", "combatants": example("alley")["combatants"][1:]}))
    gm, vex = await seats_of(venue, created, "gm", "vex")
    await gm.send({"type": "adjust", "combatant": "vex", "figures": {"wounds": 7}, "text": "Shot."})
    await gm.send(END)
    await to_rematch(venue, gm)
    again = await to_rematch(venue, vex)
    assert (again.view.name, again.state["game"]["combatants"]["vex"]["wounds"]) == ("Rematch: Ambush", 3)
    [present] = await seats_of(venue, created, "vex")
    assert (present.view.name, present.state["game"]["combatants"]["vex"]["wounds"]) == ("Ambush", 7)
    assert "A rematch begins" in str(await gm.ask(messages.Explain(gm.seq)))


async def test_whoever_begins_one_cannot_work_out_another_seats_link(venue):
    created = await venue.host.create(example("duel"), bots=["gm"])
    gm, aldo = await seats_of(venue, created, "gm", "aldo")
    await gm.send(END)
    message = messages.Rematch(id="aldo-chose-this")
    assert await aldo.ask(message) == await aldo.ask(message)
    known_to_aldo = Request(created.seats["aldo"], message)
    assert known_to_aldo.encounter == aldo.view.rematch
    for seat in ("gm", "bren", "invitation", "spectator"):
        reply = await (await venue.wire()).ask({"type": "join", "token": known_to_aldo.token(seat)})
        assert (seat, reply["type"], reply.get("code")) == (seat, "error", "bad_token")


async def test_following_again_does_not_bring_back_a_link_that_was_replaced_there(venue):
    gm, aldo = await seats_of(venue, await venue.host.create(example("duel")), "gm", "aldo")
    await gm.send(END)
    again = await to_rematch(venue, gm)
    await to_rematch(venue, aldo)
    await again.send({"type": "free_seat", "seat": "aldo", "text": "Gone home."})
    new_link = (await again.send({"type": "reissue", "seat": "gm", "text": "It leaked."})).token
    for client in (gm, aldo):
        with pytest.raises(Refused, match="has been replaced"):
            await client.ask(messages.Rematch())
    assert not (await venue.seat(new_link)).view.seats["aldo"].taken


async def test_a_seats_new_holder_follows_once_the_gm_has_freed_it_in_both(venue):
    created = await venue.host.create(example("duel"))
    gm, aldo = await seats_of(venue, created, "gm", "aldo")
    await gm.send(END)
    again = await to_rematch(venue, gm)
    await to_rematch(venue, aldo)
    heir = await venue.seat((await gm.send({"type": "reissue", "seat": "aldo", "text": "A new player."})).token)
    with pytest.raises(Refused, match="taken"):
        await heir.ask(messages.Rematch())
    await again.send({"type": "free_seat", "seat": "aldo", "text": "Gone home."})
    assert (await to_rematch(venue, heir)).view.you.seat == "aldo"
