"""The browser's replay viewer, with one log in it, as a single file that needs no server."""

import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from html import escape, unescape
from importlib.resources import files
from pathlib import Path

import msgspec
from msgspec import Struct

from tiltyard.domain.engine.core.state import House
from tiltyard.events.codec import UNREADABLE, encode

_WEB = files("tiltyard.clients") / "web"
_STYLES = ("base", "kit", "table", "replay")
_IMPORT = re.compile(r'^((?:import|export)\b[^";]*?)"(\.\.?/[^"]+\.js)";', re.MULTILINE)

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="tiltyard-replay" content="{label}">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="{icon}">
<style>{style}</style>
<script type="importmap">{modules}</script>
<script type="module">{start}</script>
</head>
<body>
<div id="app"></div>
<noscript>This replay needs JavaScript.</noscript>
<script type="text/plain" id="film">"""
_PAGE_END = b"</script>\n</body>\n</html>\n"
_LABEL = re.compile(rb'<meta name="tiltyard-replay" content="([^"]*)">')


class Label(Struct, frozen=True):
    """What a viewer was made from, so that a later `replay --html` can tell whether replacing it loses anything."""

    commits: int
    head: str
    secrets_of: str
    """The seat whose secrets it holds, or "" if it holds only what is public."""
    run: str
    """The mark of the `tiltyard run` command that made its log, if one did."""


def label_in(path: str) -> Label | None:
    with Path(path).open("rb") as file:
        found = _LABEL.search(file.read(2048))
    try:
        return msgspec.json.decode(unescape(found[1].decode()), type=Label) if found else None
    except UNREADABLE:
        return None


def viewer_page(house: House, label: Label, film: Iterable[bytes]) -> Iterator[bytes]:
    folder = {"fight": "wheel/fight", "structured": "narrative/structured"}.get(house.rules)
    panels, style = f"{folder}/index.js", f"{folder}/style.css"
    has_panels = (_WEB / panels).is_file()
    start = 'import { show } from "web/replay/offline.js";'
    start += f'import panels from "web/{panels}";show(panels);' if has_panels else "show({});"
    modules = json.dumps({"imports": _modules(["replay/offline.js", *[panels] * has_panels])})
    styles = "".join(map(_text, [*(f"styles/{name}.css" for name in _STYLES), *[style] * has_panels]))
    policy = (
        f"default-src 'none'; script-src data: {_source(modules)} {_source(start)}; style-src {_source(styles)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    yield _PAGE.format(
        label=escape(encode(label).decode()),
        policy=policy,
        title=escape(house.name),
        icon=_data("image/svg+xml", _text("icon.svg")),
        style=styles,
        modules=modules,
        start=start,
    ).encode()
    yield from _in_base64(film)
    yield _PAGE_END


def _in_base64(parts: Iterable[bytes]) -> Iterator[bytes]:
    """Base64 can be written piece by piece only from whole groups of three bytes."""
    rest = b""
    for part in parts:
        data = rest + part
        whole = len(data) - len(data) % 3
        yield b64encode(data[:whole])
        rest = data[whole:]
    yield b64encode(rest)


def _modules(wanted: list[str]) -> dict[str, str]:
    """An import map of these modules and all that they import. A data URL has no folder, so imports become names."""
    found: dict[str, str] = {}
    while wanted:
        path = wanted.pop()
        if f"web/{path}" in found:
            continue

        def named(match: re.Match[str], folder: str = posixpath.dirname(path)) -> str:
            wanted.append(posixpath.normpath(posixpath.join(folder, match[2])))
            return f'{match[1]}"web/{wanted[-1]}";'

        found[f"web/{path}"] = _data("text/javascript", _IMPORT.sub(named, _text(path)))
    return found


def _text(path: str) -> str:
    return (_WEB / path).read_text(encoding="utf-8")


def _data(kind: str, text: str) -> str:
    return f"data:{kind};base64,{b64encode(text.encode()).decode()}"


def _source(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"
