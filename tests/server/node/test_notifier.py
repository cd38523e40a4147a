import asyncio
import json
import logging
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from tests.duelling import AVOID, script
from tests.kit import example
from tests.live import ENVIRONMENT, serving
from tiltyard.clients.client import Refused
from tiltyard.server.protocol.messages import Webhook
from tiltyard.server.transport import webhooks


class Receiver(ThreadingHTTPServer):
    """Answers with each of `statuses` in turn, then with 204."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hooks/"
        self.heard, self.statuses, self.answering = [], [], Event()
        self.retry_after = "0.05"
        self.answering.set()

    async def after(self, count):
        async with asyncio.timeout(30):
            while len(self.heard) < count:
                await asyncio.sleep(0.01)
        return [body.get("content") for _, body in self.heard]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.heard.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        self.server.answering.wait()
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.send_header("Retry-After", self.server.retry_after)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver(monkeypatch):
    monkeypatch.setattr("tiltyard.server.node.notifier.SPACING", 0.01)
    with Receiver() as receiver:
        Thread(target=receiver.serve_forever, args=[0.01]).start()
        yield receiver
        receiver.answering.set()
        receiver.shutdown()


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
        "Duel at the ford: over to Aldo.",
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


async def test_a_webhook_that_is_gone_is_removed(venue, receiver):
    receiver.statuses.append(404)
    gm = (await by_post(venue, receiver))["gm"]
    async with asyncio.timeout(30):
        while (await gm.ask(Webhook()))["set"]:
            await asyncio.sleep(0.01)
    assert len(receiver.heard) == 1


async def test_no_log_has_a_webhook_s_address_at_any_level(receiver, caplog):
    caplog.set_level(logging.DEBUG)
    assert await webhooks.post(receiver.url + "1/s3cret", "Hello.") == (204, 0.05)
    assert caplog.records
    assert "s3cret" not in caplog.text


async def test_a_webhook_is_called_through_the_proxy_unless_its_host_is_exempt(receiver, monkeypatch):
    """The receiver plays both parts. A proxy is asked for the whole address, and a webhook only for the path."""
    monkeypatch.setenv("http_proxy", f"127.0.0.1:{receiver.server_port}")
    for exempt in ("localhost", "127.0.0.1"):
        monkeypatch.setenv("no_proxy", exempt)
        await webhooks.post(receiver.url + "1", "Hello.")
    assert [path for path, _ in receiver.heard] == [receiver.url + "1", "/hooks/1"]


@pytest.mark.parametrize(
    ("start", "more", "status"),
    [
        (b"HTTP/1.1 200 OK\r\nContent-Length: 999999999\r\n\r\n", b"x", 200),
        (b"HTTP/1.1 200 OK\r\nSlow: ", b"x", 0),
        (b"Not HTTP at all\r\n\r\n", b"", 0),
    ],
    ids=["endless body", "endless header", "garbage"],
)
async def test_an_answer_that_never_ends_is_not_waited_for(monkeypatch, start, more, status):
    async def trickle(reader, writer):
        await reader.readuntil(b"}")
        writer.write(start)
        while not writer.is_closing() and more:
            writer.write(more)
            await asyncio.sleep(0.02)
        writer.close()

    monkeypatch.setattr(webhooks, "ANSWER_WITHIN", 2)
    async with await asyncio.start_server(trickle, "127.0.0.1", 0) as server, asyncio.timeout(30):
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/hooks/1"
        assert await webhooks.post(url, "Hello.") == (status, 0)


def test_a_node_that_calls_no_webhook_does_not_load_the_http_library():
    code = "import sys, tiltyard.server.app; print('httpx' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], env=ENVIRONMENT, text=True) == "False\n"


async def test_only_the_host_allows_destinations(venue, receiver):
    gm = await venue.seat((await venue.host.create(example("duel"))).seats["gm"])
    with pytest.raises(Refused, match="allows pings nowhere"):
        await gm.ask(Webhook(receiver.url + "1/key"))


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://chat.example/hooks/1/a-b_c", True),
        ("https://CHAT.example/hooks/1?thread_id=2", True),
        ("https://chat.example/hooks-other/1", False),
        ("https://chat.example/hooks/../admin", False),
        ("https://chat.example/hooks/%2e%2e/admin", False),
        ("https://chat.example.other.example/hooks/1", False),
        ("https://chat.example@other.example/hooks/1", False),
        ("https://chat.example:8443/hooks/1", False),
        ("http://chat.example/hooks/1", False),
    ],
)
def test_an_address_must_lie_under_an_allowed_prefix(url, allowed):
    assert webhooks.allowed(url, ["https://chat.example/hooks"]) == allowed


def test_a_name_smuggles_in_no_mention_or_link():
    name = "@everyone <!channel> <@1> [x](https://a.example) &"
    assert webhooks.payload("https://chat.example/hooks/1", name) == {
        "content": "@\u200beveryone \\<!channel\\> \\<@\u200b1\\> \\[x\\](https:\u200b//a.example) &",
        "allowed_mentions": {"parse": []},
        "flags": 4,
    }
    assert webhooks.payload("https://chat.example/hooks/1/slack", name) == {
        "text": "@\u200beveryone &lt;!channel&gt; &lt;@\u200b1&gt; [x](https:\u200b//a.example) &amp;",
        "mrkdwn": False,
        "unfurl_links": False,
    }
    assert len(webhooks.payload("https://chat.example/hooks/1", "*" * 5000)["content"]) == 2000


async def test_a_deadline_fires_once_across_a_restart_and_two_nodes(tmp_path):
    store = tmp_path / "log.db"
    async with serving(store) as venue:
        seats = (await venue.host.create(example("duel"), seed=1)).seats
        gm, aldo = await venue.seat(seats["gm"]), await venue.seat(seats["aldo"])
        await aldo.send(script("aldo", AVOID), aldo.prompts[0].id)
        await gm.send({"type": "set_pace", "slow": True, "deadline": 1})
    async with serving(store) as one, serving(store), asyncio.timeout(30):
        while (await one.host.encounters())[0].seq == gm.seq:
            await asyncio.sleep(0.05)
        entries = (await one.wire(seats["gm"])).entries
    first_exchange = [entry for entry in entries if entry["seq"] <= gm.seq + 2]
    fired = [event for entry in first_exchange for event in entry["events"] if event["type"] == "ActedFor"]
    assert fired == [{"type": "ActedFor", "seat": "bren", "how": "deadline"}]
