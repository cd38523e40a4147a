"""The maneuvers, and incidentals."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, Refusal, count, suggest
from tiltyard.domain.narrative.character.figures import training
from tiltyard.domain.narrative.character.sheet import MOST_HELD
from tiltyard.domain.narrative.dice.pools import open_spending, plan_check, roll_check, symbols_of
from tiltyard.domain.narrative.effects import end_effect, lapse, on_next_check, start_effect, through_next_turn
from tiltyard.domain.narrative.gear import UNUSED, Arm, arm_named, arms_of, hands_for
from tiltyard.domain.narrative.grammar import named_after, the
from tiltyard.domain.narrative.scene import Ride, enforce, engaged_foes, ride_of
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules import driving, ranges
from tiltyard.domain.narrative.structured.rules.budget import (
    immobilized_objection,
    lose_aim,
    pay_for_maneuver,
    suffer_for_action,
)
from tiltyard.domain.narrative.structured.rules.checks import out_objection
from tiltyard.domain.narrative.structured.state import Game, P, chasing, in_sight
from tiltyard.events.narrative.effects import FellProne, ItemDrawn, ItemReleased, StoodUp, UseMarked
from tiltyard.events.narrative.sheets import Modifier
from tiltyard.events.narrative.standing import Combatant, Effect, Square, Use
from tiltyard.events.narrative.structured.driving import Dismounted, Mounted, SpeedChanged
from tiltyard.events.narrative.structured.scene import Disengaged, Engaged, Moved
from tiltyard.events.narrative.structured.turns import IncidentalMade, ManeuverMade

UNTRAINED_MOUNT = Reason("mount", 2, "difficulty", "An untrained animal")


def maneuver(play: P, command: cmd.Maneuver, free: bool) -> None:
    """A `free` one is made outside one's own turn, and counts toward nothing."""
    combatant, name = command.combatant, command.maneuver
    if free:
        enforce(play, immobilized_objection(play.game.who(combatant)))
    else:
        pay_for_maneuver(play, combatant, command.pay)
    target = in_sight(play.game, command.target).profile.id if command.target and name != "mount" else ""
    if target == combatant:
        raise Refusal("own_target", "The target of a maneuver is someone else.")
    told = "move_away" if name == "move" and command.away else name
    play.emit(ManeuverMade(combatant, told, None if free else command.pay, target, command.item))
    if name != "aim":
        lose_aim(play, combatant)
    if perform := _MANEUVERS.get(name):
        perform(play, play.game.who(combatant), command)
    if command.pay == "action" and not free:
        suffer_for_action(play, combatant)


