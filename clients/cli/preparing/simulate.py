"""Has bots play an encounter many times, on every core, and says who wins how often.

examples:
  tiltyard simulate examples/duel.toml --fights 1000
  tiltyard simulate ambush.toml --fights 200 --seed 7 --json
"""

import secrets
import sys
from argparse import ArgumentParser, Namespace

from msgspec.structs import asdict

from tiltyard.clients.cli.console import BadInput, show, show_json, warn
from tiltyard.clients.cli.encounters import read_document, seed_number
from tiltyard.clients.cli.inputs import blaming
from tiltyard.domain.simulation.fights import MAX_FIGHTS, MAX_ROUNDS, Result
from tiltyard.domain.simulation.summary import Share, Summary, summarise
from tiltyard.server.housekeeping.simulating import simulation


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--fights", type=int, default=200, metavar="N", help="how many to play (default: 200)")
    parser.add_argument("--seed", type=seed_number, metavar="N", help="one seed always gives the same answer")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    if not 1 <= args.fights <= MAX_FIGHTS:
        raise BadInput(f"--fights takes a number from 1 to {MAX_FIGHTS:,}.")
    document = read_document(args.file)
    seed = secrets.randbelow(10**6) if args.seed is None else args.seed
    results: list[Result] = []
    with blaming(args.file), simulation(document, args.fights, seed) as played:
        for result in played:
            results.append(result)
            _progress(len(results), args.fights)
    summary = summarise(results)
    if args.json:
        show_json({"seed": seed, **asdict(summary)})
    else:
        show(*_report(summary, seed))


def _progress(done: int, total: int) -> None:
    line = f"{done:,} of {total:,} fights"
    if sys.stderr.isatty():
        print(f"\r{line}", end="\n" if done == total else "", file=sys.stderr, flush=True)
    elif done * 10 // total > (done - 1) * 10 // total:  # Another tenth is done.
        warn(line)


def _report(summary: Summary, seed: int) -> list[str]:
    length = summary.length
    sides = [(side.side, _percent(side.wins), _percent(side.loses_someone)) for side in summary.sides]
    combatants = [
        (one.name, _percent(one.falls), f"{one.wounds:.1f}", f"{one.strain:.1f}") for one in summary.combatants
    ]
    columns = 4 if any(one.strain for one in summary.combatants) else 3
    stopped = f" {summary.unfinished:,} were stopped as draws after {MAX_ROUNDS}." if summary.unfinished else ""
    return [
        f"{summary.fights:,} fights with --seed {seed}. In brackets, 95% intervals.",
        "",
        *_table([("Side", "Wins", "Loses someone"), *sides, ("(draw)", _percent(summary.draws), "")]),
        "",
        *_table([row[:columns] for row in (("Combatant", "Falls", "Mean wounds", "Mean strain"), *combatants)]),
        "",
        f"Length in {length.unit}s: mean {length.mean:.1f}, median {length.median:g}, "
        f"from {length.shortest} to {length.longest}.{stopped}",
        summary.caveat,
    ]


def _percent(share: Share) -> str:
    return f"{share.rate:.1%} ({share.low:.1%} to {share.high:.1%})"


def _table(rows: list[tuple[str, ...]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
