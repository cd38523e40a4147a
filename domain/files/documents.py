"""From a file's bytes to text and documents, however an editor or a spreadsheet saved them."""

import json
import re
import tomllib
import unicodedata
from functools import partial

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.files.encodings import Decoded, decoded

MAX_FILE_BYTES = 16 * 2**20
MAX_TYPED_CHARACTERS = 2**19
"""TOML, and JSON with comments, are parsed in Python at about a megabyte a second."""
MAX_DEPTH = 64
MAX_PARTS = 500_000

_ADVICE_BY_SIGNATURE = {
    b"PK\x03\x04": "This is a zip archive or a workbook. Unpack it, or save the sheet as CSV.",
    b"\xd0\xcf\x11\xe0": "This is an Excel or Word document. Save the sheet as CSV.",
    b"SQLite format 3": "This is a database. If it is a campaign's file, open it by itself on the host's page.",
    b"%PDF-": "This is a PDF. Export the character from its tool as JSON or XML.",
    b"\x1f\x8b": "This is a gzip archive. Unpack it first.",
}
# After any comments: a brace, or a bracket that no TOML table's name follows.
_JSON_START = re.compile(r'(?:\s++|//.*+)*+(?:\{|\[\s*+(?:[{\]/]|"[^"\n]*+"\s*+,|\[\s*+[\[{]))|\s*+/\*')
# A string or comment that is never closed runs to the end, so nothing is scanned twice.
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]++|\\.)*+"?|//[^\n]*+|/\*.*?(?:\*/|\Z)', re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(r'"(?:[^"\\]++|\\.)*+"?|,(?=\s*+[\]}])', re.DOTALL)
# Strings and comments are matched too, so that the same words inside one are passed over.
_TOML_TEXT_OR_ADDED_DAMAGE = re.compile(
    r'"""(?:[^\\]|\\.)*?(?:"""|\Z)|'
    r"'{3}.*?(?:'{3}|\Z)|"
    r"""(?P<key>(?:\bdamage|"damage"|'damage')[ \t]*+=[ \t]*+)(?P<added>\+[0-9]++)(?![\w.])|"""
    r""""(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL | re.IGNORECASE,
)
_LONG_DOTTED_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]{{0,80}}+"|'[^'\n]{{0,80}}+')[ \t]*+){{{MAX_DEPTH}}}"""
)
# macOS stores a letter apart from its accents. Only a few are joined at once, since a long run takes quadratic time.
_DECOMPOSED = re.compile(r"[^\W\d_][\u0300-\u036f\u1160-\u11ff\u3099\u309a]{1,4}")
_SURROGATE = re.compile("[\ud800-\udfff]")
TOO_DEEP = f"The file is nested more than {MAX_DEPTH} levels deep."
TOO_MANY_PARTS = f"The file holds more than {MAX_PARTS:,} values."


def too_big(limit: int, what: str = "The file") -> str:
    return f"{what} is larger than the limit of {limit / 2**20:g} MB."


def _unfenced(text: str) -> str:
    """Without a chat's code fence. Its first line stays, empty, so that line numbers stay true."""
    bare = text.strip() if "```" in text[:200] else ""
    is_fenced = bare.startswith("```") and bare.endswith("\n```")
    return bare[bare.index("\n") : -3] if is_fenced else text


def typed_text(data: bytes) -> Decoded:
    """With plain line endings and spaces, accents joined to their letters, and no code fence. Raises `Refusal`."""
    if len(data) > MAX_FILE_BYTES:
        raise Refusal("bad_file", too_big(MAX_FILE_BYTES))
    for signature, advice in _ADVICE_BY_SIGNATURE.items():
        if data.startswith(signature):
            raise Refusal("bad_file", advice)
    text, assumed = decoded(data)
    text = _unfenced(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    text = text.replace("\N{NO-BREAK SPACE}", " ").replace("\N{NARROW NO-BREAK SPACE}", " ")
    if not text.strip():
        raise Refusal("bad_file", "The file is empty.")
    if not text.isascii():
        text = _DECOMPOSED.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)
    return Decoded(text, assumed)


def document_of(data: bytes, warnings: list[str] | None = None) -> object:
    """TOML or JSON, told apart by content. An encoding that was guessed is added to `warnings`. Raises `Refusal`."""
    text, assumed = typed_text(data)
    if assumed and warnings is not None:
        warnings.append(assumed)
    return json_of(text) if is_json(text) else toml_of(text)


