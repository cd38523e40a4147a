"""The table as the server has it, over sockets of the tapper's own. They also play for those who have no page."""

import json
from contextlib import ExitStack
from itertools import count

from websockets.sync.client import connect

from tests.web.kit import PATIENCE


class Seat:
    def __init__(self, socket, token):
        self._socket, self._ids = socket, count()
        self.token = token
        self.entries = {}
        socket.send(json.dumps({"type": "join", "token": token, "recent": 0}))
        self.refresh()

    def ask(self, message):
        id = f"tapper-{next(self._ids)}"
        self._socket.send(json.dumps(message | {"id": id}))
        while (frame := json.loads(self._socket.recv(PATIENCE / 1000))).get("id") != id:
            self._follow(frame)
        return frame

    def _follow(self, frame):
        assert frame["type"] in ("state", "update"), frame
        self.seq, self.prompts = frame["seq"], frame.get("prompts", [])
        self.entries |= {entry["seq"]: entry for entry in frame.get("entries", ())}
        self.view = frame.get("view") or _changed(self.view, frame.get("changes", ()))

    def refresh(self):
        """The server answers in turn, so every update has come by the time that the answer does."""
        self.ask({"type": "ping"})
        return self

    def command(self, command, prompt=None):
        return self.ask({"type": "command", "command": command, "prompt": prompt})

    def answer(self, prompt):
        """As a bot would."""
        drafted = self.ask({"type": "draft", "prompt": prompt["id"]})
        return self.command(drafted["result"]["command"], prompt["id"])


def _changed(view, changes):
    """A new view. The old one is left as it was."""
    for path, *value in changes:
        view = _with(view, path, value)
    return view


def _with(holder, path, value):
    key, *deeper = path
    if deeper:
        return holder | {key: _with(holder[key], deeper, value)}
    return holder | {key: value[0]} if value else {name: each for name, each in holder.items() if name != key}


class Seats(ExitStack):
    """Every seat of a new encounter."""

    def __init__(self, club, encounter):
        super().__init__()
        tokens = club.create(encounter)
        address = club.server.url.replace("http", "ws", 1) + "ws"
        self.by_name = {
            name: Seat(self.enter_context(connect(address, max_size=None, max_queue=None, proxy=None)), token)
            for name, token in tokens.items()
            if name not in ("spectator", "invitation")
        }
        self.gm = self.by_name["gm"]
        self.players = [name for name in self.by_name if name != "gm"]

    def waiting(self):
        """Each seat that play waits for, with its prompt."""
        names = sorted({ask["seat"] for ask in self.gm.refresh().view["waiting"].values()} & set(self.by_name))
        return [
            (name, prompt)
            for name in names
            for prompt in self.by_name[name].refresh().prompts
            if not prompt.get("hidden")
        ]
