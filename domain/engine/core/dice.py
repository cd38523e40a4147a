"""Dice that nobody can predict and anybody can check afterwards."""

import hmac
from hashlib import sha256

_SPAN = 2**64


def face_of(seed: str, entropy: str, counter: int, sides: int) -> int:
    """The face, from 1, of the stream's die number `counter`."""
    # Numbers past the last whole multiple of `sides` would favour the low faces, so they are drawn again.
    fair = _SPAN - _SPAN % sides
    attempt = 0
    while True:
        digest = hmac.digest(seed.encode(), f"{entropy}{counter}:{attempt}".encode(), "sha256")
        if (number := int.from_bytes(digest[:8], "big")) < fair:
            return number % sides + 1
        attempt += 1


def derived_seed(source: str, stream: str) -> str:
    """A seed for an encounter whose dice are meant to repeat."""
    return sha256(f"{stream}:{source}".encode()).hexdigest()
