"""Vehicles and the chase."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from tiltyard.domain.engine.api import Reason, Refusal
from tiltyard.domain.narrative.character.figures import training
from tiltyard.domain.narrative.dice.pools import Plan, plan_check, roll_check
from tiltyard.domain.narrative.effects import start_effect
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.scene import Objection, Ride, enforce, ride_of
from tiltyard.domain.narrative.structured.rules.ranges import BANDS
from tiltyard.domain.narrative.structured.state import Game, P
from tiltyard.events.narrative.checks import CheckRolled
from tiltyard.events.narrative.sheets import Modifier, Vehicle
from tiltyard.events.narrative.standing import Combatant, Effect, Severity, VehicleOut
from tiltyard.events.narrative.structured.driving import (
    ChaseBegun,
    ChaseEnded,
    ChaseResumed,
    GapShifted,
    SpeedChanged,
    VehicleCrippled,
    VehicleDamaged,
    VehicleDriven,
    VehicleStateChanged,
)

CAUGHT, AWAY = 0, 5
EVADING_SPEED = 3
MOST_TRAUMA = 999
SEVERITIES: tuple[tuple[int, Severity], ...] = ((54, "easy"), (81, "average"), (126, "hard"), (153, "daunting"))


def at_the_wheel(game: Game, who: Combatant) -> Ride:
    ride = ride_of(game, who.profile.id)
    if ride is None or ride.driver != who.profile.id:
        raise Refusal("not_driving", f"{the(who.profile):is} not driving a vehicle.")
    return ride


def driven_with(game: Game, who: Combatant, skill: str) -> Ride | None:
    """The vehicle, if a check of this skill is a driving check."""
    ride = ride_of(game, who.profile.id)
    return ride if ride and ride.driver == who.profile.id and ride.vehicle.skill == skill else None


def standstill(ride: Ride) -> Objection | None:
    return None if ride.vehicle.speed else ("standstill", f"{ride.vehicle.name} is not moving.")


def drive(play: P, ride: Ride) -> None:
    if ride.driven == play.game.round:
        enforce(play, ("driven_already", f"{ride.vehicle.name} has had its one driver's action this round."))
    play.emit(VehicleDriven(ride.vehicle.id))


def _speed_step(speed: int) -> int:
    return 2 if speed >= 5 else 1 if speed >= 3 else 0


def handling(ride: Ride) -> list[Reason]:
    vehicle, reasons = ride.vehicle, []
    if vehicle.handling:
        die = "boost" if vehicle.handling > 0 else "setback"
        reasons.append(Reason("handling", abs(vehicle.handling), die, f"Handling {vehicle.handling:+}"))
    if upgrades := _speed_step(vehicle.speed):
        reasons.append(Reason("speed", upgrades, "upgrade_difficulty", f"Speed {vehicle.speed}"))
    return reasons


def plan_stunt(game: Game, who: Combatant, ride: Ride, named: Sequence[Modifier] = ()) -> Plan:
    size = ride.vehicle.silhouette
    against = [Reason("stunt", size, "difficulty", f"Silhouette {size}"), *handling(ride)]
    return plan_check(game, who, "stunt", training(who, ride.vehicle.skill), against, named)


def land_stunt(play: P, ride: Ride, rolled: CheckRolled) -> None:
    if rolled.successes > 0:
        edge = Modifier(name="Stunt", boost=2, skills=(ride.vehicle.skill,))
        start_effect(play, rolled.combatant, Effect("stunt_outcome", edge, once=True), "stunt")
    else:
        vehicle_critical(play, ride.vehicle.id, rolled.combatant, collision=True)


def state_of(vehicle: Vehicle) -> VehicleOut:
    if vehicle.hull > vehicle.hull_threshold:
        return "disabled"
    return "stalled" if vehicle.strain > vehicle.strain_threshold else ""


def damage_vehicle(
    play: P, vehicle: str, track: Literal["hull", "strain"], reasons: Sequence[Reason], by: str = ""
) -> None:
    sheet = play.game.rides[vehicle].vehicle
    amount = max(sum(reason.amount for reason in reasons), 0)
    total, limit = min(getattr(sheet, track) + amount, MOST_TRAUMA), getattr(sheet, f"{track}_threshold")
    play.emit(VehicleDamaged(vehicle, sheet.name, amount, track, total, limit, tuple(reasons), by))
    if play.game.rides[vehicle].out != "destroyed":
        set_state(play, vehicle, state_of(play.game.rides[vehicle].vehicle))


def set_state(play: P, vehicle: str, out: VehicleOut) -> None:
    ride = play.game.rides[vehicle]
    if out != ride.out:
        play.emit(VehicleStateChanged(vehicle, ride.vehicle.name, out))
    if out in ("disabled", "destroyed") and ride.vehicle.speed:
        play.emit(SpeedChanged(vehicle, ride.vehicle.name, 0))


def vehicle_critical(
    play: P, vehicle: str, roller: str, collision: bool, bonuses: Sequence[Reason] = (), stated: int = 0
) -> None:
    sheet, rule = play.game.rides[vehicle].vehicle, "vehicle_critical"
    if stated:
        reasons = [Reason("gm_ruling", stated, note="the GM's figure")]
    else:
        reasons = [Reason(rule, play.roll(roller, ["d100"], f"the damage to {sheet.name}").faces[0], note="d100")]
        added = ((10 * sheet.criticals, "earlier criticals"), (20 * _speed_step(sheet.speed), f"speed {sheet.speed}"))
        reasons += [*bonuses, *[Reason(rule, amount, note=note) for amount, note in added if amount]]
    roll = sum(reason.amount for reason in reasons)
    severity: Severity = next((severity for most, severity in SEVERITIES if roll <= most), "fatal")
    play.emit(VehicleCrippled(vehicle, sheet.name, roll, severity, collision, tuple(reasons)))
    if severity == "fatal":
        set_state(play, vehicle, "destroyed")


def stop_stalled(play: P) -> None:
    for ride in play.game.rides.values():
        if ride.out and ride.vehicle.speed:
            play.emit(SpeedChanged(ride.vehicle.id, ride.vehicle.name, 0))


def begin_chase(play: P) -> None:
    game = play.game
    first = next((who.profile.side for who in game.people.values()), "")
    play.emit(ChaseBegun(game.fleeing or first, max(BANDS.index(game.range), 1)))


class Driven(NamedTuple):
    """One driver's check. The greater is the better."""

    successes: int
    speed: int
    name: str


