"""What the commands that read an encounter file, or another tool's file, share."""

from argparse import ArgumentTypeError
from typing import Any

from tiltyard.clients.cli.console import BadInput, warn
from tiltyard.clients.cli.inputs import blaming, input_file
from tiltyard.domain.engine.journal import written_out
from tiltyard.domain.files.documents import MAX_FILE_BYTES, document_of, too_big
from tiltyard.domain.files.encounter import read_encounter, try_out


def seed_number(text: str) -> int:
    if not -(2**63) <= (seed := int(text)) < 2**63:
        raise ArgumentTypeError("a seed has 64 bits at most")
    return seed


def read_bytes(path: str) -> bytes:
    data = bytearray()
    with input_file(path) as file:
        # In parts, since `read(MAX_FILE_BYTES)` asks for that much memory however small the file is.
        while part := file.read(2**20):
            data += part
            if len(data) > MAX_FILE_BYTES:
                raise BadInput(f"{path}: {too_big(MAX_FILE_BYTES)}")
    return bytes(data)


def read_document(path: str) -> object:
    """TOML or JSON, as plain values. An encoding that was guessed is told on standard error."""
    warnings: list[str] = []
    with blaming(path):
        document = document_of(read_bytes(path), warnings)
    warn(*(f"warning: {path}: {warning}" for warning in warnings))
    return document


def checked_encounter(path: str) -> dict[str, Any]:
    """It is checked here, so that its faults are told as the file's and not as a server's refusal."""
    with blaming(path):
        rules, setup = read_encounter(read_document(path))
        try_out(rules, setup)
    return written_out(setup)
