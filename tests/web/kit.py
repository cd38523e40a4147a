"""A real server and real Chromium. Tabs reach it under a name, so that pages run as on a Wi-Fi's plain http."""

import json
import os
import re
import tomllib
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from websockets.sync.client import connect

from tests.live import KEY, ROOT
from tests.seeding import salt

HOST = "table.test"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PATIENCE = 30_000
WHO_IS_HERE = re.compile("^Who is here")
# What the page mixes into the dice comes from the test's seed too.
SEEDED_ENTROPY = """{
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (frame) {
        send.call(this, frame.replace(/("add_entropy","value":")\\w+/, (_, start) => start + "%s"));
    };
}"""
# A test taps faster than anyone can see, and the page's guard would drop those taps. So each press is dated a minute
# later. After `echoNext = true`, the next is dated 200 ms after the last tap, however slow the machine is.
DATED_TAPS = """{
    const { get } = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
    let lastTap = 0;
    addEventListener("click", (tap) => { lastTap = tap.timeStamp; }, { capture: true });
    addEventListener("pointerup", () => { window.echoNext = false; }, { capture: true });
    Object.defineProperty(PointerEvent.prototype, "timeStamp", { get() {
        if (this.type !== "pointerdown") return get.call(this);
        return window.echoNext ? lastTap + 200 : get.call(this) + 60_000;
    } });
}"""

AXE = ROOT / "node_modules/axe-core/axe.min.js"

