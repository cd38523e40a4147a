"""Posts a line of text to a Discord or Slack webhook. Its address is a secret, and is never logged."""

import asyncio
import re
import ssl
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from tiltyard import __version__

if TYPE_CHECKING:
    import httpx

ANSWER_WITHIN = 10
"""Seconds for the whole call."""
MAX_CONTENT = 2000
"""Discord's limit. Slack's is higher."""
_SUPPRESS_EMBEDS = 1 << 2


class Outcome(NamedTuple):
    status: int
    """0 if there was no answer."""
    retry_after: float = 0
    """The seconds for which the receiver asks to be left alone."""


def allowed(url: str, prefixes: Sequence[str]) -> bool:
    """Whether the address has the scheme and host of one of the prefixes, and a path under that prefix's path."""
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w-]+)*/?(\?[\w=&-]*)?", url, re.ASCII):
        return False
    origin, path = _split(url)
    return any(origin == start and path.startswith(under) for start, under in map(_split, prefixes))


def _split(url: str) -> tuple[str, str]:
    scheme, _, rest = url.partition("://")
    host, _, path = rest.partition("?")[0].partition("/")
    return f"{scheme}://{host}".lower(), f"/{path}".rstrip("/") + "/"


def payload(url: str, text: str) -> dict[str, object]:
    """Names stay text: no mention, link or markup can ride in on one."""
    text = " ".join(text.split()).replace("@", "@\u200b").replace("://", ":\u200b//")
    parts = urlsplit(url)
    if (parts.hostname or "").endswith("slack.com") or parts.path.rstrip("/").endswith("/slack"):
        escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return {"text": escaped, "mrkdwn": False, "unfurl_links": False}
    escaped = re.sub(r"[\\*_~`|<>\[\]#]|^-", r"\\\g<0>", text)
    fitted = escaped.encode("utf-16-le")[: 2 * MAX_CONTENT].decode("utf-16-le", "ignore")
    return {"content": fitted, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}


async def post(url: str, text: str) -> Outcome:
    """The body of the answer is never read.

    It uses httpx's transport without a client, which would log the address. So no redirect is followed either: one
    could lead to an address that the host did not allow.
    """
    # Loading the library takes a while, and a node that calls no webhook never needs it.
    await asyncio.to_thread(import_module, "httpx")
    import httpx

    try:
        transport = await asyncio.to_thread(_transport_to, url)
        request = httpx.Request("POST", url, json=payload(url, text), headers={"User-Agent": f"Tiltyard/{__version__}"})
        async with transport, asyncio.timeout(ANSWER_WITHIN):
            response = await transport.handle_async_request(request)
            await response.aclose()
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError):
        # The last is httpx's answer to a SOCKS proxy, for which it needs another package.
        return Outcome(0)
    wait = response.headers.get("Retry-After", "")
    return Outcome(response.status_code, float(wait) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", wait) else 0)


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
