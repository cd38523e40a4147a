"""The small files in `samples/`, which are written for these tests in each tool's shape."""

from pathlib import Path

import pytest

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.files.importing.batch import import_files

FILES = Path(__file__).parent / "samples"
HEADER = "Name,Brawn,Agility,Intellect,Cunning,Willpower,Presence"


def text(name):
    return (FILES / name).read_text(encoding="utf-8")


def imported(*names, search=""):
    return import_files([(name, (FILES / name).read_bytes()) for name in names], search)


def typed(content):
    """Imports text or bytes, under a name that gives nothing away."""
    return import_files([("file", content.encode() if isinstance(content, str) else content)])


def one_row(titles, cells):
    return typed(f"{HEADER},{titles}\nAda,3,2,2,2,2,2,{cells}\n")


def answered(value):
    """An imported sheet, with each question given its first likely answer or else a usual one."""
    usual = {"skill": "melee", "range": "engaged", "qualities": [], "steel": "B4", "smuggling": "cunning"}

    def answer(key, value):
        if isinstance(value, dict):
            return {name: answer(name, each) for name, each in value.items()}
        if isinstance(value, list):
            return ["Axe"] if value == ["?"] else [answer(key, each) for each in value]
        if not (isinstance(value, str) and value.endswith("?")):
            return value
        likely = value[:-1].split(" or ")[0]
        return int(likely) if likely.isdigit() else likely or usual.get(key, 2)

    return answer("", value)


def refusal(read, *args, **options):
    with pytest.raises(Refusal) as caught:
        read(*args, **options)
    return caught.value.message


def warned(result, *words):
    """Whether one warning holds all of these."""
    return any(all(word in warning for word in words) for warning in result.warnings)


def figures(sheet):
    """Brawn to Presence, or Will to Forte, as a stat block prints them."""
    return "/".join(map(str, (sheet.get("characteristics") or sheet["stats"]).values()))


def fields(sheet, *names):
    return tuple(sheet.get(name) for name in names)
