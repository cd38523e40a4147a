"""Measures Tiltyard beside its floors and peers, on Linux. Run it on a quiet machine: all of it takes half an hour."""

from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

from bench.figures import QUICK, Scale
from bench.plot import draw

PARTS = (
    "chat",
    "real_play",
    "split",
    "rebuild",
    "growth",
    "corrections",
    "verifier",
    "stalls",
    "chronicle",
    "start",
    "memory",
)

parser = ArgumentParser("python -m bench", description=__doc__)
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, metavar="PART", help=", ".join(PARTS))
parser.add_argument("--quick", action="store_true", help="show that it all runs; the figures mean nothing")
parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the figures against their targets")
args = parser.parse_args()

figures = []
for part in args.only:
    for found in import_module(f"bench.{part}").measure(QUICK if args.quick else Scale()):
        print(found, flush=True)
        figures.append(found)
if args.plot:
    draw(figures, args.plot)
