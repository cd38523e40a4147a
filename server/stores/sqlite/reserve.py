"""Holds back room on the disk, so that a full store can still delete.

A delete is itself a write to the log, and emptying the log makes the file grow. So a write is taken only if the file
could grow to hold it, with some room to spare. That room is held by a file of padding, which is given up when needed.
"""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from tiltyard.server.stores.base import Full
from tiltyard.server.stores.sqlite.schema import FULL, beside

SPARE = 128 * 1024
"""Bytes that only deleting may use."""
HEADROOM = 128 * 1024
"""With less room than this beyond the reserve, an ordinary commit may not fit."""
_PIECE = 16 * 1024


def _largest_file() -> int:
    if sys.platform != "win32":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_FSIZE)[0]
        if limit != resource.RLIM_INFINITY:
            return limit
    return sys.maxsize


class Reserve:
    def __init__(self, path: Path) -> None:
        self._folder = path.parent
        handle = os.open(beside(path, "-reserve"), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        self._padding = os.fdopen(handle, "ab", buffering=0)

    def reserve_for(self, store_size: int, file_size: int) -> None:
        """Raises `Full` unless the file can grow to the store's size, with room to spare."""
        if store_size + SPARE > _largest_file():
            raise Full(FULL)
        try:
            while self._size() < store_size - file_size + SPARE:
                # Zeros would take no room on a disk that compresses.
                self._padding.write(os.urandom(_PIECE))
        except OSError:
            raise Full(FULL) from None

    def require_headroom(self, store_size: int) -> None:
        """Raises `Full` if there is too little room beside the reserve for play to go on."""
        if store_size + SPARE + HEADROOM > _largest_file() or shutil.disk_usage(self._folder).free < HEADROOM:
            raise Full(FULL)

    def release(self) -> None:
        with suppress(OSError):
            self._padding.truncate(0)

    def reset(self) -> None:
        """For when the log is empty: only the room to spare is needed."""
        with suppress(OSError, Full):
            if self._size() > SPARE:
                self._padding.truncate(SPARE)
            self.reserve_for(0, 0)

    def _size(self) -> int:
        return os.fstat(self._padding.fileno()).st_size

    def close(self) -> None:
        self._padding.close()
