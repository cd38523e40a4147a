"""By post, nobody misses a decision: who is pinged when, and what the GM sees if pings do not arrive."""

import asyncio
import ssl

import pytest

from tests.duelling import AVOID, script
from tests.kit import example
from tests.live import free_port, serving, tiltyard
from tests.server.node.test_notifier import by_post
from tests.stores.redis_servers import certificate
from tiltyard.clients.client import Refused
from tiltyard.server.clock import now_ms
from tiltyard.server.protocol import messages
from tiltyard.server.protocol.messages import Webhook

BOTH = "Duel at the ford: over to Aldo, Bren."
TEST = "Duel at the ford: this is a test. Pings will come here."


async def all_pings(gm, receiver):
    """Pings come in order, so a nudge shows that no more are on their way."""
    await gm.send({"type": "nudge", "seat": next(iter(gm.view.waiting.values())).seat})
    heard = await receiver.after(1)
    while "the table is waiting" not in heard[-1]:
        heard = await receiver.after(len(heard) + 1)
    return heard[:-1]


async def waiting_gm(venue, prefix, **fields):
    """Of a duel that is played by post from the start, and has no webhook yet."""
    venue.node.webhooks = (prefix,)
    return await venue.seat((await venue.host.create(example("duel") | {"slow": True} | fields, seed=1)).seats["gm"])


async def state_when(gm, *, troubled):
    async with asyncio.timeout(30):
        while bool((state := await gm.ask(Webhook()))["trouble"]) != troubled:
            await asyncio.sleep(0.01)
    return state


async def test_a_decision_that_waits_when_the_webhook_is_saved_gets_one_ping_and_keeps_its_deadline(address, receiver):
    async with serving(address) as venue:
        gm = await waiting_gm(venue, receiver.url, deadline=86400)
        before = await venue.node.store.metadata(gm.view.encounter)
        for _ in range(2):
            await gm.ask(Webhook(receiver.url + "1/key"))
        after = await venue.node.store.metadata(gm.view.encounter)
        assert (after.listing, after.deadline) == (before.listing, before.deadline)
        assert await all_pings(gm, receiver) == ["Duel at the ford: over to Aldo, Bren, within 1 day."]


async def test_a_ping_gives_the_time_that_is_really_left(venue, receiver, monkeypatch):
    gm = await waiting_gm(venue, receiver.url, deadline=86400)
    monkeypatch.setattr("tiltyard.server.rooms.room.now_ms", lambda: now_ms() + 19 * 3600_000)
    await gm.ask(Webhook(receiver.url + "1/key"))
    assert await receiver.after(1) == ["Duel at the ford: over to Aldo, Bren, within about 5 hours."]


async def test_no_time_limit_is_given_before_the_start_since_none_runs(venue, receiver):
    gm = await waiting_gm(venue, receiver.url, deadline=3600, start=False)
    await gm.ask(Webhook(receiver.url + "1/key"))
    await gm.send({"type": "start"})
    assert await all_pings(gm, receiver) == [
        "Duel at the ford: over to the GM.",
        "Duel at the ford: over to Aldo, Bren, within 1 hour.",
    ]


async def test_live_play_has_no_pings_and_a_new_deadline_is_told(venue, receiver):
    gm = await waiting_gm(venue, receiver.url, slow=False)
    await gm.ask(Webhook(receiver.url + "1/key"))
    for deadline in (0, 129_600, 129_600):
        await gm.send({"type": "set_pace", "slow": True, "deadline": deadline})
    assert await all_pings(gm, receiver) == [BOTH, "Duel at the ford: over to Aldo, Bren, within 36 hours."]


async def test_whoever_locks_last_is_pinged_for_the_next_script_and_an_unlock_pings_nobody(venue, receiver):
    seats = await by_post(venue, receiver)
    aldo = seats["aldo"]
    await aldo.send(script("aldo", AVOID), aldo.prompts[0].id)
    await aldo.send({"type": "unlock", "combatant": "aldo"})
    for seat in ("aldo", "bren"):
        await seats[seat].send(script(seat, AVOID), seats[seat].prompts[0].id)
    assert await all_pings(seats["gm"], receiver) == [BOTH, BOTH]


