"""Checks a log with no server: the hash chain and seals, each die against its seed, each commit against the rules.

Each check is ok, failed, or sealed (it cannot be made, and says why). Only a failure exits with 1.

examples:
  tiltyard verify duel.jsonl
  tiltyard verify duel.jsonl --receipt 12:9f2c41d07be3a6f5      the log must have that commit
"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from tiltyard.clients.cli.console import show, show_json
from tiltyard.clients.cli.inputs import input_file
from tiltyard.domain.audit.verify import verify_file


def receipt(text: str) -> tuple[int, str]:
    if not (found := re.fullmatch(r"#?([1-9][0-9]{0,9}):([0-9a-f]{16,64})", text.strip().lower())):
        raise ArgumentTypeError("a receipt is N:HASH, a commit's number and at least 16 digits of its hash")
    return int(found[1]), found[2]


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG")
    parser.add_argument("--receipt", type=receipt, action="append", default=[], metavar="N:HASH", help="one you kept")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> int:
    with input_file(args.log) as file:
        report = verify_file(file, args.receipt)
    if args.json:
        show_json(report)
    else:
        for check in ("chain", "dice", "rules"):
            show(f"{check:<6} {getattr(report, check):<7} {report.reasons.get(check, '')}".rstrip())
        if report.first_bad:
            show(f"The first bad commit is {report.first_bad}.")
    return 1 if report.first_bad else 0
