"""What keeps a draft of an encounter from being played, and where in the document it is, for a form to mark."""

from collections.abc import Iterator

from msgspec import Struct

from tiltyard.domain.engine.core.refusal import Refusal, WrongField
from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.engine.reading.reader import Path
from tiltyard.domain.files.encounter import OpenQuestions, read_encounter, try_out


class Fault(Struct, frozen=True):
    path: Path
    """The keys and list indexes that lead to the field. Empty if the fault is the whole encounter's."""
    problem: str


def first_fault(document: Document) -> Fault | None:
    """An open question is no fault, since a form asks it."""
    try:
        try_out(*read_encounter(document | {"start": False}))
    except OpenQuestions:
        return None
    except WrongField as refusal:
        problem = refusal.problem[:1].upper() + refusal.problem[1:]
        return Fault(refusal.path if refusal.has_exact_path else _path_to(document, refusal.place), problem)
    except Refusal as refusal:
        return Fault((), refusal.message)
    return None


def _path_to(value: object, field: str) -> Path:
    """A rule names a field in words, as `combatants[Bren].weapons[0].skill`. This follows them through the document."""
    for step, written, inner in _steps_from(value):
        rest = field.removeprefix(written)
        if rest != field and rest[:1] in ("", ".", "["):
            return (step, *_path_to(inner, rest.removeprefix(".")))
    # The field may be one that the document leaves out.
    return tuple(field.split(".")) if field and "[" not in field else ()


def _steps_from(value: object) -> Iterator[tuple[str | int, str, object]]:
    """Each key or index, how a refusal may write it, and what stands there."""
    if isinstance(value, dict):
        yield from ((key, key, inner) for key, inner in value.items())
    elif isinstance(value, list):
        yield from ((place, f"[{place}]", inner) for place, inner in enumerate(value))
        for place, inner in enumerate(value):
            if isinstance(inner, dict):
                yield place, f"[{inner.get('name')}]", inner