async def test_a_next_encounter_s_first_decision_gets_one_ping_and_the_one_left_behind_none(address, receiver):
    async with serving(address) as venue:
        gm = await waiting_gm(venue, receiver.url, deadline=3600)
        await gm.ask(Webhook(receiver.url + "1/key"))
        await receiver.after(1)
        going_on = messages.Next(example("duel") | {"name": "Again"}, id="once")
        for _ in range(2):
            second = await gm.ask(going_on)
        later = await venue.seat((await venue.host.gm_link(second.encounter)).partition("#")[2])
        assert await all_pings(later, receiver) == [
            "Duel at the ford: over to Aldo, Bren, within 1 hour.",
            "Again: over to Aldo, Bren, within 1 hour.",
        ]


async def test_a_ping_that_was_put_off_is_not_sent_once_the_party_has_left(venue, receiver):
    receiver.statuses, receiver.retry_after = [429], "1800"
    gm = (await by_post(venue, receiver))["gm"]
    await state_when(gm, troubled=True)
    await gm.ask(messages.Next(example("duel") | {"name": "Again"}))
    assert await receiver.after(2) == [BOTH, "Again: over to Aldo, Bren."]
    assert (await venue.node.store.metadata(gm.view.encounter)).notifications == ()


async def test_the_webhook_s_trouble_is_the_campaign_s(venue, receiver):
    receiver.statuses.append(404)
    gm = (await by_post(venue, receiver))["gm"]
    await state_when(gm, troubled=True)
    second = await gm.ask(messages.Next(example("duel")))
    later = await venue.seat((await venue.host.gm_link(second.encounter)).partition("#")[2])
    assert (await later.ask(Webhook()))["trouble"]["cause"] == "removed"


async def test_a_pause_is_told_as_a_pause_and_resuming_pings_those_who_are_waited_for(venue, receiver):
    seats = await by_post(venue, receiver)
    gm = seats["gm"]
    for seat in ("aldo", "bren"):
        await seats[seat].send(script(seat, AVOID) | {"type": "standing_script"})
    await gm.send({"type": "set_pace", "slow": True, "deadline": 1})
    await asyncio.wait_for(gm.until(lambda: gm.view.paused), 30)
    await gm.send({"type": "resume"})
    hurried = "Duel at the ford: over to Aldo, Bren, within 1 second."
    paused = "Duel at the ford: play is paused, since nobody has played for a while. Any player can resume it."
    # Three exchanges are played by default, and play pauses at the deadline of the fourth.
    assert (await receiver.after(7))[:7] == [BOTH, *[hurried] * 4, paused, hurried]


@pytest.mark.parametrize(
    ("status", "cause", "stays"),
    [(400, "refused", True), (302, "refused", True), (403, "removed", False), (404, "removed", False)],
)
async def test_the_gm_sees_why_a_ping_failed_and_a_new_address_gets_it(address, receiver, status, cause, stays):
    receiver.statuses.append(status)
    async with serving(address) as venue:
        gm = (await by_post(venue, receiver))["gm"]
        trouble = (await state_when(gm, troubled=True))["trouble"]
        assert (trouble["cause"], trouble["status"]) == (cause, status)
        assert f"answered {status}" in trouble["message"]
        assert "key" not in trouble["message"]
        async with asyncio.timeout(30):
            while (await gm.ask(Webhook()))["set"] != stays:
                await asyncio.sleep(0.01)
        assert (await gm.ask(Webhook(receiver.url + "2/key")))["trouble"] is None
        assert await all_pings(gm, receiver) == [BOTH, BOTH]
        assert [path for path, _ in receiver.heard[:2]] == ["/hooks/1/key", "/hooks/2/key"]


async def test_a_new_address_does_not_wait_behind_pings_that_the_old_one_put_off(address, receiver):
    receiver.statuses, receiver.retry_after = [429], "1800"
    async with serving(address) as venue:
        gm = (await by_post(venue, receiver))["gm"]
        assert (await state_when(gm, troubled=True))["trouble"]["cause"] == "busy"
        await gm.ask(Webhook(receiver.url + "2/key"))
        assert await all_pings(gm, receiver) == [BOTH, BOTH]


async def test_the_old_address_s_late_answer_is_not_held_against_the_new_one(address, receiver):
    receiver.statuses.append(404)
    receiver.answering.clear()
    async with serving(address) as venue:
        gm = await waiting_gm(venue, receiver.url)
        await gm.ask(Webhook(receiver.url + "1/key"))
        await receiver.after(1)
        await gm.ask(Webhook(receiver.url + "2/key"))
        receiver.answering.set()
        assert await all_pings(gm, receiver) == [BOTH, BOTH]
        assert await gm.ask(Webhook()) == {"set": True, "allowed": [receiver.url], "trouble": None}