Shift = tuple[Reason, ...]
"""How far the gap opens, part by part."""


def open_chase_round(play: P) -> None:
    chase = play.game.chase
    assert chase is not None
    shift = roll_for_gap(play, shift_by_successes)
    follows_a_change_of_scene = not chase.round and play.game.round > 1
    shift_gap(play, _short_of_an_ending(chase.gap, shift) if follows_a_change_of_scene else shift)


def _short_of_an_ending(gap: int, shift: Shift) -> Shift:
    reached = gap + sum(reason.amount for reason in shift)
    held_back = min(max(reached, CAUGHT + 1), AWAY - 1) - reached
    return (*shift, Reason("chase_start", held_back, note="the chase has only just begun")) if held_back else shift


def shift_gap(play: P, shift: Shift) -> None:
    chase = play.game.chase
    assert chase is not None
    gap = min(max(chase.gap + sum(reason.amount for reason in shift), CAUGHT), AWAY)
    play.emit(GapShifted(gap, chase.gap, shift))


def roll_for_gap(play: P, compare: Callable[[dict[bool, Driven]], Shift]) -> Shift:
    """Every driver rolls. `compare` gets the best check of those who flee under True, and of the rest under False."""
    game, chase = play.game, play.game.chase
    assert chase is not None
    best: dict[bool, Driven] = {}
    fleeing = [
        r for r in game.rides.values() if any(game.people[c].profile.side == chase.fleeing for c in r.vehicle.aboard)
    ]
    if fleeing and all(ride.out for ride in fleeing):
        return (Reason("chase_stopped", -chase.gap, note="they cannot drive on"),)
    for ride in game.rides.values():
        driver = play.game.people.get(ride.driver)
        if driver and not driver.out and ride.vehicle.speed:
            against = [Reason("chase_check", game.options.chase_difficulty, "difficulty", "The chase"), *handling(ride)]
            plan = plan_check(play.game, driver, "chase", training(driver, ride.vehicle.skill), against)
            result = Driven(roll_check(play, plan).successes, ride.vehicle.speed, driver.profile.name)
            flees = driver.profile.side == chase.fleeing
            best[flees] = max(best.get(flees, result), result)
    return compare(best)


def shift_by_successes(best: dict[bool, Driven]) -> Shift:
    """A failed check has no successes, however badly it failed."""
    if len(best) == 2 and all(driven.successes < 1 for driven in best.values()):
        return (Reason("chase_gap", note="no driver has a success"),)
    return shift_to_the_best(best, "{} drove best" if len(best) == 2 else "only {} drove")


def shift_to_the_best(best: dict[bool, Driven], note: str) -> Shift:
    """`note` has a place for the winner's name."""
    if not best:
        return (Reason("chase_gap", note="nobody is driving"),)
    flees = max(best, key=best.__getitem__)
    winner, loser = best[flees], best.get(not flees)
    if loser and loser.successes == winner.successes:
        return (Reason("chase_gap", note="a tie"),)
    way, lead = 1 if flees else -1, winner.speed - (loser.speed if loser else 0)
    reasons = (Reason("chase", way, note=note.format(winner.name)),)
    return (*reasons, Reason("chase", way * lead, note=f"faster by {lead}")) if lead > 0 else reasons


def end_chase(play: P) -> None:
    game, chase = play.game, play.game.chase
    assert chase is not None
    caught = chase.gap == CAUGHT
    play.emit(ChaseEnded(caught))
    pursuers = next((w.profile.side for w in game.people.values() if w.profile.side != chase.fleeing), None)
    if caught:
        play.end(pursuers, "they catch their quarry")
    else:
        play.end(chase.fleeing, "they get away")


def resume_chase(play: P) -> None:
    """A chase whose ending is taken back goes on at the nearest gap that does not end it."""
    if (chase := play.game.chase) and chase.over:
        play.emit(ChaseResumed(min(max(chase.gap, CAUGHT + 1), AWAY - 1)))
