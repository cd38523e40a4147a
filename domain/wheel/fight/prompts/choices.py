"""The words of a choice's prompt. Those that the log holds cannot change, and they name only the chooser."""

from tiltyard.domain.wheel.fight.rules.actions import name_of
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.events.wheel.events import ChoiceOffered


def choice_words(fight: Fight, choice: ChoiceOffered) -> str:
    if choice.kind not in ("spend", "offer") or not fight.effects:
        return choice.text
    action = fight.effects[0]
    if not {action.combatant, action.target} <= fight.profiles.keys():
        return choice.text
    subject, foe = f"{fight.name(action.combatant)}'s {name_of(action.action)}", fight.name(action.target)
    if choice.kind == "offer":
        return f"{foe} is hit by {subject}. Which location is offered?"
    extra = action.outcome.extra if action.outcome else 0
    return f"{subject} wins against {foe}{f', with {extra} to spend' if extra else ''}. Choose."