def _aim(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    before = who.effects.get("aim")
    if before and before.amount >= 2:
        raise Refusal("fully_aimed", f"{the(who.profile):has} aimed twice, and a third Aim adds nothing.")
    aims = 2 if before else 1
    if command.item or (before and before.rule == "called_shot"):
        name = before.modifier.name if before and not command.item else f"Called shot: {command.item}"[:80]
        aim = Effect("called_shot", Modifier(name=name, setback=3 - aims, on="combat"), once=True, amount=aims)
    else:
        aim = Effect("aim", Modifier(name="Aim", boost=aims, on="combat"), once=True, amount=aims)
    if play.game.options.aim == "source":
        aim = replace(aim, until="turn_start", ends=who.turns + 1)
    start_effect(play, command.combatant, aim, "aim")


def _assist(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    ally, key = in_sight(play.game, command.target), f"assist:{command.combatant}"
    if key in ally.effects:
        raise Refusal("assisting_already", f"{the(who.profile):is} already assisting {ally.profile.name}.")
    if ally.profile.side != who.profile.side:
        enforce(play, ("not_an_ally", f"{the(ally.profile):is} not on {the(who.profile):'s} side."))
    enforce(play, out_objection(ally))
    help_given = Modifier(name=named_after(who.profile, "help"), boost=1)
    start_effect(play, ally.profile.id, on_next_check(ally, "assist", help_given), key)


def _guarded_stance(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    stance = Modifier(name="Guarded stance", setback=1, on="combat")
    start_effect(play, command.combatant, through_next_turn(who, "guarded_stance", stance, "guarded"), "stance")


def _take_cover(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    if "cover" in who.effects:
        raise Refusal("in_cover", f"{the(who.profile):is} in cover already.")
    start_effect(play, command.combatant, Effect("cover", Modifier(name="Cover"), "cover", "move"), "cover")


def _item(name: str, known: Iterable[str], problem: str) -> str:
    """The one that is named, in any letter case, or the only one."""
    items = list(known)
    found = [item for item in items if not name or item.casefold() == name.casefold()]
    if len(found) == 1 or (found and name):
        return found[0]
    problem = f"{problem} {name!r}." if name else "Name it in `item`."
    raise Refusal("unknown_item", f"{problem} {suggest(name, items)}")


def stowed(who: Combatant) -> list[str]:
    return [weapon.name for weapon in who.profile.weapons if hands_for(weapon) and weapon.name not in who.held]


def drawable(who: Combatant) -> list[str]:
    return stowed(who) + [item for item in who.profile.gear if item not in who.held]


def _draw(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    if len(who.held) >= MOST_HELD:
        raise Refusal("hands_full", f"{the(who.profile):holds} {MOST_HELD} things already.")
    item = _item(
        command.item, drawable(who) if command.item else stowed(who), f"{the(who.profile):has} not put away any"
    )
    play.emit(ItemDrawn(command.combatant, item))


def _release(play: P, who: Combatant, name: str, dropped: bool) -> None:
    item = _item(name, who.held, f"{the(who.profile):is} not holding")
    play.emit(ItemReleased(who.profile.id, item, dropped))


def reloadable(arms: Iterable[Arm]) -> list[str]:
    return [arm.weapon.name for arm in arms if arm.use.empty or arm.use.times]


def _reload(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    arm = arm_named(
        play.game, who, _item(command.item, reloadable(arms_of(play.game, who)), "There is no need to reload")
    )
    play.emit(UseMarked(arm.owner, arm.weapon.name, replace(arm.use, times=0, empty=False)))


def unprepared(who: Combatant, arms: Iterable[Arm]) -> dict[str, tuple[str, Use]]:
    """The weapons and abilities that still need a Prepare, with their owners."""
    waiting = {}
    for arm in arms:
        if arm.weapon.qualities and arm.use.prepared < arm.qualities.get("prepare", 0):
            waiting[arm.weapon.name] = arm.owner, arm.use
    for ability in who.profile.abilities:
        if (use := who.uses.get(ability.name, UNUSED)).prepared < ability.prepare:
            waiting[ability.name] = who.profile.id, use
    return waiting


def items_for(who: Combatant, arms: Sequence[Arm]) -> dict[str, list[str]]:
    """What can be the `item` of each maneuver that takes one from a list."""
    return {
        "draw": drawable(who),
        "stow": list(who.held),
        "reload": reloadable(arms),
        "prepare": list(unprepared(who, arms)),
    }


def _prepare(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    waiting = unprepared(who, arms_of(play.game, who))
    item = _item(command.item, waiting, "There is no need to prepare")
    owner, use = waiting[item]
    play.emit(UseMarked(owner, item, replace(use, prepared=use.prepared + 1)))


def _mount(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    game, combatant = play.game, command.combatant
    own = ride_of(game, combatant)
    if command.target and command.target not in game.rides:
        raise Refusal(
            "unknown_target", f"There is no vehicle {command.target!r}. {suggest(command.target, game.rides)}"
        )
    ride = game.rides.get(command.target or "")
    if who.riding or (own and (own is not ride or not wheel_is_free(game, own))):
        raise Refusal("mounted_already", f"{the(who.profile):is} mounted already.")
    if ride and (band := ranges.band_to_vehicle(game, who, ride)) not in ("engaged", "short"):
        enforce(play, ("out_of_reach", f"{ride.vehicle.name} is at {band} range, and mounting needs short."))
    if command.untrained:
        rolled = roll_check(play, plan_check(game, who, "mount", training(who, "survival"), [UNTRAINED_MOUNT]))
        open_spending(play, symbols_of(rolled))
        if rolled.successes < 1:
            return
    if ride is None:
        play.emit(Mounted(combatant, command.item or "a mount"))
        return
    if ride.vehicle.aboard and not own:
        move_to(play, combatant, game.people[ride.vehicle.aboard[0]].at)
    play.emit(Mounted(combatant, ride.vehicle.name, ride.vehicle.id, wheel_is_free(game, ride)))


def wheel_is_free(game: Game, ride: Ride) -> bool:
    return not ride.driver or bool(game.people[ride.driver].out)


def _dismount(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    if not (who.riding or ride_of(play.game, command.combatant)):
        raise Refusal("not_mounted", f"{the(who.profile):is} not mounted.")
    end_effect(play, command.combatant, "evade", "lost")
    play.emit(Dismounted(command.combatant))


def move_to(play: P, combatant: str, to: Square) -> None:
    if play.game.who(combatant).engaged:
        play.emit(Disengaged(combatant))
    play.emit(Moved(combatant, to))
    lapse(play, combatant, "move")


def _destination(play: P, who: Combatant, command: cmd.Maneuver) -> Square:
    game, options = play.game, play.game.options
    if command.to is None:
        step = ranges.away if command.away else ranges.toward
        return step(options, who.at, in_sight(game, command.target).at, command.band)
    if not game.grid:
        raise Refusal("no_map", "This table has no map: name a `target` to move toward or away from.")
    if (squares := ranges.distance(who.at, command.to)) > options.move_squares:
        enforce(play, ("too_far", f"A Move covers {count(options.move_squares, 'square')}, and that is {squares}."))
    return command.to


def _move(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    game, name = play.game, the(who.profile)
    if chasing(game):
        raise Refusal("in_a_chase", "In a chase only the drivers' checks change the gap.")
    ride = ride_of(game, command.combatant)
    if ride and (ride.driver != command.combatant or ride.out):
        raise Refusal("aboard", f"{name:is} aboard {ride.vehicle.name}, and must dismount to move.")
    if game.options.movement == "published" and engaged_foes(game, who):
        enforce(play, ("engaged", f"{name:is} engaged, and leaving an engagement is a maneuver of its own."))
    to = _destination(play, who, command)
    if to == who.at:
        raise Refusal("no_distance", f"{name:is} there already.")
    for mover in ride.vehicle.aboard if ride else (command.combatant,):
        move_to(play, mover, to)


def _engage(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    game = play.game
    other = in_sight(game, command.target)
    band = ranges.band_between(game, who, other)
    if band == "engaged":
        raise Refusal("engaged_already", f"{the(who.profile):is} engaged with {other.profile.name} already.")
    if band != "short":
        enforce(play, ("out_of_reach", f"Engaging needs short range, and {the(other.profile):is} at {band}."))
    if chasing(game) and ride_of(game, command.combatant) is not ride_of(game, other.profile.id):
        enforce(play, ("in_a_chase", "In a chase one can only engage someone in the same vehicle."))
    play.emit(Engaged(command.combatant, other.profile.id))
    lapse(play, command.combatant, "move")


def _disengage(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    if not who.engaged:
        raise Refusal("not_engaged", f"{the(who.profile):is} not engaged.")
    play.emit(Disengaged(command.combatant))


def _change_posture(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    if who.prone == (command.maneuver == "drop_prone"):
        raise Refusal("no_change", f"{the(who.profile):is} {'prone' if who.prone else 'standing'} already.")
    play.emit(StoodUp(command.combatant) if who.prone else FellProne(command.combatant))


def _change_speed(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    ride = driving.at_the_wheel(play.game, who)
    vehicle, speed = ride.vehicle, command.speed
    if speed is None or speed == vehicle.speed or speed > vehicle.top_speed:
        limits = f"{vehicle.name} is at speed {vehicle.speed} of {vehicle.top_speed}"
        raise Refusal("bad_speed", f"{limits}: choose another speed from 0 to {vehicle.top_speed}.")
    if ride.out and speed > vehicle.speed:
        raise Refusal("vehicle_out", f"{vehicle.name} is {ride.out}.")
    play.emit(SpeedChanged(vehicle.id, vehicle.name, speed))
    if (change := abs(speed - vehicle.speed)) > 1:
        driving.damage_vehicle(
            play, vehicle.id, "strain", [Reason("change_speed", change - 1, note=f"a change of {change}")]
        )
    if speed < driving.EVADING_SPEED:
        end_effect(play, command.combatant, "evade", "lost")


def _evade(play: P, who: Combatant, command: cmd.Maneuver) -> None:
    vehicle = driving.at_the_wheel(play.game, who).vehicle
    if "evade" in who.effects:
        raise Refusal("no_change", f"{vehicle.name} is evading already.")
    if vehicle.speed < driving.EVADING_SPEED:
        needs = f"Evading needs speed {driving.EVADING_SPEED}"
        enforce(play, ("too_slow", f"{needs}, and {vehicle.name} is at {vehicle.speed}."))
    evading = Effect("evade", Modifier(name="Evading"), "evading", "turn_start", who.turns + 1)
    start_effect(play, command.combatant, evading, "evade")


def incidental(play: P, who: Combatant, command: cmd.Incidental) -> None:
    if command.drop:
        _release(play, who, command.drop, dropped=True)
    else:
        play.emit(IncidentalMade(command.combatant))


_MANEUVERS: dict[str, Callable[[P, Combatant, cmd.Maneuver], None]] = {
    "aim": _aim,
    "assist": _assist,
    "guarded_stance": _guarded_stance,
    "take_cover": _take_cover,
    "draw": _draw,
    "stow": lambda play, who, command: _release(play, who, command.item, dropped=False),
    "reload": _reload,
    "mount": _mount,
    "dismount": _dismount,
    "move": _move,
    "engage": _engage,
    "disengage": _disengage,
    "drop_prone": _change_posture,
    "stand": _change_posture,
    "prepare": _prepare,
    "change_speed": _change_speed,
    "evade": _evade,
}
"""What "interact" and "other" do is the GM's to say."""
