"""Opens the files named on a command line. Whatever goes wrong is `BadInput`, with the path and the cause."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import cast

from tiltyard.clients.cli.console import BadInput
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.commit import LogError


@contextmanager
def input_file(path: str) -> Iterator[BufferedReader]:
    """The path "-" is standard input."""
    try:
        with cast(BufferedReader, sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file, blaming(path):
            yield file
    except FileNotFoundError:
        raise BadInput(f"{path}: There is no such file.") from None
    except IsADirectoryError:
        raise BadInput(f"{path}: This is a folder. Name a file in it.") from None
    except OSError as error:
        raise BadInput(f"{path}: The file cannot be read: {error.strerror or error}.") from None


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """Makes a fault in the file's contents into bad input that names the file."""
    try:
        yield
    except (Refusal, LogError) as fault:
        raise BadInput(f"{path}: {fault}") from None
