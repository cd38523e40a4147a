"""A file on its way to or from one connection, in parts."""

from pathlib import Path
from tempfile import TemporaryDirectory


class Transfer:
    """The file lies in a folder that only the server's user can read. Its methods block."""

    def __init__(self, saving: str = "") -> None:
        self.saving = saving
        """The encounter whose campaign is going out. Empty for a file that is coming in."""
        self.at = 0
        """The bytes that have gone or come."""
        self._folder = TemporaryDirectory(prefix="tiltyard-campaign-", ignore_cleanup_errors=True)
        self.path = Path(self._folder.name) / "campaign.db"

    def read(self, most: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(self.at)
            part = file.read(most)
        self.at += len(part)
        return part

    def write(self, part: bytes) -> None:
        with self.path.open("ab") as file:
            self.at += file.write(part)

    def close(self) -> None:
        self._folder.cleanup()
