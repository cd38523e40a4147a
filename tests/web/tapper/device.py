"""One person's screen and finger."""

import json
from pathlib import Path

from tests.web.kit import LAPTOP, PHONE

SIZES = {"phone": PHONE, "laptop": LAPTOP}
_SCRIPTS = [Path(__file__).with_name(name).read_text() for name in ("harness.js", "screen.js")]
_SETTLE_AND_READ = "(wait) => tapper.settle(wait).then(tapper.read).then(JSON.stringify)"


class Device:
    def __init__(self, club, name, seat, size, *, dwell=False, prepare=None):
        """`prepare` gets the browser's context before anything is loaded."""
        self.name, self.seat, self.size = name, seat, size
        self.tab = club.open("about:blank", SIZES[size], dwell=dwell, guarded=True)
        self.page = self.tab.page
        self.screen = None
        self._url = club.url
        self._modules = []
        for script in _SCRIPTS:
            self.page.add_init_script(script)
        if prepare:
            prepare(self.page.context)
        self.page.on("request", self._requested)

    def _requested(self, request):
        if request.resource_type == "script":
            self._modules.append(request.url)

    def open(self, token):
        self.page.goto("about:blank")
        self.page.goto(f"{self._url}#{token}")
        self._arrive()

    def reload(self):
        self.page.reload()
        self._arrive()

    def _arrive(self):
        self.page.locator(".table").wait_for()
        self.settle()

    def settle(self, milliseconds=0, until=0):
        """Lets that time pass on the page's clock, waits for all that is on its way, and reads the screen."""
        while True:
            modules, self._modules = self._modules, []
            wait = {"milliseconds": milliseconds, "until": until, "modules": modules}
            self.screen = self.page.evaluate(_SETTLE_AND_READ, wait)
            if not self._modules:
                self.screen = json.loads(self.screen)
                return
            milliseconds = 0

    def call(self, name, *given):
        """A function of harness.js or screen.js. Text crosses to Python much faster than objects do."""
        code = f"async (given) => JSON.stringify((await tapper.{name}(given)) ?? null)"
        return json.loads(self.page.evaluate(code, list(given)))

    def press(self, x, y, count=1):
        """Real input at a point, whatever is there."""
        if self.size == "phone":
            self.page.touchscreen.tap(x, y)
        elif count == 1:
            self.page.mouse.click(x, y)
        else:
            self.page.mouse.down(click_count=count)
            self.page.mouse.up(click_count=count)

    def enter(self, index, kind, value):
        """Picks from a list, or types over a field."""
        field = self.page.evaluate_handle("(index) => tapper.control(index)", index).as_element()
        if kind == "list":
            field.select_option(label=value, force=True)
        else:
            field.fill(value, force=True)
            field.evaluate("(field) => field.blur()")
