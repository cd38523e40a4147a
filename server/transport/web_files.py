"""The files of the browser table, with the panels that installed rule sets bring.

A rule set names the package that holds its panels in the entry point group `tiltyard.panels`.
"""

import logging
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from tiltyard.domain.engine.packages import installed

log = logging.getLogger("tiltyard")

GROUP = "tiltyard.panels"
ENTRY_FILES = {"index": "index.js", "setup": "setup.js", "style": "style.css"}
_WEB = "tiltyard.clients.web"


@cache
def panel_folders() -> dict[str, str]:
    """By rule set, where in the page's tree its panels are. All are two folders down, so the kit is `../../kit.js`."""
    return {rules: _folder_of(rules, point.module) for rules, point in installed(GROUP).items()}


def _folder_of(rules: str, package: str) -> str:
    is_in_the_tree = package.startswith(f"{_WEB}.")
    return package.removeprefix(f"{_WEB}.").replace(".", "/") if is_in_the_tree else f"plugins/{rules}"


@cache
def web_files() -> dict[str, Traversable]:
    """Every file, by its path in the page's tree."""
    found = dict(_walk(files("tiltyard.clients") / "web", ""))
    for point in installed(GROUP).values():
        try:
            found.update(_walk(files(point.module), f"{panel_folders()[point.name]}/"))
        except Exception as error:
            # Importing another's package can fail in any way, and must not cost the other rule sets their page.
            log.warning("the panels of %s cannot be loaded, so it gets the plain page: %r", point.name, error)
    return found


def panels_of(rules: str) -> dict[str, str]:
    """The path of each of the `ENTRY_FILES` that this rule set has."""
    if rules not in panel_folders():
        return {}
    paths = {part: f"{panel_folders()[rules]}/{name}" for part, name in ENTRY_FILES.items()}
    return {part: path for part, path in paths.items() if path in web_files()}


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, Traversable]]:
    for item in folder.iterdir():
        if item.is_dir():
            yield from _walk(item, f"{prefix}{item.name}/")
        else:
            yield prefix + item.name, item
