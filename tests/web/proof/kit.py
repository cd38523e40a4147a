"""The offline verifier, opened from a file as its user would open it."""

from tests.live import ROOT
from tests.web.kit import LAPTOP, Tab
from tiltyard.domain.audit.verify import verify_text

VERIFIER = ROOT / "clients/verifier.html"

# Playwright's own way to choose a file takes several round trips, which add up over hundreds of logs.
_DROP = """async (text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], 'dropped.jsonl'));
    const shown = new Promise((resolve) => new MutationObserver((_, observer) => {
        const found = document.querySelector('[data-verdict]');
        if (found) resolve({ ...found.dataset }), observer.disconnect();
    }).observe(document.body, { childList: true, subtree: true }));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    return shown;
}"""


class Verifier(Tab):
    def __init__(self, browser, size=LAPTOP, file=VERIFIER):
        super().__init__(browser.new_context(**size, offline=True))
        self.requests = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(file.as_uri())

    @property
    def result(self):
        return self.page.locator("[data-verdict]")

    def pick(self, data, name="fight.jsonl"):
        """Chooses a file with these bytes or this text, and gives the verdict."""
        self.page.reload()
        self.upload(
            {"name": name, "mimeType": "text/plain", "buffer": data.encode() if isinstance(data, str) else data}
        )
        return self.result.get_attribute("data-verdict")

    def drop(self, text):
        """Gives the chain's status, the dice's, and the first bad commit."""
        found = self.page.evaluate(_DROP, text)
        return found.get("chain"), found.get("dice"), int(found["firstBad"]) if "firstBad" in found else None


def by_python(text):
    """The chain's status and the dice's, as `tiltyard verify` gives them."""
    report = verify_text(text)
    return report.chain, report.dice
