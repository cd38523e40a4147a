"""Sets how an encounter is played by post: its deadline, and the Discord or Slack webhook that says whose move it is.

examples:
  tiltyard pace 'http://127.0.0.1:8765/#GM_TOKEN' --slow --deadline 24h --webhook https://discord.com/api/webhooks/...
  tiltyard pace 'http://127.0.0.1:8765/#GM_TOKEN' --test   sends a test ping, and says how it went
  tiltyard pace 'http://127.0.0.1:8765/#GM_TOKEN'          back to live play, with no deadline
"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from tiltyard.clients.cli.console import Failure, show
from tiltyard.clients.cli.remote import seat_at, talk
from tiltyard.clients.client import Client
from tiltyard.server.protocol.messages import TestPing, Webhook

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def seconds(text: str) -> int:
    if not (found := re.fullmatch(r"([0-9]{1,7}|[0-9]{0,7}\.[0-9]{1,7}) ?([smhd])", text.strip().lower())):
        raise ArgumentTypeError("a deadline looks like 90s, 10m, 24h or 1.5d")
    exact = float(found[1]) * _SECONDS[found[2]]
    # 0 would be no deadline at all.
    return max(round(exact), 1) if exact else 0


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("link", metavar="LINK", help="the GM's")
    parser.add_argument("--slow", action="store_true", help="play by post, which sends pings")
    parser.add_argument("--deadline", type=seconds, default=0, help="how long a prompt waits before its default")
    parser.add_argument("--webhook", metavar="URL", help="where pings go; '' for nowhere")
    parser.add_argument("--test", action="store_true", help="send a test ping, and fail if it is not delivered")


def run(args: Namespace) -> None:
    talk(_set_pace(seat_at(args.link), args))


async def _set_pace(client: Client, args: Namespace) -> None:
    async with client:
        is_only_about_pings = (args.webhook is not None or args.test) and not (args.slow or args.deadline)
        if not is_only_about_pings:
            accepted = await client.send({"type": "set_pace", "slow": args.slow, "deadline": args.deadline})
            show(*(line.text for entry in client.entries if entry.seq == accepted.seq for line in entry.story))
        # This comes second, so that a new webhook's first ping already has the new deadline.
        webhook = await client.ask(Webhook(args.webhook))
        if is_only_about_pings and args.webhook is not None:
            show(f"Pings go {'to that webhook' if args.webhook.strip() else 'nowhere'}. The pace is as it was.")
        if args.test:
            await _test(client, webhook.get("trouble") if not webhook["set"] else None)
        elif args.slow and (trouble := webhook.get("trouble")):
            show(f"Pings are not arriving. {trouble['message']}")


async def _test(client: Client, removed_for: dict[str, str] | None) -> None:
    """`removed_for` is the trouble of a webhook that is no longer there to test."""
    if trouble := removed_for or (await client.ask(TestPing())).get("trouble"):
        raise Failure(f"Pings are not arriving. {trouble['message']}")
    show("The test ping was delivered.")
