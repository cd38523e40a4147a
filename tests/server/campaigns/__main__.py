"""Plays random campaigns on every example, one for each seed.

python -m tests.server.campaigns --seeds 10 --steps 200
"""

import argparse
import asyncio
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from tests import seeding
from tests.kit import ALL_EXAMPLES
from tests.server.campaigns.random_campaign import RandomCampaign


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--example", choices=ALL_EXAMPLES, action="append")
    args, done, failed = parser.parse_args(), Counter(), []
    for seed in range(args.first_seed, args.first_seed + args.seeds):
        for name in args.example or ALL_EXAMPLES:
            seeding.begin(f"{name} {seed}")
            with tempfile.TemporaryDirectory() as folder:
                campaign = RandomCampaign(name, seed, Path(folder), Path(folder, "store.db"))
                try:
                    await campaign.run(args.steps)
                except Exception:
                    failed.append(f"{name}, seed {seed}")
                    print(failed[-1], traceback.format_exc(), *campaign.house.errors, sep="\n", flush=True)
            done += campaign.done + Counter(campaigns=1)
    print(*(f"{count} {what}" for what, count in sorted(done.items())), f"Failed: {failed or 'none'}", sep="\n")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
