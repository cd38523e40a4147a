import pytest

from tests.duelling import AVOID, script
from tests.kit import example
from tests.live import serving
from tiltyard.clients.client import Refused
from tiltyard.server.protocol.messages import Webhook


async def by_post(venue, receiver, name="duel", **fields):
    venue.node.webhooks = (receiver.url,)
    created = await venue.host.create(example(name) | fields, seed=1)
    seats = {seat: await venue.seat(token) for seat, token in created.seats.items()}
    await seats["gm"].ask(Webhook(receiver.url + "1/key"))
    await seats["gm"].send({"type": "set_pace", "slow": True})
    return seats


async def test_one_ping_for_each_decision_with_no_secret_in_it(venue, receiver):
    seats = await by_post(venue, receiver)
    await seats["aldo"].send({"type": "say", "text": "Chat is no decision."})
    for seat in ("aldo", "bren"):
        await seats[seat].send(script(seat, AVOID), seats[seat].prompts[0].id)
    await seats["gm"].send({"type": "end", "winner": "ford", "text": "Dusk."})
    assert await receiver.after(3) == [
        "Duel at the ford: over to Aldo, Bren.",
        "Duel at the ford: over to Aldo, Bren.",
        "Duel at the ford is over: ford won.",
    ]


async def test_a_turn_that_goes_on_is_one_decision(venue, receiver):
    seats = await by_post(venue, receiver, "alley")
    gm, vex = seats["gm"], seats["vex"]
    if gm.prompts:
        await gm.send(gm.prompts[0].default, gm.prompts[0].id)
    await vex.until(lambda: vex.prompts)
    await vex.send({"type": "buy_action", "combatant": "vex"}, vex.prompts[0].id)
    await gm.send({"type": "nudge", "seat": "gm"})
    assert await receiver.after(2) == [
        "Trouble in the alley: over to Vex.",
        "Trouble in the alley: the table is waiting for the GM.",
    ]


async def test_a_webhook_that_hangs_does_not_delay_play(venue, receiver):
    receiver.answering.clear()
    seats = await by_post(venue, receiver)
    await receiver.after(1)
    for seat in ("aldo", "bren"):
        await seats[seat].send(script(seat, AVOID), seats[seat].prompts[0].id)
    assert (seats["bren"].view.round, len(receiver.heard)) == (2, 1)


async def test_a_rate_limit_or_a_fault_is_tried_again_and_a_redirect_is_not_followed(venue, receiver):
    receiver.statuses += [429, 503, 302]
    seats = await by_post(venue, receiver)
    await seats["gm"].send({"type": "nudge", "seat": "aldo"})
    assert ["waiting" in text for text in await receiver.after(4)] == [False, False, False, True]
    assert {path for path, _ in receiver.heard} == {"/hooks/1/key"}


async def test_a_ping_that_waits_outlives_its_node_and_one_node_of_two_sends_it(address, receiver):
    receiver.statuses.append(429)
    receiver.retry_after = "1"
    async with serving(address) as venue:
        encounter = (await by_post(venue, receiver))["gm"].view.encounter
        await receiver.after(1)
    async with serving(address) as one, serving(address) as two:
        one.node.webhooks = two.node.webhooks = (receiver.url,)
        gm = await one.wire((await one.host.gm_link(encounter)).partition("#")[2])
        await gm.command({"type": "nudge", "seat": "aldo"})
        await receiver.after(3)
    assert ["waiting" in text for text in await receiver.after(3)] == [False, False, True]


async def test_only_the_host_allows_destinations(venue, receiver):
    gm = await venue.seat((await venue.host.create(example("duel"))).seats["gm"])
    with pytest.raises(Refused, match="allows pings nowhere"):
        await gm.ask(Webhook(receiver.url + "1/key"))
