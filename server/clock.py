"""The time of day as the log and the stores keep it."""

from time import time


def now_ms() -> int:
    return int(time() * 1000)
