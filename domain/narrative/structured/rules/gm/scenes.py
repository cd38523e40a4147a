"""The encounter turns into another kind, with the same people."""

from itertools import combinations

from tiltyard.domain.engine.api import Refusal
from tiltyard.domain.narrative import harm
from tiltyard.domain.narrative.character.figures import strain_track, threshold
from tiltyard.domain.narrative.effects import end_effect
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.rules import checks, roster
from tiltyard.domain.narrative.structured.rules.gm.adjusting import set_figures
from tiltyard.domain.narrative.structured.rules.gm.rulings import clear_environment
from tiltyard.domain.narrative.structured.rules.gm.sides import change_side
from tiltyard.domain.narrative.structured.rules.maneuvers import move_to
from tiltyard.domain.narrative.structured.rules.order import end_turn
from tiltyard.domain.narrative.structured.rules.ranges import BANDS, band_at, distance
from tiltyard.domain.narrative.structured.rules.spending import close_spending
from tiltyard.domain.narrative.structured.state import Game, P, in_sight, sides_standing
from tiltyard.events.narrative.checks import ChanceClosed
from tiltyard.events.narrative.sheets import Band
from tiltyard.events.narrative.standing import Combatant, Track
from tiltyard.events.narrative.structured.scene import Disengaged, KindChanged
from tiltyard.events.table import EncounterReopened


def change_kind(play: P, command: cmd.ChangeKind) -> None:
    for combatant in command.leaving:
        roster.leave(play, in_sight(play.game, combatant).profile.id)
    for name in command.clears:
        clear_environment(play, cmd.ClearEnvironment(name))
    for combatant, side in command.sides.items():
        change_side(play, in_sight(play.game, combatant).profile.id, side)
    for combatant, how in command.back.items():
        _bring_back(play, in_sight(play.game, combatant), how)
    game = play.game
    if play.table.scene.started and command.kind != "plain":
        _require_opponents(game, command)
    # A chase has moved its gap and nobody's square, so the sides must be lined up at that gap.
    turn_into(play, command, command.range or range_now(game), lines_up=bool(command.range or game.chase))


def _bring_back(play: P, who: Combatant, how: cmd.Return) -> None:
    profile = who.profile
    if who.out in ("", "dead"):
        raise Refusal("cannot_adjust", f"{the(profile):is} {'dead' if who.out else 'not out of it'}.")
    tracks: tuple[Track, ...] = ("wounds", strain_track(profile))
    most = {track: 0 if how == "healed" else threshold(profile, track) for track in tracks}
    set_figures(play, profile.id, {track: to for track, to in most.items() if getattr(who, track) > to})


def _require_opponents(game: Game, command: cmd.ChangeKind) -> None:
    standing = sides_standing(game)
    if len(standing) < 2:
        left = f"Only {standing[0]} is left" if standing else "Nobody is left"
        raise Refusal("no_foe", f"{left}. Put someone on another side, bring someone back, or add combatants.")
    fallen = {who.profile.side for who in game.people.values()}.difference(standing)
    if command.kind == "driving" and command.fleeing in fallen:
        raise Refusal("no_foe", f"Nobody of {command.fleeing} is left to flee.")


def range_now(game: Game) -> Band:
    """The gap of a chase, or else the range between the nearest foes. It is never less than short."""
    if game.chase:
        return BANDS[min(max(game.chase.gap, 1), len(BANDS) - 1)]
    pairs = combinations([who for who in game.people.values() if not who.out], 2)
    apart = [
        0 if other.profile.id in one.engaged else distance(one.at, other.at)
        for one, other in pairs
        if one.profile.side != other.profile.side
    ]
    return band_at(game.options, min(apart)) if apart else first_range(game)


def first_range(game: Game) -> Band:
    """As the scene began."""
    return "short" if game.range == "engaged" else game.range


def turn_into(play: P, command: cmd.ChangeKind, band: Band, lines_up: bool) -> None:
    game = play.game
    roster.check_chase(command.kind, band, command.fleeing, [who.profile.side for who in game.people.values()])
    if play.table.scene.ending:
        play.emit(EncounterReopened())
        checks.renew_recovery(play)
    close_spending(play)
    play.emit(*[ChanceClosed(chance.combatant, taken=False) for chance in game.chances])
    if game.acting:
        end_turn(play, game.acting)
    play.emit(KindChanged(command.kind, band, command.fleeing or ""))
    for combatant, who in play.game.people.items():
        for key, effect in who.effects.items():
            if effect.until not in ("", "healed") and effect.condition != "dying":
                end_effect(play, combatant, key, "lapsed")
        if lines_up:
            x, _ = roster.starting_square(play.game, who.profile.side, band)
            move_to(play, combatant, (x, who.at[1]))
        elif play.game.people[combatant].engaged and command.kind != "combat":
            play.emit(Disengaged(combatant))
        harm.update_status(play, combatant)
    if band == "engaged":
        roster.engage_sides(play, list(play.game.people))
    roster.add_vehicles(play, command.vehicles)
