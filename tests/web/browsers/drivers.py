"""Firefox over WebDriver BiDi, and WebKit over classic WebDriver. Playwright drives only its own builds of them."""

import base64
import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager
from itertools import count

import httpx
from websockets.sync.client import connect

from tests.live import free_port

PATIENCE = 90
# Firefox looks up no name, so it reaches nothing but the test's server.
FIREFOX_SETTINGS = 'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'
# The toolbar of WebKit's own browser would keep its window wider than a phone.
WEBKIT_THEME = "* { min-width: 0; padding: 0; margin: 0; } entry, label { font-size: 3px; }"


def eventually(attempt, what, despite=()):
    """The first result that is true."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        try:
            if result := attempt():
                return result
        except despite:
            pass
        time.sleep(0.05)
    raise AssertionError(f"Waited in vain for {what}.")


@contextmanager
def running(command, home):
    """Ends the program, and all that it has started."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}
    with (home / "output.txt").open("w") as output:
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output, start_new_session=True)
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)
            process.wait()


class Firefox:
    def __init__(self, socket):
        self.socket, self.ids = socket, count()
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        id = next(self.ids)
        self.socket.send(json.dumps({"id": id, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(PATIENCE))).get("id") != id:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def go(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def resize(self, width, height):
        self.call("browsingContext.setViewport", context=self.context, viewport={"width": width, "height": height})

    def evaluate(self, expression):
        as_json = f"JSON.stringify(({expression}) ?? null)"
        reply = self.call("script.evaluate", expression=as_json, target={"context": self.context}, awaitPromise=False)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def perform(self, source):
        self.call("input.performActions", context=self.context, actions=[source])

    def screenshot(self):
        return base64.b64decode(self.call("browsingContext.captureScreenshot", context=self.context)["data"])


class WebKit:
    def __init__(self, http):
        self.http, self.session = http, "/session"
        self.session += "/" + self.call("POST", "", {"capabilities": {}})["sessionId"]

    def call(self, method, path, body=None):
        reply = self.http.request(method, self.session + path, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def go(self, url):
        self.call("POST", "/url", {"url": url})

    def resize(self, width, height):
        toolbar = self.evaluate("outerHeight - innerHeight")
        self.call("POST", "/window/rect", {"width": width, "height": height + toolbar})

    def evaluate(self, expression):
        return self.call("POST", "/execute/sync", {"script": f"return ({expression})", "args": []})

    def perform(self, source):
        self.call("POST", "/actions", {"actions": [source]})

    def screenshot(self):
        return base64.b64decode(self.call("GET", "/screenshot"))


@contextmanager
def firefox(program, home):
    port = free_port()
    (home / "user.js").write_text(FIREFOX_SETTINGS)
    flags = ["--headless", "--no-remote", "--profile", home, f"--remote-debugging-port={port}"]
    with running([program("firefox-esr", "firefox"), *flags], home):
        address = f"ws://127.0.0.1:{port}/session"
        with eventually(lambda: connect(address, max_size=None, proxy=None), "Firefox", despite=Exception) as socket:
            yield Firefox(socket)


@contextmanager
def webkit(program, home):
    port = free_port()
    theme = home / ".config/gtk-3.0/gtk.css"
    theme.parent.mkdir(parents=True)
    theme.write_text(WEBKIT_THEME)
    screen = [program("xvfb-run"), "--auto-servernum", "--server-args=-screen 0 1400x1000x24"]
    with (
        running([*screen, program("WebKitWebDriver"), f"--port={port}"], home),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False) as http,
    ):
        eventually(lambda: http.get("/status").is_success, "WebKit", despite=httpx.TransportError)
        yield WebKit(http)
