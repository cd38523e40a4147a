"""What each version changed in the rules of structured encounters."""

from msgspec.structs import replace

from tiltyard.domain.engine.api import Case, Change, Decide, Event, Replaced, edited
from tiltyard.domain.narrative.structured.rules.notes import WITH_STATE, with_notes
from tiltyard.events.commit import Commit, flatten
from tiltyard.events.table import NotesSealed


def _notes_in_sheets(case: Case, decide: Decide) -> Commit[Event]:
    commit = decide(case)
    notes = {event.combatant: event.notes or "" for event in flatten(commit.events) if type(event) is NotesSealed}

    def unsealed(event: Event) -> list[Event]:
        if isinstance(event, WITH_STATE) and event.combatant in notes:
            return [replace(event, state=with_notes(event.state, notes[event.combatant]))]
        return [] if type(event) is NotesSealed else [event]

    return edited(commit, unsealed)


CHANGES: tuple[Change, ...] = (
    Replaced(
        version=2, rule="who may read the notes on a GM's combatant", bears_on=lambda _: True, formerly=_notes_in_sheets
    ),
)
