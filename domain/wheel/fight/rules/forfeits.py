"""Between volleys, a fighter may give up one unrevealed action to change another."""

from collections.abc import Mapping, Set
from itertools import chain, pairwise

from msgspec.structs import replace

from tiltyard.domain.engine.api import Refusal
from tiltyard.domain.wheel import scripting
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.rules import forecast, scripts
from tiltyard.domain.wheel.fight.rules.actions import name_of
from tiltyard.domain.wheel.fight.state import Fight, P
from tiltyard.domain.wheel.scripting import Forbid, Script
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.moves import Move


def who_may(play: P) -> tuple[str, ...]:
    """Those who have two actions left, and who want to be asked."""
    fight = play.game
    able = [who for who in fight.active() if fight.progress[who].ready and fight.actions_left(who) > 1]
    return tuple([who for who in able if fight.options.forfeits and play.keeps(who, "forfeit")])


def keep_script(play: P, command: cmd.KeepScript) -> None:
    play.emit(ev.ScriptKept(command.combatant))


def forfeit(play: P, command: cmd.Forfeit) -> None:
    seal_changed(play, command.combatant, playable_after(play.game, command.combatant, command, play.forbid))


def seal_changed(play: P, who: str, script: Script) -> None:
    play.emit(ev.ActionForfeited(who))
    scripting.seal(play, who, script)


def unrevealed_spots(fight: Fight, who: str) -> dict[cmd.Spot, Move]:
    """In the order of play."""
    volleys = fight.unrevealed(who).items()
    return {cmd.Spot(volley=number, action=n): move for number, moves in volleys for n, move in enumerate(moves, 1)}


def playable_after(fight: Fight, who: str, command: cmd.Forfeit, forbid: Forbid) -> Script:
    """As `script_after`, if the forfeit changes its two actions and no other, and wastes neither."""
    spots, touched = unrevealed_spots(fight, who), {command.give_up, command.change}
    if len(touched) == 2 and touched <= spots.keys():
        _require_not_lost(fight, who, spots, touched)
        _require_whole_moves(spots, touched)
    script = script_after(fight, who, command, forbid)
    del spots[command.give_up]
    for (spot, was), now in zip(spots.items(), chain(*script), strict=True):
        if spot != command.change and now.part != was.part:
            raise Refusal("split_move", f"That would run into the {name_of(was.action)} that follows it.")
    return script


def _require_not_lost(fight: Fight, who: str, spots: Mapping[cmd.Spot, Move], touched: Set[cmd.Spot]) -> None:
    for (spot, move), coming in zip(spots.items(), chain(*forecast.of_sealed(fight, who).values()), strict=True):
        if spot in touched and coming.instead in forecast.SLOT_IS_LOST:
            raise Refusal("action_lost", f"{coming.note}: that {name_of(move.action)} cannot be forfeited or changed.")


def _require_whole_moves(spots: Mapping[cmd.Spot, Move], touched: Set[cmd.Spot]) -> None:
    for before, spot in pairwise(spots):
        if spots[spot].part > 1 and (before in touched) != (spot in touched):
            name = name_of(spots[spot].action)
            raise Refusal("split_move", f"{name} goes whole: give up one of its actions to change the other.")


def script_after(fight: Fight, who: str, command: cmd.Forfeit, forbid: Forbid) -> Script:
    """The volleys that the forfeit leaves to be played."""
    volleys = fight.unrevealed(who)
    spots = {(number, n): move for number, moves in volleys.items() for n, move in enumerate(moves, 1)}
    given_up, changed = ((spot.volley, spot.action) for spot in (command.give_up, command.change))
    for volley, action in (given_up, changed):
        if (volley, action) not in spots:
            raise Refusal("no_such_spot", f"Volley {volley} has no unrevealed action {action}.")
    if given_up == changed:
        raise Refusal("same_spot", "One action is forfeited to change another: pick two.")
    kept = [move for spot, move in spots.items() if spot not in (given_up, changed)]
    spots[changed] = command.to
    del spots[given_up]
    rest = [tuple(move for (volley, _), move in spots.items() if volley == number) for number in volleys]
    first = next(iter(spots.values()))
    # What is left may open with the end of a move that the last volley began.
    begun = replace(first, part=first.part - 1) if first.part > 1 and first is not command.to else None
    flow = replace(scripts.flow_now(fight, who), begun=begun)
    return scripts.read_volleys(fight, who, flow, rest, forbid, kept)
