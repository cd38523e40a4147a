"""Writes the file that `--out` or `--html` names: whole or not at all, and never by mistake over something else."""

import os
import re
import secrets
import stat
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path

from tiltyard.clients.cli.console import BadInput, show, warn

PRIVATE = 0o600

_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/(self|\d+)/fd/\d+")
"""These may lead to a plain file that the shell has opened, which must be written to and not swapped for another."""


def force_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace a file that would otherwise be refused")


class Output:
    """Made before any work is done, so that a path that cannot be written is refused at once."""

    def __init__(self, path: str, force: bool, source: str = "") -> None:
        """`source` is the file that is being read, which even `force` does not replace."""
        self.path, self._force = path, force
        self._file = Path(os.path.realpath(path))
        try:
            is_special = Path(path).exists() and not Path(path).is_file()
            self._is_stream = is_special or bool(_DESCRIPTOR.fullmatch(str(Path(path).absolute())))
            self._require_writable(source)
        except OSError as error:
            raise self._unwritable(error.strerror) from None

    def _require_writable(self, source: str) -> None:
        path, folder = Path(self.path), self._file.parent
        if path.is_dir() or self.path.endswith("/") or not (self._is_stream or folder.is_dir()):
            raise self._unwritable("it is a folder, or its folder does not exist")
        if source and path.is_file() and Path(source).exists() and path.samefile(source):
            raise BadInput(f"{self.path} is the file that is being read. Give the new one another name.")
        if not self._is_stream and not os.access(folder, os.W_OK):
            raise self._unwritable("its folder is read-only")
        if self.is_taken and _is_write_protected(path):
            raise self.refusal("is write-protected")

    @property
    def is_taken(self) -> bool:
        """Whether there is something at the path that the caller must first show is safe to replace."""
        return not (self._force or self._is_stream) and self._file.is_file() and self._file.stat().st_size > 0

    def refusal(self, reason: str) -> BadInput:
        return BadInput(
            f"{self.path} {reason}, so it is left as it is. Name another file, or add --force to replace it."
        )

    def write(self, parts: Iterable[bytes], private: bool) -> None:
        """A `private` file holds secrets, so only its owner may read it."""
        try:
            if self._is_stream:
                self._append_to_stream(parts, private)
            else:
                self._replace(parts, private)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise self._unwritable(error.strerror) from None

    def tell(self, *lines: str) -> None:
        """Prints to standard output, unless that is where the file went."""
        went_there = self._is_stream and os.path.samestat(Path(self.path).stat(), os.fstat(1))
        (warn if went_there else show)(*lines)

    def _append_to_stream(self, parts: Iterable[bytes], private: bool) -> None:
        with Path(self.path).open("ab") as stream:
            if private and stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
                os.fchmod(stream.fileno(), PRIVATE)
            stream.writelines(parts)

    def _replace(self, parts: Iterable[bytes], private: bool) -> None:
        draft = self._file.with_name(f".tiltyard-{secrets.token_hex(8)}.part")
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, PRIVATE if private else 0o666)
        try:
            with os.fdopen(descriptor, "wb") as file:
                if self._file.exists() and not private:
                    os.fchmod(descriptor, stat.S_IMODE(self._file.stat().st_mode))
                file.writelines(parts)
                file.flush()
                os.fsync(descriptor)
            draft.replace(self._file)
        finally:
            draft.unlink(missing_ok=True)
        _sync_folder(self._file.parent)

    def _unwritable(self, cause: str | None) -> BadInput:
        return BadInput(f"{self.path} cannot be written: {cause}.")


def _is_write_protected(path: Path) -> bool:
    """The mode counts too, since the superuser has access to anything."""
    return not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.R_OK | os.W_OK))


def _sync_folder(folder: Path) -> None:
    """A file's new name is on the disk only once its folder is."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
