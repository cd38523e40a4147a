"""Notes on a GM's fighter are the GM's alone. Those on a player's are as public as the rest of the sheet."""

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from tiltyard.domain.engine.api import Event
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.events.codec import encode
from tiltyard.events.commit import Commit
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel.characters import Profile

WITH_PROFILE = (wheel_ev.FighterEntered, wheel_ev.FighterAdjusted)


def public(profile: Profile) -> Profile:
    return replace(profile, notes="") if profile.notes and not profile.player else profile


def has_gm_notes(fight: Fight) -> bool:
    return bool(fight.notes) or any(profile.notes and not profile.player for profile in fight.profiles.values())


def profiles_shown(fight: Fight, screen: bool) -> dict[str, Profile]:
    changed = {}
    for who, profile in fight.profiles.items():
        if not profile.player and (notes := fight.notes_on(who) if screen else "") != profile.notes:
            changed[who] = replace(profile, notes=notes)
    return fight.profiles | changed if changed else fight.profiles


def without_notes(commit: Commit[Event]) -> Commit[Event]:
    events = tuple([replace(e, profile=public(e.profile)) if isinstance(e, WITH_PROFILE) else e for e in commit.events])
    if events == commit.events:
        return commit
    command = msgspec.json.decode(commit.command)
    if command and command["type"] == "add_combatant":
        del command["sheet"]["notes"]
    return replace(commit, events=events, command=Raw(encode(command)))
