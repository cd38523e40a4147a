"""Which servers this user is running here, so that `link`, `list` and the like find one on any port.

Each keeps a note of its address beside the host key, and holds it open and locked. So a killed server's note is known
for what it is.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct

from tiltyard.server.housekeeping.host_keys import key_file

USUAL_SERVER = "http://127.0.0.1:8765"


class LocalServer(Struct, frozen=True):
    url: str
    public_url: str = ""


@contextmanager
def noted(server: LocalServer) -> Iterator[None]:
    """Where the note cannot be written, the server runs without one."""
    with ExitStack() as on_exit:
        with suppress(OSError):
            path = _folder() / str(os.getpid())
            path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(mode=0o700, exist_ok=True)
            for abandoned in (note for note in _notes() if note.stat().st_size and not _is_held(note)):
                abandoned.unlink(missing_ok=True)
            note = path.open("wb", buffering=0)
            on_exit.callback(path.unlink, missing_ok=True)
            on_exit.enter_context(note)
            _lock(note, wait=True)
            note.write(msgspec.json.encode(server))
        yield


def running_here() -> LocalServer:
    """The one on the usual port, or else the latest to start. With none, the usual address."""
    found = []
    for note in _notes():
        with suppress(OSError, msgspec.DecodeError):
            if _is_held(note):
                found.append((note.stat().st_mtime, msgspec.json.decode(note.read_bytes(), type=LocalServer)))
    latest_first = [server for _, server in sorted(found, key=lambda pair: -pair[0])]
    usual = [server for server in latest_first if server.url.rstrip("/") == USUAL_SERVER]
    return [*usual, *latest_first, LocalServer(USUAL_SERVER)][0]


def _folder() -> Path:
    return key_file().parent / "serving"


def _notes() -> list[Path]:
    try:
        return list(_folder().iterdir())
    except OSError:
        return []


def _lock(note: IO[bytes], *, wait: bool) -> None:
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(note, fcntl.LOCK_EX if wait else fcntl.LOCK_SH | fcntl.LOCK_NB)


def _is_held(path: Path) -> bool:
    try:
        if sys.platform == "win32":
            # Windows refuses to rename a file that is open.
            path.rename(path)
        with path.open("rb") as note:
            _lock(note, wait=False)
    except (BlockingIOError, PermissionError):
        return True
    return False
