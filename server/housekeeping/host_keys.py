"""The keys that create, list and delete encounters. A store holds only their hashes, so no backup holds a key."""

import hmac
import os
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_config_path

from tiltyard.server.housekeeping.own_settings import read_or_clear
from tiltyard.server.stores.base import Store, Unavailable
from tiltyard.server.stores.copying.marks import HOST_KEYS, PLAIN_HOST_KEY
from tiltyard.server.tokens import new_token, token_hash

VARIABLE = "TILTYARD_HOST_KEY"
SHORTEST = 16


class BadKey(Exception):
    """The server has no host key that is safe to start with."""


def key_file() -> Path:
    return user_config_path("tiltyard", appauthor=False) / "host-key"


def saved_key() -> str:
    """Empty if the user has no key file."""
    try:
        return key_file().read_text("utf-8", "replace").strip()
    except OSError:
        return ""


def own_key(given: str) -> str:
    """The key that the host gave, or else the one in this user's key file, which is made if there is none."""
    if 0 < len(given) < SHORTEST:
        raise BadKey(
            f"The key in {VARIABLE} could be guessed. Give it {SHORTEST} random characters or more, "
            "or unset it to have one made."
        )
    if given:
        return given
    if not key_file().exists():
        save_key(new_token(), replace=False)
    if len(key := saved_key()) < SHORTEST:
        raise BadKey(
            f"The host key in {key_file()} cannot be read, or could be guessed. Delete it, and a new one is made."
        )
    return key


def save_key(key: str, *, replace: bool) -> None:
    """Only its owner can read the file, and it appears whole. Of two servers that start together, the first wins."""
    path = key_file()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            print(key, file=draft, flush=True)
            os.fsync(draft.fileno())
            if replace:
                path.unlink(missing_ok=True)
            os.link(draft.name, path)
    except OSError as error:
        raise BadKey(f"The host key cannot be kept in {path}: {error.strerror}. Give one in {VARIABLE}.") from None


class HostKeys:
    """A key that the host gave is the only one that works.

    Without one, the user's key joins those whose hashes the store lists. So a host link still works on another node,
    and after a move to another machine.
    """

    def __init__(self, store: Store, own: str, *, is_given: bool, replaces_others: bool) -> None:
        self._store, self._own = store, own
        self._is_given, self._replaces_others = is_given, replaces_others
        self._accepted = {token_hash(self._own)}
        self._is_listed = False

    def __contains__(self, key: str) -> bool:
        hashed = token_hash(key)
        return any(hmac.compare_digest(hashed, accepted) for accepted in self._accepted)

    async def refresh(self) -> None:
        """Learns the keys of other nodes. Raises `Unavailable` only if the store cannot be read."""
        if self._is_given and self._is_listed:
            return
        listed = await read_or_clear(self._store, HOST_KEYS)
        hashes = set((listed or "").split())
        if not self._is_listed:
            # A store of version 1 kept the key itself.
            if plain := await read_or_clear(self._store, PLAIN_HOST_KEY):
                hashes.add(token_hash(plain))
            if self._replaces_others:
                hashes.clear()
            if not self._is_given:
                hashes.add(token_hash(self._own))
            # A full store must still start, so that the host can delete something. The next refresh tries again.
            with suppress(Unavailable):
                self._is_listed = await self._list(listed, hashes, had_plain_key=bool(plain))
        if not self._is_given:
            self._accepted = {*hashes, token_hash(self._own)}

    async def _list(self, listed: str | None, hashes: set[str], *, had_plain_key: bool) -> bool:
        wanted = " ".join(sorted(hashes)) or None
        if wanted != listed and not await self._store.swap_setting("", HOST_KEYS, listed, wanted):
            return False
        if had_plain_key:
            await self._store.set_setting("", PLAIN_HOST_KEY, None)
        return True
