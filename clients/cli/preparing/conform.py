"""Checks that an encounter's rule set keeps the engine's promises: defaults, secrecy, replay and correction.

It plays the encounter with bots and with random commands. The exit status is 1 if a promise is broken.

example:
  tiltyard conform examples/duel.toml
"""

from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.console import show
from tiltyard.clients.cli.encounters import read_document, seed_number
from tiltyard.clients.cli.inputs import blaming
from tiltyard.domain.conformance.suite import outcomes
from tiltyard.domain.files.encounter import read_encounter


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--seed", type=seed_number, default=1, metavar="N", help="another seed plays other games")


def run(args: Namespace) -> int:
    with blaming(args.file):
        rules, setup = read_encounter(read_document(args.file))
    status = 0
    for outcome in outcomes(rules, setup, args.seed):
        show(f"{outcome.promise}: {'ok' if outcome.fault is None else f'broken. {outcome.fault}'}")
        status |= outcome.fault is not None
    return status
