"""One person's window in Firefox or WebKit. It taps with the browser's own pointer, and types with its own keys."""

import json
import os
from pathlib import Path

from tests.seeding import salt
from tests.web.browsers.drivers import eventually
from tests.web.kit import DATED_TAPS, SEEDED_ENTROPY, TOO_WIDE

# Neither driver runs a script before the page's own. A fault before this one leaves a page that no test gets past.
_WATCH = """() => {
    if (window.faults) return;
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.error?.stack + " " + event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));
    %s
}"""
# Where the main button is barred, or there is none, the bar has another way on.
_MAIN_BUTTON = ".main-bar .primary:enabled, .main-bar:not(:has(.primary:enabled)) button"
_TOP = "([...document.querySelectorAll('dialog[open]')].at(-1) ?? document.body)"
# The middle of the first such control that takes a tap, with its name starting with these words.
_SPOT = """(top, selector, words, scroll) => {
    const textOf = (node) => node.ariaHidden === "true" ? "" : node.data ?? [...node.childNodes].map(textOf).join("");
    const nameOf = (node) => (node.ariaLabel ?? textOf(node)).trim();
    const usable = [...top.querySelectorAll(selector)].filter((node) => node.checkVisibility() && !node.disabled);
    const node = usable.find((each) => nameOf(each) === words) ?? usable.find((each) => nameOf(each).startsWith(words));
    if (!node || document.getAnimations().some(({ playState }) => playState === "running")) return null;
    if (scroll) node.scrollIntoView({ block: "center" });
    const { x, y, width, height } = node.getBoundingClientRect();
    const spot = [Math.round(x + width / 2), Math.round(y + height / 2)];
    return node.contains(document.elementFromPoint(...spot)) ? spot : null;
}"""


class Window:
    def __init__(self, browser, name, size):
        self.browser, self.name = browser, name
        self.faults = []
        width, height = size["viewport"].values()
        browser.resize(width, height)
        eventually(lambda: browser.evaluate("innerWidth") == width, f"a window {width} px wide")

    def call(self, function, *arguments):
        return self.browser.evaluate(f"({function})(...{json.dumps(arguments)})")

    def open(self, url):
        """Loads it afresh, so the address that is showing is a reload."""
        self.leave()
        self.browser.go(url)
        self.call(_WATCH % (DATED_TAPS + SEEDED_ENTROPY % salt()))

    def leave(self):
        self.faults += self.browser.evaluate("window.faults ?? []")
        self.browser.go("about:blank")

    @property
    def url(self):
        return self.browser.evaluate("location.href")

    def text(self, selector):
        return self.call("(selector) => document.querySelector(selector)?.textContent ?? ''", selector)

    def has(self, selector):
        return self.call("(selector) => document.querySelector(selector) !== null", selector)

    @property
    def shown(self):
        return self.browser.evaluate(f"{_TOP}.innerText")

    def _wait(self, attempt, to_do):
        try:
            return eventually(attempt, f"{self.name} to {to_do}")
        except AssertionError as failure:
            failure.add_note(f"It shows: {self.shown!r}")
            raise

    def sees(self, words):
        self._wait(lambda: words in self.shown, f"see {words!r}")

    def reads(self, words):
        self._wait(lambda: words in self.text(".story"), f"read {words!r}")

    @property
    def seq(self):
        return int(self.browser.evaluate("document.querySelector('[data-seq]')?.dataset.seq ?? 0"))

    def reach(self, seq):
        self._wait(lambda: self.seq >= seq, f"show commit {seq}")

    def _spot(self, selector, words, scroll):
        """Found twice in the same place, so that it is not on the move."""
        find = f"({_SPOT})({_TOP}, ...{json.dumps([selector, words, scroll])})"

        def at_rest():
            spot = self.browser.evaluate(find)
            return spot == self.browser.evaluate(find) and spot

        return self._wait(at_rest, f"find {selector} {words!r}")

    def _click(self, x, y):
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        self.browser.perform({"type": "pointer", "id": "finger", "actions": steps})

    def tap(self, *names, among="button"):
        for name in names:
            self._click(*self._spot(among, name, scroll=True))

    def tap_main(self):
        """The main button must be in sight without a scroll."""
        self._click(*self._spot(_MAIN_BUTTON, "", scroll=False))

    def double_tap(self, name, then):
        spot = self._spot("button", name, scroll=True)
        self._click(*spot)
        self.sees(then)
        self.browser.evaluate("echoNext = true")
        self._click(*spot)

    def type(self, label, text):
        self.tap(label, among="label")
        steps = [{"type": step, "value": key} for key in text for step in ("keyDown", "keyUp")]
        self.browser.perform({"type": "key", "id": "keys", "actions": steps})

    def look(self, name):
        """Checks that nothing scrolls sideways. With SHOTS set, saves the screen in that folder."""
        if folder := os.environ.get("SHOTS"):
            Path(folder, f"{name}-{self.name}.png").write_bytes(self.browser.screenshot())
        assert self.call(TOO_WIDE) == []
