"""Holds an imported sheet to its rule set's own, and saves what can be saved of one that does not fit."""

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.engine.reading.reader import Misfit, Path, place_of, tidy
from tiltyard.domain.files.encounter import read_encounter, try_out
from tiltyard.domain.files.importing.draft import Draft
from tiltyard.domain.files.importing.formats import Importers
from tiltyard.domain.files.importing.node import Unreadable
from tiltyard.domain.files.questions import UNKNOWN, is_asked_figure, is_question, questions_in

_MAX_MENDS = 30


def mended(rules: Rules, game: Importers, draft: Draft, sheet: Document) -> Document:
    """The sheet in clean spelling. Each mend is a warning on the draft. Raises `Unreadable`."""
    encounter = _tidied(rules, game, draft, sheet)
    clean: Document = encounter["combatants"][0]
    if not questions_in(rules, clean):
        try:
            try_out(*read_encounter(encounter))
        except Refusal as refusal:
            # The encounter that this sheet joins may know the weapon or allow the value, so nothing is dropped.
            problem = refusal.message.removeprefix("combatants[0].").removeprefix(f"combatants[{clean['name']}].")
            draft.warn(f"Mend this before play: {problem}")
    return clean


def _tidied(rules: Rules, game: Importers, draft: Draft, sheet: Document) -> Document:
    """An encounter that holds this sheet alone."""
    encounter = {"rules": rules.name, "start": False, "combatants": [sheet]}
    for _ in range(_MAX_MENDS):
        try:
            return dict(tidy(encounter, rules.setup, keep=is_asked_figure))
        except Misfit as misfit:
            path = misfit.path[2:]
            problem = f"{place_of(sheet, path)}: {misfit.problem}".removeprefix(": ")
            if _ask_for_figure(game, sheet, path):
                draft.warn(f"{problem} It is asked for.")
            elif len(path) >= 2 and path[0] in game.lists:
                del sheet[str(path[0])][path[1]]
                draft.warn(f"{problem} This entry of `{path[0]}` is left out.")
            else:
                raise Unreadable(problem) from None
    raise Unreadable(f"More than {_MAX_MENDS} of its entries are wrong. The last is {problem}")


def _ask_for_figure(game: Importers, sheet: Document, path: Path) -> bool:
    """Puts a question in that place. False if no figure stands there, or if a question does not fit either."""
    match path:
        case (str(key),) if key in game.figures:
            holder = sheet
        case (str(field), str(key)) if field in game.tables:
            holder = sheet[field]
        case (str(field), entry, str(key)) if field in game.lists and key != "name":
            holder = sheet[field][entry]
        case _:
            return False
    if is_question(holder.get(key)):
        return False
    holder[key] = UNKNOWN
    return True
