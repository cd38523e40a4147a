"""What each version changed in the rules of structured encounters."""

from msgspec.structs import replace

from tiltyard.domain.engine.api import Case, Change, Decide, Event, Replaced, edited
from tiltyard.domain.narrative.effects import protects
from tiltyard.domain.narrative.structured.rules.notes import WITH_STATE, with_notes
from tiltyard.domain.narrative.structured.state import Game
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


def _environment_protects(game: Game) -> bool:
    """A change of target goes back to the scene as it was before the attack, so that one counts too."""
    protected_before = game.attack is not None and _environment_protects(game.attack.before)
    return protected_before or any(map(protects, game.environment.values()))


def _without_protection(game: Game) -> Game:
    environment = {
        name: replace(modifier, soak=0, melee_defense=0, ranged_defense=0)
        for name, modifier in game.environment.items()
    }
    attack = game.attack and replace(game.attack, before=_without_protection(game.attack.before))
    return replace(game, environment=environment, attack=attack)


def _environment_protected_nobody(case: Case, decide: Decide) -> Commit[Event]:
    return decide(replace(case, table=replace(case.table, game=_without_protection(case.table.game))))


CHANGES: tuple[Change, ...] = (
    Replaced(
        version=2, rule="who may read the notes on a GM's combatant", bears_on=lambda _: True, formerly=_notes_in_sheets
    ),
    Replaced(
        version=2,
        rule="whether the environment gives soak and defense",
        bears_on=lambda case: _environment_protects(case.table.game),
        formerly=_environment_protected_nobody,
    ),
)
