"""Makes anyone's words safe to put in the middle of a line of Markdown."""

import re

_SPACES_AND_CONTROLS = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$^#]")
_FOUND_IN_PLAIN_TEXT = re.compile(
    r"""
      (?<=[@\#:])(?=\S)                      # @everyone, #12, :smile:, https://
    | (?<=\S\.)(?=[^\W\d]) | (?<=www)(?=\.)  # example.com, www.example
    | (?<=/)(?=/) | (?<=\b[ur]/)             # //host, u/someone
    """,
    re.VERBOSE | re.IGNORECASE,
)
"""Forums find these once the Markdown is read, when a backslash is gone. A space of no width breaks them up."""
_NO_WIDTH = "\u200b"


def as_text(words: str, most: int = 300) -> str:
    """They read the same once rendered, on one line, and cut to `most` characters."""
    line = _SPACES_AND_CONTROLS.sub(" ", words).strip()
    if len(line) > most or not line:
        line = line[: most - 1].rsplit(" ", 1)[0] + "…"
    return _MARKUP.sub(r"\\\g<0>", _FOUND_IN_PLAIN_TEXT.sub(_NO_WIDTH, line))
