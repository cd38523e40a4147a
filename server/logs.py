"""The server's own log: one JSON object a line, with no token, key, password or secret of play."""

import json
import logging
import re
import traceback
from datetime import UTC, datetime

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime", "websocket"}
_CREDENTIALS = re.compile(r"\b[0-9a-f]{32}\b|(?<=://)[^/\s]*(?=@)")
"""A token, or the password in an address. Nothing should log one, and this hides it if something does."""


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
        }
        line |= {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info and (error := record.exc_info[1]):
            # Where it failed, but not its words: those may quote a script or a hidden sheet.
            line["error"] = type(error).__name__
            line["at"] = [f"{at.filename}:{at.lineno} {at.name}" for at in traceback.extract_tb(error.__traceback__)]
        return _CREDENTIALS.sub("[hidden]", json.dumps(line, default=str))


def log_to_stderr(level: int) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("tiltyard").setLevel(level)
