"""Joins the table's checker into `clients/verifier.html`. `make verifier` writes it, and `--check` only compares."""

import re
import sys
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from string import Template

HERE = Path(__file__).parent
CLIENTS = HERE.parent.parent / "clients"
MODULES = CLIENTS / "web" / "proof"
VERIFIER = CLIENTS / "verifier.html"

_IMPORT = re.compile(r'^import \{[\w\s,]+\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_ONLY_FOR_MODULES = re.compile(r"^export |^/\*\* @import .*\n", re.MULTILINE)


def _add_module(name: str, joined: dict[str, str]) -> None:
    """Adds it after all that it imports. They share one scope, so no two may declare the same name."""
    if name in joined:
        return
    source = (MODULES / name).read_text("utf-8")
    for imported in _IMPORT.findall(source):
        _add_module(imported, joined)
    code = _ONLY_FOR_MODULES.sub("", _IMPORT.sub("", source))
    if re.search(r"^import\b|</script|<!--", code, re.MULTILINE):
        sys.exit(f"{name} cannot go into one file. It may import only names from its own folder, and hold no HTML.")
    joined[name] = f"\n// ==== {name} ====\n{code}"


def _policy_hash(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"


def generated() -> str:
    modules: dict[str, str] = {}
    _add_module("offline.js", modules)
    script, style = "".join(modules.values()), "\n" + (HERE / "style.css").read_text("utf-8")
    policy = (
        f"default-src 'none'; script-src {_policy_hash(script)}; style-src {_policy_hash(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return Template((HERE / "page.html").read_text("utf-8")).substitute(policy=policy, style=style, script=script)


def main(arguments: list[str]) -> None:
    page = generated()
    if arguments != ["--check"]:
        VERIFIER.write_text(page, "utf-8", newline="\n")
    elif not VERIFIER.exists() or VERIFIER.read_text("utf-8") != page:
        sys.exit(f"The checker has changed. Run `make verifier` to update {VERIFIER}.")


if __name__ == "__main__":
    main(sys.argv[1:])
