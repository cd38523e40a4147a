"""An encounter file, checked here so that its faults are told as the file's and not as a server's refusal."""

from argparse import ArgumentTypeError
from typing import Any

from tiltyard.clients.cli.inputs import blaming, read_document
from tiltyard.domain.engine.journal import written_out
from tiltyard.domain.files.encounter import read_encounter, try_out


def seed_number(text: str) -> int:
    if not -(2**63) <= (seed := int(text)) < 2**63:
        raise ArgumentTypeError("a seed has 64 bits at most")
    return seed


def checked_encounter(path: str) -> dict[str, Any]:
    with blaming(path):
        rules, setup = read_encounter(read_document(path))
        try_out(rules, setup)
    return written_out(setup)
