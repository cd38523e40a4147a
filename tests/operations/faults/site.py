"""One node of the fault run, and ways to ask it things while faults strike."""

import asyncio
import json
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from tests.operations.faults.checker import Finding
from tests.stores.kit import eventually

PATIENCE = 120


class NoAnswer(Exception):
    """The node or its store is down, and the same may be sent again."""


class Site:
    """A node, with a relay to its clients and perhaps one to Redis."""

    def __init__(self, node, port, front, back):
        self.node, self.port, self.front, self.back = node, port, front, back
        self.url = f"http://127.0.0.1:{front.port}/"
        self.borrowed = False
        """A fault is stopping or killing its process."""

    async def start(self):
        """A node that finds its store down exits, so this starts it again as a supervisor would."""
        await patiently(self._start_once, NoAnswer)

    async def _start_once(self):
        self.node.start()
        try:
            await eventually(lambda: self.node.status is not None or '"message": "serving"' in self.node.said)
        except TimeoutError:
            raise Finding(f"a node neither serves nor exits: {self.node.said}") from None
        if self.node.status is not None:
            raise NoAnswer(self.node.said)

    @property
    def errors(self):
        lines = self.node.output.read_text().splitlines()
        logged = [json.loads(line) for line in lines if line.startswith("{") and line.endswith("}")]
        tracebacks = [{"message": line} for line in lines if line.startswith("Traceback")]
        return [*tracebacks, *(line for line in logged if line["level"] in ("error", "critical"))]

    async def ask_once(self, *messages):
        """The replies, up to the first that is an error. It goes past the relay."""
        replies = []
        try:
            async with connect(f"ws://127.0.0.1:{self.port}/ws", max_size=None, proxy=None, close_timeout=0) as socket:
                for message in messages:
                    await socket.send(json.dumps(message))
                    while (reply := json.loads(await socket.recv()))["type"] == "update":
                        pass
                    if reply.get("retry"):
                        raise NoAnswer(reply["message"])
                    replies.append(reply)
                    if "code" in reply:
                        break
        except (OSError, WebSocketException) as error:
            raise NoAnswer(repr(error)) from None
        return replies

    async def ask(self, *messages):
        return await patiently(lambda: self.ask_once(*messages), NoAnswer)


async def patiently(attempt, *passing):
    """Tries again for as long as it meets one of the passing troubles."""
    trouble = None
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE):
            while True:
                try:
                    return await attempt()
                except passing as error:
                    trouble = error
                await asyncio.sleep(0.1)
    raise TimeoutError(f"it never passed: {trouble}")
