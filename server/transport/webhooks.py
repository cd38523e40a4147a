"""Posts a line of text to a Discord or Slack webhook. Its address is a secret, and is never logged."""

import asyncio
import re
import ssl
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import parse_qs, urlsplit

import msgspec

from tiltyard import __version__
from tiltyard.events.codec import UNREADABLE

if TYPE_CHECKING:
    import httpx

ANSWER_WITHIN = 10
"""Seconds for the whole call."""
MAX_CONTENT = 2000
"""Discord's limit. Slack's is higher."""
MAX_ANSWER = 16 * 1024
"""Bytes that are read of an answer's body."""
USER_AGENT = f"DiscordBot (https://tiltyard.invalid, {__version__})"
"""Discord demands this form, with an address. Tiltyard has none, and the server's own is not Discord's business."""
FORUM_POST = "Tiltyard"
"""The title of the post that is started in a forum channel, unless the address has a `thread_name`."""

_SUPPRESS_EMBEDS = 1 << 2
_FORUM_NEEDS_A_THREAD = 220001
"""Discord's error code."""
_LONGEST_RATE_LIMIT = 60
_DISCORD_PATH = re.compile(r"^/api(/v[0-9]+)?/webhooks/")


class Outcome(NamedTuple):
    status: int
    """0 if there was no answer."""
    retry_after: float = 0
    """The seconds for which the receiver asks to be left alone."""
    silence: Literal["", "certificate", "timeout", "unreachable"] = ""
    """Why there was no answer."""
    address: str = ""
    """Where later messages should go, if this one started a post in a forum channel."""

    @property
    def delivered(self) -> bool:
        return 200 <= self.status < 300


class _Answer(msgspec.Struct):
    """What is used of the body of Discord's answer."""

    code: int = 0
    channel_id: str = ""


def allowed(url: str, prefixes: Sequence[str]) -> bool:
    """Whether the address has the scheme and host of one of the prefixes, and a path under that prefix's path."""
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w-]+)*/?(\?[\w=&-]*)?", url, re.ASCII):
        return False
    origin, path = _split(url)
    return any(origin == start and path.startswith(under) for start, under in map(_split, prefixes))


def _split(url: str) -> tuple[str, str]:
    """Discord gives out the same webhook with and without a version in its path, so that is left out."""
    scheme, _, rest = url.partition("://")
    host, _, path = rest.partition("?")[0].partition("/")
    return f"{scheme}://{host}".lower(), _DISCORD_PATH.sub("/api/webhooks/", f"/{path}".rstrip("/") + "/")


def payload(url: str, text: str) -> dict[str, object]:
    """Names stay text: no mention, link or markup can ride in on one."""
    text = " ".join(text.split()).replace("@", "@\u200b").replace("://", ":\u200b//")
    parts = urlsplit(url)
    if (parts.hostname or "").endswith("slack.com"):
        return {"text": _for_slack(text), "mrkdwn": False, "unfurl_links": False}
    if parts.path.rstrip("/").endswith("/slack"):
        # Discord takes Slack's format here, but ignores `mrkdwn` and reads its own markup.
        return {"text": _for_discord(_for_slack(text)), "mrkdwn": False, "unfurl_links": False}
    return {"content": _for_discord(text), "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}


def _for_slack(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _for_discord(text: str) -> str:
    escaped = re.sub(r"[\\*_~`|<>\[\]#]|^-", r"\\\g<0>", text)
    return escaped.encode("utf-16-le")[: 2 * MAX_CONTENT].decode("utf-16-le", "ignore")


async def post(url: str, text: str) -> Outcome:
    """It uses httpx's transport without a client, which would log the address.

    So no redirect is followed either: one could lead to an address that the host did not allow.
    """
    # Loading the library takes a while, and a node that calls no webhook never needs it.
    await asyncio.to_thread(import_module, "httpx")
    import httpx

    try:
        async with await asyncio.to_thread(_transport_to, url) as transport, asyncio.timeout(ANSWER_WITHIN):
            outcome, answer = await _call(transport, url, payload(url, text))
            if answer.code == _FORUM_NEEDS_A_THREAD:
                return await _start_forum_post(transport, url, text)
            return outcome
    except TimeoutError:
        return Outcome(0, silence="timeout")
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
        # The last is httpx's answer to a SOCKS proxy, for which it needs another package.
        return Outcome(0, silence="certificate" if _is_about_the_certificate(error) else "unreachable")


async def _start_forum_post(transport: "httpx.AsyncHTTPTransport", url: str, text: str) -> Outcome:
    """A forum channel takes messages only in its posts. With `wait`, Discord says which one it has made."""
    bare, _, query = url.partition("?")
    [title, *_] = parse_qs(query).get("thread_name", [FORUM_POST])
    body = payload(url, text) | {"thread_name": title}
    outcome, answer = await _call(transport, f"{bare}?wait=true", body, wants_answer=True)
    if outcome.delivered and re.fullmatch("[0-9]{1,20}", answer.channel_id):
        return outcome._replace(address=f"{bare}?thread_id={answer.channel_id}")
    return outcome


async def _call(
    transport: "httpx.AsyncHTTPTransport", url: str, body: dict[str, object], *, wants_answer: bool = False
) -> tuple[Outcome, _Answer]:
    """The answer's body is read only if it is wanted, or may say why the request was bad."""
    import httpx

    request = httpx.Request("POST", url, json=body, headers={"User-Agent": USER_AGENT})
    response, answer = await transport.handle_async_request(request), _Answer()
    try:
        if wants_answer or response.status_code == 400:
            with suppress(*UNREADABLE):
                answer = msgspec.json.decode(await _start_of_body(response), type=_Answer)
    finally:
        await response.aclose()
    return Outcome(response.status_code, wait_asked_for(url, response.headers)), answer


async def _start_of_body(response: "httpx.Response") -> bytes:
    async for start in response.aiter_raw(MAX_ANSWER):
        return start
    return b""


def wait_asked_for(url: str, headers: Mapping[str, str]) -> float:
    """In seconds. Discord's API without a version has given it in milliseconds, which shows in its size."""
    written = headers.get("Retry-After", "")
    wait = float(written) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", written) else 0
    is_unversioned = urlsplit(url).path.startswith("/api/webhooks/")
    return wait / 1000 if is_unversioned and wait > _LONGEST_RATE_LIMIT else wait


def _is_about_the_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _transport_to(url: str) -> "httpx.AsyncHTTPTransport":
    """It goes through the system's proxy for that scheme, unless the system exempts the address. This may block."""
    from urllib.request import getproxies, proxy_bypass

    import httpx

    parts = urlsplit(url)
    proxy = getproxies().get(parts.scheme)
    if not proxy or proxy_bypass(parts.netloc):
        return httpx.AsyncHTTPTransport(verify=_system_certificates())
    return httpx.AsyncHTTPTransport(verify=_system_certificates(), proxy=proxy if "://" in proxy else f"http://{proxy}")


@cache
def _system_certificates() -> ssl.SSLContext:
    """By itself httpx trusts only its own list, which lacks any authority that the host has installed."""
    return ssl.create_default_context()
