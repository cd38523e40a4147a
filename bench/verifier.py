"""How long `clients/verifier.html` takes over a log in Chromium, and how long it keeps the page from answering."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from bench.figures import Figure, Readings, Scale, side_by_side
from bench.growth import grown, opened_export
from bench.processes import HERE, scratch
from bench.recording import RULES

VERIFIER = HERE.parent / "clients" / "verifier.html"
TARGET_MS = 2000
PAUSE_TARGET_MS = 100

# From the choice of the file to the verdict on the page. A timer that is always due finds the longest pause.
_STOPWATCH = """() => {
    window.timed = new Promise((resolve) => addEventListener('change', () => {
        const began = performance.now();
        let last = began, pause = 0;
        const tick = () => {
            pause = Math.max(pause, performance.now() - last);
            last = performance.now();
        };
        setInterval(tick);
        new MutationObserver(() => {
            const verdict = document.querySelector('[data-verdict]')?.dataset.verdict;
            if (verdict) tick(), resolve({ verdict, ms: last - began, pause });
        }).observe(document.body, { childList: true, subtree: true });
    }, { capture: true }));
}"""


def in_a_new_page(browser: Browser, log: Path, slowdown: int) -> Readings:
    with browser.new_context() as context:
        page = context.new_page()
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        page.goto(VERIFIER.as_uri())
        page.evaluate(_STOPWATCH)
        page.set_input_files("input[type=file]", log)
        timed = page.evaluate("timed")
    assert timed.pop("verdict") == "ok"
    return dict(timed)


def measure(scale: Scale) -> Iterator[Figure]:
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    usual, longest = scale.long_log // 10, scale.long_log
    with scratch() as folder, sync_playwright() as driver, driver.chromium.launch(executable_path=program) as browser:
        for rules in RULES:
            logs = {commits: folder / f"{rules}-{commits}.jsonl" for commits in (usual, longest)}
            for commits, log in logs.items():
                log.write_text(opened_export(grown(rules, commits).journal), "utf-8")
            works = {
                "usual": partial(in_a_new_page, browser, logs[usual], 1),
                "slowed": partial(in_a_new_page, browser, logs[usual], 4),
                "longest": partial(in_a_new_page, browser, logs[longest], 1),
            }
            found, name = side_by_side(scale.runs, works), f"Browser check ({rules})"
            yield Figure(f"{name}, {usual:,} commits", found["usual"]["ms"], TARGET_MS, "two seconds", "ms", 1)
            yield Figure(f"{name}, CPU slowed 4x", found["slowed"]["ms"], TARGET_MS, "two seconds", "ms")
            yield Figure(
                f"{name}, {longest:,} commits", found["longest"]["ms"], found["usual"]["ms"], "a tenth", "ms", 12
            )
            yield Figure(f"{name}, longest pause", found["longest"]["pause"], PAUSE_TARGET_MS, "100 ms", "ms", 1)
