"""Taps at random through the examples, and prints each fault and what was done. Exits with 1 if it found any."""

import argparse
import shutil
import sys
from collections import Counter
from itertools import product

from tests.web.kit import chromium
from tests.web.tapper.device import SIZES
from tests.web.tapper.evening import EXAMPLES, Plan, evening


def read_flags():
    parser = argparse.ArgumentParser(prog="python -m tests.web.tapper", description=__doc__)
    parser.add_argument("--example", nargs="+", choices=EXAMPLES, default=EXAMPLES)
    parser.add_argument("--size", nargs="+", choices=list(SIZES), default=list(SIZES))
    parser.add_argument("--seed", nargs="+", type=int, default=[1], help="a run for each, of each example and size")
    parser.add_argument("--steps", type=int, default=500, help="in each run (default: %(default)s)")
    parser.add_argument("--favourite", metavar="PATTERN", help="tap controls with such names more often")
    parser.add_argument("--verbose", action="store_true", help="print every step")
    return parser.parse_args()


def main():
    flags = read_flags()
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        sys.exit("Chromium is not installed.")
    totals = Counter(faults=0)
    with chromium(program) as browser:
        for seed, example, size in product(flags.seed, flags.example, flags.size):
            with evening(browser, Plan(example, size, seed, flags.steps, flags.favourite)) as run:
                for fault in run.faults():
                    totals["faults"] += 1
                    print(fault, flush=True)
            if flags.verbose:
                print(*run.steps, sep="\n")
            print(f"{example}, {size}, seed {seed}: {run.counts['commands']} commands, to round {run.latest_round}")
            totals.update(run.counts, steps=run.step, runs=1)
    for name, count in sorted(totals.items(), key=lambda item: (item[0].startswith("sent "), item[0])):
        print(f"{count:7} {name}")
    sys.exit(totals["faults"] > 0)


if __name__ == "__main__":
    main()