# Each window would otherwise start a renderer for its own toolbar, which is two thirds of its cost. The flag replaces
# Playwright's, whose features follow.
_UNUSED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,"
    "AimEnabled,DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch"
)
TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll('.play, .story-lines, .sheet-body')]
    .filter((node) => node.scrollWidth > (node.className ? node.clientWidth : visualViewport.width) + 1)
    .map((node) => `${node.className || 'the page'} is ${node.scrollWidth} px wide`)"""
_FINDINGS = """async () => (await axe.run({ preload: false, resultTypes: ['violations'] })).violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`))"""


def example(name, /, **changes):
    return tomllib.loads((ROOT / "examples" / f"{name}.toml").read_text()) | changes


@contextmanager
def chromium(program):
    expect.set_options(timeout=PATIENCE)
    flags = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server", f"--disable-features={_UNUSED}"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=flags) as browser:
        yield browser


class Tab:
    """One person's browser. `page` is Playwright's, and the methods find things as that person would."""

    def __init__(self, context):
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE)
        self.taps = 0
        self.errors = []
        self.frames = []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        self.page.on("console", self._logged)
        self.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: self.frames.append(frame)))

    def _logged(self, message):
        # Chromium itself logs each attempt to reach a server that a test has stopped.
        if message.type in ("error", "warning") and not message.text.startswith("WebSocket connection to"):
            self.errors.append(f"{message.text} {message.location['url']}")

    @property
    def top(self):
        """The topmost sheet, or else the page."""
        return self.page.locator("body:not(:has(dialog[open])), dialog[open]").last

    def button(self, name, within=None):
        """By its whole name, or by a menu item's first line. `name` may be a pattern."""
        scope = within or self.top
        if not isinstance(name, str):
            return scope.get_by_role("button", name=name)
        titled = scope.locator(".menu-item:visible").filter(has=self.page.get_by_text(name, exact=True))
        return scope.get_by_role("button", name=name, exact=True).or_(titled)

    def tap(self, *names, within=None):
        """Each button in turn. A locator is tapped as it is."""
        for name in names:
            (self.button(name, within).first if isinstance(name, str | re.Pattern) else name).click()
            self.taps += 1

    def double_tap(self, name, then):
        """Taps a button, waits for the locator `then`, and taps the same spot again as if only 200 ms had passed."""
        target = self.button(name).first if isinstance(name, str | re.Pattern) else name
        target.click(trial=True)
        box = target.bounding_box()
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.click(*spot)
        then.wait_for()
        self.page.evaluate("echoNext = true")
        self.page.mouse.click(*spot)

    def field(self, label, within=None):
        return (within or self.top).get_by_label(label, exact=True)

    def fill(self, label, text, within=None):
        self.field(label, within).fill(str(text))

    def choose(self, label, option, within=None):
        self.field(label, within).select_option(label=option)

    def finish(self, name):
        """Taps a sheet's last button, and waits for the sheets to close."""
        self.tap(name)
        expect(self.page.locator("dialog[open]")).to_have_count(0)

    def close_sheets(self):
        while count := self.page.locator("dialog[open]").count():
            self.page.keyboard.press("Escape")
            expect(self.page.locator("dialog")).to_have_count(count - 1)

    def sees(self, text, within=None):
        expect((within or self.top).get_by_text(text).filter(visible=True).first).to_be_visible()

    def open_story(self):
        """A phone's second tab."""
        self.tap(re.compile("^Story"), within=self.page.locator(".tabs"))

    def reads(self, text):
        """Waits for these words in the story, whichever tab a phone shows."""
        expect(self.page.locator(".story")).to_contain_text(text)

    def line(self, text):
        """The story's last entry with these words."""
        return self.page.locator(".story .entry").filter(has_text=text).last

    def prompt(self, kind=None, combatant=None):
        """A card made by `promptCard`."""
        which = f"[data-kind={kind}]" if kind else "[data-kind]"
        return self.page.locator(f".prompt{which}" + (f"[data-combatant={combatant}]" if combatant else "")).first

    @property
    def token(self):
        self.page.locator(".table[data-seq]").wait_for()
        return re.split("[#&]", self.page.url)[1]

    def shared_link(self):
        return self.field("Link").input_value()

    def download(self, name):
        """Taps the button, and gives the path of the file that it saves."""
        with self.page.expect_download() as saving:
            self.tap(name)
        return saving.value.path()

    def upload(self, *files):
        self.top.locator("input[type=file]").set_input_files(list(files))

    @property
    def seq(self):
        return int(self.page.locator(".table").get_attribute("data-seq"))

    def reach(self, seq):
        """Waits until the page shows that commit, or a later one."""
        self.page.locator(".table").wait_for()
        while (shown := self.seq) < seq:
            expect(self.page.locator(".table")).not_to_have_attribute("data-seq", str(shown))

    def look(self, name):
        """Checks the screen: no sideways scroll, no serious axe finding. With SHOTS set, saves it in that folder."""
        if folder := os.environ.get("SHOTS"):
            self.page.screenshot(path=Path(folder, f"{name}.png"), animations="disabled")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        faults = self.page.evaluate(TOO_WIDE) + self.page.evaluate(_FINDINGS)
        assert not faults, "\n".join([name, *faults])


class Club:
    """A server, and the tabs that a test has opened on it."""

    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        self.url = server.url.replace("127.0.0.1", HOST)
        self.tabs = []

    def ask(self, *messages):
        """The reply to the last of these, sent past the page."""
        with connect(self.server.url.replace("http", "ws", 1) + "ws", max_size=None, proxy=None) as socket:
            for message in messages:
                socket.send(json.dumps(message))
                while (reply := json.loads(socket.recv(PATIENCE / 1000)))["type"] in ("update", "progress"):
                    pass
                assert reply["type"] not in ("error", "rejected"), reply
        return reply

    def create(self, encounter, **more):
        """The tokens by seat, with the `invitation`. Takes `seed` and `bots`."""
        created = self.ask({"type": "create", "key": KEY, "encounter": encounter, **more})
        return {**created["seats"], "invitation": created["invitation"]}

    def state(self, token):
        return self.ask({"type": "join", "token": token})

    def command(self, token, command, prompt=None):
        frame = {"type": "command", "id": os.urandom(8).hex(), "command": command, "prompt": prompt}
        return self.ask({"type": "join", "token": token, "recent": 0}, frame)

    def play(self, tokens, until):
        """Answers these seats' prompts as bots would, past the page, until `until(view)`."""
        while not until((states := [self.state(token) for token in tokens])[0]["view"]):
            token, prompt = next(
                (token, prompt["id"])
                for token, state in zip(tokens, states, strict=True)
                for prompt in state["prompts"]
                if not prompt.get("hidden")
            )
            drafted = self.ask({"type": "join", "token": token, "recent": 0}, {"type": "draft", "prompt": prompt})
            self.command(token, drafted["result"]["command"], prompt)

    def open(self, link, size, dwell=False, guarded=False, **options):
        """`link` is whole, or only what follows its `#`. Results show at once, unless `dwell`. Every tap counts, unless
        `guarded`: then one that comes too soon after a change is dropped, as a person's is."""
        context = self.browser.new_context(**size, **{"reduced_motion": "reduce", **options})
        context.add_init_script(SEEDED_ENTROPY % salt())
        if not guarded:
            context.add_init_script(DATED_TAPS)
        if not dwell:
            context.add_init_script("try { localStorage.setItem('tiltyard:dwell', 'false') } catch {}")
        self.tabs.append(tab := Tab(context))
        tab.page.goto(link if ":" in link else f"{self.url}#{link}")
        return tab

    def phone(self, link, **options):
        return self.open(link, PHONE, **options)

    def laptop(self, link, **options):
        return self.open(link, LAPTOP, **options)

    def host(self, size=LAPTOP, **options):
        return self.open(f"host={KEY}", size, **options)

    def restart(self):
        self.server.kill()
        self.server.start()

    def close(self):
        """Gives what the tabs logged as errors."""
        for tab in self.tabs:
            tab.page.context.close()
        return [error for tab in self.tabs for error in tab.errors]
