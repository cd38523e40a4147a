"""Serves the browser table, /ws, /healthz and /metrics on one port.

examples:
  tiltyard serve                        this machine only, keeping everything in your own store
  tiltyard serve --host 0.0.0.0         let phones on the same Wi-Fi in
  tiltyard serve --store redis://HOST   one of several nodes; see docs/operations.md
"""

import asyncio
import errno
import gc
import logging
import os
import re
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from math import isfinite
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path

from tiltyard.clients.cli.console import BadInput, show, warn
from tiltyard.clients.cli.local_servers import LocalServer, noted
from tiltyard.clients.links import Link
from tiltyard.events.commit import LogError
from tiltyard.server.app import Running, Settings, running
from tiltyard.server.housekeeping import host_keys
from tiltyard.server.limits import Limits
from tiltyard.server.logs import log_to_stderr
from tiltyard.server.stores.base import Store, Unavailable
from tiltyard.server.stores.records import is_record

SPARE_FILES = 256
STORE_NAME = "tiltyard.db"

log = logging.getLogger("tiltyard")


def port_number(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def rate(text: str) -> float:
    if not isfinite(number := float(text)) or number < 0:
        raise ArgumentTypeError(f"{text!r} is not a number from 0 up")
    return number


def count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def site(text: str) -> str:
    """As a browser writes it in `Origin`: lower case, and no port that its scheme implies."""
    found = re.fullmatch(r"(https?)://([\w.-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?/?", text.strip().lower(), re.ASCII)
    if not found:
        raise ArgumentTypeError(f"{text!r} is not a site such as https://tiltyard.example.org, with no path")
    scheme, host, port = found.groups()
    implied = port is None or int(port) == {"http": 80, "https": 443}[scheme]
    return f"{scheme}://{host}" if implied else f"{scheme}://{host}:{port}"


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=port_number, default=8765, help="0 takes any free one (default: %(default)s)")
    parser.add_argument(
        "--store",
        help="a SQLite file, redis://... or rediss://... (default: TILTYARD_STORE, or ./tiltyard.db if there is one, "
        "or else tiltyard.db in your user's data folder)",
    )
    parser.add_argument(
        "--new-host-key", action="store_true", help="make a new host link, and end every earlier one of this store"
    )
    parser.add_argument(
        "--rate-limit",
        type=rate,
        default=Limits().rate,
        metavar="N",
        help="commands a second for each seat, 0 for no limit (default: %(default)s)",
    )
    parser.add_argument(
        "--max-connections",
        type=count,
        default=Limits().connections,
        metavar="N",
        help="websockets that this node takes at once (default: %(default)s)",
    )
    parser.add_argument(
        "--public-url",
        type=site,
        default=os.environ.get("TILTYARD_PUBLIC_URL") or None,
        metavar="URL",
        help="where players reach it through a proxy (default: TILTYARD_PUBLIC_URL)",
    )
    parser.add_argument("--origin", type=site, action="append", default=[], help="another site whose pages may connect")
    parser.add_argument(
        "--allow-webhook",
        action="append",
        default=[],
        metavar="PREFIX",
        help="let GMs send pings to addresses that start so, such as https://discord.com/api/webhooks/",
    )


def run(args: Namespace) -> None:
    key = os.environ.get(host_keys.VARIABLE, "")
    store = args.store or usual_store()
    settings = Settings(
        store=store,
        host=args.host,
        port=args.port,
        host_key=key,
        new_host_key=args.new_host_key,
        public_url=f"{args.public_url}/" if args.public_url else "",
        origins=tuple(args.origin),
        webhooks=tuple(args.allow_webhook),
        limits=Limits(rate=args.rate_limit, connections=_connections_that_fit(args.max_connections)),
    )

    @asynccontextmanager
    async def greet(server: Running) -> AsyncIterator[None]:
        url = settings.public_url or server.url
        show(f"Tiltyard is serving at {url}")
        if key:
            show(f"The host key is the one in {host_keys.VARIABLE}.")
        else:
            _give_host_link(Link(url, host_key=server.host_key))
        show(f"Games are kept in {store_name(store)}, which {await _how_many_games(server.node.store)}.")
        if not settings.public_url:
            show(how_phones_get_in(server))
        yield

    serve_until_stopped(settings, greet, logging.INFO)


