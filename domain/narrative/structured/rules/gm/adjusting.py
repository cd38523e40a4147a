"""The GM sets anything about a combatant, or a figure of a vehicle or of the scene."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from tiltyard.domain.engine.api import Refusal, suggest
from tiltyard.domain.narrative import harm
from tiltyard.domain.narrative.character.figures import strain_track
from tiltyard.domain.narrative.character.sheet import EDGE, MAX_HARM
from tiltyard.domain.narrative.character.skills import CHARACTERISTICS, SKILLS, characteristic_of
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.scene import Ride
from tiltyard.domain.narrative.sheets.upkeep import set_weapons
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules import driving, roster
from tiltyard.domain.narrative.structured.rules.budget import turn_of
from tiltyard.domain.narrative.structured.rules.gm.sides import change_side
from tiltyard.domain.narrative.structured.rules.upkeep import require_weapons_at_rest
from tiltyard.domain.narrative.structured.state import Game, P, chasing, ruled_on
from tiltyard.events.narrative.effects import FellProne, StoodUp
from tiltyard.events.narrative.standing import Combatant
from tiltyard.events.narrative.structured.scene import Disengaged, Moved, NameChanged, ValueAdjusted

Bounds = Mapping[str, tuple[int, int]]

COMBATANT_VALUES: Bounds = {
    **dict.fromkeys(("wounds", "strain"), (0, MAX_HARM)),
    **dict.fromkeys(("wound_threshold", "strain_threshold"), (1, 999)),
    "soak": (0, 999),
    **dict.fromkeys(("melee_defense", "ranged_defense", "adversary", "durable", *CHARACTERISTICS), (0, 10)),
    "count": (1, 50),
    "crowd": (0, MAX_HARM),
    **dict.fromkeys(("actions", "maneuvers"), (0, 10)),
    "prone": (0, 1),
    "engaged": (0, 0),
    **dict.fromkeys(("x", "y"), (-EDGE, EDGE)),
}
VEHICLE_VALUES: Bounds = {
    **dict.fromkeys(("hull", "strain", "armor", "criticals"), (0, 999)),
    **dict.fromkeys(("hull_threshold", "strain_threshold"), (1, 999)),
    **dict.fromkeys(("speed", "top_speed"), (0, 5)),
    **dict.fromkeys(("defense", "silhouette"), (0, 10)),
    "handling": (-10, 10),
}
SCENE_VALUES: Bounds = {"story_players": (0, 99), "story_gm": (0, 99), "gap": (driving.CAUGHT, driving.AWAY)}
SKILL_RANKS = (0, 10)


def adjust(play: P, command: cmd.Adjust) -> None:
    game, emitted = play.game, len(play.events)
    if bool(command.value) != (command.to is not None):
        raise Refusal("bad_command", "`value` names a figure and `to` sets it, so give both.")
    is_a_combatant = command.combatant is not None and command.combatant not in game.rides
    if not is_a_combatant and (command.name, command.side, command.weapons) != (None, None, None):
        raise Refusal("cannot_adjust", "A name, a side or weapons can be set only for a combatant.")
    if command.combatant is None:
        _adjust_scene(play, command)
    elif command.combatant in game.rides:
        _adjust_vehicle(play, game.rides[command.combatant], command)
    else:
        _adjust_combatant(play, ruled_on(play, command.combatant), command)
    if len(play.events) == emitted:
        raise Refusal("no_change", "That changes nothing.")


def _wanted(command: cmd.Adjust, bounds: Bounds, now: Callable[[str], int]) -> dict[str, int]:
    """Each figure that the command sets, and what to. One that it shifts stops at its bounds."""
    stated = {**command.figures, **({} if command.to is None else {command.value: command.to})}
    for value in (*stated, *command.by):
        if value not in bounds:
            raise Refusal("unknown_value", f"There is no value {value!r}. {suggest(value, bounds)}")
    for value, to in stated.items():
        low, high = bounds[value]
        if not low <= to <= high:
            what = value.replace("_", " ")
            raise Refusal("out_of_bounds", f"{what} runs from {low} to {high}, and {to} is outside that.")
    for value, shift in command.by.items():
        (low, high), was = bounds[value], stated.get(value, now(value))
        if (to := min(max(was + shift, low), high)) != was:
            stated[value] = to
    return stated


def _adjust_scene(play: P, command: cmd.Adjust) -> None:
    now = partial(_scene_figure, play.game)
    for value, to in _wanted(command, SCENE_VALUES, now).items():
        play.emit(ValueAdjusted("", "The scene", value, now(value), to))


def _scene_figure(game: Game, value: str) -> int:
    if value == "gap" and not chasing(game):
        raise Refusal("no_chase", "There is no chase, so there is no gap.")
    return int(getattr(game.chase if value == "gap" else game, value))


def _adjust_vehicle(play: P, ride: Ride, command: cmd.Adjust) -> None:
    vehicle = ride.vehicle
    wanted = _wanted(command, VEHICLE_VALUES, partial(getattr, vehicle))
    for value, to in wanted.items():
        play.emit(ValueAdjusted(vehicle.id, vehicle.name, value, getattr(vehicle, value), to))
    if wanted and (ride.out != "destroyed" or "criticals" in wanted):
        driving.set_state(play, vehicle.id, driving.state_of(play.game.rides[vehicle.id].vehicle))


def _adjust_combatant(play: P, who: Combatant, command: cmd.Adjust) -> None:
    combatant = who.profile.id
    if command.name is not None:
        _rename(play, who, command.name)
    if command.side is not None:
        change_side(play, combatant, command.side)
    if command.weapons is not None:
        require_weapons_at_rest(play, combatant)
        set_weapons(play, play.game.who(combatant), command.weapons)
    set_figures(play, combatant, _wanted(command, _bounds_for(who, command), partial(_figure_now, play, combatant)))


def _rename(play: P, who: Combatant, name: str) -> None:
    profile = roster.fitted(play, replace(who.profile, name=name), roster.others_known_to(play.game, who))
    if profile.name != who.profile.name:
        play.rename(profile.id, profile.name, the(profile).plural)
        play.emit(NameChanged(profile.id, profile.name))


def _bounds_for(who: Combatant, command: cmd.Adjust) -> Bounds:
    profile, named = who.profile, (command.value, *command.figures, *command.by)
    skills = [skill for skill in (*SKILLS, *profile.skills, *named) if characteristic_of(profile, skill)]
    # A skill may not take the name of another part of the sheet, which the event could not tell from it.
    return {**{skill: SKILL_RANKS for skill in skills if not hasattr(profile, skill)}, **COMBATANT_VALUES}


def set_figures(play: P, combatant: str, wanted: Mapping[str, int]) -> None:
    """Whether they are out follows from all of the figures together."""
    for value, to in wanted.items():
        who, was = play.game.who(combatant), _figure_now(play, combatant, value)
        if value == "prone":
            play.emit(FellProne(combatant) if to else StoodUp(combatant))
        elif value == "engaged":
            play.emit(Disengaged(combatant))
        elif value in ("x", "y"):
            play.emit(Moved(combatant, (to, who.at[1]) if value == "x" else (who.at[0], to)))
        else:
            play.emit(ValueAdjusted(combatant, who.profile.name, value, was, to))
    if wanted.keys() - {"prone", "engaged", "x", "y"}:
        harm.update_status(play, combatant)


def _figure_now(play: P, combatant: str, value: str) -> int:
    """Refuses a figure that they do not have just now."""
    who = play.game.who(combatant)
    profile, name = who.profile, the(who.profile)
    problems = (
        (value in ("actions", "maneuvers") and who.turn is None, f"{name:is} not taking a turn."),
        (value == "count" and profile.tier != "minion", f"{name:is} not a group of minions."),
        (value == "strain" and strain_track(profile) != "strain", f"{name:takes} strain as wounds."),
        (value == "y" and not play.game.grid, "This table has no map, so everyone stands on one line."),
    )
    for found, problem in problems:
        if found:
            raise Refusal("cannot_adjust", problem)
    return _figure(who, value)


def _figure(who: Combatant, value: str) -> int:
    if value in ("actions", "maneuvers"):
        turn = turn_of(who)
        return turn.actions - turn.actions_used if value == "actions" else turn.free_maneuvers
    if value in ("x", "y"):
        return who.at[value == "y"]
    if value == "engaged":
        return len(who.engaged)
    if value not in COMBATANT_VALUES:
        return who.profile.skills.get(value, 0)
    holder = next(part for part in (who, who.profile, who.profile.characteristics) if hasattr(part, value))
    return int(getattr(holder, value))
