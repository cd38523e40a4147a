"""Notes on a GM's fighter are the GM's alone. Those on a player's are as public as the rest of the sheet."""

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from tiltyard.domain.engine.api import Event
from tiltyard.domain.wheel.state import Conflict
from tiltyard.events.codec import encode
from tiltyard.events.commit import Commit
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.characters import Profile

WITH_PROFILE = (ev.FighterEntered, ev.FighterAdjusted)


def public(profile: Profile) -> Profile:
    return replace(profile, notes="") if profile.notes and not profile.player else profile


def has_gm_notes(conflict: Conflict) -> bool:
    return bool(conflict.notes) or any(profile.notes and not profile.player for profile in conflict.profiles.values())


def profiles_shown(conflict: Conflict, screen: bool) -> dict[str, Profile]:
    """With the GM's notes for a viewer behind the screen, and without them for any other."""
    changed = {}
    for who, profile in conflict.profiles.items():
        if not profile.player and (notes := conflict.notes_on(who) if screen else "") != profile.notes:
            changed[who] = replace(profile, notes=notes)
    return conflict.profiles | changed if changed else conflict.profiles


def without_notes(commit: Commit[Event]) -> Commit[Event]:
    """A commit of version 1, which did not seal the GM's notes, with those notes taken out."""
    events = tuple([replace(e, profile=public(e.profile)) if isinstance(e, WITH_PROFILE) else e for e in commit.events])
    if events == commit.events:
        return commit
    command = msgspec.json.decode(commit.command)
    if command and command["type"] == "add_combatant":
        del command["sheet"]["notes"]
    return replace(commit, events=events, command=Raw(encode(command)))
