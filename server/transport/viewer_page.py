"""The browser's replay viewer, with one log in it, as a single file that needs no server."""

import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from html import escape, unescape

import msgspec
from msgspec import Struct

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.codec import UNREADABLE, encode
from tiltyard.server.transport.web_files import panels_of, web_files

_STYLES = ("base", "kit", "table", "replay")
_IMPORT = re.compile(r"""^(import\s*|(?:import|export)\b[^"';]*?\bfrom\s*)["'](\.\.?/[^"']+\.js)["']""", re.MULTILINE)
"""A static import by a relative path: all that comes before the path, and the path."""
_STYLE_IMPORT = re.compile(r'^@import "(\.\.?/[^"]+\.css)";', re.MULTILINE)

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
<script type="text/plain" id="replay-data">"""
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


def label_in(start_of_file: bytes) -> Label | None:
    found = _LABEL.search(start_of_file)
    try:
        return msgspec.json.decode(unescape(found[1].decode()), type=Label) if found else None
    except UNREADABLE:
        return None


def viewer_page(name: str, rules: str, label: Label, replay_data: Iterable[bytes]) -> Iterator[bytes]:
    scripts, sheets = ["replay/offline.js"], [f"styles/{name}.css" for name in _STYLES]
    start = 'import { show } from "web/replay/offline.js";'
    panels = panels_of(rules)
    if "index" in panels:
        scripts.append(panels["index"])
        start += f'import panels from "web/{panels["index"]}";show(panels);'
    else:
        start += "show({});"
    if "style" in panels:
        sheets.append(panels["style"])
    modules = json.dumps({"imports": _import_map(scripts)})
    styles = "".join(map(_style_sheet, sheets))
    policy = (
        f"default-src 'none'; script-src data: {_policy_hash(modules)} {_policy_hash(start)}; "
        f"style-src {_policy_hash(styles)}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    yield _PAGE.format(
        label=escape(encode(label).decode()),
        policy=policy,
        title=escape(name),
        icon=_data_url("image/svg+xml", _text("icon.svg")),
        style=styles,
        modules=modules,
        start=start,
    ).encode()
    yield from _in_base64(replay_data)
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


def _import_map(wanted: list[str]) -> dict[str, str]:
    """An import map of these modules and all that they import. A data URL has no folder, so imports become names."""
    found: dict[str, str] = {}
    while wanted:
        path = wanted.pop()
        if f"web/{path}" in found:
            continue

        def by_name(match: re.Match[str], folder: str = posixpath.dirname(path)) -> str:
            wanted.append(posixpath.normpath(posixpath.join(folder, match[2])))
            return f'{match[1]}"web/{wanted[-1]}"'

        found[f"web/{path}"] = _data_url("text/javascript", _IMPORT.sub(by_name, _text(path)))
    return found


def _style_sheet(path: str) -> str:
    """With each sheet that it imports written in."""
    folder = posixpath.dirname(path)
    return _STYLE_IMPORT.sub(lambda match: _style_sheet(posixpath.normpath(f"{folder}/{match[1]}")), _text(path))


def _text(path: str) -> str:
    if path not in web_files():
        raise Refusal("no_panels", f"The rule set's panels import {path}, which is not installed.")
    return web_files()[path].read_text(encoding="utf-8")


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};base64,{b64encode(text.encode()).decode()}"


def _policy_hash(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"