async def test_trouble_ends_when_a_ping_arrives(venue, receiver):
    receiver.statuses += [503] * 15
    gm = (await by_post(venue, receiver))["gm"]
    assert (await state_when(gm, troubled=True))["trouble"]["cause"] == "busy"
    receiver.statuses.clear()
    assert (await state_when(gm, troubled=False))["set"]


async def test_a_certificate_that_fails_is_named(venue, program, tmp_path):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*certificate(program("openssl"), tmp_path))
    async with await asyncio.start_server(lambda *_: None, "127.0.0.1", 0, ssl=context) as server:
        prefix = f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}/hooks/"
        gm = await waiting_gm(venue, prefix)
        await gm.ask(Webhook(prefix + "1/key"))
        assert (await state_when(gm, troubled=True))["trouble"]["cause"] == "certificate"


async def test_an_address_that_is_out_of_reach_or_no_longer_allowed_is_named(venue):
    prefix = f"http://127.0.0.1:{free_port()}/hooks/"
    gm = await waiting_gm(venue, prefix)
    await gm.ask(Webhook(prefix + "1/key"))
    assert (await state_when(gm, troubled=True))["trouble"]["cause"] == "unreachable"
    venue.node.webhooks = ()
    assert (await gm.ask(Webhook()))["trouble"]["cause"] == "not_allowed"
    with pytest.raises(Refused, match="allows pings nowhere"):
        await gm.ask(messages.TestPing())


async def test_a_test_ping_says_how_it_went_and_is_rate_limited(venue, receiver, monkeypatch):
    gm = await waiting_gm(venue, receiver.url, slow=False)
    with pytest.raises(Refused, match="no webhook to test"):
        await gm.ask(messages.TestPing())
    await gm.ask(Webhook(receiver.url + "1/key"))
    receiver.statuses.append(400)
    monkeypatch.setattr("tiltyard.server.handlers.pings.BETWEEN_TESTS", 3600)
    assert (await gm.ask(messages.TestPing()))["trouble"]["status"] == 400
    with pytest.raises(Refused, match="has just been sent"):
        await gm.ask(messages.TestPing())
    monkeypatch.setattr("tiltyard.server.handlers.pings.BETWEEN_TESTS", 0)
    assert (await gm.ask(messages.TestPing()))["trouble"] is None
    assert await receiver.after(2) == [TEST, TEST]


async def test_a_test_that_arrives_after_trouble_is_followed_by_the_ping_that_was_lost(venue, receiver):
    receiver.statuses.append(400)
    gm = (await by_post(venue, receiver))["gm"]
    await state_when(gm, troubled=True)
    await gm.ask(messages.TestPing())
    assert await all_pings(gm, receiver) == [BOTH, TEST, BOTH]


async def test_in_a_forum_channel_the_first_ping_starts_a_post_and_the_rest_go_there(venue, receiver):
    receiver.statuses, receiver.bodies = [400, 200], [{"code": 220001}, {"id": "5", "channel_id": "77"}]
    await all_pings((await by_post(venue, receiver))["gm"], receiver)
    assert [(path, body.get("thread_name")) for path, body in receiver.heard] == [
        ("/hooks/1/key", None),
        ("/hooks/1/key?wait=true", "Tiltyard"),
        ("/hooks/1/key?thread_id=77", None),
    ]


async def test_the_command_line_tests_the_webhook_and_takes_a_day_and_a_half(venue, receiver, monkeypatch):
    monkeypatch.setattr("tiltyard.server.handlers.pings.BETWEEN_TESTS", 0)
    venue.node.webhooks = (receiver.url,)
    link = venue.host.link_to((await venue.host.create(example("duel"))).seats["gm"])

    async def pace(*words):
        ran = await asyncio.to_thread(tiltyard, "pace", link, *words)
        return ran.returncode, ran.stdout + ran.stderr

    status, said = await pace("--webhook", receiver.url + "1/key", "--test")
    assert (status, said.splitlines()[-1]) == (0, "The test ping was delivered.")
    receiver.statuses.append(404)
    status, said = await pace("--test")
    assert status == 1
    assert "Pings are not arriving. The webhook answered 404" in said
    _, said = await pace("--slow", "--deadline", "1.5d")
    assert "with 36 hours to answer" in said
    assert "answered 404" in said
