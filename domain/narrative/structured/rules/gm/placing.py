"""The GM brings a newcomer in, or puts someone at a range or on a square. Neither is a Move."""

from msgspec.structs import replace

from tiltyard.domain.engine.api import Refusal
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.scene import ride_of
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules import ranges, roster
from tiltyard.domain.narrative.structured.state import Game, P, chasing, in_sight, ruled_on
from tiltyard.events.narrative.checks import StoryPointsSet
from tiltyard.events.narrative.sheets import Band
from tiltyard.events.narrative.standing import Combatant, Square
from tiltyard.events.narrative.structured.scene import Disengaged, Engaged, Placed
from tiltyard.events.narrative.structured.turns import EntrySet


def add_combatant(play: P, command: cmd.AddCombatant) -> None:
    sheet, game = command.sheet, play.game
    returning = sheet.id in play.table.scene.enrolled or sheet.id in game.brought_points
    if sheet.hidden and sheet.id in play.table.house.names and not play.repeats:
        raise Refusal("bad_encounter", f"sheet.id: {sheet.id!r} has been used. A hidden combatant needs a new id.")
    play.hidden = sheet.hidden
    roster.join(play, sheet if sheet.hidden else roster.named_on_sight(play, sheet), "sheet")
    if command.target or command.band:
        _place_at_range(play, play.game.who(sheet.id), command.target, command.band)
    if command.enters == "now" and game.round:
        play.emit(EntrySet(sheet.id, now=True))
    if sheet.control == "player" and not returning:
        play.emit(StoryPointsSet(game.story_players + 1, game.story_gm, "story_pool"))


def place(play: P, command: cmd.Place) -> None:
    who = ruled_on(play, command.combatant)
    if command.at is None:
        other = in_sight(play.game, command.target)
        if other is not who and ranges.band_between(play.game, who, other) == command.band:
            raise Refusal("no_change", f"{the(who.profile):is} at that range already.")
        _place_at_range(play, who, command.target, command.band)
    elif command.target or command.band:
        raise Refusal("bad_command", "Give either a square in `at`, or a `target` and a `band`.")
    elif not play.game.grid:
        raise Refusal("no_map", "This table has no map: give a range from someone.")
    elif command.at == who.at:
        raise Refusal("no_change", f"{the(who.profile):is} on that square already.")
    else:
        _put(play, Placed(command.combatant, command.at))


def _place_at_range(play: P, who: Combatant, target: str | None, band: Band | None) -> None:
    game, combatant = play.game, who.profile.id
    other = in_sight(game, target)
    if band is None:
        raise Refusal("bad_command", f"Give the `band` at which they are from {other.profile.name}.")
    if other is who:
        raise Refusal("own_target", f"A range is from someone other than {who.profile.name}.")
    if chasing(game):
        raise Refusal("in_a_chase", "In a chase everyone is with their side. Set the gap.")
    if band == "engaged" and combatant in game.hidden:
        raise Refusal("hidden", f"{the(who.profile):is} hidden, and must be revealed to be engaged.")
    ride = ride_of(game, combatant)
    if not (ride and target in ride.vehicle.aboard):
        _put(play, Placed(combatant, _square_at(game, who, other, band), other.profile.id, band))
    elif band != "engaged":
        raise Refusal("aboard", f"Both are aboard {ride.vehicle.name}.")
    if band == "engaged":
        play.emit(Engaged(combatant, other.profile.id))


def _square_at(game: Game, who: Combatant, other: Combatant, band: Band) -> Square:
    """At the band's far edge, in the direction in which they stand now. From one spot, it is away from their foes."""
    edge, (x, y) = ranges.far_edge(game.options, band), other.at
    across, down = who.at[0] - x, who.at[1] - y
    if not (across or down):
        foes = [each.at[0] - x for each in game.people.values() if each.profile.side != who.profile.side]
        across = -1 if sum(foes) > 0 else 1
    apart = max(abs(across), abs(down))
    across, down = round(across * edge / apart), round(down * edge / apart)
    fits = ranges.on_grid(x + across, y + down) == (x + across, y + down)
    return (x + across, y + down) if fits else ranges.on_grid(x - across, y - down)


def _put(play: P, placed: Placed) -> None:
    """Everyone in their vehicle goes with them."""
    ride = ride_of(play.game, placed.combatant)
    for combatant in ride.vehicle.aboard if ride else (placed.combatant,):
        if play.game.who(combatant).engaged:
            play.emit(Disengaged(combatant))
        play.emit(replace(placed, combatant=combatant))
