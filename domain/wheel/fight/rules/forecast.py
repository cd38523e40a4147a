"""What will become of a script's actions as things stand, so that a card can say so beside each. Nothing is played."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.wheel import scripting
from tiltyard.domain.wheel.character import gear
from tiltyard.domain.wheel.fight.rules import aims
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.events.wheel.characters import Stance
from tiltyard.events.wheel.fight import Instead
from tiltyard.events.wheel.moves import Move

SLOT_IS_LOST: tuple[Instead, ...] = ("wounds", "hesitation", "lost")
"""These take whichever action stands in the slot."""

_LOST_TO = {"block": "Lost to a Block", "charge_fails": "Lost to a failed Charge"}
_HINDERED = {
    "defensive": ("strike", "great_strike", "block_and_strike"),
    "aggressive": ("block", "counterstrike", "block_and_strike"),
}


class Forecast(Struct, frozen=True, omit_defaults=True):
    instead: Instead = ""
    """Why the action will not be played, if it will not."""
    note: str = ""
    """That cause, or else what will follow from the action, in a few words."""
    target: str = ""
    """The one whom it will turn on, in place of the one that it names."""


class OwnScripts(scripting.Secrets, frozen=True):
    forecast: dict[int, tuple[Forecast, ...]]
    """For each action of the `volleys`, while they are locked."""


class Course(Struct, frozen=True, gc=False):
    """How a fighter will stand before an action, if nobody interferes."""

    left: int
    """The actions that wounds have not cut off, this one among them."""
    hesitation: int
    lost: int
    stance: Stance
    down: bool
    weapon: str
    persona: int
    begun: Move | None


def course_now(fight: Fight, who: str, left: int) -> Course:
    fighter, begun = fight.fighters[who], fight.tempos[who].begun
    losses = fighter.hesitation, fighter.lost_actions
    return Course(left, *losses, fighter.stance, fighter.down, fighter.weapon, fighter.artha.persona, begun)


def foresee(fight: Fight, who: str, before: Course, move: Move) -> tuple[Forecast, Course]:
    """Follows the order of `exchange._unplayed`. A move whose action is "" is a place that is still empty."""
    after = replace(before, left=before.left - 1, begun=None)
    if before.left <= 0:
        return Forecast("wounds", "Lost to a wound"), after
    if before.hesitation:
        return Forecast("hesitation", "Lost to hesitation"), replace(after, hesitation=before.hesitation - 1)
    if before.lost:
        cause = _LOST_TO.get(fight.lost_to.get(who, ""), "Lost to a ruling")
        return Forecast("lost", cause), replace(after, lost=before.lost - 1)
    if not move.action:
        return Forecast(), after
    follows_on = before.begun and (before.begun.action, before.begun.part) == (move.action, move.part - 1)
    if move.part > 1 and not follows_on:
        return Forecast("broken", "Its start is lost"), after
    if move.action == "avoid" and before.stance == "aggressive":
        return Forecast("flinch", "Aggressive stance: you hesitate"), replace(after, stance="neutral")
    others = aims.in_place_of_target(fight, who, move)
    if others == [] and move.action != "change_stance":
        return Forecast(
            "no_target", "You chose nobody" if fight.reaches(who, move.target) else "Nobody is in reach"
        ), after
    if others and len(others) > 1:
        forecast = Forecast(note="You will pick a new target")
    else:
        forecast = Forecast(note=_what_follows(fight, who, before, move), target=others[0] if others else "")
    return forecast, replace(after, begun=move) if move.part < move.cost else _once_played(after, move)


def _what_follows(fight: Fight, who: str, before: Course, move: Move) -> str:
    """Only what a player might not expect."""
    action, stance = move.action, before.stance
    if move.part < move.cost and before.left <= move.cost - move.part:
        is_cut = fight.progress[who].ready and fight.tempos[who].reflexes > fight.fighters[who].toll.reflexes
        return "A wound cuts off its end" if is_cut else "Ends next exchange"
    if move.persona > before.persona:
        return f"Only {before.persona} Persona left" if before.persona else "No Persona left"
    if action in _HINDERED.get(stance, ()):
        return f"{stance.title()} stance: +{fight.options.stance_ob} Ob"
    if action in ("charge", "disengage") and stance != "neutral":
        return f"Ends {stance} stance"
    if move.stance == stance:
        return "In that stance already"
    if action == "get_up" and not before.down:
        return "You are not down"
    if action == "draw_weapon" and move.weapon == before.weapon:
        return "In hand already"
    if action == "draw_weapon" and move.weapon == gear.FIST:
        return f"Puts the {before.weapon} away"
    return ""


def _once_played(course: Course, move: Move) -> Course:
    if move.stance:
        course = replace(course, stance=move.stance)
    elif move.action in ("charge", "disengage"):
        course = replace(course, stance="neutral")
    elif move.action == "get_up":
        course = replace(course, down=False)
    elif move.action == "draw_weapon":
        course = replace(course, weapon=move.weapon)
    spent = min(move.persona, course.persona) if ACTIONS[move.action].rolls else 0
    return replace(course, persona=course.persona - spent) if spent else course


def of_moves(fight: Fight, who: str, moves: Sequence[Move], left: int) -> list[Forecast]:
    """For the fighter's next actions, of which wounds leave the first `left`."""
    course, forecasts = course_now(fight, who, left), []
    for move in moves:
        forecast, course = foresee(fight, who, course, move)
        forecasts.append(forecast)
    return forecasts


def of_sealed(fight: Fight, who: str) -> dict[int, tuple[Forecast, ...]]:
    """For a locked script's unrevealed volleys. What is revealed and not yet played comes before them."""
    progress, volleys = fight.progress[who], fight.unrevealed(who)
    if not (progress.ready and fight.takes_part(who)):
        return {}
    waiting = [move for volley in progress.revealed for move in volley][fight.tempos[who].used :]
    moves = [*waiting, *(move for volley in volleys.values() for move in volley)]
    forecasts = iter(of_moves(fight, who, moves, fight.actions_left(who))[len(waiting) :])
    return {number: tuple([next(forecasts) for _ in volley]) for number, volley in volleys.items()}


def own_scripts(fight: Fight, who: str) -> OwnScripts | None:
    secrets = scripting.secrets_of(fight, who)
    return OwnScripts(secrets.volleys, secrets.standing, of_sealed(fight, who)) if secrets else None
