"""From the state back to an encounter file: the scene, the vehicles and the story points as they stand."""

from msgspec.structs import asdict, replace

from tiltyard.domain.narrative.character.sheet import Sheet
from tiltyard.domain.narrative.gear import with_wear
from tiltyard.domain.narrative.scene import Ride
from tiltyard.domain.narrative.structured.rules import driving, roster
from tiltyard.domain.narrative.structured.rules.ranges import BANDS
from tiltyard.domain.narrative.structured.setup import StoryPoints, StructuredSetup, VehicleEntry
from tiltyard.domain.narrative.structured.state import Game


def setup_now(game: Game, created: StructuredSetup) -> StructuredSetup:
    chase = game.chase
    fleeing = chase.fleeing if chase else game.fleeing
    someone_flees = any(who.profile.side == fleeing for who in game.people.values())
    return replace(
        created,
        kind=game.kind,
        # A chase that is over would start again at the nearest gap that does not end it.
        range=BANDS[min(max(chase.gap, driving.CAUGHT + 1), driving.AWAY - 1)] if chase else game.range,
        fleeing=fleeing if someone_flees else None,
        environment=tuple(game.environment.values()),
        combatants=_placed(game, created),
        vehicles=tuple(_entry(game, ride) for ride in game.rides.values()),
        story_points=_story_points(game, created),
    )


def _placed(game: Game, created: StructuredSetup) -> tuple[Sheet, ...]:
    """On a map, everyone keeps their square. Without one, they start at the range at which the file put them."""
    if game.grid:
        return tuple(replace(sheet, at=game.who(sheet.id).at) for sheet in roster.party(game))
    ranges = {sheet.id: sheet.range for sheet in created.combatants}
    return tuple(replace(sheet, range=ranges.get(sheet.id)) for sheet in roster.party(game))


def _entry(game: Game, ride: Ride) -> VehicleEntry:
    vehicle = ride.vehicle
    return replace(
        VehicleEntry(**asdict(vehicle)),
        weapons=with_wear(vehicle.weapons, ride.uses),
        speed=min(vehicle.speed, vehicle.top_speed),
        party=_is_the_partys(game, ride),
        destroyed=ride.out == "destroyed",
    )


def _is_the_partys(game: Game, ride: Ride) -> bool:
    """A vehicle changes hands when a player's character, or one of their foes, is left at its wheel."""
    driver = game.people.get(ride.driver)
    if driver is None:
        return ride.party
    if driver.profile.control == "player":
        return True
    players_sides = {who.profile.side for who in game.people.values() if who.profile.control == "player"}
    return ride.party and driver.profile.side in players_sides


def _story_points(game: Game, created: StructuredSetup) -> StoryPoints:
    everyone = (*created.combatants, *(who.profile for who in game.people.values()))
    players = {each.id for each in everyone if each.control == "player"}
    brought_by = tuple(sorted(players.union(game.brought_points)))
    return StoryPoints(players=game.story_players, gm=game.story_gm, brought_by=brought_by)
