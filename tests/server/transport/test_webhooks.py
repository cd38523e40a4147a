import asyncio
import logging
import re
import subprocess
import sys

import pytest

from tests.live import ENVIRONMENT
from tiltyard.server.transport import webhooks
from tiltyard.server.transport.webhooks import Outcome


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
    assert webhooks.payload("https://hooks.slack.com/services/1", name) == {
        "text": "@\u200beveryone &lt;!channel&gt; &lt;@\u200b1&gt; [x](https:\u200b//a.example) &amp;",
        "mrkdwn": False,
        "unfurl_links": False,
    }
    assert len(webhooks.payload("https://chat.example/hooks/1", "*" * 5000)["content"]) == 2000


@pytest.mark.parametrize("prefix", ["https://chat.example/api/webhooks/", "https://chat.example/api/v10/webhooks"])
def test_discord_s_addresses_are_the_same_with_and_without_a_version(prefix):
    paths = ["api/webhooks/1/a", "api/v10/webhooks/1/a", "api/v9/webhooks/1/a/slack", "api/v10/users/1", "api/v10"]
    allowed = [webhooks.allowed(f"https://chat.example/{path}", [prefix]) for path in paths]
    assert allowed == [True, True, True, False, False]


def test_discord_reads_its_own_markup_in_slack_s_format_too():
    sent = webhooks.payload("https://chat.example/api/webhooks/1/a/slack", "||Vex|| *a* [x](y) <!here>")
    assert sent["text"] == r"\|\|Vex\|\| \*a\* \[x\](y) &lt;!here&gt;"


async def test_the_sender_names_itself_as_discord_demands(receiver):
    await webhooks.post(receiver.url + "1", "Hello.")
    assert re.fullmatch(r"DiscordBot \(https://\S+, [0-9.]+\)", receiver.user_agents[0])


@pytest.mark.parametrize(
    ("path", "written", "seconds"),
    [("api/webhooks/1/a", "1500", 1.5), ("api/webhooks/1/a", "2", 2), ("api/v10/webhooks/1/a", "1500", 1500)],
)
async def test_only_the_api_without_a_version_gives_a_wait_in_milliseconds(receiver, path, written, seconds):
    receiver.statuses, receiver.retry_after = [429], written
    assert await webhooks.post(receiver.url.replace("hooks/", path), "Hello.") == Outcome(429, seconds)


async def test_no_log_has_a_webhook_s_address_at_any_level(receiver, caplog):
    caplog.set_level(logging.DEBUG)
    assert await webhooks.post(receiver.url + "1/s3cret", "Hello.") == Outcome(204, 0.05)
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
    ("start", "more", "outcome"),
    [
        (b"HTTP/1.1 200 OK\r\nContent-Length: 999999999\r\n\r\n", b"x", Outcome(200)),
        (b"HTTP/1.1 200 OK\r\nSlow: ", b"x", Outcome(0, silence="timeout")),
        (b"Not HTTP at all\r\n\r\n", b"", Outcome(0, silence="unreachable")),
    ],
    ids=["endless body", "endless header", "garbage"],
)
async def test_an_answer_that_never_ends_is_not_waited_for(monkeypatch, start, more, outcome):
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
        assert await webhooks.post(url, "Hello.") == outcome


def test_a_node_that_calls_no_webhook_does_not_load_the_http_library():
    code = "import sys, tiltyard.server.app; print('httpx' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], env=ENVIRONMENT, text=True) == "False\n"
