"""Bots play over three nodes while seeded faults strike, several at a time. Every log is checked as its game ends.

    python -m tests.operations.faults --faults 1000 --store redis --seed 1

The seed fixes which faults come, in what order and for how long. What they interrupt is up to the scheduler.
"""

import argparse
import asyncio
import sys
import tempfile
import time
from contextlib import nullcontext

from tests.operations.faults.run import FAULTS, Run


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--store", choices=FAULTS, default="redis")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", action="store_true", help="keep the store and the nodes' logs")
    args, began = parser.parse_args(), time.monotonic()
    with nullcontext(tempfile.mkdtemp()) if args.keep else tempfile.TemporaryDirectory() as folder:
        print(f"The store and the nodes' logs are in {folder}", file=sys.stderr)
        async with Run(folder, args.seed, args.store) as run:
            playing = asyncio.create_task(run.findings(args.faults))
            while not (await asyncio.wait([playing], timeout=60))[0]:
                print(f"{run.struck.total()} faults so far", file=sys.stderr)
    findings = playing.result()
    print(f"{run.struck.total()} faults in {time.monotonic() - began:.0f} s: {dict(sorted(run.struck.items()))}")
    print(f"{run.accepted} accepted commands")
    print(*(f"{count} {what}" for what, count in sorted(run.counts.items())), sep="\n")
    print(*findings, f"{len(findings)} findings", sep="\n")
    return bool(findings)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
