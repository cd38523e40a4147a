"""A stand-in for a chat service's webhook."""

import asyncio
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest


class Receiver(ThreadingHTTPServer):
    """Answers with each of `statuses` in turn, then with 204."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hooks/"
        self.heard, self.statuses, self.answering = [], [], Event()
        self.retry_after = "0.05"
        self.bodies, self.user_agents = [], []
        """The bodies of its next answers, and who each caller said it was."""
        self.answering.set()

    async def after(self, count):
        async with asyncio.timeout(30):
            while len(self.heard) < count:
                await asyncio.sleep(0.01)
        return [body.get("content") for _, body in self.heard]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.heard.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        self.server.user_agents.append(self.headers["User-Agent"])
        self.server.answering.wait()
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.send_header("Retry-After", self.server.retry_after)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        if self.server.bodies:
            self.wfile.write(json.dumps(self.server.bodies.pop(0)).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver(monkeypatch):
    monkeypatch.setattr("tiltyard.server.node.notifier.SPACING", 0.01)
    with Receiver() as receiver:
        Thread(target=receiver.serve_forever, args=[0.01]).start()
        yield receiver
        receiver.answering.set()
        receiver.shutdown()
