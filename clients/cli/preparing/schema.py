"""Prints the JSON Schema of an encounter file, with which an editor can complete and check one.

example:
  tiltyard schema > encounter.schema.json
"""

from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.console import show_json
from tiltyard.domain.files.schema import encounter_schema


def arguments(parser: ArgumentParser) -> None:
    pass


def run(args: Namespace) -> None:
    show_json(encounter_schema())
