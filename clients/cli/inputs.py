"""Reads the files named on a command line. Whatever goes wrong is `BadInput`, with the path and the cause."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tiltyard.clients.cli.console import BadInput, warn
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.files.documents import MAX_FILE_BYTES, document_of, too_big


def read_bytes(path: str | Path) -> bytes:
    """The path "-" is standard input."""
    try:
        if str(path) == "-":
            data = _read_past(sys.stdin.buffer, MAX_FILE_BYTES)
        elif Path(path).is_dir():
            raise BadInput(f"{path}: This is a folder. Name a file in it.")
        else:
            with Path(path).open("rb") as file:
                data = _read_past(file, MAX_FILE_BYTES)
    except FileNotFoundError:
        raise BadInput(f"{path}: There is no such file.") from None
    except OSError as error:
        raise BadInput(f"{path}: The file cannot be read: {error.strerror or error}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"{path}: {too_big(MAX_FILE_BYTES)}")
    return data


def _read_past(file: BinaryIO, limit: int) -> bytes:
    """In parts, since `read(limit)` asks for that much memory however small the file is."""
    data = bytearray()
    while len(data) <= limit and (part := file.read(2**20)):
        data += part
    return bytes(data)


def read_document(path: str | Path) -> object:
    """TOML or JSON, as plain values. An encoding that was guessed is told on standard error."""
    warnings: list[str] = []
    with blaming(path):
        document = document_of(read_bytes(path), warnings)
    warn(*(f"warning: {path}: {warning}" for warning in warnings))
    return document


@contextmanager
def blaming(path: str | Path) -> Iterator[None]:
    """Makes a `Refusal` of the file's contents into bad input that names the file."""
    try:
        yield
    except Refusal as refusal:
        raise BadInput(f"{path}: {refusal.message}") from None
