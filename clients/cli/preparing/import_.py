"""Reads characters and adversaries from other tools' files, and prints them as TOML for an encounter file.

It knows Charred, Foundry (Burning Wheel, Genesys, StarWarsFFG), OggDude, Genesys Emporium, SW Adversaries,
GenesysRef and a spreadsheet's CSV. What a file does not say is printed as "?", under a comment that asks for it.
That sheet cannot play until the answer is in its place. Whatever is left out is named on standard error.

examples:
  tiltyard import party.csv > party.toml
  tiltyard import adversaries.json weapons.json --search trooper
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tiltyard.clients.cli.console import BadInput, show_json, warn
from tiltyard.clients.cli.encounters import read_bytes
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.registry import rule_set
from tiltyard.domain.files.importing.batch import import_files
from tiltyard.domain.files.questions import questions_in
from tiltyard.domain.files.toml import toml_lines


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a weapon list may stand among them")
    parser.add_argument("--search", default="", metavar="TEXT", help="only those whose names hold these words")
    parser.add_argument("--json", action="store_true", help="print the combatants and the warnings as JSON")


def run(args: Namespace) -> None:
    # A name that the file system could not decode would not encode as JSON.
    files = [(Path(path).name.encode(errors="replace").decode(), read_bytes(path)) for path in args.files]
    try:
        imported = import_files(files, args.search)
    except Refusal as refusal:
        raise BadInput(refusal.message) from None
    if args.json:
        show_json(imported)
        return
    rules = rule_set(imported.rules)
    # TOML is UTF-8 whatever the terminal's own encoding is, and its lines hold nothing unprintable.
    sys.stdout.buffer.write("\n".join([*toml_lines(rules, imported.combatants), ""]).encode())
    sys.stdout.flush()
    warn(*(f"warning: {warning}" for warning in imported.warnings))
    for sheet in imported.combatants:
        if questions := questions_in(rules, sheet):
            warn(f'{sheet["name"]} cannot play until each "?" is answered:', *(f"  {each.text}" for each in questions))
