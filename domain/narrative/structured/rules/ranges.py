"""Squares and range bands. A table without a map stands on one line of squares that it never sees."""

from tiltyard.domain.narrative.character.sheet import EDGE
from tiltyard.domain.narrative.scene import Ride
from tiltyard.domain.narrative.structured.state import Game, chasing
from tiltyard.events.narrative.sheets import Band, Options
from tiltyard.events.narrative.standing import Combatant, Square

BANDS: tuple[Band, ...] = ("engaged", "short", "medium", "long", "extreme")


def distance(one: Square, other: Square) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def band_at(options: Options, squares: int) -> Band:
    if squares <= options.medium_squares:
        return "short" if squares <= options.short_squares else "medium"
    return "long" if squares <= options.long_squares else "extreme"


def far_edge(options: Options, band: Band) -> int:
    # Extreme has no far edge. By the source's bands it is as deep as the others.
    extreme = options.long_squares + (options.short_squares if options.movement == "source" else 1)
    return (1, options.short_squares, options.medium_squares, options.long_squares, extreme)[BANDS.index(band)]


def band_between(game: Game, who: Combatant, other: Combatant) -> Band:
    if other.profile.id in who.engaged:
        return "engaged"
    if chase := chasing(game):
        apart = (who.profile.side == chase.fleeing) != (other.profile.side == chase.fleeing)
        return BANDS[min(max(chase.gap, 1), 4)] if apart else "short"
    return band_at(game.options, distance(who.at, other.at))


def band_to_vehicle(game: Game, who: Combatant, ride: Ride) -> Band:
    """A vehicle is where its crew are. An empty one is within anyone's reach."""
    aboard = ride.vehicle.aboard
    return band_between(game, who, game.people[aboard[0]]) if aboard else "engaged"


def on_grid(x: int, y: int) -> Square:
    return min(max(x, -EDGE), EDGE), min(max(y, -EDGE), EDGE)


def toward(options: Options, start: Square, goal: Square, stop: Band | None) -> Square:
    steps = max(min(options.move_squares, distance(start, goal) - far_edge(options, stop or "engaged")), 0)
    x, y = (at + min(max(to - at, -steps), steps) for at, to in zip(start, goal, strict=True))
    return x, y


def away(options: Options, start: Square, threat: Square, stop: Band | None) -> Square:
    steps = options.move_squares
    if stop:
        steps = max(min(steps, far_edge(options, stop) - distance(start, threat)), 0)
    if start == threat:
        return on_grid(start[0] - steps, start[1])
    x, y = (at + steps * ((at > to) - (at < to)) for at, to in zip(start, threat, strict=True))
    return on_grid(x, y)