async def _how_many_games(store: Store) -> str:
    try:
        encounters = sum(not is_record(listing.encounter) for listing in await store.listings())
        return f"has {encounters or 'none'} so far"
    except Unavailable:
        return "cannot be read just now: the log says why"


def usual_store() -> str:
    """The same from whichever folder the server starts, unless that folder has a store of its own."""
    if named := os.environ.get("TILTYARD_STORE"):
        return named
    if Path(STORE_NAME).exists():
        return STORE_NAME
    folder = user_data_path("tiltyard", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"The store cannot be kept in {folder}: {error.strerror}. Name one in TILTYARD_STORE.") from None
    return str(folder / STORE_NAME)


def store_name(store: str) -> str:
    """Its whole path, or its address with no password."""
    if "://" not in store:
        return str(Path(store).expanduser().resolve())
    parts = urlsplit(store)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _give_host_link(link: Link) -> None:
    """Only to a terminal. Anything else may be a log, which others read and which outlives the server."""
    line = f"Host link, to create encounters (keep it to yourself): {link}"
    if sys.stdout.isatty():
        show(line)
    elif sys.stderr.isatty():
        warn(line)
    else:
        show(
            f"The host link is not written to a log. On this machine, `tiltyard link --server {link.server}` prints it."
        )


def _connections_that_fit(connections: int) -> int:
    """Asks for enough open files, and returns how many connections fit. One more would get no answer at all."""
    if sys.platform == "win32":
        return connections
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = connections + SPARE_FILES
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return connections
    with suppress(ValueError, OSError):
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), hard)
        )
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return min(connections, max(files - SPARE_FILES, files // 2))


def how_phones_get_in(server: Running) -> str:
    if server.node.addresses:
        return f"Phones on this network can reach it at {' or '.join(server.node.addresses)}"
    return "Only this machine can reach it. To let phones on the same Wi-Fi in, add --host 0.0.0.0"


def serve_until_stopped(
    settings: Settings, around: Callable[[Running], AbstractAsyncContextManager[None]], level: int = logging.WARNING
) -> None:
    """`around` is entered once the server listens, and left before it stops."""

    async def serve() -> None:
        stop = asyncio.Event()
        for number in _stop_signals():
            with suppress(NotImplementedError):
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
        async with running(settings) as server, AsyncExitStack() as on_exit:
            on_exit.enter_context(noted(LocalServer(server.url, settings.public_url)))
            await on_exit.enter_async_context(around(server))
            log.info("serving", extra={"url": server.url, "connections": settings.limits.connections})
            await stop.wait()
            log.info("draining")
        log.info("stopped")

    log_to_stderr(level)
    # Nearly all garbage goes by reference count. At Python's own threshold, the collector mostly revisits live tables.
    gc.set_threshold(20_000)
    # Long work runs in threads. The loop waits for the interpreter this long after each system call, and makes many.
    sys.setswitchinterval(0.0005)
    try:
        with asyncio.Runner(loop_factory=_fastest_loop()) as runner:
            runner.run(serve())
    except (Unavailable, LogError, host_keys.BadKey) as error:
        raise BadInput(str(error)) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        taken = "it is in use. Stop what is serving there, or give another --port"
        why = taken if error.errno == errno.EADDRINUSE else error.strerror
        raise BadInput(f"Cannot listen on {settings.host} port {settings.port}: {why}.") from None


def _stop_signals() -> list[signal.Signals]:
    """Closing the terminal stops the server as cleanly as Ctrl-C does, unless `nohup` asked that it should not."""
    if sys.platform == "win32" or signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        return [signal.SIGINT, signal.SIGTERM]
    return [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


def _fastest_loop() -> Callable[[], asyncio.AbstractEventLoop]:
    try:
        from uvloop import new_event_loop
    except ImportError:
        return asyncio.new_event_loop
    return new_event_loop
