"""Notes on a GM's combatant are the GM's alone. Those on a player's are as public as the rest of the sheet."""

from msgspec.structs import replace

from tiltyard.domain.engine.api import Event
from tiltyard.domain.narrative.structured.state import Game
from tiltyard.events.commit import Commit
from tiltyard.events.narrative.sheets import Profile
from tiltyard.events.narrative.standing import Combatant
from tiltyard.events.narrative.structured.scene import CombatantJoined, CombatantRevealed

WITH_STATE = (CombatantJoined, CombatantRevealed)


def with_notes(who: Combatant, notes: str) -> Combatant:
    return who if notes == who.profile.notes else replace(who, profile=replace(who.profile, notes=notes))


def public(who: Combatant) -> Combatant:
    return with_notes(who, "") if who.profile.control == "gm" else who


def notes_on(game: Game, profile: Profile) -> str:
    return game.notes.get(profile.id, profile.notes) if profile.control == "gm" else profile.notes


def has_gm_notes(game: Game) -> bool:
    return bool(game.notes) or any(who.profile.notes and who.profile.control == "gm" for who in game.people.values())


def sheet_shown(game: Game, who: Combatant, screen: bool) -> Profile:
    return (with_notes(who, notes_on(game, who.profile)) if screen else public(who)).profile


def without_notes(commit: Commit[Event]) -> Commit[Event]:
    events = [replace(e, state=public(e.state)) if isinstance(e, WITH_STATE) else e for e in commit.events]
    return replace(commit, events=tuple(events))