def is_json(text: str) -> bool:
    """Whether it starts as JSON does. TOML may start with a bracket too, but then a name follows."""
    return _JSON_START.match(text) is not None


def json_of(text: str, repeats: list[str] | None = None) -> object:
    """A key that stands twice is refused. Given `repeats`, the last value holds and the list says where."""
    if sum(map(text.count, ",[{")) > MAX_PARTS:
        raise Refusal("bad_file", TOO_MANY_PARTS)
    decode = json.JSONDecoder(object_pairs_hook=partial(_table_of, repeats), strict=False).decode
    try:
        try:
            document: object = decode(text)
        except json.JSONDecodeError:
            if len(text) > MAX_TYPED_CHARACTERS:
                raise
            document = decode(_STRING_OR_LAST_COMMA.sub(_blanked, _STRING_OR_COMMENT.sub(_blanked, text)))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Refusal("bad_file", f"This is not valid JSON: {error.msg.removesuffix(' at')} at {place}.") from None
    except ValueError:
        raise Refusal("bad_file", "The file holds a number that is too long.") from None
    except RecursionError:
        raise Refusal("bad_file", TOO_DEEP) from None
    return _checked(document)


def _blanked(match: re.Match[str]) -> str:
    """Editors allow comments and a last comma in JSON. Spaces take their place, so that columns stay true."""
    return match[0] if match[0].startswith('"') else re.sub(".", " ", match[0])


def _table_of(repeats: list[str] | None, pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A JSON parser keeps the last of two values silently, and its writer may have meant the first."""
    table = dict(pairs)
    if len(table) == len(pairs):
        return table
    name = table.get("name")
    where = repr(name[:80]) if isinstance(name, str) else "one object"
    for key in dict.fromkeys(key for key, value in pairs if table[key] != value):
        problem = f"The key {key[:80]!r} stands twice in {where}, with different values."
        if repeats is None:
            raise Refusal("bad_file", problem)
        repeats.append(problem)
    return table


def toml_of(text: str) -> object:
    if len(text) > MAX_TYPED_CHARACTERS:
        raise Refusal("bad_file", f"{too_big(MAX_TYPED_CHARACTERS)} JSON may be larger.")
    # The parser's time and memory grow with the square of a dotted key's length.
    if _LONG_DOTTED_KEY.search(text):
        raise Refusal("bad_file", TOO_DEEP)
    try:
        return _checked(_with_added_damage(text))
    except tomllib.TOMLDecodeError as error:
        raise Refusal("bad_file", f"This is not valid TOML: {error}.{_toml_advice(text, str(error))}") from None
    except ValueError:
        raise Refusal("bad_file", "The file holds a number that is too long.") from None
    except RecursionError:
        raise Refusal("bad_file", TOO_DEEP) from None


def _with_added_damage(text: str) -> object:
    """To TOML, `damage = +3` is 3. Its writer meant 3 more than something, so it is read as if it were in quotes."""
    # The text as it was written is parsed first, so that a fault is told at its true column.
    document = tomllib.loads(text)
    quoted = _TOML_TEXT_OR_ADDED_DAMAGE.sub(lambda at: f'{at["key"]}"{at["added"]}"' if at["key"] else at[0], text)
    return document if quoted == text else tomllib.loads(quoted)


def _toml_advice(text: str, error: str) -> str:
    place = re.search(r"at line (\d+), column (\d+)", error)
    if not place:
        return ""
    rest = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :]
    if rest.startswith(tuple("“”„\u2018’")):
        return ' Use straight quotes (") in place of curly ones.'
    if error.startswith("Invalid value") and (word := re.match(r"[^\W\d][\w ]{0,40}", rest)):
        bare = word[0].strip()
        return f" Write {bare.lower()}." if bare.lower() in ("true", "false") else f' Text needs quotes: "{bare}".'
    return ""


def _checked(document: object) -> object:
    """Refuses what could not be walked or encoded later on."""
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        deeper: list[object] = []
        for value in level:
            if isinstance(value, dict):
                deeper += value
                deeper += value.values()
            elif isinstance(value, list):
                deeper += value
            elif isinstance(value, str) and not value.isascii() and _SURROGATE.search(value):
                raise Refusal("bad_file", f"The text {value[:40]!a} holds half of a character.")
        if not deeper:
            return document
        level = deeper
    raise Refusal("bad_file", TOO_DEEP)
